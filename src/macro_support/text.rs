//! Text that is put together at compile time, where `format!` cannot run.

use crate::struct_layout::{Layout, Shape};

/// Up to `N` bytes of text. Writing to a `Text<0>` first tells what `N` must be.
#[derive(Debug)]
pub struct Text<const N: usize> {
    bytes: [u8; N],
    written: usize,
    needed: usize,
}

impl<const N: usize> Text<N> {
    pub(super) const fn new() -> Self {
        Self { bytes: [0; N], written: 0, needed: 0 }
    }

    /// Appends whole parts for as long as they fit.
    pub(super) const fn push(&mut self, mut parts: &[&str]) -> &mut Self {
        while let [part, rest @ ..] = parts {
            self.needed += part.len();
            if self.needed <= N {
                let free = self.bytes.split_at_mut(self.written).1;
                free.split_at_mut(part.len()).0.copy_from_slice(part.as_bytes());
                self.written = self.needed;
            }
            parts = rest;
        }
        self
    }

    pub(super) const fn number(&mut self, value: usize) -> &mut Self {
        if value >= 10 {
            self.number(value / 10);
        }
        self.push(&[["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"][value % 10]])
    }

    /// Appends the `[n]` of each dimension of an array.
    pub(super) const fn dimensions(&mut self, layout: &Layout) -> &mut Self {
        match layout.shape {
            Shape::Array(element, length) => {
                self.push(&["["]).number(length).push(&["]"]).dimensions(element)
            }
            _ => self,
        }
    }

    /// The length of everything appended, whether it fitted or not.
    pub const fn needed(&self) -> usize {
        self.needed
    }

    /// What fitted.
    pub const fn as_str(&self) -> &str {
        // SAFETY: only whole strings are written. Checking a long source here would pass the limit
        // that rustc sets on the steps of a constant.
        unsafe { str::from_utf8_unchecked(self.bytes.split_at(self.written).0) }
    }
}

/// What a comparison of two names overlooks.
#[derive(Clone, Copy)]
pub(super) enum Ignoring {
    Nothing,
    Digits,
    CaseAndUnderscores,
}

impl Ignoring {
    const fn drops(self, byte: u8) -> bool {
        matches!((self, byte), (Self::Digits, b'0'..=b'9') | (Self::CaseAndUnderscores, b'_'))
    }

    pub(super) const fn equal(self, left: &str, right: &str) -> bool {
        let (mut left, mut right) = (left.as_bytes(), right.as_bytes());
        let folds = matches!(self, Self::CaseAndUnderscores);
        loop {
            (left, right) = match (left, right) {
                ([first, rest @ ..], _) if self.drops(*first) => (rest, right),
                (_, [first, rest @ ..]) if self.drops(*first) => (left, rest),
                ([a, left @ ..], [b, right @ ..])
                    if *a == *b || (folds && a.eq_ignore_ascii_case(b)) =>
                {
                    (left, right)
                }
                _ => return left.is_empty() && right.is_empty(),
            };
        }
    }
}
