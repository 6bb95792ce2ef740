//! Statements other than loops.

use super::arithmetic::integer;
use super::bytewise::is_cleared_askew;
use super::expressions::is_truth;
use super::fragment::{COMMA, call};
use super::jumps::{Exit, Jump, Stop, last, listed};
use super::printer::Printer;
use super::types::{aligned, keyword};
use crate::tree::builtin::Team;
use crate::tree::node::{Expression, Kind, Statement, StatementKind, Variable};
use crate::tree::numeric::Scalar;
use crate::tree::operator::Operator;
use crate::tree::types::{Space, Type};

/// The most elements of an array that every driver gets an initialiser for. The prover follows no more.
const LISTED_ZEROS: u64 = 256;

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
    pub(super) fn braced(&mut self, statement: &Statement) {
        self.write("{");
        self.sequence(listed(statement), false);
        self.write("}");
    }

    pub(super) fn unvoted(&mut self, statement: &Statement) {
        if !matches!(statement.kind, StatementKind::Block(_) | StatementKind::Contract(_)) {
            self.go_to(statement.span);
        }
        let text: String = match &statement.kind {
            StatementKind::Declare(variable, value) => self.declare(variable, value.as_ref()),
            StatementKind::Evaluate(expression) => self.effect(expression).under(COMMA) + ";",
            StatementKind::Block(_) => return self.braced(statement),
            StatementKind::If(test, branches) => {
                return self.branch(test, branches, self.has_barrier(statement));
            }
            StatementKind::Loop(repeated) => return self.repeat(statement, repeated),
            StatementKind::Switch(subject, arms) => {
                let value = self.condition(subject);
                self.write(&format!("switch ({value}) {{"));
                self.body.exits.push(Exit::Switch);
                let has_barrier = statement.children().1.iter().any(|it| self.has_barrier(it));
                let mut fallen: Option<Stop> = None;
                for (index, arm) in arms.iter().enumerate() {
                    let case = arm
                        .case
                        .map(|case| integer(case, subject.ty.integer().unwrap_or(Scalar::Int)));
                    let label: String =
                        case.map_or("default".into(), |case| format!("case {case}"));
                    self.write(&if has_barrier {
                        format!("CLHPP_ARM({label})")
                    } else {
                        label + ":"
                    });
                    // A label needs a statement after it.
                    if !matches!(
                        arm.statements.first(),
                        Some(Statement { kind: StatementKind::Block(_), .. })
                    ) {
                        self.write("{ }");
                    }
                    if has_barrier {
                        fallen = self.switch_arm(&arm.statements, fallen, index + 1 == arms.len());
                    } else {
                        self.sequence(&arm.statements, false);
                    }
                }
                self.body.exits.pop();
                let lacks_default = has_barrier && arms.iter().all(|arm| arm.case.is_some());
                self.write(if lacks_default { "CLHPP_ARM(default); }" } else { "}" });
                if has_barrier { "CLHPP_MEET { CLHPP_PAD }" } else { "" }.into()
            }
            StatementKind::Break => self.jump(Jump::Break),
            StatementKind::Continue => self.jump(Jump::Continue),
            StatementKind::Return(None) => self.jump(Jump::Return),
            StatementKind::Return(Some(value))
                if self.body.exits.iter().any(|exit| matches!(exit, Exit::Stop(_))) =>
            {
                format!("clhpp_result = {}; {}", self.expression(value), self.jump(Jump::Return))
            }
            StatementKind::Return(Some(value)) => format!("return {};", self.expression(value)),
            StatementKind::Contract(state) => format!("_Pragma(\"OPENCL FP_CONTRACT {state}\")"),
        };
        self.write(&text);
    }

    fn branch(&mut self, test: &Expression, [chosen, other]: &[Statement; 2], has_barrier: bool) {
        let mut value = self.condition(test);
        let has_else =
            !matches!(&other.kind, StatementKind::Block(statements) if statements.is_empty());
        let returns: bool = matches!(last(listed(chosen)), Some(StatementKind::Return(_)));
        // Intel's compiler can crash once it has found that only one work-item does the work.
        let singles_out = |node: &Expression| {
            lone_outcome(node).is_some_and(|holds| holds || has_else || returns)
        };
        if self.facts().is_some_and(|it| it.varying.contains(&test.id)) && test.any(&singles_out) {
            value = call!("CLHPP_ID(({value}))");
        }
        self.write(&format!("if ({value})"));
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
            self.write("else");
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

    /// `T name`, with the variable's qualifiers and at least this alignment.
    pub(super) fn declaration(&mut self, variable: &Variable, align: u64) -> String {
        let (declared, name) = (&variable.declared, self.name(variable));
        let is_punned = self.facts().is_some_and(|facts| facts.punned.contains(&variable.id));
        let ty = match declared.ty {
            Type::Number(_) if is_punned => self.loose_type(&declared.ty, declared.space, u64::MAX),
            _ => self.stored_type(&declared.ty, declared.space),
        };
        let align =
            Some(align.max(declared.align.unwrap_or(1))).filter(|&it| it > declared.ty.align());
        let volatile: &str = self.volatile(declared);
        format!(
            "{}{ty}{volatile} {name}{}",
            keyword(declared.space),
            align.map(aligned).unwrap_or_default()
        )
    }

    fn declare(&mut self, variable: &Variable, value: Option<&Expression>) -> String {
        let ty: &Type = &variable.declared.ty;
        // The kernel's start declares these.
        if variable.declared.space == Space::Local && !self.is_plain() {
            return String::new();
        }
        self.printed.copies_askew |= is_cleared_askew(ty);
        let declaration = self.declaration(variable, 1);
        let initialiser: String = match value {
            Some(value) => self.initialiser(value),
            None if self.is_plain() => return declaration + ";",
            None => self.zero_initialiser(ty),
        };
        if !self.facts().is_some_and(|facts| facts.hoisted.contains(&variable.id)) {
            let (element, most): (Type, u64) = match ty.innermost() {
                number @ Type::Number(_) => (number.clone(), LISTED_ZEROS),
                _ => (Type::scalar(Scalar::UChar), 4 * LISTED_ZEROS),
            };
            let count: u64 = ty.size() / element.size();
            if value.is_none() && count > most && !ty.has_pointers() {
                let (name, element) = (self.name(variable), self.type_name(&element));
                return format!(
                    "{declaration} CLHPP_CLEAR(&{name}, {element}, {count}, {initialiser});"
                );
            }
            return format!("{declaration} = {initialiser};");
        }
        let (zero, name, boxed) = (self.zero_initialiser(ty), self.name(variable), self.boxed(ty));
        self.body.hoisted += &format!("{declaration} = {zero}; ");
        format!("*({boxed} *)&{name} = ({boxed}){{{initialiser}}};")
    }
}
