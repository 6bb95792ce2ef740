//! Finds what each pointer may point into, and which values vary among work-items or come from memory.
//!
//! A variable has every value that is assigned to it anywhere. A function is followed once for each
//! set of arguments, and the whole kernel again until nothing changes.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::facts::{Access, Facts, Use};
use super::value::{CAST, DATA, MOVED, Target, VARYING, Value};
use crate::error::{Error, Result, Span};
use crate::tree::node::{Expression, Id, Kind, Unit, Variable, Verb};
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
    pub steps: &'a mut usize,
    /// How many values with `FROM_TEST` have been followed so far.
    pub tests_seen: usize,
    calls_with_tests: HashSet<usize>,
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
        tests_seen: 0,
        calls_with_tests: HashSet::new(),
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

pub(super) fn foreign_pointer(span: Span) -> Error {
    Error::unsupported(span, "a pointer that is kept outside private memory has no bounds")
}

pub(super) fn refuse_union(ty: &Type, span: Span) -> Result<()> {
    if ty.has_pointers() && ty.has_union() {
        return Err(Error::unsupported(span, "a union could forge the pointer that it holds"));
    }
    Ok(())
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

    pub(super) fn call(&mut self, function: usize, arguments: Vec<Value>) -> Result<Value> {
        let (control, next, body) =
            (self.control(0), self.calls.len() + 1, self.unit.body(function));
        let number = *self.calls.entry((function, arguments.clone(), control)).or_insert(next);
        // The id 0 stands for the result.
        if self.followed.insert(number) {
            let (outer, tests_seen) = (std::mem::take(&mut self.frames), self.tests_seen);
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
            self.calls_with_tests.extend((self.tests_seen > tests_seen).then_some(number));
        }
        self.tests_seen += usize::from(self.calls_with_tests.contains(&number));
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

    pub(super) fn variable(&mut self, variable: &Rc<Variable>) -> Value {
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

    pub(super) fn store(&mut self, place: &Value, value: Value, span: Span) -> Result<()> {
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

    /// Notes an access at `address`, and gives what it may load.
    pub(super) fn access(
        &mut self,
        site: &Expression,
        address: &Value,
        ty: &Type,
        verb: Verb,
    ) -> Value {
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
}
