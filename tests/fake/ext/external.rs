//! External semaphores and memory.
#![cfg(unix)]

use super::*;
use crate::rig::*;
use clhpp::ErrorKind::{InvalidInput, Unsupported};
use clhpp::ext::external_memory::{self, Import};
use clhpp::ext::semaphore::Semaphore;
use clhpp::ext::{ExternalHandle, MemoryHandleType, SemaphoreHandleType};
use clhpp::*;
use harness::{Reply, spec};
use std::io::{Read, Write};
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;

const CREATE: &str = "clCreateSemaphoreWithPropertiesKHR";

/// A handle, and an end that reads end-of-file once every copy of the handle is closed.
fn descriptor() -> (ExternalHandle, UnixStream) {
    let (near, far) = UnixStream::pair().unwrap();
    far.set_nonblocking(true).unwrap();
    (ExternalHandle::Fd(near.into()), far)
}

/// Checks that the driver was left a descriptor of its own to the other end of `far`.
fn assert_given(fd: u64, handle: ExternalHandle, mut far: UnixStream) {
    drop(handle);
    // SAFETY: the fake driver owns the descriptor, and never uses or closes it.
    UnixStream::from(unsafe { OwnedFd::from_raw_fd(fd as i32) }).write_all(b"x").unwrap();
    let mut received = Vec::new();
    far.read_to_end(&mut received).unwrap();
    assert_eq!(received, b"x");
}

#[test]
fn semaphores_are_exported() {
    with_rig(|Rig { driver, context, devices, .. }| {
        for kind in [SemaphoreHandleType::OPAQUE_FD, SemaphoreHandleType::OPAQUE_WIN32] {
            let (ready, number) =
                (Semaphore::exportable(context, &devices[0], kind)?, kind.as_raw().into());
            assert_eq!(
                driver.last_call(CREATE)["sema_props"].ints(),
                [0x203D, 1, 0x203F, number, 0, 0]
            );
            // SAFETY: these kinds have no requirements.
            let size = match unsafe { ready.export(kind) }? {
                ExternalHandle::Fd(_) => 4,
                ExternalHandle::Pointer(handle) if handle == ready.as_raw() => size_of::<usize>(),
                other => panic!("{other:?}"),
            };
            let expected = [word(ready.as_raw()), word(devices[0].as_raw()), number, size as u64];
            assert_called(driver, "clGetSemaphoreHandleForTypeKHR", &expected);
            driver.succeed_without_effect("clGetSemaphoreHandleForTypeKHR");
            // SAFETY: as above.
            assert_fails(unsafe { ready.export(kind) }, ErrorKind::BadReply, "null");
            driver.clear_failures();
        }
        driver.reply("CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR", Reply::bytes([]));
        let refused = Semaphore::exportable(context, &devices[0], SemaphoreHandleType::SYNC_FD);
        assert_fails(refused, Unsupported, "CL_SEMAPHORE_HANDLE_SYNC_FD_KHR");
        Ok(())
    });
}

#[test]
fn semaphores_are_imported_and_reimported() {
    // SAFETY: the fake driver takes any handle.
    with_rig(|Rig { driver, context, devices, .. }| unsafe {
        let (kind, (handle, far)) = (SemaphoreHandleType::SYNC_FD, descriptor());
        let ready = Semaphore::import(context, &devices[0], kind, &handle)?;
        let [0x203D, 1, 0x2058, fd, 0] = driver.last_call(CREATE)["sema_props"].ints()[..] else {
            panic!("the list")
        };
        assert_given(fd, handle, far);
        ready.reimport_sync_fd(&ExternalHandle::Signaled)?;
        assert_called(driver, "clReImportSemaphoreSyncFdKHR", &[word(ready.as_raw()), 0, u64::MAX]);

        let pointer = ExternalHandle::Pointer(foreign(0x70));
        assert_fails(
            Semaphore::import(context, &devices[0], kind, &pointer),
            InvalidInput,
            "no handle of type",
        );
        Semaphore::import(context, &devices[0], SemaphoreHandleType::OPAQUE_WIN32_NAME, &pointer)?;
        assert_eq!(driver.last_call(CREATE)["sema_props"].ints(), [0x203D, 1, 0x2068, 0x70, 0]);
        Ok(())
    });
}

#[test]
fn memory_is_imported_acquired_and_released() {
    // SAFETY: the fake driver takes any handle.
    with_rig(|Rig { driver, context, devices, queue, .. }| unsafe {
        let (handle, far) = descriptor();
        let import =
            Import::new(context, MemoryHandleType::DMA_BUF, &handle).flags(MemFlags::READ_ONLY);
        let buffer = import.devices(devices).buffer::<u32>(6)?;
        let given = words(&driver.last_call("clCreateBufferWithProperties"), 1);
        assert_eq!(given, [0x2067, given[1], 0x2051, word(devices[0].as_raw()), 0, 0, 4, 24, 0]);
        assert_given(given[1], handle, far);

        let handle = ExternalHandle::Pointer(foreign(0x70));
        let import = Import::new(context, MemoryHandleType::OPAQUE_WIN32, &handle);
        let image: Image2D = import.byte_pitches(64, 0).image(RGBA8, [3, 2])?;
        let call = driver.last_call("clCreateImageWithProperties");
        assert_eq!(call["properties"].ints(), [0x2061, 0x70, 0]);
        assert_eq!(call["image_desc"].ints()[..7], [0x10F1, 3, 2, 0, 0, 64, 0]);

        external_memory::acquire(queue, &[&buffer, &image])?.release(queue)?;
        let expected =
            [word(queue.as_raw()), 2, word(buffer.as_raw()), word(image.as_raw()), 0, 0, 0];
        assert_called(driver, "clEnqueueAcquireExternalMemObjectsKHR", &expected);
        assert_called(driver, "clEnqueueReleaseExternalMemObjectsKHR", &expected);
        let android = Import::new(context, MemoryHandleType::from_raw(0x9999), &handle);
        assert_fails(android.buffer::<u8>(1), Unsupported, "IMPORT_HANDLE_TYPES");
        assert_fails(
            import.flags(MemFlags::USE_HOST_PTR).buffer::<u8>(1),
            InvalidInput,
            "USE_HOST_PTR",
        );
        Ok(())
    });
}

#[test]
fn a_failed_import_closes_its_duplicate() {
    with_rig(|rig @ Rig { driver, .. }| {
        let (handle, mut far) = descriptor();
        driver.fail("clCreateBufferWithProperties", spec::status("CL_INVALID_PROPERTY"));
        // SAFETY: the fake driver takes any handle.
        let failed = unsafe {
            Import::new(&rig.context, MemoryHandleType::OPAQUE_FD, &handle).buffer::<u8>(1)
        };
        assert_fails(failed, ErrorKind::Driver, "CL_INVALID_PROPERTY");
        assert!(far.read(&mut [0]).is_err(), "the caller's descriptor is still open");
        drop(handle);
        assert_eq!(far.read(&mut [0]).unwrap(), 0);
        Ok(())
    });
}
