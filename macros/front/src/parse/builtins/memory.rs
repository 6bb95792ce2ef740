//! The built-in functions that read or write through a pointer.

use std::rc::Rc;

use super::call::{Call, Found, without_rounding};
use super::math::float_overload;
use crate::error::Result;
use crate::lex::lexer::lex;
use crate::lex::token::Token;
use crate::parse::attributes::lists;
use crate::parse::parser::Parser;
use crate::parse::scope::Unparsed;
use crate::tree::builtin::Builtin;
use crate::tree::node::{Attributes, Expression, Function, Kind, Verb};
use crate::tree::numeric::{Numeric, Scalar};
use crate::tree::types::{Qualified, Space, Type};

/// What an asynchronous copy does. Waiting for it is then a barrier.
const COPY: &str = "{
    size_t i = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
    while (i < count) {
        destination[i * destination_stride] = source[i * source_stride];
        i += get_local_size(0) * get_local_size(1) * get_local_size(2);
    }
    return 0;
}";

/// One of the `vload` and `vstore` functions.
struct Transfer {
    verb: Verb,
    lanes: usize,
    is_half: bool,
    /// Whether the address must be aligned to the whole vector.
    is_aligned: bool,
}

impl Transfer {
    fn named(name: &str) -> Option<Self> {
        let store =
            || name.strip_prefix("vstore").map(|rest| (Verb::Write, without_rounding(rest)));
        let (verb, rest) =
            name.strip_prefix("vload").map(|rest| (Verb::Read, rest)).or_else(store)?;
        let (form, digits) =
            rest.split_at(rest.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        let lanes: usize = match (form, digits) {
            ("_half", "") => 1,
            ("" | "_half" | "a_half", "2" | "3" | "4" | "8" | "16") => digits.parse().ok()?,
            _ => return None,
        };
        Some(Self { verb, lanes, is_half: !form.is_empty(), is_aligned: form == "a_half" })
    }
}

/// What the argument points to, if that is a scalar or a vector.
fn pointee(call: &Call, index: usize) -> Option<Numeric> {
    call.arguments.get(index)?.ty.pointee()?.ty.numeric().filter(|it| it.scalar != Scalar::Bool)
}

impl Parser<'_> {
    pub(super) fn memory_function(&mut self, call: &mut Call) -> Found {
        let name = call.name.clone();
        match (Transfer::named(&name), name.strip_prefix("atomic_").or(name.strip_prefix("atom_")))
        {
            (Some(transfer), _) => self.transfer(call, transfer),
            (_, Some(operation)) => self.atomic(call, operation),
            _ if lists("fract modf sincos frexp lgamma_r remquo", &name) => self.two_results(call),
            _ if lists("async_work_group_copy async_work_group_strided_copy", &name) => {
                self.copy(call)
            }
            _ if lists("prefetch __builtin_assume __builtin_prefetch", &name) => self.ignore(call),
            _ => Ok(None),
        }
    }

    /// Hands `pointer` to a built-in function as a pointer to `ty`, and gives the parameter's type.
    fn lend(
        &mut self,
        pointer: &mut Expression,
        ty: Numeric,
        verb: Verb,
        [bytes, align]: [u64; 2],
    ) -> Result<Type> {
        let Some(target) =
            pointer.ty.pointee().filter(|to| verb == Verb::Read || to.space != Space::Constant)
        else {
            return self.invalid("this must be a pointer to memory that can be written");
        };
        let lent = Type::pointer_to(Qualified { ty: Type::Number(ty), ..target.clone() });
        let placeholder = self.integer(0, Type::INT);
        let own = self.convert(std::mem::replace(pointer, placeholder), &lent)?;
        *pointer =
            self.node(lent.clone(), Kind::Lend { pointer: Box::new(own), verb, bytes, align });
        Ok(lent)
    }

    fn transfer(
        &mut self,
        call: &mut Call,
        Transfer { verb, lanes, is_half, is_aligned }: Transfer,
    ) -> Found {
        let first = usize::from(verb == Verb::Write);
        let scalar: Option<Scalar> =
            match (is_half, call.numeric(0).filter(|it| verb == Verb::Write && it.lanes > 1)) {
                (true, _) => Some(Scalar::Half),
                (_, Some(data)) => Some(data.scalar),
                _ => pointee(call, first + 1).map(|to| to.scalar),
            };
        let target: Option<Qualified> =
            call.arguments.get(first + 1).and_then(|it| it.ty.pointee().cloned());
        let (Some(scalar), Some(target), true) =
            (scalar, target, call.arguments.len() == first + 2)
        else {
            return self.misuse(call);
        };
        let stride = if is_aligned { lanes.next_power_of_two() } else { lanes } as u64;
        let (offset, pointer) = (call.arguments.remove(first), call.arguments.remove(first));
        let pointer = self.convert(
            pointer,
            &Type::pointer_to(Qualified { ty: Type::scalar(scalar), ..target }),
        )?;
        let mut pointer = self.offset(pointer, offset, stride)?;
        let bytes = scalar.size() * stride;
        let lent = self.lend(
            &mut pointer,
            Numeric::of(scalar),
            verb,
            [bytes, if is_aligned { bytes } else { scalar.size() }],
        )?;
        call.arguments.extend([self.integer(0, Type::ULONG), pointer]);
        let stored = call.numeric(0).map(|data| data.scalar).filter(|_| verb == Verb::Write);
        let float = stored
            .filter(|it| matches!(it, Scalar::Double | Scalar::Unsuffixed))
            .unwrap_or(Scalar::Float);
        let data = Type::Number(Numeric { scalar: if is_half { float } else { scalar }, lanes });
        match verb {
            Verb::Read => self.finish(call, Builtin::Memory, &[Type::ULONG, lent], data),
            _ => self.finish(call, Builtin::Memory, &[data, Type::ULONG, lent], Type::Void),
        }
    }

    fn two_results(&mut self, call: &mut Call) -> Found {
        let count = 1 + usize::from(&*call.name == "remquo");
        let Some(mut ty) = float_overload(call.arguments.get(..count).unwrap_or_default()) else {
            return self.misuse(call);
        };
        let is_float = lists("fract modf sincos", &call.name);
        match pointee(call, count) {
            Some(second) if is_float && !second.scalar.is_integer() && second.lanes == ty.lanes => {
                ty = second
            }
            Some(second) if !is_float && second == ty.with(Scalar::Int) => {}
            _ => return self.misuse(call),
        }
        let second = if is_float { ty } else { ty.with(Scalar::Int) };
        let lent =
            self.lend(&mut call.arguments[count], second, Verb::Write, [second.size(); 2])?;
        let parameters: Vec<Type> =
            vec![Type::Number(ty); count].into_iter().chain([lent]).collect();
        self.finish(call, Builtin::Memory, &parameters, Type::Number(ty))
    }

    fn atomic(&mut self, call: &mut Call, operation: &str) -> Found {
        let stem = operation.trim_end_matches("_explicit");
        let is_exchange = lists("compare_exchange_strong compare_exchange_weak", stem);
        let operands: usize = match stem.strip_prefix("fetch_").unwrap_or(stem) {
            "inc" | "dec" | "load" | "flag_test_and_set" | "flag_clear" => 0,
            "add" | "sub" | "min" | "max" | "and" | "or" | "xor" | "xchg" | "exchange"
            | "store" | "init" => 1,
            other if is_exchange || other == "cmpxchg" => 2,
            _ => return Ok(None),
        };
        let Some(ty) = pointee(call, 0)
            .filter(|ty| ty.lanes == 1 && ty.size() >= 4 && call.arguments.len() > operands)
        else {
            return self.misuse(call);
        };
        let mut parameters: Vec<Type> = vec![Type::Number(ty); 1 + operands];
        // The functions of OpenCL C 2.0 take `atomic_int` and its like, which the tree has as plain numbers.
        let atomic = if stem.starts_with("flag") {
            "atomic_flag".into()
        } else {
            format!("atomic_{}", ty.name())
        };
        let is_old = lists("inc dec add sub min max and or xor xchg cmpxchg", stem);
        let verb = if stem == "load" { Verb::Read } else { Verb::Update };
        let lent = self.lend(&mut call.arguments[0], ty, verb, [ty.size(); 2])?;
        let target = lent.pointee().cloned().map(|to| Qualified {
            spelling: (!is_old).then(|| Rc::from(atomic)),
            is_volatile: true,
            ..to
        });
        parameters[0] = target.map_or(lent, Type::pointer_to);
        call.arguments[0].ty = parameters[0].clone();
        if is_exchange {
            parameters[1] = self.lend(&mut call.arguments[1], ty, Verb::Update, [ty.size(); 2])?;
        }
        let forbidden: &[&str] = match stem {
            "load" => &["memory_order_release", "memory_order_acq_rel"],
            "store" | "flag_clear" => &["memory_order_acquire", "memory_order_acq_rel"],
            _ => &[],
        };
        for order in &call.arguments[1 + operands..] {
            if !matches!(&order.kind, Kind::Literal(name) if name.starts_with("memory_") && !forbidden.contains(&&**name))
            {
                return self.unsupported(format!(
                    "`{}` needs constant orders and scopes that suit it",
                    call.name
                ));
            }
            parameters.push(Type::INT);
        }
        let result: Type = match stem {
            "store" | "init" | "flag_clear" => Type::Void,
            _ if is_exchange || stem == "flag_test_and_set" => Type::BOOL,
            _ => Type::Number(ty),
        };
        self.finish(call, Builtin::Atomic, &parameters, result)
    }

    /// Makes a function of [`COPY`] for these types, and calls it.
    fn copy(&mut self, call: &mut Call) -> Found {
        let is_strided = call.name.contains("strided");
        if pointee(call, 0).is_none()
            || pointee(call, 0) != pointee(call, 1)
            || call.arguments.len() != 4 + usize::from(is_strided)
        {
            return self.misuse(call);
        }
        let mut arguments: Vec<Expression> = std::mem::take(&mut call.arguments);
        let (event, one) = (arguments.pop(), self.integer(1, Type::ULONG));
        let stride: Expression = arguments.pop_if(|_| is_strided).unwrap_or(one.clone());
        // The stride applies to the side in global memory.
        let is_gather = arguments[0].ty.pointee().is_some_and(|to| to.space == Space::Local);
        arguments
            .extend(if is_gather { [one, stride] } else { [stride, one] }.into_iter().chain(event));
        let types = [
            arguments[0].ty.clone(),
            arguments[1].ty.clone(),
            Type::ULONG,
            Type::ULONG,
            Type::ULONG,
            Type::INT,
        ];
        let names =
            ["destination", "source", "count", "destination_stride", "source_stride", "event"];
        let span = self.span;
        let parameters = names
            .into_iter()
            .zip(types)
            .map(|(name, ty)| self.new_variable(name.into(), Qualified::new(ty), span))
            .collect();
        let tokens = lex(COPY, span, self.symbols)?
            .tokens
            .into_iter()
            .map(|token| Token { span, ..token })
            .collect();
        let (name, attributes, index) =
            (call.name.clone(), Attributes::default(), self.file.unit.functions.len());
        self.file.unit.functions.push(Function {
            name,
            span,
            is_kernel: false,
            result: Type::INT,
            parameters,
            attributes,
            body: None,
        });
        self.file.bodies.insert(index, Unparsed { tokens, contract: None, known_functions: 0 });
        self.call_function(index, arguments).map(Some)
    }
}
