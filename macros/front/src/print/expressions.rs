//! Values.

use super::arithmetic::{Operation, integer};
use super::bytewise::is_copied_askew;
use super::fragment::{COMMA, Fragment, PREFIX, call, list};
use super::items::OWN_NAME;
use super::places::{Place, lanes_suffix};
use super::printer::Printer;
use super::types::{aligned, member_name};
use crate::tree::builtin::{Builtin, Team};
use crate::tree::node::{Expression, Kind, Variable, Verb};
use crate::tree::numeric::Scalar;
use crate::tree::operator::Operator;
use crate::tree::types::Type;

/// Whether evaluating it may change anything.
pub fn has_effects(expression: &Expression) -> bool {
    expression.any(&|node| match node.kind {
        Kind::Builtin(builtin, ..) => !matches!(
            builtin,
            Builtin::Pure | Builtin::Identity | Builtin::Convert | Builtin::Reinterpret
        ),
        _ => matches!(node.kind, Kind::Assign(_) | Kind::Call(..)),
    })
}

pub fn is_truth(value: &Expression) -> bool {
    matches!(value.kind, Kind::Binary(operator, _) if operator.is_comparison() || matches!(operator, Operator::LogicalAnd | Operator::LogicalOr))
}

impl Printer<'_> {
    pub(super) fn expression(&mut self, expression: &Expression) -> Fragment {
        let value: Fragment = self.value(expression);
        if self.facts().is_some_and(|facts| facts.flipped_indices.contains(&expression.id)) {
            call!("CLHPP_ANY_INDEX(({value}))")
        } else {
            value
        }
    }

    fn value(&mut self, expression: &Expression) -> Fragment {
        let ty: &Type = &expression.ty;
        self.printed.copies_askew |= is_copied_askew(ty);
        match &expression.kind {
            Kind::Integer(value) => integer(*value, ty.integer().unwrap_or(Scalar::Int)),
            Kind::Literal(text) => call!("{text}"),
            Kind::Zero | Kind::Aggregate(_) => {
                let initialiser = Fragment::new(PREFIX, self.initialiser(expression));
                if matches!(ty, Type::Record(_)) {
                    let literal: Fragment = initialiser.cast(&self.type_name(ty));
                    self.copied_whole(expression, literal)
                } else {
                    initialiser
                }
            }
            Kind::Sampler(sampler) => {
                let flags = if self.is_plain() { *sampler } else { sampler.confined() }.spelling();
                Fragment::postfix(
                    self.item("sampler", format!("constant sampler_t {OWN_NAME} = {flags};")),
                )
            }
            Kind::Load(place) => {
                let value = self.load(place);
                match ty {
                    Type::Record(_) => self.copied_whole(expression, value),
                    _ => self.normalised(value, ty),
                }
            }
            Kind::Lanes(vector, _) => self.expression(vector).before(&lanes_suffix(expression)),
            Kind::Member(whole, index) => {
                let name = whole
                    .ty
                    .layout()
                    .map(|layout| member_name(&layout, *index))
                    .unwrap_or_default();
                let value = self.expression(whole).before(&format!(".{name}"));
                self.normalised(value, ty)
            }
            // A place whose value nothing uses.
            Kind::Variable(_) | Kind::Index(_) => self.load(expression),
            Kind::Address(place) if self.is_plain() => {
                let text = self.place(place, Verb::Read).text;
                if ty.pointee().is_some_and(|to| to.ty == place.ty) {
                    text.after("&")
                } else {
                    text
                }
            }
            Kind::Address(place) => self.address(place, None),
            Kind::Lend { .. } => self.argument(expression, expression),
            Kind::Assign(assignment) => self.assign(expression, assignment, true),
            Kind::Negate(operand) => {
                Fragment::new(PREFIX - 1, format!("-{}", self.expression(operand).under(PREFIX)))
            }
            Kind::Complement(operand) => self.expression(operand).after("~"),
            Kind::Binary(operator @ (Operator::LogicalAnd | Operator::LogicalOr), operands) => {
                let test: Fragment = self.operand_test(expression, &operands[0]);
                let value: Fragment = test.binary(*operator, &self.expression(&operands[1]));
                self.joined(expression, value)
            }
            Kind::Binary(operator, operands) => {
                let [left, right] = &**operands;
                let texts: [Fragment; 2] = [left, right].map(|operand| self.expression(operand));
                self.operate(
                    Operation { site: expression.id, operator: *operator, ty: &left.ty, right },
                    &texts[0],
                    &texts[1],
                )
            }
            Kind::Conditional(operands) => {
                let value: Fragment = self.choice(expression, operands);
                self.joined(expression, value)
            }
            Kind::Comma(items) => {
                Fragment::new(COMMA, list(items.iter().map(|item| self.expression(item))))
            }
            Kind::Convert(operand)
                if *ty == Type::BOOL && is_truth(operand) && !self.is_plain() =>
            {
                self.expression(operand)
            }
            Kind::Convert(operand) => {
                let value = self.expression(operand);
                self.convert(value, &operand.ty, ty)
            }
            Kind::Vector(parts) => {
                let parts = list(parts.iter().map(|part| self.expression(part)));
                Fragment::new(PREFIX, format!("({})({parts})", self.type_name(ty)))
            }
            Kind::Call(function, arguments) => {
                let state = self.has_checks().then(|| "clhpp".to_owned());
                let arguments =
                    list(state.into_iter().chain(arguments.iter().map(|it| self.with_flags(it))));
                let (name, pins) = &self.functions[function];
                self.body.pins.extend(pins.iter().cloned());
                call!("{name}({arguments})")
            }
            Kind::Builtin(builtin, name, arguments) => {
                self.builtin(expression, *builtin, name, arguments)
            }
        }
    }

    /// An expression whose value nothing uses.
    pub(super) fn effect(&mut self, expression: &Expression) -> Fragment {
        match &expression.kind {
            Kind::Assign(assignment) => self.assign(expression, assignment, false),
            Kind::Comma(items) => {
                Fragment::new(COMMA, list(items.iter().map(|item| self.effect(item))))
            }
            _ => self.expression(expression),
        }
    }

    /// The `value` of an operator that branches. If it holds a barrier, its paths must join in one place.
    fn joined(&mut self, choice: &Expression, value: Fragment) -> Fragment {
        let has_barrier: bool =
            self.facts().is_some_and(|it| it.team(choice.id) == Team::WorkGroup);
        if !has_barrier || choice.ty.numeric().is_none() {
            return value;
        }
        self.through("CLHPP_TESTED", &choice.ty, &value)
    }

    fn load(&mut self, target: &Expression) -> Fragment {
        if let Some(access) = self.consecutive(target, Verb::Read) {
            return call!("CLHPP_LOAD({access})");
        }
        let place: Place = self.place(target.without_lanes(), Verb::Read);
        self.read(target, &place)
    }

    /// The `text` of a struct or union, which the compiler copies as bytes.
    fn copied_whole(&mut self, value: &Expression, text: Fragment) -> Fragment {
        match &value.kind {
            _ if self.is_plain() || self.is_in_constant => text,
            // It may make a store as it finds its address.
            Kind::Load(place) if has_effects(place) => {
                self.through("CLHPP_AFTER_COPY", &value.ty, &text)
            }
            _ => call!("CLHPP_STORED(({text}))"),
        }
    }

    /// Memory may hold any byte where a `bool` is.
    pub(super) fn normalised(&self, value: Fragment, ty: &Type) -> Fragment {
        if *ty == Type::BOOL && !self.is_plain() {
            value.binary(Operator::NotEqual, &call!("0"))
        } else {
            value
        }
    }

    pub(super) fn variable(&mut self, variable: &Variable) -> String {
        let Some(value) = variable.constant.get() else {
            let name: String = self.name(variable);
            return if self.is_nested(variable) { format!("CLHPP_INNER({name})") } else { name };
        };
        if !self.constants.contains_key(&variable.id) {
            let (declared, outer) =
                (&variable.declared, std::mem::replace(&mut self.is_in_constant, true));
            let (ty, value) = (self.type_name(&declared.ty), self.initialiser(value));
            self.is_in_constant = outer;
            let align = declared
                .align
                .filter(|&it| it > declared.ty.align())
                .map(aligned)
                .unwrap_or_default();
            let name =
                self.item(&variable.name, format!("constant {ty} {OWN_NAME}{align} = {value};"));
            self.constants.insert(variable.id, name);
        }
        self.constants[&variable.id].clone()
    }

    pub(super) fn initialiser(&mut self, value: &Expression) -> String {
        match &value.kind {
            Kind::Zero => self.zero_initialiser(&value.ty),
            Kind::Aggregate(items) => {
                self.printed.copies_askew |= !self.is_in_constant && is_copied_askew(&value.ty);
                let (layout, mut is_marked) =
                    (value.ty.layout(), self.is_plain() || self.is_in_constant);
                let each = items.iter().enumerate().map(|(position, (index, item))| {
                    let mut text: String = self.initialiser(item);
                    if !is_marked && item.ty.numeric().is_some() {
                        (text, is_marked) = (format!("CLHPP_FIRST(({text}))"), true);
                    }
                    match &layout {
                        Some(layout) => format!(".{} = {text}", member_name(layout, *index)),
                        None if position == *index => text,
                        None => format!("[{index}] = {text}"),
                    }
                });
                format!("{{{}}}", list(each))
            }
            _ => self.expression(value).to_string(),
        }
    }

    /// `value`, after it has been in a variable with a qualifier of the prelude.
    pub(super) fn through(&mut self, qualifier: &str, ty: &Type, value: &Fragment) -> Fragment {
        let name: String = self.type_name(ty);
        let body = format!("{qualifier} {name} copy = x; return copy;");
        call!("{}({value})", self.helper("copy", &name, &format!("{name} x"), &body))
    }
}
