//! Tools for the tests, chief among them the fake OpenCL driver.
//!
//! # A test on the fake driver
//!
//! A process loads its drivers once, so [`Fake::run`] starts the calling test again in a child process, where the real
//! loader finds only the fake driver, and runs the closure there.
//!
//! ```no_run
//! use harness::{Fake, Platform, Reply, spec};
//!
//! // In a #[test] function:
//! Fake::new().platform(Platform::version("OpenCL 1.1 fake").extensions(["cl_khr_gl_sharing"])).run(|driver| {
//!     driver.reply("CL_DEVICE_NAME", Reply::bytes(b"no NUL"));
//!     driver.fail_nth("clCreateBuffer", 2, spec::status("CL_OUT_OF_RESOURCES"));
//!     // Calls into OpenCL go here.
//!     assert_eq!(driver.calls("clRetainDevice"), 0);
//!     let call = driver.last_call("clCreateBuffer");
//!     assert_eq!(call["size"].int(), 64);
//!     assert!(call["host_ptr"].is_null());
//! });
//! ```
//!
//! The test fails if the closure panics, if the child crashes or hangs, if an object is leaked, or if the driver saw a
//! *violation*:
//!
//! - a double release, a use after release, a launch with an argument that has died, or a second unmap;
//! - a handle that is null, unknown, of the wrong kind or of another platform;
//! - a function that is newer than the platform, or of an extension that it does not list;
//! - a call that kills some real driver: sub-devices, native kernels or device queues without the capability, the
//!   binaries of an unbuilt program, a truncated binary;
//! - shared memory that is overrun, or freed while a command needs it.
//!
//! A test may call `run` many times, in a loop too. Each child runs the test from its start and skips the other
//! closures, so code outside them must take the same course each time, must leave OpenCL alone, and sees nothing that
//! they did. Call `run` on the test's own thread.
//!
//! # What the driver does
//!
//! Buffers, images and shared memory hold bytes, which start as `0xCD`, and commands check bounds and move them.
//! Kernels do not run, though native ones do. Their names and parameters come from a scan of the source, which expands
//! no macros; IL is scanned likewise. A source that holds `#error` fails to build, with a log. Binaries round-trip, and
//! have no argument info. The built-in kernels are `fake.copy` and `fake.fill`. Devices are named `Fake device 0.0` and
//! so on, with 8 compute units, work-groups of 256, allocations of up to 256 MiB, and every optional feature.
//!
//! A GL, EGL or Direct3D object is any name or pointer but 0: a buffer of 1024 bytes, or an RGBA8 image of 16 by 16 by 4.
//! An imported semaphore starts signalled. The `configs` of `clUpdateMutableCommandsKHR` are recorded field by field.
//! The loader keeps the extension functions of the dispatch table for itself, so those have no [`Call::via_platform`].
//!
//! | To get | Use |
//! |---|---|
//! | Old, empty, failing or several platforms; extensions | [`Platform`], [`Fake::platform`], [`Fake::no_platform`] |
//! | An odd reply, or a device without a capability | [`Driver::reply`], [`Reply`] |
//! | A failing call | [`Driver::fail`], [`Driver::fail_nth`], [`Driver::fail_nth_overall`], [`Driver::fail_each_call`] |
//! | Success with a null handle or an unwritten count | [`Driver::succeed_without_effect`] |
//! | A failed build or link | `#error`, [`Driver::fail_builds_on`], [`Driver::fail_links_with_program`] |
//! | Pending commands, an unflushed queue | [`Driver::progress`], [`Driver::complete_flushed`], [`Driver::complete_all`] |
//! | A failed event | [`Driver::fail_next_command`], [`Driver::fail_event`] |
//! | Odd callbacks; a context's error callback | [`Driver::callbacks`], [`Driver::report_error`] |
//! | Counts and exact arguments | [`Driver::calls`], [`Driver::last_call`], [`Call`], [`Arg`] |
//! | Retains and releases of one object | [`Driver::entry`], [`Driver::live`] |
//! | Which platform's extension pointer was called | [`Call::via_platform`] |
//! | Millions of calls in flat memory | [`Driver::stop_recording`] |
//!
//! # Environment
//!
//! | Variable | Effect |
//! |---|---|
//! | `CLHPP_TEST_VALGRIND=1` | Fake-driver children run under valgrind; a memory error or a lost block fails the test |
//! | `CLHPP_TEST_SKIPS` | The file to which [`skip`] appends |
//! | `CLHPP_TEST_RUNNER` | The emulator through which [`command`] and [`isolated`] start programs |

mod allocations;
mod child;
mod driver;
mod fake;
mod process;
mod random;

pub use allocations::{CountingAllocator, count_allocations};
pub use child::{announce, command, isolated, isolated_for, skip};
pub use driver::{Driver, Handle};
pub use fake::{Fake, fake_driver_path};
pub use fake_driver::{Arg, Call, Callbacks, Entry, Kind, Platform, Progress, Reply, spec};
pub use process::{Plugin, hang_limit};
#[cfg(target_os = "linux")]
pub use process::{in_forked_child, resident_bytes, thread_count};
pub use random::Random;
