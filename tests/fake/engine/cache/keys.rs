use super::{Bench, SOURCE};
use clhpp::engine::CacheOutcome::{Loaded, Stored};
use clhpp::info::program;
use clhpp::{Context, Device, DeviceType};
use harness::{Fake, Platform, Reply};

#[test]
fn source_options_device_and_driver_each_count() {
    Bench::run(Fake::new(), |bench| {
        let is_new = |source: &str, options: &str| {
            assert_eq!(bench.build(source, options), Stored, "{source:?} {options:?}");
            bench.driver.clear_calls();
            assert_eq!(bench.build(source, options), Loaded);
            assert_eq!(bench.driver.calls("clCreateProgramWithSource"), 0);
        };
        is_new(SOURCE, "");
        is_new(SOURCE, " -w");
        is_new(&format!("{SOURCE} "), "-w");
        for query in [
            "CL_PLATFORM_NAME",
            "CL_DEVICE_VENDOR",
            "CL_DEVICE_NAME",
            "CL_DEVICE_VERSION",
            "CL_DRIVER_VERSION",
            "CL_DEVICE_EXTENSIONS",
        ] {
            bench.driver.reply(query, Reply::text("OpenCL 3.0 other"));
            is_new(SOURCE, "");
        }
    });
}

#[test]
fn each_device_has_its_entry_and_one_miss_rebuilds() {
    Bench::run(Fake::new().platform(Platform::default().devices(2)), |mut bench| {
        let devices = Device::all(DeviceType::ALL).unwrap();
        let both = std::mem::replace(&mut bench.context, Context::new(&devices[..1]).unwrap());
        assert_eq!(bench.build(SOURCE, ""), Stored);
        bench.context = both;
        assert_eq!([bench.build(SOURCE, ""), bench.build(SOURCE, "")], [Stored, Loaded]);
        assert_eq!(bench.files().len(), 2);
        let program = bench.cache.build(&bench.context, SOURCE, "").unwrap();
        assert_eq!(program.get_info::<program::Devices>().unwrap(), devices);
        bench.context = Context::new(&devices[1..]).unwrap();
        assert_eq!(bench.build(SOURCE, ""), Loaded);
    });
}

#[test]
fn no_spelling_hides_an_include() {
    Bench::run(Fake::new(), |bench| {
        for directive in [
            "#include \"a.h\"",
            "int a;\r \t#\x0c include\"a.h\"",
            "#include_next NAME",
            "#import \"a.h\"",
            "#embed \"a.bin\"",
            "%:include \"a.h\"",
            "??=include \"a.h\"",
            "/* a\n b */ #include \"a.h\"",
            "#/* a\n b */include \"a.h\"",
            "#/* a *\\\n/include \"a.h\"",
            "%\\\n:inc\\\r\nlu\\ \nd??/\ne \"a.h\"",
            "// a compiler without trigraphs ends this line ??/\n#inc\\\nlude \"a.h\"",
            "#if __has_include(\"a.h\")\n#endif",
            "constant char *built = __TIME__;",
        ] {
            bench.assert_uncached(&format!("{SOURCE}{directive}\n"), "", "cannot see");
        }
        bench.assert_uncached(&format!("\u{feff}#include <a.h>\n{SOURCE}"), "", "cannot see");
        assert!(bench.files().is_empty());
        for harmless in ["// #include \"a.h\"", "/* include it */", "int included, important;"] {
            assert_eq!(bench.build(&format!("{harmless}\n{SOURCE}"), ""), Stored);
        }
    });
}

#[test]
fn options_that_may_read_files_are_not_cached() {
    Bench::run(Fake::new(), |bench| {
        let reading = ["-I a", "-Ia", "-include a.h", "\"-include\" a.h", "--include=a.h"];
        for option in reading.into_iter().chain(["-imacros a", "-Wp,-include,a", "-DT=__DATE__"]) {
            bench.assert_uncached(SOURCE, &format!("-D A {option}"), "cannot see");
        }
        assert_eq!(bench.build(SOURCE, "-D A=-1 -DB=\"x y\" -cl-std=CL2.0 -Werror -g"), Stored);
    });
    Bench::run(Fake::new().env("POCL_EXTRA_BUILD_FLAGS", "-include a.h"), |bench| {
        bench.assert_uncached(SOURCE, "", "POCL_EXTRA_BUILD_FLAGS");
    });
}
