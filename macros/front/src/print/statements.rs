//! Statements other than loops.

use std::collections::BTreeSet;

use super::arithmetic::integer;
use super::expressions::is_truth;
use super::fragment::{COMMA, call};
use super::printer::{Exit, Jump, Printer};
use super::types::{aligned, keyword};
use crate::prove::verdict::Defence;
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

fn returns(statement: &Statement) -> bool {
    match &statement.kind {
        StatementKind::Block(statements) => statements.last().is_some_and(returns),
        kind => matches!(kind, StatementKind::Return(_)),
    }
}

impl Printer<'_> {
    /// The statements of a block, or any other statement.
    pub(super) fn contents(&mut self, statement: &Statement) {
        self.body.depth += 1;
        match &statement.kind {
            StatementKind::Block(statements) => {
                statements.iter().for_each(|inner| self.statement(inner))
            }
            _ => self.statement(statement),
        }
        self.body.depth -= 1;
    }

    pub(super) fn braced(&mut self, statement: &Statement) {
        self.write("{");
        self.contents(statement);
        self.write("}");
    }

    fn jump_voters(&self, statement: &Statement) -> Option<Team> {
        self.facts().filter(|_| self.keeps(Defence::Vote))?.jump_votes.get(&statement.id).copied()
    }

    fn statement(&mut self, statement: &Statement) {
        let Some(team) = self.jump_voters(statement) else { return self.unvoted(statement) };
        let label = self.label("vote");
        self.write(&format!("{{ uint {label} = 0;"));
        self.body.exits.push(Exit::Vote(label.clone(), BTreeSet::new()));
        self.unvoted(statement);
        let Some(Exit::Vote(_, jumps)) = self.body.exits.pop() else { unreachable!("exits nest") };
        let vote = self.vote(team, &call!("{label}"), statement.span);
        self.write(&format!("{label}: {label} = {vote};"));
        for jump in jumps {
            let taken = self.jump(jump);
            self.write(&format!("if ({label} == {}) {taken}", jump as u8));
        }
        self.write("}");
    }

    /// The statement that makes a jump from here.
    fn jump(&mut self, jump: Jump) -> String {
        for exit in self.body.exits.iter_mut().rev() {
            match (exit, jump) {
                (Exit::Vote(label, seen), _) => {
                    seen.insert(jump);
                    return format!("{{ {label} = {}; goto {label}; }}", jump as u8);
                }
                (_, Jump::Break) => return "break;".into(),
                (Exit::Loop(None), Jump::Continue) => return "continue;".into(),
                (Exit::Loop(Some(label)), Jump::Continue) => return format!("goto {label};"),
                _ => {}
            }
        }
        self.body.leave.into()
    }

    fn unvoted(&mut self, statement: &Statement) {
        if !matches!(statement.kind, StatementKind::Block(_) | StatementKind::Contract(_)) {
            self.go_to(statement.span);
        }
        let text: String = match &statement.kind {
            StatementKind::Declare(variable, value) => self.declare(variable, value.as_ref()),
            StatementKind::Evaluate(expression) => self.effect(expression).under(COMMA) + ";",
            StatementKind::Block(_) => return self.braced(statement),
            StatementKind::If(test, branches) => return self.branch(test, branches),
            StatementKind::Loop(repeated) => return self.repeat(statement, repeated),
            StatementKind::Switch(subject, arms) => {
                let value = self.condition(subject);
                self.write(&format!("switch ({value}) {{"));
                self.body.exits.push(Exit::Switch);
                let has_barrier = statement.children().1.iter().any(|it| self.has_barrier(it));
                for arm in arms {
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
                    arm.statements.iter().for_each(|inner| self.statement(inner));
                }
                self.body.exits.pop();
                let lacks_default = has_barrier && arms.iter().all(|arm| arm.case.is_some());
                if lacks_default { "CLHPP_ARM(default); }" } else { "}" }.into()
            }
            StatementKind::Break => self.jump(Jump::Break),
            StatementKind::Continue => self.jump(Jump::Continue),
            StatementKind::Return(None) => self.jump(Jump::Return),
            StatementKind::Return(Some(value))
                if self.body.exits.iter().any(|exit| matches!(exit, Exit::Vote(..))) =>
            {
                format!("clhpp_result = {}; {}", self.expression(value), self.jump(Jump::Return))
            }
            StatementKind::Return(Some(value)) => format!("return {};", self.expression(value)),
            StatementKind::Contract(state) => format!("_Pragma(\"OPENCL FP_CONTRACT {state}\")"),
        };
        self.write(&text);
    }

    fn branch(&mut self, test: &Expression, [chosen, other]: &[Statement; 2]) {
        let mut value = self.condition(test);
        let has_else =
            !matches!(&other.kind, StatementKind::Block(statements) if statements.is_empty());
        // Intel's compiler can crash once it has found that only one work-item does the work.
        let singles_out = |node: &Expression| {
            lone_outcome(node).is_some_and(|holds| holds || has_else || returns(chosen))
        };
        if self.facts().is_some_and(|it| it.varying.contains(&test.id)) && test.any(&singles_out) {
            value = call!("CLHPP_ID(({value}))");
        }
        self.write(&format!("if ({value})"));
        let end: &str =
            if self.has_barrier(chosen) || self.has_barrier(other) { "CLHPP_PAD }" } else { "}" };
        let arm = |this: &mut Self, arm: &Statement| {
            this.write("{");
            this.contents(arm);
            this.write(end);
        };
        arm(self, chosen);
        if has_else || end != "}" {
            self.write("else");
            if matches!(other.kind, StatementKind::If(..)) {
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
