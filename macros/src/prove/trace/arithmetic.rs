//! The built-in functions whose integer results are followed.

use super::{Tracer, Value};
use crate::prove::integer::Integer;
use crate::prove::term::{Operation, Term};
use crate::prove::types::{Scalar, Type};
use crate::scan::fault::Result;

impl Tracer<'_> {
    /// The type of the overload of an integer function that these arguments choose.
    pub(super) fn overload(&self, name: &str, arguments: &[Value]) -> Result<Type> {
        if let Some(vector) = arguments.iter().find(|argument| argument.ty.lanes() > 1) {
            return Ok(vector.ty.clone());
        }
        let mut types: Vec<Integer> =
            arguments.iter().map(|argument| self.trace.terms.ty(argument.parts[0])).collect();
        if self.unit.spells_signed && types.contains(&Integer::Char) {
            return self.refuse(format!(
                "`{name}` takes a `signed char` as an `int`, so cast its arguments to `int`"
            ));
        }
        if name.ends_with("24") {
            // There are only `int` and `uint`, and a wider argument suits both equally.
            types.retain(|ty| ty.most_bits() <= 32);
        }
        if name.ends_with("24") || types.iter().any(|&ty| ty != types[0] || ty == Integer::Bool) {
            types = types.into_iter().map(Integer::promoted).collect();
        }
        types.sort_unstable();
        types.dedup();
        match types[..] {
            [only] => Ok(Type::integer(only)),
            // A mix that builds on some device means one type there.
            [Integer::UInt, Integer::Size]
            | [Integer::Size, Integer::ULong]
            | [Integer::Int, Integer::Natural] => Ok(Type::integer(types[1])),
            _ => self.refuse(format!("the arguments of `{name}` must have one type")),
        }
    }

    pub(super) fn arithmetic(&mut self, name: &str, arguments: Vec<Value>) -> Result<Value> {
        use Operation::{Add, Max, Min, Multiply, ShiftDown, Subtract};
        let ty @ Type::Number(Scalar::Integer(integer), lanes) = self.overload(name, &arguments)?
        else {
            return self.misuse(name);
        };
        let arguments = arguments
            .into_iter()
            .map(|argument| self.convert(argument, &ty))
            .collect::<Result<Vec<_>>>()?;
        let result = if name.starts_with("abs") { integer.unsigned() } else { Some(integer) };
        let is_fixed = integer.wrap(1 << 64).is_some();
        let Some(result) = result.filter(|_| is_fixed || !name.ends_with("_sat")) else {
            return self.misuse(name);
        };
        let mut parts = Vec::new();
        for lane in 0..lanes {
            let terms = &mut self.trace.terms;
            let operands: Vec<Term> =
                arguments.iter().map(|argument| argument.parts[lane]).collect();
            let exact: Vec<Term> =
                operands.iter().map(|&operand| terms.convert(operand, Integer::Exact)).collect();
            let value = match (name, &operands[..], &exact[..]) {
                ("min", &[a, b], _) => terms.binary(Min, a, b),
                ("max", &[a, b], _) => terms.binary(Max, a, b),
                ("clamp", &[value, least, most], _) => {
                    let (is_ordered, value) =
                        (terms.at_most(least, most), terms.binary(Max, value, least));
                    let value = terms.binary(Min, value, most);
                    terms.given(is_ordered, value)
                }
                ("abs", _, &[a]) | ("abs_diff", _, &[a, _]) => {
                    let b = exact.get(1).copied().unwrap_or_else(|| terms.exact(0));
                    let (up, down) = (terms.binary(Subtract, a, b), terms.binary(Subtract, b, a));
                    let (size, most) =
                        (terms.binary(Max, up, down), terms.exact(integer.narrowest().1));
                    // Compilers take the `abs` of the least `int` to be undefined.
                    let fits = terms.at_most(size, most);
                    terms.given(fits, size)
                }
                ("mul24", &[a, b], _) | ("mad24", &[a, b, _], _) => {
                    let range = if integer.is_signed() {
                        [-(1 << 23), (1 << 23) - 1]
                    } else {
                        [0, (1 << 24) - 1]
                    };
                    let [least, most] = range.map(|end| terms.constant(end, integer));
                    let fits = [a, b].map(|factor| terms.within(factor, least, most));
                    let (fits, product) = (terms.all(&fits), terms.binary(Multiply, a, b));
                    let product = terms.given(fits, product);
                    operands.get(2).map_or(product, |&addend| terms.binary(Add, product, addend))
                }
                ("add_sat" | "sub_sat", _, &[a, b]) => {
                    let sum = terms.binary(if name == "add_sat" { Add } else { Subtract }, a, b);
                    self.saturate(sum, integer)
                }
                ("hadd" | "rhadd", _, &[a, b]) => {
                    let (sum, rounding, two) =
                        (terms.binary(Add, a, b), terms.exact(name == "rhadd"), terms.exact(2));
                    let sum = terms.binary(Add, sum, rounding);
                    terms.binary(ShiftDown, sum, two)
                }
                _ => return self.misuse(name),
            };
            parts.push(self.terms().convert(value, result));
        }
        Ok(Value { ty: Type::Number(Scalar::Integer(result), lanes), parts })
    }

    fn saturate(&mut self, value: Term, ty: Integer) -> Term {
        let terms = self.terms();
        let (value, least, most) = (
            terms.convert(value, Integer::Exact),
            terms.exact(ty.narrowest().0),
            terms.exact(ty.narrowest().1),
        );
        let value = terms.binary(Operation::Max, value, least);
        terms.binary(Operation::Min, value, most)
    }

    pub(super) fn convert_lanes(
        &mut self,
        name: &str,
        from: &Value,
        to: Type,
        saturates: bool,
    ) -> Result<Value> {
        let (&Type::Number(source, count), &Type::Number(target, lanes)) = (&from.ty, &to) else {
            return self.misuse(name);
        };
        let parts = from.parts.iter().map(|&lane| match (source, target) {
            (Scalar::Integer(_), Scalar::Integer(integer)) if saturates => {
                let lane = self.saturate(lane, integer);
                self.terms().convert(lane, integer)
            }
            _ if saturates => self.convert_lane(lane, source, target),
            _ => {
                self.claim_convertible(lane, source, target);
                self.convert_lane(lane, source, target)
            }
        });
        let parts = parts.collect();
        if count == lanes { Ok(Value { ty: to, parts }) } else { self.misuse(name) }
    }

    pub(super) fn choice(&mut self, name: &str, arguments: Vec<Value>) -> Result<Value> {
        match (name, &arguments[..]) {
            ("select", [other, chosen, condition]) => {
                let is_float =
                    |value: &Value| matches!(value.ty, Type::Number(Scalar::Float(_), _));
                let ty = match is_float(other) || is_float(chosen) {
                    true => self.common(&other.ty, &chosen.ty)?,
                    false => self.overload(name, &arguments[..2])?,
                };
                let conditions = match (ty.lanes(), condition.ty.lanes()) {
                    (1, 1)
                        if !is_float(condition)
                            && (is_float(other) || condition.ty.size() == ty.size()) =>
                    {
                        vec![self.truth(condition.clone())?]
                    }
                    (lanes @ 2.., count) if lanes == count => self.sign_bits(condition)?,
                    _ => return self.misuse(name),
                };
                let (chosen, other) = (
                    self.convert(chosen.clone(), &ty)?.parts,
                    self.convert(other.clone(), &ty)?.parts,
                );
                let lanes = conditions.into_iter().zip(chosen.into_iter().zip(other));
                Ok(Value {
                    ty,
                    parts: lanes
                        .map(|(condition, (a, b))| self.trace.terms.select(condition, a, b))
                        .collect(),
                })
            }
            ("any" | "all", [tested]) => {
                let bits = self.sign_bits(tested)?;
                let terms = &mut self.trace.terms;
                let result = bits.into_iter().reduce(|a, b| {
                    if name == "all" { terms.both(a, b) } else { terms.either(a, b) }
                });
                Ok(self.outcome(&Type::INT, result.into_iter().collect()))
            }
            _ => self.misuse(name),
        }
    }
}
