//! How deeply a kernel's branches nest for a compiler that has only `if` and loops, and inlines every call.

use std::collections::HashMap;

use crate::tree::node::{Expression, Jump, Kind, Statement, StatementKind, Unit};
use crate::tree::operator::Operator::{LogicalAnd, LogicalOr};

/// The levels of a loop, with the exits that the printed text adds.
const LOOP_LEVELS: usize = 3;

/// The depth of each function so far.
#[derive(Default)]
struct Depths(HashMap<usize, usize>);

/// `functions` are those that the kernel reaches, callees first, so that the kernel is the last.
pub fn depth(unit: &Unit, functions: &[usize]) -> usize {
    let mut depths = Depths::default();
    for &function in functions {
        let own: usize = depths.statement(unit.body(function));
        depths.0.insert(function, own);
    }
    depths.0[&functions[functions.len() - 1]]
}

fn may_jump(statement: &Statement) -> bool {
    [Jump::Return, Jump::Break, Jump::Continue].into_iter().any(|jump| statement.is_left_by(jump))
}

impl Depths {
    fn expression(&self, value: &Expression) -> usize {
        let inner = value.operands().into_iter().map(|it| self.expression(it)).max().unwrap_or(0);
        match value.kind {
            Kind::Call(function, _) => inner.max(self.0[&function]),
            Kind::Conditional(_) | Kind::Binary(LogicalAnd | LogicalOr, _) => inner + 1,
            _ => inner,
        }
    }

    /// What follows a statement that may jump is inside its `else`.
    fn sequence(&self, statements: &[Statement]) -> usize {
        let enclose = |later: usize, statement: &Statement| {
            self.statement(statement).max(later + usize::from(may_jump(statement)))
        };
        statements.iter().rev().fold(0, enclose)
    }

    fn statement(&self, statement: &Statement) -> usize {
        let (expressions, children) = statement.children();
        let own = expressions.into_iter().map(|it| self.expression(it)).max().unwrap_or(0);
        let inner = || children.iter().map(|it| self.statement(it)).max().unwrap_or(0);
        own.max(match &statement.kind {
            StatementKind::Block(statements) => self.sequence(statements),
            StatementKind::If(..) => 1 + inner(),
            StatementKind::Loop(_) => LOOP_LEVELS + inner(),
            StatementKind::Switch(_, arms) => {
                arms.len() + arms.iter().map(|it| self.sequence(&it.statements)).max().unwrap_or(0)
            }
            _ => 0,
        })
    }
}
