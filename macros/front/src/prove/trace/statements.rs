//! Kernels, calls, blocks, branches and jumps.

use std::collections::HashMap;

use clhpp_check::Input;

use super::tracer::{Jumps, State, Storage, Tracer, Value, leaves};
use crate::flow::facts::Facts;
use crate::prove::integer::Integer;
use crate::prove::model::{Defence, Demand, Object, Trace};
use crate::prove::term::{FALSE, Node, Term, Terms};
use crate::tree::node::{Arm, Expression, Statement, StatementKind, Unit, Variable};
use crate::tree::numeric::Scalar;
use crate::tree::types::{Space, Type};

pub fn follow(unit: &Unit, facts: &Facts) -> Option<Trace> {
    let kernel = &unit.functions[facts.kernel];
    let trace = Trace {
        terms: Terms::new(),
        objects: Vec::new(),
        claims: Vec::new(),
        loops: Vec::new(),
        carried: Vec::new(),
        required_size: kernel.attributes.required_size,
    };
    let mut tracer = Tracer {
        unit,
        facts,
        trace,
        contents: Vec::new(),
        objects: HashMap::new(),
        state: State::default(),
        is_reached: true,
        jumps: Jumps::default(),
        loops: Vec::new(),
        reads: Vec::new(),
        writes: Vec::new(),
        dynamic_accesses: 0,
        span: kernel.span,
        depth: 0,
        steps: 0,
    };
    let length = tracer.terms().exact(0);
    tracer.add_object(Object {
        name: "NULL".into(),
        space: Space::Private,
        parameter: None,
        unit: 1,
        length,
        align: 1,
    });
    let arguments = kernel
        .parameters
        .iter()
        .enumerate()
        .map(|(index, it)| tracer.argument(index, it))
        .collect();
    tracer.call(facts.kernel, arguments)?;
    Some(tracer.trace)
}

impl Tracer<'_> {
    /// What the host passes for a kernel's parameter.
    fn argument(&mut self, parameter: usize, Variable { name, declared, .. }: &Variable) -> Value {
        let (space, unit, align): (Space, u64, u64) = match &declared.ty {
            Type::Pointer(to) if to.space == Space::Local => {
                (to.space, to.ty.innermost().size().max(1), to.ty.align())
            }
            // A launch checks the alignment of a buffer.
            Type::Pointer(to) => (to.space, to.ty.innermost().size().max(1), u64::MAX),
            ty if *ty == Type::SAMPLER => return vec![self.input(Input::Flags { parameter })],
            Type::Object(_) => (Space::Global, 1, 1),
            ty => {
                let each = leaves(ty).into_iter().map(|(offset, ty)| match ty {
                    Some(Integer::Of(scalar)) if scalar != Scalar::Bool => {
                        let (offset, bytes, is_signed) =
                            (offset as usize, scalar.size() as usize, scalar.is_signed());
                        self.trace.terms.make(
                            Node::Input(Input::Value { parameter, offset, bytes, is_signed }),
                            ty,
                        )
                    }
                    _ => self.trace.terms.unknown(ty),
                });
                return each.collect();
            }
        };
        let length = self.input(Input::Length { parameter, unit: unit as usize });
        let object = self.add_object(Object {
            name: name.clone(),
            space,
            parameter: Some(parameter),
            unit,
            length,
            align,
        });
        vec![self.address(object)]
    }

    pub fn input(&mut self, input: Input) -> Term {
        self.terms().make(Node::Input(input), Some(Integer::Exact))
    }

    pub fn call(&mut self, index: usize, arguments: Vec<Value>) -> Option<Value> {
        let (unit, jumps) = (self.unit, std::mem::take(&mut self.jumps));
        let (path, cells, logged) = (
            self.state.path.clone(),
            self.state.cells.len(),
            [self.reads.len(), self.writes.len()],
        );
        let value = self.scope(|this| {
            let result = this.zero(&unit.functions[index].result);
            this.jumps.result = cells;
            this.state.cells.extend(&result);
            for (parameter, argument) in unit.functions[index].parameters.iter().zip(arguments) {
                this.declare(parameter, argument)?;
            }
            this.statement(unit.body(index))?;
            // The returns together cover the caller's path. A work-item that never returns reaches no later claim.
            let returns = std::mem::take(&mut this.jumps.returns);
            this.join(returns, Some(&path));
            Some(this.state.cells[cells..][..result.len()].to_vec())
        })?;
        self.jumps = jumps;
        // The cells of its own variables will be used again.
        for (log, start) in [&mut self.reads, &mut self.writes].into_iter().zip(logged) {
            let own = log.split_off(start);
            log.extend(own.into_iter().filter(|&cell| cell < cells));
        }
        Some(value)
    }

    /// Runs `inside`, and then frees the cells of the variables that it declared.
    fn scope<T>(&mut self, inside: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (cells, objects) = (self.state.cells.len(), self.contents.len());
        let result = inside(self);
        self.steps += (self.contents.len() - objects) / 32;
        for (_, storage) in
            self.contents[objects..].iter_mut().filter(|it| matches!(it.1, Storage::Cells(_)))
        {
            *storage = Storage::Memory;
        }
        self.state.cells.truncate(cells);
        result
    }

    pub fn statement(&mut self, statement: &Statement) -> Option<()> {
        if !self.is_reached {
            return Some(());
        }
        let (shared, waiting) = (self.state.path.len(), self.waiting().map(<[State]>::len));
        self.nested(|this| this.run(statement))?;
        if let Some(&team) = self.facts.jump_votes.get(&statement.id) {
            let states = self
                .waiting()
                .into_iter()
                .zip(waiting)
                .flat_map(|(states, known)| &states[known..]);
            let paths: Vec<Vec<Term>> = states.map(|state| state.path.clone()).collect();
            for path in paths {
                let (before, own) = path.split_at_checked(shared)?;
                let (jumps, after) = (
                    self.terms().all(own),
                    std::mem::replace(&mut self.state.path, before.to_vec()),
                );
                self.span = statement.span;
                self.claim(Defence::Vote, Demand::Uniform(jumps, team));
                self.state.path = after;
            }
        }
        Some(())
    }

    fn waiting(&self) -> [&[State]; 3] {
        let Jumps { breaks, continues, returns, .. } = &self.jumps;
        [returns, breaks.as_deref().unwrap_or_default(), continues.as_deref().unwrap_or_default()]
    }

    fn run(&mut self, statement: &Statement) -> Option<()> {
        match &statement.kind {
            StatementKind::Declare(variable, Some(value)) => {
                self.value(value).and_then(|value| self.declare(variable, value))?
            }
            StatementKind::Declare(variable, None) => {
                let zero = self.zero(&variable.declared.ty);
                self.declare(variable, zero)?
            }
            StatementKind::Evaluate(expression) => drop(self.value(expression)?),
            StatementKind::Block(statements) => {
                self.scope(|this| statements.iter().try_for_each(|it| this.statement(it)))?
            }
            StatementKind::If(condition, branches) => {
                let (condition, [chosen, other]) = (self.condition(condition)?, &**branches);
                self.branch(condition, |this| this.statement(chosen), |this| this.statement(other))?
            }
            StatementKind::Loop(repeated) => self.repeat(statement.id, repeated)?,
            StatementKind::Switch(subject, arms) => self.switch(subject, arms)?,
            StatementKind::Break | StatementKind::Continue => {
                let (state, is_break) =
                    (self.leave(), matches!(statement.kind, StatementKind::Break));
                if is_break { &mut self.jumps.breaks } else { &mut self.jumps.continues }
                    .as_mut()?
                    .extend(state);
            }
            StatementKind::Return(result) => {
                let value =
                    result.as_ref().map_or(Some(Vec::new()), |result| self.value(result))?;
                self.state.cells[self.jumps.result..][..value.len()].copy_from_slice(&value);
                let state = self.leave();
                self.jumps.returns.extend(state);
            }
            StatementKind::Contract(_) => {}
        }
        Some(())
    }

    fn switch(&mut self, subject: &Expression, arms: &[Arm]) -> Option<()> {
        let subject = self.condition(subject)?;
        let (path, pending) = (self.state.path.clone(), self.jumps_pending());
        let mut entries: Vec<Option<State>> = Vec::new();
        for arm in arms {
            let terms = self.terms();
            let case = arm.case.map(|case| terms.constant(case, terms.ty(subject)));
            let matches = case.map_or(FALSE, |case| terms.equal(subject, case));
            let rest = if self.is_reached { self.split(matches) } else { None };
            entries.push(self.leave());
            self.join(rest, None);
        }
        let mut unmatched = self.leave();
        if let Some(default) = arms.iter().position(|arm| arm.case.is_none()) {
            entries[default] = unmatched.take();
        }
        let outer = self.jumps.breaks.replace(Vec::new());
        for (arm, entry) in arms.iter().zip(entries) {
            self.join(entry, None);
            arm.statements.iter().try_for_each(|statement| self.statement(statement))?;
        }
        let breaks = std::mem::replace(&mut self.jumps.breaks, outer).into_iter().flatten();
        self.join(breaks.chain(unmatched), (self.jumps_pending() == pending).then_some(&path));
        Some(())
    }
}
