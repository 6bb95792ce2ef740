//! Transfers that do not block: scoped, owning and unchecked.

use crate::rig::{RGBA8, Rig, block_on};
use clhpp::*;

const LEN: u32 = 1 << 18;

#[test]
fn a_scope_waits_for_every_queue() -> Result<()> {
    let rig = Rig::new()?;
    let (other, a, b) =
        (CommandQueue::new(&rig.context, &rig.device)?, rig.counting(LEN)?, rig.counting(LEN)?);
    let (mut counted, mut column) = (vec![0; LEN as usize], [0; 2]);
    scope(|scope| {
        a.read(scope.on(&rig.queue), 0, &mut counted)?;
        b.write(scope.on(&other), 4, &[44])?;
        let layout = RectLayout::new([1, 0, 0], Pitch::new(3, 0));
        b.read_rect(scope.on(&other), [1, 2], layout, &mut column, RectLayout::TIGHT)
    })?;
    assert!(counted.into_iter().eq(0..LEN));
    assert_eq!(column, [1, 44]);
    Ok(())
}

#[test]
fn owned_memory_comes_back() -> Result<()> {
    let Rig { context, queue, .. } = &Rig::new()?;
    let buffer = Buffer::zeroed(context, LEN as usize)?;
    let upload = buffer.write_owned(queue, 0, Vec::from_iter(0..LEN))?;
    let download = buffer.read_owned(queue.after(&upload), 1, vec![0; LEN as usize - 1])?;
    assert!(block_on(download, || ())?.into_iter().eq(1..LEN));
    assert!(upload.wait()?.into_iter().eq(0..LEN));
    Ok(())
}

#[test]
fn owned_memory_is_lent_to_an_image() -> Result<()> {
    let Some(Rig { context, queue, .. }) = &Rig::with_images()? else { return Ok(()) };
    let image = Image2D::zeroed(context, RGBA8, [2, 1])?;
    let pending = Pending::start(vec![8_u32, 9, 0, 0], |scope, host| {
        let (from, to) = host.split_at_mut(2);
        image.write(scope.on(queue), image.whole(), from)?;
        image.read(scope.on(queue), image.whole(), to)
    })?;
    assert_eq!(pending.wait()?, [8, 9, 8, 9]);
    Ok(())
}

#[test]
fn the_caller_may_wait_itself() -> Result<()> {
    let rig = Rig::new()?;
    let (buffer, mut host) = (rig.counting(3)?, [9; 3]);
    // SAFETY: the slice and the mapping are left alone until their commands have ended.
    unsafe {
        let queue = rig.queue.non_blocking().with_event();
        buffer.read(queue, 0, &mut host)?.wait()?;
        let mapped = buffer.map(queue, .., MapFlags::READ)?;
        mapped.event().unwrap().wait()?;
        assert_eq!((host, &*mapped), ([0, 1, 2], &host[..]));
    }
    Ok(())
}
