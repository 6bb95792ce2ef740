clhpp::kernels! { mod a = "kernel void k() {}"; }
//~^ error this is not a path; write `inline` before source text
clhpp::kernels! { mod b = kernels; }
//~^ error expected a path in quotes, or `inline` and the source in quotes
clhpp::kernels! { mod c = inline "kernel void k() {}" { option "-w"; } }
//~^ error expected `define`, `undef`, `include`, `type`, `declare`, `skip` or `unchecked`
clhpp::kernels! { mod d = inline "kernel void k() {}" { define N = 1_000; } }
//~^ error expected OpenCL C in quotes, or a decimal integer
clhpp::kernels! { mod e = inline "kernel void k() {}" { define N = "1\n#undef M"; } }
//~^ error kernels!: the value of `N` must be one line, with no open comment and no backslash at its end
clhpp::kernels! { mod f = inline "kernel void k() {}" { skip q; } }
//~^ error kernels!: there is no kernel `q` to skip
clhpp::kernels! { mod g = inline "kernel void k() {}" { type point = u32; } }
//~^ error kernels!: cannot map `point`: the source never mentions it
clhpp::kernels! { mod h<T> = inline "kernel void k() {}"; }
//~^ error expected the types that it may be, as in `T: [f32, f64]`
clhpp::kernels! { mod i = inline "kernel void k() {}" { unchecked k; } }
//~^ error only a `safe mod` checks its kernels
clhpp::kernels! { mod j = inline "kernel void k() {}" { type point = _; } }
//~^ error `= _` is for a built-in type, as in `type uchar = _;`
