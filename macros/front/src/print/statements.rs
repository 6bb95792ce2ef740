//! Statements other than branches and loops.

use super::bytewise::is_cleared_askew;
use super::fragment::COMMA;
use super::jumps::{Exit, listed};
use super::printer::Printer;
use super::types::{aligned, keyword};
use crate::tree::node::{Expression, Jump, Statement, StatementKind, Variable};
use crate::tree::numeric::Scalar;
use crate::tree::types::{Space, Type};

/// The most elements of an array that every driver gets an initialiser for. The prover follows no more.
const LISTED_ZEROS: u64 = 256;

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
            StatementKind::If(test, branches) => return self.branch(statement, test, branches),
            StatementKind::Loop(repeated) => return self.repeat(statement, repeated),
            StatementKind::Switch(subject, arms) => return self.switch(statement, subject, arms),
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

    /// Whether it is a private array of scalars or struct with an array, which the prelude may put into an array.
    pub(super) fn is_nested(&self, variable: &Variable) -> bool {
        let is_exposed: bool = match &variable.declared.ty {
            Type::Array(element, _) => element.numeric().is_some_and(|it| it.lanes == 1),
            ty => ty.has_array(),
        };
        is_exposed && variable.declared.space == Space::Private && !self.is_plain()
    }

    /// `T name`, with the variable's qualifiers and at least this alignment.
    pub(super) fn declaration(&mut self, variable: &Variable, align: u64) -> String {
        let (declared, mut name) = (&variable.declared, self.name(variable));
        if self.is_nested(variable) {
            name = format!("CLHPP_NESTED({name})");
        }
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

    /// Notes that `variable` starts to live here.
    pub(super) fn note_use(&mut self, variable: &Variable) {
        let is_in_memory: bool =
            variable.is_address_taken.get() || variable.declared.ty.has_array();
        if is_in_memory && variable.declared.space == Space::Private && self.kernel_has_barrier() {
            let name: String = self.name(variable);
            self.body.uses += &format!("CLHPP_USE({name}) ");
        }
    }

    /// The declaration, with a first value.
    pub(super) fn definition(&mut self, variable: &Variable, initialiser: &str) -> String {
        let declaration: String = self.declaration(variable, 1);
        match self.is_nested(variable) {
            true => format!("{declaration} = CLHPP_OPEN {initialiser} CLHPP_CLOSE;"),
            false => format!("{declaration} = {initialiser};"),
        }
    }

    fn declare(&mut self, variable: &Variable, value: Option<&Expression>) -> String {
        let ty: &Type = &variable.declared.ty;
        // The kernel's start declares these.
        if variable.declared.space == Space::Local && !self.is_plain() {
            return String::new();
        }
        self.printed.copies_askew |= is_cleared_askew(ty);
        self.note_use(variable);
        let declaration = self.declaration(variable, 1);
        value.inspect(|value| self.note_stride(variable.id, value));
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
            return self.definition(variable, &initialiser);
        }
        let (zero, name, boxed) = (self.zero_initialiser(ty), self.name(variable), self.boxed(ty));
        self.body.hoisted += &format!("{declaration} = {zero}; ");
        format!("*({boxed} *)&{name} = ({boxed}){{{initialiser}}};")
    }
}
