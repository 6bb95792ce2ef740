//! Non-blocking transfers on borrowed memory.

use super::submission::{Scoped, Submission};
use super::tracker::{Tracker, wait_or_abort};
use crate::error::Result;
use crate::handle::{CommandQueue, Event};
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Starts transfers that may outlast their call, but not the [`scope`].
///
/// ```
/// use clhpp::{Buffer, CommandQueue, Context};
///
/// let queue = CommandQueue::get_default()?;
/// let buffer = Buffer::<u32>::zeroed(Context::get_default()?, 3)?;
/// let (input, mut output) = ([1, 2, 3], [0; 3]);
/// clhpp::scope(|scope| {
///     buffer.write(scope.on(queue), 0, &input)?;
///     buffer.read(scope.on(queue), 0, &mut output)
///     // The host is free to work here.
/// })?;
/// assert_eq!(output, input);
/// # Ok::<(), clhpp::Error>(())
/// ```
#[derive(Debug)]
pub struct Scope<'scope, 'env: 'scope> {
    tracker: Tracker,
    /// Invariant in both, as in `std::thread::Scope`.
    lifetimes: PhantomData<(&'scope mut &'scope (), &'env mut &'env ())>,
}

impl<'scope> Scope<'scope, '_> {
    /// `queue`, for transfers that this scope waits for.
    pub fn on<'a>(&'scope self, queue: &'a CommandQueue) -> Submission<'a, (), Scoped<'scope>> {
        Submission::new(queue, &[][..], Scoped { tracker: &self.tracker, scope: PhantomData })
    }
}

/// Runs `body` and catches its panic. The caller must wait for the events that come back.
pub(super) fn track<'env, R>(
    body: impl for<'scope> FnOnce(&'scope Scope<'scope, 'env>) -> R,
) -> (std::thread::Result<R>, Vec<Event>) {
    let scope = Scope { tracker: Tracker::default(), lifetimes: PhantomData };
    (catch_unwind(AssertUnwindSafe(|| body(&scope))), scope.tracker.take())
}

/// Runs `body`, then waits for the transfers that it started through its [`Scope`], even if it
/// fails or panics. A transfer that failed is an error.
///
/// If the driver refuses every way of waiting for a second, the process aborts: the memory is about
/// to be given back while the driver may still write it.
pub fn scope<'env, R>(
    body: impl for<'scope> FnOnce(&'scope Scope<'scope, 'env>) -> Result<R>,
) -> Result<R> {
    let (result, events) = track(body);
    let waited = wait_or_abort(&events);
    let value = result.unwrap_or_else(|panic| resume_unwind(panic))?;
    waited.map(|()| value)
}
