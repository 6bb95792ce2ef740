//! `signatures [--readings] FILE [-DNAME=VALUE] [-UNAME] [-IFOLDER]`: prints what the scanner reads from
//! a kernel file, or each text that a driver may make of it in a safe module.

use std::process::ExitCode;

use scanner::scan::request::{Refusal, Request};
use scanner::scan::{readings, scan};

fn print_signatures(request: &Request) -> Result<(), Vec<Refusal>> {
    let module = scan(request)?;
    for kernel in &module.kernels {
        println!("{}\n{};", kernel.comment, kernel.prototype(true));
    }
    module.records.iter().for_each(|record| println!("{record:?}"));
    module.warnings.iter().for_each(|warning| eprintln!("{warning}"));
    Ok(())
}

fn print_readings(request: &Request) -> Result<(), Vec<Refusal>> {
    let all = readings(request)?;
    all.readings
        .iter()
        .for_each(|reading| println!("{}", all.files.symbols.spell(&reading.tokens)));
    Ok(())
}

fn main() -> ExitCode {
    let mut arguments = std::env::args().skip(1).peekable();
    let print = match arguments.next_if_eq("--readings") {
        Some(_) => print_readings,
        None => print_signatures,
    };
    let path = arguments.next().expect("usage: signatures [--readings] FILE [OPTION...]");
    let refusals = print(&scanner::with_options(path.into(), arguments)).err().unwrap_or_default();
    refusals.iter().for_each(|refusal| eprintln!("{refusal}"));
    ExitCode::from(u8::from(!refusals.is_empty()))
}
