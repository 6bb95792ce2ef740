//! `try-cases FILE...` tries files in the form that `safe_launches::cases` describes, and runs no kernel.

use safe_launches::cases::try_file;
use safe_launches::launch::Launcher;

fn main() -> clhpp::Result<()> {
    let (launcher, mut has_failed) = (Launcher::new()?, false);
    for path in std::env::args().skip(1) {
        let (failures, count) = try_file(&launcher, path.as_ref(), false);
        failures.iter().for_each(|failure| println!("{failure}\n"));
        println!("{path}: {} of {count} hold", count - failures.len());
        has_failed |= !failures.is_empty();
    }
    std::process::exit(has_failed.into())
}
