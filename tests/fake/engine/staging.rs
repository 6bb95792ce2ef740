use crate::rig::*;
use clhpp::engine::Staging;
use clhpp::{Buffer, ErrorKind, Result};
use harness::{Kind, Reply};

fn numbers(len: u32) -> Vec<u32> {
    Vec::from_iter(1..=len)
}

/// The offset and size of each call of `function`, in order of offset.
fn pieces(rig: &Rig, function: &str) -> Vec<[u64; 2]> {
    let calls = rig.driver.calls_of(function).into_iter();
    let mut pieces = Vec::from_iter(calls.map(|call| [call["offset"].int(), call["size"].int()]));
    pieces.sort();
    pieces
}

#[test]
fn a_large_transfer_goes_in_pieces_that_each_have_the_wait_list() {
    with_rig(|rig| {
        let staging = Staging::with_chunks(&rig.queue, 2, 10)?;
        let (buffer, ready) = (Buffer::<u32>::zeroed(&rig.context, 10)?, rig.queue.marker()?);
        rig.driver.clear_calls();
        let written = buffer.write(staging.after(&ready).with_event(), 1, &numbers(8))?;
        assert!(written.is_complete()?);
        let mut read = [0; 8];
        buffer.read(staging.after(&ready), 1, &mut read)?;
        assert_eq!(read[..], numbers(8));
        for function in ["clEnqueueWriteBuffer", "clEnqueueReadBuffer"] {
            assert_eq!(pieces(rig, function), [[4, 10], [14, 10], [24, 10], [34, 2]]);
            for call in rig.driver.calls_of(function) {
                assert_eq!(call["command_queue"].int(), rig.queue.as_raw() as u64);
                assert_eq!(call["event_wait_list"].ints(), [ready.as_raw() as u64]);
            }
        }
        assert_eq!(buffer.read_to_vec(&staging)?, [0, 1, 2, 3, 4, 5, 6, 7, 8, 0]);
        assert_eq!(rig.driver.calls("clEnqueueReadBuffer"), 8);
        assert_eq!(rig.driver.calls("clCreateBuffer"), 0);
        Ok(())
    });
}

#[test]
fn small_transfers_and_other_commands_go_straight_to_the_queue() {
    with_rig(|rig| {
        let staging = Staging::with_chunks(&rig.queue, 2, 10)?;
        let buffer = Buffer::<u8>::zeroed(&rig.context, 40)?;
        rig.driver.clear_calls();
        buffer.write(&staging, 0, &[1; 19])?;
        buffer.fill(&staging, .., 2)?;
        assert_eq!(rig.driver.call_names(), ["clEnqueueWriteBuffer", "clEnqueueFillBuffer"]);
        assert_eq!(buffer.read_owned(&staging, 0, vec![0; 40])?.wait()?, [2; 40]);
        assert_eq!(pieces(rig, "clEnqueueReadBuffer"), [[0, 40]]);
        Ok(())
    });
}

#[test]
fn memory_is_pinned_only_for_a_device_that_has_its_own() {
    with_rig(|rig| {
        let cores = std::thread::available_parallelism().map_or(1, usize::from) as u64;
        let chunks = if cores > 1 { vec![cores.min(12) * (4 << 20)] } else { vec![] };
        let (cpu, gpu) = (2, 4);
        for (kind, unified, pinned) in [(gpu, 1, vec![]), (cpu, 0, vec![]), (gpu, 0, chunks)] {
            rig.driver.reply("CL_DEVICE_TYPE", Reply::u64(kind));
            rig.driver.reply("CL_DEVICE_HOST_UNIFIED_MEMORY", Reply::u32(unified));
            rig.driver.clear_calls();
            drop(Staging::new(&rig.queue)?);
            let created = rig.driver.calls_of("clCreateBuffer");
            assert_eq!(Vec::from_iter(created.iter().map(|call| call["size"].int())), pinned);
        }
        Ok(())
    });
}

#[test]
fn chunks_that_cannot_exist_are_refused() {
    with_rig(|rig| {
        let new = |count, size| Staging::with_chunks(&rig.queue, count, size);
        assert_fails(new(0, 16), ErrorKind::InvalidInput, "0 threads with chunks of 16 bytes");
        assert_fails(new(16, 0), ErrorKind::InvalidInput, "16 threads with chunks of 0 bytes");
        assert_fails(new(usize::MAX, 2), ErrorKind::InvalidInput, "overflow");
        Ok(())
    });
}

#[test]
fn a_piece_that_fails_ends_the_transfer_and_leaves_the_chunks_usable() {
    with_rig(|rig| {
        let staging = Staging::with_chunks(&rig.queue, 1, 4)?;
        let buffer = Buffer::<u32>::zeroed(&rig.context, 8)?;
        rig.driver.clear_calls();
        rig.driver.fail_nth("clEnqueueWriteBuffer", 3, OUT_OF_RESOURCES);
        assert_fails(buffer.write(&staging, 0, &numbers(8)), ErrorKind::Driver, "OUT_OF_RESOURCES");
        assert_eq!(rig.driver.calls("clEnqueueWriteBuffer"), 3);
        assert_eq!(rig.driver.live(Kind::Event), 0);
        assert_eq!(buffer.read_to_vec(&staging)?, [1, 2, 0, 0, 0, 0, 0, 0]);
        assert_eq!(rig.driver.calls("clEnqueueReadBuffer"), 8);
        Ok(())
    });
}

#[test]
fn staging_survives_each_call_failing() {
    with_rig(|rig| {
        let program = || -> Result<Vec<u32>> {
            let staging = Staging::with_chunks(&rig.queue, 3, 8)?;
            let buffer = Buffer::<u32>::zeroed(&rig.context, 9)?;
            buffer.write(staging.with_event(), 0, &numbers(9))?;
            buffer.read_to_vec(&staging)
        };
        assert_eq!(program()?, numbers(9));
        let check = || program().into_iter().for_each(|read| assert_eq!(read, numbers(9)));
        assert!(rig.driver.fail_each_call(OUT_OF_RESOURCES, check) > 10);
        Ok(())
    });
}
