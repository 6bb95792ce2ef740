//! The procedural macros of `clhpp`. Use them through that crate, which documents them.

mod advice;
mod derive;
mod generate;
mod input;
mod names;
mod numbers;
mod reader;

use proc_macro::TokenStream;

/// Use this through `clhpp::kernels!`, with that crate's feature `macros`.
#[proc_macro]
pub fn generate_modules(input: TokenStream) -> TokenStream {
    match input::parse(input.into()) {
        Ok((root, modules)) => modules
            .iter()
            .map(|module| TokenStream::from(generate::module(&root, module)))
            .collect(),
        Err(error) => error.into_compile_error().into(),
    }
}

/// Derive this through the crate `clhpp`, with its feature `macros`.
#[proc_macro_derive(KernelValue)]
pub fn derive_kernel_value(input: TokenStream) -> TokenStream {
    derive::generate(input.into()).unwrap_or_else(reader::Error::into_compile_error).into()
}
