//! Setting up a child process with the fake driver.

use crate::child::{TIME_LIMIT, in_child};
use crate::driver::Driver;
use fake_driver::{Control, Platform};
use libloading::Library;
use std::env;
use std::path::PathBuf;
use std::time::Duration;

/// The fake driver's shared library, which Cargo builds beside the test's executable.
///
/// To run another program on the driver, give it this path as `OCL_ICD_VENDORS`.
pub fn fake_driver_path() -> PathBuf {
    let path = env::current_exe()
        .expect("the test's executable")
        .with_file_name(libloading::library_filename("fake_driver"));
    assert!(path.is_file(), "the fake driver is not at {}", path.display());
    path
}

/// The set-up of one run on the fake driver. The [crate's documentation](crate) has an example.
#[derive(Clone, Debug, Default)]
#[must_use = "nothing happens until `run`"]
pub struct Fake {
    platforms: Option<Vec<Platform>>,
    variables: Vec<(String, String)>,
    allow_leaks: bool,
    cold_loader: bool,
    time_limit: Option<Duration>,
}

impl Fake {
    /// A set-up with the default [`Platform`]: OpenCL 3.1, every extension, one GPU.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a platform. The first one replaces the default.
    pub fn platform(mut self, platform: Platform) -> Self {
        self.platforms.get_or_insert_default().push(platform);
        self
    }

    /// Offers no platform at all.
    pub fn no_platform(self) -> Self {
        Self { platforms: Some(Vec::new()), ..self }
    }

    /// Sets an environment variable in the child.
    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    /// Lets objects outlive the closure, and memory be lost under valgrind. [`Driver::leaks`] still lists them.
    pub fn allow_leaks(self) -> Self {
        Self { allow_leaks: true, ..self }
    }

    /// Leaves the loader unopened, for tests of first use. The calls that it makes as it starts are then counted, and
    /// [`Driver::platform`] and [`Driver::device`] work only once it has.
    pub fn cold_loader(self) -> Self {
        Self { cold_loader: true, ..self }
    }

    /// Sets the time after which the child counts as hung. It is two minutes at first, and tenfold under valgrind.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Runs `body` in a child process, then checks there that the driver saw no violation and that nothing is leaked.
    #[track_caller]
    pub fn run(&self, body: impl FnOnce(&Driver)) {
        let path = fake_driver_path();
        let mut variables = vec![
            ("OCL_ICD_VENDORS", Some(path.to_str().expect("a UTF-8 path"))),
            ("OCL_ICD_PLATFORM_SORT", Some("none")),
            ("OCL_ICD_FILENAMES", None),
            ("OCL_ICD_DEFAULT_PLATFORM", None),
            ("FAKE_DRIVER_LEAN", None),
            ("CLHPP_TEST_DRIVER", Some("fake")),
        ];
        variables.extend(self.variables.iter().map(|(name, value)| (&**name, Some(&**value))));
        let valgrind = [
            "valgrind",
            "-q",
            "--error-exitcode=99",
            // Reading it takes a third of a short test's time, and only adds frames to a report.
            "--read-inline-info=no",
            if self.allow_leaks { "--leak-check=no" } else { "--leak-check=full" },
            "--show-leak-kinds=definite",
            "--errors-for-leak-kinds=definite",
        ];
        let (wrapper, slowdown) = match env::var("CLHPP_TEST_VALGRIND").as_deref() {
            Ok("1") => (&valgrind[..], 10),
            _ => (&[][..], 1),
        };
        in_child(wrapper, &variables, self.time_limit.unwrap_or(TIME_LIMIT) * slowdown, || {
            let driver = self.start();
            body(&driver);
            if self.allow_leaks { driver.assert_no_violations() } else { driver.assert_clean() }
        });
    }

    fn start(&self) -> Driver {
        // SAFETY: the library came from the same compilation as the types of `fake_driver`, so it exports a function
        // of this type and agrees on every layout. Both sides allocate from the system's allocator.
        let driver =
            Driver::new(unsafe { symbol::<Control>(fake_driver_path(), "fake_driver_control") });
        driver.with(|state| {
            state.script.platforms =
                Some(self.platforms.clone().unwrap_or(vec![Platform::default()]))
        });
        if !self.cold_loader {
            type GetPlatformIds = unsafe extern "system" fn(u32, *mut usize, *mut u32) -> i32;
            // SAFETY: that is the signature of `clGetPlatformIDs`, which is asked only for a count.
            unsafe {
                symbol::<GetPlatformIds>("libOpenCL.so.1".into(), "clGetPlatformIDs")(
                    0,
                    std::ptr::null_mut(),
                    &mut 0,
                )
            };
            driver.clear_calls();
        }
        driver
    }
}

/// Opens a library for good, without adding its symbols to those of the process, and finds a function in it.
///
/// # Safety
///
/// The library must be safe to load, and `F` must be the function's type.
unsafe fn symbol<F: Copy>(library: PathBuf, name: &str) -> F {
    // SAFETY: the caller guarantees both, and the library is never closed.
    unsafe {
        let library = std::mem::ManuallyDrop::new(
            Library::new(library).expect("a library that the tests need"),
        );
        *library.get(name.as_bytes()).expect(name)
    }
}
