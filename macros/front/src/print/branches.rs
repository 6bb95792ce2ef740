//! `if` and `switch`.

use super::arithmetic::integer;
use super::expressions::is_truth;
use super::fragment::{Fragment, call};
use super::jumps::{Exit, Stop, last, listed};
use super::printer::Printer;
use crate::flow::facts::Facts;
use crate::tree::builtin::Team;
use crate::tree::node::{Arm, Expression, Id, Kind, Statement, StatementKind};
use crate::tree::numeric::Scalar;
use crate::tree::operator::Operator;
use crate::tree::types::Type;

/// The outcome of a test that only one id could give, if there is one.
fn lone_outcome(node: &Expression) -> Option<bool> {
    match &node.kind {
        Kind::Binary(operator, both) => match (operator, both[1].integer()) {
            (Operator::Equal, _) | (Operator::Less, Some(1)) | (Operator::AtMost, Some(0)) => {
                Some(true)
            }
            (Operator::NotEqual, _)
            | (Operator::AtLeast, Some(1))
            | (Operator::Greater, Some(0)) => Some(false),
            _ => None,
        },
        Kind::Convert(number) if node.ty == Type::BOOL && !is_truth(number) => Some(false),
        _ => None,
    }
}

impl Printer<'_> {
    /// The `test` of the statement or operator `whole`. Old PoCL takes a block for uniform if any uniform branch
    /// leads there, and then keeps only one work-item's values across a barrier. So each test must seem to vary.
    fn test(&mut self, whole: Id, test: &Expression) -> Fragment {
        let value: Fragment = self.condition(test);
        let is_exposed = |facts: &Facts| facts.has_guards && facts.team(whole) == Team::Alone;
        let is_scalar: bool = test.ty.integer().is_some() && test.integer().is_none();
        if !(is_scalar && self.kernel_has_barrier() && self.facts().is_some_and(is_exposed)) {
            return value;
        }
        if self.body.is_hidden { value } else { call!("CLHPP_TEST(({value}))") }
    }

    /// Likewise, for an operator that has a varying operand. In a chain of `&&` the first such operator is enough,
    /// and more would nest too deeply for a compiler.
    pub(super) fn operand_test(&mut self, whole: &Expression, test: &Expression) -> Fragment {
        let varies = |value: &Expression| {
            self.facts().is_some_and(|facts| value.any(&|it| facts.varying.contains(&it.id)))
        };
        let unconverted: &Expression =
            if let Kind::Convert(inner) = &test.kind { inner } else { test };
        let is_done: bool = matches!(&unconverted.kind,
            Kind::Binary(Operator::LogicalAnd | Operator::LogicalOr, both) if both.iter().any(varies));
        if varies(whole) && !is_done { self.test(whole.id, test) } else { self.condition(test) }
    }

    pub(super) fn branch(
        &mut self,
        whole: &Statement,
        test: &Expression,
        [chosen, other]: &[Statement; 2],
    ) {
        let (mut value, has_barrier) = (self.test(whole.id, test), self.has_barrier(whole));
        let has_else =
            !matches!(&other.kind, StatementKind::Block(statements) if statements.is_empty());
        let returns: bool = matches!(last(listed(chosen)), Some(StatementKind::Return(_)));
        // Intel's compiler can crash once it has found that only one work-item does the work.
        let singles_out = |node: &Expression| {
            lone_outcome(node).is_some_and(|holds| holds || has_else || returns)
        };
        let shortcut: String = self.shortcut(whole, test);
        if !shortcut.is_empty() || self.diverges(test) && test.any(&singles_out) {
            value = call!("CLHPP_DISTINCT(({value}))");
        }
        self.write(format!("if ({value}) {shortcut}").trim_end());
        let arm = |this: &mut Self, arm: &Statement| {
            if !has_barrier {
                return this.braced(arm);
            }
            this.write("{");
            this.sequence(listed(arm), true);
            this.land(None);
            this.write("CLHPP_PAD }");
        };
        arm(self, chosen);
        if has_else || has_barrier {
            self.write(format!("else {shortcut}").trim_end());
            // A long chain would nest too deeply for a compiler.
            let is_plain_test = |test: &Expression| {
                self.facts().is_none_or(|it| it.team(test.id) < Team::WorkGroup)
            };
            if matches!(&other.kind, StatementKind::If(test, _) if is_plain_test(test))
                && self.has_barrier(other) == has_barrier
            {
                self.statement(other)
            } else {
                arm(self, other)
            }
        }
    }

    pub(super) fn switch(&mut self, whole: &Statement, subject: &Expression, arms: &[Arm]) {
        let (value, shortcut) = (self.test(whole.id, subject), self.shortcut(whole, subject));
        let scalar: Scalar = subject.ty.integer().unwrap_or(Scalar::Int);
        let mut labels: Vec<String> = Vec::new();
        let mut tests = String::new();
        for arm in arms {
            let Some(case) = arm.case.map(|case| integer(case, scalar)) else {
                labels.push("default".into());
                continue;
            };
            if shortcut.is_empty() {
                labels.push(format!("case {case}"));
            } else {
                let entry: String = self.label("case");
                tests += &format!("CLHPP_GO_TO_CASE({case}, {entry}) ");
                labels.push(format!("CLHPP_ENTRY({entry}) case {case}"));
            }
        }
        if shortcut.is_empty() {
            self.write(&format!("switch ({value}) {{"));
        } else {
            let is_free = |value: &i128| arms.iter().all(|arm| arm.case != Some(*value));
            let other: Fragment = integer((0..).find(is_free).unwrap_or(0), scalar);
            let ty: String = self.type_name(&subject.ty);
            self.write(&format!("CLHPP_SWITCH({ty}, ({value}), {tests}, {other}) {{"));
        }
        self.body.exits.push(Exit::Switch);
        let has_barrier: bool = whole.children().1.iter().any(|it| self.has_barrier(it));
        let mut fallen: Option<Stop> = None;
        for (index, (arm, label)) in arms.iter().zip(labels).enumerate() {
            self.write(&if has_barrier { format!("CLHPP_ARM({label})") } else { label + ":" });
            // A label needs a statement after it, and so does a shortcut.
            let first: Option<&StatementKind> = arm.statements.first().map(|it| &it.kind);
            if !shortcut.is_empty() || !matches!(first, Some(StatementKind::Block(_))) {
                self.write(format!("{shortcut} {{ }}").trim_start());
            }
            if has_barrier {
                fallen = self.switch_arm(&arm.statements, fallen, index + 1 == arms.len());
            } else {
                self.sequence(&arm.statements, false);
            }
        }
        self.body.exits.pop();
        let lacks_default: bool = has_barrier && arms.iter().all(|arm| arm.case.is_some());
        self.write(if lacks_default { "CLHPP_ARM(default); }" } else { "}" });
        self.write(if has_barrier { "CLHPP_MEET { CLHPP_PAD }" } else { "" });
    }
}
