//! Buffers and SVM with wrong sizes, flags and overlaps.

use super::case::{cases, fails_as, invalid, rejected, returns, two_to};
use crate::rig::{Rig, refused};
use clhpp::ErrorKind::{Driver, InvalidInput, System, Unsupported};
use clhpp::grain::{Coarse, Fine};
use clhpp::info::device;
use clhpp::*;

const TIGHT: RectLayout = RectLayout::TIGHT;
const HUGE: [usize; 4] = [two_to(45), isize::MAX as usize / 4, isize::MAX as usize, usize::MAX];

/// A buffer of four blocks, and the number of elements at which a sub-buffer may start.
fn blocks(rig: &Rig) -> Result<(Buffer<u32>, usize)> {
    let block = rig.ask::<device::MemBaseAddrAlign>() / 32;
    Ok((rig.counting(4 * block)?, block as usize))
}

fn rows(x: usize, row: usize) -> RectLayout {
    RectLayout::new([x, 0, 0], Pitch::new(row, 0))
}

cases! { |rig|
    sizes_of_zero_and_beyond_memory => {
        for len in HUGE.into_iter().chain([0]) {
            fails_as(&[Driver, InvalidInput, System], Buffer::<u32>::zeroed(&rig.context, len));
        }
        invalid(Buffer::<()>::zeroed(&rig.context, 4));
        invalid(rig.counting(1)?.cast::<()>());
        invalid(Buffer::<u8>::builder(&rig.context).owning(Vec::new()))
    };
    svm_beyond_memory => for len in HUGE.into_iter().filter(|&len| len > 1 << 30) {
        fails_as(&[Driver, InvalidInput, Unsupported], Svm::<u32, Coarse>::zeroed_on(&rig.queue, len));
        fails_as(&[Driver, InvalidInput, Unsupported], Svm::<u8, Fine>::zeroed(&rig.context, len));
    };
    pipes_beyond_memory => {
        for packets in [0, 1 << 30, u32::MAX] {
            fails_as(&[InvalidInput, Unsupported], Pipe::<u32>::new(&rig.context, packets));
        }
        fails_as(&[InvalidInput, Unsupported], Pipe::<()>::new(&rig.context, 1));
        returns(Pipe::<[u8; 1 << 20]>::new(&rig.context, 1));
        returns(Pipe::<u8>::new(&rig.context, (1 << 31) - 1))
    };
    offsets_out_of_bounds => {
        let (queue, buffer) = (&rig.queue, rig.counting(4)?);
        for at in HUGE.into_iter().chain([4]) {
            invalid(buffer.read(queue, at, &mut [0]));
            invalid(buffer.write(queue, at, &[0]));
            invalid(buffer.fill(queue, ..=at, 0));
            invalid(buffer.copy_to(queue, ..1, &buffer, at));
            invalid(buffer.sub_buffer(at.., MemFlags::empty()));
            invalid(buffer.read_rect(queue, 1, rows(at, 0), &mut [0], TIGHT));
            invalid(buffer.read_rect(queue, [1, 2], rows(0, at), &mut [0; 2], TIGHT));
            invalid(buffer.write_rect(queue, [at, at, at], TIGHT, &[0], TIGHT));
        }
        refused(buffer.read_rect(queue, [2, 2], TIGHT, &mut [0; 4], rows(0, 3)), "needs 20");
        returns(buffer.sub_buffer(1.., MemFlags::empty()).and_then(|part| part.read_to_vec(queue)))
    };
    huge_pitches_that_are_never_stepped => {
        let (queue, a, b) = (&rig.queue, rig.counting(4)?, rig.counting(4)?);
        for layout in [rows(0, 1 << 31), rows(0, two_to(60)), RectLayout::new([0; 3], Pitch::new(1, two_to(40)))] {
            returns(a.read_rect(queue, 1, layout, &mut [0], layout));
            returns(a.write_rect(queue, 1, layout, &[0], layout));
            returns(a.copy_rect_to(queue, 1, layout, &b, layout));
        }
    };
    conflicting_and_unknown_flags => {
        use MemFlags as F;
        let (parent, builder) = (rig.counting(4)?, || Buffer::<u32>::builder(&rig.context));
        for flags in [
            F::READ_ONLY | F::WRITE_ONLY,
            F::HOST_NO_ACCESS | F::HOST_READ_ONLY,
            F::USE_HOST_PTR,
            F::from_bits_retain(u64::MAX),
        ] {
            rejected(builder().flags(flags).zeroed(1));
            returns(parent.sub_buffer(.., flags));
        }
        returns(parent.sub_buffer(.., F::ALLOC_HOST_PTR));
        let failed = builder().flags(F::ALLOC_HOST_PTR).owning(vec![1]).unwrap_err();
        assert_eq!(failed.into_data(), Some(vec![1]));
        invalid(Memory::migrate_all(&rig.queue, &[&parent], MigrationFlags::from_bits_retain(4)))
    };
    memory_that_the_host_may_not_access => {
        let builder = Buffer::<u32>::builder(&rig.context).flags(MemFlags::HOST_NO_ACCESS);
        let (queue, hidden) = (&rig.queue, builder.zeroed(2)?);
        rejected(hidden.read_to_vec(queue));
        rejected(hidden.write_owned(queue, 0, vec![1]));
        rejected(hidden.read_rect(queue, 1, TIGHT, &mut [0], TIGHT));
        returns(hidden.sub_buffer(.., MemFlags::HOST_READ_ONLY).and_then(|part| part.read_to_vec(queue)))
    };
    copies_within_one_buffer => {
        let (queue, buffer) = (&rig.queue, rig.counting(64)?);
        refused(buffer.copy_to(queue, ..8, &buffer.clone(), 4), "overlaps");
        invalid(buffer.copy_rect_to(queue, [4, 4], rows(0, 8), &buffer, rows(2, 8)));
        invalid(buffer.copy_rect_to(queue, [4, 4], rows(0, 8), &buffer, rows(0, 8)));
        returns(buffer.copy_rect_to(queue, [4, 4], rows(0, 8), &buffer, rows(1, 5)))
    };
    copies_between_overlapping_sub_buffers => {
        let (queue, (parent, block)) = (&rig.queue, blocks(rig)?);
        let part = |at| parent.sub_buffer(at * block..(at + 2) * block, MemFlags::empty());
        let (a, b) = (part(0)?, part(1)?);
        for (from, to) in [(&a, &b), (&b, &a), (&b, &parent), (&a, &parent)] {
            returns(from.copy_to(queue, .., to, 0));
            returns(from.copy_rect_to(queue, [block, 2], TIGHT, to, TIGHT));
            queue.finish()?;
        }
    };
    migrating_one_object_twice => {
        let (parent, block) = blocks(rig)?;
        let part = parent.sub_buffer(block.., MemFlags::empty())?;
        for flags in [MigrationFlags::empty(), MigrationFlags::HOST | MigrationFlags::CONTENT_UNDEFINED] {
            Memory::migrate_all(&rig.queue, &[&parent, &parent, &part, &part], flags)?;
            assert_eq!(part.read_to_vec(&rig.queue)?.len(), 3 * block);
        }
    };
    host_memory_at_odd_addresses => {
        let buffer = Buffer::builder(&rig.context).owning(vec![0_u8; 1024])?.cast::<[u8; 128]>()?;
        buffer.fill(&rig.queue, .., [1; 128])?;
        assert_eq!(buffer.read_to_vec(&rig.queue)?, [[1; 128]; 8])
    };
    one_event_many_times_in_a_wait_list => {
        let buffer = rig.counting(1 << 20)?;
        let events = vec![buffer.fill(rig.queue.with_event(), .., 1)?; 1000];
        buffer.fill(rig.queue.after(&events), .., 2)?;
        Event::wait_all(&events)?
    };
}
