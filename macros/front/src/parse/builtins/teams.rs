//! The built-in functions of work-items, sub-groups and work-groups.

use super::call::{Call, Found};
use crate::parse::attributes::lists;
use crate::parse::parser::Parser;
use crate::tree::builtin::{Builtin, Team};
use crate::tree::node::Kind;
use crate::tree::numeric::{Numeric, Scalar};
use crate::tree::types::Type;

const SIZES: &str = "global_size local_size enqueued_local_size num_groups global_offset group_id";
const COUNTS: &str = "work_dim max_sub_group_size num_sub_groups enqueued_num_sub_groups";
const COMBINATIONS: &str = "reduce scan_inclusive scan_exclusive";
const OPERATIONS: &str = "add min max mul and or xor";

impl Parser<'_> {
    pub(super) fn work_item(&mut self, call: &mut Call) -> Found {
        let Some(query) = call.name.strip_prefix("get_") else { return Ok(None) };
        let (builtin, parameters, result): (Builtin, &[Type], Type) = match query {
            "global_id" | "local_id" => (Builtin::Identity, &[Type::UINT], Type::ULONG),
            "global_linear_id" | "local_linear_id" => (Builtin::Identity, &[], Type::ULONG),
            "sub_group_id" | "sub_group_local_id" | "sub_group_size" => {
                (Builtin::Identity, &[], Type::UINT)
            }
            _ if lists(SIZES, query) => (Builtin::Pure, &[Type::UINT], Type::ULONG),
            _ if lists(COUNTS, query) => (Builtin::Pure, &[], Type::UINT),
            _ => return Ok(None),
        };
        self.finish(call, builtin, parameters, result)
    }

    pub(super) fn team_function(&mut self, call: &mut Call) -> Found {
        let name = call.name.clone();
        let (team, operation): (Team, &str) = match name.split_once("_group_") {
            Some(("work", operation)) => (Team::WorkGroup, operation),
            Some(("sub" | "intel_sub", operation)) => (Team::SubGroup, operation),
            _ if &*name == "barrier" => (Team::WorkGroup, "barrier"),
            _ if lists(
                "mem_fence read_mem_fence write_mem_fence atomic_work_item_fence",
                &name,
            ) =>
            {
                (Team::Alone, "barrier")
            }
            _ if &*name == "wait_group_events" => {
                let (arguments, flags) = (self.ignore(call)?, self.integer(3, Type::UINT));
                let barrier = Kind::Builtin(
                    Builtin::Collective(Team::WorkGroup),
                    "barrier".into(),
                    vec![flags],
                );
                let both = arguments.into_iter().chain([self.node(Type::Void, barrier)]).collect();
                return Ok(Some(self.node(Type::Void, Kind::Comma(both))));
            }
            _ => return Ok(None),
        };
        if operation == "barrier" {
            return self.fence(call, team);
        }
        // These need no other work-item to take part.
        let is_lone = team == Team::SubGroup
            && ["non_uniform_", "shuffle", "ballot", "elect"]
                .iter()
                .any(|it| operation.starts_with(it));
        let builtin = Builtin::Collective(if is_lone { Team::Alone } else { team });
        let value: Type = match call.numeric(0) {
            Some(ty) if ty.scalar == Scalar::Bool => Type::INT,
            ty => ty.map_or(Type::INT, Type::Number),
        };
        let is_combination = |it: &str| {
            it.rsplit_once('_')
                .is_some_and(|(form, op)| lists(COMBINATIONS, form) && lists(OPERATIONS, op))
        };
        let (parameters, result): (Vec<Type>, Type) =
            match operation.strip_prefix("non_uniform_").unwrap_or(operation) {
                "all" | "any" => (vec![Type::INT], Type::INT),
                "elect" if is_lone => (Vec::new(), Type::INT),
                "ballot" if is_lone => {
                    (vec![Type::INT], Type::Number(Numeric { scalar: Scalar::UInt, lanes: 4 }))
                }
                "broadcast" if team == Team::WorkGroup => {
                    let ids = vec![Type::ULONG; call.arguments.len().saturating_sub(1).clamp(1, 3)];
                    ([vec![value.clone()], ids].concat(), value)
                }
                "shuffle_up" | "shuffle_down" if name.starts_with("intel_") => {
                    (vec![value.clone(), value.clone(), Type::UINT], value)
                }
                "broadcast" | "shuffle" | "shuffle_xor" | "shuffle_up" | "shuffle_down"
                    if team == Team::SubGroup =>
                {
                    (vec![value.clone(), Type::UINT], value)
                }
                other if is_combination(other) => (vec![value.clone()], value),
                _ => return Ok(None),
            };
        self.finish(call, builtin, &parameters, result)
    }

    /// A barrier or a fence. Flags that are not constant could differ among work-items, so both are set.
    fn fence(&mut self, call: &mut Call, team: Team) -> Found {
        let is_scope =
            |kind: &Kind| matches!(kind, Kind::Literal(name) if name.starts_with("memory_"));
        if call.arguments.is_empty()
            || !call.arguments[1..].iter().all(|scope| is_scope(&scope.kind))
        {
            return self.unsupported(format!(
                "`{}` needs flags, and constant orders and scopes",
                call.name
            ));
        }
        let flags =
            self.integer(call.arguments[0].integer().map_or(3, |flags| flags & 7), Type::UINT);
        let given = std::mem::replace(&mut call.arguments[0], flags);
        let builtin = if team == Team::Alone { Builtin::Effect } else { Builtin::Collective(team) };
        let fence = self.node(
            Type::Void,
            Kind::Builtin(builtin, call.name.clone(), std::mem::take(&mut call.arguments)),
        );
        Ok(Some(if given.integer().is_some() {
            fence
        } else {
            self.node(Type::Void, Kind::Comma(vec![given, fence]))
        }))
    }
}
