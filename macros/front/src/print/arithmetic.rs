//! Operators and conversions of numbers, with a meaning for every operand.

use super::fragment::{Fragment, PREFIX, call};
use super::printer::Printer;
use crate::prove::verdict::Defence;
use crate::tree::node::{Expression, Id, Kind};
use crate::tree::numeric::{Numeric, Scalar};
use crate::tree::operator::Operator;
use crate::tree::types::Type;

/// An operator with all that decides how it is printed.
#[derive(Clone, Copy)]
pub struct Operation<'e> {
    /// The id of the operation, or of the assignment that does it.
    pub site: Id,
    pub operator: Operator,
    /// The type of its left operand.
    pub ty: &'e Type,
    pub right: &'e Expression,
}

pub fn integer(value: i128, ty: Scalar) -> Fragment {
    let suffix = match ty {
        Scalar::UInt => "U",
        Scalar::Long => "L",
        Scalar::ULong => "UL",
        _ => "",
    };
    let constant = match value {
        0.. => call!("{value}{suffix}"),
        _ if value == ty.promoted().range().0 => call!("({}{suffix} - 1)", value + 1),
        _ => call!("({value}{suffix})"),
    };
    if ty == Scalar::Bool || ty >= Scalar::Int { constant } else { constant.cast(ty.name()) }
}

/// The value of a constant that is the same in all lanes.
fn splat(value: &Expression) -> Option<i128> {
    match &value.kind {
        Kind::Convert(lane) if value.ty.integer().is_none() => lane.integer(),
        _ => value.integer(),
    }
}

/// The same bits as an integer of the other signedness.
pub fn reinterpret(value: &Fragment, to: Numeric) -> Fragment {
    if to.lanes == 1 { value.cast(&to.name()) } else { call!("as_{}({value})", to.name()) }
}

/// Whether a `ulong` is plainly below 2^63.
fn is_small(value: &Expression) -> bool {
    match &value.kind {
        Kind::Convert(inner) => {
            inner.ty.integer().is_some_and(|it| !it.is_signed() && it.size() < 8)
        }
        _ => value.integer().is_some_and(|it| it <= i64::MAX.into()),
    }
}

/// `value`, which has been converted between these types of integer.
pub fn widened(value: Fragment, from: Numeric, to: Numeric) -> Fragment {
    let is_widened: bool = from.scalar.size() < 8 && to.scalar.size() == 8;
    if is_widened { call!("CLHPP_LONG(({value}))") } else { value }
}

impl Printer<'_> {
    fn orders(&self, Operation { operator, .. }: Operation) -> bool {
        let is_equality = matches!(operator, Operator::Equal | Operator::NotEqual);
        operator.is_comparison() && !is_equality && !self.is_plain() && !self.is_in_constant
    }

    /// A float that the compiler cannot know, for a function of its library.
    pub(super) fn hidden(&mut self, value: &Fragment, ty: Numeric) -> Fragment {
        let real = if ty.scalar == Scalar::Unsuffixed { ty.with(Scalar::Double) } else { ty };
        let (name, bits) = (self.type_name(&Type::Number(ty)), real.with(real.scalar.unsigned()));
        let body = format!("CLHPP_HIDE(x, {}, {}); return x;", real.name(), bits.name());
        call!("{}({value})", self.helper("hide", &name, &format!("{name} x"), &body))
    }

    /// Whether C's own operator is defined for every operand that it can get.
    pub(super) fn is_defined(&self, Operation { site, operator, ty, right }: Operation) -> bool {
        let Some(number) = ty.numeric() else { return self.is_plain() };
        match operator {
            _ if self.is_plain() || self.is_in_constant || !number.scalar.is_integer() => true,
            Operator::Divide | Operator::Remainder => {
                splat(right).is_some_and(|divisor| divisor != 0 && divisor != -1)
            }
            _ if operator.can_overflow() && number.scalar.is_signed() => {
                number.lanes == 1 && !self.keeps(Defence::Wrap(site))
            }
            _ => true,
        }
    }

    pub(super) fn operate(
        &mut self,
        operation: Operation,
        left: &Fragment,
        right: &Fragment,
    ) -> Fragment {
        let hidden = |constant: &Fragment| call!("CLHPP_FACTOR({constant})");
        match operation.right.integer() {
            _ if operation.operator.is_comparison() => {
                let test: Fragment = self.compute(operation, left, right);
                self.compared(test, operation.ty)
            }
            _ if !self.scales_id(operation) => self.compute(operation, left, right),
            Some(_) => self.compute(operation, left, &hidden(right)),
            None => self.compute(operation, &hidden(left), right),
        }
    }

    /// The result of a `test` whose operands have the type `ty`.
    fn compared(&self, test: Fragment, ty: &Type) -> Fragment {
        let is_wide: bool = ty.numeric().is_some_and(|it| it.lanes == 1) && ty.size() == 8;
        if is_wide && self.kernel_has_barrier() && !self.is_in_constant {
            return call!("CLHPP_WIDE_TEST(({test}))");
        }
        test
    }

    pub(super) fn scales_id(&self, operation: Operation) -> bool {
        self.facts().is_some_and(|facts| facts.varying_products.contains(&operation.site))
    }

    fn compute(&mut self, operation: Operation, left: &Fragment, right: &Fragment) -> Fragment {
        let (operator, number): (Operator, Numeric) = match operation.ty {
            ty if *ty == Type::ULONG && self.orders(operation) && !is_small(operation.right) => {
                let [left, right] = [left, right].map(|it| call!("CLHPP_ID(({it}))"));
                return left.binary(operation.operator, &right);
            }
            _ if self.is_defined(operation) => return left.binary(operation.operator, right),
            Type::Number(number) => (operation.operator, *number),
            _ => return self.on_pointer(operation, left, right),
        };
        if !operator.can_overflow() {
            let (name, least) = (number.name(), integer(number.scalar.range().0, number.scalar));
            let overflows = if number.scalar.is_signed() {
                format!(" | ((a == {least}) & (b == ({name})(-1)))")
            } else {
                String::new()
            };
            let is_bad = Fragment::postfix(format!("((b == ({name})(0)){overflows})"));
            let mask: Fragment = if number.lanes == 1 { is_bad.after("-") } else { is_bad.clone() };
            let divisor =
                format!("CLHPP_DIVISOR(b, ({name})(1), {is_bad}, {})", reinterpret(&mask, number));
            let body = format!("return a {} {divisor};", operator.spelling());
            return call!(
                "{}({left}, {right})",
                self.helper("divide", &name, &format!("{name} a, {name} b"), &body)
            );
        }
        let unsigned = |operand: &Fragment| {
            operand
                .unsigned
                .as_deref()
                .cloned()
                .unwrap_or_else(|| reinterpret(operand, number.with(number.scalar.unsigned())))
        };
        let wrapped = unsigned(left)
            .binary(operator, &if operator.is_shift() { right.clone() } else { unsigned(right) });
        let mut signed = reinterpret(&wrapped, number);
        signed.unsigned = Some(Box::new(wrapped));
        signed
    }

    pub(super) fn convert(&mut self, value: Fragment, from: &Type, to: &Type) -> Fragment {
        match (from, to) {
            (Type::Pointer(source), _) if !self.is_plain() && *to != Type::Void => {
                self.convert_pointer(value, source.space, to)
            }
            (_, Type::Number(wide)) if wide.lanes > 1 && from != to => {
                Fragment::new(PREFIX, format!("({})({value})", wide.name()))
            }
            (Type::Number(_), _) if from == to => value,
            // The type of an unsuffixed literal has no name to cast to, and C converts to it implicitly.
            (_, Type::Number(real)) if real.scalar == Scalar::Unsuffixed && self.is_plain() => {
                value
            }
            (_, _) if self.is_plain() => value.cast(&self.type_name(to)),
            (_, _) if *to == Type::BOOL => {
                self.compared(value.binary(Operator::NotEqual, &call!("0")), from)
            }
            (Type::Number(source), Type::Number(target))
                if !source.scalar.is_integer() && target.scalar.is_integer() =>
            {
                self.saturate(&value, *source, *target, "")
            }
            (Type::Number(source), Type::Number(target))
                if source.scalar.is_integer()
                    && !target.scalar.is_integer()
                    && !self.is_in_constant =>
            {
                call!("CLHPP_WHOLE(({value}))").cast(&self.type_name(to))
            }
            (Type::Number(source), Type::Number(target))
                if target.scalar.is_integer() && !self.is_in_constant =>
            {
                widened(value.cast(&target.name()), *source, *target)
            }
            _ => value.cast(&self.type_name(to)),
        }
    }

    /// A floating-point value as the nearest integer of type `to`, or 0 for NaN. Drivers' own saturating
    /// conversions are undefined for NaN.
    pub(super) fn saturate(
        &mut self,
        value: &Fragment,
        from: Numeric,
        to: Numeric,
        rounding: &str,
    ) -> Fragment {
        let wide = from.with(from.scalar.max(Scalar::Float));
        let (float, whole, (least, most)) =
            (self.type_name(&Type::Number(wide)), to.name(), to.scalar.range());
        let (limit, most) = (format!("({float})({}.0f)", most + 1), integer(most, to.scalar));
        let least = format!("({float})({least}.0f)");
        let inside =
            format!("(x > {least}) & (x < {limit}) ? x : x <= {least} ? {least} : ({float})(0)");
        let result = match to.lanes {
            1 => format!("x >= {limit} ? {most} : ({whole})inside"),
            _ => format!("convert_{whole}(inside) | (convert_{whole}(x >= {limit}) & {most})"),
        };
        let rounded = match rounding {
            "" => String::new(),
            _ => format!("x = {rounding}({}); ", self.hidden(&call!("x"), wide)),
        };
        let own =
            format!("if (CLHPP_SATURATES) return convert_{whole}_sat(x == x ? x : ({float})(0));");
        let body = format!("{rounded}{own} {float} inside = {inside}; return {result};");
        let function = self.helper("saturate", &whole, &format!("{float} x"), &body);
        if wide == from {
            call!("{function}({value})")
        } else {
            call!("{function}(convert_{float}({value}))")
        }
    }
}
