//! Conversions and operators.

use clhpp_check::Input;

use super::memory::NULL;
use super::tracer::{Tracer, Value, leaves};
use crate::prove::integer::Integer;
use crate::prove::model::{Defence, Demand};
use crate::prove::term::{FALSE, Node, Operation, Term};
use crate::tree::node::Expression;
use crate::tree::operator::Operator;
use crate::tree::types::{Space, Type};

impl Tracer<'_> {
    pub fn convert(&mut self, value: Value, from: &Type, to: &Type) -> Value {
        let wanted = leaves(to);
        match (from, to) {
            _ if from == to => value,
            (Type::Pointer(_), Type::Pointer(_)) => value,
            (Type::Pointer(_), _) if *to == Type::BOOL => vec![self.is_present(value[0])],
            (Type::Number(_), Type::Number(_)) if !value.is_empty() => {
                let lanes = wanted.iter().zip(value.iter().cycle());
                lanes
                    .map(|(leaf, &lane)| {
                        self.trace.terms.convert(lane, leaf.1.unwrap_or(Integer::Exact))
                    })
                    .collect()
            }
            _ => self.unknown(to),
        }
    }

    /// Whether the pointer is not null. Only a buffer can be absent.
    fn is_present(&mut self, pointer: Term) -> Term {
        match *self.trace.terms.node(pointer) {
            Node::Address(NULL, _) => FALSE,
            Node::Address(object, _) if self.trace.objects[object].space != Space::Local => {
                let parameter = self.trace.objects[object].parameter;
                let bytes = match parameter {
                    Some(parameter) => self.input(Input::Length { parameter, unit: 1 }),
                    None => self.terms().exact(1),
                };
                self.terms().truth(bytes)
            }
            _ => self.terms().unknown(Some(Integer::BOOL)),
        }
    }

    /// The outcomes of tests as a value of type `ty`: 1 for a scalar, and -1 in a vector's lane.
    pub fn outcome(&mut self, ty: &Type, conditions: Vec<Term>) -> Value {
        let (terms, truth) = (&mut self.trace.terms, if conditions.len() > 1 { -1 } else { 1 });
        let integer = ty.numeric().map_or(Integer::Exact, |numeric| Integer::Of(numeric.scalar));
        let (yes, no) = (terms.constant(truth, integer), terms.constant(0, integer));
        conditions.into_iter().map(|condition| terms.select(condition, yes, no)).collect()
    }

    pub fn complement(&mut self, lane: Term) -> Term {
        let (ty, terms) = (self.trace.terms.ty(lane), self.terms());
        let ones = terms.constant(ty.wrap(-1).unwrap_or(-1), ty);
        terms.binary(Operation::Subtract, ones, lane)
    }

    fn compare(&mut self, operator: Operator, a: Term, b: Term) -> Term {
        let terms = self.terms();
        match operator {
            Operator::Less => terms.less(a, b),
            Operator::Greater => terms.less(b, a),
            Operator::AtMost => terms.at_most(a, b),
            Operator::AtLeast => terms.at_most(b, a),
            _ => {
                let differs = match terms.value(b) {
                    Some(0) if terms.value(a).is_none() => terms.truth(a),
                    _ => {
                        let equal = terms.equal(a, b);
                        terms.not(equal)
                    }
                };
                if operator == Operator::NotEqual { differs } else { terms.not(differs) }
            }
        }
    }

    /// The left operand has the type `left`. `site` is the operation, or an assignment that does it.
    pub fn binary(
        &mut self,
        site: &Expression,
        operator: Operator,
        left: &Type,
        [a, b]: [Value; 2],
    ) -> Option<Value> {
        if let Type::Pointer(target) = left {
            let unit = i128::from(target.ty.size());
            return match operator {
                _ if self.trace.terms.integer(*b.first()?).is_none() => {
                    Some(self.on_pointers(site, operator, [a[0], b[0]], unit))
                }
                Operator::Add => Some(vec![self.advance(a[0], b[0], unit)?]),
                _ => Some(vec![self.advance(a[0], b[0], -unit)?]),
            };
        }
        let lanes = a.into_iter().zip(b);
        if operator.is_comparison() {
            let mut conditions: Vec<Term> =
                lanes.map(|(a, b)| self.compare(operator, a, b)).collect();
            conditions.resize_with(left.numeric()?.lanes, || {
                self.trace.terms.unknown(Some(Integer::BOOL))
            });
            return Some(self.outcome(&site.ty, conditions));
        }
        let operation = match operator {
            Operator::Add => Operation::Add,
            Operator::Subtract => Operation::Subtract,
            Operator::Multiply | Operator::ShiftLeft => Operation::Multiply,
            Operator::Divide => Operation::Divide,
            Operator::Remainder => Operation::Remainder,
            Operator::ShiftRight => Operation::ShiftDown,
            Operator::And => Operation::And,
            Operator::Or => Operation::Or,
            _ => Operation::Xor,
        };
        let terms = &mut self.trace.terms;
        let each = lanes.map(|(a, b)| {
            let b = if operator.is_shift() { terms.power(b, terms.ty(a)) } else { b };
            terms.binary(operation, a, b)
        });
        let value: Value = each.collect();
        if operator.can_overflow()
            && left.integer().is_some_and(|ty| ty.is_signed())
            && self.trace.terms.value(value[0]).is_none()
        {
            let is_hopeless = self.trace.terms.is_data(value[0]);
            self.claim(
                Defence::Wrap(site.id),
                if is_hopeless { Demand::Hopeless } else { Demand::Fits(value[0]) },
            );
        }
        Some(value)
    }

    /// A comparison or a difference.
    fn on_pointers(
        &mut self,
        site: &Expression,
        operator: Operator,
        [a, b]: [Term; 2],
        unit: i128,
    ) -> Value {
        let null = self.address(NULL);
        let condition: Term = match (*self.trace.terms.node(a), *self.trace.terms.node(b)) {
            _ if b == null && matches!(operator, Operator::Equal | Operator::NotEqual) => {
                let is_present = self.is_present(a);
                if operator == Operator::NotEqual {
                    is_present
                } else {
                    self.terms().not(is_present)
                }
            }
            (Node::Address(one, a), Node::Address(other, b)) if one == other => {
                // The printed offsets have 64 bits.
                let terms = self.terms();
                let [least, most, unit] =
                    [-1 << 61, 1 << 61, unit].map(|value: i128| terms.exact(value));
                let [a, b] = [a, b].map(|offset| {
                    let fits = terms.within(offset, least, most);
                    terms.given(fits, offset)
                });
                if operator == Operator::Subtract {
                    let bytes = terms.binary(Operation::Subtract, a, b);
                    let count = terms.binary(Operation::Divide, bytes, unit);
                    return self.convert(vec![count], &Type::INT, &site.ty);
                }
                self.compare(operator, a, b)
            }
            _ => return self.unknown(&site.ty),
        };
        self.outcome(&site.ty, vec![condition])
    }
}
