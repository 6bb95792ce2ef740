//! What the formulas of a check read from a launch, and the trial of single work-items.

use super::argument::flags;
use super::evaluator::{Evaluator, Range};
use super::limits::Space;
use crate::error::{Error, Result, error};
use crate::object::kernel::safe_arg::{Argument, Kind};
use clhpp_check::{Check, Input, Item, Refusal};

pub(super) struct Inputs<'a> {
    pub arguments: &'a [Argument<'a>],
    pub space: &'a Space,
}

impl Inputs<'_> {
    /// Fails if a work-item in a corner of the range is sure to. There is an evaluator for each corner.
    pub fn try_corners(&self, check: &Check, evaluators: &mut [Evaluator; 8]) -> Result<()> {
        if check.refusals.is_empty() {
            return Ok(());
        }
        let flat: usize =
            (0..3).map(|axis| usize::from(self.space.global[axis] == 1) << axis).sum();
        for corner in (0..8).filter(|corner| corner & flat == 0) {
            let values = evaluators[corner]
                .evaluate(&check.trial, |step| self.get(check.trial.inputs[step], corner));
            if let Some(refusal) =
                check.refusals.iter().find(|it| values[it.fails as usize].is_true())
            {
                return Err(refused(check, refusal, values));
            }
        }
        Ok(())
    }

    /// Along an axis whose bit is set in `corner` the first work-item is tried, and otherwise the last.
    #[inline(always)]
    pub fn get(&self, input: Input, corner: usize) -> Range {
        let Self { arguments, space } = *self;
        let size: usize = match input {
            Input::Value { parameter, offset, bytes, is_signed } => match arguments[parameter].0 {
                Kind::Value(value) => return integer(value, offset, bytes, is_signed),
                _ => return Range::ANY,
            },
            Input::Length { parameter, unit } => arguments[parameter].size() / unit,
            Input::Extent { parameter, axis } => match arguments[parameter].0 {
                Kind::Image { size, .. } => size[axis],
                _ => return Range::ANY,
            },
            Input::Flags { parameter } => {
                return flags(&arguments[parameter])
                    .map_or(Range::ANY, |it| Range::exactly(it.into()));
            }
            Input::Offset(axis) => space.offset[axis],
            Input::GlobalSize(axis) => space.global[axis],
            Input::LeastLocalSize(axis) => space.least_local[axis],
            Input::MostLocalSize(axis) => space.most_local[axis],
            Input::Dimensions => space.dimensions,
            // Only a trial uses this value, and it assumes that guards work. `Proof` supplies its own.
            Input::KeepsGuards => 1,
            Input::Tried(item, axis) => return self.tried(item, axis, corner >> axis & 1 != 0),
        };
        Range::exactly(size as i128)
    }

    fn tried(&self, item: Item, axis: usize, is_first: bool) -> Range {
        let Space { offset, global, least_local, most_local, .. } = *self.space;
        let (id, local) = (if is_first { 0 } else { global[axis] - 1 }, least_local[axis]);
        let value: usize = match item {
            Item::GlobalId => offset[axis] + id,
            Item::LocalId | Item::GroupId if id == 0 => 0,
            _ if local != most_local[axis] => return Range::ANY,
            Item::LocalId => id % local,
            Item::GroupId => id / local,
            Item::LocalSize => local,
            Item::NumGroups => global[axis] / local,
        };
        Range::exactly(value as i128)
    }
}

/// Decodes the bytes with slice patterns, which are fast in a debug build too.
#[inline(always)]
fn integer(value: &[u8], offset: usize, bytes: usize, is_signed: bool) -> Range {
    let field: &[u8] = if value.len() == bytes { value } else { &value[offset..offset + bytes] };
    let unsigned: u64 = match *field {
        [a] => a as u64,
        [a, b] => u16::from_ne_bytes([a, b]) as u64,
        [a, b, c, d] => u32::from_ne_bytes([a, b, c, d]) as u64,
        [a, b, c, d, e, f, g, h] => u64::from_ne_bytes([a, b, c, d, e, f, g, h]),
        _ => return Range::ANY,
    };
    let unused: usize = 64 - 8 * bytes;
    Range::exactly(if is_signed {
        ((unsigned << unused) as i64 >> unused) as i128
    } else {
        unsigned as i128
    })
}

#[cold]
fn refused(check: &Check, refusal: &Refusal, values: &[Range]) -> Error {
    let show = |text: String, step: &u16| {
        text.replacen('\0', &values[*step as usize].least.to_string(), 1)
    };
    let text: String = refusal.shown.iter().fold(refusal.message.to_string(), show);
    error!(InvalidInput, "kernel `{}` {}", check.kernel, text.replace(" 1 elements", " 1 element"))
}
