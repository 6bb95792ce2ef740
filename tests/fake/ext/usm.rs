//! Unified shared memory, and buffers by address.

use super::*;
use crate::rig::*;
use clhpp::ErrorKind::{InvalidInput, Unsupported};
use clhpp::ext::UsmFlags;
use clhpp::ext::usm::{OnDevice, OnHost, Shared, Usm};
use clhpp::*;
use harness::{Progress, Reply};

#[test]
fn each_call_gets_its_arguments() {
    with_rig(|rig @ Rig { driver, context, devices, queue, .. }| {
        let [c, d, q] = [context.as_raw(), devices[0].as_raw(), queue.as_raw()].map(word);
        let mut host = Usm::<u32, OnHost>::zeroed_on(queue, 4)?;
        assert_called(driver, "clHostMemAllocINTEL", &[c, 0, 16, 0]);
        assert_eq!(*host, [0; 4]);
        let mut x = Usm::<u32, OnDevice>::from_slice_on(queue, &[1, 2, 3])?;
        assert_called(driver, "clDeviceMemAllocINTEL", &[c, d, 0, 12, 0]);
        // SAFETY: it is never read.
        let mut shared = unsafe {
            Usm::<u8, Shared>::uninit(context, &devices[0], 5, UsmFlags::WRITE_COMBINED)
        }?;
        assert_called(driver, "clSharedMemAllocINTEL", &[c, d, 0x4195, 1, 0, 5, 0]);
        let (at_host, at_x, at_shared) =
            (host.as_ptr() as u64, x.as_ptr() as u64, shared.as_ptr() as u64);

        x.fill_range(queue, 2.., 9)?;
        assert_called(driver, "clEnqueueMemFillINTEL", &[q, at_x + 8, 9, 0, 0, 0, 4, 4]);
        x.copy_to(queue, 1.., &mut host, 2)?;
        assert_called(driver, "clEnqueueMemcpyINTEL", &[q, 1, at_host + 8, at_x + 4, 8]);
        assert_eq!(*host, [0, 0, 2, 9]);
        shared.migrate(queue, .., MigrationFlags::HOST)?;
        assert_called(driver, "clEnqueueMigrateMemINTEL", &[q, at_shared, 5, 1]);
        let kernel = rig.kernel(KERNEL)?;
        let k = word(kernel.as_raw());
        // SAFETY: the fake driver ignores advice, and nothing is launched.
        unsafe {
            shared.advise(queue, 0x4208)?;
            assert_called(driver, "clEnqueueMemAdviseINTEL", &[q, at_shared, 5, 0x4208]);
            kernel.set_arg(0, &x)?;
            assert_called(driver, "clSetKernelArgMemPointerINTEL", &[k, 0, at_x]);
            kernel.set_usm_pointers(&[x.as_ptr().cast()])?;
            assert_called(driver, "clSetKernelExecInfo", &[k, 0x4203, size_of::<usize>() as u64]);
        }
        kernel.set_indirect_usm::<OnDevice>(true)?;
        assert_called(driver, "clSetKernelExecInfo", &[k, 0x4201, 4, 1, 0, 0, 0]);
        x.free_blocking()?;
        assert_called(driver, "clMemBlockingFreeINTEL", &[c, at_x]);
        drop(host);
        assert_called(driver, "clMemFreeINTEL", &[c, at_host]);
        assert_eq!(driver.calls("clMemFreeINTEL"), 1);
        Ok(())
    });
}

#[test]
fn commands_end_before_the_borrow_does() {
    with_rig(|Rig { driver, queue, .. }| {
        driver.progress(Progress::OnFlush);
        let (mut x, mut read) = (Usm::<u32, Shared>::zeroed_on(queue, 2)?, [0; 2]);
        x.fill_range(queue, .., 3)?;
        assert_eq!(*x, [3, 3]);
        scope(|scope| {
            x.read(scope.on(queue), 0, &mut read)
                .inspect(|()| assert_eq!(driver.pending().len(), 1))
        })?;
        assert_eq!(read, [3, 3]);
        Ok(())
    });
}

#[test]
fn bad_input_is_refused() {
    with_rig_on(two_devices(), |rig @ Rig { driver, queue, .. }| {
        let mut x = Usm::<u32, OnDevice>::zeroed_on(queue, 2)?;
        let second = CommandQueue::new(&rig.context, &rig.devices[1])?;
        assert_fails(x.write(queue, 1, &[0; 2]), InvalidInput, "bounds");
        assert_fails(x.write(&second, 0, &[0]), InvalidInput, "another device");
        assert_fails(x.write(&Rig::new(driver, 0)?.queue, 0, &[0]), InvalidInput, "belongs to");
        x.write(queue, 2, &[])?;
        assert_eq!(driver.calls("clEnqueueMemcpyINTEL"), 0);
        Usm::<u32, OnHost>::zeroed_on(queue, 1)?.write(&second, 0, &[1])?;
        assert_fails(Usm::<u32, Shared>::zeroed_on(queue, 0), InvalidInput, "empty");
        assert_fails(Usm::<u32, Shared>::zeroed_on(queue, usize::MAX), InvalidInput, "");
        driver.reply_for(
            rig.devices[1].as_raw(),
            "CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL",
            Reply::u64(0),
        );
        assert_fails(Usm::<u32, OnHost>::zeroed_on(queue, 1), Unsupported, "HOST_MEM_CAPABILITIES");
        Ok(())
    });
}

#[test]
fn a_device_address_is_that_of_its_device() {
    with_rig_on(two_devices(), |rig @ Rig { driver, .. }| {
        let (buffer, kernel) =
            (Buffer::<u32>::addressable(&rig.context)?.zeroed(4)?, rig.kernel(KERNEL)?);
        assert_eq!(
            driver.last_call("clCreateBufferWithProperties")["properties"].ints(),
            [0x5000, 1, 0]
        );
        let own = buffer.device_address(&rig.devices[0], 1)?;
        // SAFETY: nothing is launched.
        unsafe {
            kernel.set_arg(0, own)?;
            kernel.set_device_addresses(&[own.as_raw()])?;
        }
        assert_called(
            driver,
            "clSetKernelArgDevicePointerEXT",
            &[word(kernel.as_raw()), 0, own.as_raw()],
        );
        assert_called(driver, "clSetKernelExecInfo", &[word(kernel.as_raw()), 0x5002, 8]);
        driver.reply(
            "CL_MEM_DEVICE_ADDRESS_EXT",
            Reply::bytes(bytemuck::bytes_of(&[0x100_u64, 0x900])),
        );
        assert_eq!(buffer.device_address(&rig.devices[1], 3)?.as_raw(), 0x90C);
        assert_fails(buffer.device_address(&rig.devices[1], 4), InvalidInput, "bounds");
        Ok(())
    });
    with_rig_on(
        only(harness::Platform::default().extension("cl_ext_buffer_device_address", [1, 0, 1])),
        |rig| {
            assert_fails(Buffer::<u8>::addressable(&rig.context), Unsupported, "before 1.0.2");
            Ok(())
        },
    );
}
