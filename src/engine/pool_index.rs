//! The buffers of a pool, kept so that finding one does not depend on how many there are.
//!
//! A block is lent, busy or free. The pool looks at a lent one only after a handle to it was released.
//! It is busy while other handles or pending commands remain, and each search looks at a few of those.

use super::pool_block::{Block, State};
use crate::error::Result;
use crate::handle::{CommandQueue, Event};
use std::collections::{BTreeSet, HashMap, VecDeque};

/// How many busy blocks each search looks at.
const POLLED: usize = 4;
/// In `free`, stands for any queue.
const ANY: usize = 0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Place {
    Lent,
    Busy,
    Free,
}

/// Blocks go by the addresses of their buffers.
#[derive(Debug, Default)]
pub(super) struct Index {
    blocks: HashMap<usize, (Block, Place)>,
    /// May also name blocks that have moved on.
    busy: VecDeque<usize>,
    /// By queue, size and address: each under [`ANY`], and under the in-order queue that had it last.
    free: BTreeSet<(usize, usize, usize)>,
    /// The size of all blocks, and of those that are being allocated.
    pub bytes: usize,
}

pub(super) enum Search {
    Found(usize),
    /// Nothing fits, and there is room.
    Room,
    /// There is no room. If there is a marker, a block becomes free when it completes.
    Full(Option<Event>),
}

impl Index {
    #[inline]
    pub fn insert(&mut self, block: Block) {
        self.blocks.insert(block.address(), (block, Place::Lent));
    }

    #[inline]
    pub fn lend(&mut self, address: usize) -> &mut Block {
        self.put(address, Place::Lent);
        self.block(address)
    }

    /// Called when a handle to the block was released.
    #[inline]
    pub fn note_release(&mut self, address: usize) {
        let Some((block, place)) = self.blocks.get_mut(&address) else { return };
        block.expect_release();
        if *place != Place::Free {
            let place = if block.is_busy() { Place::Busy } else { Place::Free };
            self.put(address, place);
        }
    }

    /// Finds a block of up to twice `size`, or brings `bytes` down to `room`. Blocks that it gives up go
    /// to `evicted`.
    #[inline]
    pub fn search(
        &mut self,
        queues: &[&CommandQueue],
        (size, room): (usize, usize),
        evicted: &mut Vec<Block>,
    ) -> Result<Search> {
        self.poll_busy(POLLED);
        let largest = size.saturating_mul(2);
        let first = |index: &Self, queue, (least, most)| {
            index.free.range((queue, least, 0)..=(queue, most, usize::MAX)).next().map(|key| key.2)
        };
        // The same in-order queue starts no command before the old ones have ended.
        while let [only] = queues
            && let Some(address) = first(self, only.as_raw().addr(), (size, largest))
        {
            if !self.block(address).has_views() {
                return Ok(Search::Found(address));
            }
            evicted.push(self.remove(address));
        }
        let mut swept = false;
        loop {
            let fitting = first(self, ANY, (size, largest));
            let other = || first(self, ANY, (0, usize::MAX)).filter(|_| self.bytes > room);
            match fitting.or_else(other).map(|address| (address, self.block(address).poll())) {
                Some((address, State::Idle)) if fitting.is_some() => {
                    return Ok(Search::Found(address));
                }
                Some((address, State::Idle | State::Lost)) => evicted.push(self.remove(address)),
                Some((address, State::Held | State::Pending)) => self.put(address, Place::Busy),
                None if self.bytes <= room => return Ok(Search::Room),
                // The caller is about to wait, so now it is worth looking at every block.
                None if !swept => {
                    swept = true;
                    self.sweep();
                }
                None => return self.first_marker().map(Search::Full),
            }
        }
    }

    /// Gives up the blocks that nobody holds.
    #[inline]
    pub fn trim(&mut self) -> Vec<Block> {
        let unheld = self.blocks.iter().filter(|(_, (block, _))| !block.is_held());
        Vec::from_iter(unheld.map(|(&address, _)| address))
            .into_iter()
            .map(|it| self.remove(it))
            .collect()
    }

    #[inline]
    fn poll_busy(&mut self, most: usize) {
        for _ in 0..most.min(self.busy.len()) {
            let Some(address) = self.busy.pop_front() else { return };
            if let Some((block, Place::Busy)) = self.blocks.get_mut(&address) {
                if block.is_busy() {
                    self.busy.push_back(address)
                } else {
                    self.put(address, Place::Free)
                }
            }
        }
    }

    /// Lent blocks count too: foreign code releases its handles unseen.
    #[inline]
    fn sweep(&mut self) {
        self.poll_busy(usize::MAX);
        if self.free.is_empty() {
            let lent = self
                .blocks
                .iter()
                .filter(|(_, (block, place))| *place == Place::Lent && !block.is_held());
            Vec::from_iter(lent.map(|(&address, _)| address))
                .into_iter()
                .for_each(|it| self.put(it, Place::Free));
        }
    }

    #[inline]
    fn first_marker(&self) -> Result<Option<Event>> {
        for address in &self.busy {
            if let Some((block, Place::Busy)) = self.blocks.get(address)
                && let Some(marker) = block.awaited_marker()
            {
                return marker.try_clone().map(Some);
            }
        }
        Ok(None)
    }

    #[inline]
    fn block(&mut self, address: usize) -> &mut Block {
        &mut self.blocks.get_mut(&address).expect("the block is in the pool").0
    }

    #[inline]
    fn put(&mut self, address: usize, new: Place) {
        let (block, place) = self.blocks.get_mut(&address).expect("the block is in the pool");
        let old = std::mem::replace(place, new);
        for queue in [Some(ANY), block.ordered_queue()].into_iter().flatten() {
            let key = (queue, block.size(), address);
            if new == Place::Free {
                self.free.insert(key);
            } else if old == Place::Free {
                self.free.remove(&key);
            }
        }
        if new == Place::Busy && old != Place::Busy {
            self.busy.push_back(address);
        }
    }

    #[inline]
    fn remove(&mut self, address: usize) -> Block {
        self.put(address, Place::Lent);
        let (block, _) = self.blocks.remove(&address).expect("the block is in the pool");
        self.bytes -= block.size();
        block
    }
}
