use clhpp_front::{Help, scan};

use super::{prototypes, reads, refuses, request_is_refused};

#[test]
fn the_kernel_keyword_may_stand_anywhere_before_the_name() {
    for header in [
        "__kernel void",
        "void kernel",
        "extern kernel void",
        "__attribute__((reqd_work_group_size(1, 2, 3))) kernel void",
        "kernel __attribute__((vec_type_hint(float4))) void __attribute__((unused))",
        "kernel_exec(64, float4) void",
    ] {
        reads(&format!("{header}\nk(int n) {{}}"), &["k(int n)"]);
    }
}

#[test]
fn pointers_are_read_in_every_form() {
    for (written, read) in [
        ("float const __global * restrict const x", "global const float *x"),
        ("volatile local atomic_int *x", "local volatile atomic_int *x"),
        ("constant void *x", "constant void *x"),
        ("global float x[]", "global float *x"),
        ("global float x[4][2 + 1]", "global float (*x)[3]"),
        ("global const unsigned char (*const x)[3][8]", "global const uchar (*x)[3][8]"),
        ("global int * __private (x) __attribute__((nosvm))", "global int *x"),
        ("global int *", "global int *"),
    ] {
        reads(&format!("kernel void k({written}) {{}}"), &[&format!("k({read})")]);
    }
}

#[test]
fn objects_keep_their_kind_and_access() {
    reads(
        "kernel void k(__write_only image2d_array_t a, image3d_t read_only b, sampler_t s, write_only pipe int4 p, \
         queue_t q, int pipe) {}",
        &[
            "k(write_only image2d_array_t a, read_only image3d_t b, sampler_t s, write_only pipe int4 p, queue_t q, int pipe)",
        ],
    );
}

#[test]
fn typedefs_are_looked_through() {
    reads(
        "typedef float real, *unused; typedef real row[3]; typedef global const real *input;
         typedef global real *output; typedef unsigned int uint; typedef enum { A, B = 4 } mode; enum side { L };
         kernel void k(real a, global row *b, input c, const output d, uint e, mode f, enum side g) {}",
        &["k(float a, global float (*b)[3], global const float *c, global float *d, uint e, mode f, enum side g)"],
    );
}

#[test]
fn only_definitions_of_kernels_count() {
    reads(
        r#"constant int table[] = { 1, 2 }; constant char text[] = "kernel void a() { \" ";
           // kernel void b() {
           /* kernel void c() { */
           struct pair make(void) { typedef int real; char brace = '{'; }
           typedef float real;
           kernel void elsewhere(int n);
           kernel void twice(real);
           kernel void none(void) { { } }
           kernel void twice(real x) { }
           kernel void empty() { }"#,
        &["none(void)", "twice(float x)", "empty(void)"],
    );
}

#[test]
fn lines_continue_anywhere() {
    reads("ker\\\nnel void k(in\\ \nt n // , int gone \\\n , int also_gone\n) {}", &["k(int n)"]);
    refuses("#define A \\\n 1 /* \n */\nkernel void k(\\\nbool b) {}", &["test.cl:5: "]);
}

#[test]
fn the_comment_is_the_block_directly_above() {
    let source = "/* Licence */\n\n// One.\n// Two.\nkernel void a() {} // Trailing.\nkernel void b() {}\n\
                  /** Three. */\n__attribute__((unused))\nkernel void c() {}\n// Apart.\n\nkernel void d() {}";
    let module = scan(&scanner::inline(source)).unwrap();
    let comments: Vec<&str> = module.kernels.iter().map(|kernel| kernel.comment.as_str()).collect();
    assert_eq!(comments, ["// One.\n// Two.", "", "/** Three. */", ""]);
}

#[test]
fn what_no_host_can_pass_is_refused_with_its_cause() {
    for (before, parameter, cause) in [
        ("", "size_t n", "the size of `size_t` depends on the device"),
        ("", "bool b", "the size of `bool`"),
        ("", "float *x", "must be `global`, `constant` or `local`"),
        ("", "local float x", "only a pointer"),
        ("", "global int *global *x", "pointer to pointers"),
        ("", "long long n", "no type of OpenCL C"),
        ("", "int a int b", "expected `,` or `)`, found `int`"),
        ("typedef float v __attribute__((ext_vector_type(4)));", "v x", "`ext_vector_type`"),
        ("enum e { BIG = 0x100000000 };", "enum e x", "not laid out as an `int`"),
        ("enum __attribute__((packed)) e { A };", "enum e x", "not laid out as an `int`"),
    ] {
        let help =
            refuses(&format!("{before} kernel void k({parameter}) {{}}"), &["test.cl:1", cause]);
        assert_eq!(help, Some(Help::Declare { kernel: "k".into() }));
    }
}

#[test]
fn declarations_by_hand_replace_the_source_and_skips_drop_it() {
    let mut request = scanner::inline(
        "kernel void a(global size_t *n) {} kernel void b(bad x) {} kernel void c(bad x) {}",
    );
    request.declared = vec!["typedef ulong size_t;".into(), "kernel void b(short y)".into()];
    request.skipped = vec!["c".into()];
    assert_eq!(prototypes(&request), ["a(global ulong *n)", "b(short y)"]);
    request.skipped = vec!["d".into()];
    request_is_refused(&request, &["there is no kernel `d` to skip"]);
    request.declared = vec!["void b(short y)".into()];
    request_is_refused(&request, &["must declare a `kernel` or a type"]);
}
