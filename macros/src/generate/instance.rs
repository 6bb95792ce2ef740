//! One text for the driver: a plain module has one, and a generic module one for each choice of types.

use clhpp_front::{Module, Numeric, Request, scan};
use proc_macro2::{Ident, TokenStream, TokenTree};

use super::rust_type::Type;
use crate::advice::explain;
use crate::input::ModuleInput;
use crate::numbers::with_rust_name;
use crate::reader::plain;

/// The most instances of one generic module.
const MOST_INSTANCES: usize = 256;

/// One choice for one type parameter.
#[derive(Clone)]
pub struct Argument {
    pub rust_type: Type,
    /// As the user wrote it.
    pub spelling: String,
}

pub struct Instance {
    pub arguments: Vec<Argument>,
    pub request: Request,
    pub module: Module,
    /// For each of `request.mapped`, the number of the alias of its Rust type.
    pub aliases: Vec<usize>,
}

impl Instance {
    /// Scans the source once for each choice of types.
    pub fn all(input: &ModuleInput) -> Result<Vec<Self>, Vec<String>> {
        let (mut choices, mut alias) = (vec![Vec::new()], input.types.len());
        for (_, types) in &input.generics {
            if choices.len() * types.len() > MOST_INSTANCES {
                return Err(vec![format!("a module can have at most {MOST_INSTANCES} instances")]);
            }
            let arguments: Vec<_> = (alias..)
                .zip(types)
                .map(|(alias, tokens)| argument(input, tokens, alias))
                .collect();
            let extended = |chosen: Vec<Argument>| {
                arguments.iter().map(move |next| [&chosen[..], std::slice::from_ref(next)].concat())
            };
            (choices, alias) =
                (choices.into_iter().flat_map(extended).collect(), alias + types.len());
        }
        choices.into_iter().map(|arguments| Self::new(input, arguments)).collect()
    }

    fn new(input: &ModuleInput, arguments: Vec<Argument>) -> Result<Self, Vec<String>> {
        let (mut request, mut aliases) =
            (input.request.clone(), Vec::from_iter(0..input.types.len()));
        request.identity = input.types.iter().map(|(_, rust_type)| last_name(rust_type)).collect();
        for (position, ((name, _), argument)) in input.generics.iter().zip(&arguments).enumerate() {
            let c_type = match argument.rust_type {
                Type::Numeric(numeric) => {
                    request.extensions.extend(numeric.extension());
                    numeric.name()
                }
                Type::Mapped(alias) if alias < input.types.len() => request.mapped[alias].clone(),
                Type::Mapped(alias) => {
                    request.mapped.push(format!("clhpp_type_{position}"));
                    aliases.push(alias);
                    request.mapped[aliases.len() - 1].clone()
                }
                _ => continue,
            };
            request.identity +=
                if c_type.starts_with("clhpp_") { &argument.spelling } else { &c_type };
            request.defines.push((plain(name), c_type));
        }
        let prefix = prefix(input, &arguments);
        let module = scan(&request).map_err(|refusals| {
            Vec::from_iter(refusals.iter().map(|refusal| prefix.clone() + &explain(refusal)))
        })?;
        Ok(Self { arguments, request, module, aliases })
    }
}

/// What a message about the instance with these arguments starts with.
pub fn prefix(input: &ModuleInput, arguments: &[Argument]) -> String {
    let each = input
        .generics
        .iter()
        .zip(arguments)
        .map(|((name, _), chosen)| format!("{name} = {}", chosen.spelling));
    if arguments.is_empty() {
        String::new()
    } else {
        format!("with `{}`: ", Vec::from_iter(each).join(", "))
    }
}

fn last_name(rust_type: &TokenStream) -> String {
    match rust_type.clone().into_iter().last() {
        Some(TokenTree::Group(group)) => last_name(&group.stream()),
        other => other.map_or_else(String::new, |token| token.to_string()),
    }
}

/// A number or a vector is known by its name.
pub fn numeric(rust_type: &TokenStream) -> Option<Numeric> {
    with_rust_name(&last_name(rust_type))
}

/// A struct is the source's if a `type` line names it, and is otherwise declared from Rust.
fn argument(input: &ModuleInput, tokens: &TokenStream, own_alias: usize) -> Argument {
    let spelling = last_name(tokens);
    let is_same =
        |(_, rust_type): &(Ident, TokenStream)| rust_type.to_string() == tokens.to_string();
    let mapped = || Type::Mapped(input.types.iter().position(is_same).unwrap_or(own_alias));
    Argument { rust_type: numeric(tokens).map_or_else(mapped, Type::Numeric), spelling }
}
