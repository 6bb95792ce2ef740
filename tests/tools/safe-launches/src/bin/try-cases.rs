//! `try-cases FILE...` tries files of [cases] on the default device. Under
//! `oclgrind --log FILE`, it also fails on anything that Oclgrind reports.

use safe_launches::Result;
use safe_launches::cases::{self, Report};

fn main() -> Result<()> {
    let paths: Vec<String> = std::env::args().skip(1).collect();
    let mut all_hold: bool = !paths.is_empty();
    for path in paths {
        let Report { count, failures, lacking } = cases::try_all(&cases::read(path.as_ref())?)?;
        failures.iter().for_each(|failure| println!("{failure}\n"));
        let (held, skipped) = (count - failures.len(), lacking.len());
        println!("{path}: {held} of {count} hold, and {skipped} cases need what the device lacks");
        all_hold &= failures.is_empty() && count > 0;
    }
    if all_hold { Ok(()) } else { Err("not all cases hold".into()) }
}
