//! The workarounds for NVIDIA's driver, which CI does not have. `tests/drivers` shows that they help.

use super::*;
use clhpp::*;
use harness::{Driver, Kind, Progress};
use std::thread::sleep;
use std::time::Duration;

const INHERIT: MemFlags = MemFlags::empty();

/// Runs `body` on a driver with the faults, or on one without. The crate releases some objects late,
/// so this waits for them. A leak makes the test hang.
fn on_one(faulty: bool, body: impl FnOnce(&Rig) -> Result<()>) {
    with_driver(Fake::new(), |driver| {
        driver.reply("CL_PLATFORM_NAME", Reply::text(if faulty { "NVIDIA CUDA" } else { "Other" }));
        body(&Rig::new(driver, 0)?)?;
        wait_until(|| driver.leaks().is_empty());
        Ok(())
    });
}

fn on_both(body: impl Fn(&Rig, bool) -> Result<()>) {
    [true, false].into_iter().for_each(|faulty| on_one(faulty, |rig| body(rig, faulty)));
}

fn wait_until(condition: impl Fn() -> bool) {
    while !condition() {
        sleep(Duration::from_millis(10));
    }
}

/// The offsets at which the driver was asked for sub-buffers of one byte, since the last such question.
fn guarded(driver: &Driver) -> Vec<u64> {
    let calls = driver.calls_of("clCreateSubBuffer");
    let regions = calls.iter().map(|call| call["buffer_create_info"].ints());
    let mut edges: Vec<_> = regions.filter(|region| region[1] == 1).map(|it| it[0]).collect();
    edges.dedup();
    driver.clear_calls();
    edges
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
fn a_parent_moves_once_though_a_first_try_fails_and_threads_divide_it_together() {
    on_one(true, |Rig { driver, context, .. }| {
        let parent = Buffer::from_slice(context, &[0_u8; 4096])?;
        driver.fail("clCreateCommandQueueWithProperties", Status::OUT_OF_RESOURCES.as_raw());
        let error = parent.sub_buffer(.., INHERIT).unwrap_err();
        assert_eq!(error.status(), Some(Status::OUT_OF_RESOURCES));
        driver.clear_failures();
        driver.progress(Progress::Held);
        std::thread::scope(|scope| {
            let threads = [(); 4].map(|()| scope.spawn(|| parent.sub_buffer(.., INHERIT).unwrap()));
            sleep(Duration::from_millis(100));
            driver.progress(Progress::AtOnce);
            driver.complete_all();
            threads.into_iter().for_each(|thread| drop(thread.join().unwrap()));
        });
        assert_eq!(driver.calls("clEnqueueMigrateMemObjects"), 1);
        Ok(())
    });
}

#[test]
fn an_edge_is_guarded_if_it_is_made_inside_a_living_sub_buffer() {
    on_both(|Rig { driver, context, queue, .. }, faulty| {
        let parent = Buffer::<u8>::zeroed(context, 8192)?;
        let part = |range| parent.sub_buffer(range, INHERIT);
        drop(part(0..8192)?);
        let _apart = [part(0..2048)?, part(2048..4096)?, part(2048..4096)?];
        assert_eq!(guarded(driver), [0; 0]);
        // A command keeps this one alive.
        driver.progress(Progress::Held);
        part(4096..8192)?.fill(queue, .., 1)?;
        let _across = [part(1024..5120)?, part(1024..5120)?];
        assert_eq!(guarded(driver), if faulty { &[1024, 5120][..] } else { &[] });
        driver.progress(Progress::AtOnce);
        driver.complete_all();
        Ok(())
    });
}

#[test]
fn guards_go_with_the_last_sub_buffer_of_their_edge_and_return_with_the_next() {
    on_one(true, |Rig { driver, context, .. }| {
        let parent = Buffer::<u8>::zeroed(context, 4096)?;
        let part = |range| parent.sub_buffer(range, INHERIT);
        let (around, before, after) = (part(0..4096)?, part(0..1024)?, part(1024..4096)?);
        let with_guards = driver.live(Kind::Mem);
        assert!(with_guards >= 6 && guarded(driver) == [1024]);
        drop((around, before));
        sleep(Duration::from_millis(100));
        assert_eq!(driver.live(Kind::Mem), with_guards - 2);
        drop(after);
        wait_until(|| driver.live(Kind::Mem) == 1);
        // The driver may still have its splits at both ends of the guards.
        drop([part(0..1024)?, part(2048..3072)?]);
        drop(part(0..1025)?);
        assert_eq!(guarded(driver), [1024, 1025]);
        Ok(())
    });
}

#[test]
fn a_sub_buffer_that_would_outnumber_the_guards_is_refused() {
    on_both(|Rig { context, .. }, faulty| {
        let parent = Buffer::<u8>::zeroed(context, 4096)?;
        let part = |range| parent.sub_buffer(range, INHERIT);
        let mut around = (0..7).map(|_| part(0..4096)).collect::<Result<Vec<_>>>()?;
        let close = [part(0..1024)?, part(0..1025)?];
        assert_eq!(
            part(0..4096).is_err_and(|it| it.to_string().contains("one byte apart")),
            faulty
        );
        drop(close);
        part(0..4096).map(|eighth| around.push(eighth))
    });
}

#[test]
fn a_driver_that_refuses_a_misaligned_guard_still_makes_the_sub_buffer() {
    on_one(true, |Rig { driver, context, queue, .. }| {
        let parent = Buffer::from_slice(context, &[1_u32, 2, 3])?;
        let parts = [parent.sub_buffer(..3, INHERIT)?, parent.sub_buffer(..2, INHERIT)?];
        assert_eq!((guarded(driver), parts[1].read_to_vec(queue)?), (vec![8], vec![1, 2]));
        Ok(())
    });
}

#[test]
fn a_dropped_kernel_is_kept_until_the_queues_that_launched_it_have_caught_up() {
    on_both(|rig @ Rig { driver, context, device, queue, .. }, faulty| {
        let (other, dropped) =
            (CommandQueue::new(context, device)?, CommandQueue::new(context, device)?);
        let launch_and_drop = |queue| {
            // SAFETY: the kernel does nothing.
            unsafe { rig.kernel(EMPTY_KERNEL)?.launch_task(queue) }
        };
        let kept = || driver.leaks().iter().filter(|it| it.kind == Kind::Kernel).count();
        driver.progress(Progress::Held);
        launch_and_drop(queue)?;
        let outlives_its_queue = rig.kernel(EMPTY_KERNEL)?;
        // SAFETY: as above.
        unsafe { outlives_its_queue.launch_task(&dropped) }?;
        drop((dropped, outlives_its_queue));
        // Neither of these waits for the commands above.
        driver.progress(Progress::AtOnce);
        drop(rig.kernel(EMPTY_KERNEL)?);
        launch_and_drop(&other)?;
        wait_until(|| kept() <= 2);
        sleep(Duration::from_millis(150));
        assert_eq!(kept(), if faulty { 2 } else { 0 });
        driver.complete_all();
        Ok(())
    });
}

#[test]
fn dropping_a_kernel_costs_one_marker_however_many_queues_exist() {
    on_one(true, |rig @ Rig { driver, context, device, queue, .. }| {
        let idle =
            (0..50).map(|_| CommandQueue::new(context, device)).collect::<Result<Vec<_>>>()?;
        let kernel = rig.kernel(EMPTY_KERNEL)?;
        // SAFETY: the kernel does nothing.
        (0..3).try_for_each(|_| unsafe { kernel.launch_task(queue) })?;
        drop((kernel, idle));
        assert_eq!(driver.calls("clEnqueueMarkerWithWaitList"), 1);
        Ok(())
    });
}

#[test]
fn a_new_build_is_refused_while_a_launch_of_a_dropped_kernel_does_not_end() {
    on_one(true, |rig @ Rig { driver, queue, .. }| {
        let program = rig.program(EMPTY_KERNEL)?;
        driver.progress(Progress::Held);
        // SAFETY: the kernel does nothing.
        unsafe { Kernel::new(&program, "empty")?.launch_task(queue) }?;
        let error = program.build("-DAGAIN").unwrap_err();
        assert!(error.to_string().contains("finish all queues"), "{error}");
        driver.progress(Progress::AtOnce);
        driver.complete_all();
        program.build("-DAGAIN")
    });
}

#[test]
fn a_kept_kernel_does_not_stand_in_the_way_of_a_new_build() {
    on_one(true, |rig| {
        let program = rig.program(EMPTY_KERNEL)?;
        // SAFETY: the kernel does nothing.
        unsafe { Kernel::new(&program, "empty")?.launch_task(&rig.queue) }?;
        program.build("-DAGAIN")?;
        assert_eq!(rig.driver.live(Kind::Kernel), 0);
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
