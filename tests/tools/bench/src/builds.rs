//! How much processor time a cold release build of a program that depends on each crate takes.

use crate::contender::Outcome;
use crate::{root, run};
use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

const ROUNDS: usize = 3;

/// Programs that build and launch a kernel.
const WITH_CLHPP: &str = include_str!("../users/clhpp.rs");
const WITH_SAFE_MODULE: &str = include_str!("../users/clhpp_safe.rs");
const WITH_OPENCL3: &str = include_str!("../users/opencl3.rs");
const WITH_OCL: &str = include_str!("../users/ocl.rs");

/// The user and system time of the children that have ended. Other processes do not change it much.
fn cpu_seconds() -> Outcome<f64> {
    let stat = fs::read_to_string("/proc/self/stat")?;
    // `cutime` and `cstime`, in hundredths of a second.
    let fields = stat.rsplit(") ").next().unwrap_or_default().split(' ').skip(13).take(2);
    Ok(fields.map(str::parse::<f64>).sum::<Result<f64, _>>()? / 100.0)
}

pub fn measure() -> Outcome {
    let manifest = fs::read_to_string(root().join("Cargo.toml"))?;
    let features = manifest.split("[features]\n").nth(1).and_then(|rest| rest.split("\n[").next());
    let features = features.ok_or("no features")?.lines().filter_map(|line| line.split_once(" = "));
    let features: Vec<_> = features.map(|(name, _)| name).collect();
    let clhpp = |options: &str| format!("clhpp = {{ path = \"../../../../../..\"{options} }}");
    let contenders = [
        ("clhpp, no default features", clhpp(", default-features = false"), WITH_CLHPP),
        ("clhpp, default features", clhpp(""), WITH_CLHPP),
        ("The same, with a `safe mod`", clhpp(""), WITH_SAFE_MODULE),
        ("clhpp, all features", clhpp(&format!(", features = {features:?}")), WITH_CLHPP),
        ("opencl3", "opencl3 = \"0.12\"".into(), WITH_OPENCL3),
        ("ocl", "ocl = \"0.19\"".into(), WITH_OCL),
    ];
    let folder = |index: usize| root().join(format!("tests/tools/bench/target/builds/{index}"));
    let cargo = |index, arguments: &[&str]| {
        run(Command::new("cargo")
            .current_dir(folder(index))
            .env_remove("CARGO_TARGET_DIR")
            .args(arguments))
    };
    for (index, (_, dependency, source)) in contenders.iter().enumerate() {
        fs::create_dir_all(folder(index).join("src"))?;
        fs::write(folder(index).join("src/main.rs"), source)?;
        let package = "[package]\nname = \"user\"\nedition = \"2024\"\n[workspace]";
        fs::write(
            folder(index).join("Cargo.toml"),
            format!("{package}\n[dependencies]\n{dependency}\n"),
        )?;
        cargo(index, &["fetch", "-q"])?;
    }
    let mut times = vec![[Vec::new(), Vec::new()]; contenders.len()];
    for _ in 0..ROUNDS {
        for (which, verb) in ["check", "build"].into_iter().enumerate() {
            for (index, times) in times.iter_mut().enumerate() {
                cargo(index, &["clean", "-q"])?;
                let start = cpu_seconds()?;
                cargo(index, &[verb, "-q", "--release", "--offline"])?;
                times[which].push(cpu_seconds()? - start);
            }
        }
    }
    println!(
        "| Dependency | Crates | `cargo check`, s | `cargo build`, s | The program, KiB |\n|---|---|---|---|---|"
    );
    for (index, ((name, ..), times)) in contenders.iter().zip(times).enumerate() {
        let tree =
            cargo(index, &["tree", "-q", "-e", "no-dev", "--prefix", "none", "--no-dedupe"])?;
        let crates = tree.lines().skip(1).collect::<BTreeSet<_>>().len();
        let size = fs::metadata(folder(index).join("target/release/user"))?.len() / 1024;
        let [check, build] = times.map(|mut times| {
            times.sort_by(f64::total_cmp);
            times[ROUNDS / 2]
        });
        println!("| {name} | {crates} | {check:.1} | {build:.1} | {size} |");
    }
    Ok(())
}
