mod entries;
mod folder;
mod keys;

use clhpp::engine::{CacheOutcome, ProgramCache};
use clhpp::{Context, Kernel};
use harness::{Driver, Fake};
use std::path::{Path, PathBuf};

const SOURCE: &str = "kernel void k(global float *x) {}\n";

struct Bench<'a> {
    driver: &'a Driver,
    context: Context,
    folder: &'a Path,
    cache: ProgramCache,
}

impl Bench<'_> {
    /// Runs `body` with an empty cache.
    fn run(fake: Fake, body: impl FnOnce(Bench)) {
        fake.run(|driver| {
            let temporary = tempfile::tempdir().unwrap();
            let (context, folder) =
                (crate::rig::Rig::new(driver, 0).unwrap().context, temporary.path());
            body(Bench { driver, context, folder, cache: ProgramCache::in_folder(folder) });
        });
    }

    /// Builds a program that must then have the kernel `k`.
    fn build(&self, source: &str, options: &str) -> CacheOutcome {
        let (program, outcome) =
            self.cache.build_with_outcome(&self.context, source, options).unwrap();
        Kernel::new(&program, "k").unwrap();
        outcome
    }

    #[track_caller]
    fn assert_uncached(&self, source: &str, options: &str, reason: &str) {
        match self.build(source, options) {
            CacheOutcome::Uncached(why) => crate::rig::assert_says(why, reason),
            other => panic!("{source:?} with {options:?} was {other:?}"),
        }
    }

    fn files(&self) -> Vec<PathBuf> {
        std::fs::read_dir(self.folder).unwrap().map(|file| file.unwrap().path()).collect()
    }
}
