//! The content of private variables and of constant tables, leaf by leaf.

use std::ops::Range;

use super::memory::{Location, Target};
use super::{Storage, Tracer};
use crate::prove::term::{Node, Term};
use crate::prove::types::{Content, Leaf, Scalar};
use crate::scan::fault::Result;

/// The cells that an access may touch.
struct Overlap {
    cells: Range<usize>,
    /// Where it starts, if that is a constant.
    start: Option<u64>,
}

impl Tracer<'_> {
    fn overlap(&mut self, target: &Target, leaf: &Leaf) -> Overlap {
        let leaves = &self.slots[target.object].leaves;
        self.steps +=
            if self.trace.terms.value(target.offset).is_some() { 0 } else { leaves.len() / 4 };
        let offset =
            self.trace.terms.value(target.offset).and_then(|offset| u64::try_from(offset).ok());
        let Some(start) = offset.and_then(|offset| offset.checked_add(leaf.offset)) else {
            return Overlap { cells: 0..leaves.len(), start: None };
        };
        let first = leaves.partition_point(|cell| cell.offset + cell.size <= start);
        let end = leaves.partition_point(|cell| cell.offset < start.saturating_add(leaf.size));
        Overlap { cells: first..end.max(first), start: Some(start) }
    }

    pub(super) fn read_cell(&mut self, target: &Target, leaf: &Leaf) -> Term {
        let Overlap { cells, start } = self.overlap(target, leaf);
        let slot = &self.slots[target.object];
        let mut held = match &slot.storage {
            Storage::Cells(first) => {
                self.reads.push(first + cells.start..first + cells.end);
                self.state.cells[*first..][cells.clone()].to_vec()
            }
            Storage::Table(table) => table[cells.clone()].to_vec(),
            Storage::Memory | Storage::Gone => Vec::new(),
        };
        let (touched, ty) = (&slot.leaves[cells], leaf.content.integer());
        let covered: u64 = touched.iter().map(|cell| cell.size).sum();
        let is_dense = match (start, touched) {
            (Some(offset), [only]) if *only == (Leaf { offset, ..*leaf }) => return held[0],
            (Some(start), [first, .., last] | [first @ last]) => {
                first.offset <= start
                    && first.offset + covered == last.offset + last.size
                    && first.offset + covered >= start + leaf.size
            }
            _ => covered == slot.ty.size(),
        };
        let is_alike = matches!(leaf.content, Content::Scalar(_))
            && touched.iter().all(|cell| cell.content == leaf.content);
        if start.is_none() && is_alike && is_dense {
            self.blurred += usize::from(ty.is_some());
            return self.terms().one_of(target.offset, held);
        }
        // Padding is never initialised. No float is taken to be read from there.
        if held.is_empty() || (!is_dense && ty.is_some()) {
            held.push(self.terms().make(Node::Unset, None));
        }
        held.push(self.terms().opaque(&[target.offset], None));
        self.terms().opaque(&held, ty)
    }

    /// A store may write its type's padding too, which must not lie over a followed leaf.
    pub(super) fn refuse_padding_over_cells(&mut self, location: &Location) -> Result<()> {
        for Range { start: offset, end } in location.ty.padding() {
            for target in self.targets(location.pointer)? {
                self.note_padding(&target, offset..end);
                let Overlap { cells, start } = self.overlap(
                    &target,
                    &Leaf { offset, size: end - offset, content: Content::Bytes },
                );
                let slot = &self.slots[target.object];
                let is_own = start.is_none() && *slot.ty.innermost() == location.ty;
                let is_followed = |cell: &Leaf| cell.content != Content::Bytes;
                if matches!(slot.storage, Storage::Cells(_))
                    && !is_own
                    && slot.leaves[cells].iter().any(is_followed)
                {
                    return self
                        .refuse("this store's padding may lie over a part of a private variable");
                }
            }
        }
        Ok(())
    }

    pub(super) fn write_cell(&mut self, first: usize, target: &Target, leaf: &Leaf, value: Term) {
        let Overlap { cells, start } = self.overlap(target, leaf);
        self.writes.push(first + cells.start..first + cells.end);
        for index in cells {
            let (cell, old) =
                (self.slots[target.object].leaves[index], self.state.cells[first + index]);
            let (terms, ty) = (&mut self.trace.terms, cell.content.integer());
            let is_covered = start.is_some_and(|start| {
                start <= cell.offset && cell.offset + cell.size <= start + leaf.size
            });
            if start.is_none() && cell.content != Content::Bytes {
                self.blurred += 1;
                self.blurred_cells.insert(first + index);
            }
            let new = match cell.content {
                _ if start.is_some_and(|offset| cell == Leaf { offset, ..*leaf }) => value,
                Content::Scalar(_) if cell.content == leaf.content => {
                    terms.one_of(target.offset, vec![old, value])
                }
                // A compiler may assume that a store of another type leaves an integer as it was.
                Content::Scalar(Scalar::Integer(_)) => {
                    let unreliable = terms.make(Node::Unreliable, None);
                    terms.opaque(&[unreliable, value, if is_covered { value } else { old }], ty)
                }
                _ if is_covered => terms.opaque(&[value], ty),
                _ => {
                    let chooser = terms.opaque(&[target.offset], None);
                    terms.opaque(&[old, value, chooser], ty)
                }
            };
            self.state.cells[first + index] = terms.select(target.condition, new, old);
        }
    }
}
