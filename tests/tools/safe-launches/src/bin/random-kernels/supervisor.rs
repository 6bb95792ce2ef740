//! Runs each program in a process of its own, since a driver may crash or hang.

use std::collections::{BTreeMap, HashMap};
use std::io::Read;
use std::ops::Range;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};

use safe_launches::Result;
use safe_launches::random::KERNELS_IN_A_PROGRAM;

use crate::batch::{FAILED, UNSUPPORTED};
use crate::options::Options;

/// What a child printed, and how it ended if that was not well.
fn run_child(options: &Options, seeds: &Range<u64>) -> Result<(String, Option<String>)> {
    // PoCL leaves files in the current folder when it crashes.
    let (program, folder) = (std::env::current_exe()?, tempfile::tempdir()?);
    let mut command = match options.uses_oclgrind {
        true => safe_launches::oclgrind::command(&program, &folder.path().join("log")),
        false => Command::new(program),
    };
    command.args([format!("{seeds:?}"), "--batch".into()]);
    command.args(options.without.iter().flat_map(|defence| ["--without", defence]));
    let mut child = command.current_dir(&folder).stdout(Stdio::piped()).spawn()?;
    let (mut pipe, (sender, chunks)) = (child.stdout.take().ok_or("no pipe")?, mpsc::channel());
    std::thread::spawn(move || {
        let mut chunk = [0_u8; 4096];
        while let Ok(count @ 1..) = pipe.read(&mut chunk) {
            let _ = sender.send(chunk[..count].to_vec());
        }
    });
    let mut output: Vec<u8> = Vec::new();
    let has_hung: bool = loop {
        match chunks.recv_timeout(harness::hang_limit()) {
            Ok(chunk) => output.extend(chunk),
            Err(error) => break error == RecvTimeoutError::Timeout,
        }
    };
    if has_hung {
        child.kill()?;
    }
    let status = child.wait()?;
    let problem = if has_hung { "it hung".into() } else { format!("it ended with {status}") };
    Ok((String::from_utf8_lossy(&output).into(), (!status.success()).then_some(problem)))
}

/// Each seed with its results.
fn parse(lines: &str) -> impl Iterator<Item = (u64, &str)> {
    let pairs = lines.lines().filter_map(|line| line.split_once(' '));
    pairs.filter_map(|(seed, results)| Some((seed.parse().ok()?, results)))
}

/// The results of each of `seeds`. A kernel that ends its process is found by running it alone.
fn results(options: &Options, seeds: Range<u64>) -> Result<BTreeMap<u64, String>> {
    let (output, problem) = run_child(options, &seeds)?;
    let mut all: BTreeMap<u64, String> =
        parse(&output).map(|(seed, it)| (seed, it.into())).collect();
    let Some(problem) = problem else { return Ok(all) };
    let missing: Vec<u64> = seeds.clone().filter(|seed| !all.contains_key(seed)).collect();
    if seeds.end - seeds.start > 1 {
        for &seed in &missing {
            all.extend(results(options, seed..seed + 1)?);
        }
    }
    if !all.values().any(|results| results.starts_with(FAILED)) {
        let seed: u64 = *missing.first().unwrap_or(&seeds.start);
        all.insert(seed, format!("{FAILED} in the program of {seeds:?}, {problem}"));
    }
    Ok(all)
}

pub fn run(options: &Options) -> Result<()> {
    let text: Option<String> =
        options.expected.as_ref().map(std::fs::read_to_string).transpose()?;
    let expected: Option<HashMap<u64, &str>> = text.as_ref().map(|text| parse(text).collect());
    let (mut failures, mut launches) = (0_usize, BTreeMap::<&str, usize>::new());
    for first in options.seeds.clone().step_by(KERNELS_IN_A_PROGRAM as usize) {
        let end: u64 = options.seeds.end.min(first + KERNELS_IN_A_PROGRAM);
        for (seed, results) in results(options, first..end)? {
            println!("{seed} {results}");
            let wanted = expected.as_ref().map(|all| all.get(&seed).copied().unwrap_or("nothing"));
            if results.starts_with(FAILED) {
                eprintln!("seed {seed} {results}");
                failures += 1;
                continue;
            }
            if let Some(wanted) =
                wanted.filter(|&wanted| wanted != results && results != UNSUPPORTED)
            {
                eprintln!("seed {seed} gave {results}\n    but expected {wanted}");
                failures += 1;
            }
            for word in results.split(' ') {
                let kind = ["refused", "faulted", "raced", UNSUPPORTED]
                    .into_iter()
                    .find(|&kind| kind == word);
                *launches.entry(kind.unwrap_or("ran")).or_default() += 1;
            }
        }
    }
    let count: u64 = options.seeds.end - options.seeds.start;
    eprintln!("{failures} of {count} kernels failed. The launches of the others: {launches:?}");
    if failures > 0 { Err("some kernels failed".into()) } else { Ok(()) }
}
