//! `#[derive(KernelValue)]`.
//!
//! A derive cannot learn the path of its own crate. So the code names `clhpp` without a leading
//! `::`, and an import can supply that name.

use proc_macro2::{Delimiter, Ident, Literal, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

use crate::names::c_name;
use crate::reader::{Error, Reader, Result, plain};

pub fn generate(input: TokenStream) -> Result<TokenStream> {
    let mut reader = Reader::new(input);
    let attributes = reader.attributes()?;
    reader.visibility();
    reader
        .eat("struct")
        .ok_or_else(|| Error::new(reader.span(), "only a struct can derive `KernelValue`"))?;
    let name = reader.ident()?;
    if !attributes.into_iter().any(fixes_layout) {
        return Err(Error::new(
            name.span(),
            "a kernel's struct needs `#[repr(C)]`, or Rust may reorder its fields",
        ));
    }
    let fields = match (reader.group(Delimiter::Brace), reader.group(Delimiter::Parenthesis)) {
        (Some(body), _) => fields(body, true)?,
        (_, Some(body)) => fields(body, false)?,
        _ => Vec::new(),
    };
    if fields.is_empty() {
        return Err(Error::new(
            name.span(),
            "a kernel's struct needs at least one field, and no generic parameters",
        ));
    }
    let c_name = c_name(&plain(&name));
    let check = quote_spanned!(name.span()=> const _: &str = <#name as clhpp::KernelValue>::CL_DECLARATION;);
    Ok(implementation(&name, &c_name, &fields).into_iter().chain(check).collect())
}

/// The implementation of `KernelValue` for the struct `name`, with each of its [`field`]s.
pub fn implementation(name: &Ident, c_name: &str, fields: &[TokenStream]) -> TokenStream {
    // The declaration is made from the layout that Rust chose, which is what the trait promises.
    quote! {
        #[automatically_derived]
        unsafe impl clhpp::KernelValue for #name {
            const CL_NAME: &'static str = #c_name;
            const CL_DECLARATION: &'static str = {
                const LAYOUT: &clhpp::macro_support::Layout = clhpp::macro_support::layout_of::<#name>();
                const LENGTH: usize = clhpp::macro_support::declaration::<0>(LAYOUT).needed();
                clhpp::macro_support::declaration::<LENGTH>(LAYOUT).as_str()
            };
            const FIELDS: &'static [clhpp::macro_support::Field] = &[#(#fields),*];
        }
    }
}

pub fn field(c_name: &str, member: &TokenTree, rust_type: &TokenStream) -> TokenStream {
    quote! {
        clhpp::macro_support::Field {
            name: #c_name,
            offset: ::core::mem::offset_of!(Self, #member),
            layout: <#rust_type as clhpp::macro_support::Member>::LAYOUT,
        }
    }
}

fn fixes_layout(attribute: TokenStream) -> bool {
    let mut reader = Reader::new(attribute);
    let Some(mut hints) = reader.eat("repr").and_then(|_| reader.group(Delimiter::Parenthesis))
    else {
        return false;
    };
    std::iter::from_fn(|| hints.take_if(|_| true))
        .any(|hint| matches!(&*hint.to_string(), "C" | "transparent"))
}

fn fields(mut body: Reader, are_named: bool) -> Result<Vec<TokenStream>> {
    let mut fields = Vec::new();
    while !body.is_empty() {
        body.attributes()?;
        body.visibility();
        let (member, name): (TokenTree, _) = if are_named {
            let ident = body.ident()?;
            body.expect(":")?;
            (ident.clone().into(), c_name(&plain(&ident)))
        } else {
            (Literal::usize_unsuffixed(fields.len()).into(), format!("_{}", fields.len()))
        };
        let rust_type = body.rust_type(',')?;
        body.eat(",");
        fields.push(field(&name, &member, &rust_type));
    }
    Ok(fields)
}
