//! Buffers, sub-buffers and the pool.

use crate::model::{Object, Part, Queue, Words, assert_holds, rows};
use crate::world::{Outcome, World, require, say, submit};
use clhpp::engine::BufferPool;
use clhpp::info::device;
use clhpp::{Buffer, Context, MapFlags, MemFlags, Memory, MigrationFlags, Pitch, RectLayout};

/// A buffer, and a queue that may use it.
pub fn pick(world: &mut World) -> Outcome<(Object<Words>, Object<Queue>)> {
    let buffer = world.pick::<Words>()?;
    world.queue_for(buffer.context, &[&buffer.part]).map(|queue| (buffer, queue))
}

pub fn create(world: &mut World) -> Outcome {
    let (context, len) = (world.pick::<Context>()?, world.length());
    let way = *world.random.pick(&["zeroed", "from_slice", "owning", "ALLOC_HOST_PTR"]);
    say!(world, "buffer{} = {way}, {len} words in {context}", world.step);
    let words = if way == "zeroed" { vec![0; len] } else { world.words(len) };
    let builder = Buffer::builder(&context);
    let handle = match way {
        "zeroed" => builder.zeroed(len)?,
        "from_slice" => builder.from_slice(&words.clone())?,
        "owning" => builder.owning(words.clone())?,
        _ => builder.flags(MemFlags::ALLOC_HOST_PTR).from_slice(&words.clone())?,
    };
    let part = Part::new(words, None);
    world.add("buffer", context.id, Words { handle, part, is_sub_buffer: false });
    Ok(())
}

pub fn sub_buffer(world: &mut World) -> Outcome {
    let parent = world.pick_if::<Words>(|buffer| !buffer.is_sub_buffer)?;
    let mut range = world.range(parent.handle.len());
    range.start -= range.start % (world.root.get_info::<device::MemBaseAddrAlign>()? as usize / 32);
    say!(world, "buffer{} = {parent}.sub_buffer({range:?})", world.step);
    let part = Part { start: range.start, ..parent.part.clone() };
    let handle = parent.handle.sub_buffer(range, MemFlags::empty())?;
    world.add("buffer", parent.context, Words { handle, part, is_sub_buffer: true });
    Ok(())
}

pub fn take_from_pool(world: &mut World) -> Outcome {
    let (queue, len) = (world.pick::<Queue>()?, world.length());
    let pool = match world.pick_if::<BufferPool>(|pool| pool.context == queue.context) {
        Ok(pool) => pool,
        Err(_) => {
            let context = world.pick_if::<Context>(|context| context.id == queue.context)?;
            world.add("pool", context.id, BufferPool::new(&context, 1 << 30)?)
        }
    };
    say!(world, "buffer{} = {pool}.take({queue}, {len}), then fill it", world.step);
    let (handle, value) = (pool.take(&queue.handle, len)?, world.random.u64() as u32);
    let part = Part::new(vec![value; len], Some(queue.id));
    submit!(world, queue, [&part], |on| handle.fill(on, .., value));
    world.add("buffer", queue.context, Words { handle, part, is_sub_buffer: false });
    Ok(())
}

pub fn fill(world: &mut World) -> Outcome {
    let (buffer, queue) = pick(world)?;
    let (range, value) = (world.range(buffer.handle.len()), world.random.u64() as u32);
    say!(world, "{buffer}.fill({queue}, {range:?})");
    submit!(world, queue, [&buffer.part], |on| buffer.handle.fill(on, range.clone(), value));
    buffer.part.set(range.start, &vec![value; range.len()]);
    Ok(())
}

pub fn write(world: &mut World) -> Outcome {
    let (buffer, queue) = pick(world)?;
    let range = world.range(buffer.handle.len());
    say!(world, "{buffer}.write({queue}, {range:?})");
    let words = world.words(range.len());
    submit!(world, queue, [&buffer.part], |on| buffer.handle.write(on, range.start, &words));
    buffer.part.set(range.start, &words);
    Ok(())
}

pub fn read(world: &mut World) -> Outcome {
    let (buffer, queue) = pick(world)?;
    let range = world.range(buffer.handle.len());
    say!(world, "{buffer}.read({queue}, {range:?})");
    let mut words = vec![0; range.len()];
    submit!(world, queue, [&buffer.part], |on| buffer.handle.read(on, range.start, &mut words));
    assert_holds(&words, &buffer.part.get(range));
    Ok(())
}

/// Compares a whole buffer with the model.
pub fn check(world: &mut World, buffer: &Object<Words>) -> Outcome {
    let queue = world.queue_for(buffer.context, &[&buffer.part])?;
    say!(world, "{buffer}.read_to_vec({queue})");
    let wait = world.events_before(&queue, &[&buffer.part])?;
    let words = buffer.handle.read_to_vec(queue.handle.after(&wait))?;
    assert_holds(&words, &buffer.part.get(0..buffer.handle.len()));
    Ok(())
}

pub fn copy(world: &mut World) -> Outcome {
    let from = world.pick::<Words>()?;
    let to = world.pick_if::<Words>(|to| to.context == from.context)?;
    let queue = world.queue_for(from.context, &[&from.part, &to.part])?;
    let len = world.range(from.handle.len().min(to.handle.len())).len();
    let source = world.random.range(0..from.handle.len() - len + 1);
    let target = world.random.range(0..to.handle.len() - len + 1);
    let range = source..source + len;
    say!(world, "{from}.copy_to({queue}, {range:?}, {to}, {target})");
    let distance = (from.part.start + source).abs_diff(to.part.start + target);
    if from.part.shares_with(&to.part) && distance < len {
        let refused = from.handle.copy_to(&queue.handle, range, &to.handle, target).is_err();
        assert!(refused, "a copy that overlaps was accepted");
        return Ok(());
    }
    submit!(world, queue, [&from.part, &to.part], |on| {
        from.handle.copy_to(on, range.clone(), &to.handle, target)
    });
    to.part.set(target, &from.part.get(range));
    Ok(())
}

/// Reads or writes a rectangle, or copies it to the start of another buffer.
pub fn rectangle(world: &mut World) -> Outcome {
    let (buffer, queue) = pick(world)?;
    let (width, height) = (world.random.range(1..20), world.random.range(1..6));
    let depth = (buffer.handle.len() / (width * height)).min(4);
    require(depth > 0)?;
    let ranges = [width, height, depth].map(|side| world.range(side));
    let (origin, size) = (ranges.clone().map(|it| it.start), ranges.map(|it| it.len()));
    let layout = RectLayout::new(origin, Pitch::new(width, width * height));
    let (rows, tight) = (rows(origin, size, [width, width * height]), RectLayout::TIGHT);
    let mut words = world.words(size.iter().product());
    let (handle, part) = (&buffer.handle, &buffer.part);
    match world.random.range(0..3) {
        0 => {
            say!(world, "{buffer}.read_rect({queue}, {size:?}, {layout:?})");
            submit!(world, queue, [part], |on| handle
                .read_rect(on, size, layout, &mut words, tight));
            assert_holds(&words, &part.get_rows(&rows));
        }
        1 => {
            say!(world, "{buffer}.write_rect({queue}, {size:?}, {layout:?})");
            submit!(world, queue, [part], |on| handle.write_rect(on, size, layout, &words, tight));
            part.set_rows(&rows, &words);
        }
        _ => {
            let to = pick_other(world, &queue, part, words.len())?;
            say!(world, "{buffer}.copy_rect_to({queue}, {size:?}, {layout:?}, {to})");
            submit!(world, queue, [part, &to.part], |on| {
                handle.copy_rect_to(on, size, layout, &to.handle, tight)
            });
            to.part.set(0, &part.get_rows(&rows));
        }
    }
    Ok(())
}

/// A buffer of at least `len` words that `queue` may use, and that shares no memory with `part`.
pub fn pick_other(
    world: &mut World,
    queue: &Object<Queue>,
    part: &Part,
    len: usize,
) -> Outcome<Object<Words>> {
    world.pick_if::<Words>(|other| {
        other.context == queue.context
            && other.handle.len() >= len
            && !other.part.shares_with(part)
            && other.part.allocation.only_on.is_none_or(|only| only == queue.id)
    })
}

pub fn map(world: &mut World) -> Outcome {
    let (buffer, queue) = pick(world)?;
    let (range, writes) = (world.range(buffer.handle.len()), world.random.one_in(2));
    let flags = if writes { MapFlags::READ | MapFlags::WRITE } else { MapFlags::READ };
    say!(world, "{buffer}.map({queue}, {range:?}, {flags})");
    let wait = world.events_before(&queue, &[&buffer.part])?;
    // SAFETY: the map comes after all commands on this memory, and later ones come after the unmap.
    let mut mapped = unsafe { buffer.handle.map(queue.handle.after(&wait), range.clone(), flags) }?;
    assert_holds(&mapped, &buffer.part.get(range.clone()));
    if writes {
        mapped.copy_from_slice(&world.words(range.len()));
        buffer.part.set(range.start, &mapped);
    }
    drop(mapped);
    world.record(&queue, &[&buffer.part], None);
    Ok(())
}

pub fn migrate(world: &mut World) -> Outcome {
    let (buffer, queue) = pick(world)?;
    let flags = *world.random.pick(&[MigrationFlags::empty(), MigrationFlags::HOST]);
    say!(world, "migrate {buffer} on {queue}, {flags:?}");
    submit!(world, queue, [&buffer.part], |on| Memory::migrate_all(on, &[&buffer.handle], flags));
    Ok(())
}
