//! The user's own Rust types: their aliases, and the assertions that they match their C structs.

use clhpp_front::{Element, Field, Mapping, Record};
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::instance::{Instance, numeric};
use crate::input::ModuleInput;

/// The private module `types`, which alone sees the caller's names, so that none of
/// them can clash with a parameter's.
pub fn aliases(input: &ModuleInput) -> TokenStream {
    let listed = input.generics.iter().flat_map(|(_, choices)| choices);
    let all = input.types.iter().map(|(_, rust_type)| rust_type).chain(listed);
    let is_needed = |(index, rust_type): &(usize, &TokenStream)| {
        *index < input.types.len() || numeric(rust_type).is_none()
    };
    let aliases = all.enumerate().filter(is_needed).map(|(index, rust_type)| {
        let alias = alias(index);
        let mut tokens = rust_type.clone().into_iter().peekable();
        // The type was written two modules further out.
        let prefix = match tokens.peek().map(ToString::to_string).as_deref() {
            Some("self") => tokens.next().map(|_| quote!(super::super)),
            Some("super") => Some(quote!(super::super::)),
            _ => None,
        };
        quote!(pub type #alias = #prefix #(#tokens)*;)
    });
    quote! {
        mod types {
            use super::super::*;
            #(#aliases)*

            /// No other code can implement `Instance`, whose constants a launcher trusts.
            pub trait ClhppListed {}
        }
    }
}

pub fn alias(index: usize) -> proc_macro2::Ident {
    format_ident!("ClhppMapped{index}")
}

/// A constant that fails to evaluate for each Rust type whose layout differs from its C struct's.
pub fn assertions(input: &ModuleInput, instance: &Instance) -> TokenStream {
    let module = &instance.module;
    if module.mappings.iter().all(|mapping| *mapping == Mapping::Supplied) {
        return TokenStream::new();
    }
    let records = module.records.iter().enumerate().map(|(index, record)| {
        let (name, layout) = (format_ident!("RECORD_{index}"), record_layout(record));
        quote!(const #name: Layout = #layout;)
    });
    let checks = module.mappings.iter().zip(&input.types).enumerate().filter_map(|(index, (mapping, (c_name, _)))| {
        let Mapping::Declared { record, align } = *mapping else { return None };
        let (record, alias, align) = (format_ident!("RECORD_{record}"), alias(index), number(align));
        Some(quote_spanned! {c_name.span()=>
            const _: () = if let Some(text) = difference(&Layout { align: #align, ..#record }, layout_of::<types::#alias>()) {
                ::core::panic!("{}", text.as_str())
            };
        })
    });
    quote! {
        const _: () = {
            use clhpp::macro_support::{Field, Layout, Shape, difference, layout_of};
            #(#records)*
            #(#checks)*
        };
    }
}

fn number(value: u64) -> Literal {
    Literal::u64_unsuffixed(value)
}

fn record_layout(record: &Record) -> TokenStream {
    let shape = match &record.fields {
        Some(fields) => {
            let fields = fields.iter().map(field);
            quote!(Shape::Struct(&[#(#fields),*]))
        }
        None => quote!(Shape::Union),
    };
    let name = record.spelling.as_deref().unwrap_or("struct { ... }");
    let (size, align) = (number(record.size), number(record.align));
    quote!(Layout { name: #name, size: #size, align: #align, shape: #shape })
}

fn field(field: &Field) -> TokenStream {
    let mut layout = match field.element {
        Element::Numeric(numeric) => {
            let (name, size) = (numeric.name(), number(numeric.size()));
            quote!(Layout { name: #name, size: #size, align: #size, shape: Shape::Builtin })
        }
        Element::Enum => quote!(Layout { name: "enum", size: 4, align: 4, shape: Shape::Enum }),
        Element::Record(index) => {
            quote::ToTokens::into_token_stream(format_ident!("RECORD_{index}"))
        }
    };
    if field.count != 1 {
        let count = number(field.count);
        layout = quote!(Layout::array(&#layout, #count));
    }
    let (name, offset) = (&field.name, number(field.offset));
    quote!(Field { name: #name, offset: #offset, layout: &#layout })
}

/// The value of `SOURCE`: the text, after the declarations of the types that Rust supplies.
pub fn source(instance: &Instance) -> TokenStream {
    let module = &instance.module;
    let text = &module.source;
    let supplied: Vec<TokenStream> = (0..module.mappings.len())
        .filter(|&index| module.mappings[index] == Mapping::Supplied)
        .map(|index| {
            let (c_name, alias) = (&instance.request.mapped[index], alias(instance.aliases[index]));
            quote!((#c_name, layout_of::<types::#alias>()))
        })
        .collect();
    if supplied.is_empty() {
        return quote!(#text);
    }
    quote! {{
        use clhpp::macro_support::{Layout, layout_of};
        const TYPES: &[(&str, &Layout)] = &[#(#supplied),*];
        const TEXT: &str = #text;
        const LENGTH: usize = clhpp::macro_support::with_declarations::<0>(TYPES, TEXT).needed();
        clhpp::macro_support::with_declarations::<LENGTH>(TYPES, TEXT).as_str()
    }}
}
