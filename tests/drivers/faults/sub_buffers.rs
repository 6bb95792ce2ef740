//! Sub-buffers that overlap, and that come and go while their parent stays.

use crate::rig::*;
use clhpp::info::device;
use clhpp::*;
use harness::Random;

const INHERIT: MemFlags = MemFlags::empty();

/// The rig, and the number of bytes to which the start of a sub-buffer is aligned.
fn rig_and_unit() -> Result<(Rig, usize)> {
    let rig = Rig::new()?;
    let unit = rig.ask::<device::MemBaseAddrAlign>() as usize / 8;
    Ok((rig, unit))
}

#[test]
fn a_sub_buffer_is_dropped_before_one_that_lies_in_it() {
    alone(|| {
        let (Rig { context, queue, .. }, unit) = &rig_and_unit()?;
        let parent = Buffer::from_slice(context, &vec![7_u8; 4 * unit])?;
        let outer = parent.sub_buffer(..2 * unit, INHERIT)?;
        let inner = parent.sub_buffer(..*unit, INHERIT)?;
        assert_eq!(outer.read_to_vec(queue)?, vec![7; 2 * unit]);
        assert_eq!(inner.read_to_vec(queue)?, vec![7; *unit]);
        drop(outer);
        assert_eq!(inner.read_to_vec(queue)?, vec![7; *unit]);
        Ok(())
    });
}

#[test]
fn a_write_outlasts_the_sub_buffer_that_it_went_through() {
    alone(|| {
        let (Rig { context, queue, .. }, unit) = &rig_and_unit()?;
        let parent = Buffer::from_slice(context, &vec![7_u8; 4 * unit])?;
        parent.sub_buffer(..3 * unit, INHERIT)?.fill(queue, .., 9)?;
        queue.finish()?;
        let _later = parent.sub_buffer(*unit..2 * unit, INHERIT)?;
        assert_eq!(parent.read_to_vec(queue)?, [vec![9; 3 * unit], vec![7; *unit]].concat());
        Ok(())
    });
}

#[test]
fn sub_buffers_of_any_ranges_are_used_and_dropped_in_any_order() {
    alone(|| {
        let (Rig { context, queue, .. }, unit) = &rig_and_unit()?;
        for seed in 0..300 {
            let (mut random, mut model) = (Random::new(seed), vec![0_u8; 6 * unit]);
            let parent = match seed % 3 {
                0 => Buffer::builder(context).flags(MemFlags::ALLOC_HOST_PTR).from_slice(&model)?,
                _ => Buffer::from_slice(context, &model)?,
            };
            let mut parts = [const { None }; 4];
            for value in 1..60 {
                let slot = &mut parts[random.range(0..4)];
                match (random.range(0..6), &*slot) {
                    (0, _) => assert!(parent.read_to_vec(queue)? == model, "seed {seed}"),
                    (_, None) => {
                        let first = random.range(0..6);
                        // Half of the programs have ends that are one byte apart.
                        let short = random.range(0..4) * (1 + seed as usize % 2);
                        let end = (random.range(first..6) + 1) * unit - short;
                        // Only NVIDIA takes a start that is not aligned.
                        let range = first * unit + usize::from(random.one_in(6))..end;
                        *slot = match parent.sub_buffer(range.clone(), INHERIT) {
                            Err(_) if range.start % unit != 0 => None,
                            Err(error) if error.to_string().contains("one byte apart") => None,
                            part => Some((part?, range)),
                        };
                    }
                    (1 | 2, Some((part, range))) => {
                        part.fill(queue, .., value)?;
                        model[range.clone()].fill(value);
                    }
                    (3, Some((part, range))) => {
                        assert!(part.read_to_vec(queue)? == model[range.clone()], "seed {seed}");
                    }
                    _ => *slot = None,
                }
            }
        }
        Ok(())
    });
}

#[test]
fn a_first_sub_buffer_is_made_while_the_parent_is_in_use() -> Result<()> {
    let rig @ Rig { queue, .. } = &Rig::new()?;
    let slow = rig.kernel(
        "kernel void k(volatile global uint *x) { for (int i = 0; i < 60000; i++) x[0]++; }",
    )?;
    let (written, mapped) = (rig.counting(2)?, rig.counting(2)?);
    // SAFETY: one work-item uses one element.
    unsafe { slow.set_arg(0, &written).and_then(|()| slow.launch_task(queue)) }?;
    queue.flush()?;
    assert_eq!(written.sub_buffer(.., INHERIT)?.read_to_vec(queue)?, [60_000, 1]);

    // SAFETY: no command uses the buffer until it is unmapped.
    let mut words = unsafe { mapped.map(queue, .., MapFlags::READ | MapFlags::WRITE) }?;
    words[0] = 7;
    let part = mapped.sub_buffer(.., INHERIT)?;
    words[1] = 8;
    drop(words);
    assert_eq!(part.read_to_vec(queue)?, [7, 8]);
    Ok(())
}

#[test]
fn a_parent_is_destroyed_once_it_and_its_sub_buffers_are_dropped() -> Result<()> {
    let (rig, unit) = rig_and_unit()?;
    let (parent, (sender, destroyed)) = (rig.counting(unit as u32)?, std::sync::mpsc::channel());
    parent.on_destroy(move || sender.send(()).unwrap())?;
    let parts = [parent.sub_buffer(..8, INHERIT)?, parent.sub_buffer(..4, INHERIT)?];
    drop(parent);
    assert_eq!(parts[1].read_to_vec(&rig.queue)?, [0, 1, 2, 3]);
    assert!(destroyed.try_recv().is_err());
    drop(parts);
    destroyed.recv_timeout(std::time::Duration::from_secs(60)).expect("the parent is destroyed");
    Ok(())
}

#[cfg(feature = "engine")]
#[test]
fn a_buffer_that_had_sub_buffers_leaves_its_pool() -> Result<()> {
    let Rig { context, queue, .. } = &Rig::new()?;
    let pool = engine::BufferPool::new(context, 4096)?;
    for round in 0..3_u8 {
        let whole = pool.take::<u8>(queue, 4096)?;
        let parts = [whole.sub_buffer(..8, INHERIT)?, whole.sub_buffer(..4, INHERIT)?];
        parts[0].fill(queue, .., round)?;
        assert_eq!(parts[1].read_to_vec(queue)?, [round; 4]);
    }
    Ok(())
}

#[test]
fn threads_divide_and_fill_a_parent_while_another_reads_it() {
    alone(|| {
        let (rig, unit) = &rig_and_unit()?;
        let parent = &Buffer::<u8>::zeroed(&rig.context, 4 * unit)?;
        let work = |thread: usize| -> Result<()> {
            let queue = rig.another_queue();
            for round in 0..1500 {
                if thread == 0 {
                    parent.read(&queue, 0, &mut [0; 16])?;
                    continue;
                }
                let part = parent.sub_buffer(thread * unit..(thread + 1) * unit, INHERIT)?;
                if round % 2 == 0 {
                    part.on_destroy(|| ())?;
                }
                part.fill(&queue, .., thread as u8)?;
                drop(part);
                queue.finish()?;
            }
            Ok(())
        };
        std::thread::scope(|threads| {
            let all = [0, 1, 2, 3].map(|thread| threads.spawn(move || work(thread)));
            all.into_iter().try_for_each(|thread| thread.join().unwrap())
        })?;
        // A GPU may move the whole parent for a command that runs beside those on its parts.
        if rig.ask::<device::Type>().contains(DeviceType::CPU) {
            assert_eq!(
                parent.read_to_vec(&rig.queue)?,
                [0, 1, 2, 3].map(|it| vec![it; *unit]).concat()
            );
        }
        Ok(())
    });
}

#[test]
fn a_sub_buffer_reports_its_destruction_while_its_parent_stays() -> Result<()> {
    let (rig, (sender, destroyed)) = (Rig::new()?, std::sync::mpsc::channel());
    let parent = rig.counting(4)?;
    let part = parent.sub_buffer(..2, INHERIT)?;
    part.on_destroy(move || sender.send(()).unwrap())?;
    part.clone().fill(&rig.queue, .., 9)?;
    assert_eq!(parent.read_to_vec(&rig.queue)?, [9, 9, 2, 3]);
    assert!(destroyed.try_recv().is_err());
    drop(part);
    received(&destroyed);
    Ok(())
}

#[cfg(target_os = "linux")]
#[test]
fn cutting_a_buffer_into_tiles_never_sleeps() {
    let sleeps = || {
        let status = std::fs::read_to_string("/proc/thread-self/status").unwrap();
        let count = status.lines().find_map(|line| line.strip_prefix("voluntary_ctxt_switches:"));
        count.unwrap().trim().parse::<usize>().unwrap()
    };
    alone(|| {
        let (rig, unit) = rig_and_unit()?;
        let parent = Buffer::<u8>::zeroed(&rig.context, 256 * unit)?;
        let tile = |at| parent.sub_buffer(at * unit..(at + 1) * unit, INHERIT);
        let (_first, before) = (tile(0)?, sleeps());
        let _others = (1..256).map(tile).collect::<Result<Vec<_>>>()?;
        assert!(sleeps() < before + 20);
        Ok(())
    });
}
