//! Says how many core functions and queries a call log shows, per driver and in all, and fails if any is missing.

use std::collections::{BTreeMap, BTreeSet};
use std::process::ExitCode;
use std::{env, fs};

/// The rows of a table whose `since`, in the given column, is a version.
fn core_rows(table: &str, since: usize) -> impl Iterator<Item = Vec<&str>> {
    let rows = table.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    rows.filter(move |cells| cells[since].starts_with(|first: char| first.is_ascii_digit()))
}

/// The names whose entry is not among those logged.
fn missing<'a>(wanted: &[(&'a str, String)], logged: &BTreeSet<&str>) -> Vec<&'a str> {
    wanted.iter().filter(|(_, entry)| !logged.contains(&**entry)).map(|(name, _)| *name).collect()
}

fn main() -> ExitCode {
    let Some(path) = env::args_os().nth(1).or(env::var_os("CLHPP_CALL_LOG")) else {
        eprintln!("usage: call-report LOG");
        return ExitCode::from(2);
    };
    let log = match fs::read_to_string(&path) {
        Ok(log) => log,
        Err(error) => {
            eprintln!("cannot read {}: {error}", path.display());
            return ExitCode::from(2);
        }
    };
    let functions = core_rows(include_str!("../../../support/spec/functions.tsv"), 1)
        .map(|row| (row[0], row[0].to_owned()));
    let queries = core_rows(include_str!("../../../support/spec/queries.tsv"), 4);
    let queries = queries.map(|row| (row[0], format!("{}\t{}", row[2], row[1])));
    let tables: [(&str, Vec<_>); 2] =
        [("functions", functions.collect()), ("queries", queries.collect())];

    let mut drivers = BTreeMap::<_, BTreeSet<_>>::new();
    for (driver, entry) in log.lines().filter_map(|line| line.split_once('\t')) {
        drivers.entry(driver).or_default().insert(entry);
    }
    let total = drivers.values().flatten().copied().collect();
    for (driver, logged) in drivers.iter().chain([(&"total", &total)]) {
        let reached = tables.each_ref().map(|(what, wanted)| {
            format!("{:3} of {} {what}", wanted.len() - missing(wanted, logged).len(), wanted.len())
        });
        println!("{driver:12}{}", reached.join(", "));
    }
    let absent: Vec<_> = tables.iter().flat_map(|(_, wanted)| missing(wanted, &total)).collect();
    absent.iter().for_each(|name| println!("missing: {name}"));
    if absent.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
