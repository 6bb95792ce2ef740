//! The front end by itself, with no driver.

mod conditions;
mod includes;
mod layouts;
mod limits;
mod macros;
mod properties;
mod refusals;
mod signatures;
mod snapshots;
mod variants;

use clhpp_front::{Diagnostic, Help, Request, scan};

#[track_caller]
fn prototypes(request: &Request) -> Vec<String> {
    let module = scan(request).unwrap_or_else(|refusals| panic!("{}", refusals[0]));
    module
        .kernels
        .iter()
        .filter(|kernel| kernel.gate.is_none())
        .map(|kernel| kernel.prototype(true).replace("kernel void ", ""))
        .collect()
}

/// Asserts that `source` has exactly these kernels in every build, each written as `name(parameters)`.
#[track_caller]
fn reads(source: &str, expected: &[&str]) {
    assert_eq!(prototypes(&scanner::inline(source)), expected, "in:\n{source}");
}

/// Asserts that the message of the first refusal holds each of `parts`, and gives its help.
#[track_caller]
fn request_is_refused(request: &Request, parts: &[&str]) -> Option<Help> {
    let refusal: Diagnostic = scan(request).expect_err("a refusal").remove(0);
    for part in parts {
        assert!(refusal.to_string().contains(part), "{part:?} is not in: {refusal}");
    }
    refusal.help
}

/// Asserts that `source` is refused with a message that holds each of `parts`.
#[track_caller]
fn refuses(source: &str, parts: &[&str]) -> Option<Help> {
    request_is_refused(&scanner::inline(source), parts)
}
