//! Instructions, allocations and driver calls, under callgrind on the fake driver.

use crate::contender::{OPERATIONS, Outcome};
use crate::field::{Cell, Field, baseline, print_table};
use crate::{chart, root, run};
use std::ffi::{CString, c_char};
use std::process::Command;
use std::{env, fs};

const REPEATS: usize = 2000;

unsafe extern "C" {
    safe fn probe_mark();
    safe fn probe_allocations() -> usize;
    fn probe_call_counter(path: *const c_char) -> *const usize;
}

/// Runs under callgrind. Prints a line for each entry, between two marks of its own.
pub fn marked_run() -> Outcome {
    let field = Field::new()?;
    let driver = CString::new(env::var("OCL_ICD_VENDORS")?)?;
    // SAFETY: the path is terminated.
    let counter = std::ptr::NonNull::new(unsafe { probe_call_counter(driver.as_ptr()) }.cast_mut());
    let counter = counter.ok_or("the fake driver is not loaded")?;
    // SAFETY: it is a static of the driver, which stays loaded, and only this thread writes it.
    let counts = || (probe_allocations(), unsafe { counter.read_volatile() });
    for entry in &field.entries {
        (entry.run)(10)?;
        let before = counts();
        probe_mark();
        (entry.run)(REPEATS)?;
        probe_mark();
        let after = counts();
        let (allocations, calls) = ((after.0 - before.0) / REPEATS, (after.1 - before.1) / REPEATS);
        println!(
            "{}\t{}\t{}\t ({allocations}, {calls})",
            entry.operation as usize, entry.library, entry.variant
        );
    }
    Ok(())
}

/// Prints the table, draws the chart at `chart_path`, and fails if clhpp misses a target.
pub fn measure(chart_path: Option<&str>) -> Outcome {
    let scratch = root().join("tests/tools/bench/target/instructions");
    let mut build = Command::new("cargo");
    run(build
        .current_dir(root())
        .args(["build", "-q", "--release", "-p", "fake-driver", "--target-dir"])
        .arg(&scratch))?;
    let dumps = scratch.join("callgrind.out");
    let lines = run(Command::new("valgrind")
        .args(["-q", "--tool=callgrind", "--dump-before=probe_mark"])
        .arg(format!("--callgrind-out-file={}", dumps.display()))
        .arg(env::current_exe()?)
        .arg("marked-run")
        .env("OCL_ICD_VENDORS", scratch.join("release/libfake_driver.so"))
        .env("FAKE_DRIVER_LEAN", "1"))?;

    let mut cells = Vec::new();
    for (index, line) in lines.lines().enumerate() {
        let dump = fs::read_to_string(format!("{}.{}", dumps.display(), 2 * index + 2))?;
        let total =
            dump.lines().find_map(|line| line.strip_prefix("totals: ")).ok_or("no totals")?;
        let [operation, library, variant, note] = line.split('\t').collect::<Vec<_>>()[..] else {
            return Err(format!("unexpected line: {line}").into());
        };
        let (operation, value) =
            (operation.parse()?, (total.parse::<f64>()? / REPEATS as f64).round());
        cells.push(Cell {
            operation,
            library: library.into(),
            variant: variant.into(),
            value,
            note: note.into(),
        });
    }
    println!("Instructions against C, with (allocations, driver calls):\n");
    print_table(&cells, "instructions");
    if let Some(path) = chart_path {
        fs::write(path, chart::draw(&cells))?;
    }

    let misses = cells.iter().filter(|cell| cell.library == "clhpp").filter_map(|cell| {
        let ((_, title, target), ratio) =
            (OPERATIONS[cell.operation], cell.value / baseline(&cells, cell.operation));
        (ratio > target).then(|| format!("{title} {}: {ratio:.3} is over {target}", cell.variant))
    });
    let misses: Vec<_> = misses.collect();
    if misses.is_empty() { Ok(()) } else { Err(misses.join("; ").into()) }
}
