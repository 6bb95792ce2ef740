//! The local and the private memory that a kernel needs.

use std::collections::HashMap;

use super::facts::Facts;
use crate::error::{Error, Result};
use crate::limits;
use crate::tree::builtin::Team;
use crate::tree::node::{Expression, Kind, Statement, StatementKind, Unit, Variable};
use crate::tree::types::{Space, Type};

/// What a driver may keep of one checked access.
const ACCESS_BYTES: u64 = 32;

/// The private memory of one call of a function, with that of the calls in it.
///
/// A driver for a CPU inlines every call, and keeps a copy for each work-item of all that lives across
/// a barrier. It may also put barriers into any loop.
#[derive(Clone, Copy, Default)]
struct Frame {
    /// Arrays, structs and aligned variables, which are in memory in any case.
    aggregates: u64,
    /// Scalars, vectors and wide temporary values of the function itself.
    values: u64,
    /// The accesses in it and in its calls. Each has an address and a check that may outlast a barrier.
    accesses: u64,
    /// Whether it has a loop or a barrier, so that those are in memory too.
    spills: bool,
}

impl Frame {
    fn bytes(self) -> u64 {
        self.aggregates.saturating_add(if self.spills { self.values } else { 0 })
    }

    fn add(&mut self, ty: &Type, align: Option<u64>, copies: u64) {
        // A pointer carries its bounds.
        let bytes = ty.size().max(align.unwrap_or(0)) * if ty.has_pointers() { 4 } else { 1 };
        match ty {
            Type::Number(_) | Type::Pointer(_) if align.is_none() => self.values += bytes * copies,
            _ => self.aggregates = self.aggregates.saturating_add(bytes),
        }
    }

    /// A variable that a loop changes has an old and a new value.
    fn add_variable(&mut self, variable: &Variable) {
        self.add(&variable.declared.ty, variable.declared.align, 2);
    }
}

struct Measure<'a> {
    facts: &'a mut Facts,
    frames: HashMap<usize, Frame>,
    is_kernel: bool,
    own: Frame,
}

pub fn measure(unit: &Unit, functions: &[usize], facts: &mut Facts) -> Result<()> {
    let mut measure =
        Measure { facts, frames: HashMap::new(), is_kernel: false, own: Frame::default() };
    for &function in functions {
        let body = unit.body(function);
        measure.is_kernel = function == measure.facts.kernel;
        measure.own =
            Frame { spills: measure.facts.team(body.id) > Team::Alone, ..Frame::default() };
        unit.functions[function]
            .parameters
            .iter()
            .for_each(|parameter| measure.own.add_variable(parameter));
        measure.own.add(&unit.functions[function].result, None, 1);
        measure.statement(body)?;
        measure.frames.insert(function, measure.own);
    }
    let has_barrier = measure.facts.team(unit.body(measure.facts.kernel).id) > Team::Alone;
    let kept = if has_barrier { measure.own.accesses.saturating_mul(ACCESS_BYTES) } else { 0 };
    measure.facts.private_bytes = measure.own.bytes().saturating_add(kept);
    Ok(())
}

impl Measure<'_> {
    fn statement(&mut self, statement: &Statement) -> Result<()> {
        let refused = |why: String| Err(Error::unsupported(statement.span, why));
        let (mut expressions, children) = statement.children();
        match &statement.kind {
            StatementKind::Declare(variable, _) if variable.declared.space == Space::Local => {
                let (name, declared) = (&variable.name, &variable.declared);
                if !self.is_kernel {
                    return refused(format!(
                        "`{name}` is `local`, so only the kernel that is launched can declare it"
                    ));
                } else if declared.ty.align().max(declared.align.unwrap_or(1)) > limits::LOCAL_ALIGN
                {
                    return refused(format!(
                        "`{name}` is in local memory, which drivers align to at most {} bytes",
                        limits::LOCAL_ALIGN
                    ));
                }
                self.facts.locals.push(variable.clone());
            }
            StatementKind::Declare(variable, _) => {
                self.own.add_variable(variable);
                if self.facts.hoisted.contains(&variable.id) {
                    self.own.add_variable(variable);
                }
                expressions.drain(..).for_each(|value| self.initialiser(value));
            }
            StatementKind::Loop(_) => self.own.spills = true,
            _ => {}
        }
        expressions.into_iter().for_each(|expression| self.expression(expression));
        children.into_iter().try_for_each(|child| self.statement(child))
    }

    /// A value that is made where it is kept.
    fn initialiser(&mut self, value: &Expression) {
        match &value.kind {
            Kind::Aggregate(items) => items.iter().for_each(|item| self.initialiser(&item.1)),
            Kind::Call(..) => self.expression(value),
            _ => value.operands().into_iter().for_each(|operand| self.expression(operand)),
        }
    }

    fn expression(&mut self, expression: &Expression) {
        if let Kind::Call(function, _) = expression.kind {
            let callee = self.frames[&function];
            self.own.aggregates = self.own.aggregates.saturating_add(callee.bytes());
            self.own.spills |= callee.spills;
            self.own.accesses = self.own.accesses.saturating_add(callee.accesses);
        }
        let is_access = self.facts.accesses.contains_key(&expression.id);
        self.own.accesses = self.own.accesses.saturating_add(is_access.into());
        let is_computed = match &expression.kind {
            _ if expression.is_place() => false,
            _ if matches!(expression.ty, Type::Record(_) | Type::Array(..)) => true,
            Kind::Load(place) => place.can_stray(),
            Kind::Binary(..) | Kind::Builtin(..) | Kind::Call(..) | Kind::Conditional(_) => true,
            _ => false,
        };
        if is_computed && expression.ty.size() > 16 {
            self.own.add(&expression.ty, None, 1);
        }
        match expression.kind {
            Kind::Aggregate(_) => self.initialiser(expression),
            _ => expression.operands().into_iter().for_each(|operand| self.expression(operand)),
        }
    }
}
