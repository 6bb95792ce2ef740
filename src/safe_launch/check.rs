//! A kernel's check, and the interpreter that runs it.
//!
//! The check is a constant, and the macro spells out each step of a short one. An optimised build
//! therefore folds the interpreter away, and leaves the arithmetic.

use super::argument::{Argument, Kind};
use super::description::Check;
use crate::error::{Error, error};

/// The work-items of a launch, in three dimensions.
#[derive(Clone, Copy, Debug)]
pub(super) struct Space {
    pub dimensions: usize,
    pub offset: [usize; 3],
    pub global: [usize; 3],
    pub local: Option<[usize; 3]>,
    /// The largest group that the driver may choose.
    pub group_size: usize,
    pub size_max: usize,
}

/// One run of a check.
#[derive(Debug)]
pub struct Machine<'a> {
    pub(super) check: &'a Check,
    pub(super) space: Space,
    pub(super) arguments: &'a [Argument<'a>],
    /// All start as zero.
    pub(super) registers: &'a mut [i128],
    /// The inputs of the last long run that passed.
    pub(super) passed: &'a mut Vec<i128>,
}

impl Machine<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fields(&self, index: usize) -> [usize; 5] {
        let bytes = &self.check.operations[index * 10..][..10];
        let field = |at: usize| usize::from(bytes[at]) | usize::from(bytes[at + 1]) << 8;
        [field(0), field(2), field(4), field(6), field(8)]
    }

    /// Runs one operation. `None` if a requirement is not met, or a number overflows.
    ///
    /// `OPERATOR` is the operation's, or else 0. Knowing it saves the compiler most of the work of folding.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn step<const OPERATOR: u8>(&mut self, index: usize) -> Option<()> {
        // The instances of a generic module share a launcher, which runs the most steps of any.
        if index >= self.check.operations.len() / 10 {
            return Some(());
        }
        let ([operator, result, a, b, c], space) = (self.fields(index), &self.space);
        let operator = if OPERATOR == 0 { operator as u8 } else { OPERATOR };
        let value = match operator {
            b'!' => return (self.registers[a] != 0).then_some(()),
            b'?' => {
                if self.registers[a] != 0 {
                    self.registers[b]
                } else {
                    self.registers[c]
                }
            }
            b'c' => self.check.constants[a],
            b'i' | b'u' => {
                let Kind::Value(bytes) = self.arguments.get(a)?.0 else { return None };
                integer(bytes.get(b..b + c)?, operator == b'i')?
            }
            b'n' => (self.arguments.get(a)?.size() / self.check.constants[b] as usize) as i128,
            b'e' => {
                let Kind::Image { size, .. } = self.arguments.get(a)?.0 else { return None };
                size[b] as i128
            }
            b'S' => self.arguments.get(a)?.sampling()?,
            b'o' => space.offset[a] as i128,
            b'g' => space.global[a] as i128,
            b'l' => space.local.map_or(1, |local| local[a]) as i128,
            b'L' => {
                space.local.map_or(space.global[a].min(space.group_size), |local| local[a]) as i128
            }
            b'd' => space.dimensions as i128,
            b'z' => space.size_max as i128,
            operator => apply(operator, self.registers[a], self.registers[b])?,
        };
        self.registers[result] = value;
        Some(())
    }

    /// Runs all operations, unless they passed last time with the same inputs.
    #[inline(never)]
    pub fn run(&mut self) -> Option<()> {
        let (inputs, count) = (self.check.inputs, self.check.operations.len() / 10);
        (0..inputs).try_for_each(|index| self.step::<0>(index))?;
        // Register 0 is among them, so that none at all differs from no inputs.
        if self.registers[..=inputs] != self.passed[..] {
            let mut own = std::mem::take(self.passed);
            own.clear();
            own.extend(&self.registers[..=inputs]);
            let outcome = (inputs..count).try_for_each(|index| self.step::<0>(index));
            own.truncate(if outcome.is_some() { inputs + 1 } else { 0 });
            *self.passed = own;
            return outcome;
        }
        Some(())
    }

    /// Runs them again, to say which one failed.
    #[cold]
    #[inline(never)]
    pub(super) fn refusal(&mut self) -> Error {
        let (check, count) = (self.check, self.check.operations.len() / 10);
        let failed = (0..count)
            .find(|&index| self.step::<0>(index).is_none())
            .map(|index| self.fields(index));
        let Some([_, message, _, b, c]) = failed.filter(|fields| fields[0] == b'!'.into()) else {
            return error!(
                InvalidInput,
                "the arguments of kernel `{}` are too large to check", check.kernel
            );
        };
        let mut text = check.messages[message].to_owned();
        let uses_groups =
            (0..check.inputs).any(|index| matches!(self.fields(index)[0] as u8, b'l' | b'L'));
        if uses_groups && self.space.local.is_none() {
            text += "; no local size was given, so the driver may choose any: set one with `.local(..)`";
        }
        for register in [b, c] {
            text = text.replacen('\0', &self.registers[register].to_string(), 1);
        }
        error!(
            InvalidInput,
            "kernel `{}` {}",
            check.kernel,
            text.replace(" has 1 elements", " has 1 element")
        )
    }
}

#[inline(always)]
fn integer(bytes: &[u8], is_signed: bool) -> Option<i128> {
    Some(match (bytes.len(), is_signed) {
        (1, true) => i8::from_ne_bytes(bytes.try_into().ok()?).into(),
        (1, false) => u8::from_ne_bytes(bytes.try_into().ok()?).into(),
        (2, true) => i16::from_ne_bytes(bytes.try_into().ok()?).into(),
        (2, false) => u16::from_ne_bytes(bytes.try_into().ok()?).into(),
        (4, true) => i32::from_ne_bytes(bytes.try_into().ok()?).into(),
        (4, false) => u32::from_ne_bytes(bytes.try_into().ok()?).into(),
        (_, true) => i64::from_ne_bytes(bytes.try_into().ok()?).into(),
        (_, false) => u64::from_ne_bytes(bytes.try_into().ok()?).into(),
    })
}

/// The operators of `macros/src/prove/check/code.rs`, which says what each means.
#[cfg_attr(not(debug_assertions), inline(always))]
fn apply(operator: u8, a: i128, b: i128) -> Option<i128> {
    Some(match operator {
        b'+' => a.checked_add(b)?,
        b'-' => a.checked_sub(b)?,
        b'*' => a.checked_mul(b)?,
        b'/' | b'\\' if b <= 0 => 0,
        b'/' => a / b,
        b'\\' => a.div_euclid(b),
        b'm' => a.min(b),
        b'M' => a.max(b),
        b'<' => (a <= b).into(),
        b'&' => a & b,
        b'|' => a | b,
        b'^' => a ^ b,
        b'p' => 1 << a.clamp(0, 64),
        b's' if a <= 0 => 0,
        b's' => i128::MAX >> (a.leading_zeros() - 1),
        _ => return None,
    })
}
