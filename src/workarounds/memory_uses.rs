//! Noting the queues that have had a command on a watched memory object.

use super::arguments;
use super::queues::Uses;
use crate::loader::callback::{Table, table};
use crate::loader::{Raw, lock};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// By the object's address. A view shares the entry of its parent.
pub(super) static WATCHED: Table<Arc<Mutex<Uses>>> = table();
pub(super) static ANY_WATCHED: AtomicBool = AtomicBool::new(false);

/// Called with the arguments of any `clEnqueue*` function. They start with the queue, and then come the
/// command's memory objects or its kernel.
pub(super) fn note_command(given: &[Raw]) {
    if ANY_WATCHED.load(Relaxed)
        && let &[queue, first, second, ..] = given
        && !first.is_null()
    {
        let named = arguments::words(first).into_iter().chain([first.addr(), second.addr()]);
        for address in named {
            let uses = lock(&WATCHED).get(&address).cloned();
            uses.inspect(|uses| lock(uses).add(queue));
        }
    }
}
