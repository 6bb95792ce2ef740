//! What safe launches ask of the driver, and what they keep.

use crate::rig::*;
use clhpp::{Buffer, CommandQueue, Context, EnqueueArgs, ErrorKind, Result, UserEvent};
use harness::{Kind, Progress};

clhpp::kernels! {
    safe mod both = inline "
        kernel void clear(global int *x) { x[get_global_id(0)] = 0; }
        kernel void chase(global int *x) { x[x[0]] = 0; }";
}

fn ready(context: &Context) -> Result<(both::Kernels, Buffer<i32>)> {
    Ok((both::Kernels::build(context)?, Buffer::zeroed(context, 4)?))
}

#[test]
fn a_proved_launch_and_its_read_make_the_calls_of_c() {
    with_rig(|Rig { driver, context, queue, .. }| {
        let (kernels, x) = ready(context)?;
        kernels.chase(EnqueueArgs::new(queue, 1), &x)?;
        queue.finish()?;
        driver.clear_calls();
        kernels.clear(EnqueueArgs::new(queue, 4), &x)?;
        x.read(queue, 0, &mut [0; 4])?;
        queue.finish()?;
        let expected =
            ["clSetKernelArg", "clEnqueueNDRangeKernel", "clEnqueueReadBuffer", "clFinish"];
        assert_eq!(driver.call_names(), expected);
        Ok(())
    });
}

#[test]
fn a_checked_launch_adds_one_read_that_does_not_block() {
    with_rig(|rig @ Rig { driver, context, queue, .. }| {
        let (kernels, x) = ready(context)?;
        let launch = || kernels.chase(EnqueueArgs::new(queue, 1), &x);
        launch().and_then(|()| queue.finish())?;
        driver.progress(Progress::Held);
        let mut calls = rig.effects(launch)?;
        calls.dedup();
        assert_eq!(calls, ["clSetKernelArg", "clEnqueueNDRangeKernel", "clEnqueueReadBuffer"]);
        assert_eq!(driver.pending().len(), 2);
        driver.complete_all();
        queue.finish()
    });
}

#[test]
fn launches_that_are_never_waited_for_reuse_their_records() {
    with_rig(|Rig { driver, context, queue, .. }| {
        let (kernels, x) = ready(context)?;
        (0..rounds(2000)).try_for_each(|_| kernels.chase(EnqueueArgs::new(queue, 1), &x))?;
        assert!(driver.calls("clCreateBuffer") <= 260, "{}", driver.calls("clCreateBuffer"));
        assert!(driver.live(Kind::Event) <= 2 * 257);
        queue.finish()
    });
}

#[test]
fn launches_behind_a_user_event_do_not_wait_for_ever() {
    with_rig(|Rig { context, queue, .. }| {
        // SAFETY: nothing is dropped before the event is completed.
        let ((kernels, x), gate) = (ready(context)?, unsafe { UserEvent::new(context) }?);
        (0..300).try_for_each(|_| kernels.chase(EnqueueArgs::new(queue.after(&gate), 1), &x))?;
        gate.complete()?;
        queue.finish()
    });
}

#[test]
fn a_record_that_cannot_be_read_is_an_error() {
    with_rig(|Rig { driver, context, queue, .. }| {
        let (kernels, x) = ready(context)?;
        driver.fail("clEnqueueReadBuffer", OUT_OF_RESOURCES);
        kernels.chase(EnqueueArgs::new(queue, 1), &x)?;
        assert_fails(queue.finish(), ErrorKind::Driver, "CL_OUT_OF_RESOURCES");
        queue.finish()
    });
}

#[test]
fn pinned_memory_outlives_a_read_whose_context_is_dropped() {
    with_rig(|Rig { driver, device, .. }| {
        let context = Context::from_device(device)?;
        let ((kernels, x), queue) = (ready(&context)?, CommandQueue::new(&context, device)?);
        kernels.chase(EnqueueArgs::new(&queue, 1), &x).and_then(|()| queue.finish())?;
        driver.progress(Progress::Held);
        kernels.chase(EnqueueArgs::new(&queue, 1), &x)?;
        drop((kernels, x, queue, context));
        assert_eq!(driver.calls("clEnqueueUnmapMemObject"), 0);
        driver.progress(Progress::AtOnce);
        driver.complete_all();
        while driver.live(Kind::Context) > 1 {
            std::thread::yield_now();
        }
        assert_eq!(driver.calls("clEnqueueUnmapMemObject"), 1);
        Ok(())
    });
}
