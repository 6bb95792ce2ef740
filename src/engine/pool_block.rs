//! One buffer of a pool, and whether it can be lent again.
//!
//! Once the reference count shows that no other handle is left, no further command can name the
//! buffer. A marker on each queue that it was lent for then comes after all that did.

use crate::error::Result;
use crate::handle::{CommandQueue, Event};
use crate::info::{mem, queue};
use crate::object::Buffer;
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

pub(super) enum State<'a> {
    /// Someone has a handle. PoCL and rusticl count pending commands as such.
    Held,
    /// Commands may use it until this marker ends.
    Pending(&'a Event),
    Idle,
    /// Nothing can show that it is unused. Dropping it leaves that to the driver.
    Lost,
}

impl Block {
    #[inline]
    pub fn new(buffer: Buffer<u8>) -> Self {
        let record = table::register(buffer.as_raw(), &|| (std::ptr::null(), None));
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

    /// Whether `queues` is the one in-order queue that had it last, and it is back. That queue starts
    /// no command before the old ones have ended, so no marker is needed.
    #[inline]
    pub fn is_ready_in_order(&self, queues: &[&CommandQueue]) -> bool {
        self.ordered
            && self.was_lent_for(queues)
            && !self.is_held()
            && !self.record.has_views.load(Relaxed)
    }

    #[inline]
    fn was_lent_for(&self, queues: &[&CommandQueue]) -> bool {
        self.queues.iter().eq(queues.iter().copied())
    }

    /// Enqueues the markers the first time that it finds no handle.
    #[inline]
    pub fn poll(&mut self) -> State<'_> {
        if self.markers.is_none() && self.is_held() {
            return State::Held;
        }
        if self.record.has_views.load(Relaxed) {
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
                Ok(false) => return State::Pending(marker),
                Err(_) => return State::Lost,
            }
        }
        State::Idle
    }

    /// A handle to its first `len` elements, which must fit.
    pub fn lend<T: Pod>(&mut self, queues: &[&CommandQueue], len: usize) -> Result<Buffer<T>> {
        if !self.was_lent_for(queues) {
            let unordered = QueueProperties::OUT_OF_ORDER;
            let ordered = match queues {
                [only] => !only.get_info::<queue::Properties>()?.contains(unordered),
                _ => false,
            };
            self.queues = queues.iter().map(|queue| queue.try_clone()).collect::<Result<_>>()?;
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
