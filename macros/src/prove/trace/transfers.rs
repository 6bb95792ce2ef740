//! The built-in functions that read or write through a pointer.

use super::builtins::without_rounding;
use super::functions::NULL;
use super::memory::{Location, Span};
use super::{Tracer, Value};
use crate::prove::integer::Integer;
use crate::prove::model::{Demand, Verb};
use crate::prove::term::{Node, Operation, Term};
use crate::prove::types::{Content, Leaf, Scalar, Type};
use crate::scan::fault::Result;

/// One of the `vload` and `vstore` functions.
pub struct Transfer {
    verb: Verb,
    lanes: usize,
    is_half: bool,
    /// Whether the address must be aligned to the whole vector.
    is_aligned: bool,
}

impl Transfer {
    pub fn named(name: &str) -> Option<Self> {
        let load = name.strip_prefix("vload").map(|rest| (Verb::Read, rest));
        let (verb, rest) =
            load.or(name.strip_prefix("vstore").map(|rest| (Verb::Write, without_rounding(rest))))?;
        let (form, digits) =
            rest.split_at(rest.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        let lanes = match (form, digits) {
            ("_half", "") => 1,
            ("" | "_half" | "a_half", "2" | "3" | "4" | "8" | "16") => digits.parse().ok()?,
            _ => return None,
        };
        Some(Self { verb, lanes, is_half: !form.is_empty(), is_aligned: form == "a_half" })
    }
}

/// How many operands an atomic function takes after its pointer, not counting orders and scopes.
pub fn atomic_operands(name: &str) -> Option<usize> {
    let stem =
        name.strip_prefix("atomic_").or(name.strip_prefix("atom_"))?.trim_end_matches("_explicit");
    match stem.strip_prefix("fetch_").unwrap_or(stem) {
        "inc" | "dec" | "load" => Some(0),
        "add" | "sub" | "min" | "max" | "and" | "or" | "xor" | "xchg" | "exchange" | "store"
        | "init" => Some(1),
        "cmpxchg" => Some(2),
        _ => None,
    }
}

/// The scalar or vector that a pointer points to. Compilers choose an overload by the other arguments
/// if the pointer suits none, and then only warn. So those must agree with it.
fn pointee(pointer: &Value) -> Option<(Scalar, usize)> {
    match &pointer.ty {
        Type::Pointer(target, _) if target.is_portable() => match **target {
            Type::Number(scalar, lanes) if scalar != Scalar::Integer(Integer::Natural) => {
                Some((scalar, lanes))
            }
            _ => None,
        },
        _ => None,
    }
}

impl Tracer<'_> {
    fn size(&mut self, value: &Value) -> Result<Term> {
        Ok(self.convert(value.clone(), &Type::integer(Integer::Size))?.parts[0])
    }

    pub(super) fn transfer(&mut self, name: &str, arguments: Vec<Value>) -> Result<Value> {
        let (Some(transfer), [data @ .., offset, pointer]) =
            (Transfer::named(name), &arguments[..])
        else {
            return self.misuse(name);
        };
        let Some((scalar, 1)) =
            pointee(pointer).filter(|target| !transfer.is_half || target.0 == Scalar::Float(2))
        else {
            return self.misuse(name);
        };
        let Transfer { verb, lanes, is_half, is_aligned } = transfer;
        let (size, offset) = (scalar.size(), self.size(offset)?);
        let stride = size * if is_aligned { lanes.next_power_of_two() } else { lanes } as u64;
        let pointer = self.advance(pointer.parts[0], offset, stride.into())?;
        let span = Span {
            pointer,
            bytes: self.terms().exact(stride),
            align: if is_aligned { stride } else { size },
            subscripts: &[],
        };
        let leaves: Vec<Leaf> = (0..lanes as u64)
            .map(|lane| Leaf { offset: lane * size, size, content: Content::Scalar(scalar) })
            .collect();
        let ty = Type::Number(if is_half { Scalar::Float(4) } else { scalar }, lanes);
        match (verb, data) {
            (Verb::Read, []) => Ok(Value { ty, parts: self.read(&span, &leaves)? }),
            (Verb::Write, [data]) if is_half || data.ty == ty => {
                let data = self.convert(data.clone(), &ty)?;
                self.write(&span, &leaves, &data.parts).map(|()| Value::VOID)
            }
            _ => self.misuse(name),
        }
    }

    pub(super) fn atomic(&mut self, name: &str, arguments: Vec<Value>) -> Result<Value> {
        let (Some(count), [pointer, rest @ ..]) = (atomic_operands(name), &arguments[..]) else {
            return self.misuse(name);
        };
        let Some((scalar, 1)) = pointee(pointer).filter(|target| target.0.size() >= 4) else {
            return self.misuse(name);
        };
        let suits = |operand: &Value| match (&operand.ty, scalar) {
            (Type::Number(Scalar::Integer(own), 1), Scalar::Integer(target)) => {
                own.most_bits() <= target.bits()
            }
            (ty, _) => {
                *ty == Type::Number(scalar, 1) && name.starts_with("atomic_") && scalar.size() == 4
            }
        };
        let are_numbers = rest.iter().all(|operand| matches!(operand.ty, Type::Number(_, 1)));
        let has_operand = count > 0 || scalar.integer().is_some();
        if !(are_numbers
            && has_operand
            && rest.get(..count).is_some_and(|operands| operands.iter().all(suits)))
        {
            return self.misuse(name);
        }
        let location = Location::new(pointer.parts[0], Type::Number(scalar, 1));
        let old = self.load(&location)?;
        if !name.starts_with("atomic_load") {
            // Atomic arithmetic wraps, also in signed types.
            let operands: Vec<Term> =
                rest[..count].iter().chain([&old]).map(|operand| operand.parts[0]).collect();
            let new = self.unknown(location.ty.clone(), &operands);
            self.store(&location, &new)?;
        }
        Ok(old)
    }

    pub(super) fn two_results(&mut self, name: &str, arguments: Vec<Value>) -> Result<Value> {
        let [operands @ .., pointer] = &arguments[..] else { return self.misuse(name) };
        let is_fit = operands.iter().all(|operand| matches!(operand.ty, Type::Number(..)));
        let (
            Some((scalar, lanes)),
            [Value { ty: Type::Number(Scalar::Float(bytes), _), .. }, ..],
            true,
        ) = (pointee(pointer), operands, is_fit)
        else {
            return self.misuse(name);
        };
        let is_float = matches!(name, "fract" | "modf" | "sincos");
        let wanted = if is_float { Scalar::Float(*bytes) } else { Scalar::Integer(Integer::Int) };
        if scalar != wanted || operands.iter().any(|operand| operand.ty.lanes() != lanes) {
            return self.misuse(name);
        }
        let operands: Vec<Term> =
            operands.iter().flat_map(|operand| operand.parts.clone()).collect();
        let second = self.unknown(Type::Number(scalar, lanes), &operands);
        self.store(&Location::new(pointer.parts[0], second.ty.clone()), &second)?;
        Ok(self.unknown(Type::Number(Scalar::Float(*bytes), lanes), &operands))
    }

    /// Claims `count` elements that are `stride` apart, and copies `from` into them or reads them.
    fn elements(
        &mut self,
        name: &str,
        pointer: &Value,
        [count, stride]: [Term; 2],
        from: Option<Term>,
    ) -> Result<Term> {
        let Some(ty) = pointee(pointer).map(|(scalar, lanes)| Type::Number(scalar, lanes)) else {
            return self.misuse(name);
        };
        let terms = self.terms();
        let [count, stride] = [count, stride].map(|term| terms.convert(term, Integer::Exact));
        let [zero, one, unit] = [0, 1, ty.size()].map(|value| terms.exact(value));
        let gaps = terms.binary(Operation::Subtract, count, one);
        let last = terms.binary(Operation::Multiply, gaps, stride);
        let length = terms.binary(Operation::Add, last, one);
        let (bytes, is_any) =
            (terms.binary(Operation::Multiply, length, unit), terms.less(zero, count));
        let (span, leaves) = (
            Span { pointer: pointer.parts[0], bytes, align: ty.size(), subscripts: &[] },
            &ty.leaves()[..1],
        );
        let targets = self.targets(span.pointer)?;
        if targets
            .iter()
            .any(|target| !matches!(self.slots[target.object].storage, super::Storage::Memory))
        {
            return self.misuse(name);
        }
        self.supposing(is_any, |this| match from {
            Some(value) => this.write(&span, leaves, &[value]).map(|()| value),
            None => this.read(&span, leaves).map(|parts| parts[0]),
        })
    }

    pub(super) fn copy(&mut self, name: &str, arguments: Vec<Value>) -> Result<Value> {
        let one = self.terms().exact(1);
        let (to, from, count, stride, event) = match (name, &arguments[..]) {
            ("async_work_group_copy", [to, from, count, event]) => {
                (to, from, self.size(count)?, one, event)
            }
            ("async_work_group_strided_copy", [to, from, count, stride, event]) => {
                (to, from, self.size(count)?, self.size(stride)?, event)
            }
            ("prefetch", [from, count]) => {
                let count = self.size(count)?;
                return self.elements(name, from, [count, one], None).map(|_| Value::VOID);
            }
            ("wait_group_events", [count, list]) => return self.wait(name, count, list),
            _ => return self.misuse(name),
        };
        if pointee(to) != pointee(from) {
            return self.misuse(name);
        }
        // The stride applies to the side in global memory.
        let mut strides = [one; 2];
        for (side, pointer) in strides.iter_mut().zip([to, from]) {
            let Node::Address(object, _) = self.trace.terms.node(pointer.parts[0]) else {
                return self.misuse(name);
            };
            if self.trace.objects[*object].space != crate::scan::words::Space::Local {
                *side = stride;
            }
        }
        let value = self.elements(name, from, [count, strides[1]], None)?;
        self.elements(name, to, [count, strides[0]], Some(value))?;
        self.claim_together(name, vec![to.parts[0], from.parts[0], count, stride]);
        [count, stride].into_iter().for_each(|size| self.claim(Demand::Defined(size)));
        let mut event = self.convert(event.clone(), &Type::Event)?;
        if event.parts[0] == self.address(NULL) {
            event = self.unknown(Type::Event, &[]);
            self.state.copies.push(event.parts[0]);
        }
        if self.state.copies.contains(&event.parts[0]) { Ok(event) } else { self.misuse(name) }
    }

    fn wait(&mut self, name: &str, count: &Value, list: &Value) -> Result<Value> {
        let count = count.parts.first().and_then(|&count| self.trace.terms.value(count));
        let (Some(count @ 1..=64), true) =
            (count, matches!(&list.ty, Type::Pointer(target, _) if **target == Type::Event))
        else {
            return self.misuse(name);
        };
        for index in 0..count {
            let index = self.terms().exact(index);
            let pointer = self.advance(list.parts[0], index, Type::Event.size().into())?;
            let event = self.load(&Location::new(pointer, Type::Event))?.parts[0];
            match self.state.copies.iter().position(|&copy| copy == event) {
                Some(at) => drop(self.state.copies.remove(at)),
                None => return self.refuse("this may wait for an event that no copy has"),
            }
        }
        self.claim_together(name, Vec::new());
        Ok(Value::VOID)
    }
}
