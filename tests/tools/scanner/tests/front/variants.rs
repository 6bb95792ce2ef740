//! The preprocessor's policy for function bodies.

use clhpp_front::{Diagnostic, expand, scan};

fn variants(source: &str) -> Result<Vec<String>, Vec<Diagnostic>> {
    expand(&scan(&scanner::inline(source))?)
}

/// Asserts that `source` has exactly these variants, with one space between tokens.
#[track_caller]
fn gives(source: &str, expected: &[&str]) {
    let mut texts = variants(source).unwrap_or_else(|refusals| panic!("{}", refusals[0]));
    texts.sort();
    assert_eq!(texts, expected, "in:\n{source}");
}

#[test]
fn each_punctuator_is_the_longest_that_fits() {
    gives(
        "a+++b<<=c>>=d->e...f--/=..0xe+1&&&",
        &["a ++ + b <<= c >>= d -> e ... f -- /= . .0xe+1 && &"],
    );
    gives("#define FP_TYPE float\n#define M_PI 3\nFP_TYPE M_PI", &["float 3"]);
    gives("#define P +\n#define E\nP+ -E- <\\\n<", &["+ + - - <<"]);
}

#[test]
fn macros_expand_as_in_c99() {
    let head = "#define S(x) #x\n#define XS(x) S(x)\n#define C(a, b) a ## b\n#define T(a, b, c) a ## b ## c\n\
                #define V(f, ...) f(__VA_ARGS__)\n#define N 4\n#define SELF 1 + SELF\n#define ID(x) x\n";
    for (text, expected) in [
        ("S( a  + \"b\\n\" ) XS(N)", r#""a + \"b\\n\"" "4""#),
        ("C(N, N) C(<, <=) C(, N) T(1, , 3) T(, , )", "NN <<= 4 13"),
        ("V(g, 1, (2, 3)) V(g)", "g ( 1 , ( 2 , 3 ) ) g ( )"),
        ("ID(SELF) ID(ID)(2) ID", "1 + SELF ID ( 2 ) ID"),
        ("__LINE__ ID(__LINE__)\n#line 50\n__LINE__", "9 9 50"),
        ("; _Pragma(XS(unroll N)) for", r#"; _Pragma ( "unroll 4" ) for"#),
    ] {
        gives(&format!("{head}{text}"), &[expected]);
    }
}

#[test]
fn the_drivers_conditions_fall_both_ways_and_consistently() {
    gives("#ifdef cl_a\n1\n#endif\n#if !defined cl_a\n2\n#endif", &["1", "2"]);
    gives(
        "#if __OPENCL_VERSION__ > 110\n1\n#endif\n#if __OPENCL_VERSION__ > 110\n2\n#endif",
        &["", "1 2"],
    );
    gives("#ifdef cl_a\n1\n#elif cl_a\n2\n#else\n#error no\n#endif", &["1"]);
    gives(
        "#if defined cl_a && defined cl_b\n#else\n1\n#endif\n#if defined cl_a && defined cl_b\n2\n#endif",
        &["1", "2"],
    );
    gives("#if (1 ? -1 : __X) < 0\n1\n#endif", &["1"]);
    gives(
        "#ifndef __has_builtin\n#define __has_builtin(x) 0\n#endif\n#if __has_builtin(y)\n1\n#endif",
        &["", "1"],
    );
    gives("#if __has_builtin(y)\n1\n#endif\n#if __has_builtin(y)\n2\n#endif", &["", "1 2"]);
    gives(
        "#if __has_builtin(y)\n1\n#endif\n#if __has_builtin(z)\n2\n#endif",
        &["", "1", "1 2", "2"],
    );
    let pragma = |n| format!("#ifdef cl_{n}\n#pragma OPENCL EXTENSION cl_{n} : enable\n#endif\n");
    gives(&((0..100).map(pragma).collect::<String>() + "1"), &["1"]);
}

#[test]
fn a_macros_arguments_may_hold_directives() {
    gives("#define F(x) x\n{ F(\n#ifdef cl_a\n1\n#else\n2\n#endif\n) }", &["{ 1 }", "{ 2 }"]);
}

#[test]
fn what_cannot_be_expanded_is_refused() {
    let many: String = (0..7).map(|n| format!("#ifdef cl_{n}\n{n}\n#endif\n")).collect();
    for (source, words) in [
        ("f(R\"(x)\")", "raw string"),
        ("#if 1\n#else\n#else\n#endif", "follows an `#else`"),
        ("#import \"a.h\"", "`#import \"a.h\"` is not supported"),
        ("#pragma push_macro(\"N\")", "`#pragma push_macro` is not supported"),
        ("#define F(x) x\nF(1, 2)", "takes 1 arguments, not 2"),
        ("#if 1 +\n#endif", "expected an expression"),
        ("#ifndef N\n#error give N\n#endif", "test.cl:2: #error give N"),
        (&many, "more than 64 ways"),
    ] {
        let refusal = variants(source).expect_err(source)[0].to_string();
        assert!(refusal.contains(words), "{words:?} is not in: {refusal}");
    }
}
