//! How a wait learns of the faults that safe launches found as they ran.
//!
//! Each call that can show the host a result asks here when it has waited. The crate's own waits do
//! not, since they could not pass the error on.

#![cfg_attr(not(feature = "macros"), allow(dead_code))]

use crate::error::Result;
use crate::handle::{CommandQueue, Event};
use crate::info::queue;
use crate::object::InContext;
use crate::state::platform::CAREFUL_WAITS;
use crate::state::table;
use crate::values::QueueProperties;
use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// How many checked launches there have been, which is the number of the next.
pub(crate) static LAUNCHES: AtomicU64 = AtomicU64::new(0);

/// The launches on `queue` with a number below `launches` have ended, whatever their events say yet.
#[derive(Clone, Copy)]
pub(crate) struct Drained {
    pub queue: usize,
    pub launches: u64,
}

pub(crate) trait Reporter: Any + Send + Sync {
    /// Takes the faults of the launches that have ended.
    fn report(&self, drained: Option<Drained>) -> Result<()>;
}

/// What a context's record keeps.
pub(crate) type KeptReporter = Option<Arc<dyn Reporter>>;

/// Called when a context gets its first launch with an unreported outcome, and when it has none left.
#[inline]
pub(crate) fn count_context(has_some: bool) {
    if has_some {
        CAREFUL_WAITS.fetch_add(2, Relaxed)
    } else {
        CAREFUL_WAITS.fetch_sub(2, Relaxed)
    };
}

/// Whether a wait may have something to report.
#[inline(always)]
pub(crate) fn any() -> bool {
    cfg!(feature = "macros") && CAREFUL_WAITS.load(Relaxed) > 1
}

fn report(context: usize, drained: Option<Drained>) -> Result<()> {
    let reporter = table::if_owned(std::ptr::without_provenance_mut(context), |record| {
        record.with_kept(|kept: &mut KeptReporter| kept.clone())
    });
    reporter.flatten().map_or(Ok(()), |reporter| reporter.report(drained))
}

/// Called when `events` have been waited for.
#[inline(always)]
pub(crate) fn after(events: &[Event]) -> Result<()> {
    #[cold]
    fn each_context(events: &[Event]) -> Result<()> {
        let mut last: usize = 0;
        for event in events {
            let context: usize = event.context_address()?;
            if std::mem::replace(&mut last, context) != context {
                report(context, None)?;
            }
        }
        Ok(())
    }
    if any() { each_context(events) } else { Ok(()) }
}

/// Runs `wait`, which blocks on a command of `queue`, or on all of them if it `drains` the queue.
#[inline]
pub(crate) fn around<T>(
    queue: &CommandQueue,
    drains: bool,
    wait: impl FnOnce() -> Result<T>,
) -> Result<T> {
    if !any() {
        return wait();
    }
    let drained = Drained { queue: queue.as_raw().addr(), launches: LAUNCHES.load(Relaxed) };
    let value: T = wait()?;
    let drains =
        drains || !queue.get_info::<queue::Properties>()?.contains(QueueProperties::OUT_OF_ORDER);
    report(queue.context_address()?, drains.then_some(drained)).map(|()| value)
}
