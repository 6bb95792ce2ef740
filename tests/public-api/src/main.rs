//! Prints the public API of clhpp with all features. CI compares it with `api.txt`.

use std::error::Error;
use std::path::Path;
use std::process::Command;

fn main() -> Result<(), Box<dyn Error>> {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let target = here.join("target/json");
    let status = Command::new("cargo")
        .current_dir(here.join("../.."))
        // rustdoc's JSON is not stable yet.
        .env("RUSTC_BOOTSTRAP", "1")
        .args(["rustdoc", "--quiet", "--lib", "--all-features", "--target-dir"])
        .arg(&target)
        .args(["--", "-Zunstable-options", "--output-format=json"])
        .status()?;
    if !status.success() {
        return Err("rustdoc failed".into());
    }
    let json = target.join("doc/clhpp.json");
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    let mut previous = String::new();
    for line in api.items().map(ToString::to_string).filter(|line| is_a_promise(line)) {
        if line != previous {
            println!("{line}");
        }
        previous = line;
    }
    Ok(())
}

/// Leaves out what says nothing: methods that a listed trait implies, unstable auto traits, and
/// the auto traits of query markers, which have no values.
fn is_a_promise(line: &str) -> bool {
    const IMPLIED: [&str; 8] =
        ["::fmt(", "::clone(", "::eq(", "::hash<", "::cmp(", "::partial_cmp(", "::default(", "::drop("];
    const NOISE: [&str; 5] = ["Freeze for", "UnsafeUnpin for", "StructuralPartialEq", "::QUERY:", "UnwindSafe for"];
    let is_marker = line.starts_with("impl core::") && line.contains(" for clhpp::info::") && !line.ends_with("Info");
    let is_marker = is_marker && line.rsplit(' ').next().is_some_and(|path| path.matches("::").count() > 2);
    !is_marker && !IMPLIED.iter().chain(&NOISE).any(|part| line.contains(part))
}
