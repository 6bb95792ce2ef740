//! One buffer of a pool, and whether it can be lent again.
//!
//! Once the reference count shows that no other handle is left, no further command can name the
//! buffer. A marker on each queue that it was lent for then comes after all that did.

use crate::error::Result;
use crate::handle::{CommandQueue, Event};
use crate::info::{mem, queue};
use crate::object::Buffer;
use crate::state::releases::{self, Released};
use crate::state::table::{self, Record};
use crate::values::QueueProperties;
use bytemuck::Pod;
use std::sync::atomic::Ordering::Relaxed;

#[derive(Debug)]
pub(super) struct Block {
    record: &'static Record,
    buffer: Buffer<u8>,
    /// Those that it was last lent for.
    queues: Vec<CommandQueue>,
    /// Whether `queues` is one in-order queue.
    ordered: bool,
    markers: Option<Vec<Event>>,
}

pub(super) enum State {
    /// Someone has a handle. PoCL and rusticl count pending commands as such.
    Held,
    /// Commands may use it until a marker ends.
    Pending,
    Idle,
    /// Nothing can show that it is unused. Dropping it leaves that to the driver.
    Lost,
}

impl Block {
    #[inline]
    pub fn new(buffer: Buffer<u8>, released: &Released) -> Self {
        let record = releases::watch(buffer.as_raw(), released);
        Self { record, buffer, queues: Vec::new(), ordered: false, markers: None }
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.buffer.len()
    }

    #[inline]
    pub fn is_held(&self) -> bool {
        !matches!(self.buffer.get_info::<mem::ReferenceCount>(), Ok(1))
    }

    #[inline]
    pub fn address(&self) -> usize {
        self.buffer.as_raw().addr()
    }

    #[inline]
    pub fn has_views(&self) -> bool {
        self.record.has_views.load(Relaxed)
    }

    /// Asks to be told of the next release of a handle.
    #[inline]
    pub fn expect_release(&self) {
        releases::watch_again(self.record);
    }

    /// The address of the queue that had it last, if that was one in-order queue.
    #[inline]
    pub fn ordered_queue(&self) -> Option<usize> {
        self.queues.first().filter(|_| self.ordered).map(|queue| queue.as_raw().addr())
    }

    /// A marker that has been enqueued and has not ended.
    #[inline]
    pub fn awaited_marker(&self) -> Option<&Event> {
        self.markers.iter().flatten().find(|marker| matches!(marker.is_complete(), Ok(false)))
    }

    /// Whether a handle or a marker remains. It enqueues nothing.
    #[inline]
    pub fn is_busy(&self) -> bool {
        if self.markers.is_some() { self.awaited_marker().is_some() } else { self.is_held() }
    }

    #[inline]
    fn was_lent_for(&self, queues: &[&CommandQueue]) -> bool {
        self.queues.iter().eq(queues.iter().copied())
    }

    /// Enqueues the markers the first time that it finds no handle.
    #[inline]
    pub fn poll(&mut self) -> State {
        if self.markers.is_none() && self.is_held() {
            return State::Held;
        }
        if self.has_views() {
            return State::Lost;
        }
        if self.markers.is_none() {
            let mark =
                |queue: &CommandQueue| queue.marker().and_then(|it| queue.flush().map(|()| it));
            self.markers = self.queues.iter().map(mark).collect::<Result<_>>().ok();
        }
        let Some(markers) = &self.markers else { return State::Lost };
        for marker in markers {
            match marker.is_complete() {
                Ok(true) => {}
                Ok(false) => return State::Pending,
                Err(_) => return State::Lost,
            }
        }
        State::Idle
    }

    /// A handle to its first `len` elements, which must fit. The queues of its last user go to `old`.
    pub fn lend<T: Pod>(
        &mut self,
        queues: &[&CommandQueue],
        len: usize,
        old: &mut Vec<CommandQueue>,
    ) -> Result<Buffer<T>> {
        if !self.was_lent_for(queues) {
            let unordered = QueueProperties::OUT_OF_ORDER;
            let ordered = match queues {
                [only] => !only.get_info::<queue::Properties>()?.contains(unordered),
                _ => false,
            };
            let new = queues.iter().map(|queue| queue.try_clone()).collect::<Result<_>>()?;
            *old = std::mem::replace(&mut self.queues, new);
            self.ordered = ordered;
        }
        self.markers = None;
        Ok(Buffer::with_len(self.buffer.try_clone()?.into(), len, self.buffer.rights()))
    }
}

impl Drop for Block {
    #[inline]
    fn drop(&mut self) {
        table::unregister(self.buffer.as_raw());
    }
}
