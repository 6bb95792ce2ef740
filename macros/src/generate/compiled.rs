//! Writes what the front end found out about safe kernels as a constant.
//!
//! The numbers are written as text and lexed in one go, since a macro is slow to make each token.

use std::fmt::Debug;

use clhpp_check::{Check, Compiled, Formula, Parameter, Refusal};
use proc_macro2::TokenStream;
use quote::quote;

/// `text` is an expression for the printed text.
pub fn constant(compiled: &Compiled, text: TokenStream) -> TokenStream {
    let (checked_text, sites): (&str, &str) = (&compiled.checked_text, &compiled.sites);
    let checks: TokenStream =
        slice(compiled.checks.iter().map(check)).parse().expect("this is valid Rust");
    quote! {{
        use ::std::borrow::Cow::Borrowed;
        use clhpp::macro_support::check::{*, Input::*, Item::*};
        Compiled {
            text: Borrowed(#text),
            checked_text: Borrowed(#checked_text),
            sites: Borrowed(#sites),
            checks: #checks,
        }
    }}
}

fn slice(items: impl Iterator<Item = String>) -> String {
    format!("Borrowed(const {{ &[{}] }})", Vec::from_iter(items).join(","))
}

/// For types whose `Debug` output is an expression.
fn plain_slice(items: &[impl Debug]) -> String {
    format!("Borrowed(&{items:?})")
}

fn check(check: &Check) -> String {
    let Check {
        kernel,
        proved,
        checked,
        has_loops,
        is_straight,
        branch_depth,
        shares_values,
        copies_askew,
        local_bytes,
        private_bytes,
        ..
    } = check;
    format!(
        "Check {{ kernel: Borrowed({kernel:?}), parameters: {}, proof: {}, trial: {}, refusals: {}, \
         proved: {proved:?}, checked: {checked:?}, has_loops: {has_loops}, is_straight: {is_straight}, \
         branch_depth: {branch_depth}, shares_values: {shares_values}, copies_askew: {copies_askew}, \
         local_bytes: {local_bytes}, private_bytes: {private_bytes} }}",
        slice(check.parameters.iter().map(parameter)),
        formula(&check.proof),
        formula(&check.trial),
        slice(check.refusals.iter().map(refusal)),
    )
}

fn parameter(parameter: &Parameter) -> String {
    let Parameter { name, passing, unit, reads, writes, is_restrict, align } = parameter;
    format!(
        "Parameter {{ name: Borrowed({name:?}), passing: Passing::{passing:?}, unit: {unit}, reads: {reads}, \
         writes: {writes}, is_restrict: {is_restrict}, align: {align} }}"
    )
}

fn formula(Formula { inputs, constants, operations }: &Formula) -> String {
    format!(
        "Formula {{ inputs: {}, constants: {}, operations: {} }}",
        plain_slice(inputs),
        plain_slice(constants),
        plain_slice(operations),
    )
}

fn refusal(Refusal { fails, shown, message }: &Refusal) -> String {
    format!("Refusal {{ fails: {fails}, shown: {shown:?}, message: Borrowed({message:?}) }}")
}
