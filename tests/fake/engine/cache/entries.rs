use super::{Bench, SOURCE};
use crate::rig::*;
use clhpp::engine::CacheOutcome::{Loaded, Stored};
use clhpp::{Buffer, Checked, Kernel, KernelFunctor};
use harness::{Fake, Platform, Reply, spec};
use std::fs;

#[test]
fn version_1_is_still_written_and_read() {
    const ENTRY: &[u8] = include_bytes!("version-1.clhpp-bin");
    Bench::run(Fake::new().platform(Platform::version("OpenCL 3.0 fixture")), |bench| {
        let texts = ["CL_PLATFORM_NAME", "CL_DEVICE_VENDOR", "CL_DEVICE_NAME", "CL_DRIVER_VERSION"];
        for query in texts.into_iter().chain(["CL_DEVICE_EXTENSIONS"]) {
            bench.driver.reply(query, Reply::text(query));
        }
        bench.driver.reply("CL_DEVICE_ADDRESS_BITS", Reply::u32(64));
        assert_eq!(bench.build(SOURCE, "-w"), Stored);
        let path = &bench.files()[0];
        assert_eq!(fs::read(path).unwrap(), ENTRY);
        let key: String = ENTRY[12..44].iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(*path, bench.folder.join(key + ".clhpp-bin"));
        assert_eq!(bench.build(SOURCE, "-w"), Loaded);
    });
}

#[test]
fn a_damaged_or_foreign_entry_never_reaches_the_driver() {
    Bench::run(Fake::new(), |bench| {
        bench.build(SOURCE, "-w");
        let foreign = fs::read(&bench.files()[0]).unwrap();
        fs::remove_file(&bench.files()[0]).unwrap();
        bench.build(SOURCE, "");
        let path = &bench.files()[0];
        let good = fs::read(path).unwrap();

        let flipped = |at: usize| [&good[..at], &[good[at] ^ 1], &good[at + 1..]].concat();
        // In the magic, the version and the length, with a checksum that fits.
        let resealed = [0, 8, 44].map(|at| {
            let content = &flipped(at)[..good.len() - 32];
            [content, &hmac_sha256::Hash::hash(content)].concat()
        });
        let damaged = (0..good.len()).flat_map(|at| [good[..at].to_vec(), flipped(at)]);
        for bad in damaged.chain(resealed).chain([foreign, [&good[..], &[0]].concat()]) {
            fs::write(path, bad).unwrap();
            assert_eq!(bench.build(SOURCE, ""), Stored);
            assert_eq!(fs::read(path).unwrap(), good);
        }
        assert_eq!(bench.driver.calls("clCreateProgramWithBinary"), 0);
    });
}

#[test]
fn a_binary_that_the_driver_refuses_is_replaced() {
    Bench::run(Fake::new(), |bench| {
        bench.build(SOURCE, "");
        for call in ["clCreateProgramWithBinary", "clBuildProgram"] {
            bench.driver.fail_nth(call, 1, spec::status("CL_INVALID_BINARY"));
            assert_eq!(bench.build(SOURCE, ""), Stored);
        }
    });
}

#[test]
fn a_failed_build_keeps_its_log_and_stores_nothing() {
    Bench::run(Fake::new(), |bench| {
        let error = bench.cache.build(&bench.context, "#error nope\n", "").unwrap_err();
        assert_eq!(error.kind(), clhpp::ErrorKind::Driver);
        assert_says(&error.reports()[0].log, "nope");
        assert!(bench.files().is_empty());
    });
}

#[test]
fn argument_info_is_lost_only_when_it_was_not_asked_for() {
    Bench::run(Fake::new(), |bench| {
        let checked_when_warm = |options| {
            bench.build(SOURCE, options);
            let program = bench.cache.build(&bench.context, SOURCE, options).unwrap();
            KernelFunctor::<(Buffer<f32>,)>::new(&program, "k").unwrap().checked()[0]
        };
        assert_eq!(checked_when_warm(""), Checked::Count);
        assert_eq!(checked_when_warm("-cl-kernel-arg-info"), Checked::Type);
        bench.assert_uncached(SOURCE, "-cl-kernel-arg-info", "lose");
    });
}

#[test]
fn any_call_may_fail_cold_or_warm() {
    Bench::run(Fake::new(), |bench| {
        let cold_then_warm = || {
            bench.files().iter().for_each(|file| fs::remove_file(file).unwrap());
            let built = [(); 2].map(|()| bench.cache.build(&bench.context, SOURCE, ""));
            bench.driver.clear_failures();
            assert!(built[1].is_ok(), "a failure while loading falls back to the source");
            built.iter().flatten().for_each(|program| drop(Kernel::new(program, "k").unwrap()));
        };
        assert!(bench.driver.fail_each_call(OUT_OF_RESOURCES, cold_then_warm) > 20);
    });
}
