clhpp::kernels! {
    mod condition = inline "
        #ifdef cl_khr_fp64
        typedef double real;
        #else
        typedef float real;
        #endif
        kernel void scale(global real *x) {}
    ";

    mod function_like = inline "
        #define FILL(T) kernel void fill_##T(global T *out, T value) {}
        FILL(int)
    ";

    mod device_sized = inline "kernel void count(size_t n) {}";

    mod unmapped = inline "typedef struct { int x; } point; kernel void plot(point p) {}";

    mod missing_include = inline "#include \"missing.h\"";

    mod missing_file = "missing.cl";

    mod empty = inline "void helper() {}";
}

fn main() {}
