//! How long a cold release build of a program that depends on each crate takes.

use crate::contender::Outcome;
use crate::{root, run};
use std::collections::BTreeSet;
use std::fs;
use std::process::Command;
use std::time::Instant;

const ROUNDS: usize = 3;

const WITH_CLHPP: &str = "fn main() -> clhpp::Result<()> {
    let devices = clhpp::Device::all(clhpp::DeviceType::ALL)?;
    println!(\"{}\", devices[0].get_info::<clhpp::info::device::Name>()?);
    Ok(())
}";

const WITH_OPENCL3: &str = "use opencl3::device::*;
fn main() -> opencl3::Result<()> {
    println!(\"{}\", Device::new(get_all_devices(CL_DEVICE_TYPE_ALL)?[0]).name()?);
    Ok(())
}";

const WITH_OCL: &str = "fn main() -> ocl::Result<()> {
    println!(\"{}\", ocl::Device::first(ocl::Platform::default())?.name()?);
    Ok(())
}";

pub fn measure() -> Outcome {
    let manifest = fs::read_to_string(root().join("Cargo.toml"))?;
    let features = manifest.split("[features]\n").nth(1).and_then(|rest| rest.split("\n[").next());
    let features = features.ok_or("no features")?.lines().filter_map(|line| line.split_once(" = "));
    let features: Vec<_> = features.map(|(name, _)| name).collect();
    let clhpp = |options: &str| format!("clhpp = {{ path = \"../../../../..\"{options} }}");
    let contenders = [
        ("clhpp, no default features", clhpp(", default-features = false"), WITH_CLHPP),
        ("clhpp, default features", clhpp(""), WITH_CLHPP),
        ("clhpp, all features", clhpp(&format!(", features = {features:?}")), WITH_CLHPP),
        ("opencl3", "opencl3 = \"0.12\"".into(), WITH_OPENCL3),
        ("ocl", "ocl = \"0.19\"".into(), WITH_OCL),
    ];
    let folder = |index: usize| root().join(format!("tests/bench/target/builds/{index}"));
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
    let mut times = vec![Vec::new(); contenders.len()];
    for _ in 0..ROUNDS {
        for (index, times) in times.iter_mut().enumerate() {
            cargo(index, &["clean", "-q"])?;
            let start = Instant::now();
            cargo(index, &["build", "-q", "--release", "--offline"])?;
            times.push(start.elapsed());
        }
    }
    println!("| Dependency | Crates | Cold release build, s | Program, KiB |\n|---|---|---|---|");
    for (index, ((name, ..), mut times)) in contenders.iter().zip(times).enumerate() {
        let tree =
            cargo(index, &["tree", "-q", "-e", "no-dev", "--prefix", "none", "--no-dedupe"])?;
        let crates = tree.lines().skip(1).collect::<BTreeSet<_>>().len();
        let size = fs::metadata(folder(index).join("target/release/user"))?.len() / 1024;
        times.sort();
        println!("| {name} | {crates} | {:.1} | {size} |", times[ROUNDS / 2].as_secs_f64());
    }
    Ok(())
}
