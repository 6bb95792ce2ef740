//! Conversions and operators, by the rules of OpenCL C.

use super::functions::NULL;
use super::{Tracer, Value};
use crate::prove::integer::Integer;
use crate::prove::syntax::Expression;
use crate::prove::term::{FALSE, Node, Operation, TRUE, Term};
use crate::prove::types::{Scalar, Type};
use crate::scan::fault::Result;

const MISMATCH: &str = "the types of these operands are not understood";

fn is_comparison(operator: &str) -> bool {
    matches!(operator, "<" | ">" | "<=" | ">=" | "==" | "!=")
}

impl Tracer<'_> {
    /// Any value of the type that is computed from `operands`.
    pub(super) fn unknown(&mut self, ty: Type, operands: &[Term]) -> Value {
        let parts = ty
            .leaves()
            .iter()
            .map(|leaf| self.trace.terms.opaque(operands, leaf.content.integer()))
            .collect();
        Value { ty, parts }
    }

    pub(super) fn truth(&mut self, value: Value) -> Result<Term> {
        Ok(self.convert(value, &Type::integer(Integer::Bool))?.parts[0])
    }

    pub(super) fn convert_lane(&mut self, lane: Term, from: Scalar, to: Scalar) -> Term {
        match (from, to) {
            (Scalar::Integer(_), Scalar::Float(_)) if self.trace.terms.value(lane).is_some() => {
                let value = self.trace.terms.value(lane).map(|value| value as f64);
                self.float(&[lane], value)
            }
            (Scalar::Integer(_), Scalar::Integer(to)) => self.terms().convert(lane, to),
            (Scalar::Float(_), Scalar::Float(_)) => lane,
            _ => {
                // A compiler sees through an integer's way to a float and back.
                let mut operands = vec![lane];
                if let (Scalar::Float(_), Node::Opaque(inner)) = (from, self.trace.terms.node(lane))
                {
                    operands.extend(inner.iter().filter(|_| inner.len() == 1));
                }
                self.terms().opaque(&operands, to.integer())
            }
        }
    }

    /// Converts as an assignment or a cast does.
    pub(super) fn convert(&mut self, value: Value, ty: &Type) -> Result<Value> {
        let constant = value.parts.first().and_then(|&part| self.trace.terms.value(part));
        if let (Type::Pointer(from, _), Type::Pointer(to, _)) = (&value.ty, ty)
            && !self.variables_behind(value.parts[0])?.is_empty()
        {
            let function = self.callers.last().and_then(|name| self.unit.functions.get(name));
            if function.is_some_and(|function| function.restricts[1]) {
                return self.refuse("a pointer to a private variable is not understood in a function that declares a `restrict` one");
            }
            // The compiler may assume that a struct does not overlap one of another type.
            if from != to && matches!(to.innermost(), Type::Record(_)) {
                return self.refuse("a pointer to a private variable is cast to a struct's");
            }
        }
        let parts = match (&value.ty, ty, constant) {
            (_, Type::Void, _) => Vec::new(),
            (from, to, _) if from == to && !matches!(to, Type::Array(..)) => value.parts,
            (&Type::Number(from, 1), &Type::Number(to, lanes), _) => {
                // A scalar `true` becomes a vector of -1.
                if lanes > 1 && from == Scalar::Integer(Integer::Bool) {
                    return self.refuse("a `bool` that becomes a vector is not understood");
                }
                self.claim_convertible(value.parts[0], from, to);
                vec![self.convert_lane(value.parts[0], from, to); lanes]
            }
            (&Type::Number(Scalar::Float(_), count), &Type::Number(Scalar::Float(_), lanes), _)
                if count == lanes =>
            {
                value.parts
            }
            (Type::Pointer(..), Type::Number(Scalar::Integer(Integer::Bool), 1), _) => {
                vec![self.is_present(value.parts[0])]
            }
            (Type::Pointer(from, _), Type::Pointer(to, space), _)
                if from == to || (from.is_portable() && to.is_portable()) =>
            {
                space.map_or(Ok(()), |space| self.check_space(value.parts[0], space))?;
                if from != to {
                    self.note_cast(value.parts[0])?;
                }
                value.parts
            }
            (Type::Number(_, 1), Type::Pointer(..), Some(0)) => vec![self.address(NULL)],
            (Type::Number(_, 1), Type::Event, Some(0)) => vec![self.address(NULL)],
            (Type::SamplerFlags, Type::Sampler, Some(flags)) => {
                vec![self.terms().exact(super::constants::sampling(flags))]
            }
            _ => return self.refuse("this conversion is not understood"),
        };
        Ok(Value { ty: ty.clone(), parts })
    }

    /// The type to which an operator converts both operands.
    pub(super) fn common(&self, left: &Type, right: &Type) -> Result<Type> {
        use Scalar::{Float, Integer as Whole};
        Ok(match (left, right) {
            (&Type::Number(Whole(a), 1), &Type::Number(Whole(b), 1)) => Type::integer(a.common(b)),
            (&Type::Number(Float(a), 1), &Type::Number(Float(b), 1)) => {
                Type::Number(Float(a.max(b)), 1)
            }
            (Type::Number(_, 2..), Type::Number(..))
            | (Type::Number(Float(_), 1), Type::Number(_, 1)) => left.clone(),
            (Type::Number(..), Type::Number(..)) => right.clone(),
            _ => return self.refuse(MISMATCH),
        })
    }

    /// The outcome of a test of operands of type `tested`: 1 for a scalar, and -1 in a vector's lane.
    pub(super) fn outcome(&mut self, tested: &Type, conditions: Vec<Term>) -> Value {
        let (ty, truth) = match tested {
            Type::Number(scalar, 2..) => (Integer::signed(scalar.size()), -1),
            _ => (Integer::Int, 1),
        };
        let terms = self.terms();
        let (yes, no) = (terms.constant(truth, ty), terms.constant(0, ty));
        let parts =
            conditions.into_iter().map(|condition| terms.select(condition, yes, no)).collect();
        Value { ty: Type::Number(Scalar::Integer(ty), tested.lanes()), parts }
    }

    pub(super) fn unary(&mut self, operator: &str, operand: Value) -> Result<Value> {
        let constant = if operator == "~" { -1 } else { 0 };
        let constant = Value::one(Type::INT, self.terms().constant(constant, Integer::Int));
        match operator {
            "!" => self.binary("==", operand, constant),
            "+" => self.binary("+", constant, operand),
            _ => self.binary("-", constant, operand),
        }
    }

    fn compare(&mut self, operator: &str, a: Term, b: Term) -> Term {
        let terms = self.terms();
        match operator {
            "<" => terms.less(a, b),
            ">" => terms.less(b, a),
            "<=" => terms.at_most(a, b),
            ">=" => terms.at_most(b, a),
            _ => {
                let equal = match (terms.value(a), terms.value(b)) {
                    (None, Some(0)) => Some(terms.truth(a)).map(|truth| terms.not(truth)),
                    _ => None,
                };
                let equal = equal.unwrap_or_else(|| terms.equal(a, b));
                if operator == "==" { equal } else { terms.not(equal) }
            }
        }
    }

    pub(super) fn binary(&mut self, operator: &str, left: Value, right: Value) -> Result<Value> {
        let ty = match (&left.ty, &right.ty) {
            (Type::Pointer(..), _) | (_, Type::Pointer(..)) => {
                return self.pointer_operator(operator, left, right);
            }
            (Type::SamplerFlags, Type::SamplerFlags) if operator == "|" => {
                return Ok(Value::one(
                    left.ty,
                    self.terms().binary(Operation::Or, left.parts[0], right.parts[0]),
                ));
            }
            (_, Type::Number(Scalar::Integer(_), _)) if matches!(operator, "<<" | ">>") => {
                return self.shift(operator, left, right);
            }
            _ => self.common(&left.ty, &right.ty)?,
        };
        let lanes = self.convert(left, &ty)?.parts.into_iter().zip(self.convert(right, &ty)?.parts);
        let is_float = matches!(ty, Type::Number(Scalar::Float(_), _));
        if is_comparison(operator) {
            let conditions = lanes.map(|(a, b)| match is_float {
                true => self.terms().opaque(&[a, b], Some(Integer::Bool)),
                false => self.compare(operator, a, b),
            });
            let conditions = conditions.collect();
            return Ok(self.outcome(&ty, conditions));
        }
        let operation = match operator {
            "+" => Operation::Add,
            "-" => Operation::Subtract,
            "*" => Operation::Multiply,
            "/" => Operation::Divide,
            "%" => Operation::Remainder,
            "&" => Operation::And,
            "|" => Operation::Or,
            "^" => Operation::Xor,
            _ => return self.refuse(MISMATCH),
        };
        let parts = lanes.map(|(a, b)| match is_float {
            true => self.float_operation(operation, a, b),
            false => self.integer_operation(operation, a, b),
        });
        Ok(Value { ty, parts: parts.collect() })
    }

    /// The result has the type of the left operand, and the count is masked by that type's width.
    fn shift(&mut self, operator: &str, left: Value, counts: Value) -> Result<Value> {
        let (integer, lanes) = match left.ty {
            Type::Number(Scalar::Integer(integer), 1) if counts.ty.lanes() == 1 => {
                (integer.promoted(), 1)
            }
            Type::Number(Scalar::Integer(integer), lanes)
                if [1, lanes].contains(&counts.ty.lanes()) =>
            {
                (integer, lanes)
            }
            _ => return self.refuse(MISMATCH),
        };
        let mut value = self.convert(left, &Type::Number(Scalar::Integer(integer), lanes))?;
        let operation = if operator == "<<" { Operation::Multiply } else { Operation::ShiftDown };
        let terms = self.terms();
        for (lane, &count) in value.parts.iter_mut().zip(counts.parts.iter().cycle()) {
            let count = terms.convert(count, terms.ty(count).promoted());
            let power = terms.power(count, integer);
            *lane = terms.binary(operation, *lane, power);
        }
        Ok(value)
    }

    fn pointer_operator(&mut self, operator: &str, left: Value, right: Value) -> Result<Value> {
        let (&[a], &[b]) = (&left.parts[..], &right.parts[..]) else {
            return self.refuse(MISMATCH);
        };
        let null = self.address(NULL);
        let is_null = |term| term == null || self.trace.terms.value(term) == Some(0);
        let condition = match (operator, &left.ty, &right.ty) {
            ("+", Type::Number(..), _) => return self.pointer_operator(operator, right, left),
            ("+" | "-", Type::Pointer(target, _), Type::Number(Scalar::Integer(_), 1))
                if **target != Type::Void =>
            {
                let unit = i128::from(target.size()) * if operator == "+" { 1 } else { -1 };
                return Ok(Value::one(left.ty.clone(), self.advance(a, b, unit)?));
            }
            ("-", Type::Pointer(target, _), Type::Pointer(..)) => {
                let ty = Type::integer(Integer::Difference);
                let Some([a, b]) = self.offsets([a, b]) else {
                    return self.refuse("these pointers may be into different objects");
                };
                let terms = self.terms();
                let (bytes, unit) =
                    (terms.binary(Operation::Subtract, a, b), terms.exact(target.size()));
                // The difference is undefined unless it is a whole number of elements.
                let rest = terms.binary(Operation::Remainder, bytes, unit);
                let (has_rest, count) =
                    (terms.truth(rest), terms.binary(Operation::Divide, bytes, unit));
                let (is_whole, count) =
                    (terms.not(has_rest), terms.convert(count, Integer::Difference));
                return Ok(Value::one(ty, terms.given(is_whole, count)));
            }
            ("==" | "!=", ..) if is_null(a) || is_null(b) => {
                let is_present = self.is_present(if is_null(b) { a } else { b });
                if operator == "!=" { is_present } else { self.terms().not(is_present) }
            }
            (_, Type::Pointer(..), Type::Pointer(..)) if is_comparison(operator) => {
                match self.offsets([a, b]) {
                    Some([a, b]) => self.compare(operator, a, b),
                    None => self.terms().opaque(&[a, b], Some(Integer::Bool)),
                }
            }
            _ => return self.refuse(MISMATCH),
        };
        Ok(self.outcome(&Type::INT, vec![condition]))
    }

    /// `&&` and `||`. With a vector, both operands are always evaluated.
    pub(super) fn logical(&mut self, operator: &str, operands: &[Expression; 2]) -> Result<Value> {
        let left = self.value(&operands[0])?;
        if left.ty.lanes() > 1 {
            let (writes, right) = (self.writes.len(), self.value(&operands[1])?);
            let (ty, both) =
                (self.common(&left.ty, &right.ty)?, [left.parts, right.parts].concat());
            let conditions =
                (0..ty.lanes()).map(|_| self.terms().opaque(&both, Some(Integer::Bool))).collect();
            return if self.writes.len() == writes {
                Ok(self.outcome(&ty, conditions))
            } else {
                self.refuse(MISMATCH)
            };
        }
        let (left, is_and) = (self.truth(left)?, operator == "&&");
        let goes_on = if is_and { left } else { self.terms().not(left) };
        let (right, _) = self.arms(goes_on, |this| this.condition(&operands[1]), |_| Ok(()))?;
        let result =
            if is_and { self.terms().both(left, right) } else { self.terms().either(left, right) };
        Ok(self.outcome(&Type::INT, vec![result]))
    }

    /// Follows two alternatives of an expression. Both are needed for their types, also one that a
    /// constant rules out.
    fn arms<A, B>(
        &mut self,
        condition: Term,
        chosen: impl FnOnce(&mut Self) -> Result<A>,
        other: impl FnOnce(&mut Self) -> Result<B>,
    ) -> Result<(A, B)> {
        self.claim_initialised(&[condition]);
        let before = self.state.clone();
        self.state.path.push(condition);
        let first = chosen(self)?;
        let after_first = std::mem::replace(&mut self.state, before.clone());
        let otherwise = self.terms().not(condition);
        self.state.path.push(otherwise);
        let second = other(self)?;
        self.is_reached = condition != TRUE;
        self.join((condition != FALSE).then_some(after_first), Some(&before.path));
        Ok((first, second))
    }

    pub(super) fn conditional(&mut self, operands: &[Expression; 3]) -> Result<Value> {
        let condition = self.value(&operands[0])?;
        let lanes = condition.ty.lanes();
        let lane_bytes = condition.ty.size() / lanes.next_power_of_two() as u64;
        let (conditions, (chosen, other)) = if lanes > 1 {
            let (writes, arms) =
                (self.writes.len(), (self.value(&operands[1])?, self.value(&operands[2])?));
            if self.writes.len() != writes {
                return self.refuse("an operand of a vector's `?:` changes a variable");
            }
            (self.sign_bits(&condition)?, arms)
        } else {
            let condition = self.truth(condition)?;
            (
                vec![condition],
                self.arms(
                    condition,
                    |this| this.value(&operands[1]),
                    |this| this.value(&operands[2]),
                )?,
            )
        };
        let ty = match (&chosen.ty, &other.ty) {
            (Type::Number(..), Type::Number(..)) => match self.common(&chosen.ty, &other.ty)? {
                // Floats must be as wide as the lanes of a vector's condition.
                Type::Number(Scalar::Float(_), 1) if lanes > 1 => {
                    Type::Number(Scalar::Float(lane_bytes), lanes)
                }
                // Compilers differ on the type that scalars get under a vector's condition.
                Type::Number(_, 1) if lanes > 1 => return self.refuse(MISMATCH),
                ty => ty,
            },
            (Type::Pointer(one, _), Type::Pointer(two, _))
                if one != two || self.stand_ins.contains(one.innermost()) =>
            {
                Type::Pointer(Type::Void.into(), None)
            }
            (Type::Number(..), ty) | (ty, _) => ty.clone(),
        };
        let (chosen, other) = (self.convert(chosen, &ty)?.parts, self.convert(other, &ty)?.parts);
        let pairs = conditions.iter().cycle().zip(chosen.into_iter().zip(other));
        Ok(Value {
            ty,
            parts: pairs
                .map(|(&condition, (a, b))| self.trace.terms.select(condition, a, b))
                .collect(),
        })
    }

    /// Whether the highest bit of each lane is set.
    pub(super) fn sign_bits(&mut self, value: &Value) -> Result<Vec<Term>> {
        let Type::Number(Scalar::Integer(integer), _) = value.ty else {
            return self.refuse(MISMATCH);
        };
        let terms = self.terms();
        let zero = terms.constant(0, integer);
        let bits = value.parts.iter().map(|&lane| match integer.is_signed() {
            true => terms.less(lane, zero),
            false => terms.opaque(&[lane], Some(Integer::Bool)),
        });
        Ok(bits.collect())
    }
}
