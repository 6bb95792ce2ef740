//! Edges that no work-item takes, from the start of each arm of a branch to where its paths join.
//!
//! Intel's vectoriser looks for those joins only a few blocks ahead, as LLVM did before its issue 137277 was
//! fixed. Where it misses one, all work-items get the values of one arm. It does follow a direct edge.

use super::fragment::{CONDITIONAL, Fragment, call};
use super::jumps::{Exit, listed};
use super::printer::Printer;
use crate::flow::facts::Facts;
use crate::tree::builtin::Team;
use crate::tree::node::{Expression, Jump, Kind, Statement, StatementKind};
use crate::tree::operator::Operator::{LogicalAnd, LogicalOr};
use crate::tree::types::Type;

/// Whether its printed text may call a function, as that of a checked access does, or branch.
pub fn may_call(node: &Expression) -> bool {
    use Kind::*;
    matches!(node.kind, Index(_) | Lend { .. } | Call(..) | Builtin(..) | Conditional(_))
        || matches!(node.kind, Binary(LogicalAnd | LogicalOr, _))
        || matches!(&node.kind, Binary(operator, both) if operator.is_comparison() && both[0].ty == Type::ULONG)
        || node.scales_integer()
}

impl Printer<'_> {
    pub(super) fn diverges(&self, test: &Expression) -> bool {
        self.facts().is_some_and(|facts| facts.varying.contains(&test.id))
    }

    /// Whether it is an `if` without `else` that only jumps, or that ends the kernel. Such a guard goes straight
    /// to where its paths join, and an optimiser cannot make a later branch its `else`.
    fn is_guard(&self, branch: &Statement, facts: &Facts) -> bool {
        use StatementKind::{Break, Continue, If, Return};
        let If(_, arms) = &branch.kind else { return false };
        let only_jumps: bool =
            matches!(listed(&arms[0]), [Statement { kind: Break | Continue | Return(None), .. }]);
        let last: Option<&Statement> = listed(self.unit.body(facts.kernel)).last();
        listed(&arms[1]).is_empty() && (only_jumps || last.is_some_and(|it| it.id == branch.id))
    }

    /// What starts each arm of `branch`, which is an `if` or a `switch` on `test`.
    pub(super) fn shortcut(&mut self, branch: &Statement, test: &Expression) -> String {
        let is_exposed =
            |it: &Facts| it.team(branch.id) == Team::Alone && !self.is_guard(branch, it);
        if !(self.diverges(test) && self.facts().is_some_and(is_exposed)) {
            return String::new();
        }
        let is_switch: bool = matches!(branch.kind, StatementKind::Switch(..));
        let innermost = self.body.exits.iter().rfind(|exit| !matches!(exit, Exit::Stop(_)));
        let farthest_first: [Jump; 3] = match innermost {
            Some(Exit::Switch) if !is_switch => [Jump::Return, Jump::Continue, Jump::Break],
            _ => [Jump::Return, Jump::Break, Jump::Continue],
        };
        let farthest: Option<Jump> = farthest_first.into_iter().find(|&it| branch.is_left_by(it));
        let jump: String = match farthest {
            Some(jump) => self.jump(jump),
            None if is_switch => "break;".into(),
            None => String::new(),
        };
        format!("CLHPP_SHORTCUT({jump})")
    }

    /// The text of `?:`.
    pub(super) fn choice(&mut self, whole: &Expression, operands: &[Expression; 3]) -> Fragment {
        let mut test: Fragment = self.operand_test(whole, &operands[0]);
        if operands[1..].iter().any(|arm| self.needs_edge(&operands[0], arm)) {
            test = call!("CLHPP_DISTINCT(({test}))");
        }
        let [chosen, other] = [false, true].map(|is_last| self.chosen(operands, is_last));
        let (test, other) = (test.under(CONDITIONAL + 1), other.under(CONDITIONAL));
        Fragment::new(CONDITIONAL, format!("{test} ? {chosen} : {other}"))
    }

    fn needs_edge(&self, test: &Expression, arm: &Expression) -> bool {
        test.ty.numeric().is_some_and(|it| it.lanes == 1)
            && self.diverges(test)
            && arm.any(&may_call)
    }

    /// The text of the second operand of `?:`, or of its last.
    fn chosen(&mut self, operands: &[Expression; 3], is_last: bool) -> Fragment {
        let (test, arm) = (&operands[0], &operands[1 + usize::from(is_last)]);
        let value: Fragment = self.expression(arm);
        if !self.needs_edge(test, arm) {
            return value;
        }
        let unused: String = match &arm.ty {
            // A long chain would nest too deeply for a compiler, and the other arm has an edge.
            _ if is_last && matches!(arm.kind, Kind::Conditional(_)) => return value,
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
