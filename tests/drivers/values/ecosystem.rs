//! Errors and futures with the crates that programs use for them.

use crate::rig::*;
use clhpp::*;
use std::error::Error as StdError;

/// Host memory that is `Send` but not `Sync`.
struct Unshared(Vec<u8>, std::marker::PhantomData<std::cell::Cell<()>>);

impl std::ops::Deref for Unshared {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl std::ops::DerefMut for Unshared {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

// SAFETY: the vector alone owns its elements.
unsafe impl HostMemory<u8> for Unshared {}

#[derive(Debug, thiserror::Error)]
enum EngineError {
    #[error("the GPU failed")]
    Call(#[from] Error),
    #[error("the upload failed")]
    Upload(#[from] Failed<Unshared>),
}

/// Fails with an `Error` or with a `Failed`, through `?`.
fn fail<E: From<Error> + From<Failed<Unshared>>>(rig: &Rig, owned: bool) -> Result<(), E> {
    let buffer = Buffer::<u8>::zeroed(&rig.context, usize::from(owned))?;
    buffer.write_owned(&rig.queue, 0, Unshared(vec![1, 2], Default::default()))?.wait()?;
    Ok(())
}

fn kind_of_root(error: &(dyn StdError + 'static)) -> Option<ErrorKind> {
    error.source().map_or_else(|| error.downcast_ref().map(Error::kind), kind_of_root)
}

#[test]
fn errors_convert_and_keep_their_cause() -> Result<()> {
    let rig = Rig::new()?;
    for owned in [false, true] {
        let any = fail::<anyhow::Error>(&rig, owned).unwrap_err().context("while loading");
        let boxed = fail::<Box<dyn StdError + Send + Sync>>(&rig, owned).unwrap_err();
        let own = fail::<EngineError>(&rig, owned).unwrap_err();
        assert_eq!(matches!(own, EngineError::Upload(_)), owned);
        for error in [&*any as &dyn StdError, &*boxed, &own] {
            assert_eq!(kind_of_root(error), Some(ErrorKind::InvalidInput), "{error}");
        }
    }
    Ok(())
}

#[test]
fn futures_are_spawned_on_tokio() -> anyhow::Result<()> {
    let rig = Rig::new()?;
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).build()?;
    let tasks = (0..8).map(|number| {
        let (queue, buffer) = (rig.another_queue(), rig.counting(3).unwrap());
        runtime.spawn(async move {
            buffer.write_owned(&queue, 0, vec![number])?.await?;
            let filled = buffer.fill(queue.with_event(), 1..2, 9)?;
            buffer.fill(queue.after(&[&filled]).with_event(), 2.., 8)?.await?;
            let read = tokio::spawn(buffer.read_owned(&queue, 0, vec![0; 3])?.into_future());
            anyhow::Ok(read.await??)
        })
    });
    for (number, task) in (0..).zip(Vec::from_iter(tasks)) {
        assert_eq!(runtime.block_on(task)??, [number, 9, 8]);
    }
    runtime.block_on(runtime.spawn(rig.queue.marker()?.into_future()))??;
    Ok(())
}
