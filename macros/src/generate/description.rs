//! Writes what a module knows of each instance at run time: its source and its settings.

use clhpp_front::Module;
use proc_macro2::TokenStream;
use quote::quote;

use super::instance::Instance;
use super::launcher::absence;
use super::plan::Plan;
use super::proofs::{Proofs, Verdict};
use super::{compiled, generics, mapped};
use crate::reader::plain;

/// The constant `__DESCRIPTION` of one instance.
fn description(plan: &Plan, instance: &Instance) -> TokenStream {
    let source =
        if plan.generics.is_empty() { quote!(SOURCE) } else { quote!(<Self as Instance>::SOURCE) };
    let Module { checks_length, fingerprint, .. } = &instance.module;
    let defines = instance.request.defines.iter().map(|(name, value)| quote!((#name, #value)));
    let (name, undefined) = (plain(&plan.input.name), &instance.request.undefined);
    quote! {
        const __DESCRIPTION: clhpp::macro_support::Description = clhpp::macro_support::Description {
            name: #name,
            source: #source,
            checks_length: #checks_length,
            fingerprint: #fingerprint,
            defines: &[#(#defines),*],
            undefined: &[#(#undefined),*],
        };
    }
}

const SAFE_SOURCE: &str = "The text that the driver compiles in place of `SOURCE`. It is printed from the \
    checked kernels, and nothing in it is undefined.";

/// The constants `SAFE_SOURCE`, without its visibility, and `__SAFE` of the instance number `index`.
fn safe_description(plan: &Plan, proofs: &Proofs, index: usize) -> TokenStream {
    let own = (!plan.generics.is_empty()).then(|| quote!(<Self as Instance>::));
    let (request, printed) = (&plan.instances[index].request, &proofs.instances[index].compiled);
    let (text, declared, skipped): (&str, _, _) =
        (&printed.text, &request.declared, &request.skipped);
    let compiled = compiled::constant(printed, quote!(#own SAFE_SOURCE));
    let launchers = plan.launchers.iter().zip(&proofs.verdicts).map(|(launcher, verdict)| {
        let (name, is_unchecked) = (&launcher.kernel.name, matches!(verdict, Verdict::Unchecked));
        let absence: String = match verdict {
            Verdict::Refused(_) => "it cannot be launched safely".into(),
            _ => absence(launcher).unwrap_or_default(),
        };
        quote!(clhpp::macro_support::Launcher { name: #name, is_unchecked: #is_unchecked, absence: #absence })
    });
    quote! {
        const SAFE_SOURCE: &'static str = #text;
        const __SAFE: &'static clhpp::macro_support::SafeDescription = &clhpp::macro_support::SafeDescription {
            plain: #own __DESCRIPTION,
            declared: &[#(#declared),*],
            skipped: &[#(#skipped),*],
            launchers: &[#(#launchers),*],
            compiled: #compiled,
        };
    }
}

/// The constants of each instance. In a generic module, they belong to a trait.
pub fn descriptions(plan: &Plan, proofs: Option<&Proofs>) -> TokenStream {
    let assertions = plan.instances.iter().map(|instance| mapped::assertions(plan.input, instance));
    let documentation = "The whole text of the kernels, which needs no other file and no option.";
    let safe = |index: usize| proofs.map(|proofs| safe_description(plan, proofs, index));
    if plan.generics.is_empty() {
        let only = &plan.instances[0];
        let (source, description) = (mapped::source(only), description(plan, only));
        let safe = safe(0).map(|constants| quote!(#[doc = #SAFE_SOURCE] pub #constants));
        return quote! {
            #[doc = #documentation]
            pub const SOURCE: &str = #source;
            #description
            #safe
            #(#assertions)*
        };
    }
    let implementations = plan.instances.iter().enumerate().map(|(index, instance)| {
        let chosen = instance
            .arguments
            .iter()
            .map(|argument| plan.types.spell(argument.rust_type, &plan.generics));
        let (key, source, description) = (
            generics::key(chosen.collect()),
            mapped::source(instance),
            description(plan, instance),
        );
        let (types, safe) = (plan.types.associated_definitions(index, &plan.generics), safe(index));
        quote! {
            impl types::ClhppListed for #key {}
            impl Instance for #key {
                const SOURCE: &'static str = #source;
                #description
                #safe
                #types
            }
        }
    });
    let types = plan.types.associated_declarations();
    let safe = proofs.map(|_| {
        quote! {
            #[doc = #SAFE_SOURCE]
            const SAFE_SOURCE: &'static str;
            #[doc(hidden)]
            const __SAFE: &'static clhpp::macro_support::SafeDescription;
        }
    });
    let parent = (plan.generics.names.len() == 1).then(|| quote!(+ clhpp::KernelValue));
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
            #[doc(hidden)]
            const __DESCRIPTION: clhpp::macro_support::Description;
            #safe
            #types
        }
        #(#implementations)*
        #(#assertions)*
    }
}
