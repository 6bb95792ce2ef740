//! Random build options, through the crate and through plain C.
//!
//! What C builds, the crate must build to the same kernel. Nothing may crash the crate.

use crate::{child, plain_c};
use clhpp::info::program;
use clhpp::{Context, Program};
use harness::Random;
use std::path::Path;

/// The names of its kernels show which macros the compiler saw, so nothing needs to run.
const SOURCE: &str = r#"
#define TEXT_OF(...) #__VA_ARGS__
#define TEXT(...) TEXT_OF(__VA_ARGS__)
kernel void always() {}
#ifdef V
kernel void has_v() {}
#pragma message "V is <" TEXT(V) ">"
#endif
#ifdef S
kernel void has_s() {}
#pragma message "S is <" TEXT(S) ">"
#endif
#if __has_include("found.h")
kernel void has_header() {}
#endif
"#;

const FOLDERS: &[&str] = &["plain", "a b", "i", "it's", "(x)", "back\\slash", "é"];
const VALUES: &[&str] = &[
    "1",
    "",
    "-3",
    "3 + 4",
    "3  +  4",
    "(3+4)",
    "( 3 + 4 )",
    "[1]",
    "{1, 2}",
    "abc",
    "a b",
    "'a'",
    "'\"'",
    "' '",
    "\\\"abc\\\"",
    "a\\b",
    "a\\",
    "x",
    "é",
    "a=b",
    "-D",
    "#",
    "$x",
];
const WHOLE: &[&str] = &[
    "-cl-mad-enable",
    "-cl-std=CL1.2",
    "-w",
    "-cl-nv-arch sm_75",
    "-cl-nv-maxrregcount=32",
    "-cl-nv-maxrregcount 32",
    "-cl-intel-reqd-eu-thread-count 4",
    "-cl-intel-greater-than-4GB-buffer-required",
    "-U V",
    "-UV",
    "-DF(x)=x",
    "-D V",
    "-D",
    "-I",
    "-",
    "stray",
    "x",
    "\"",
    "\"\"",
    "'",
    "\"-DV=2\"",
];

fn quoted(random: &mut Random, text: &str) -> String {
    match random.range(0..7) {
        0 | 1 => format!("\"{text}\""),
        2 => format!("'{text}'"),
        3 => text.replace(' ', "\\ "),
        _ => text.into(),
    }
}

fn option(random: &mut Random) -> String {
    let gap = *random.pick(&["", "", " ", " ", "  ", "\t"]);
    let (name, value) = (*random.pick(&["V", "S"]), *random.pick(VALUES));
    let folder = *random.pick(FOLDERS);
    match random.range(0..9) {
        0..4 => format!("-D{gap}{name}={}", quoted(random, value)),
        4 => format!("-D{gap}{}", quoted(random, &format!("{name}={value}"))),
        5 | 6 => format!("-I{gap}{}", quoted(random, folder)),
        _ => random.pick(WHOLE).to_string(),
    }
}

fn generate(seed: u64) -> String {
    let mut random = Random::new(seed);
    let options: Vec<_> = (0..*random.pick(&[1, 1, 2, 3])).map(|_| option(&mut random)).collect();
    let gap = *random.pick(&[" ", " ", " ", " ", "  ", "\t", "\n", "\r\n"]);
    let [before, after] = [(); 2].map(|()| if random.one_in(6) { gap } else { "" });
    format!("{before}{}{after}", options.join(gap))
}

/// Prints one line for each build, which starts with "result: ".
pub fn build_each(way: &str, all: &[&str]) {
    let context = Context::get_default().expect("a context");
    for options in all {
        let program = Program::from_source(context, SOURCE).expect("a program");
        let built = match way {
            "c" => Some(plain_c::build(&program, options))
                .filter(|&status| status != 0)
                .map_or(Ok(()), |status| Err(status.to_string())),
            _ => program.build(options).map_err(|error| error.to_string()),
        };
        match built {
            Ok(()) => println!("\nresult: built {}", describe(&program)),
            Err(why) => println!("\nresult: error {}", why.lines().next().unwrap_or_default()),
        }
    }
}

/// The kernels, and the values of the macros as the log shows them.
fn describe(program: &Program) -> String {
    let names = program.get_info::<program::KernelNames>().expect("the kernels' names");
    let mut found: Vec<_> = names.iter().map(String::from).collect();
    let device = clhpp::Device::get_default().expect("a device");
    let log = program.get_build_info::<clhpp::info::build::Log>(device).expect("the log");
    let messages = log.lines().filter(|line| !line.contains("TEXT("));
    found.extend(messages.filter_map(|line| Some(line.split_once(" is <")?.1.to_owned())));
    found.sort();
    // PoCL repeats messages when it finds the program in its cache.
    found.dedup();
    found.join(" ")
}

/// The result of each build. After a crash, a new child goes on with the next options.
fn results(way: &str, all: &[String], folder: &Path) -> Vec<String> {
    let mut results = Vec::new();
    while results.len() < all.len() {
        let rest = all[results.len()..].iter().map(String::as_str);
        let ended = child::run(&["build", way].into_iter().chain(rest).collect::<Vec<_>>(), folder);
        let lines = ended.output.lines().filter_map(|line| line.strip_prefix("result: "));
        results.extend(lines.map(String::from));
        if let Some(failure) = ended.failure {
            results.truncate(all.len() - 1);
            results.push(format!("crash {failure}"));
        }
    }
    results
}

/// Says whether the crate agreed with C for all seeds.
pub fn compare(mut seeds: impl Iterator<Item = u64>) -> bool {
    let folder = tempfile::tempdir().expect("a temporary folder");
    for name in FOLDERS {
        std::fs::create_dir_all(folder.path().join(name)).expect("a folder");
        std::fs::write(folder.path().join(name).join("found.h"), "").expect("a header");
    }
    let (mut ran, mut built, mut crashed, mut failed) = (0, 0, 0, 0);
    while let batch @ [_, ..] = &seeds.by_ref().take(16).collect::<Vec<_>>()[..] {
        let all: Vec<_> = batch.iter().copied().map(generate).collect();
        // In C, drivers ignore what follows a tab or a line break. The crate takes those for spaces.
        let spaced: Vec<_> = all.iter().map(|it| it.replace(['\t', '\r', '\n'], " ")).collect();
        let theirs = results("c", &spaced, folder.path());
        let ours = results("clhpp", &all, folder.path());
        for ((seed, options), (c, ours)) in batch.iter().zip(&all).zip(theirs.iter().zip(&ours)) {
            ran += 1;
            built += usize::from(c.starts_with("built"));
            crashed += usize::from(c.starts_with("crash"));
            if ours.starts_with("crash") || (c.starts_with("built") && c != ours) {
                failed += 1;
                println!("seed {seed} failed: {options:?}\n  C: {c}\n  clhpp: {ours}");
            }
        }
    }
    println!("{ran} options, {built} built in C, {crashed} crashed C, {failed} failed");
    failed == 0
}
