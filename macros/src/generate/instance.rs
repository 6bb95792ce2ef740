//! One text for the driver: a plain module has one, and a generic module one for each choice of types.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;

use super::plan::Plan;
use super::types::Type;
use super::{generics, mapped};
use crate::input::ModuleInput;
use crate::reader::plain;
use crate::scan::model::Module;
use crate::scan::request::Request;
use crate::scan::scan;
use crate::scan::words::Numeric;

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

/// A constant that each instance has its own value of.
pub struct InstanceConstant {
    pub name: TokenStream,
    pub rust_type: TokenStream,
    pub values: Vec<TokenStream>,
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
            Vec::from_iter(refusals.iter().map(|refusal| format!("{prefix}{refusal}")))
        })?;
        Ok(Self { arguments, request, module, aliases })
    }

    /// The value of its `macro_support::Description`.
    fn description(&self, plan: &Plan) -> TokenStream {
        let source = if plan.generics.is_empty() {
            quote!(SOURCE)
        } else {
            quote!(<Self as Instance>::SOURCE)
        };
        let Module { checks_length, fingerprint, .. } = &self.module;
        let defines = self.request.defines.iter().map(|(name, value)| quote!((#name, #value)));
        let (name, undefined) = (plain(&plan.input.name), &self.request.undefined);
        quote! {
            ::clhpp::macro_support::Description {
                name: #name,
                source: #source,
                checks_length: #checks_length,
                fingerprint: #fingerprint,
                defines: &[#(#defines),*],
                undefined: &[#(#undefined),*],
            }
        }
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
    Numeric::with_rust_name(&last_name(rust_type))
}

/// A struct is the source's if a `type` line names it, and is otherwise declared from Rust.
fn argument(input: &ModuleInput, tokens: &TokenStream, own_alias: usize) -> Argument {
    let spelling = last_name(tokens);
    let is_same =
        |(_, rust_type): &(Ident, TokenStream)| rust_type.to_string() == tokens.to_string();
    let mapped = || Type::Mapped(input.types.iter().position(is_same).unwrap_or(own_alias));
    Argument { rust_type: numeric(tokens).map_or_else(mapped, Type::Numeric), spelling }
}

/// `SOURCE` and the other constants of each instance. In a generic module, they belong to a trait.
pub fn descriptions(plan: &Plan) -> TokenStream {
    let description = InstanceConstant {
        name: quote!(__DESCRIPTION),
        rust_type: quote!(::clhpp::macro_support::Description),
        values: plan.instances.iter().map(|instance| instance.description(plan)).collect(),
    };
    let constants: Vec<_> = plan.instance_constants.iter().chain([&description]).collect();
    let definitions = |index: usize| {
        let each = constants.iter().map(|InstanceConstant { name, rust_type, values }| {
            let value = &values[index];
            quote!(const #name: #rust_type = #value;)
        });
        each.collect::<TokenStream>()
    };
    let assertions = plan.instances.iter().map(|instance| mapped::assertions(plan.input, instance));
    let documentation =
        "The whole text that the driver compiles, which needs no other file and no option.";
    if plan.generics.is_empty() {
        let (source, definitions) = (mapped::source(&plan.instances[0]), definitions(0));
        return quote! {
            #[doc = #documentation]
            pub const SOURCE: &str = #source;
            #definitions
            #(#assertions)*
        };
    }
    let implementations = plan.instances.iter().enumerate().map(|(index, instance)| {
        let chosen = instance
            .arguments
            .iter()
            .map(|argument| plan.types.spell(argument.rust_type, &plan.generics));
        let (key, source, definitions) =
            (generics::key(chosen.collect()), mapped::source(instance), definitions(index));
        let types = plan.types.associated_definitions(index, &plan.generics);
        quote! {
            impl types::ClhppListed for #key {}
            impl Instance for #key {
                const SOURCE: &'static str = #source;
                #definitions
                #types
            }
        }
    });
    let declarations = constants.iter().map(
        |InstanceConstant { name, rust_type, .. }| quote!(#[doc(hidden)] const #name: #rust_type;),
    );
    let types = plan.types.associated_declarations();
    let parent = (plan.generics.names.len() == 1).then(|| quote!(+ ::clhpp::KernelValue));
    let message = format!(
        "`{{Self}}` is not among the types that `mod {}` lists in `kernels!`",
        plan.input.name
    );
    quote! {
        /// A type that this module is made for, or a tuple of types if it has several parameters.
        #[diagnostic::on_unimplemented(message = #message, note = "add the type to the list after the module's name")]
        pub trait Instance: types::ClhppListed #parent {
            #[doc = #documentation]
            const SOURCE: &'static str;
            #(#declarations)*
            #types
        }
        #(#implementations)*
        #(#assertions)*
    }
}
