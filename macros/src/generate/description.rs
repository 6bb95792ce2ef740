//! Writes what a module knows of each instance at run time: its source and its settings.

use proc_macro2::TokenStream;
use quote::quote;

use super::instance::Instance;
use super::plan::Plan;
use super::{generics, mapped};
use crate::reader::plain;
use crate::scan::model::Module;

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

/// `SOURCE` and `__DESCRIPTION` for each instance. In a generic module, they belong to a trait.
pub fn descriptions(plan: &Plan) -> TokenStream {
    let assertions = plan.instances.iter().map(|instance| mapped::assertions(plan.input, instance));
    let documentation =
        "The whole text that the driver compiles, which needs no other file and no option.";
    if plan.generics.is_empty() {
        let only = &plan.instances[0];
        let (source, description) = (mapped::source(only), description(plan, only));
        return quote! {
            #[doc = #documentation]
            pub const SOURCE: &str = #source;
            #description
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
        let types = plan.types.associated_definitions(index, &plan.generics);
        quote! {
            impl types::ClhppListed for #key {}
            impl Instance for #key {
                const SOURCE: &'static str = #source;
                #description
                #types
            }
        }
    });
    let types = plan.types.associated_declarations();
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
            #types
        }
        #(#implementations)*
        #(#assertions)*
    }
}
