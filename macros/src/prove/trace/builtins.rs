//! The list of built-in functions that a proof knows, and those of them that need few rules.

use super::{Tracer, Value};
use crate::prove::integer::Integer;
use crate::prove::model::Demand;
use crate::prove::term::{Input, Node, Query, Term};
use crate::prove::types::{Scalar, Type};
use crate::scan::fault::Result;
use crate::scan::words::Numeric;

#[derive(Clone, Copy, PartialEq)]
pub enum Builtin {
    WorkItem,
    /// Floats in, and as many floats out.
    Math,
    /// Floats in, and one float out.
    Measure,
    /// It tests each lane of a float.
    Test,
    /// Its result is followed, if its arguments are integers.
    Arithmetic,
    /// Its result is any value of its first argument's type.
    Bits,
    Choice,
    Convert(Numeric, bool),
    Reinterpret(Numeric),
    /// It also writes a result through its last argument.
    TwoResults,
    Vector,
    Atomic,
    Fence,
    /// Every work-item of a group must call it.
    Collective,
    Copy,
    Image,
    Assume,
}

const NAMES: [(Builtin, &str); 13] = [
    (
        Builtin::WorkItem,
        "get_global_id get_local_id get_group_id get_global_size get_local_size get_enqueued_local_size \
         get_num_groups get_global_offset get_work_dim",
    ),
    (
        Builtin::Math,
        "acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi atan2pi cbrt ceil copysign cos cosh cospi \
         erf erfc exp exp2 exp10 expm1 fabs fdim floor fma fmax fmin fmod hypot ldexp lgamma log log2 log10 \
         log1p logb mad maxmag minmag nextafter pow pown powr remainder rint rootn round rsqrt sin sinh sinpi \
         sqrt tan tanh tanpi tgamma trunc degrees radians mix step smoothstep sign cross normalize \
         fast_normalize",
    ),
    (Builtin::Measure, "dot distance length fast_distance fast_length"),
    (
        Builtin::Test,
        "isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isfinite isinf isnan \
         isnormal isordered isunordered signbit",
    ),
    (Builtin::Arithmetic, "min max clamp abs abs_diff mul24 mad24 add_sat sub_sat hadd rhadd"),
    (Builtin::Bits, "clz ctz popcount rotate mul_hi mad_hi mad_sat bitselect"),
    (Builtin::Choice, "select any all"),
    (Builtin::TwoResults, "fract modf sincos frexp lgamma_r remquo"),
    (Builtin::Fence, "mem_fence read_mem_fence write_mem_fence atomic_work_item_fence"),
    (
        Builtin::Collective,
        "barrier work_group_barrier work_group_all work_group_any work_group_reduce_add work_group_reduce_min \
         work_group_reduce_max work_group_scan_inclusive_add work_group_scan_inclusive_min \
         work_group_scan_inclusive_max work_group_scan_exclusive_add work_group_scan_exclusive_min \
         work_group_scan_exclusive_max",
    ),
    (
        Builtin::Copy,
        "async_work_group_copy async_work_group_strided_copy wait_group_events prefetch",
    ),
    (
        Builtin::Image,
        "read_imagef read_imagei read_imageui read_imageh write_imagef write_imagei write_imageui write_imageh \
         get_image_width get_image_height get_image_depth get_image_array_size get_image_dim",
    ),
    (Builtin::Assume, "__builtin_assume"),
];
/// These also come with `native_` and `half_` before them.
const APPROXIMATE: &str = "cos divide exp exp2 exp10 log log2 log10 powr recip rsqrt sin sqrt tan";

/// How the names of the other built-in functions start.
const OTHERS: &str = "amd_ arm_ async_work_group_ atomic_compare_ atomic_fetch_ atomic_flag_ bit_reverse bitfield_ capture_event_ \
    clock_read_ commit_read_ commit_write_ create_user_event dot_4x8 dot_acc_sat enqueue_ get_default_queue get_enqueued_ get_fence \
    get_global_ get_image_ get_kernel_ get_local_ get_max_sub_ get_num_sub_ get_pipe_ get_sub_group_ ilogb img_ intel_ is_valid_ \
    nan ndrange_ printf qcom_ read_pipe release_event reserve_read_ reserve_write_ retain_event set_user_event_ shuffle sub_group_ \
    to_global to_local to_private upsample work_group_ write_pipe";

/// Whether a compiler may have a function of this name, and prefer it to the source's.
pub fn may_be_built_in(name: &str) -> bool {
    let names = |known: &str| match known.ends_with(['_', '8']) {
        true => name.starts_with(known),
        false => name.trim_end_matches('2') == known,
    };
    find(name).is_some() || OTHERS.split_whitespace().any(names)
}

pub fn without_rounding(name: &str) -> &str {
    ["_rte", "_rtz", "_rtp", "_rtn"].iter().find_map(|mode| name.strip_suffix(mode)).unwrap_or(name)
}

pub fn find(name: &str) -> Option<Builtin> {
    let lists = |names: &str, name| {
        names.contains(name) && names.split_whitespace().any(|known| known == name)
    };
    if let Some(target) = name.strip_prefix("convert_").map(without_rounding) {
        let stem = target.strip_suffix("_sat");
        return Numeric::named(stem.unwrap_or(target))
            .map(|ty| Builtin::Convert(ty, stem.is_some()));
    }
    let approximate = name.strip_prefix("native_").or(name.strip_prefix("half_"));
    (name.strip_prefix("as_").and_then(Numeric::named).map(Builtin::Reinterpret))
        .or(approximate.filter(|stem| lists(APPROXIMATE, *stem)).map(|_| Builtin::Math))
        .or(super::transfers::Transfer::named(name).map(|_| Builtin::Vector))
        .or(super::transfers::atomic_operands(name).map(|_| Builtin::Atomic))
        .or(NAMES.iter().find(|row| lists(row.1, name)).map(|row| row.0))
}

impl Tracer<'_> {
    pub(super) fn misuse<T>(&self, name: &str) -> Result<T> {
        self.refuse(format!("these arguments of `{name}` are not understood"))
    }

    pub(super) fn builtin(
        &mut self,
        name: &str,
        builtin: Builtin,
        arguments: Vec<Value>,
    ) -> Result<Value> {
        match builtin {
            Builtin::Vector => return self.transfer(name, arguments),
            Builtin::Atomic => return self.atomic(name, arguments),
            Builtin::Copy => return self.copy(name, arguments),
            Builtin::TwoResults => return self.two_results(name, arguments),
            Builtin::Image => return self.image(name, arguments),
            _ if !arguments.iter().all(|argument| matches!(argument.ty, Type::Number(..))) => {
                return self.misuse(name);
            }
            Builtin::WorkItem => return self.work_item(name, &arguments),
            _ => {}
        }
        // Scalars are widened to the vectors beside them, and integers to the floats.
        let rank = |ty: &&Type| match ty {
            Type::Number(Scalar::Float(bytes), lanes) => (true, *lanes, *bytes),
            _ => (false, ty.lanes(), 0),
        };
        let Some(&Type::Number(scalar, lanes)) =
            arguments.iter().rev().map(|argument| &argument.ty).max_by_key(rank)
        else {
            return self.misuse(name);
        };
        let (ty, all): (_, Vec<Term>) = (
            Type::Number(scalar, lanes),
            arguments.iter().flat_map(|argument| argument.parts.clone()).collect(),
        );
        let real = if let Scalar::Float(_) = scalar { scalar } else { Scalar::Float(4) };
        let float = Type::Number(real, lanes);
        let is_whole = |argument: &Value| matches!(argument.ty, Type::Number(Scalar::Integer(_), count) if count == lanes);
        match (builtin, &arguments[..]) {
            _ if arguments.iter().any(|argument| argument.ty.lanes() > lanes) => self.misuse(name),
            // The compiler might choose the overload for integers.
            (Builtin::Arithmetic | Builtin::Bits, _)
                if scalar.integer().is_none()
                    && (arguments.iter().any(is_whole)
                        || !matches!(name, "min" | "max" | "clamp" | "bitselect")) =>
            {
                self.misuse(name)
            }
            (Builtin::Math, _) if name == "cross" || name.ends_with("normalize") => {
                Ok(self.unknown(float, &all))
            }
            (Builtin::Math, _) => Ok(self.by_lanes(float, &arguments)),
            (Builtin::Measure, _) => Ok(self.unknown(Type::Number(real, 1), &all)),
            (Builtin::Test, _) => {
                let conditions = self
                    .by_lanes(Type::Number(Scalar::Integer(Integer::Bool), lanes), &arguments)
                    .parts;
                Ok(self.outcome(&float, conditions))
            }
            (Builtin::Arithmetic | Builtin::Bits, _) if scalar.integer().is_none() => {
                Ok(self.by_lanes(float, &arguments))
            }
            (Builtin::Arithmetic, _) => self.arithmetic(name, arguments),
            (Builtin::Bits, _) => {
                let ty = self.overload(name, &arguments)?;
                Ok(self.by_lanes(ty, &arguments))
            }
            (Builtin::Choice, _) => self.choice(name, arguments),
            (Builtin::Convert(to, saturates), [from]) => {
                self.convert_lanes(name, from, Type::numeric(to), saturates)
            }
            // Clang makes -1 of a `true` here.
            (Builtin::Reinterpret(_), _) if scalar == Scalar::Integer(Integer::Bool) => {
                self.misuse(name)
            }
            (Builtin::Reinterpret(to), [from]) => match Type::numeric(to) {
                to @ Type::Number(Scalar::Integer(_), count)
                    if count == lanes && scalar.integer().is_some() && to.size() == ty.size() =>
                {
                    self.convert_lanes(name, from, to, false)
                }
                // Three lanes take the room of four, and the last is never initialised.
                to if lanes == 3 && to.lanes() != 3 => {
                    let (mut value, unset) =
                        (self.unknown(to, &all), self.terms().make(Node::Unset, None));
                    let first = value.parts.len() * 3 / 4;
                    for part in &mut value.parts[first..] {
                        let ty = self.trace.terms.integer(*part);
                        *part = self.terms().opaque(&[unset], ty);
                    }
                    Ok(value)
                }
                to => Ok(self.unknown(to, &all)),
            },
            (Builtin::Fence, _) => Ok(Value::VOID),
            (Builtin::Collective, _) if name.ends_with("barrier") => {
                self.claim_together(name, all);
                Ok(Value::VOID)
            }
            (Builtin::Collective, [_]) => {
                self.claim_together(name, Vec::new());
                // The result holds the values of other work-items, which may have overflowed.
                let unreliable = self.terms().make(Node::Unreliable, None);
                let is_test = name.ends_with("all") || name.ends_with("any");
                Ok(self.unknown(
                    if is_test { Type::INT } else { self.common(&ty, &ty)? },
                    &[all[0], unreliable],
                ))
            }
            (Builtin::Assume, [condition]) => {
                let condition = self.truth(condition.clone())?;
                self.claim(Demand::Holds(
                    condition,
                    "could break what `__builtin_assume` tells the compiler",
                ));
                Ok(Value::VOID)
            }
            _ => self.misuse(name),
        }
    }

    pub(super) fn claim_together(&mut self, function: &str, operands: Vec<Term>) {
        self.frame.spills = true;
        self.claim(Demand::Together {
            function: function.to_owned(),
            operands,
            loops: self.loops.clone(),
        });
    }

    /// Any value whose lanes are computed from the same lanes of `arguments`.
    fn by_lanes(&mut self, ty: Type, arguments: &[Value]) -> Value {
        let parts = ty.leaves().into_iter().enumerate().map(|(lane, leaf)| {
            let operands: Vec<Term> = arguments
                .iter()
                .map(|argument| argument.parts[lane % argument.parts.len()])
                .collect();
            self.trace.terms.opaque(&operands, leaf.content.integer())
        });
        Value { parts: parts.collect(), ty }
    }

    fn work_item(&mut self, name: &str, arguments: &[Value]) -> Result<Value> {
        let axis = match arguments {
            [] if name == "get_work_dim" => {
                let dimensions =
                    self.terms().make(Node::Input(Input::Dimensions), Some(Integer::UInt));
                return Ok(Value::one(Type::integer(Integer::UInt), dimensions));
            }
            [axis] => self.trace.terms.value(axis.parts[0]).filter(|axis| (0..3).contains(axis)),
            _ => None,
        };
        let Some(axis) = axis.map(|axis| axis as usize) else {
            return self
                .refuse(format!("the dimension of `{name}` must be the constant 0, 1 or 2"));
        };
        let node = match (name, self.trace.required_size) {
            ("get_global_id", _) => Node::Query(Query::GlobalId, axis),
            ("get_local_id", _) => Node::Query(Query::LocalId, axis),
            ("get_group_id", _) => Node::Query(Query::GroupId, axis),
            ("get_num_groups", _) => Node::Query(Query::Groups, axis),
            ("get_global_size", _) => Node::Input(Input::GlobalSize(axis)),
            ("get_global_offset", _) => Node::Input(Input::Offset(axis)),
            (_, Some(sizes)) => Node::Constant(sizes[axis].into()),
            (_, None) => Node::Query(Query::LocalSize, axis),
        };
        if let Node::Query(Query::GlobalId | Query::LocalId | Query::GroupId, _) = node {
            // A proof relates these to each other.
            for query in [Query::GlobalId, Query::LocalId, Query::GroupId, Query::LocalSize] {
                self.terms().make(Node::Query(query, axis), Some(Integer::Size));
            }
        }
        Ok(Value::one(Type::integer(Integer::Size), self.terms().make(node, Some(Integer::Size))))
    }
}
