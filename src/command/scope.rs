//! Non-blocking transfers on borrowed memory.

use super::submission::{Scoped, Submission};
use super::tracker::{Tracker, Transfers, wait_or_abort};
use crate::error::Result;
use crate::handle::CommandQueue;
use crate::object::unreported;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Starts non-blocking transfers of borrowed memory. The enclosing [`scope`] waits for them before
/// it returns.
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
    /// Returns a stand-in for `queue` whose transfers do not block. This scope waits for them when
    /// it ends.
    pub fn on<'a>(&'scope self, queue: &'a CommandQueue) -> Submission<'a, (), Scoped<'scope>> {
        Submission::new(queue, (), Scoped { tracker: &self.tracker, scope: PhantomData })
    }
}

/// Runs `body` and catches its panic. The caller must wait for the events that come back.
pub(super) fn track<'env, R>(
    body: impl for<'scope> FnOnce(&'scope Scope<'scope, 'env>) -> R,
) -> (std::thread::Result<R>, Transfers) {
    let scope = Scope { tracker: Tracker::default(), lifetimes: PhantomData };
    (catch_unwind(AssertUnwindSafe(|| body(&scope))), scope.tracker.take())
}

/// Runs `body`, then waits for the transfers that it started through its [`Scope`], even if `body`
/// fails or panics. It returns an error if a transfer failed.
///
/// If every way of waiting keeps failing for one second, the process aborts. Returning would end
/// the borrow of memory that the driver may still write.
pub fn scope<'env, R>(
    body: impl for<'scope> FnOnce(&'scope Scope<'scope, 'env>) -> Result<R>,
) -> Result<R> {
    let (result, transfers) = track(body);
    let waited = wait_or_abort(&transfers.events);
    let value = result.unwrap_or_else(|panic| resume_unwind(panic))?;
    waited.and_then(|()| unreported::after(&transfers.events)).map(|()| value)
}
