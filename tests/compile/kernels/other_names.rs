//! The macros in a program that has no dependency called `clhpp`.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::mistakes::libraries;

/// Uses each kind of code that the macros write. `ROOT` stands for the path of the crate.
const PROGRAM: &str = r#"
#![forbid(unsafe_code)]
#![deny(warnings)]

mod data {
    use ROOT as clhpp;

    #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable, clhpp::KernelValue)]
    #[repr(C)]
    pub struct Step {
        gain: f32,
    }
}

ROOT::kernels! {
    mod plain<T: [f32, i32]> = inline "
        typedef struct { T x; float4 at; } point;
        typedef struct { float gain; } step_t;
        kernel void shift(global point *p, step_t by, local int *scratch, read_only image2d_t from) {}
        #ifdef cl_khr_fp64
        kernel void wide(double x) {}
        #endif
    " { type step_t = data::Step; }

    safe mod checked = inline "
        kernel void grow(global float *x, float by) { x[get_global_id(0)] += by; }
        kernel void free_hand(global float *x, Step by) {}
    " { type Step = data::Step; unchecked free_hand; }
}

fn main() {
    println!("{}\n{}", size_of::<plain::Point<f32>>(), checked::SOURCE);
}
"#;

/// Compiles `source` as the crate `name`, into `folder`.
fn compile(folder: &Path, name: &str, source: &str, arguments: &[String]) {
    let file = folder.join(name).with_extension("rs");
    fs::write(&file, source).unwrap();
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.arg(file).arg("--edition=2021").args(arguments).arg("--out-dir").arg(folder);
    let output = rustc.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

fn assert_program_works(folder: &Path, root: &str, arguments: &[String]) {
    compile(folder, "program", &PROGRAM.replace("ROOT", root), arguments);
    let output = Command::new(folder.join("program")).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert_eq!(printed.lines().next(), Some("32"));
    assert!(printed.contains("typedef struct Step {\n    float gain;\n} Step;"), "{printed}");
}

#[test]
fn the_dependency_may_be_renamed() {
    let folder = tempfile::tempdir().unwrap();
    let rename = |argument: &String| argument.replace("--extern=clhpp=", "--extern=cl=");
    let arguments: Vec<String> = libraries().iter().map(rename).collect();
    assert_program_works(folder.path(), "cl", &arguments);
}

#[test]
fn a_library_may_export_the_crate_again() {
    let (folder, mut arguments) = (tempfile::tempdir().unwrap(), libraries());
    let as_library: Vec<String> = [&arguments[..], &["--crate-type=lib".into()]].concat();
    compile(folder.path(), "engine", "pub use clhpp as gpu;", &as_library);
    arguments.retain(|argument| !argument.starts_with("--extern=clhpp="));
    arguments.push(format!("--extern=engine={}", folder.path().join("libengine.rlib").display()));
    assert_program_works(folder.path(), "engine::gpu", &arguments);
}
