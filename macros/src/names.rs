//! Turns the names of one language into names that the other accepts.

use std::collections::HashSet;

use clhpp_front::is_keyword;
use proc_macro2::{Ident, Span};
use unicode_ident::{is_xid_continue, is_xid_start};

const RUST_KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum extern false \
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return static struct trait \
    true try type typeof unsafe unsized use virtual where while yield";
/// These have no raw form.
const PATH_KEYWORDS: [&str; 5] = ["_", "crate", "self", "Self", "super"];

fn is_listed(name: &str, list: &str) -> bool {
    list.split(' ').any(|keyword| keyword == name)
}

/// A different identifier for each of `wanted`. A name keeps its spelling unless it is among
/// `reserved` or is no Rust identifier; then it gains underscores.
pub fn rust_idents(wanted: &[String], reserved: &[&str]) -> Vec<Ident> {
    let is_reserved = |name: &str| reserved.contains(&name) || PATH_KEYWORDS.contains(&name);
    let spoken_for: HashSet<&str> = wanted.iter().map(String::as_str).collect();
    let mut taken = HashSet::new();
    let idents = wanted.iter().map(|original| {
        let is_allowed = |index, c| if index == 0 { is_xid_start(c) } else { is_xid_continue(c) };
        let mut name: String = original
            .char_indices()
            .map(|(index, c)| if is_allowed(index, c) { c } else { '_' })
            .collect();
        while is_reserved(&name)
            || (name != *original && spoken_for.contains(&*name))
            || !taken.insert(name.clone())
        {
            name.push('_');
        }
        if is_listed(&name, RUST_KEYWORDS) {
            Ident::new_raw(&name, Span::call_site())
        } else {
            Ident::new(&name, Span::call_site())
        }
    });
    idents.collect()
}

/// `span_info` or `SPAN_INFO` as `SpanInfo`. A name without underscores keeps its capitals.
pub fn type_name(name: &str) -> String {
    let is_shouted = name.contains('_') && !name.contains(char::is_lowercase);
    let name = if is_shouted { name.to_lowercase() } else { name.to_owned() };
    let capitalized = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    let joined: String = name.split('_').map(capitalized).collect();
    if joined.starts_with(is_xid_start) { joined } else { format!("Struct{joined}") }
}

/// `name`, with an underscore if OpenCL C reserves it.
pub fn c_name(name: &str) -> String {
    format!("{name}{}", if is_keyword(name) { "_" } else { "" })
}
