//! Writes a module's `define`s as constants.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::plan::Plan;
use crate::input::Constant;

pub fn constants(plan: &Plan) -> TokenStream {
    let each =
        plan.input.constants.iter().zip(&plan.constants).map(|((c_name, constant), name)| {
            let (rust_type, value) = match *constant {
                Constant::Flag => (quote!(bool), quote!(true)),
                Constant::Text(ref text) => (quote!(&str), quote!(#text)),
                Constant::Integer(number) => {
                    // `usize`, as sizes and ranges are, wherever it fits on every host.
                    let rust_type = match number {
                        0..=0xffff_ffff => quote!(usize),
                        -0x8000_0000..0 => quote!(i32),
                        ..0 => quote!(i64),
                        _ => quote!(u64),
                    };
                    let value = Literal::i128_unsuffixed(number);
                    (rust_type, quote!(#value))
                }
            };
            let documentation = format!("The value of the macro `{c_name}`.");
            quote! {
                #[doc = #documentation]
                pub const #name: #rust_type = #value;
            }
        });
    each.collect()
}
