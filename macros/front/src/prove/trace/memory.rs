//! Variables and pointers, and the loads and stores through them.

use super::tracer::{Leaf, Storage, Tracer, Value, leaves};
use crate::prove::integer::Integer;
use crate::prove::model::{Defence, Demand, Object};
use crate::prove::term::{Node, Operation, TRUE, Term};
use crate::tree::node::{Expression, Id, Kind, Variable, Verb};
use crate::tree::numeric::Scalar;
use crate::tree::types::{Space, Type};

/// The object that a null pointer points to.
pub const NULL: usize = 0;

/// Where a place is.
pub struct Location {
    pub pointer: Term,
    /// The index and the length of each array that was subscripted on the way.
    pub subscripts: Vec<(Term, u64)>,
}

/// One of the objects that a pointer may point into.
pub struct Target {
    /// When it points there.
    condition: Term,
    object: usize,
    /// `None` if a failed check may put the access elsewhere in the object.
    offset: Option<u64>,
}

/// What one access covers.
pub struct Extent {
    pub site: Id,
    pub space: Space,
    pub bytes: u64,
    /// The defence that an unaligned address needs, and the alignment that makes it needless.
    pub alignment: (Defence, u64),
    /// Whether the place is a part of a variable, so that its subscripts keep it inside.
    pub is_in_variable: bool,
}

impl Tracer<'_> {
    pub fn add_object(&mut self, object: Object) -> usize {
        self.trace.objects.push(object);
        self.contents.push((Vec::new(), Storage::Memory));
        self.contents.len() - 1
    }

    pub fn address(&mut self, object: usize) -> Term {
        let zero = self.terms().exact(0);
        self.terms().make(Node::Address(object, zero), None)
    }

    pub fn zero(&mut self, ty: &Type) -> Value {
        let each = leaves(ty).into_iter().map(|leaf| match leaf.1 {
            Some(integer) => self.terms().constant(0, integer),
            None => self.address(NULL),
        });
        each.collect()
    }

    pub fn declare(&mut self, variable: &Variable, value: Value) -> Option<()> {
        let (ty, space) = (&variable.declared.ty, variable.declared.space);
        // The printed text lays such a type out in another way.
        if ty.has_pointers() && ty.pointee().is_none() {
            return None;
        }
        let (unit, align) =
            (ty.innermost().size().max(1), ty.align().max(variable.declared.align.unwrap_or(1)));
        let length = self.terms().exact(ty.size() / unit);
        let object = self.add_object(Object {
            name: variable.name.clone(),
            space,
            parameter: None,
            unit,
            length,
            align,
        });
        self.objects.insert(variable.id, object);
        self.steps += value.len() / 4;
        let is_followed =
            !self.facts.punned.contains(&variable.id) && !self.facts.hoisted.contains(&variable.id);
        self.contents[object] = match space {
            Space::Private if is_followed => {
                self.state.cells.extend(&value);
                (leaves(ty), Storage::Cells(self.state.cells.len() - value.len()))
            }
            Space::Constant if is_followed => (leaves(ty), Storage::Table(value.into())),
            _ => (Vec::new(), Storage::Memory),
        };
        Some(())
    }

    pub fn place(&mut self, place: &Expression) -> Option<Location> {
        match &place.kind {
            Kind::Variable(variable) => {
                if !self.objects.contains_key(&variable.id) {
                    let is_followed = |_: &&Expression| !leaves(&place.ty).is_empty();
                    let value = variable
                        .constant
                        .get()
                        .filter(is_followed)
                        .map_or(Some(Vec::new()), |it| self.value(it))?;
                    self.declare(variable, value)?;
                }
                Some(Location {
                    pointer: self.address(self.objects[&variable.id]),
                    subscripts: Vec::new(),
                })
            }
            Kind::Index(operands) => {
                let ([base, index], mut subscripts) = (&**operands, Vec::new());
                let both = self.in_any_order(2, |this, at| match at {
                    0 if base.ty.is_array() => {
                        let array = this.nested(|this| this.place(base))?;
                        subscripts = array.subscripts;
                        Some(array.pointer)
                    }
                    _ => this.value([base, index][at])?.first().copied(),
                })?;
                if let Type::Array(_, length) = base.ty {
                    subscripts.push((both[1], length));
                }
                Some(Location {
                    pointer: self.advance(both[0], both[1], place.ty.size().into())?,
                    subscripts,
                })
            }
            Kind::Member(whole, index) => {
                let (location, offset) = (
                    self.place(whole)?,
                    self.terms().exact(whole.ty.layout()?.members[*index].offset),
                );
                Some(Location { pointer: self.advance(location.pointer, offset, 1)?, ..location })
            }
            _ => self.place(place.whole()?),
        }
    }

    /// `pointer` plus `count` times `unit` bytes.
    pub fn advance(&mut self, pointer: Term, count: Term, unit: i128) -> Option<Term> {
        match *self.trace.terms.node(pointer) {
            Node::Address(object, offset) => {
                let terms = self.terms();
                // The printed text takes a `ulong` as signed, so that `p[i - 1]` steps back.
                let may_step_back = terms.ty(count) == Integer::SIZE
                    && !matches!(terms.node(count), Node::Query(..));
                let count = if may_step_back {
                    terms.convert(count, Integer::Of(Scalar::Long))
                } else {
                    count
                };
                // After an offset this large, every check of the pointer fails.
                if terms.value(count).is_some_and(|count| (count * unit).abs() >= 1 << 62) {
                    return Some(terms.unknown(None));
                }
                let (count, unit) = (terms.convert(count, Integer::Exact), terms.exact(unit));
                let bytes = terms.binary(Operation::Multiply, count, unit);
                let offset = terms.binary(Operation::Add, offset, bytes);
                Some(terms.make(Node::Address(object, offset), None))
            }
            Node::Select(condition, one, other) => self.nested(|this| {
                let (one, other) =
                    (this.advance(one, count, unit)?, this.advance(other, count, unit)?);
                Some(this.terms().select(condition, one, other))
            }),
            _ => Some(self.terms().unknown(None)),
        }
    }

    /// Claims that the extent at `location` may be accessed, and gives the objects that it may be in.
    pub fn reach(
        &mut self,
        verb: Verb,
        location: &Location,
        extent: &Extent,
    ) -> Option<Vec<Target>> {
        let (check, (unaligned, align)) = (Defence::Check(extent.site), extent.alignment);
        let is_misaligned =
            self.facts.accesses.get(&extent.site).is_some_and(|access| access.align < align);
        match *self.trace.terms.node(location.pointer) {
            Node::Address(object, offset) => {
                let mut is_placed = true;
                for &(index, length) in &location.subscripts {
                    if !self
                        .trace
                        .terms
                        .value(index)
                        .is_some_and(|index| (0..length.into()).contains(&index))
                    {
                        is_placed = false;
                        self.claim(check, Demand::Subscript { verb, object, index, length });
                    }
                }
                if !extent.is_in_variable {
                    self.claim(check, Demand::Access { verb, object, offset, bytes: extent.bytes });
                }
                if is_misaligned {
                    let is_possible = self.trace.objects[object].align >= align && align <= 256;
                    self.claim(
                        unaligned,
                        if is_possible {
                            Demand::Aligned { offset, align }
                        } else {
                            Demand::Hopeless
                        },
                    );
                }
                let offset =
                    self.trace.terms.value(offset).and_then(|offset| offset.try_into().ok());
                Some(vec![Target { condition: TRUE, object, offset: offset.filter(|_| is_placed) }])
            }
            Node::Select(chosen, one, other) => self.nested(|this| {
                let mut all: Vec<Target> = Vec::new();
                for (condition, pointer) in [(chosen, one), (this.terms().not(chosen), other)] {
                    let side = Location { pointer, subscripts: location.subscripts.clone() };
                    for target in
                        this.supposing(condition, |this| this.reach(verb, &side, extent))?
                    {
                        all.push(Target {
                            condition: this.terms().both(condition, target.condition),
                            ..target
                        });
                    }
                }
                Some(all)
            }),
            // It could change any variable.
            _ if extent.space == Space::Private && verb != Verb::Read => None,
            _ => {
                [check, unaligned]
                    .into_iter()
                    .for_each(|defence| self.claim(defence, Demand::Hopeless));
                Some(Vec::new())
            }
        }
    }

    /// Evaluates a place, and claims that it may be accessed.
    pub fn reach_place(&mut self, verb: Verb, place: &Expression) -> Option<Vec<Target>> {
        let (site, location) = (place.without_lanes(), self.place(place)?);
        let is_in_variable = matches!(site.root().kind, Kind::Variable(_));
        if !is_in_variable && site.root().ty.has_pointers() {
            return None;
        }
        let alignment =
            (Defence::Unaligned(site.id), if is_in_variable { 1 } else { site.ty.align() });
        self.span = site.span;
        self.reach(
            verb,
            &location,
            &Extent {
                site: site.id,
                space: site.space(),
                bytes: site.ty.size(),
                alignment,
                is_in_variable,
            },
        )
    }

    /// The leaves of a place, with their offsets in what is accessed for it.
    pub fn leaves_of(place: &Expression) -> Vec<Leaf> {
        let all = leaves(&place.without_lanes().ty);
        match &place.kind {
            Kind::Lanes(_, lanes) if !all.is_empty() => {
                lanes.iter().map(|&lane| all[lane]).collect()
            }
            _ => all,
        }
    }

    /// Which of the target's leaves `leaf` is, if that is known.
    fn find(&self, target: &Target, (offset, ty): Leaf) -> Option<usize> {
        let (leaves, offset) =
            (&self.contents[target.object].0, target.offset?.checked_add(offset)?);
        leaves.binary_search_by_key(&offset, |leaf| leaf.0).ok().filter(|&at| leaves[at].1 == ty)
    }

    pub fn read(&mut self, targets: &[Target], wanted: &[Leaf]) -> Value {
        let each = wanted.iter().map(|&leaf| {
            let mut value: Option<Term> = None;
            for target in targets.iter().rev() {
                let own: Term = match (self.find(target, leaf), &self.contents[target.object]) {
                    (Some(at), &(_, Storage::Cells(first))) => {
                        self.reads.push(first + at);
                        self.state.cells[first + at]
                    }
                    (Some(at), (_, Storage::Table(table))) => table[at],
                    (_, (leaves, _)) => {
                        self.dynamic_accesses += usize::from(!leaves.is_empty());
                        self.terms().unknown(leaf.1)
                    }
                };
                value = Some(value.map_or(own, |otherwise| {
                    self.terms().select(target.condition, own, otherwise)
                }));
            }
            value.unwrap_or_else(|| self.terms().unknown(leaf.1))
        });
        each.collect()
    }

    /// With `None`, it is not known what is written where.
    pub fn write(&mut self, targets: &[Target], parts: Option<(&[Leaf], &[Term])>) {
        for target in targets {
            let (leaves, Storage::Cells(first)) = &self.contents[target.object] else { continue };
            let (first, count) = (*first, leaves.len());
            let placed = |(leaves, values): (&[Leaf], &[Term])| -> Option<Vec<(usize, Term)>> {
                leaves
                    .iter()
                    .zip(values)
                    .map(|(&leaf, &value)| Some((self.find(target, leaf)?, value)))
                    .collect()
            };
            let changes: Vec<(usize, Term)> = parts.and_then(placed).unwrap_or_else(|| {
                (self.dynamic_accesses, self.steps) =
                    (self.dynamic_accesses + count.min(1), self.steps + count / 4);
                (0..count)
                    .map(|at| (at, self.trace.terms.unknown(self.contents[target.object].0[at].1)))
                    .collect()
            });
            for (at, value) in changes {
                self.writes.push(first + at);
                self.state.cells[first + at] =
                    self.trace.terms.select(target.condition, value, self.state.cells[first + at]);
            }
        }
    }
}
