use super::reads;

#[test]
fn object_like_macros_are_expanded_where_they_are_used() {
    reads(
        "#define IN global const T *\n#define T float\n#define NAME first\n#define n n\nkernel void NAME(IN x, int n) {}\n\
         #undef T\n#define T short ## 4\nkernel void second(IN x) {}",
        &["first(global const float *x, int n)", "second(global const short4 *x)"],
    );
}

#[test]
fn function_like_macros_make_signatures() {
    let source = "#define CAT(a, b) a ## b\n#define JOIN(a, b) CAT(a, b)\n#define N 4\n\
                  #define FILL(T, ...) kernel void fill_ ## T(global JOIN(T, N) *out, __VA_ARGS__) { printf(#T); }\n\
                  FILL(int, char a, short CAT(, b))";
    reads(source, &["fill_int(global int4 *out, char a, short b)"]);
    reads("#define IN(T) global T *\nkernel void k(IN(int) x) {}", &["k(global int *x)"]);
}

#[test]
fn other_uses_of_function_like_macros_are_no_error() {
    reads(
        "#define GROUP(n) __attribute__((reqd_work_group_size(n, 1, 1)))\n#define TWICE(T) T twice_##T(T x) { return 2 * x; }\n\
         #define min(a, b) ((a) < (b) ? (a) : (b))\nTWICE(int)\nkernel GROUP(64) void k(int min) {}",
        &["k(int min)"],
    );
}

#[test]
fn braces_inside_macros_are_counted() {
    reads(
        "#define EACH(i) for (int i = 0; i < 4; i++) {\nvoid f() { EACH(i) } typedef char t; }\ntypedef int t;\nkernel void k(t n) {}",
        &["k(int n)"],
    );
}

#[test]
fn macros_that_name_each_other_stop() {
    reads(
        "#define a b\n#define b a\n#define f(x) x f\nint f(1)(2);\nkernel void k(int a) {}",
        &["k(int a)"],
    );
}
