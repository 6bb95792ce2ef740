//! `signatures FILE`: prints what the scanner reads from a kernel file.

use std::process::ExitCode;

use scanner::scan::request::{Request, Source};

fn main() -> ExitCode {
    let path = std::env::args_os().nth(1).expect("usage: signatures FILE");
    match scanner::scan_following_advice(&mut Request::new(".".into(), Source::File(path.into()))) {
        Ok(module) => {
            module
                .kernels
                .iter()
                .for_each(|kernel| println!("{}\n{};", kernel.comment, kernel.prototype(true)));
            module.records.iter().for_each(|record| println!("{record:?}"));
            ExitCode::SUCCESS
        }
        Err(refusals) => {
            refusals.iter().for_each(|refusal| eprintln!("{refusal}"));
            ExitCode::FAILURE
        }
    }
}
