//! Extension functions.

use crate::ffi::{Session, extension};
use harness::{Fake, Platform};

#[test]
fn each_platform_has_its_own_pointers() {
    Fake::new().platform(Platform::default()).platform(Platform::default()).run(|driver| {
        let session = Session::new(driver);
        let [own, other] = [0, 1].map(|platform| extension(driver, platform, "clMemFreeINTEL"));
        ok!([own](session.context));
        assert_eq!(driver.last_call("clMemFreeINTEL").via_platform, Some(0));
        assert_eq!(status!([other](session.context)), -34);
        assert_eq!(driver.last_call("clMemFreeINTEL").via_platform, Some(1));
        assert_eq!(driver.take_violations().len(), 1);
    });
}

#[test]
#[should_panic(expected = "does not offer Extension(\\\"cl_khr_gl_sharing\\\")")]
fn a_call_of_an_unlisted_extension_fails_the_test() {
    Fake::new().platform(Platform::version("OpenCL 3.0 fake")).run(|driver| {
        let session = Session::new(driver);
        cl!(clCreateFromGLBuffer(session.context, 1, 1));
    });
}

#[test]
fn a_command_buffer_acts_when_it_is_enqueued() {
    Fake::new().run(|driver| {
        let (session, ext) = (Session::new(driver), |name| extension(driver, 0, name));
        let (buffer, mut host) = (session.buffer(&[1, 2]), [0u8; 4]);
        let commands = cl!([ext("clCreateCommandBufferKHR")](1, &raw const session.queue));
        ok!([ext("clCommandFillBufferKHR")](commands, 0, 0, buffer, b"\x09".as_ptr(), 1, 1, 1));
        ok!([ext("clFinalizeCommandBufferKHR")](commands));
        ok!(clEnqueueReadBuffer(session.queue, buffer, 1, 0, 2, &raw mut host));
        ok!([ext("clEnqueueCommandBufferKHR")](0, 0, commands));
        ok!(clEnqueueReadBuffer(
            session.queue,
            buffer,
            1,
            0,
            2,
            (&raw mut host).cast::<u8>().wrapping_add(2)
        ));
        assert_eq!(host, [1, 2, 1, 9]);
        ok!([ext("clReleaseCommandBufferKHR")](commands));
        ok!(clReleaseMemObject(buffer));
    });
}
