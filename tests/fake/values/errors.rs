//! What errors say.

use crate::rig::*;
use clhpp::info::device;
use clhpp::{Buffer, EnqueueArgs, Error, ErrorKind, Kernel, Program, Status};
use harness::spec;

#[test]
fn a_message_names_the_call_and_each_status_by_name_and_number() {
    with_rig(|Rig { driver, queue, .. }| {
        for row in spec::errors().iter().filter(|row| row.code != 0) {
            driver.fail_nth("clFlush", 1, row.code);
            let (error, status) = (queue.flush().unwrap_err(), Status::from_raw(row.code));
            let message = format!("clFlush failed with {} ({})", status.name().unwrap(), row.code);
            assert_eq!((error.to_string(), format!("{error:?}")), (message.clone(), message));
            assert_eq!(error.kind(), ErrorKind::Driver);
            assert_eq!((error.call(), error.status()), (Some("clFlush"), Some(status)));
        }
        Ok(())
    });
}

#[test]
fn a_message_names_the_query_the_kernel_or_the_argument() {
    with_rig(|rig @ Rig { driver, device, queue, .. }| {
        driver.fail_nth("clGetDeviceInfo", 1, OUT_OF_RESOURCES);
        assert_eq!(
            device.get_info::<device::VendorId>().unwrap_err().to_string(),
            "clGetDeviceInfo failed with CL_OUT_OF_RESOURCES (-5): CL_DEVICE_VENDOR_ID"
        );
        let program = rig.program(SAXPY)?;
        assert_eq!(
            Kernel::new(&program, "daxpy").unwrap_err().to_string(),
            "clCreateKernel failed with CL_INVALID_KERNEL_NAME (-46): kernel `daxpy`: the program has only \
            `saxpy`"
        );
        let kernel = Kernel::new(&program, "saxpy")?;
        // SAFETY: the fake driver refuses both calls, and runs no kernel.
        let (set, launch) =
            unsafe { (kernel.set_arg(2, 1_f64), kernel.launch(EnqueueArgs::new(queue, 1))) };
        assert_fails(set, ErrorKind::Driver, "(-51): argument 2 (`a`) of kernel `saxpy`");
        assert_fails(launch, ErrorKind::Driver, "CL_INVALID_KERNEL_ARGS (-52): kernel `saxpy`");
        Ok(())
    });
}

#[test]
fn a_nul_in_text_is_refused_with_its_position() {
    with_rig(|rig| {
        let (program, invalid) = (rig.program(SAXPY)?, ErrorKind::InvalidInput);
        assert_fails(Program::from_source(&rig.context, "ab\0c"), invalid, "byte 2 of the source");
        assert_fails(program.build("-w\0"), invalid, "byte 2 of the options");
        assert_fails(Kernel::new(&program, "saxpy\0"), invalid, "byte 5 of the kernel's name");
        Ok(())
    });
}

#[test]
fn success_without_an_object_is_a_bad_reply() {
    with_rig(|Rig { driver, context, queue, .. }| {
        driver.succeed_without_effect("clCreateBuffer");
        driver.succeed_without_effect("clEnqueueMarkerWithWaitList");
        let buffer = Buffer::<u8>::zeroed(context, 1);
        assert_fails(
            buffer,
            ErrorKind::BadReply,
            "clCreateBuffer reported success but returned null",
        );
        assert_fails(queue.marker(), ErrorKind::BadReply, "returned null");
        Ok(())
    });
}

#[test]
fn a_failure_that_hands_data_back_becomes_a_plain_error() {
    with_rig(|Rig { context, queue, .. }| {
        let failed =
            Buffer::<u8>::zeroed(context, 2)?.write_owned(queue, 1, vec![1, 2]).unwrap_err();
        let message = "2 elements at offset 1 are out of bounds of 2";
        assert_eq!(failed.to_string(), message);
        let boxed: Box<dyn std::error::Error + Send + Sync> = Box::new(Error::from(failed));
        assert_eq!(boxed.to_string(), message);
        Ok(())
    });
}
