//! Knowing whether a command waits for a user event that is not set, under `Fault::OverlappingRanges`.

use crate::loader::callback::{Table, table};
use crate::loader::{Raw, lock};
use crate::state::platform::{self, CHECK_EVENTS};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The user events whose status is not set, by address, each with whether it has been in a wait list.
static UNSET: Table<bool> = table();
/// The number of events in `UNSET`, and how many of them have been in a wait list.
static COUNTS: [AtomicUsize; 2] = [const { AtomicUsize::new(0) }; 2];

/// Lists a user event for as long as it has no status.
#[derive(Debug)]
pub(crate) struct Unset(usize);

impl Unset {
    pub fn new(event: Raw) -> Self {
        // This makes every wait list pass `note_wait_list`.
        platform::require_checks(CHECK_EVENTS);
        lock(&UNSET).insert(event.addr(), false);
        COUNTS[0].fetch_add(1, Relaxed);
        Self(event.addr())
    }
}

impl Drop for Unset {
    fn drop(&mut self) {
        let is_awaited = lock(&UNSET).remove(&self.0) == Some(true);
        COUNTS[0].fetch_sub(1, Relaxed);
        COUNTS[1].fetch_sub(is_awaited.into(), Relaxed);
    }
}

pub(crate) fn note_wait_list(events: impl Iterator<Item = Raw>) {
    if COUNTS[0].load(Relaxed) > 0 {
        let mut unset = lock(&UNSET);
        for event in events {
            if let Some(is_awaited @ false) = unset.get_mut(&event.addr()) {
                *is_awaited = true;
                COUNTS[1].fetch_add(1, Relaxed);
            }
        }
    }
}

pub(super) fn any_holds_a_command() -> bool {
    COUNTS[1].load(Relaxed) > 0
}
