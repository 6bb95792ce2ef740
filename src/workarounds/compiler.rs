//! Running a driver's compiler on a stack that is large enough. It recurses once for each term of an
//! expression, and a generated kernel can have many thousands.

use super::exit::{self, Allowance, BUILDS, HAS_COMPILED};
use super::process;
use crate::loader::lock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex};
use std::time::Duration;

/// The sizes to try. Only the part that is used takes memory, but the address space may be limited.
const STACKS: [usize; 2] = [if usize::BITS < 64 { 64 << 20 } else { 512 << 20 }, 16 << 20];

/// Runs `build` on another thread and waits for it. The caller must have entered the driver.
///
/// # Safety
/// `build` must be safe to run on any thread.
pub(super) unsafe fn run(build: &mut dyn FnMut()) {
    struct AnyThread<'a>(&'a mut dyn FnMut());
    // SAFETY: the caller's promise.
    unsafe impl Send for AnyThread<'_> {}
    static WHILE_BUILDING: Allowance = Allowance::new();

    HAS_COMPILED.store(true, Relaxed);
    BUILDS.fetch_add(1, Relaxed);
    let mut build = AnyThread(build);
    // Valgrind takes seconds to mark the larger one, byte by byte.
    let is_under_valgrind = std::env::var("LD_PRELOAD").is_ok_and(|it| it.contains("vgpreload"));
    let has_run = STACKS.into_iter().skip(is_under_valgrind.into()).any(|size| {
        // A channel would be much more code to compile.
        let (is_running, ended, build) = (&Mutex::new(true), &Condvar::new(), &mut build);
        let work = move || {
            process::admit_thread();
            exit::watch_thread();
            (build.0)();
            *lock(is_running) = false;
            ended.notify_one();
        };
        let runs_on = || {
            let waited =
                ended.wait_timeout_while(lock(is_running), Duration::from_millis(1), |it| *it);
            waited.is_ok_and(|(is_running, _)| *is_running)
        };
        std::thread::scope(|scope| {
            let builder = std::thread::Builder::new().name("clhpp-compiler".into());
            let thread = builder.stack_size(size).spawn_scoped(scope, work);
            // A thread that has never used the driver may end the process meanwhile.
            while thread.as_ref().is_ok_and(|thread| !thread.is_finished()) && runs_on() {
                WHILE_BUILDING.register();
            }
            thread.map(|thread| thread.join()).is_ok()
        })
    });
    if !has_run {
        (build.0)();
    }
    BUILDS.fetch_sub(1, Relaxed);
}
