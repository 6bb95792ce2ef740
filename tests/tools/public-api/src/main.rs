//! Prints the features and the public API of clhpp. CI compares that with `api.txt`.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::Path;
use std::process::Command;

fn main() -> Result<(), Box<dyn Error>> {
    let manifest = include_str!("../../../../Cargo.toml");
    let features = manifest.split("[features]\n").nth(1).and_then(|rest| rest.split("\n[").next());
    for (name, members) in
        features.ok_or("no features")?.lines().filter_map(|line| line.split_once(" = "))
    {
        println!(
            "feature {name}{}",
            if name == "default" { format!(" = {members}") } else { String::new() }
        );
    }
    // Each item is listed once, under the smallest of these sets that has it.
    let mut listed = BTreeSet::new();
    for flag in ["--no-default-features", "--features=default", "--all-features"] {
        println!("\nwith {flag}");
        for line in items(flag)? {
            if listed.insert(line.clone()) {
                println!("{line}");
            }
        }
    }
    Ok(())
}

fn items(features: &str) -> Result<Vec<String>, Box<dyn Error>> {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let target = here.join("target/json");
    let status = Command::new("cargo")
        .current_dir(here.join("../../.."))
        // rustdoc's JSON is not stable yet.
        .env("RUSTC_BOOTSTRAP", "1")
        .args(["rustdoc", "--quiet", "--lib", features, "--target-dir"])
        .arg(&target)
        .args(["--", "-Zunstable-options", "--output-format=json"])
        .status()?;
    if !status.success() {
        return Err("rustdoc failed".into());
    }
    let json = target.join("doc/clhpp.json");
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    let lines = api.items().map(|item| item.to_string().replace("clhpp::", ""));
    Ok(lines.filter(|line| is_a_promise(line)).map(without_std_paths).collect())
}

/// Leaves out what says nothing: methods that a listed trait implies, unstable auto traits, and
/// the auto traits of query markers, which have no values.
fn is_a_promise(line: &str) -> bool {
    const IMPLIED: &str = "fmt clone eq hash cmp partial_cmp default drop deref deref_mut from \
        bitor bitor_assign bitand bitand_assign sub sub_assign";
    const NOISE: [&str; 6] = [
        "Freeze for",
        "Unpin for",
        "UnwindSafe for",
        "StructuralPartialEq",
        "::QUERY:",
        "::FLAGS:",
    ];
    let declares = |name| ["(", "<"].iter().any(|next| line.contains(&format!("::{name}{next}")));
    let is_implied = line.starts_with("pub fn ") && IMPLIED.split(' ').any(declares);
    let of_marker =
        line.strip_prefix("impl core::").and_then(|rest| rest.split_once(" for info::"));
    let is_marker =
        of_marker.is_some_and(|(_, path)| path.contains("::") && !path.ends_with("Info"));
    !is_implied && !is_marker && !NOISE.iter().any(|part| line.contains(part))
}

/// Those paths are the standard library's private affair, and change between toolchains.
fn without_std_paths(mut line: String) -> String {
    while let Some(start) = ["core::", "alloc::", "std::"].iter().find_map(|root| line.find(root)) {
        let path =
            line[start..].split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':').next();
        let end = path.and_then(|path| path.rfind("::")).expect("the root ends in `::`");
        line.replace_range(start..start + end + 2, "");
    }
    line
}
