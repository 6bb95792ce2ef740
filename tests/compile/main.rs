//! What happens while a user's crate compiles. No test here needs a driver.

#[cfg(feature = "macros")]
mod kernels;

#[test]
fn mistakes_give_their_messages() {
    let cases = trybuild::TestCases::new();
    for folder in ["handle", "info", "object", "command", "kernels/mistakes"] {
        cases.compile_fail(format!("tests/compile/{folder}/*.rs"));
    }
}
