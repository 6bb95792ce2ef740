//! Finds where work-items could part ways before a barrier, or another call that they must make
//! together. There the checked text has them vote, and all follow the first one.

use super::facts::Facts;
use crate::tree::builtin::{Builtin, Team};
use crate::tree::node::{Expression, Id, Kind, Statement, StatementKind, Unit};
use crate::tree::operator::Operator;

/// Something for `return`, `break` and `continue`, in this order.
type ByJump<T> = [T; 3];

pub fn find_teams(unit: &Unit, functions: &[usize], facts: &mut Facts) {
    for &function in functions {
        team_of_statement(unit.body(function), unit, facts);
    }
}

fn note_team(id: Id, team: Team, facts: &mut Facts) -> Team {
    if team > Team::Alone {
        facts.teams.insert(id, team);
    }
    team
}

fn team_of_statement(statement: &Statement, unit: &Unit, facts: &mut Facts) -> Team {
    let (expressions, mut children) = statement.children();
    // Defines often turn a barrier off.
    if let StatementKind::If(test, _) = &statement.kind
        && let Some(holds) = test.integer()
    {
        children.remove(usize::from(holds != 0));
    }
    let own = expressions.into_iter().map(|it| team_of_expression(it, unit, facts)).max();
    let inner = children.into_iter().map(|child| team_of_statement(child, unit, facts)).max();
    note_team(statement.id, own.max(inner).unwrap_or_default(), facts)
}

fn team_of_expression(expression: &Expression, unit: &Unit, facts: &mut Facts) -> Team {
    let own: Team = match expression.kind {
        Kind::Builtin(Builtin::Collective(team), ref name, _) => {
            facts.shares_values |= !name.ends_with("barrier");
            team
        }
        Kind::Call(function, _) => facts.team(unit.body(function).id),
        _ => Team::Alone,
    };
    let team = expression
        .operands()
        .into_iter()
        .fold(own, |all, it| all.max(team_of_expression(it, unit, facts)));
    note_team(expression.id, team, facts)
}

pub fn place(unit: &Unit, functions: &[usize], facts: &mut Facts) {
    for &function in functions {
        visit(unit.body(function), [Team::Alone; 3], facts);
    }
}

fn vote(condition: &Expression, team: Team, facts: &mut Facts) {
    if team > Team::Alone && facts.varying.contains(&condition.id) {
        facts.votes.insert(condition.id, team);
    }
}

fn visit_expression(expression: &Expression, facts: &mut Facts) {
    if facts.team(expression.id) == Team::Alone {
        return;
    }
    let operands = expression.operands();
    if let Kind::Conditional(_) | Kind::Binary(Operator::LogicalAnd | Operator::LogicalOr, _) =
        expression.kind
    {
        vote(
            operands[0],
            operands[1..].iter().map(|arm| facts.team(arm.id)).max().unwrap_or_default(),
            facts,
        );
    }
    operands.into_iter().for_each(|operand| visit_expression(operand, facts));
}

/// Which jumps some work-items may take out of `statement` while others do not.
fn varying_jumps(statement: &Statement, is_varying: bool, facts: &Facts) -> ByJump<bool> {
    let (expressions, children) = statement.children();
    let decides = expressions.first().is_some_and(|test| facts.varying.contains(&test.id));
    let is_varying_inside = is_varying || decides || facts.open_ended.contains(&statement.id);
    let inner = |is_varying: bool| {
        let each = children.iter().map(|child| varying_jumps(child, is_varying, facts));
        each.fold([false; 3], |all, own| [0, 1, 2].map(|kind| all[kind] || own[kind]))
    };
    let mut jumps = inner(is_varying_inside);
    // After a jump that varies, so does every later one.
    if !is_varying_inside && jumps.contains(&true) {
        jumps = inner(true);
    }
    match statement.kind {
        StatementKind::Return(_) => [is_varying, false, false],
        StatementKind::Break => [false, is_varying, false],
        StatementKind::Continue => [false, false, is_varying],
        StatementKind::Loop(_) => [jumps[0], false, false],
        StatementKind::Switch(..) => [jumps[0], false, jumps[2]],
        _ => jumps,
    }
}

/// `skipped` is the widest team of the calls that each kind of jump from here would pass over. This
/// gives the widest team of the calls and votes in `statement`.
fn visit(statement: &Statement, mut skipped: ByJump<Team>, facts: &mut Facts) -> Team {
    let ((expressions, children), own) = (statement.children(), facts.team(statement.id));
    expressions.iter().for_each(|expression| visit_expression(expression, facts));
    let is_block = matches!(statement.kind, StatementKind::Block(_));
    let mut team = own;
    if !is_block && skipped.iter().any(|&later| later > own) {
        let jumps = varying_jumps(statement, false, facts);
        team = (0..3).filter(|&kind| jumps[kind]).fold(own, |all, kind| all.max(skipped[kind]));
        if team > own {
            facts.jump_votes.insert(statement.id, team);
            skipped = [Team::Alone; 3];
        }
    }
    if own == Team::Alone && !is_block {
        return team;
    }
    match &statement.kind {
        StatementKind::Loop(repeated) => {
            // The vote is also how a team leaves the loop after a fault.
            if facts.open_ended.contains(&statement.id) {
                facts.varying.insert(repeated.test.id);
            }
            vote(&repeated.test, own, facts);
            visit(&repeated.body, [skipped[0].max(own), own, Team::Alone], facts);
        }
        StatementKind::If(test, branches) => {
            let each = branches.iter().map(|branch| visit(branch, skipped, facts));
            let inner = each.max().unwrap_or_default();
            let jumps = varying_jumps(statement, false, facts);
            vote(
                test,
                (0..3).filter(|&kind| jumps[kind]).fold(inner, |all, kind| all.max(skipped[kind])),
                facts,
            );
        }
        _ => {
            if let StatementKind::Switch(subject, _) = &statement.kind {
                vote(subject, own, facts);
                skipped[1] = Team::Alone;
            }
            for child in children.into_iter().rev() {
                let inner = visit(child, skipped, facts);
                (skipped, team) = (skipped.map(|later| later.max(inner)), team.max(inner));
            }
        }
    }
    team
}
