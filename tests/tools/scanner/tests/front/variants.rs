//! The strict preprocessor of safe modules.

use clhpp_front::readings::Readings;
use clhpp_front::{readings, scan};

fn read(source: &str) -> Readings {
    readings(&scanner::inline(source)).unwrap_or_else(|refusals| panic!("{}", refusals[0]))
}

/// Asserts that `source` has exactly these readings, with one space between tokens.
#[track_caller]
fn gives(source: &str, expected: &[&str]) {
    let Readings { files, readings, .. } = read(source);
    let spell = |token: &_| files.symbols.spell(&[*token]);
    let texts = readings.iter().map(|one| Vec::from_iter(one.tokens.iter().map(spell)).join(" "));
    let mut texts = Vec::from_iter(texts);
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
        ("; _Pragma(XS(unroll N)) for", "; for"),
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
    gives("#if (1 ? -1 : __X) < 0\n1\n#endif", &["", "1"]);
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
fn the_text_makes_true_what_was_assumed() {
    let mut request = scanner::inline(
        "#ifndef __K_H\n#define __K_H\n#define C(a, b) a ## b\n#define J(a, b) C(a, b)\n\
         #if linux || defined CLANG_MAJOR\n#endif\nkernel void J(min, imum)() {}\n#endif",
    );
    request.is_safe = true;
    let module = scan(&request).unwrap();
    let expected =
        "#undef CLANG_MAJOR\n#undef imum\n#undef linux\n#undef min\n#ifdef __K_H\n#error";
    assert!(module.source.starts_with(expected), "{}", module.source);
    assert_eq!(module.readings.unwrap().readings.len(), 1);
}

#[test]
fn no_stray_macro_of_a_driver_replaces_a_name_of_the_source() {
    let preamble = read("typedef long INTTYPE; INTTYPE n = min(INT_MAX, 1);").preamble;
    assert_eq!(preamble, "#undef INTTYPE\n");
}

#[test]
fn tokens_know_their_line_and_packing() {
    let read = read("a;\n#pragma pack(push, 2)\nb;\n#pragma pack(pop)\nc;");
    let reading = &read.readings[0];
    assert_eq!(read.files.describe(reading.tokens[2].place), "test.cl:3");
    assert_eq!(
        [1, 2, 4].map(|index| reading.packing_at(index).most_alignment),
        [None, Some(2), None]
    );
}

#[test]
fn what_compilers_may_read_otherwise_is_refused() {
    let many: String = (0..7).map(|n| format!("#ifdef cl_{n}\n{n}\n#endif\n")).collect();
    for (source, words) in [
        ("// ??/\nx", "test.cl:1: a safe module cannot hold the trigraph"),
        ("\nx??(1??)", "test.cl:2: a safe module cannot hold `??`"),
        ("\"??!\"", "trigraph"),
        ("#if 0\n%:endif\n#endif", "digraph"),
        ("// \\ \nx", "a space after the backslash"),
        ("// \x1a", "control character"),
        ("a\u{a0}b", "not ASCII"),
        ("größe", "not ASCII"),
        ("a$", "`$`"),
        ("a\\u00e9", "`\\` cannot stand here"),
        ("f(R\"(x)\")", "raw string"),
        ("1'000'0", "after a number"),
        ("\"a\\\"", "never closed"),
        ("#if 0\nit's /*\n#endif", "open quote"),
        ("#warning /*\nx */", "runs on"),
        ("#if 0\n#elifdef X\n#endif", "#elifdef"),
        ("#if 1\n#else\n#else\n#endif", "follows an `#else`"),
        ("#import \"a.h\"", "cannot hold `#import"),
        ("#pragma push_macro(\"N\")", "cannot hold `#pragma push_macro"),
        ("_Pragma(\"pop_macro\")", "cannot hold `#pragma pop_macro"),
        ("#define X _Pragma(\"pop_macro\")\n#pragma unroll X", "cannot hold `#pragma unroll"),
        ("if (a)\n#pragma OPENCL FP_CONTRACT ON\nb;", "FP_CONTRACT ON` here"),
        ("struct {\n#pragma pack(1)\n}", "pack(1)` here"),
        ("#define F(x) x\n{ F(\n#if 1\n1)\n#endif\n}", "before the next directive"),
        ("#define F(x) x\nF\n#if 1\n(1)\n#endif", "between a macro and its arguments"),
        ("#define F(x) x\nF(1, 2)", "takes 1 arguments, not 2"),
        ("#define F(x) x\nF(\n__LINE__)", "`__LINE__`"),
        ("#if 0\n#line 9\n#endif\n__LINE__", "`__LINE__`"),
        ("#define F(a, ...) g(a, ## __VA_ARGS__)\nF(1)", "`, ##`"),
        ("#define F(...) __VA_OPT__(1)", "as C99 does not allow"),
        ("#define C(a, b) a ## b\nC(/, /)", "not one token"),
        ("#define C(a, b) a ## b\n#define J(a, b) C(a, b)\nJ(x, FLT_DIG)", "may expand first"),
        ("#define D defined X\n#if D\n#endif", "must not come from a macro"),
        ("#if 'a'\n#endif", "depends on the compiler"),
        ("#if ~0u\n#endif", "overflows"),
        ("#if -1 < 1u\n#endif", "overflows"),
        ("#if 1 << 63\n#endif", "overflows"),
        ("#if 0x7fffffffffffffff + 1\n#endif", "overflows"),
        ("#if 1 / 0 || 1\n#endif", "divides by zero"),
        ("#if 1 +\n#endif", "malformed"),
        ("#define int long", "cannot redefine `int`"),
        ("#define _cl_min max", "cannot redefine `_cl_min`"),
        ("#define SCHAR_MAX 1000", "cannot redefine `SCHAR_MAX`"),
        ("#ifndef N\n#error give N\n#endif", "test.cl:2: #error give N"),
        (&many, "more than 64 ways"),
    ] {
        let refusal = readings(&scanner::inline(source)).err().expect(source)[0].to_string();
        assert!(refusal.contains(words), "{words:?} is not in: {refusal}");
    }
}
