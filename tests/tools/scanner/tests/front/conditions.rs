use super::{prototypes, reads, refuses, request_is_refused};

/// The names of the kernels, with `?` after those that a build may lack.
#[track_caller]
fn kernels(source: &str) -> Vec<String> {
    let module =
        clhpp_front::scan(&scanner::inline(source)).unwrap_or_else(|all| panic!("{}", all[0]));
    let mark = |is_gated| if is_gated { "?" } else { "" };
    module.kernels.iter().map(|kernel| kernel.name.clone() + mark(kernel.gate.is_some())).collect()
}

fn choice(condition: &str) -> String {
    format!(
        "#define TWO 2\n#define SUM(a, b) a + b\n#if {condition}\nkernel void yes() {{}}\n#else\nkernel void no() {{}}\n#endif"
    )
}

#[test]
fn conditions_follow_the_arithmetic_of_c() {
    for condition in [
        "1 + 2 * 3 == 7 && (1 + 2) * 3 == 9 && 7 / 2 == 3 && 7 % 4 == 3 && 5 - 2 - 1 == 2",
        "-1 < 0 && -1 > 0u && 2 <= 2 && 2 >= 2 && 1 != 2",
        "1 << 4 == 0x10 && -8 >> 1 == -4 && 010 == 8 && 'A' == 65 && 1UL",
        "(6 & 3) == 2 && (6 | 3) == 7 && (6 ^ 3) == 5 && ~0 == -1",
        "TWO == 2 ? true : 0",
        "defined TWO && defined(SUM) && !defined OTHER && OTHER == 0",
        "SUM(TWO, 1) == 3",
        "defined __OPENCL_VERSION__ && !defined __cplusplus",
        "TWO || __OPENCL_C_VERSION__ >= 200",
        "!(defined cl_khr_fp64 && 0) && !(0 && 1 / 0)",
    ] {
        reads(&choice(condition), &["yes(void)"]);
        reads(&choice(&format!("!({condition})")), &["no(void)"]);
    }
}

#[test]
fn a_kernel_under_the_drivers_condition_is_gated() {
    for condition in [
        "defined cl_khr_fp64",
        "__OPENCL_VERSION__ > 110",
        "FLT_DIG",
        "__has_extension(x)",
        "defined M_PI_F",
    ] {
        assert_eq!(kernels(&choice(condition)), ["yes?", "no?"], "{condition}");
    }
    for (source, expected) in [
        (
            "#ifdef cl_x\ntypedef double d;\n#endif\n#ifdef cl_x\n#if 1\nkernel void k(d x) {}\n#endif\n#endif",
            "k?",
        ),
        ("#ifdef cl_x\nkernel void k(int a) {}\n#else\nkernel void k(int b) {}\n#endif", "k?"),
        ("#ifdef cl_x\n#define T int\nkernel void k(T a) {}\n#endif", "k?"),
        ("kernel void k(int a)\n#ifdef cl_x\n{}\n#else\n{}\n#endif", "k"),
    ] {
        assert_eq!(kernels(source), [expected], "{source}");
    }
}

#[test]
fn a_kernel_that_an_option_adds_is_gated_if_no_option_changes_its_signature() {
    let source = "#ifdef WIDE\ntypedef long n;\n#else\ntypedef int n;\n#endif\nkernel void base(n x) {}\n\
                  #ifdef MORE\nkernel void fixed(int x) {}\nkernel void varying(n x) {}\n#endif\n\
                  #if 0\nkernel void never() {}\n#endif";
    assert_eq!(kernels(source), ["base", "fixed?"]);
}

#[test]
fn doubt_reaches_a_signature_by_every_route() {
    for source in [
        "#ifdef cl_x\ntypedef double real;\n#else\ntypedef float real;\n#endif\nkernel void k(real x) {}",
        "#ifdef cl_x\n#define real double\n#endif\n#ifndef real\n#define real float\n#endif\nkernel void k(real x) {}",
        "#ifdef cl_x\n#define float double\n#endif\nkernel void k(float x) {}",
        "#ifdef cl_x\n#define MORE\n#else\n#define MORE , int b\n#endif\nkernel void k(int a MORE) {}",
        "#ifdef cl_x\n#define K __attribute__((unused))\n#else\n#define K kernel\n#endif\nK void k(int a) {}",
        "#define N 2\n#ifdef cl_x\n#undef N\n#define N 3\n#endif\nkernel void k(global int (*a)[N]) {}",
        "kernel void k(int a\n#ifdef cl_x\n, int b\n#endif\n) {}",
        "kernel void k(\n#ifdef cl_x\ndouble a\n#else\nfloat a\n#endif\n) {}",
        "#ifdef cl_x\nkernel void k(double a)\n#else\nkernel void k(float a)\n#endif\n{}",
        "#ifdef cl_x\nkernel\n#endif\nvoid k(float a) {}",
        "#ifdef cl_x\nenum { N = 1 };\n#else\nenum { N = 2 };\n#endif\nkernel void k(global int (*a)[N]) {}",
        "struct s { int a;\n#ifdef cl_x\nint b;\n#endif\n};\nkernel void k(struct s a) {}",
    ] {
        refuses(source, &["`k`", "only the driver can decide"]);
    }
}

#[test]
fn doubt_that_touches_no_signature_is_no_error() {
    for before in [
        "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#else\n#error no doubles\n#endif",
        "#ifndef TILE\n#error give -D TILE\n#endif",
        "#ifdef __APPLE__\n#include <OpenCL/missing.h>\n#endif",
        "#ifdef cl_x\ndouble f(double x) {\n#else\nfloat f(float x) {\n#endif\nreturn x; }",
        "void f() {\n#ifdef cl_x\nif (1) {\n#endif\n#ifdef cl_x\n}\n#endif\n}",
        "#ifdef cl_x\ntypedef double wide;\n#endif",
        "#if 0\nit's not C {\n#if (\n#endif\n#endif",
    ] {
        reads(
            &format!("{before}\ntypedef int number;\nkernel void k(number n) {{}}"),
            &["k(int n)"],
        );
    }
    reads(
        "#ifdef __NV__\n#define HINT __attribute__((reqd_work_group_size(1, 1, 1)))\n#define R restrict\n\
         #else\n#define HINT\n#define R\n#endif\nenum e { A,\n#ifdef cl_x\nB,\n#endif\n};\n\
         #if __OPENCL_C_VERSION__ > 110\n__attribute__((unused))\n#endif\nkernel HINT void k(global int *R x, enum e y) {}",
        &["k(global int *x, enum e y)"],
    );
}

#[test]
fn a_guard_with_a_reserved_name_is_the_files_own() {
    reads("#ifndef __K_CL__\n#define __K_CL__\nkernel void k() {}\n#endif", &["k(void)"]);
    reads("#if !defined(_K)\n#define _K 1\nkernel void k() {}\n#endif", &["k(void)"]);
}

#[test]
fn defines_choose_branches_and_stay_on_their_line() {
    let mut request = scanner::inline("#if WIDE > 1\nkernel void k(REAL x) {}\n#endif");
    request.defines = vec![("WIDE".into(), "2".into()), ("REAL".into(), "double // note".into())];
    assert_eq!(prototypes(&request), ["k(double x)"]);
    for value in ["1\nkernel void evil() {}", "1\r2", "1 \\", "1 \\ ", "1 /* open", "1 ??/", "1\0"]
    {
        request.defines = vec![("WIDE".into(), value.into())];
        request_is_refused(&request, &["the value of `WIDE` must be one line"]);
    }
}

#[test]
fn broken_directives_are_named() {
    refuses("\n#if 1\n", &["test.cl:2", "no `#endif`"]);
    refuses("#else", &["test.cl:1", "no `#if`"]);
    refuses("#error too old", &["test.cl:1: #error too old"]);
    refuses("#define\n", &["names no macro"]);
    refuses("\n/* open", &["test.cl:2", "never ends"]);
}
