//! Writes the method that launches one kernel.

use std::collections::BTreeSet;

use clhpp_front::{Passing, Space};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::comment::to_markdown;
use super::plan::{Launcher, Plan};
use crate::names::rust_idents;
use crate::reader::plain;

/// The longest tuple that is a signature; longer signatures nest.
const TUPLE: usize = 16;
/// Names that a parameter cannot have, because as patterns they match something.
const TAKEN_PATTERNS: [&str; 6] = ["None", "Some", "Ok", "Err", "SOURCE", "SAFE_SOURCE"];

/// The end of the documentation of an `unsafe` launcher.
pub const UNSAFE_LAUNCH: &str = "\n\n# Safety\nMeet the requirements of `KernelFunctor::call`. Above all, with \
    this range and these arguments, the kernel must stay within the memory that it is given.";

/// `functor` gives the kernel's functor, or an `Option` of a reference to it if the kernel is optional.
pub fn launcher(plan: &Plan, launcher: &Launcher, functor: TokenStream) -> TokenStream {
    let (range, names) = parameter_names(plan, launcher);
    let types = argument_types(plan, launcher, &names);
    let arguments = nest(names.iter().map(|name| quote!(#name)).collect());
    let documentation = documentation(launcher) + UNSAFE_LAUNCH;
    let (name, c_name, queue) = (&launcher.name, &launcher.kernel.name, &plan.queue);
    let functor = match absence(launcher) {
        Some(cause) => quote!(clhpp::macro_support::present(#functor, #c_name, #cause)?),
        None => functor,
    };
    quote! {
        #[doc = #documentation]
        #[inline]
        pub unsafe fn #name<#queue: clhpp::Target>(
            &self,
            #range: clhpp::EnqueueArgs<#queue>,
            #(#names: #types),*
        ) -> clhpp::Result<#queue::Output> {
            unsafe { #functor.call(#range, #arguments) }
        }
    }
}

/// Why some builds lack the kernel.
pub fn absence(launcher: &Launcher) -> Option<String> {
    match launcher.variants.iter().flatten().find_map(|kernel| kernel.gate.as_ref()) {
        Some(gate) => Some(format!("it depends on the condition at {}", gate.condition)),
        None => {
            launcher.is_optional().then(|| "only some of the module's types have it".to_owned())
        }
    }
}

/// The kernel's comment and its signature in C.
pub fn documentation(launcher: &Launcher) -> String {
    let kernel = launcher.kernel;
    let comment = match to_markdown(&kernel.comment) {
        comment if comment.is_empty() => format!("Launches the kernel `{}`.", kernel.name),
        comment => comment,
    };
    let errors = absence(launcher).map(|cause| {
        format!(
            "\n\n# Errors\nIt returns `Unsupported` if this build lacks the kernel: {}.",
            to_markdown(&cause)
        )
    });
    format!("{comment}\n\n```c\n{}\n```{}", kernel.prototype(true), errors.unwrap_or_default())
}

/// The name of the range, and those of the kernel's parameters.
pub fn parameter_names(plan: &Plan, launcher: &Launcher) -> (Ident, Vec<Ident>) {
    let parameters = launcher.kernel.parameters.iter().enumerate();
    let wanted = parameters
        .map(|(index, each)| each.name.clone().unwrap_or_else(|| format!("argument_{index}")));
    // Last, so that a parameter called `range` keeps its name.
    let wanted: Vec<String> = wanted.chain(["range".into()]).collect();
    let constants: Vec<String> = plan.constants.iter().map(plain).collect();
    let taken: Vec<&str> = constants.iter().map(String::as_str).chain(TAKEN_PATTERNS).collect();
    let mut names = rust_idents(&wanted, &taken);
    (names.remove(wanted.len() - 1), names)
}

/// The type in the signature that stands for each parameter, such as `Buffer<f32>`.
pub fn parameter_types(plan: &Plan, launcher: &Launcher) -> Vec<TokenStream> {
    let each = launcher.kernel.parameters.iter().zip(&launcher.data).map(|(parameter, data)| {
        let data =
            data.map_or_else(|| quote!(clhpp::Void), |data| plan.types.spell(data, &plan.generics));
        match parameter.passing {
            Passing::Value(_) => data,
            Passing::Pointer(Space::Local, _) => quote!(clhpp::Local<#data>),
            Passing::Pointer(..) => quote!(clhpp::Buffer<#data>),
            Passing::Pipe(_) => quote!(clhpp::Pipe<#data>),
            Passing::Object(object) => {
                let name = format_ident!("{}", format!("{object:?}"));
                quote!(clhpp::#name)
            }
        }
    });
    each.collect()
}

/// What the launcher takes for each parameter.
pub fn argument_types(plan: &Plan, launcher: &Launcher, names: &[Ident]) -> Vec<TokenStream> {
    let each = launcher.kernel.parameters.iter().zip(parameter_types(plan, launcher));
    let each = each.zip(names).map(|((parameter, declared), name)| match parameter.passing {
        Passing::Value(_) => declared,
        _ => quote!(impl clhpp::macro_support::ArgForParameter<#declared, parameter::#name>),
    });
    each.collect()
}

/// The module `parameter`, with a type for each parameter's name, which compile errors show.
pub fn parameter_markers(plan: &Plan) -> TokenStream {
    let names = plan.launchers.iter().flat_map(|launcher| {
        let each = launcher.kernel.parameters.iter().zip(parameter_names(plan, launcher).1);
        each.filter(|(parameter, _)| !matches!(parameter.passing, Passing::Value(_)))
            .map(|(_, name)| name)
    });
    let names = BTreeSet::from_iter(names).into_iter();
    quote!(mod parameter { #(pub enum #names {})* })
}

/// The `S` of the kernel's `KernelFunctor<S>`.
pub fn signature(plan: &Plan, launcher: &Launcher) -> TokenStream {
    nest(parameter_types(plan, launcher))
}

/// A tuple of `items`, or a tuple of tuples if they are many.
pub fn nest(items: Vec<TokenStream>) -> TokenStream {
    if items.len() <= TUPLE {
        return quote!((#(#items,)*));
    }
    nest(items.chunks(TUPLE).map(|chunk| quote!((#(#chunk,)*))).collect())
}
