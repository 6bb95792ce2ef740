clhpp::kernels! {
    mod condition = inline "
        #ifdef cl_khr_fp64
        typedef double real;
        #else
        typedef float real;
        #endif
        kernel void scale(global real *x) {}
    ";
    //~^^^^^^^^ error undecidable.rs:6: cannot read the signature of `scale` ... undecidable.rs:8
    //~| it depends on the condition at ... undecidable.rs:3, which only the driver can decide
    //~| `undef NAME;` ... declare "kernel void scale(...)"; ... skip scale;

    mod device_sized = inline "kernel void count(size_t n) {}";
    //~^ error `count`: the size of `size_t` depends on the device
    //~| declare "kernel void count(...)"; ... skip count;

    mod host_picks = inline "kernel void scale(global ELEM *x) {}";
    //~^ error the type `ELEM` is not declared ... <ELEM: [f32, f64]> ... define ELEM = "float";

    mod instance<T: [f32, i32]> = inline "#define C(a) a ## x\n#define J(a) C(a)\ntypedef int floatx;\nkernel void k(J(T) a) {}";
    //~^ error with `T = i32`: ... the type `intx` is not declared

    mod missing_include = inline "#include \"missing.h\"";
    //~^ error cannot read "missing.h" ... add `include "directory";` to `kernels!`

    mod missing_file = "missing.cl"; //~ error cannot read `missing.cl`, relative to

    mod empty = inline "void helper() {}";
    //~^ error the source defines no kernel; if a condition hides them, add `define NAME;`
}
