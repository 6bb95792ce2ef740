//! What a command does when its turn comes.

use crate::memory::{Extent, View};
use crate::status::*;
use std::sync::Arc;

/// A call into the application. It is made with the driver unlocked, since it may call back.
pub type Callback = Arc<dyn Fn() + Send + Sync>;

#[derive(Clone)]
pub enum Work {
    Nothing,
    Copy {
        from: View,
        to: View,
        extent: Extent,
    },
    Fill {
        to: View,
        extent: Extent,
        pattern: Vec<u8>,
    },
    Call(Callback),
    Free(Vec<usize>),
    Signal(Vec<usize>),
    /// Waits until these semaphores are signalled, and resets them.
    Consume(Vec<usize>),
    Sequence(Vec<Work>),
}

impl Work {
    /// A copy between two ranges that must not overlap.
    pub fn copy_range(from: View, to: View, size: usize) -> Outcome<Self> {
        require(from.address.abs_diff(to.address) >= size, MEM_COPY_OVERLAP)?;
        Ok(Self::Copy { from, to, extent: [size, 1, 1] })
    }

    /// A fill of a range whose start and size must be multiples of the pattern.
    pub fn fill_range(to: View, size: usize, pattern: &[u8]) -> Outcome<Self> {
        let width = pattern.len();
        require(
            width.is_power_of_two() && width <= 128 && size.is_multiple_of(width),
            INVALID_VALUE,
        )?;
        Ok(Self::Fill { to, extent: [size, 1, 1], pattern: pattern.into() })
    }
}
