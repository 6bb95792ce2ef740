//! Buffers between margins, which show a stray write on a driver that does not report one.

use std::cell::RefCell;

use clhpp::{Buffer, CommandQueue, MemFlags};

const MARGIN: [u8; 4096] = [0xa5; 4096];

/// The parents of the buffers that one launch uses.
#[derive(Default)]
pub struct Margins(RefCell<Vec<Buffer<u8>>>);

impl Margins {
    /// A sub-buffer that holds `bytes`.
    pub fn around(&self, queue: &CommandQueue, bytes: &[u8]) -> clhpp::Result<Buffer<u8>> {
        let parent = Buffer::from_slice(queue.context()?, &[&MARGIN, bytes, &MARGIN].concat())?;
        let part = parent.sub_buffer(MARGIN.len()..MARGIN.len() + bytes.len(), MemFlags::empty());
        self.0.borrow_mut().push(parent);
        part
    }

    /// Whether the margins made since the last call are as they were.
    pub fn are_untouched(&self, queue: &CommandQueue) -> clhpp::Result<bool> {
        self.0.take().iter().try_fold(true, |all, parent| {
            let bytes = parent.read_to_vec(queue)?;
            Ok(all && bytes.starts_with(&MARGIN) && bytes.ends_with(&MARGIN))
        })
    }
}

#[test]
fn a_write_just_outside_is_seen() -> clhpp::Result<()> {
    let (queue, margins) = (CommandQueue::get_default()?, Margins::default());
    for (at, is_inside) in [(4095, false), (4096, true), (4098, true), (4099, false)] {
        margins.around(queue, &[0; 3])?;
        margins.0.borrow()[0].write(queue, at, &[1])?;
        assert_eq!(margins.are_untouched(queue)?, is_inside, "byte {at}");
    }
    Ok(())
}
