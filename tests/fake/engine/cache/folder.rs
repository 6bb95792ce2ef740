use super::{Bench, SOURCE};
use clhpp::engine::CacheOutcome::{Loaded, Stored};
use clhpp::engine::ProgramCache;
use harness::Fake;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, SystemTime};

#[test]
fn the_variable_comes_before_the_users_cache_folder() {
    let rest = [("HOME", Some("/home/ada")), ("XDG_CACHE_HOME", None)];
    for (value, expected) in [("/srv/kernels", "/srv/kernels"), ("", "/home/ada/.cache/clhpp")] {
        harness::isolated(&[("CLHPP_CACHE_DIR", Some(value)), rest[0], rest[1]], || {
            assert_eq!(ProgramCache::new().folder(), Some(Path::new(expected)));
        });
    }
}

#[test]
fn the_entries_used_longest_ago_make_room_and_other_files_stay() {
    Bench::run(Fake::new(), |mut bench| {
        let age_all = |bench: &Bench| {
            for file in bench.files().iter().map(|path| File::open(path).unwrap()) {
                let modified: SystemTime = file.metadata().unwrap().modified().unwrap();
                file.set_modified(modified - Duration::from_secs(60)).unwrap();
            }
        };
        bench.build(SOURCE, "-DA");
        let size = fs::metadata(&bench.files()[0]).unwrap().len();
        bench.cache = bench.cache.max_bytes(2 * size);
        let (notes, draft) = (bench.folder.join("notes"), bench.folder.join("draft-x.clhpp-bin"));
        fs::write(&notes, [0; 9999]).unwrap();
        fs::write(&draft, "torn").unwrap();
        let steps = [("A", Loaded), ("B", Stored), ("A", Loaded), ("C", Stored), ("A", Loaded)];
        for (name, expected) in steps.into_iter().chain([("B", Stored)]) {
            age_all(&bench);
            assert_eq!(bench.build(SOURCE, &format!("-D{name}")), expected, "{name}");
        }
        assert!(notes.exists() && !draft.exists() && bench.files().len() == 3);

        bench.cache = bench.cache.max_bytes(size - 1);
        bench.assert_uncached(SOURCE, "-DA", "more than the cache's");
    });
}

#[test]
fn making_room_spares_what_another_writer_has_begun() {
    Bench::run(Fake::new(), |mut bench| {
        bench.build(SOURCE, "-DA");
        bench.cache = bench.cache.clone().max_bytes(fs::metadata(&bench.files()[0]).unwrap().len());
        let draft = bench.folder.join("draft-x.clhpp-bin");
        fs::write(&draft, "begun").unwrap();
        assert_eq!(bench.build(SOURCE, "-DB"), Stored);
        assert!(draft.exists() && bench.files().len() == 2);

        let (cache, context) = (&bench.cache, &bench.context);
        std::thread::scope(|scope| {
            for writer in 0..4 {
                scope.spawn(move || {
                    for round in 0..crate::rig::rounds(100) {
                        let options = format!("-DN={writer}_{round}");
                        let (_, outcome) =
                            cache.build_with_outcome(context, SOURCE, &options).unwrap();
                        assert_eq!(outcome, Stored);
                    }
                });
            }
        });
    });
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_open_an_entry() {
    use std::os::unix::fs::PermissionsExt;
    Bench::run(Fake::new(), |bench| {
        bench.build(SOURCE, "");
        let modes = bench.files().into_iter().map(|it| it.metadata().unwrap().permissions().mode());
        assert_eq!(Vec::from_iter(modes.map(|mode| mode & 0o777)), [0o600]);
    });
}

#[test]
fn a_path_that_is_no_folder_costs_only_the_caching() {
    Bench::run(Fake::new(), |mut bench| {
        fs::write(bench.folder.join("file"), "").unwrap();
        bench.cache = ProgramCache::in_folder(bench.folder.join("file"));
        bench.assert_uncached(SOURCE, "", "cannot write to");
    });
}

#[cfg(unix)]
#[test]
fn an_entry_that_others_could_have_written_is_not_loaded() {
    use std::os::unix::fs::{PermissionsExt, chown};
    Bench::run(Fake::new(), |bench| {
        bench.build(SOURCE, "");
        let entry = &bench.files()[0];
        fs::set_permissions(entry, fs::Permissions::from_mode(0o620)).unwrap();
        assert_eq!([bench.build(SOURCE, ""), bench.build(SOURCE, "")], [Stored, Loaded]);
        match chown(entry, Some(54321), None) {
            Ok(()) => assert_eq!(bench.build(SOURCE, ""), Stored),
            Err(error) => harness::skip(format_args!("cannot give a file away: {error}")),
        }
    });
}

/// Runs again in a mount namespace, where it can have a small disk of its own.
#[test]
fn a_full_or_read_only_disk_costs_only_the_caching() {
    const INSIDE: &str = "CLHPP_TEST_OWN_MOUNTS";
    let unshare = || {
        let mut command = Command::new("unshare");
        command.args(["--map-root-user", "--mount"]);
        command
    };
    if std::env::var_os(INSIDE).is_none() {
        if !unshare().arg("true").status().is_ok_and(|status| status.success()) {
            return harness::skip("`unshare --mount` is not allowed");
        }
        let (this, test) = (std::env::current_exe().unwrap(), std::thread::current());
        let output =
            unshare().arg(this).args([test.name().unwrap(), "--exact"]).env(INSIDE, "1").output();
        assert!(output.as_ref().unwrap().status.success(), "{output:?}");
        return;
    }
    Bench::run(Fake::new(), |bench| {
        let run = |program, options: &[&str]| {
            assert!(
                Command::new(program).args(options).arg(bench.folder).status().unwrap().success()
            );
        };
        run("mount", &["-t", "tmpfs", "-o", "size=64k", "none"]);
        assert_eq!(bench.build(SOURCE, ""), Stored);
        let large = format!("{SOURCE}{}", " ".repeat(1 << 20));
        bench.assert_uncached(&large, "", "No space left");
        assert_eq!(bench.files().len(), 1);

        run("mount", &["-o", "remount,bind,ro"]);
        bench.assert_uncached(SOURCE, "-w", "Read-only");
        assert_eq!(bench.build(SOURCE, ""), Loaded);
        run("umount", &[]);
    });
}

#[test]
fn a_large_folder_is_listed_now_and_then_and_keeps_its_bound() {
    Bench::run(Fake::new(), |mut bench| {
        let size = |bench: &Bench| -> u64 {
            bench.files().iter().map(|file| file.metadata().unwrap().len()).sum()
        };
        bench.build(SOURCE, "-DN=000");
        let bound = 150 * size(&bench);
        bench.cache = bench.cache.max_bytes(bound);
        for number in 1..300 {
            assert_eq!(
                bench.build(SOURCE, &format!("-DN={number:03}")),
                clhpp::engine::CacheOutcome::Stored
            );
            assert!(size(&bench) <= bound);
        }
        assert!(bench.files().len() >= 147);
    });
}
