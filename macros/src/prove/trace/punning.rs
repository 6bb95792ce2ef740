//! Bytes that a kernel reaches as another type than they were stored as.

use std::ops::Range;

use super::memory::{Location, Target};
use super::{Storage, Tracer};
use crate::prove::term::{Node, Term};
use crate::prove::types::{Leaf, Type};
use crate::scan::fault::Result;

const EVERY_BYTE: Range<u64> = 0..u64::MAX;
/// The most ranges of padding that are told apart in one object.
const GAPS: usize = 16;

impl Tracer<'_> {
    /// Where `bytes` of the target are in its object.
    fn placed(&self, target: &Target, bytes: Range<u64>) -> Range<u64> {
        let offset = self.trace.terms.value(target.offset).and_then(|at| u32::try_from(at).ok());
        offset.map(u64::from).map_or(EVERY_BYTE, |at| at + bytes.start..at + bytes.end)
    }

    pub(super) fn note_cast(&mut self, pointer: Term) -> Result<()> {
        if let Node::Address(..) | Node::Select(..) = self.trace.terms.node(pointer) {
            for target in self.targets(pointer)? {
                let slot = &mut self.slots[target.object];
                self.spoilings += usize::from(!std::mem::replace(&mut slot.is_punned, true));
                self.frame.spills |= matches!(slot.storage, Storage::Cells(_));
            }
        }
        Ok(())
    }

    pub(super) fn note_padding(&mut self, target: &Target, gap: Range<u64>) {
        let gap = self.placed(target, gap);
        let known = &mut self.slots[target.object].padding;
        if !known.contains(&gap) && !known.contains(&EVERY_BYTE) {
            known.push(if known.len() < GAPS { gap } else { EVERY_BYTE });
            self.spoilings += 1;
        }
    }

    /// `value`, which was read from `leaf`. It is uninitialised if a store's padding may lie there.
    pub(super) fn unless_padding(&mut self, target: &Target, leaf: &Leaf, value: Term) -> Term {
        let (read, slot) =
            (self.placed(target, leaf.offset..leaf.offset + leaf.size), &self.slots[target.object]);
        let overlaps = |gap: &Range<u64>| gap.start < read.end && read.start < gap.end;
        if !(slot.is_punned && slot.padding.iter().any(overlaps)) {
            return value;
        }
        let unset = self.terms().make(Node::Unset, None);
        self.terms().opaque(&[value, unset], leaf.content.integer())
    }

    /// A pointer to a struct that has walked out of its array may lie over other members of a private
    /// variable, which the compiler takes to be apart from it.
    pub(super) fn refuse_stray_struct(&mut self, location: &Location) -> Result<()> {
        let wanted @ Type::Record(_) = location.ty.innermost() else { return Ok(()) };
        for target in self.targets(location.pointer)? {
            let slot = &self.slots[target.object];
            let offset =
                self.trace.terms.value(target.offset).and_then(|at| u64::try_from(at).ok());
            if matches!(slot.storage, Storage::Cells(_))
                && !slot.ty.is_bytes()
                && slot.ty.innermost() != wanted
                && !offset.is_some_and(|offset| slot.ty.has_at(offset, &location.ty))
            {
                return self.refuse("this struct may lie over other members of a private variable");
            }
        }
        Ok(())
    }
}
