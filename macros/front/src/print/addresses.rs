//! Pointers in the defended text, where each carries the bounds of its object.

use clhpp_check::protocol::{FIRST_VARIABLE, variable_line};

use super::arithmetic::Operation;
use super::fragment::{Fragment, call};
use super::printer::Printer;
use super::sites::literal;
use super::types::{bounded, is_widened, keyword};
use crate::tree::node::{Expression, Kind, Verb};
use crate::tree::operator::Operator;
use crate::tree::types::{Space, Type};

/// Whether the pointer `name` is not null. An empty buffer is null, and local memory may start at 0.
fn is_present(name: &str, space: Space) -> String {
    match space {
        Space::Local => format!("{name}.object != 0"),
        _ => format!("({name}.object >= {FIRST_VARIABLE}) | ({name}.base != 0)"),
    }
}

impl Printer<'_> {
    /// A pointer to `place`. If that is for an access, its subscripts are checked.
    pub(super) fn address(
        &mut self,
        place: &Expression,
        access: Option<(&Expression, Verb)>,
    ) -> Fragment {
        let (space, pointer) = (place.space(), bounded(place.space()));
        match &place.kind {
            Kind::Index(operands) => {
                let [base, index] = &**operands;
                let (start, count) = match base.ty.is_array() {
                    true => (self.address(base, access), self.subscript(base, index, access)),
                    false => (self.expression(base), self.expression(index)),
                };
                self.advance(&start, &place.ty, space, index, &count)
            }
            Kind::Member(whole, index) if !is_widened(&whole.ty, space) => {
                let offset = whole.ty.layout().map_or(0, |layout| layout.members[*index].offset);
                call!("{pointer}_move({}, {offset}, 1)", self.address(whole, access))
            }
            _ => self.whole_object(place),
        }
    }

    /// A pointer that is bounded by `place`. A member next to pointers is an object of its own, so that
    /// nothing can overwrite them.
    fn whole_object(&mut self, place: &Expression) -> Fragment {
        let (space, ty) = (place.space(), &place.ty);
        let name = if let Kind::Variable(variable) = &place.kind {
            Some(&variable.name)
        } else {
            place.text.as_ref()
        };
        let scale: u64 =
            if is_widened(ty, space) && ty.innermost().pointee().is_some() { 4 } else { 1 };
        let line = variable_line(
            &literal(name.map_or("memory", |it| it)),
            ty.innermost().size() * scale,
            ty.size() * scale,
        );
        let (object, size) = (FIRST_VARIABLE + self.sites.number(line), self.size_of(ty, space));
        let start = self
            .place(place, Verb::Read)
            .text
            .after("&")
            .cast(&format!("{}uchar *", keyword(space)));
        if !place.can_stray() {
            return call!("{}_new({start}, {size}, {object})", bounded(space));
        }
        let body = "return clhpp_private_new(base, clhpp->has_failed ? 0 : size, object);";
        let narrow = self.helper(
            "narrow",
            "clhpp_private",
            "clhpp_state *clhpp, uchar *base, ulong size, uint object",
            body,
        );
        call!("{narrow}(clhpp, {start}, {size}, {object})")
    }

    /// `pointer` moved by `count` elements, which `source` gives.
    fn advance(
        &mut self,
        pointer: &Fragment,
        element: &Type,
        space: Space,
        source: &Expression,
        count: &Fragment,
    ) -> Fragment {
        if source.integer() == Some(0) {
            return pointer.clone();
        } else if element.size() == 0 {
            return Fragment::postfix(format!("({}, {pointer})", count.cast("void")));
        }
        let may_overflow = self.has_checks() && source.ty.size() == 8 && element.size() > 1;
        let unit: String = self.size_of(element, space);
        call!(
            "{}_{}({pointer}, {count}, {unit})",
            bounded(space),
            if may_overflow { "leap" } else { "move" }
        )
    }

    /// An operator whose left operand is a pointer.
    pub(super) fn on_pointer(
        &mut self,
        operation: Operation,
        left: &Fragment,
        right: &Fragment,
    ) -> Fragment {
        let Some(to) = operation.ty.pointee() else {
            return left.binary(operation.operator, right);
        };
        if operation.right.ty.pointee().is_none() {
            let count = if operation.operator == Operator::Add {
                right.clone()
            } else {
                right.cast("ulong").after("-")
            };
            return self.advance(left, &to.ty, to.space, operation.right, &count);
        }
        let (pointer, sign) = (bounded(to.space), operation.operator.spelling());
        let distance = format!("CLHPP_LONG((long)({pointer}_address(a) - {pointer}_address(b)))");
        let (result, value) = match operation.operator {
            Operator::Subtract => {
                ("long", format!("{distance} / max((long){}, 1L)", self.size_of(&to.ty, to.space)))
            }
            Operator::Equal | Operator::NotEqual => (
                "int",
                format!(
                    "(b.object || b.at ? {distance} != 0 : {}) {sign} 0",
                    is_present("a", to.space)
                ),
            ),
            _ => ("int", format!("{distance} {sign} 0")),
        };
        let function = self.helper(
            "compare",
            result,
            &format!("{pointer} a, {pointer} b"),
            &format!("return {value};"),
        );
        call!("{function}({left}, {right})")
    }

    pub(super) fn convert_pointer(&mut self, value: Fragment, space: Space, to: &Type) -> Fragment {
        let (result, body): (&str, String) = match to.pointee() {
            Some(target) if target.space == space => return value,
            Some(_) => (
                "clhpp_private",
                "clhpp_private generic_p = { p.base, p.at, p.size, p.object }; return generic_p;"
                    .into(),
            ),
            None if *to == Type::BOOL => ("int", format!("return {};", is_present("p", space))),
            None => return call!("{}_address({value})", bounded(space)),
        };
        call!(
            "{}({value})",
            self.helper("convert", result, &format!("{} p", bounded(space)), &body)
        )
    }
}
