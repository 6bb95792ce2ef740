//! Compiles the C and C++ contenders.

fn main() {
    cc::Build::new().file("native/plain.c").file("native/probes.c").opt_level(3).compile("plain");
    cc::Build::new().cpp(true).file("native/hpp.cpp").opt_level(3).compile("hpp");
    println!("cargo::rustc-link-lib=OpenCL");
    println!("cargo::rerun-if-changed=native");
}
