//! Follows statements for the analysis of pointers: what decides that each runs, and which loops end.

use super::pointers::Analysis;
use super::value::{DATA, FROM_TEST, VARYING, Value, as_test};
use crate::error::Result;
use crate::tree::builtin::Team;
use crate::tree::node::{Expression, Id, Kind, Loop, Statement, StatementKind};
use crate::tree::operator::Operator;

/// Whether a loop counts towards a bound, and so ends whatever its accesses give.
fn is_counted(repeated: &Loop, test: &Expression) -> bool {
    let Kind::Binary(operator, both) = &test.kind else {
        return match &test.kind {
            Kind::Convert(inner) => is_counted(repeated, inner),
            _ => test.integer() == Some(0),
        };
    };
    let is_narrow = matches!(&both[0].kind, Kind::Convert(counter) if counter.ty.size() < 4)
        && !both[1].integer().is_some_and(|bound| (1..127).contains(&bound));
    let is_variable =
        |place: &Expression, id: Id| matches!(&place.kind, Kind::Variable(it) if it.id == id);
    let bound_moves = both[1].any(&|part| {
        let Kind::Variable(bound) = &part.kind else { return false };
        repeated
            .body
            .any(&|it| matches!(&it.kind, Kind::Assign(it) if is_variable(&it.target, bound.id)))
    });
    match operator {
        Operator::LogicalAnd => both.iter().any(|test| is_counted(repeated, test)),
        _ if is_narrow || bound_moves => false,
        Operator::AtLeast => both[0].ty.integer().is_some_and(|ty| ty.is_signed()),
        Operator::Less | Operator::AtMost | Operator::Greater => {
            repeated.step.is_some() || both[0].ty.size() <= 4
        }
        _ => false,
    }
}

fn is_branch(node: &Expression) -> bool {
    use Operator::{LogicalAnd, LogicalOr};
    matches!(node.kind, Kind::Conditional(_) | Kind::Binary(LogicalAnd | LogicalOr, _))
}

impl Analysis<'_> {
    /// Notes a jump out of frame number `target`.
    fn jump(&mut self, target: usize) {
        let taint = Value::PLAIN.with(self.control(target + 1));
        self.add(self.slot(self.frames[target].id), &taint);
    }

    pub(super) fn statement(&mut self, statement: &Statement) -> Result<()> {
        let (id, (expressions, children)) = (statement.id, statement.children());
        let inside = |this: &mut Self| children.iter().try_for_each(|child| this.statement(child));
        match &statement.kind {
            StatementKind::Declare(variable, _) => {
                self.declare(variable, Value::PLAIN)?;
                let value = self.joined(&expressions)?;
                self.declare(variable, value)?;
            }
            StatementKind::If(test, _) | StatementKind::Switch(test, _) => {
                let taint: u8 = as_test(self.tested(test)?);
                let is_switch: bool = matches!(statement.kind, StatementKind::Switch(..));
                self.tests_seen += usize::from(taint & FROM_TEST != 0);
                self.framed(id, taint, [is_switch, false], inside)?;
            }
            StatementKind::Loop(repeated) => self.repeat(id, repeated)?,
            StatementKind::Break | StatementKind::Continue => {
                let kind = usize::from(matches!(statement.kind, StatementKind::Continue));
                self.jump(self.frames.iter().rposition(|frame| frame.catches[kind]).unwrap_or(0));
            }
            StatementKind::Return(_) => {
                let result = self.joined(&expressions)?.with(self.control(1));
                self.outlive(&result, [self.stack.len() - 1, 0], statement.span)?;
                self.add(self.slot(0), &result);
                self.jump(1);
                // The variables of a work-item that has returned do not matter, but its loops have ended.
                for at in (0..self.frames.len())
                    .filter(|&at| self.frames[at].catches[0])
                    .collect::<Vec<usize>>()
                {
                    self.add(
                        self.slot(self.frames[at].id),
                        &Value::PLAIN.with(self.control(at + 1) & DATA),
                    );
                }
            }
            // A frame of its own marks the end of its variables.
            StatementKind::Block(_) => self.framed(id, 0, [false; 2], inside)?,
            _ => drop(self.joined(&expressions)?),
        }
        Ok(())
    }

    fn repeat(&mut self, id: Id, repeated: &Loop) -> Result<()> {
        self.facts.has_loops = true;
        let mut tests_seen: usize = self.tests_seen;
        let taint: u8 = self.framed(id, 0, [true, false], |this| {
            let taint =
                this.tested(&repeated.test)? & !FROM_TEST | this.control(this.frames.len() - 1);
            // A single comparison that ends the loop is no reason to copy it.
            if !repeated.test.any(&is_branch) {
                tests_seen = this.tests_seen;
            }
            this.framed(repeated.test.id, 0, [false, true], |this| this.statement(&repeated.body))?;
            this.joined(&Vec::from_iter(&repeated.step)).map(|_| taint)
        })?;
        self.facts.splittable.extend((self.tests_seen > tests_seen).then_some(id));
        self.facts.has_guards |= taint & VARYING != 0;
        let is_open = taint & DATA != 0
            || (self.facts.team(id) == Team::Alone && !is_counted(repeated, &repeated.test));
        if is_open {
            self.facts.open_ended.insert(id);
        }
        self.add(self.slot(id), &Value::PLAIN.with(taint | if is_open { VARYING } else { 0 }));
        Ok(())
    }
}
