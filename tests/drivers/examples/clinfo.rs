//! The `clinfo` example, against the specification's table and Debian's `clinfo`.

use super::run::{example, installed, printed, under_oclgrind};
use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

fn ours(arguments: &[&str]) -> String {
    printed(example("clinfo").args(arguments).output().unwrap())
}

#[test]
fn the_list_is_the_specifications_and_needs_no_library() {
    let mut command = example("clinfo");
    let listed =
        printed(command.arg("--list").env("CLHPP_LIBRARY", "/nonexistent").output().unwrap());
    let rows = include_str!("../../support/spec/queries.tsv").lines().skip(1);
    // The crate wraps neither these vendors' objects nor the interface for layers.
    let unwrapped = ["clGetAcceleratorInfoINTEL", "clGetDeviceImageInfoQCOM", "clGetLayerInfo"];
    let rows = rows.filter(|row| !unwrapped.iter().any(|getter| row.contains(getter)));
    let rows =
        BTreeSet::from_iter(rows.map(|row| Vec::from_iter(row.split('\t').take(3)).join("\t")));
    assert_eq!((listed.lines().count(), rows.len()), (411, 411));
    assert_eq!(BTreeSet::from_iter(listed.lines().map(String::from)), rows);
}

#[test]
fn the_report_names_the_device() {
    let raw = ours(&["--raw"]);
    let name = raw.lines().find_map(|line| line.strip_prefix("0.0\tCL_DEVICE_NAME\t")).unwrap();
    assert!(ours(&[]).contains(&format!("Device 0.0: {name}\n")));
}

/// The words of a value, with numbers in decimal. `None` if it has flags or an enum by name.
fn words(value: &str) -> Option<Vec<String>> {
    let word = |word: &str| match (
        word,
        word.strip_prefix("0x").map(|hex| u64::from_str_radix(hex, 16)),
    ) {
        ("CL_TRUE", _) => Some("1".into()),
        ("CL_FALSE", _) => Some("0".into()),
        (_, Some(Ok(number))) => Some(number.to_string()),
        _ => (!word.starts_with("CL_")).then(|| word.replace('-', "")),
    };
    value.split([' ', ':', ';']).filter(|word| !word.is_empty()).map(word).collect()
}

#[test]
fn raw_values_agree_with_debians_clinfo() {
    let Some(theirs) = installed(Command::new("clinfo").arg("--raw").env_remove("LD_PRELOAD"))
    else {
        return;
    };
    let (raw, theirs) = (ours(&["--raw"]), printed(theirs));
    let first =
        raw.lines().filter_map(|line| line.strip_prefix("0\t").or(line.strip_prefix("0.0\t")));
    let mut ours = BTreeMap::from_iter(first.filter_map(|line| line.split_once('\t')));
    // It changes from one run to the next.
    ours.remove("CL_DEVICE_GLOBAL_MEM_SIZE");
    // Debian's prints this in a notation of its own.
    ours.remove("CL_DEVICE_PCI_BUS_INFO_KHR");
    // NVIDIA leaves an invalid one unwritten, and Debian's then prints what its buffer held before.
    if ours.get("CL_DEVICE_LUID_VALID_KHR").and_then(|it| words(it)) == words("CL_FALSE") {
        ours.remove("CL_DEVICE_LUID_KHR");
    }
    let (mut compared, mut different) = (0, Vec::new());
    for line in theirs.lines() {
        let line = line
            .strip_prefix('[')
            .and_then(|line| line.split_once(']'))
            .map_or(line, |(_, rest)| rest);
        let Some((name, value)) = line.trim().split_once(' ') else { continue };
        // Only the first platform's and the first device's line of each name finds a partner.
        let Some((own, expected)) = ours.remove(name).zip(words(value)) else { continue };
        compared += 1;
        if words(own) != Some(expected) {
            different.push(format!("{name}: {own} against {}", value.trim()));
        }
    }
    assert_eq!(different, [""; 0]);
    assert!(compared > 80, "only {compared} values were compared");
}

#[test]
fn it_is_clean_under_oclgrind() {
    assert!(under_oclgrind("clinfo", &[]).is_none_or(|text| text.contains("Device 0.0: Oclgrind")));
}
