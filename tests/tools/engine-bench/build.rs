//! Compiles the C contenders into the binary.

fn main() {
    cc::Build::new().compiler("gcc").opt_level(2).file("src/plain.c").compile("plain");
    println!("cargo::rerun-if-changed=src/plain.c");
    println!("cargo::rustc-link-lib=OpenCL");
}
