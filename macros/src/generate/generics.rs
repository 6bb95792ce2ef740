//! The type parameters of a generic module, and the trait that lists their choices.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::input::ModuleInput;
use crate::names::rust_idents;
use crate::reader::plain;

pub struct Generics {
    /// Empty unless the module is generic.
    pub names: Vec<Ident>,
}

impl Generics {
    pub fn new(input: &ModuleInput, reserved: &[&str]) -> Self {
        let wanted: Vec<String> = input.generics.iter().map(|(name, _)| plain(name)).collect();
        Self { names: rust_idents(&wanted, reserved) }
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// `<A, B>`, which is `<>` in a module that is not generic.
    pub fn list(&self) -> TokenStream {
        let names = &self.names;
        quote!(<#(#names),*>)
    }

    /// The type that implements `Instance`: the one parameter, or the tuple of several.
    pub fn key(&self) -> TokenStream {
        key(self.names.iter().map(|name| quote!(#name)).collect())
    }

    /// A `where` clause that makes each parameter a `KernelValue`, and if asked one of the choices.
    pub fn bounds(&self, is_listed: bool) -> TokenStream {
        let (names, key) = (&self.names, self.key());
        let listed = (is_listed && !self.is_empty()).then(|| quote!(#key: Instance));
        quote!(where #(#names: clhpp::KernelValue,)* #listed)
    }

    /// The constant `name` of the instance: one of the trait, or in a plain module one of the module.
    pub fn constant(&self, name: TokenStream) -> TokenStream {
        let key = self.key();
        if self.is_empty() { name } else { quote!(<#key as Instance>::#name) }
    }
}

pub fn key(types: Vec<TokenStream>) -> TokenStream {
    match &types[..] {
        [only] => only.clone(),
        _ => quote!((#(#types),*)),
    }
}
