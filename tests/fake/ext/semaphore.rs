use super::*;
use crate::rig::*;
use clhpp::ErrorKind::InvalidInput;
use clhpp::ext::semaphore::Semaphore;
use clhpp::*;

const CREATE: &str = "clCreateSemaphoreWithPropertiesKHR";

#[test]
fn a_wait_holds_its_queue_until_the_signal() {
    with_rig(|Rig { driver, context, devices, queue, .. }| {
        let (ready, second) =
            (Semaphore::new(context, &devices[0])?, CommandQueue::new(context, &devices[0])?);
        assert_called(driver, CREATE, &[word(context.as_raw()), 0x203D, 1, 0]);
        let (raw, before) = (word(ready.as_raw()), queue.marker()?);
        // SAFETY: there is one signal and one wait.
        unsafe {
            let waited = ready.wait(second.with_event())?;
            assert_called(
                driver,
                "clEnqueueWaitSemaphoresKHR",
                &[word(second.as_raw()), 1, raw, 0, 0, 0],
            );
            assert!(!waited.is_complete()?);
            ready.clone().signal(queue.after(&before))?;
            let expected = [word(queue.as_raw()), 1, raw, 0, 1, word(before.as_raw()), 0];
            assert_called(driver, "clEnqueueSignalSemaphoresKHR", &expected);
            assert!(waited.is_complete()?);
            Semaphore::wait_all(queue.with_event(), &[])?.wait()?;
            assert_eq!(driver.calls("clEnqueueWaitSemaphoresKHR"), 1);
            let again = Semaphore::from_raw(context, &devices[0], ready.into_raw())?;
            assert_eq!(again.get_info::<info::semaphore::ReferenceCountKhr>()?, 1);
            let shared = Semaphore::retain(context, &devices[0], again.as_raw())?;
            assert_eq!(shared.get_info::<info::semaphore::ReferenceCountKhr>()?, 2);
            let other = Semaphore::new(context, &devices[0])?;
            Semaphore::signal_all(queue, &[&again, &other])?;
            let both = [word(queue.as_raw()), 2, raw, word(other.as_raw())];
            assert_called(driver, "clEnqueueSignalSemaphoresKHR", &both);
            Semaphore::wait_all(queue, &[&again, &other])?;
            assert_called(driver, "clEnqueueWaitSemaphoresKHR", &both);
        }
        Ok(())
    });
}

#[test]
fn one_of_several_devices_is_named_as_the_version_demands() {
    for (version, key) in [([0, 9, 0], 0x2051), ([0, 9, 1], 0x2053), ([1, 0, 0], 0x2053)] {
        let platform =
            harness::Platform::default().devices(2).extension("cl_khr_semaphore", version);
        with_rig_on(only(platform), |Rig { driver, context, devices, queue, .. }| {
            let ready = Semaphore::new(context, &devices[1])?;
            let expected = [0x203D, 1, key, word(devices[1].as_raw()), 0, 0];
            assert_eq!(driver.last_call(CREATE)["sema_props"].ints(), expected);
            // SAFETY: it is the first signal.
            assert_fails(unsafe { ready.signal(queue) }, InvalidInput, "another context or device");
            assert_fails(
                Semaphore::new(&Context::new(&devices[..1])?, &devices[1]),
                InvalidInput,
                "is not in",
            );
            Ok(())
        });
    }
}
