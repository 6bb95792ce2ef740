//! The scanner by itself, with no driver.

mod conditions;
mod includes;
mod layouts;
mod limits;
mod macros;
mod properties;
mod readings;
mod signatures;

use clhpp_front::Request;
use clhpp_front::scan;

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

#[track_caller]
fn request_is_refused(request: &Request, parts: &[&str]) {
    let refusal = scan(request).err().expect("a refusal")[0].to_string();
    for part in parts {
        assert!(refusal.contains(part), "{part:?} is not in: {refusal}");
    }
}

/// Asserts that `source` is refused with a message that holds each of `parts`.
#[track_caller]
fn refuses(source: &str, parts: &[&str]) {
    request_is_refused(&scanner::inline(source), parts);
}
