//! The built-in functions whose results are followed, and those of images.

use clhpp_check::protocol::{NORMALIZED, UNCLAMPED};
use clhpp_check::{Input, Item};

use super::tracer::{Tracer, Value};
use crate::prove::integer::Integer;
use crate::prove::model::{Defence, Demand};
use crate::prove::term::{FALSE, Node, Operation, Term};
use crate::tree::builtin::{Builtin, channels_for};
use crate::tree::node::{Expression, Verb};
use crate::tree::numeric::Scalar;
use crate::tree::types::Type;

impl Tracer<'_> {
    pub fn builtin(
        &mut self,
        call: &Expression,
        builtin: Builtin,
        name: &str,
        arguments: &[Expression],
        values: Vec<Value>,
    ) -> Option<Value> {
        let (ty, first) = (&call.ty, arguments.first().map_or(&Type::Void, |first| &first.ty));
        let followed: Option<Value> = match builtin {
            Builtin::ReadImage | Builtin::WriteImage => {
                self.image(call, name, first, &values).map(|()| None)?
            }
            Builtin::Convert if name.contains("_sat") => self.by_lanes("saturate", ty, &values),
            Builtin::Convert => Some(self.convert(values[0].clone(), first, ty)),
            Builtin::Reinterpret if first.numeric()?.lanes == ty.numeric()?.lanes => {
                Some(self.convert(values[0].clone(), first, ty))
            }
            Builtin::Pure if name.starts_with("get_image_") => {
                self.extent(name, first, ty, values[0][0])
            }
            Builtin::Pure | Builtin::Identity if name.starts_with("get_") => {
                self.work_item(name, &values).map(|it| vec![it])
            }
            Builtin::Pure if matches!(name, "any" | "all") => {
                let (signs, terms) = (
                    Vec::from_iter(values[0].iter().map(|&lane| self.is_negative(lane))),
                    self.terms(),
                );
                let result = signs.into_iter().reduce(|a, b| {
                    if name == "all" { terms.both(a, b) } else { terms.either(a, b) }
                });
                Some(self.outcome(ty, Vec::from_iter(result)))
            }
            Builtin::Pure => self.by_lanes(name, ty, &values),
            _ => None,
        };
        Some(followed.unwrap_or_else(|| self.unknown(ty)))
    }

    /// Whether the highest bit is set.
    fn is_negative(&mut self, lane: Term) -> Term {
        let (ty, terms) = (self.trace.terms.ty(lane), self.terms());
        let zero = terms.constant(0, ty);
        if ty.wraps() { terms.unknown(Some(Integer::BOOL)) } else { terms.less(lane, zero) }
    }

    /// A function of integers, lane by lane. `None` if it is not followed.
    fn by_lanes(&mut self, name: &str, ty: &Type, values: &[Value]) -> Option<Value> {
        use Operation::{Add, Max, Min, ShiftDown, Subtract};
        let number = ty.numeric().filter(|number| number.scalar.is_integer())?;
        let result = Integer::Of(number.scalar);
        let each = (0..number.lanes).map(|lane| {
            let operands: Vec<Term> =
                values.iter().map(|value| value.get(lane).copied()).collect::<Option<_>>()?;
            if let ("select", &[other, chosen, condition]) = (name, &operands[..]) {
                let condition = if number.lanes == 1 {
                    self.terms().truth(condition)
                } else {
                    self.is_negative(condition)
                };
                return Some(self.terms().select(condition, chosen, other));
            }
            let terms = self.terms();
            let exact: Vec<Term> =
                operands.iter().map(|&operand| terms.convert(operand, Integer::Exact)).collect();
            let [zero, two, least, most] =
                [0, 2, result.range().0, result.range().1].map(|value| terms.exact(value));
            let value: Term = match (name, &exact[..]) {
                ("min" | "max", _) => {
                    terms.binary(if name == "min" { Min } else { Max }, operands[0], operands[1])
                }
                ("abs", &[a]) | ("abs_diff", &[a, _]) => {
                    let b = exact.get(1).copied().unwrap_or(zero);
                    let (up, down) = (terms.binary(Subtract, a, b), terms.binary(Subtract, b, a));
                    terms.binary(Max, up, down)
                }
                // rusticl 22 gets these wrong.
                ("add_sat" | "sub_sat", _) if number.scalar.size() < 4 => return None,
                ("saturate", &[a]) | ("add_sat" | "sub_sat", &[a, _]) => {
                    let sum = terms.binary(
                        if name == "sub_sat" { Subtract } else { Add },
                        a,
                        exact.get(1).copied().unwrap_or(zero),
                    );
                    let raised = terms.binary(Max, sum, least);
                    terms.binary(Min, raised, most)
                }
                ("hadd" | "rhadd", &[a, b]) => {
                    let (sum, rounding) = (terms.binary(Add, a, b), terms.exact(name == "rhadd"));
                    let sum = terms.binary(Add, sum, rounding);
                    terms.binary(ShiftDown, sum, two)
                }
                _ => return None,
            };
            Some(terms.convert(value, result))
        });
        each.collect()
    }

    fn work_item(&mut self, name: &str, values: &[Value]) -> Option<Term> {
        if name == "get_work_dim" {
            return Some(
                self.terms().make(Node::Input(Input::Dimensions), Some(Integer::Of(Scalar::UInt))),
            );
        }
        let axis = self
            .trace
            .terms
            .value(*values.first()?.first()?)
            .filter(|axis| (0..3).contains(axis))? as usize;
        let node = match (name, self.trace.required_size) {
            ("get_global_id", _) => Node::Query(Item::GlobalId, axis),
            ("get_local_id", _) => Node::Query(Item::LocalId, axis),
            ("get_group_id", _) => Node::Query(Item::GroupId, axis),
            ("get_num_groups", _) => Node::Query(Item::NumGroups, axis),
            ("get_global_size", _) => Node::Input(Input::GlobalSize(axis)),
            ("get_global_offset", _) => Node::Input(Input::Offset(axis)),
            (_, Some(sizes)) => Node::Constant(sizes[axis].into()),
            (_, None) => Node::Query(Item::LocalSize, axis),
        };
        if let Node::Query(Item::GlobalId | Item::LocalId | Item::GroupId, _) = node {
            // Create all four terms, because the prover relates them to each other.
            for item in [Item::GlobalId, Item::LocalId, Item::GroupId, Item::LocalSize] {
                self.terms().make(Node::Query(item, axis), Some(Integer::SIZE));
            }
        }
        Some(self.terms().make(node, Some(Integer::SIZE)))
    }

    fn image_object(&self, image: Term) -> Option<(usize, usize)> {
        let Node::Address(object, _) = *self.trace.terms.node(image) else { return None };
        Some((object, self.trace.objects[object].parameter?))
    }

    fn extent(&mut self, name: &str, image: &Type, ty: &Type, value: Term) -> Option<Value> {
        let (Type::Object(kind), (_, parameter)) = (image, self.image_object(value)?) else {
            return None;
        };
        let axes = match (name, ty.numeric()?.lanes) {
            ("get_image_width", _) => 0..1,
            ("get_image_height", _) => 1..2,
            ("get_image_depth", _) => 2..3,
            ("get_image_array_size", _) => kind.axes() - 1..kind.axes(),
            ("get_image_dim", 2) => 0..2,
            _ => return None,
        };
        let extents: Value =
            axes.map(|axis| self.input(Input::Extent { parameter, axis })).collect();
        Some(self.convert(extents, &Type::LONG, ty))
    }

    fn image(
        &mut self,
        call: &Expression,
        name: &str,
        image: &Type,
        values: &[Value],
    ) -> Option<()> {
        let (&Type::Object(kind), (object, parameter)) = (image, self.image_object(values[0][0])?)
        else {
            return None;
        };
        let (check, verb) = (
            Defence::Check(call.id),
            if name.starts_with("write") { Verb::Write } else { Verb::Read },
        );
        let (channels, wanted) =
            (self.input(Input::Flags { parameter }), self.terms().exact(channels_for(name)));
        let suit = self.terms().equal(channels, wanted);
        self.span = call.span;
        self.claim(check, Demand::Channels { object, function: name.into(), suit });
        let is_sampled = verb == Verb::Read && values.len() == 3;
        let terms = self.terms();
        let [unclamped, normalized] =
            [UNCLAMPED, UNCLAMPED | NORMALIZED].map(|flags| terms.exact(flags));
        let sampling: Term = if is_sampled { values[1][0] } else { unclamped };
        let (must_be_inside, is_scaled) =
            (terms.at_most(unclamped, sampling), terms.equal(sampling, normalized));
        let coordinates = &values[1 + usize::from(is_sampled)];
        // A sampler always clamps the layer.
        let axes = kind.axes() - usize::from(is_sampled && kind.has_layers());
        self.supposing(must_be_inside, |this| {
            for (axis, &value) in coordinates.iter().enumerate().take(axes) {
                this.claim(check, Demand::Coordinate { verb, object, axis, value });
            }
            // Coordinates that are floats, or are scaled, are not followed.
            let is_followed =
                if coordinates.is_empty() { FALSE } else { this.terms().not(is_scaled) };
            this.claim(check, Demand::Holds(is_followed));
        });
        Some(())
    }
}
