//! The effects and timing of commands.

use crate::ffi::{Session, kernel};
use harness::{Callbacks, Fake, Progress};
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};

#[test]
fn a_held_read_touches_the_host_only_once_flushed_and_completed() {
    Fake::new().run(|driver| {
        let session = Session::new(driver);
        let (buffer, mut host) = (session.buffer(&[1, 2, 3, 4]), [0u8; 3]);
        driver.progress(Progress::Held);
        assert_eq!(
            status!(clEnqueueReadBuffer(session.queue, buffer, 0, 2, 3, &raw mut host)),
            -30
        );
        ok!(clEnqueueReadBuffer(session.queue, buffer, 0, 1, 3, &raw mut host));
        ok!(clReleaseMemObject(buffer));
        driver.complete_flushed();
        ok!(clFlush(session.queue));
        assert_eq!(host, [0; 3]);
        driver.complete_flushed();
        assert_eq!(host, [2, 3, 4]);
        let call = driver.last_call("clEnqueueReadBuffer");
        assert_eq!((call["offset"].int(), call["event_wait_list"].is_null()), (1, true));
    });
}

#[test]
fn a_wait_blocks_until_another_thread_fails_the_user_event() {
    static SUM: AtomicI32 = AtomicI32::new(0);
    extern "system" fn add(_: usize, status: i32, _: usize) {
        SUM.fetch_add(status, SeqCst);
    }
    Fake::new().run(|driver| {
        let session = Session::new(driver);
        let (user, mut marker) = (cl!(clCreateUserEvent(session.context)), 0usize);
        driver.callbacks(Callbacks::Twice);
        ok!(clEnqueueMarkerWithWaitList(session.queue, 1, &raw const user, &raw mut marker));
        ok!(clSetEventCallback(marker, 0, add as *const ()));
        std::thread::scope(|scope| {
            scope.spawn(|| assert_eq!(status!(clWaitForEvents(1, &raw const marker)), -14));
            ok!(clSetUserEventStatus(user, -5i32));
        });
        assert_eq!(SUM.load(SeqCst), -28);
        ok!(clReleaseEvent(marker));
        ok!(clReleaseEvent(user));
    });
}

#[test]
fn images_hold_pixels() {
    Fake::new().run(|driver| {
        let session = Session::new(driver);
        let (format, mut pixels) = ([0x10B0u32, 0x10DA], [1u8, 2, 0, 3, 4, 0]);
        let image = cl!(clCreateImage2D(
            session.context,
            32,
            &raw const format,
            2,
            2,
            3,
            &raw const pixels
        ));
        let [zero, corner, one, all] =
            [&[0usize; 3], &[1, 1, 0], &[1; 3], &[2, 2, 1]].map(|it| it.as_ptr());
        ok!(clEnqueueFillImage(session.queue, image, &[9u32; 4] as *const [u32; 4], corner, one));
        ok!(clEnqueueReadImage(session.queue, image, 1, zero, all, 0, 0, &raw mut pixels));
        assert_eq!(pixels[..4], [1, 2, 3, 9]);
        assert_eq!(
            status!(clEnqueueReadImage(
                session.queue,
                image,
                1,
                corner,
                all,
                0,
                0,
                &raw mut pixels
            )),
            -30
        );
        ok!(clReleaseMemObject(image));
    });
}

#[test]
fn a_launch_with_a_released_argument_is_a_violation() {
    Fake::new().run(|driver| {
        let session = Session::new(driver);
        let kernel = kernel(
            &session,
            c"kernel __attribute__((a(1))) void k(global const float *x /* , y */) {}",
        );
        let (buffer, mut name) = (session.buffer(&[0; 4]), [0u8; 7]);
        ok!(clGetKernelArgInfo(kernel, 0, 0x1198, 7, &raw mut name));
        assert_eq!(&name, b"float*\0");
        ok!(clSetKernelArg(kernel, 0, 8, &raw const buffer));
        ok!(clEnqueueTask(session.queue, kernel));
        ok!(clReleaseMemObject(buffer));
        assert_eq!(status!(clEnqueueTask(session.queue, kernel)), -38);
        assert_eq!(driver.take_violations().len(), 1);
        ok!(clReleaseKernel(kernel));
    });
}

#[test]
fn each_call_can_fail_in_turn() {
    Fake::new().run(|driver| {
        let session = Session::new(driver);
        let failed = driver.fail_each_call(-5, || {
            if let memory @ 1.. = cl!(clSVMAlloc(session.context, 1, 64)) {
                cl!(clFinish(session.queue));
                cl!(clSVMFree(session.context, memory));
            }
        });
        assert_eq!(failed, 3);
    });
}

#[test]
fn lean_mode_reads_bytes_and_repeats_answers() {
    Fake::new().env("FAKE_DRIVER_LEAN", "1").allow_leaks().run(|driver| {
        let session = Session::new(driver);
        let (buffer, mut host, mut units) = (session.buffer(&[1, 2, 3]), [0u8; 2], [0u32; 2]);
        ok!(clEnqueueReadBuffer(session.queue, buffer, 1, 1, 2, &raw mut host));
        ok!(clGetDeviceInfo(session.device, 0x1002, 4, &raw mut units[0]));
        ok!(clGetDeviceInfo(session.device, 0x1002, 4, &raw mut units[1]));
        assert_eq!((host, units), ([2, 3], [8, 8]));
        assert_eq!((driver.calls("clGetDeviceInfo"), driver.calls("clEnqueueReadBuffer")), (1, 0));
    });
}
