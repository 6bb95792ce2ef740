//! Transfers that are really pending while their guards are dropped, forgotten or unwound past.
//! The fake driver touches host memory only as a command ends, so valgrind sees one that is late.

use crate::rig::*;
use clhpp::*;
use harness::{Fake, Progress};
use std::ops::{Deref, DerefMut};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};

const CONTENT: [u8; 4] = [1, 2, 3, 4];

/// Host memory that reports what it held when it was freed.
#[derive(Debug)]
struct Watched(Vec<u8>, Sender<Vec<u8>>);

fn watched() -> (Watched, Receiver<Vec<u8>>) {
    let (sender, receiver) = mpsc::channel();
    (Watched(vec![0; 4], sender), receiver)
}

impl Deref for Watched {
    type Target = [u8];
    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl DerefMut for Watched {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        self.1.send(self.0.clone()).unwrap();
    }
}

// SAFETY: it alone owns its bytes, which do not move with it.
unsafe impl HostMemory<u8> for Watched {}

/// Runs `body` with a buffer of `CONTENT`, on a driver that ends no command unasked.
fn held(fake: Fake, body: impl FnOnce(&Rig, &Buffer<u8>) -> Result<()>) {
    with_rig_on(fake, |rig| {
        rig.driver.progress(Progress::Held);
        body(rig, &Buffer::from_slice(&rig.context, &CONTENT)?)
    });
}

#[test]
fn host_memory_is_waited_for_when_its_guard_is_dropped_or_unwound_past() {
    held(Fake::new(), |Rig { driver, queue, .. }, buffer| {
        let (host, freed) = watched();
        let pending = buffer.read_owned(queue, 0, host)?;
        assert_eq!((driver.pending().len(), pending.events()[0].is_complete()?), (1, false));
        drop(pending);
        assert_eq!(freed.try_recv().unwrap(), CONTENT);

        let (host, freed) = watched();
        let start = || {
            Pending::start(host, |scope, data| {
                buffer.read(scope.on(queue), 0, data)?;
                panic!("with {} pending", driver.pending().len())
            })
        };
        let panic = catch_unwind(AssertUnwindSafe(start)).unwrap_err();
        assert_eq!(panic.downcast_ref::<String>().unwrap(), "with 1 pending");
        assert_eq!(freed.try_recv().unwrap(), CONTENT);
        Ok(())
    });
}

#[test]
fn host_memory_outlives_its_future_until_the_transfer_ends() {
    held(Fake::new(), |Rig { driver, queue, .. }, buffer| {
        let (host, freed) = watched();
        let mut future = buffer.read_owned(queue, 0, host)?.into_future();
        let mut context = std::task::Context::from_waker(std::task::Waker::noop());
        assert!(std::pin::Pin::new(&mut future).poll(&mut context).is_pending());
        drop(future);
        let (host, also_freed) = watched();
        drop(buffer.read_owned(queue, 0, host)?.into_future());
        assert_eq!(driver.pending().len(), 2);
        assert!(freed.try_recv().or(also_freed.try_recv()).is_err(), "the memory was freed early");
        driver.complete_flushed();
        assert_eq!([receive(&freed), receive(&also_freed)], [CONTENT; 2]);
        Ok(())
    });
}

#[test]
fn host_memory_stays_allocated_when_its_guard_is_forgotten() {
    held(Fake::new().allow_leaks(), |Rig { driver, queue, .. }, buffer| {
        let (host, freed) = watched();
        let start = host.as_ptr();
        std::mem::forget(buffer.read_owned(queue, 0, host)?);
        assert_eq!(driver.pending().len(), 1);
        driver.complete_all();
        // SAFETY: the memory is not freed, and the transfer has ended.
        assert_eq!(unsafe { start.cast::<[u8; 4]>().read() }, CONTENT);
        assert_eq!(freed.try_recv(), Err(TryRecvError::Empty));
        Ok(())
    });
}

#[test]
fn host_memory_of_a_scope_is_waited_for_however_the_scope_ends() {
    held(Fake::new().allow_leaks(), |Rig { driver, queue, .. }, buffer| {
        let endings: [fn(Event) -> Result<()>; 3] = [
            |event| {
                std::mem::forget(event);
                Ok(())
            },
            |_| Context::new(&[]).map(drop),
            |_| panic!("inside a scope"),
        ];
        let outcomes = endings.map(|end| {
            let mut data = vec![0; 4];
            let outcome = catch_unwind(AssertUnwindSafe(|| {
                scope(|scope| {
                    let event = buffer.read(scope.on(queue).with_event(), 0, &mut data)?;
                    assert_eq!(driver.pending().len(), 1);
                    end(event)
                })
            }));
            assert_eq!((&data[..], driver.pending()), (&CONTENT[..], vec![]));
            outcome.ok().map(|result| result.is_ok())
        });
        assert_eq!(outcomes, [Some(true), Some(false), None]);
        assert_eq!(driver.leaks().iter().filter(|it| it.kind == harness::Kind::Event).count(), 1);
        Ok(())
    });
}

#[test]
fn host_memory_comes_back_with_the_error_if_its_wait_fails_but_its_queue_finishes() {
    held(Fake::new(), |Rig { driver, queue, .. }, buffer| {
        // The second is a wait that reports success without having waited.
        for (status, message) in
            [(OUT_OF_RESOURCES, "clWaitForEvents failed"), (0, "returned before")]
        {
            driver.fail("clWaitForEvents", status);
            let failed = buffer.read_owned(queue, 0, vec![0; 4])?.wait().unwrap_err();
            assert!(failed.to_string().contains(message), "{failed}");
            assert_eq!(failed.into_data().unwrap(), CONTENT);

            let mut data = [0; 4];
            let error = scope(|scope| buffer.read(scope.on(queue), 0, &mut data)).unwrap_err();
            assert_eq!((error.to_string().contains(message), data), (true, CONTENT));
        }
        Ok(())
    });
}

#[test]
fn host_memory_comes_back_with_the_error_if_its_command_fails() {
    held(Fake::new(), |Rig { driver, queue, .. }, buffer| {
        driver.fail_next_command(OUT_OF_RESOURCES);
        let failed = buffer.read_owned(queue, 0, vec![9; 4])?.wait().unwrap_err();
        assert!(
            failed.to_string().contains("a command ended with CL_OUT_OF_RESOURCES"),
            "{failed}"
        );
        assert_eq!(failed.into_data().unwrap(), [9; 4]);

        // The first transfer is under way when the second is refused.
        let started = Pending::start(vec![0; 4], |scope, data| {
            let (front, back) = data.split_at_mut(2);
            buffer.read(scope.on(queue), 0, front)?;
            buffer.read(scope.on(queue), 3, back)
        });
        assert_eq!(started.unwrap_err().into_data().unwrap(), [1, 2, 0, 0]);
        Ok(())
    });
}

#[test]
fn host_memory_is_leaked_if_its_completion_is_unknown() {
    held(Fake::new().allow_leaks(), |Rig { driver, queue, .. }, buffer| {
        let (host, freed) = watched();
        let pending = buffer.read_owned(queue, 0, host)?;
        driver.fail("clWaitForEvents", OUT_OF_RESOURCES);
        driver.fail("clFinish", OUT_OF_RESOURCES);
        assert!(pending.wait().unwrap_err().into_data().is_none());
        assert_eq!((driver.pending().len(), freed.try_recv()), (1, Err(TryRecvError::Empty)));
        driver.complete_all();
        Ok(())
    });
}

#[test]
fn host_memory_of_a_scope_is_waited_for_again_after_every_way_has_failed_once() {
    held(Fake::new(), |Rig { driver, queue, .. }, buffer| {
        let mut data = [0; 4];
        driver.fail_nth("clWaitForEvents", 1, OUT_OF_RESOURCES);
        driver.fail("clFinish", OUT_OF_RESOURCES);
        let waited = scope(|scope| buffer.read(scope.on(queue), 0, &mut data));
        assert_fails(waited, ErrorKind::Driver, "clWaitForEvents failed");
        assert_eq!((data, driver.calls("clWaitForEvents")), (CONTENT, 2));
        Ok(())
    });
}

#[test]
#[should_panic = "the driver may still use borrowed memory: clWaitForEvents failed"]
fn host_memory_of_a_scope_is_never_given_back_while_its_completion_is_unknown() {
    // The child aborts, which fails it with its output.
    held(Fake::new(), |Rig { driver, queue, .. }, buffer| {
        driver.fail("clWaitForEvents", OUT_OF_RESOURCES);
        driver.fail("clFinish", OUT_OF_RESOURCES);
        let mut data = [0; 4];
        scope(|scope| buffer.read(scope.on(queue), 0, &mut data))
    });
}

#[test]
fn host_memory_that_an_object_owns_lives_as_long_as_any_handle_or_command_needs_it() {
    held(Fake::new(), |Rig { driver, context, queue, .. }, source| {
        let (host, freed) = watched();
        let buffer = Buffer::builder(context).owning(host)?;
        source.copy_to(queue, .., &buffer, 0)?;
        drop(buffer);
        driver.complete_all();
        assert_eq!(receive(&freed), CONTENT);

        let (host, freed) = watched();
        let image = Image1DBuffer::builder(context).owning(RGBA8, [1], host)?;
        let parent =
            Buffer::<u8>::try_from(image.get_image_info::<info::image::Buffer>()?.unwrap())?;
        drop(image);
        // Callbacks run in order, so any for the image has run before this one.
        let (sender, receiver) = mpsc::channel();
        Buffer::<u8>::zeroed(context, 1)?.on_destroy(move || sender.send(()).unwrap())?;
        receive(&receiver);
        parent.write(queue, 0, &CONTENT)?;
        drop(parent);
        assert_eq!(receive(&freed), CONTENT);
        Ok(())
    });
}
