//! Calls of built-in functions, and the votes that keep a team together for them.

use super::arithmetic::{reinterpret, widened};
use super::fragment::{Fragment, PREFIX, call, list};
use super::images::image_format;
use super::printer::Printer;
use super::queries::is_query;
use crate::error::Span;
use crate::parse::{float_value, lists};
use crate::prove::verdict::Defence;
use crate::tree::builtin::{Builtin, Team};
use crate::tree::node::{Expression, Kind};
use crate::tree::numeric::{Numeric, Scalar};
use crate::tree::types::Type;

/// Whether this is the first work-item of its group.
pub const IS_LEADER: &str = "(get_local_id(0) | get_local_id(1) | get_local_id(2)) == 0";

/// The built-in functions that no driver implements by converting a float to an integer.
const PLAIN_ARITHMETIC: &str = "bitselect clamp copysign cross dot fabs fma fmax fmin isfinite isinf isnan mad max \
    min mix native_divide native_recip native_rsqrt native_sqrt rsqrt select shuffle shuffle2 sqrt step vstore2 \
    vstore3 vstore4 vstore8 vstore16";

/// Whether it is a float that a compiler might find to be NaN, or too large for an integer.
fn may_be_extreme(value: &Expression) -> bool {
    let is_float = value.ty.numeric().is_some_and(|it| !it.scalar.is_integer());
    match &value.kind {
        Kind::Convert(inner) if is_float && inner.ty.integer().is_none() => may_be_extreme(inner),
        _ => is_float && !float_value(value, Scalar::Double).is_some_and(|it| it.abs() < 65536.0),
    }
}

/// Makes `id` name a work-item that exists, if argument number `index` of this function names one.
fn confined_id(name: &str, index: usize) -> Option<String> {
    let (own, size) = ("get_sub_group_local_id()", "get_sub_group_size()");
    let is_valid: String = match (name.rsplit('_').next()?, index) {
        (_, 0) => return None,
        ("broadcast", _) if name.starts_with("work") => {
            format!("id < get_local_size({})", index - 1)
        }
        ("up" | "down", 1) if name.starts_with("intel") => return None,
        ("up" | "down", 2) => "id <= get_max_sub_group_size()".into(),
        ("broadcast" | "shuffle", _) => format!("id < {size}"),
        ("xor", _) => format!("({own} ^ id) < {size}"),
        ("up", _) => format!("id <= {own}"),
        ("down", _) => format!("id < {size} - {own}"),
        _ => return None,
    };
    Some(format!("return {is_valid} ? id : 0;"))
}

impl Printer<'_> {
    pub(super) fn builtin(
        &mut self,
        call: &Expression,
        builtin: Builtin,
        name: &str,
        arguments: &[Expression],
    ) -> Fragment {
        if matches!(builtin, Builtin::ReadImage | Builtin::WriteImage) && !self.is_plain() {
            return self.image_access(call, name, arguments);
        }
        if is_query(name, arguments) && !self.is_plain() {
            return self.query(name, arguments.first());
        }
        let mut values: Vec<Fragment> =
            arguments.iter().map(|argument| self.argument(argument, call)).collect();
        let numbers: Option<(Numeric, Numeric)> =
            arguments.first().and_then(|first| first.ty.numeric()).zip(call.ty.numeric());
        match (builtin, numbers) {
            _ if self.is_plain() => return call!("{name}({})", list(values)),
            _ if name.starts_with("get_image_channel") => {
                return image_format(name, &values[0]);
            }
            _ if name == "printf" => return self.printf(arguments, values),
            (Builtin::Convert, Some((from, to)))
                if !from.scalar.is_integer() && to.scalar.is_integer() =>
            {
                let modes = [("_rte", "rint"), ("_rtp", "ceil"), ("_rtn", "floor")];
                let rounding =
                    modes.into_iter().find(|mode| name.ends_with(mode.0)).map_or("", |mode| mode.1);
                return self.saturate(&values[0], from, to, rounding);
            }
            (Builtin::Convert, Some((from, to)))
                if from.scalar.is_integer() && !to.scalar.is_integer() =>
            {
                let wide = Numeric { scalar: from.scalar.promoted(), ..from };
                return call!("{name}(CLHPP_WHOLE(convert_{}({})))", wide.name(), values[0]);
            }
            (Builtin::Convert, Some((from, to))) if to.scalar.is_integer() => {
                let operand: Fragment = values[0].cast(&from.name());
                return widened(call!("{name}({operand})"), from, to);
            }
            // NVIDIA's assembler loses a carry if it subtracts a `long` from the result of its own instruction.
            (Builtin::Pure, Some((from, _)))
                if matches!(name, "mul_hi" | "mad_hi") && from.scalar == Scalar::UInt =>
            {
                let (ty, wide) = (from.name(), from.with(Scalar::ULong).name());
                let body = format!(
                    "return convert_{ty}(convert_{wide}(a) * convert_{wide}(b) >> 32) + c;"
                );
                let function = self.helper("high", &ty, &format!("{ty} a, {ty} b, {ty} c"), &body);
                values.resize(3, call!("({ty})(0)"));
                return call!("{function}({})", list(values));
            }
            // Mesa does not saturate where it knows the operands.
            (Builtin::Pure, Some((from, _))) if name.ends_with("_sat") => {
                values[0] =
                    call!("({} + ({})(CLHPP_WHOLE(0)))", values[0].under(PREFIX), from.name());
            }
            // The fourth lane would have no value.
            (Builtin::Reinterpret, Some((from, to))) if from.lanes == 3 && to.lanes != 3 => {
                values[0] = call!("({0}4)({1}, ({0})0)", from.scalar.name(), values[0]);
            }
            // Drivers' own `abs` and `abs_diff` overflow for the type's least value.
            (Builtin::Pure, Some((from, to))) if matches!(name, "abs" | "abs_diff") => {
                let ty = from.name();
                let [high, low] =
                    ["max", "min"].map(|bound| reinterpret(&call!("{bound}(a, b)"), to));
                let function = self.helper(
                    "distance",
                    &to.name(),
                    &format!("{ty} a, {ty} b"),
                    &format!("return {high} - {low};"),
                );
                values.resize(2, call!("({ty})(0)"));
                return call!("{function}({})", list(values));
            }
            (Builtin::Collective(_), _) => {
                for (index, argument) in arguments.iter().enumerate() {
                    if let Some(body) = confined_id(name, index) {
                        let ty = self.type_name(&argument.ty);
                        values[index] = call!(
                            "{}({})",
                            self.helper("id", &ty, &format!("{ty} id"), &body),
                            values[index]
                        );
                    }
                }
            }
            _ => {}
        }
        if matches!(builtin, Builtin::Pure | Builtin::Memory) && !lists(PLAIN_ARITHMETIC, name) {
            for (value, argument) in values.iter_mut().zip(arguments) {
                if let Some(real) = argument.ty.numeric().filter(|_| may_be_extreme(argument)) {
                    *value = self.hidden(value, real);
                }
            }
        }
        // C promotes the small scalars of `?:` and of `bool`, which would choose another overload.
        for (value, argument) in values.iter_mut().zip(arguments) {
            if let Some(small) = argument.ty.integer().filter(|&it| it < Scalar::Int) {
                *value = value.cast(small.name());
            }
        }
        if name == "work_group_broadcast" && values.len() > 2 {
            values.resize(4, call!("(size_t)0"));
            let ids: String = list(values.drain(1..));
            values.push(call!("CLHPP_AXES({ids})"));
        }
        let mut result = call!("{name}({})", list(values));
        if matches!(builtin, Builtin::Collective(_)) && self.body.is_between_barriers {
            result = call!("CLHPP_JOINED({result})");
        }
        // `size_t` has 64 bits in the tree.
        if call.ty == Type::ULONG { result.cast("ulong") } else { result }
    }

    /// The arguments are evaluated even if there is no room to print them.
    fn printf(&mut self, arguments: &[Expression], values: Vec<Fragment>) -> Fragment {
        let (mut parameters, mut given) = (vec!["clhpp_state *clhpp".into()], vec![call!("clhpp")]);
        let (mut printed, mut bytes) = (Vec::<String>::new(), 0);
        for (index, (argument, value)) in arguments.iter().zip(values).enumerate() {
            // A driver may widen a `float`, and keeps a string as its number.
            bytes += argument.ty.size().max(8);
            if argument.ty == Type::Void {
                printed.push(value.to_string());
                continue;
            }
            parameters.push(format!("{} x{index}", self.type_name(&argument.ty)));
            printed.push(format!("x{index}"));
            given.push(value);
        }
        let body =
            format!("return clhpp_may_print(clhpp, {bytes}) ? printf({}) : -1;", list(printed));
        call!("{}({})", self.helper("print", "int", &list(parameters), &body), list(given))
    }

    /// The team that votes on a condition, if one does.
    pub(super) fn voters(&self, condition: &Expression) -> Option<Team> {
        self.facts().filter(|_| self.keeps(Defence::Vote))?.votes.get(&condition.id).copied()
    }

    /// The value of what decides a branch.
    pub(super) fn condition(&mut self, condition: &Expression) -> Fragment {
        let value = self.expression(condition);
        let Some(team) = self.voters(condition) else { return value };
        self.vote(team, &value, condition.span).cast(&self.type_name(&condition.ty))
    }

    /// Returns the `value` of the team's first work-item. A work-item whose value differs has a fault.
    /// `has_stopped` then says whether any work-item of the team has had a fault.
    pub(super) fn vote(&mut self, team: Team, value: &Fragment, span: Span) -> Fragment {
        self.needs_ballots |= team == Team::WorkGroup;
        let count: String = match team {
            // Votes alternate between two sets of ballots, so one barrier for each vote is enough.
            Team::WorkGroup => format!(
                "volatile local ulong *ballot = clhpp->ballots + (clhpp->turn ^= 2); \
                 if ({IS_LEADER}) ballot[0] = own; \
                 if (clhpp->has_failed) ballot[1] = 1; \
                 barrier(CLK_LOCAL_MEM_FENCE); \
                 ulong first = ballot[0]; clhpp->has_stopped = ballot[1];"
            ),
            _ => "ulong first = sub_group_broadcast(own, 0); clhpp->has_stopped = sub_group_any(clhpp->has_failed);".into(),
        };
        let body = format!("{count} clhpp_check(clhpp, own == first, site, 0); return first;");
        let function =
            self.helper("vote", "ulong", "clhpp_state *clhpp, ulong own, uint site", &body);
        let place = self.position(span);
        let site = self.sites.number(format!("reached a barrier or a collective call in only some work-items of a group, which diverge {place}"));
        self.printed
            .checked_accesses
            .push(format!("that a group's work-items agree on the branch {place}"));
        call!("{function}(clhpp, {value}, {site})")
    }
}
