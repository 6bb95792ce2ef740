//! The workarounds for NVIDIA's driver, which CI does not have. `tests/drivers` shows that they help.

use super::*;
use clhpp::*;
use harness::{Driver, Kind, Progress};

const NVIDIA: &str = "NVIDIA CUDA";
const INHERIT: MemFlags = MemFlags::empty();

/// Runs `body` on a driver with the faults, and on one without.
fn on_both(body: impl Fn(&Rig, bool) -> Result<()>) {
    for name in [NVIDIA, "Another driver"] {
        posing_as(name, Fake::new(), |rig| body(rig, name == NVIDIA));
    }
}

/// The offset of each sub-buffer of one byte that the driver was asked for.
fn guards(driver: &Driver) -> Vec<u64> {
    let calls = driver.calls_of("clCreateSubBuffer");
    let regions = calls.iter().map(|call| call["buffer_create_info"].ints());
    regions.filter(|region| region[1] == 1).map(|region| region[0]).collect()
}

/// Waits for the thread that releases guards.
fn wait_until_no_memory_is_left(driver: &Driver) {
    while driver.live(Kind::Mem) > 0 {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}

#[test]
fn a_migration_is_left_out() {
    on_both(|Rig { driver, context, queue, .. }, faulty| {
        let buffer = Buffer::from_slice(context, &[7_u32, 8])?;
        let moved = Memory::migrate_all(queue.with_event(), &[&buffer], MigrationFlags::HOST)?;
        assert_eq!(driver.calls("clEnqueueMigrateMemObjects"), u64::from(!faulty));
        assert_eq!(buffer.read_to_vec(queue.after(&moved))?, [7, 8]);
        Ok(())
    });
}

#[test]
fn a_parent_in_host_memory_moves_to_the_device_before_its_first_sub_buffer() {
    on_both(|Rig { driver, context, .. }, faulty| {
        // A large buffer starts on the device.
        for (len, is_on_host) in [(4096, true), (1 << 20, false), (4096, true)] {
            let parent = Buffer::<u8>::zeroed(context, len)?;
            driver.clear_calls();
            drop([parent.sub_buffer(..1024, INHERIT)?, parent.sub_buffer(1024.., INHERIT)?]);
            assert_eq!(driver.calls("clEnqueueMigrateMemObjects"), u64::from(faulty && is_on_host));
        }
        Ok(())
    });
}

#[test]
fn only_an_edge_inside_a_living_sub_buffer_is_guarded() {
    on_both(|Rig { driver, context, queue, .. }, faulty| {
        let parent = Buffer::<u8>::zeroed(context, 8192)?;
        let part = |range| parent.sub_buffer(range, INHERIT);
        drop(part(0..8192)?);
        let apart = [part(0..2048)?, part(2048..4096)?, part(2048..4096)?];
        assert_eq!(guards(driver), [0; 0]);
        // A command keeps this one alive.
        driver.progress(Progress::Held);
        part(4096..8192)?.fill(queue, .., 1)?;
        let across = [part(1024..5120)?, part(1024..5120)?];
        let expected = if faulty { &[1024, 1024, 5120, 5120][..] } else { &[] };
        assert_eq!(guards(driver), expected);

        // The guards stay for as long as the last sub-buffer does.
        drop((parent, apart, across));
        std::thread::sleep(std::time::Duration::from_millis(300));
        assert_eq!(driver.live(Kind::Mem), 2 + expected.len());
        driver.complete_all();
        wait_until_no_memory_is_left(driver);
        Ok(())
    });
}

#[test]
fn after_an_odd_edge_the_guards_outnumber_the_sub_buffers_around() {
    posing_as(NVIDIA, Fake::new(), |Rig { driver, context, .. }| {
        let parent = Buffer::<u8>::zeroed(context, 4096)?;
        let parts = [0..2049, 0..2049, 0..2049, 0..1024].map(|it| parent.sub_buffer(it, INHERIT));
        assert!(parts.iter().all(Result::is_ok));
        assert_eq!(guards(driver), [1024; 4]);
        drop((parent, parts));
        wait_until_no_memory_is_left(driver);
        Ok(())
    });
}

#[test]
fn a_driver_that_refuses_a_misaligned_guard_still_makes_the_sub_buffer() {
    posing_as(NVIDIA, Fake::new(), |Rig { driver, context, queue, .. }| {
        let parent = Buffer::from_slice(context, &[1_u32, 2, 3])?;
        let parts = [parent.sub_buffer(..3, INHERIT)?, parent.sub_buffer(..2, INHERIT)?];
        assert_eq!((guards(driver), parts[1].read_to_vec(queue)?), (vec![8], vec![1, 2]));
        drop((parent, parts));
        wait_until_no_memory_is_left(driver);
        Ok(())
    });
}

#[test]
fn svm_is_filled_through_a_buffer() {
    on_both(|Rig { driver, queue, .. }, faulty| {
        let (mut svm, mut all) = (Svm::<u32>::zeroed_on(queue, 5)?, [9; 5]);
        svm.fill_range(queue, 1..3, 7)?;
        svm.fill_range(queue, 4..4, 8)?;
        svm.read(queue, 0, &mut all)?;
        assert_eq!(all, [0, 7, 7, 0, 0]);
        assert_eq!(driver.calls("clEnqueueSVMMemFill"), if faulty { 0 } else { 2 });
        Ok(())
    });
}
