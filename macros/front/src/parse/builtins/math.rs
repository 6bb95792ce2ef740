//! The built-in functions that compute with numbers.

use super::call::{Call, Found, without_rounding};
use crate::parse::attributes::lists;
use crate::parse::parser::Parser;
use crate::tree::builtin::Builtin;
use crate::tree::node::{Expression, Kind};
use crate::tree::numeric::{Numeric, Scalar};
use crate::tree::operator::Operator;
use crate::tree::types::Type;

/// Functions whose arguments and result have one floating-point type, by their number of arguments.
const FLOAT: [&str; 3] = [
    "acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erf erfc exp exp2 exp10 expm1 fabs \
     floor lgamma log log2 log10 log1p logb rint round rsqrt sin sinh sinpi sqrt tan tanh tanpi tgamma trunc degrees \
     radians sign normalize fast_normalize",
    "atan2 atan2pi copysign fdim fmax fmin fmod hypot maxmag minmag nextafter pow powr remainder max min step cross",
    "fma mad clamp mix smoothstep bitselect",
];
/// These also come with `native_` and `half_` before them.
const APPROXIMATE: [&str; 2] =
    ["cos exp exp2 exp10 log log2 log10 recip rsqrt sin sqrt tan", "divide powr"];
const MEASURES: [&str; 2] = ["length fast_length", "dot distance fast_distance"];
const TESTS: [&str; 2] = [
    "isfinite isinf isnan isnormal signbit",
    "isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isordered isunordered",
];
/// Likewise for an integer type.
const INTEGER: [&str; 3] = [
    "abs clz ctz popcount bit_reverse",
    "abs_diff add_sat sub_sat hadd rhadd max min mul_hi rotate mul24",
    "clamp bitselect mad_sat mad_hi mad24 amd_bitalign amd_bytealign amd_bfe",
];

/// How many arguments `name` takes, if one of `tables` lists it.
fn arity(tables: &[&str], name: &str) -> Option<usize> {
    tables.iter().position(|names| lists(names, name)).map(|row| row + 1)
}

/// The type of the overload that numbers choose: that of a vector among them, or else the widest.
fn overload(arguments: &[Expression]) -> Option<Numeric> {
    let types: Vec<Numeric> =
        arguments.iter().map(|argument| argument.ty.numeric()).collect::<Option<_>>()?;
    let widest: Numeric = types.iter().copied().max_by_key(|ty| (ty.lanes, ty.scalar))?;
    let is_uniform = types.iter().all(|ty| *ty == widest) && widest.scalar != Scalar::Bool;
    Some(if is_uniform || widest.lanes > 1 {
        widest
    } else {
        widest.with(widest.scalar.promoted())
    })
}

/// Likewise, where only floating-point overloads exist.
pub fn float_overload(arguments: &[Expression]) -> Option<Numeric> {
    overload(arguments).map(|ty| if ty.scalar.is_integer() { ty.with(Scalar::Float) } else { ty })
}

impl Parser<'_> {
    /// `convert_*`, `as_*`, and the functions that move or choose lanes.
    pub(super) fn conversion(&mut self, call: &mut Call) -> Found {
        let name = call.name.clone();
        let converted = name
            .strip_prefix("convert_")
            .map(|rest| without_rounding(rest).trim_end_matches("_sat"));
        let target: Option<Numeric> =
            converted.or(name.strip_prefix("as_")).and_then(Numeric::named);
        if target.is_none()
            && !lists("select any all shuffle shuffle2 upsample __builtin_expect", &name)
        {
            return Ok(None);
        }
        let (Some(first), Some(last)) =
            (call.numeric(0), call.numeric(call.arguments.len().wrapping_sub(1)))
        else {
            return self.misuse(call);
        };
        let first = if first.scalar == Scalar::Bool { first.with(Scalar::Int) } else { first };
        match (&*name, target) {
            (_, Some(to)) if converted.is_some() && to.lanes == first.lanes => {
                self.finish(call, Builtin::Convert, &[Type::Number(first)], Type::Number(to))
            }
            (_, Some(to))
                if converted.is_none()
                    && (to.size() == first.size() || first.scalar == Scalar::Unsuffixed) =>
            {
                let exact = if to.size() == 8 { Scalar::Double } else { Scalar::Float };
                let from =
                    if first.scalar == Scalar::Unsuffixed { first.with(exact) } else { first };
                self.finish(call, Builtin::Reinterpret, &[Type::Number(from)], Type::Number(to))
            }
            ("select", _) if call.arguments.len() == 3 && last.scalar.is_integer() => {
                let Some(ty) = overload(&call.arguments[..2]) else { return self.misuse(call) };
                let ty = Numeric { lanes: ty.lanes.max(last.lanes), ..ty };
                if last.lanes > 1 {
                    return if last.size() == ty.size() {
                        self.pure(call, &[ty, ty, last], ty)
                    } else {
                        self.misuse(call)
                    };
                }
                // A scalar condition counts if any bit is set, which must survive its conversion.
                let condition = call.arguments.remove(2);
                call.arguments.push(match condition.kind {
                    Kind::Convert(truth) if truth.ty == Type::BOOL => *truth,
                    _ => self.convert(condition, &Type::BOOL)?,
                });
                let real = if last.size() == 8 { Scalar::Double } else { Scalar::Float };
                let exact = if ty.scalar == Scalar::Unsuffixed { ty.with(real) } else { ty };
                self.pure(call, &[exact, exact, exact.with(exact.scalar.signed())], exact)
            }
            ("any" | "all", _) if first.scalar.is_signed() => {
                self.pure(call, &[first], Numeric::of(Scalar::Int))
            }
            ("shuffle" | "shuffle2", _)
                if first.lanes > 1 && last.lanes > 1 && last.scalar == first.scalar.unsigned() =>
            {
                let parameters = [first, first, last];
                self.pure(
                    call,
                    &parameters[usize::from(&*name == "shuffle")..],
                    last.with(first.scalar),
                )
            }
            ("upsample", _) if first.scalar.is_integer() && first.scalar.size() < 8 => {
                let wide = [Scalar::Short, Scalar::Int, Scalar::Long]
                    [first.scalar.size().ilog2() as usize];
                let result =
                    first.with(if first.scalar.is_signed() { wide } else { wide.unsigned() });
                self.pure(call, &[first, first.with(first.scalar.unsigned())], result)
            }
            ("__builtin_expect", _) => Ok(Some(call.arguments.remove(0))),
            _ => self.misuse(call),
        }
    }

    pub(super) fn integer_function(&mut self, call: &mut Call) -> Found {
        if let Some(product) = self.integer_dot(call)? {
            return Ok(Some(product));
        }
        let name = call.name.clone();
        let Some(count) = arity(&INTEGER, &name) else { return Ok(None) };
        let mut ty: Numeric = match overload(&call.arguments) {
            Some(ty) if ty.scalar.is_integer() => ty,
            _ if arity(&FLOAT, &name).is_some() => return Ok(None),
            _ => return self.misuse(call),
        };
        if name.starts_with("amd_") {
            ty.scalar = Scalar::UInt;
        } else if name.ends_with("24") && ty.lanes == 1 {
            // There are only `int` and `uint`, and a wider argument suits both.
            let narrow =
                call.arguments.iter().filter_map(|it| it.ty.integer()).filter(|it| it.size() <= 4);
            ty.scalar = narrow.max().unwrap_or(Scalar::UInt).promoted();
        }
        let mut operands = self.take_arguments(call, &vec![Type::Number(ty); count])?;
        let mut apply = |name: &str, result: Numeric, operands: Vec<Expression>| {
            self.node(Type::Number(result), Kind::Builtin(Builtin::Pure, name.into(), operands))
        };
        let third: Option<Expression> =
            operands.pop_if(|_| matches!(&*name, "clamp" | "mad_hi" | "mad24"));
        let first = match &*name {
            "abs" | "abs_diff" => apply(&name, ty.with(ty.scalar.unsigned()), operands),
            "clamp" => {
                let raised = apply("max", ty, operands);
                return Ok(Some(apply("min", ty, [raised].into_iter().chain(third).collect())));
            }
            "mad_hi" => apply("mul_hi", ty, operands),
            "mul24" | "mad24" => {
                self.binary(Operator::Multiply, operands.remove(0), operands.remove(0))?
            }
            _ => apply(&name, ty, operands),
        };
        let Some(addend) = third else { return Ok(Some(first)) };
        let sum = self.binary(Operator::Add, first, addend)?;
        self.convert_to(sum, ty).map(Some)
    }

    /// The functions of `cl_khr_integer_dot_product`.
    fn integer_dot(&mut self, call: &mut Call) -> Found {
        let stem =
            call.name.strip_prefix("dot").map(|rest| rest.strip_prefix("_acc_sat").unwrap_or(rest));
        let is_bytes = |ty: &Numeric| ty.lanes == 4 && ty.scalar.size() == 1;
        let (factors, is_signed): ([Numeric; 2], bool) =
            match (stem, call.numeric(0).filter(is_bytes), call.numeric(1).filter(is_bytes)) {
                (Some(""), Some(a), Some(b)) => {
                    ([a, b], a.scalar.is_signed() || b.scalar.is_signed())
                }
                (Some(form), ..)
                    if lists(
                        "_4x8packed_uu_uint _4x8packed_ss_int _4x8packed_us_int _4x8packed_su_int",
                        form,
                    ) =>
                {
                    ([Numeric::of(Scalar::UInt); 2], !form.ends_with("uint"))
                }
                _ => return Ok(None),
            };
        let result = Numeric::of(if is_signed { Scalar::Int } else { Scalar::UInt });
        let parameters = [factors[0], factors[1], result];
        self.pure(call, &parameters[..2 + usize::from(call.name.contains("_acc_sat"))], result)
    }

    pub(super) fn float_function(&mut self, call: &mut Call) -> Found {
        let name = call.name.clone();
        let approximate = name
            .strip_prefix("native_")
            .or(name.strip_prefix("half_"))
            .and_then(|it| arity(&APPROXIMATE, it));
        let counts =
            [arity(&FLOAT, &name), approximate, arity(&MEASURES, &name), arity(&TESTS, &name)];
        let is_mixed = lists("ldexp pown rootn ilogb nan", &name);
        if !is_mixed && counts == [None; 4] {
            return Ok(None);
        }
        let deciding = if is_mixed { call.arguments.len().min(1) } else { call.arguments.len() };
        let Some(ty) = float_overload(&call.arguments[..deciding]) else {
            return self.misuse(call);
        };
        let whole = ty.with(Scalar::Int);
        match (counts, &*name) {
            ([Some(count), ..], _) => self.pure(call, &vec![ty; count], ty),
            ([_, Some(count), ..], _) => {
                let ty = if ty.is_half() && name.starts_with("native_") {
                    ty
                } else {
                    ty.with(Scalar::Float)
                };
                self.pure(call, &vec![ty; count], ty)
            }
            ([_, _, Some(count), _], _) => self.pure(call, &vec![ty; count], ty.component()),
            ([.., Some(count)], _) => self.pure(call, &vec![ty; count], ty.truth()),
            (_, "ilogb") => self.pure(call, &[ty], whole),
            (_, "nan") => {
                let is_wide = call.numeric(0).is_some_and(|code| code.scalar.size() == 8);
                let result = ty.with(if is_wide { Scalar::Double } else { Scalar::Float });
                self.pure(call, &[result.with(result.scalar.unsigned())], result)
            }
            _ => self.pure(call, &[ty, whole], ty),
        }
    }
}
