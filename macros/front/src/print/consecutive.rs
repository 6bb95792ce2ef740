//! Accesses that neighbouring work-items make to neighbouring elements. A check of each index would turn
//! one vector load into a gather, so `CLHPP_LOAD` and `CLHPP_STORE` first try one check for the whole row.
//!
//! Both are right for any index. The guess here only decides where they are worth their code.

use super::places::index_marker;
use super::printer::Printer;
use crate::flow::facts::{Access, Facts};
use crate::prove::verdict::Defence;
use crate::tree::node::{Expression, Id, Kind, Verb};
use crate::tree::operator::Operator;
use crate::tree::types::Space;

/// How a value seems to change from one work-item to the next along the first axis.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Stride {
    #[default]
    Zero,
    One,
    Other,
}

impl Printer<'_> {
    fn stride(&self, value: &Expression) -> Stride {
        let strides: Vec<Stride> = value.operands().iter().map(|it| self.stride(it)).collect();
        match (&value.kind, &strides[..]) {
            (Kind::Variable(it), _) => self.body.strides.get(&it.id).copied().unwrap_or_default(),
            (Kind::Builtin(_, name, axis), _)
                if matches!(&**name, "get_global_id" | "get_local_id") =>
            {
                if axis[0].integer() == Some(0) { Stride::One } else { Stride::Zero }
            }
            (Kind::Load(_) | Kind::Convert(_), &[stride]) if value.ty.size() >= 4 => stride,
            (Kind::Binary(Operator::Add, _), [Stride::Zero, Stride::One])
            | (Kind::Binary(Operator::Add | Operator::Subtract, _), [Stride::One, Stride::Zero]) => {
                Stride::One
            }
            _ if strides.iter().all(|&it| it == Stride::Zero) => Stride::Zero,
            _ => Stride::Other,
        }
    }

    /// Notes that `variable` gets `value`.
    pub(super) fn note_stride(&mut self, variable: Id, value: &Expression) {
        let stride: Stride = self.stride(value);
        self.body.strides.insert(variable, stride);
    }

    /// The arguments of those macros, if `place` is a scalar in a buffer whose index has a stride of one.
    pub(super) fn consecutive(&mut self, place: &Expression, verb: Verb) -> Option<String> {
        let Kind::Index(operands) = &place.kind else { return None };
        let ([pointer, index], size) = (&**operands, place.ty.size());
        let facts: &Facts = self.facts()?;
        let access: Access = *facts.accesses.get(&place.id)?;
        // A branch tests that the buffer has room for a row. No driver loses one that its whole group takes.
        let is_simple: bool = pointer.ty.pointee()?.space == Space::Global
            && !facts.varying.contains(&pointer.id)
            && place.ty.numeric()?.lanes == 1
            && access.align >= size
            && !(access.is_moved || access.is_cast || place.qualified().is_volatile);
        if !is_simple || !self.keeps(Defence::Check(place.id)) || self.stride(index) != Stride::One
        {
            return None;
        }
        let ty: String = self.stored_type(&place.ty, Space::Global);
        let (pointer, value) = (self.expression(pointer), self.expression(index));
        let site: u32 = self.bounds_site(place, verb, index_marker(index));
        let spare: String = self.spare(Space::Global, verb, size, size);
        let known: String = self.known(place.id, access.is_varying, Some(index));
        Some(format!("{ty}, ({pointer}), ({value}), {spare}, {site}, {known}"))
    }
}
