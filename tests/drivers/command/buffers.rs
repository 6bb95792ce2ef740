//! Buffers: transfers, rectangles, sub-buffers, maps and host memory.

use crate::rig::{Rig, received, refused};
use clhpp::info::{device, event, mem};
use clhpp::*;
use std::sync::mpsc;

#[test]
fn offsets_count_elements() -> Result<()> {
    let rig @ Rig { context, queue, .. } = &Rig::new()?;
    let (a, b) = (rig.counting(6)?, Buffer::<u32>::zeroed(context, 6)?);
    a.write(queue, 4, &[40, 50])?;
    a.copy_to(queue, 3.., &b, 1)?;
    b.fill(queue, 5.., 9)?;
    b.copy_to(queue, 5.., &b, 0)?;
    assert_eq!(b.read_to_vec(queue)?, [9, 3, 40, 50, 0, 9]);
    let mut middle = [0; 2];
    b.read(queue, 2, &mut middle)?;
    assert_eq!(middle, [40, 50]);
    assert_eq!(b.cast::<[u32; 3]>()?.read_to_vec(queue)?[1], [50, 0, 9]);
    Ok(())
}

#[test]
fn patterns_of_every_size_fill() -> Result<()> {
    fn fill<const N: usize>(Rig { context, queue, .. }: &Rig) -> Result<()> {
        let (buffer, pattern) = (Buffer::zeroed(context, 3)?, std::array::from_fn(|i| i as u8 + 1));
        buffer.fill(queue, 1.., pattern)?;
        assert_eq!(buffer.read_to_vec(queue)?, [[0; N], pattern, pattern]);
        Ok(())
    }
    let rig = Rig::new()?;
    let sizes = [fill::<1>, fill::<2>, fill::<4>, fill::<8>, fill::<16>, fill::<32>, fill::<64>];
    sizes.iter().try_for_each(|fill| fill(&rig))?;
    refused(fill::<3>(&rig), "not 3");
    fill::<128>(&rig)
}

#[test]
fn rectangles_follow_their_pitches() -> Result<()> {
    let rig @ Rig { context, queue, .. } = &Rig::new()?;
    // Three slices of three rows of four.
    let (cube, pitch) = (rig.counting(36)?, Pitch::new(4, 12));
    let corner = RectLayout::new([2, 1, 1], pitch);
    let mut tight = [0; 8];
    cube.read_rect(queue, [2, 2, 2], corner, &mut tight, RectLayout::TIGHT)?;
    assert_eq!(tight, [18, 19, 22, 23, 30, 31, 34, 35]);

    let flat = Buffer::zeroed(context, 8)?;
    cube.copy_rect_to(queue, [2, 2, 2], corner, &flat, RectLayout::TIGHT)?;
    assert_eq!(flat.read_to_vec(queue)?, tight);

    let (column, spread) = (RectLayout::new([1, 0, 0], pitch), Pitch::new(2, 0));
    flat.write_rect(queue, [1, 2], column, &[0, 1, 0, 2], RectLayout::new([1, 0, 0], spread))?;
    assert_eq!(flat.read_to_vec(queue)?, [18, 1, 22, 23, 30, 2, 34, 35]);
    Ok(())
}

#[test]
fn interleaved_rectangles_of_one_buffer_copy() -> Result<()> {
    let rig = Rig::new()?;
    let (matrix, column) = (rig.counting(12)?, |x| RectLayout::new([x, 0, 0], Pitch::new(4, 0)));
    matrix.copy_rect_to(&rig.queue, [1, 2], column(0), &matrix, column(2))?;
    assert_eq!(matrix.read_to_vec(&rig.queue)?[..8], [0, 1, 0, 3, 4, 5, 4, 7]);
    Ok(())
}

#[test]
fn a_sub_buffer_shares_its_parent() -> Result<()> {
    let rig @ Rig { queue, .. } = &Rig::new()?;
    let step = rig.ask::<device::MemBaseAddrAlign>() / 32;
    let (parent, at) = (rig.counting(4 * step)?, step as usize);
    let part = parent.sub_buffer(at..at + 2, MemFlags::empty())?;
    assert_eq!(part.read_to_vec(queue)?, [step, step + 1]);
    part.write(queue, 1, &[0])?;
    assert_eq!(parent.read_to_vec(queue)?[at..at + 3], [step, 0, step + 2]);
    part.copy_to(queue, .., &parent, 0)?;
    part.fill(queue, ..1, 77)?;
    let all = parent.read_to_vec(queue)?;
    assert_eq!((all[0], all[1], all[at]), (step, 0, 77));
    assert_eq!(part.get_info::<mem::Offset>()?, 4 * at);
    assert_eq!(part.get_info::<mem::AssociatedMemobject>()?.as_ref(), Some(&*parent));
    refused(part.sub_buffer(..1, MemFlags::empty()), "use its parent");
    Ok(())
}

#[test]
fn sub_buffers_take_rectangles_and_pixels() -> Result<()> {
    let Some(rig @ Rig { context, queue, .. }) = &Rig::with_images()? else { return Ok(()) };
    let step = rig.ask::<device::MemBaseAddrAlign>() / 32;
    let (parent, at) = (rig.counting(3 * step)?, step as usize);
    let part = |start: usize| parent.sub_buffer(start..start + 8, MemFlags::empty());
    let (a, b, tight) = (part(at)?, part(2 * at)?, RectLayout::TIGHT);
    let (column, mut host) = (RectLayout::new([1, 0, 0], Pitch::new(3, 0)), [0; 2]);
    a.read_rect(queue, [1, 2], column, &mut host, tight)?;
    assert_eq!(host, [step + 1, step + 4]);
    a.write_rect(queue, [1, 2], column, &[1, 2], tight)?;
    a.copy_rect_to(queue, [1, 2], column, &b, RectLayout::new([0; 3], column.pitch))?;
    let image = Image2D::zeroed(context, crate::rig::RGBA8, [2, 1])?;
    image.copy_from_buffer(queue, image.whole(), &b, 0)?;
    let mut pixels = [0_u32; 2];
    image.read(queue, image.whole(), &mut pixels)?;
    assert_eq!(pixels, [1, 2 * step + 1]);
    if let Err(error) = image.copy_to_buffer(queue, image.whole(), &b, 2) {
        return crate::rig::unless_faulty(Err(error));
    }
    assert_eq!(b.read_to_vec(queue)?[..5], [1, 2 * step + 1, 1, 2 * step + 1, 2 * step + 4]);
    let packed =
        a.copy_rect_to(queue, [1, 2], column, &b, tight).and_then(|()| b.read_to_vec(queue));
    crate::rig::unless_faulty(packed.map(|all| assert_eq!(all[..2], [1, 2])))
}

#[test]
fn a_mapping_is_the_buffer() -> Result<()> {
    let rig @ Rig { queue, .. } = &Rig::new()?;
    let buffer = rig.counting(4)?;
    // SAFETY: nothing else uses the buffer while it is mapped, and a read mapping is only read.
    unsafe {
        let mut mapped = buffer.map(queue.with_event(), 1..3, MapFlags::READ | MapFlags::WRITE)?;
        let command = mapped.event().unwrap().get_info::<event::CommandType>()?;
        assert_eq!((command, &*mapped), (CommandType::MAP_BUFFER, &[1, 2][..]));
        mapped.reverse();
        mapped.unmap(queue.with_event())?.wait()?;
        buffer.map(queue, 3.., MapFlags::WRITE_INVALIDATE_REGION)?.fill(30);
        assert_eq!(*buffer.map(queue, .., MapFlags::READ)?, [0, 2, 1, 30]);
        assert!(buffer.map(queue, 2..2, MapFlags::READ)?.is_empty());
    }
    queue.finish()?;
    // PoCL lowers the count only after it has completed the unmap's event.
    let is_unmapped = |_: u32| {
        std::thread::sleep(std::time::Duration::from_millis(5));
        buffer.get_info::<mem::MapCount>().is_ok_and(|count| count == 0)
    };
    assert!((0..2000).any(is_unmapped));
    Ok(())
}

/// Says when it is dropped.
struct Watched(Vec<u32>, mpsc::Sender<()>);

impl std::ops::Deref for Watched {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.0
    }
}

impl std::ops::DerefMut for Watched {
    fn deref_mut(&mut self) -> &mut [u32] {
        &mut self.0
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        let _ = self.1.send(());
    }
}

// SAFETY: the vector alone owns its elements, which are on the heap.
unsafe impl HostMemory<u32> for Watched {}

#[test]
fn owned_host_memory_is_dropped_after_the_buffer() -> Result<()> {
    let Rig { context, queue, .. } = Rig::new()?;
    let (sender, dropped) = mpsc::channel();
    let host = Watched(vec![5, 6, 7], sender);
    let address = host.as_ptr().addr();
    let buffer = Buffer::builder(&context).owning(host)?;
    assert_eq!(buffer.get_info::<mem::HostPtr>()?.map(|at| at.addr().get()), Some(address));
    assert_eq!(buffer.read_to_vec(&queue)?, [5, 6, 7]);
    assert!(dropped.try_recv().is_err());
    drop((buffer, queue, context));
    received(&dropped);
    Ok(())
}

/// Drops a buffer over host memory while a command on `part` of it waits behind a slow kernel.
fn outlasts_a_command(part: fn(Buffer<u32>) -> Result<Buffer<u32>>) -> Result<()> {
    let Rig { context, queue, .. } = &Rig::new()?;
    let source = "kernel void k(volatile global uint *x, uint n) { while (n--) *x = *x * 3 + n; }";
    let program = Program::from_source(context, source)?;
    program.build("")?;
    let spin = KernelFunctor::<(Buffer<u32>, u32)>::new(&program, "k")?;
    let (sender, dropped) = mpsc::channel();
    let buffer = part(Buffer::builder(context).owning(Watched(vec![1; 1024], sender))?)?;
    let (other, once) = (Buffer::zeroed(context, 1)?, EnqueueArgs::new(queue.with_event(), 1));
    // SAFETY: one work-item uses one element.
    let (slow, last) =
        unsafe { (spin.call(once, (&other, 1 << 21))?, spin.call(once, (&buffer, 1))?) };
    drop(buffer);
    queue.flush()?;
    let mut ended_first = None;
    while ended_first.is_none() && !last.is_complete()? {
        ended_first = dropped.try_recv().ok().map(|()| slow.is_complete()).transpose()?;
    }
    queue.finish()?;
    assert_ne!(ended_first, Some(false), "the memory was dropped before its command began");
    Ok(())
}

#[test]
fn owned_host_memory_outlasts_a_pending_command() -> Result<()> {
    outlasts_a_command(Ok)
}

#[test]
fn owned_host_memory_outlasts_a_pending_command_on_a_sub_buffer() -> Result<()> {
    outlasts_a_command(|whole| whole.sub_buffer(..4, MemFlags::empty()))
}

#[test]
fn flags_and_properties_reach_the_driver() -> Result<()> {
    let Rig { context, queue, .. } = &Rig::new()?;
    let flags = MemFlags::READ_ONLY | MemFlags::ALLOC_HOST_PTR | MemFlags::HOST_READ_ONLY;
    // SAFETY: an empty list is well formed.
    let buffer =
        unsafe { Buffer::builder(context).property_list(&[]) }.flags(flags).from_slice(&[3])?;
    assert_eq!(buffer.get_info::<mem::Flags>()?, flags | MemFlags::COPY_HOST_PTR);
    assert_eq!(buffer.get_info::<mem::Properties>()?, [0_u64; 0]);
    assert_eq!(buffer.read_to_vec(queue)?, [3]);
    Ok(())
}

#[test]
fn migration_keeps_the_content() -> Result<()> {
    let rig @ Rig { queue, .. } = &Rig::new()?;
    let (a, b) = (rig.counting(2)?, rig.counting(3)?);
    for flags in [MigrationFlags::HOST, MigrationFlags::empty()] {
        let moved = Memory::migrate_all(queue.with_event(), &[&a, &b], flags)?;
        // On NVIDIA the crate leaves the migration out.
        let is_left_out = rig.ask::<device::Vendor>().contains("NVIDIA");
        let expected =
            if is_left_out { CommandType::MARKER } else { CommandType::MIGRATE_MEM_OBJECTS };
        assert_eq!(moved.get_info::<event::CommandType>()?, expected);
        assert_eq!(b.read_to_vec(queue.after(&moved))?, [0, 1, 2]);
    }
    Ok(())
}

#[test]
fn a_copy_between_a_buffer_and_its_part_must_not_overlap() -> Result<()> {
    let rig = Rig::new()?;
    let whole = rig.counting(4096)?;
    let part = whole.sub_buffer(1024.., MemFlags::empty())?;
    crate::rig::refused(whole.copy_to(&rig.queue, ..1025, &part, 0), "overlaps");
    whole.copy_to(&rig.queue, ..1024, &part, 0)?;
    assert_eq!(part.read_to_vec(&rig.queue)?[1023..1025], [1023, 2048]);
    Ok(())
}
