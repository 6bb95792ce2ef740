#![deny(deprecated)]
#![forbid(unsafe_code)]

clhpp::kernels! {
    mod blas<T: [f32, i32]> = inline "typedef struct { T x; } one; kernel void scale(global one *x) {}";

    mod unreadable = inline "#ifdef __clang__\n#include \"absent.h\"\n#endif\nkernel void k() {}";
    //~^ deprecated cannot read "absent.h" ... `undef NAME;`

    mod settled = inline "#ifdef __APPLE__\n#include \"absent.h\"\n#endif\nkernel void k() {}" { undef __APPLE__; }
}

impl blas::Instance for u8 {} //~ E0277 ClhppListed
//~^ E0046 not all trait items

fn unlisted<T: blas::Instance>() {
    unlisted::<f64>(); //~ E0277 `f64` is not among the types that `mod blas` lists
}
