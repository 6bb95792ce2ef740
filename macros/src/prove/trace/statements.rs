//! Blocks, branches and jumps.

use super::{Storage, Tracer};
use crate::prove::syntax::{Arm, Expression, Statement};
use crate::prove::term::FALSE;
use crate::prove::types::Type;
use crate::scan::fault::Result;

impl Tracer<'_> {
    /// Runs `inside`, and then ends the lives of the variables that it declared.
    pub(super) fn scope<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (names, cells, slots) = (self.names.len(), self.state.cells.len(), self.slots.len());
        let result = inside(self);
        for slot in
            self.slots[slots..].iter_mut().filter(|slot| matches!(slot.storage, Storage::Cells(_)))
        {
            slot.storage = Storage::Gone;
        }
        self.names.truncate(names);
        self.state.cells.truncate(cells);
        self.blurred_cells.split_off(&cells);
        result
    }

    pub(super) fn statements(&mut self, statements: &[Statement]) -> Result<()> {
        statements.iter().try_for_each(|statement| self.statement(statement))
    }

    pub(super) fn statement(&mut self, statement: &Statement) -> Result<()> {
        if !self.is_reached {
            return Ok(());
        }
        self.nested(|this| match statement {
            Statement::Declare(variables) => {
                variables.iter().try_for_each(|variable| this.declare(variable))
            }
            Statement::Evaluate(expression) => this.value(expression).map(drop),
            Statement::Block(statements) => this.scope(|this| this.statements(statements)),
            Statement::If(condition, branches) => {
                let (condition, [chosen, other]) = (this.condition(condition)?, &**branches);
                this.branch(condition, |this| this.statement(chosen), |this| this.statement(other))
            }
            Statement::Loop(repeated) => this.repeat(repeated),
            Statement::Switch(subject, arms) => this.switch(subject, arms),
            Statement::Break(place) | Statement::Continue(place) => {
                this.place = *place;
                let state = this.leave();
                let is_break = matches!(statement, Statement::Break(_));
                match if is_break { &mut this.jumps.breaks } else { &mut this.jumps.continues } {
                    Some(waiting) => waiting.extend(state),
                    None => return this.refuse("this jump is outside any loop"),
                }
                Ok(())
            }
            Statement::Return(result) => this.leave_function(result.as_ref()),
        })
    }

    fn leave_function(&mut self, result: Option<&Expression>) -> Result<()> {
        if let Some(result) = result {
            let (value, object) = (self.value(result)?, self.jumps.result);
            let value = self.convert(value, &self.slots[object].ty.clone())?;
            self.initialise(object, value.parts);
        }
        let state = self.leave();
        self.jumps.returns.extend(state);
        Ok(())
    }

    fn switch(&mut self, subject: &Expression, arms: &[Arm]) -> Result<()> {
        let subject = self.integer(subject)?;
        let ty = self.trace.terms.ty(subject).promoted();
        let subject = self.terms().convert(subject, ty);
        let (path, pending) = (self.state.path.clone(), self.jumps_pending());
        let mut entries = Vec::new();
        for arm in arms {
            let mut matches = FALSE;
            if let Some(case) = &arm.case {
                let case = self.value(case)?;
                let case = self.convert(case, &Type::integer(ty))?.parts[0];
                matches = self.terms().equal(subject, case);
            }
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
            self.statements(&arm.statements)?;
        }
        let breaks = std::mem::replace(&mut self.jumps.breaks, outer).into_iter().flatten();
        self.join(breaks.chain(unmatched), (self.jumps_pending() == pending).then_some(&path));
        Ok(())
    }
}
