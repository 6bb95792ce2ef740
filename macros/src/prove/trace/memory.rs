//! Pointers, and the loads and stores through them.

use super::functions::NULL;
use super::{Storage, Tracer, Value};
use crate::prove::integer::Integer;
use crate::prove::model::{Demand, Store, Verb};
use crate::prove::term::{FALSE, Input, Node, Operation, TRUE, Term};
use crate::prove::types::{Leaf, Type};
use crate::scan::fault::Result;
use crate::scan::words::Space;

/// An lvalue.
#[derive(Clone)]
pub struct Location {
    pub pointer: Term,
    pub ty: Type,
    /// The lanes that are chosen, if it is a part of a vector.
    pub lanes: Option<Vec<usize>>,
    /// The index and the length of each array that was subscripted on the way.
    pub subscripts: Vec<(Term, u64)>,
}

impl Location {
    pub fn new(pointer: Term, ty: Type) -> Self {
        Self { pointer, ty, lanes: None, subscripts: Vec::new() }
    }

    pub fn value_type(&self) -> Type {
        match (&self.ty, &self.lanes) {
            (Type::Number(scalar, _), Some(lanes)) => Type::Number(*scalar, lanes.len()),
            (ty, _) => ty.clone(),
        }
    }
}

/// One of the places that a pointer may point to.
pub struct Target {
    /// When it points there.
    pub condition: Term,
    pub object: usize,
    pub offset: Term,
}

/// What one access covers.
pub struct Span<'a> {
    pub pointer: Term,
    pub bytes: Term,
    pub align: u64,
    pub subscripts: &'a [(Term, u64)],
}

impl Tracer<'_> {
    pub(super) fn address(&mut self, object: usize) -> Term {
        let zero = self.terms().exact(0);
        self.terms().make(Node::Address(object, zero), None)
    }

    pub(super) fn whole(&mut self, object: usize) -> Location {
        Location::new(self.address(object), self.slots[object].ty.clone())
    }

    pub(super) fn targets(&mut self, pointer: Term) -> Result<Vec<Target>> {
        match *self.trace.terms.node(pointer) {
            Node::Address(object, offset) => Ok(vec![Target { condition: TRUE, object, offset }]),
            Node::Select(chosen, one, other) => self.nested(|this| {
                let mut all = Vec::new();
                for (condition, side) in [(chosen, one), (this.terms().not(chosen), other)] {
                    for target in this.targets(side)? {
                        all.push(Target {
                            condition: this.terms().both(condition, target.condition),
                            ..target
                        });
                    }
                }
                Ok(all)
            }),
            // It is an error only if a work-item gets here.
            Node::Unset => {
                Ok(vec![Target { condition: TRUE, object: NULL, offset: self.terms().exact(0) }])
            }
            _ => self.refuse("a loop makes this point to different objects"),
        }
    }

    /// `pointer` plus `count` times `unit` bytes.
    pub(super) fn advance(&mut self, pointer: Term, count: Term, unit: i128) -> Result<Term> {
        match *self.trace.terms.node(pointer) {
            Node::Address(object, offset) => {
                let terms = self.terms();
                let (count, unit) = (terms.convert(count, Integer::Exact), terms.exact(unit));
                let bytes = terms.binary(Operation::Multiply, count, unit);
                let offset = terms.binary(Operation::Add, offset, bytes);
                Ok(terms.make(Node::Address(object, offset), None))
            }
            Node::Select(condition, one, other) => self.nested(|this| {
                let (one, other) =
                    (this.advance(one, count, unit)?, this.advance(other, count, unit)?);
                Ok(this.terms().select(condition, one, other))
            }),
            _ => Ok(pointer),
        }
    }

    /// Whether the pointer is not null. Only a buffer can be absent.
    pub(super) fn is_present(&mut self, pointer: Term) -> Term {
        match *self.trace.terms.node(pointer) {
            Node::Address(NULL, offset) if self.trace.terms.value(offset) == Some(0) => FALSE,
            Node::Address(object, offset)
                if self.trace.terms.value(offset) == Some(0)
                    && self.trace.objects[object].is_memory_object() =>
            {
                let parameter = self.trace.objects[object].parameter.unwrap_or_default();
                let bytes = self.input(Input::Length { parameter, unit: 1 });
                self.terms().truth(bytes)
            }
            _ => self.terms().opaque(&[pointer], Some(Integer::Bool)),
        }
    }

    /// The offsets of two pointers into one object. They compare as the pointers do, unless an
    /// address has wrapped, so they are defined only in and just past the object.
    pub(super) fn offsets(&mut self, pointers: [Term; 2]) -> Option<[Term; 2]> {
        let [&Node::Address(object, a), &Node::Address(other, b)] =
            pointers.map(|pointer| self.trace.terms.node(pointer))
        else {
            return None;
        };
        let (length, unit) = (self.trace.objects[object].length, self.trace.objects[object].unit);
        let size_max = self.input(Input::SizeMax);
        let terms = self.terms();
        let [zero, unit, narrow, slack] =
            [0, unit, u32::MAX.into(), 1 << 30].map(|value| terms.exact(value));
        let (is_wide, size) =
            (terms.less(narrow, size_max), terms.binary(Operation::Multiply, length, unit));
        let slack = terms.select(is_wide, slack, zero);
        let most = terms.binary(Operation::Add, size, slack);
        (object == other).then(|| {
            [a, b].map(|offset| {
                let is_near = terms.within(offset, zero, most);
                terms.given(is_near, offset)
            })
        })
    }

    /// The private variables that a pointer may point into.
    pub(super) fn variables_behind(&mut self, pointer: Term) -> Result<Vec<usize>> {
        let is_known =
            matches!(self.trace.terms.node(pointer), Node::Address(..) | Node::Select(..));
        let targets = if is_known { self.targets(pointer)? } else { Vec::new() };
        let objects = targets.into_iter().map(|target| target.object);
        Ok(objects
            .filter(|&object| matches!(self.slots[object].storage, Storage::Cells(_)))
            .collect())
    }

    /// Refuses a cast that claims another address space than the pointer's object has.
    pub(super) fn check_space(&mut self, pointer: Term, space: Space) -> Result<()> {
        if let Node::Address(..) | Node::Select(..) = self.trace.terms.node(pointer) {
            let targets = self.targets(pointer)?;
            if targets.iter().any(|target| {
                target.object != NULL && self.trace.objects[target.object].space != space
            }) {
                return self.refuse("this pointer changes its address space");
            }
        }
        Ok(())
    }

    /// Claims that the span may be read or written, wherever it is.
    pub(super) fn reach(&mut self, verb: Verb, span: &Span) -> Result<Vec<Target>> {
        let targets = self.targets(span.pointer)?;
        for &Target { condition, object, offset } in &targets {
            let (slot, about) = (&self.slots[object], &self.trace.objects[object]);
            if let Storage::Gone = slot.storage {
                return self.refuse(format!("`{}` is used after its scope has ended", about.name));
            }
            if verb == Verb::Write && (slot.is_const || about.space == Space::Constant) {
                return self.refuse(format!("`{}` is constant, and is written", about.name));
            }
            // Most accesses are to a plain variable.
            let is_whole = about.parameter.is_none()
                && self.trace.terms.value(offset) == Some(0)
                && self.trace.terms.value(span.bytes) == Some(slot.ty.size().into())
                && about.align >= span.align;
            if !is_whole {
                self.supposing(condition, |this| {
                    this.claim(Demand::Access {
                        verb,
                        object,
                        offset,
                        bytes: span.bytes,
                        align: span.align,
                    });
                    for &(index, length) in span.subscripts {
                        let length = this.terms().exact(length);
                        this.claim(Demand::Subscript { verb, object, index, length });
                    }
                });
            }
        }
        Ok(targets)
    }

    fn load_leaf(&mut self, target: &Target, leaf: &Leaf) -> Term {
        let (terms, ty) = (self.terms(), leaf.content.integer());
        let loaded =
            terms.unknown(Node::Load(target.object, Some((target.offset, leaf.offset))), ty);
        if ty != Some(Integer::Bool) {
            return loaded;
        }
        // A compiler takes the byte to be 0 or 1, but local memory starts with any bytes.
        let unreliable = terms.make(Node::Unreliable, None);
        terms.opaque(&[loaded, unreliable], ty)
    }

    pub(super) fn read(&mut self, span: &Span, leaves: &[Leaf]) -> Result<Vec<Term>> {
        let mut parts: Vec<Term> = Vec::new();
        for target in self.reach(Verb::Read, span)?.iter().rev() {
            for (at, leaf) in leaves.iter().enumerate() {
                let part = match self.slots[target.object].storage {
                    Storage::Memory => self.load_leaf(target, leaf),
                    _ => self.read_cell(target, leaf),
                };
                let part = self.unless_padding(target, leaf, part);
                match parts.get(at) {
                    Some(&otherwise) => {
                        parts[at] = self.terms().select(target.condition, part, otherwise)
                    }
                    None => parts.push(part),
                }
            }
        }
        Ok(parts)
    }

    pub(super) fn write(&mut self, span: &Span, leaves: &[Leaf], parts: &[Term]) -> Result<()> {
        for target in self.reach(Verb::Write, span)? {
            for (leaf, &value) in leaves.iter().zip(parts) {
                match self.slots[target.object].storage {
                    Storage::Cells(first) => self.write_cell(first, &target, leaf, value),
                    _ => self.note_store(target.object, value),
                }
            }
        }
        Ok(())
    }

    pub(super) fn note_store(&mut self, object: usize, value: Term) {
        let outermost = self.loops.first().map(|&index| self.trace.loops[index].iteration);
        let since = outermost.unwrap_or(self.trace.terms.next());
        self.trace.stores.push(Store { object, path: self.state.path.clone(), value, since });
    }

    /// A compiler loads and stores a whole vector for any of its lanes.
    fn span<'a>(&mut self, location: &'a Location) -> Span<'a> {
        let Location { pointer, ty, subscripts, .. } = location;
        Span {
            pointer: *pointer,
            bytes: self.terms().exact(ty.size()),
            align: ty.align(),
            subscripts,
        }
    }

    fn chosen_leaves(location: &Location) -> Vec<Leaf> {
        let leaves = location.ty.leaves();
        location.lanes.as_ref().map_or_else(
            || leaves.clone(),
            |lanes| lanes.iter().map(|&lane| leaves[lane]).collect(),
        )
    }

    pub(super) fn load(&mut self, location: &Location) -> Result<Value> {
        let span = self.span(location);
        Ok(Value {
            ty: location.value_type(),
            parts: self.read(&span, &Self::chosen_leaves(location))?,
        })
    }

    /// `value` has the location's type.
    pub(super) fn store(&mut self, location: &Location, value: &Value) -> Result<()> {
        self.refuse_padding_over_cells(location)?;
        let span = self.span(location);
        self.write(&span, &Self::chosen_leaves(location), &value.parts)
    }
}
