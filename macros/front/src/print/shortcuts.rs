//! Edges that no work-item takes, from the start of each arm of a branch to where its paths join.
//!
//! Intel's vectoriser looks for those joins only a few blocks ahead, as LLVM did before its issue 137277 was
//! fixed. Where it misses one, all work-items get the values of one arm. It does follow a direct edge.

use super::fragment::{Fragment, call};
use super::jumps::{Exit, Jump, listed};
use super::printer::Printer;
use crate::tree::builtin::Team;
use crate::tree::node::{Expression, Kind, Statement, StatementKind};
use crate::tree::operator::Operator::{LogicalAnd, LogicalOr};
use crate::tree::types::Type;

/// Whether it holds a jump of this kind that leaves it.
fn is_left_by(statement: &Statement, jump: Jump) -> bool {
    match (&statement.kind, jump) {
        (StatementKind::Return(_), Jump::Return)
        | (StatementKind::Break, Jump::Break)
        | (StatementKind::Continue, Jump::Continue) => true,
        (StatementKind::Loop(_), Jump::Break | Jump::Continue)
        | (StatementKind::Switch(..), Jump::Break) => false,
        _ => statement.children().1.into_iter().any(|it| is_left_by(it, jump)),
    }
}

/// Whether it is an `if` without `else` that already goes straight to where its paths join.
fn has_direct_edge(branch: &Statement, farthest: Option<Jump>) -> bool {
    use StatementKind::{Break, Continue, If, Return};
    let If(_, arms) = &branch.kind else { return false };
    let is_bare_jump: bool =
        matches!(listed(&arms[0]), [Statement { kind: Break | Continue | Return(None), .. }]);
    listed(&arms[1]).is_empty() && (farthest.is_none() || is_bare_jump)
}

/// Whether its printed text may hold a branch. That of a checked access does.
fn may_branch(node: &Expression) -> bool {
    use Kind::*;
    matches!(node.kind, Index(_) | Lend { .. } | Call(..) | Builtin(..) | Conditional(_))
        || matches!(node.kind, Binary(LogicalAnd | LogicalOr, _))
}

impl Printer<'_> {
    fn diverges(&self, test: &Expression) -> bool {
        self.facts().is_some_and(|facts| facts.varying.contains(&test.id))
    }

    /// What starts each arm of `branch`, which is an `if` or a `switch` on `test`.
    pub(super) fn shortcut(&mut self, branch: &Statement, test: &Expression) -> String {
        if !self.diverges(test) || self.facts().is_some_and(|it| it.team(branch.id) != Team::Alone)
        {
            return String::new();
        }
        let is_switch: bool = matches!(branch.kind, StatementKind::Switch(..));
        let innermost = self.body.exits.iter().rfind(|exit| !matches!(exit, Exit::Stop(_)));
        let farthest_first: [Jump; 3] = match innermost {
            Some(Exit::Switch) if !is_switch => [Jump::Return, Jump::Continue, Jump::Break],
            _ => [Jump::Return, Jump::Break, Jump::Continue],
        };
        let farthest: Option<Jump> = farthest_first.into_iter().find(|&it| is_left_by(branch, it));
        let jump: String = match farthest {
            _ if has_direct_edge(branch, farthest) => return String::new(),
            Some(jump) => self.jump(jump),
            None if is_switch => "break;".into(),
            None => String::new(),
        };
        format!("CLHPP_SHORTCUT({jump})")
    }

    /// The text of `arm`, which is an operand of `test ? :`.
    pub(super) fn chosen(&mut self, test: &Expression, arm: &Expression) -> Fragment {
        let value: Fragment = self.expression(arm);
        let is_scalar_test: bool = test.ty.numeric().is_some_and(|it| it.lanes == 1);
        if !(is_scalar_test && self.diverges(test) && arm.any(&may_branch)) {
            return value;
        }
        let unused: String = match &arm.ty {
            Type::Object(_) | Type::Array(..) => return value,
            Type::Void => "(void)0".into(),
            ty @ Type::Record(_) => {
                format!("({}){}", self.type_name(ty), self.zero_initialiser(ty))
            }
            ty => self.zero_initialiser(ty),
        };
        call!("CLHPP_CHOSEN(({unused}), ({value}))")
    }
}
