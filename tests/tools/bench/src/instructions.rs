//! Instructions, allocations and driver calls, under callgrind on the fake driver.

use crate::conditions::CONDITIONS;
use crate::contender::{OPERATIONS, Outcome};
use crate::field::{Cell, Field, baseline, print_table};
use crate::{application, chart, fake_driver, run};
use std::ffi::{CString, c_char};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

const REPEATS: usize = 2000;

unsafe extern "C" {
    safe fn probe_mark();
    safe fn probe_allocations() -> usize;
    fn probe_call_counter(path: *const c_char) -> *const usize;
}

/// Runs under callgrind. Prints a line for each entry, between two marks of its own.
pub fn marked_run(condition: usize) -> Outcome {
    let mut field = Field::new()?;
    application::run(&field.objects)?;
    (CONDITIONS[condition].enter)(&field.objects)?;
    field.entries.retain(|entry| condition == 0 || ["C", "clhpp"].contains(&entry.library));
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

fn count(driver: &Path, condition: usize) -> Outcome<Vec<Cell>> {
    let dumps = driver.with_file_name("callgrind.out");
    let lines = run(Command::new("valgrind")
        .args(["-q", "--tool=callgrind", "--dump-before=probe_mark"])
        .arg(format!("--callgrind-out-file={}", dumps.display()))
        .arg(env::current_exe()?)
        .args(["marked-run", &condition.to_string()])
        .env("OCL_ICD_VENDORS", driver)
        .env("OCL_ICD_PLATFORM_SORT", "none")
        .env("FAKE_DRIVER_VERSION", CONDITIONS[condition].platforms)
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
    Ok(cells)
}

/// Prints the tables, draws the chart at `chart_path`, and fails if clhpp is over a limit.
pub fn measure(chart_path: Option<&str>) -> Outcome {
    let driver = fake_driver()?;
    let runs =
        (0..CONDITIONS.len()).map(|index| count(&driver, index)).collect::<Outcome<Vec<_>>>()?;
    println!("Instructions against C, with (allocations, driver calls):\n");
    print_table(&runs[0], "instructions");
    if let Some(path) = chart_path {
        fs::write(path, chart::draw(&runs[0]))?;
    }

    let titles = Vec::from_iter(CONDITIONS.iter().map(|condition| condition.title));
    println!(
        "\n| Operation | C | Limit | {} |\n|{}",
        titles.join(" | "),
        "---|".repeat(titles.len() + 3)
    );
    let mut misses = Vec::new();
    for Cell { operation, variant, .. } in runs[0].iter().filter(|cell| cell.library == "clhpp") {
        let (_, title, usual) = OPERATIONS[*operation];
        let title = if variant.is_empty() { title.into() } else { format!("{title}, `{variant}`") };
        print!("| {title} | {} | {usual:.2} |", baseline(&runs[0], *operation));
        for (condition, cells) in CONDITIONS.iter().zip(&runs) {
            let same = |cell: &&Cell| {
                (cell.operation, &*cell.library, &cell.variant) == (*operation, "clhpp", variant)
            };
            let ratio = cells.iter().find(same).ok_or("an entry is missing")?.value
                / baseline(cells, *operation);
            let limit = condition.limit(*operation);
            print!(
                " {ratio:.2}{} |",
                if limit == usual { String::new() } else { format!(" ({limit})") }
            );
            if ratio > limit {
                misses.push(format!("{title} ({}): {ratio:.3} is over {limit}", condition.title));
            }
        }
        println!();
    }
    if misses.is_empty() { Ok(()) } else { Err(misses.join("; ").into()) }
}
