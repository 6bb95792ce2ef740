//! Calls of extensions that need more than a handle.

use super::*;
use clhpp::ErrorKind::InvalidInput;
use clhpp::ext::command_buffer::Recorder;
use clhpp::ext::external_memory::Import;
use clhpp::ext::semaphore::Semaphore;
use clhpp::ext::{ExternalHandle, MemoryHandleType};
use clhpp::image_kind::D2;

#[test]
fn a_hardware_buffer_is_imported_without_a_size_or_a_format() {
    // SAFETY: the fake driver takes any handle, for 1024 bytes or 16 by 16 pixels.
    with_rig(|Rig { driver, context, .. }| unsafe {
        let kind = MemoryHandleType::ANDROID_HARDWARE_BUFFER;
        driver
            .reply("CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR", Reply::u32(kind.as_raw()));
        let handle = ExternalHandle::Pointer(std::ptr::without_provenance_mut(0x70));
        let import = Import::new(context, kind, &handle);
        assert_eq!(import.buffer::<u32>(100)?.len(), 100);
        assert_fails(import.buffer::<u32>(257), InvalidInput, "has 1024 bytes, not 1028");
        assert_eq!(import.image::<D2>(RGBA8, [16, 16])?.size(), [16, 16]);
        assert_fails(import.image::<D2>(RGBA8, [16, 17]), InvalidInput, "the imported image is");
        Ok(())
    });
}

#[test]
fn semaphores_take_payloads() {
    // SAFETY: each is signalled once, and then waited for.
    with_rig(|Rig { driver, context, device, queue, .. }| unsafe {
        let (one, other) = (Semaphore::new(context, device)?, Semaphore::new(context, device)?);
        Semaphore::signal_with_payloads(queue, &[(&one, 7), (&other, u64::MAX)])?;
        Semaphore::wait_with_payloads(queue, &[(&other, 9), (&one, 7)])?;
        let payloads = |function| driver.last_call(function)["sema_payload_list"].ints();
        assert_eq!(payloads("clEnqueueSignalSemaphoresKHR"), [7, u64::MAX]);
        assert_eq!(payloads("clEnqueueWaitSemaphoresKHR"), [9, 7]);
        Ok(())
    });
}

#[test]
fn an_event_of_a_command_buffer_has_all_its_queues_flushed() {
    with_rig(|Rig { driver, context, device, queue, .. }| {
        let other = clhpp::CommandQueue::new(context, device)?;
        let commands =
            Recorder::with_flags(&[queue, &other], clhpp::ext::CommandBufferFlags::empty())?
                .finalize()?;
        driver.progress(harness::Progress::OnFlush);
        driver.clear_calls();
        // SAFETY: nothing is recorded.
        block_on(unsafe { commands.enqueue(queue.with_event()) }?)?;
        let flushed = driver.calls_of("clFlush");
        assert!(flushed.iter().any(|it| it["command_queue"].int() == other.as_raw().addr() as u64));
        Ok(())
    });
}
