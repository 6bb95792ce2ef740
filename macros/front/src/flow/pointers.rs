//! Finds what each pointer may point into, and which values vary among work-items or come from memory.
//!
//! A variable has every value that is assigned to it anywhere. A function is followed once for each
//! set of arguments, and the whole kernel again until nothing changes.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::facts::{Access, Facts, Use};
use super::value::{CAST, DATA, INTERIOR, MOVED, Target, VARYING, Value};
use crate::error::{Error, Result, Span};
use crate::limits;
use crate::tree::builtin::{Builtin, Team};
use crate::tree::node::{Expression, Id, Kind, Unit, Variable, Verb};
use crate::tree::operator::Operator;
use crate::tree::types::{Space, Type};

/// A call's number, and the id of a variable or a statement in it. The number 0 stands for all calls.
type Slot = (usize, Id);

/// A statement around the present one.
pub(super) struct Frame {
    pub id: Id,
    /// The taint of whatever decides that its inside runs.
    taint: u8,
    /// Whether `break`, and whether `continue`, ends here.
    pub catches: [bool; 2],
}

pub(super) struct Analysis<'a> {
    unit: &'a Unit,
    pub facts: &'a mut Facts,
    steps: &'a mut usize,
    has_changed: bool,
    values: HashMap<Slot, Value>,
    /// Each variable, with how many frames were open at its declaration.
    variables: HashMap<Id, (Rc<Variable>, usize)>,
    /// The number of each call, by its function, its arguments and the taint around it.
    calls: HashMap<(usize, Vec<Value>, u8), usize>,
    followed: HashSet<usize>,
    /// The open calls, innermost last, each with the variables that it has declared.
    pub stack: Vec<(usize, HashSet<Id>)>,
    pub frames: Vec<Frame>,
    /// The objects that are seen as more than one type, and those whose padding may be undefined.
    punned: HashSet<Target>,
    padded: HashSet<Target>,
}

pub fn follow(unit: &Unit, facts: &mut Facts, steps: &mut usize) -> Result<()> {
    let (kernel, mut arguments) = (facts.kernel, Vec::<Value>::new());
    for (index, parameter) in unit.functions[kernel].parameters.iter().enumerate() {
        arguments.push(match &parameter.declared.ty {
            Type::Pointer(to) if to.space == Space::Local => {
                Value::pointer(Target::Argument(index), to.ty.align())
            }
            // A launch checks the alignment of a buffer.
            Type::Pointer(_) | Type::Object(_) => {
                Value::pointer(Target::Argument(index), Value::PLAIN.align)
            }
            ty if ty.has_pointers() => return Err(foreign_pointer(parameter.span)),
            _ => Value::PLAIN,
        });
    }
    facts.uses = vec![Use::default(); arguments.len()];
    let mut analysis = Analysis {
        unit,
        facts,
        steps,
        has_changed: true,
        values: HashMap::new(),
        variables: HashMap::new(),
        calls: HashMap::new(),
        followed: HashSet::new(),
        stack: Vec::new(),
        frames: Vec::new(),
        punned: HashSet::new(),
        padded: HashSet::new(),
    };
    while std::mem::take(&mut analysis.has_changed) {
        analysis.followed.clear();
        analysis.call(kernel, arguments.clone())?;
    }
    // A hoisted variable that holds a pointer may point to any variable whose address is taken, so hoist those too.
    let variables = || analysis.variables.values().map(|known| &known.0);
    if variables()
        .any(|it| analysis.facts.hoisted.contains(&it.id) && it.declared.ty.has_pointers())
    {
        let is_exposed =
            |it: &&Rc<Variable>| it.is_address_taken.get() && it.declared.space == Space::Private;
        analysis.facts.hoisted.extend(
            analysis.variables.values().map(|known| &known.0).filter(is_exposed).map(|it| it.id),
        );
    }
    let variable =
        |target: &Target| if let Target::Variable(id) = target { Some(*id) } else { None };
    analysis.facts.punned = analysis.punned.iter().filter_map(variable).collect();
    Ok(())
}

fn foreign_pointer(span: Span) -> Error {
    Error::unsupported(span, "a pointer that is kept outside private memory has no bounds")
}

fn refuse_union(ty: &Type, span: Span) -> Result<()> {
    if ty.has_pointers() && ty.has_union() {
        return Err(Error::unsupported(span, "a union could forge the pointer that it holds"));
    }
    Ok(())
}

/// Whether `place` is an element that may lie outside its array, since nothing checks an address.
fn may_leave_array(place: &Expression) -> bool {
    let Kind::Index(operands) = &place.kind else { return false };
    let is_inside =
        |length: u64| operands[1].integer().is_some_and(|at| (0..length.into()).contains(&at));
    matches!(operands[0].ty, Type::Array(_, length) if !is_inside(length))
}

/// What the size of a type is a multiple of in the printed text, where pointers are wider.
fn printed_step(ty: &Type) -> u64 {
    if ty.has_pointers() { ty.align() } else { ty.size() }
}

impl Analysis<'_> {
    pub(super) fn slot(&self, id: Id) -> Slot {
        (self.stack.last().map_or(0, |call| call.0), id)
    }

    fn get(&self, slot: Slot) -> Value {
        self.values.get(&slot).cloned().unwrap_or(Value::PLAIN)
    }

    pub(super) fn add(&mut self, slot: Slot, value: &Value) {
        if *value != Value::PLAIN {
            self.has_changed |= self.values.entry(slot).or_insert(Value::PLAIN).join(value);
        }
    }

    /// The taint of all frames from this one on.
    pub(super) fn control(&self, first: usize) -> u8 {
        self.frames[first.min(self.frames.len())..].iter().fold(0, |all, frame| all | frame.taint)
    }

    /// Runs `inside` under a condition with this taint, and under the jumps that leave `id` early.
    pub(super) fn framed<T>(
        &mut self,
        id: Id,
        taint: u8,
        catches: [bool; 2],
        inside: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.facts.has_guards |= taint & VARYING != 0;
        self.frames.push(Frame { id, taint: taint | self.get(self.slot(id)).taint(), catches });
        let result = inside(self);
        self.frames.pop();
        result
    }

    fn call(&mut self, function: usize, arguments: Vec<Value>) -> Result<Value> {
        let (control, next, body) =
            (self.control(0), self.calls.len() + 1, self.unit.body(function));
        let number = *self.calls.entry((function, arguments.clone(), control)).or_insert(next);
        // The id 0 stands for the result.
        if self.followed.insert(number) {
            let outer = std::mem::take(&mut self.frames);
            self.stack.push((number, HashSet::new()));
            self.frames.push(Frame { id: 0, taint: control, catches: [false; 2] });
            self.framed(body.id, 0, [false; 2], |this| {
                for (parameter, argument) in
                    this.unit.functions[function].parameters.iter().zip(arguments)
                {
                    this.declare(parameter, argument)?;
                }
                this.statement(body)
            })?;
            self.stack.pop();
            self.frames = outer;
        }
        Ok(self.get((number, 0)))
    }

    pub(super) fn declare(&mut self, variable: &Rc<Variable>, value: Value) -> Result<()> {
        if variable.declared.space == Space::Private {
            refuse_union(&variable.declared.ty, variable.span)?;
        }
        if variable.is_used_early.get() {
            self.facts.hoisted.insert(variable.id);
        }
        if let Some(call) = self.stack.last_mut() {
            call.1.insert(variable.id);
        }
        let place = self.variable(variable);
        self.variables.insert(variable.id, (variable.clone(), self.frames.len()));
        self.store(&place, value, variable.span)
    }

    fn variable(&mut self, variable: &Rc<Variable>) -> Value {
        let (declared, target) = (&variable.declared, Target::Variable(variable.id));
        self.variables.entry(variable.id).or_insert_with(|| {
            self.padded.extend(declared.ty.has_padding().then_some(target));
            (variable.clone(), 0)
        });
        Value::pointer(target, declared.ty.align().max(declared.align.unwrap_or(1)))
    }

    /// Where the content of a private variable is kept. Any call may change one whose address is taken.
    fn content(&self, target: Target) -> Option<Slot> {
        let Target::Variable(id) = target else { return None };
        let variable = &self.variables[&id].0;
        let slot = if variable.is_address_taken.get() { (0, id) } else { self.slot(id) };
        (variable.declared.space == Space::Private).then_some(slot)
    }

    /// Makes sure that the variables which `value` points to live as long as a holder that was declared
    /// under this many calls and frames.
    pub(super) fn outlive(
        &mut self,
        value: &Value,
        [calls, frames]: [usize; 2],
        span: Span,
    ) -> Result<()> {
        for &target in &value.targets {
            let Some((_, id)) = self.content(target) else { continue };
            let (variable, depth) = &self.variables[&id];
            match self.stack.iter().position(|call| call.1.contains(&id)).map(|at| at + 1) {
                Some(own) if own > calls => {
                    return Err(Error::unsupported(
                        span,
                        format!("a pointer to `{}` outlives its function", variable.name),
                    ));
                }
                Some(own) if own == calls && *depth > frames => drop(self.facts.hoisted.insert(id)),
                _ => {}
            }
        }
        Ok(())
    }

    fn store(&mut self, place: &Value, value: Value, span: Span) -> Result<()> {
        for &target in &place.targets {
            let Some(slot @ (call, id)) = self.content(target) else { continue };
            let frames = self.variables[&id].1;
            let owner = self
                .stack
                .iter()
                .position(|call| call.1.contains(&id))
                .map_or(usize::MAX, |at| at + 1);
            self.outlive(&value, [owner, frames], span)?;
            let control =
                self.control(if call == 0 && owner != self.stack.len() { 0 } else { frames });
            self.add(slot, &value.clone().with(place.taint() | control));
        }
        Ok(())
    }

    /// The address of a place.
    fn place(&mut self, place: &Expression) -> Result<Value> {
        Ok(match &place.kind {
            Kind::Variable(variable) => self.variable(variable),
            Kind::Index(operands) => {
                let [base, index] = &**operands;
                let pointer =
                    if base.ty.is_array() { self.place(base)? } else { self.value(base)? };
                let taint = self.tested(index)?;
                let is_stray = !base.ty.is_array()
                    && pointer.flags & INTERIOR != 0
                    && index.integer() != Some(0);
                let step = printed_step(&place.ty)
                    .wrapping_mul(index.integer().map_or(1, |index| index as u64));
                pointer.moved(step).with(taint | if is_stray { CAST } else { 0 })
            }
            Kind::Member(whole, index) => {
                let offset = whole.ty.layout().map_or(0, |layout| {
                    let member = &layout.members[*index];
                    if layout.has_pointers { member.align } else { member.offset }
                });
                let is_union = matches!(&whole.ty, Type::Record(record) if record.is_union);
                self.place(whole)?.moved(offset).with(if is_union { CAST } else { 0 })
            }
            _ => self.place(place.whole().unwrap_or(place))?,
        })
    }

    /// Notes an access at `address`, and gives what it may load.
    fn access(&mut self, site: &Expression, address: &Value, ty: &Type, verb: Verb) -> Value {
        let (is_cast, mut loaded) = (address.flags & CAST != 0, Value::PLAIN.with(address.taint()));
        let mut may_read_padding = false;
        for &target in &address.targets {
            self.has_changed |= is_cast && self.punned.insert(target);
            self.has_changed |=
                verb != Verb::Read && ty.has_padding() && self.padded.insert(target);
            may_read_padding |= verb != Verb::Write
                && self.punned.contains(&target)
                && self.padded.contains(&target);
            let is_table = matches!(target, Target::Variable(id) if self.variables[&id].0.constant.get().is_some());
            match self.content(target) {
                Some(slot) => drop(loaded.join(&self.get(slot))),
                None if is_table => {}
                None => loaded.flags |= VARYING | DATA,
            }
            if let Target::Argument(index) = target {
                let used = &mut self.facts.uses[index];
                (used.reads, used.writes) =
                    (used.reads || verb != Verb::Write, used.writes || verb != Verb::Read);
                let align =
                    if let Kind::Lend { align, .. } = site.kind { align } else { ty.align() };
                used.align = used.align.max(align);
            }
        }
        let (can_stray, is_moved) =
            (site.can_stray() || !site.is_place(), address.flags & MOVED != 0);
        if can_stray || is_cast || may_read_padding {
            let (align, is_varying) = (address.align, address.flags & VARYING != 0);
            let own = Access { align, is_moved, is_cast, is_varying, may_read_padding };
            let known = self.facts.accesses.entry(site.id).or_insert(own);
            known.align = known.align.min(align);
            known.is_moved |= is_moved;
            known.is_cast |= is_cast;
            known.is_varying |= is_varying;
            known.may_read_padding |= may_read_padding;
        }
        let loaded = if ty.has_pointers() || matches!(ty, Type::Object(_)) {
            loaded
        } else {
            Value::PLAIN.with(loaded.taint())
        };
        // A failed update reads the sink, which holds what the work-item's other failed stores left.
        let may_read_sink =
            verb == Verb::Update && can_stray && !matches!(site.root().kind, Kind::Variable(_));
        let varies = may_read_padding || may_read_sink;
        loaded.with(if can_stray { DATA } else { 0 } | if varies { VARYING } else { 0 })
    }

    /// The address of `place`, and what an access to it may load.
    fn reach(&mut self, place: &Expression, verb: Verb) -> Result<(Value, Value)> {
        if place.ty.has_pointers() && place.space() != Space::Private {
            return Err(foreign_pointer(place.span));
        }
        let (site, address) = (place.without_lanes(), self.place(place)?);
        let loaded = self.access(site, &address, &site.ty, verb);
        Ok((address, loaded))
    }

    /// The taint of a condition or an index, which is noted for the printer.
    pub(super) fn tested(&mut self, expression: &Expression) -> Result<u8> {
        let taint = self.value(expression)?.taint();
        if taint & VARYING != 0 {
            self.facts.varying.insert(expression.id);
        }
        Ok(taint)
    }

    fn value(&mut self, expression: &Expression) -> Result<Value> {
        *self.steps += 1;
        if *self.steps > limits::FLOW_STEPS {
            return Err(Error::unsupported(expression.span, "the source is too large to analyse"));
        }
        refuse_union(&expression.ty, expression.span)?;
        if expression.ty.size() > limits::PRIVATE_BYTES {
            let message = format!(
                "this value takes more than {} KiB of private memory",
                limits::PRIVATE_BYTES >> 10
            );
            return Err(Error::unsupported(expression.span, message));
        }
        let value: Value = match &expression.kind {
            Kind::Integer(_) | Kind::Literal(_) => return Ok(Value::PLAIN),
            Kind::Load(place) => self.reach(place, Verb::Read)?.1,
            Kind::Address(place) => self.address(place)?,
            Kind::Lend { pointer, verb, .. } => {
                let (address, ty) = (
                    self.value(pointer)?,
                    expression.ty.pointee().map_or(Type::Void, |to| to.ty.clone()),
                );
                // An access of a whole vector may reach past the member that the pointer points to.
                let address =
                    if address.flags & INTERIOR != 0 { address.with(CAST) } else { address };
                let loaded = self.access(expression, &address, &ty, *verb);
                if *verb != Verb::Read {
                    self.store(&address, Value::PLAIN.with(VARYING | DATA), expression.span)?;
                }
                loaded
            }
            Kind::Assign(assignment) => {
                let (mut value, is_update) =
                    (self.value(&assignment.value)?, assignment.update.is_some());
                let (address, old) = self.reach(
                    &assignment.target,
                    if is_update { Verb::Update } else { Verb::Write },
                )?;
                if is_update {
                    self.facts
                        .varying
                        .extend((value.flags & VARYING != 0).then_some(assignment.value.id));
                    value =
                        self.advance(old, &expression.ty, &assignment.value).with(value.taint());
                }
                // A store that fails leaves its place as it was, or changes the array's first element.
                let stored =
                    value.clone().with(if assignment.target.can_stray() { DATA } else { 0 });
                self.store(&address, stored, expression.span).map(|()| value)?
            }
            Kind::Binary(Operator::LogicalAnd | Operator::LogicalOr, _) | Kind::Conditional(_) => {
                let operands = expression.operands();
                let taint = self.tested(operands[0])?;
                self.framed(expression.id, taint, [false; 2], |this| this.joined(&operands[1..]))?
                    .with(taint)
            }
            Kind::Binary(_, operands) if expression.ty.pointee().is_some() => {
                let (pointer, count) = (self.value(&operands[0])?, self.tested(&operands[1])?);
                self.advance(pointer, &expression.ty, &operands[1]).with(count)
            }
            Kind::Convert(operand) if operand.ty.pointee().is_some() => {
                self.cast(operand, expression)?
            }
            Kind::Call(function, arguments) => {
                let arguments =
                    arguments.iter().map(|argument| self.value(argument)).collect::<Result<_>>()?;
                self.call(*function, arguments)?
            }
            Kind::Builtin(builtin, ..) => self.builtin(*builtin, expression)?,
            _ => {
                let all = self.joined(&expression.operands())?;
                // Which of two objects lies first may differ among work-items, and so may a private address.
                let orders_objects = matches!(&expression.kind, Kind::Binary(operator, both) if all.targets.len() > 1
                    || (!matches!(operator, Operator::Equal | Operator::NotEqual)
                        && both[0].ty.pointee().is_some_and(|to| to.space == Space::Private)));
                all.with(if orders_objects { VARYING } else { 0 })
            }
        };
        if value.flags & VARYING != 0 && expression.scales_integer() {
            self.facts.varying_products.insert(expression.id);
        }
        let has_targets = expression.ty.has_pointers() || matches!(expression.ty, Type::Object(_));
        Ok(if has_targets { value } else { Value::PLAIN.with(value.taint()) })
    }

    fn address(&mut self, place: &Expression) -> Result<Value> {
        let parts = || std::iter::successors(Some(place), |it| it.whole());
        if place.ty.has_pointers() && parts().any(Expression::is_packed) {
            let message = "a pointer cannot point to a packed member that holds pointers";
            return Err(Error::unsupported(place.span, message));
        }
        let mut address: Value = self.place(place)?;
        for (flag, holds) in [
            (MOVED, !matches!(place.kind, Kind::Variable(_))),
            (INTERIOR, parts().any(|it| matches!(it.kind, Kind::Member(..)))),
            // In an object that holds pointers, the address becomes null once its work-item has had a fault.
            (VARYING, place.root().ty.has_pointers() && place.can_stray()),
        ] {
            address.flags |= if holds { flag } else { 0 };
        }
        let sees_others = address.flags & INTERIOR != 0 && parts().any(may_leave_array);
        Ok(address.with(if sees_others { CAST } else { 0 }))
    }

    /// A conversion of a pointer. It is judged here, since a struct may be completed after the cast.
    fn cast(&mut self, pointer: &Expression, cast: &Expression) -> Result<Value> {
        let value: Value = self.value(pointer)?;
        let Some((from, to)) = pointer.ty.pointee().zip(cast.ty.pointee()) else {
            return Ok(value.with(if cast.ty == Type::ULONG { VARYING } else { 0 }));
        };
        if to.space == Space::Private
            && pointer.ty != cast.ty
            && (from.ty.has_pointers() || to.ty.has_pointers())
        {
            return Err(Error::unsupported(
                cast.span,
                "a pointer to memory that holds pointers cannot be cast",
            ));
        }
        let is_same = match value.flags & INTERIOR {
            0 => from.ty.innermost() == to.ty.innermost(),
            _ => from.ty == to.ty,
        };
        Ok(value.with(if is_same { 0 } else { CAST }))
    }

    pub(super) fn joined(&mut self, expressions: &[&Expression]) -> Result<Value> {
        expressions.iter().try_fold(Value::PLAIN, |mut all, expression| {
            all.join(&self.value(expression)?);
            Ok(all)
        })
    }

    /// `value` of type `ty`, after `count` was added to it.
    fn advance(&self, value: Value, ty: &Type, count: &Expression) -> Value {
        let Some(target) = ty.pointee() else { return value };
        let factor = match &count.kind {
            Kind::Binary(Operator::Multiply, factors) => factors[1].integer(),
            _ => count.integer(),
        };
        let flags = MOVED | if value.flags & INTERIOR != 0 { CAST } else { 0 };
        value
            .moved(printed_step(&target.ty).wrapping_mul(factor.map_or(1, |factor| factor as u64)))
            .with(flags)
    }

    fn builtin(&mut self, builtin: Builtin, call: &Expression) -> Result<Value> {
        let operands = call.operands();
        self.facts.prints |= matches!(&call.kind, Kind::Builtin(_, name, _) if &**name == "printf");
        let mut all: Value = self.joined(&operands)?;
        if let Builtin::ReadImage | Builtin::WriteImage = builtin {
            for target in self.value(operands[0])?.targets {
                let Target::Argument(index) = target else { continue };
                let used = &mut self.facts.uses[index];
                *if builtin == Builtin::ReadImage { &mut used.reads } else { &mut used.writes } =
                    true;
            }
        }
        all.flags = match builtin {
            Builtin::Identity | Builtin::Effect => all.flags | VARYING,
            Builtin::Atomic | Builtin::ReadImage => all.flags | VARYING | DATA,
            Builtin::Collective(Team::WorkGroup) if !matches!(&call.kind, Kind::Builtin(_, name, _) if name.contains("scan")) =>
            {
                // The later arguments of a broadcast say whose value it gives.
                all.flags & !VARYING | self.joined(operands.get(1..).unwrap_or_default())?.flags
            }
            Builtin::Collective(_) => all.flags | VARYING,
            _ => all.flags,
        };
        Ok(all)
    }
}
