//! What the analysis of pointers knows of a value.

use crate::tree::node::Id;
use crate::tree::operator::Operator;

/// What a pointer may point into, or which image or sampler a value may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Target {
    Variable(Id),
    /// The memory of the kernel's parameter with this index.
    Argument(usize),
}

/// It may differ among the work-items of a group.
pub const VARYING: u8 = 1;
/// It comes from memory, so a fault may have changed it.
pub const DATA: u8 = 2;
/// A pointer that may be other than the start of its object.
pub const MOVED: u8 = 4;
/// A pointer that may see its object as another type.
pub const CAST: u8 = 8;
/// A pointer to a member, which sees other members as its own type once it moves.
pub const INTERIOR: u8 = 16;
/// It may depend on a test that differs among work-items, from which an optimiser may make a branch.
pub const FROM_TEST: u8 = 32;
/// It varies, and an optimiser may compute it with `^`. That leaves out only sums and products of ids.
pub const FLIPPED: u8 = 64;

/// The flags of a value that is neither a sum nor a product.
pub fn as_flipped(flags: u8) -> u8 {
    flags | if flags & VARYING != 0 { FLIPPED } else { 0 }
}

/// The flags of the result of `operator`, whose operands have the flags `left` and `right`.
pub fn operated(operator: Operator, left: u8, right: u8) -> u8 {
    match operator {
        Operator::Add | Operator::Multiply | Operator::ShiftLeft => left | right,
        Operator::Subtract if left & VARYING != 0 => left | right,
        _ => as_flipped(left | right),
    }
}

/// The flags of a value that serves as a test.
pub fn as_test(flags: u8) -> u8 {
    flags | if flags & VARYING != 0 { FROM_TEST } else { 0 }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    /// Sorted. A struct has those of all its members.
    pub targets: Vec<Target>,
    pub flags: u8,
    /// What a pointer is a multiple of.
    pub align: u64,
}

impl Value {
    pub const PLAIN: Self = Self { targets: Vec::new(), flags: 0, align: 1 << 63 };

    pub fn pointer(target: Target, align: u64) -> Self {
        Self { targets: vec![target], flags: 0, align }
    }

    pub fn with(self, flags: u8) -> Self {
        Self { flags: self.flags | flags, ..self }
    }

    /// The flags that whatever is computed from it has too.
    pub fn taint(&self) -> u8 {
        self.flags & (VARYING | DATA | FROM_TEST | FLIPPED)
    }

    /// The pointer, moved by some multiple of `step` bytes.
    pub fn moved(self, step: u64) -> Self {
        let align = if step == 0 { self.align } else { self.align.min(1 << step.trailing_zeros()) };
        Self { align, ..self }
    }

    /// Adds what `other` may be, and says whether any of that is new.
    pub fn join(&mut self, other: &Self) -> bool {
        let before = (self.targets.len(), self.flags, self.align);
        for target in &other.targets {
            if let Err(at) = self.targets.binary_search(target) {
                self.targets.insert(at, *target);
            }
        }
        (self.flags, self.align) = (self.flags | other.flags, self.align.min(other.align));
        before != (self.targets.len(), self.flags, self.align)
    }
}
