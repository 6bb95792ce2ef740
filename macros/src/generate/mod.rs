//! Writes the module for one source.

mod comment;
mod compiled;
mod constants;
mod description;
mod generics;
mod instance;
mod kernels;
mod launcher;
mod mapped;
mod plan;
mod proofs;
mod rust_type;
mod safe;
mod structs;
mod types;

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};

use crate::advice::explain;
use crate::input::ModuleInput;
use crate::reader::Error;
use instance::Instance;
use plan::Plan;
use proofs::Proofs;

/// `root` is the `$crate` of `clhpp`. The module imports it by that name, whatever the caller calls it.
pub fn module(root: &Ident, input: &ModuleInput) -> TokenStream {
    let ModuleInput { attributes, visibility, name, .. } = input;
    let contents = contents(input).unwrap_or_else(|messages| {
        let error = |message| Error::new(input.source_span, message).into_compile_error();
        messages.into_iter().map(error).collect()
    });
    let is_documented = attributes.iter().any(|attribute| attribute.to_string().starts_with("doc"));
    let documentation = (!is_documented)
        .then(|| quote!(#[doc = "OpenCL kernels, with a typed launcher for each."]));
    // An error goes inside the module too, so that a `cfg` on the module applies to it.
    quote! {
        #documentation
        #(#[#attributes])*
        #[allow(
            dead_code, non_camel_case_types, non_snake_case, non_upper_case_globals, private_interfaces, private_bounds,
            unreachable_pub, unused_imports, unused_qualifications, clippy::all, clippy::pedantic, clippy::nursery,
            clippy::undocumented_unsafe_blocks
        )]
        #visibility mod #name {
            use #root::macro_support::clhpp;
            #contents
        }
    }
}

fn contents(input: &ModuleInput) -> Result<TokenStream, Vec<String>> {
    let instances = Instance::all(input)?;
    let plan = Plan::new(input, &instances).map_err(|message| vec![message])?;
    let proofs: Option<Proofs> = input.is_safe.then(|| Proofs::new(&plan)).transpose()?;
    let kernels = match &proofs {
        Some(proofs) => safe::kernels(&plan, proofs),
        None => kernels::kernels(&plan),
    };
    Ok(TokenStream::from_iter([
        watched_files(&instances),
        warnings(input, &instances, proofs.as_ref()),
        mapped::aliases(input),
        constants::constants(&plan),
        launcher::parameter_markers(&plan),
        plan.types.definitions(&plan.generics),
        description::descriptions(&plan, proofs.as_ref()),
        kernels,
    ]))
}

/// Makes Cargo compile the crate again when one of the files changes.
fn watched_files(instances: &[Instance]) -> TokenStream {
    let paths: BTreeSet<_> = instances.iter().flat_map(|instance| &instance.module.files).collect();
    let paths = paths.iter().map(|path| path.to_string_lossy());
    quote!(#(const _: &[u8] = ::core::include_bytes!(#paths);)*)
}

/// A macro has no way to warn but to use something that is deprecated.
fn warnings(input: &ModuleInput, instances: &[Instance], proofs: Option<&Proofs>) -> TokenStream {
    let includes = instances.iter().flat_map(|instance| &instance.module.warnings).map(|warning| {
        format!(
            "{}. The build fails on a driver that reaches this line; if none does, say so with `undef NAME;`",
            explain(warning).replace('\n', "; ")
        )
    });
    let notes: BTreeSet<String> =
        includes.chain(proofs.into_iter().flat_map(Proofs::warnings)).collect();
    let each = notes.iter().map(|note| {
        quote_spanned! {input.source_span=>
            const _: () = {
                #[deprecated(note = #note)]
                const FAILS_ON_SOME_DRIVERS: () = ();
                FAILS_ON_SOME_DRIVERS
            };
        }
    });
    each.collect()
}
