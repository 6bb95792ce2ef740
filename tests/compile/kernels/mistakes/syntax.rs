clhpp::kernels! { mod a = "kernel void k() {}"; }
clhpp::kernels! { mod b = kernels; }
clhpp::kernels! { mod c = inline "kernel void k() {}" { option "-w"; } }
clhpp::kernels! { mod d = inline "kernel void k() {}" { define N = 1_000; } }
clhpp::kernels! { mod e = inline "kernel void k() {}" { define N = "1\n#undef M"; } }
clhpp::kernels! { mod f = inline "kernel void k() {}" { skip q; } }
clhpp::kernels! { mod g = inline "kernel void k() {}" { type point = u32; } }

fn main() {}
