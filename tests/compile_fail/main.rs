//! Mistakes that must not compile, with what the compiler says. `TRYBUILD=overwrite` renews the
//! expected messages, which follow the compiler's version.

#[test]
fn compile_fail_cases_give_their_messages() {
    trybuild::TestCases::new().compile_fail("tests/compile_fail/cases/*.rs");
}
