//! Steering and inspecting the loaded fake driver.

use fake_driver::{
    Call, Callbacks, Control, Entry, Fault, Kind, Override, Progress, Reply, State, spec,
};

/// A raw OpenCL handle: a pointer, or its address.
pub trait Handle {
    /// The handle's address.
    fn address(self) -> usize;
}

impl Handle for usize {
    fn address(self) -> usize {
        self
    }
}

impl<T> Handle for *mut T {
    fn address(self) -> usize {
        self as usize
    }
}

/// The fake driver of this process. Any thread may use it.
///
/// Functions and queries go by their C names, and a name that the specification lacks is a panic. The loader answers
/// `clGetPlatformIDs` and `clUnloadCompiler` itself, so the driver never sees them.
#[derive(Clone, Copy, Debug)]
pub struct Driver(Control);

/// What was called.
impl Driver {
    pub(crate) fn new(control: Control) -> Self {
        Self(control)
    }

    pub(crate) fn with<T>(&self, action: impl FnOnce(&mut State) -> T) -> T {
        let (mut action, mut result) = (Some(action), None);
        self.0(&mut |state| result = action.take().map(|action| action(state)));
        result.expect("the driver runs the closure once")
    }

    /// How often a function was called, failed calls included.
    #[track_caller]
    pub fn calls(&self, function: &str) -> u64 {
        let function = spec::function(function).name;
        self.with(|state| state.counts.get(function).copied().unwrap_or(0))
    }

    /// How many calls there were in all.
    pub fn total_calls(&self) -> u64 {
        self.with(|state| state.counts.values().sum())
    }

    /// Every recorded call, oldest first.
    pub fn log(&self) -> Vec<Call> {
        self.with(|state| state.calls.clone())
    }

    /// The function of every recorded call, oldest first.
    pub fn call_names(&self) -> Vec<&'static str> {
        self.with(|state| state.calls.iter().map(|call| call.function).collect())
    }

    /// The recorded calls of a function, oldest first.
    #[track_caller]
    pub fn calls_of(&self, function: &str) -> Vec<Call> {
        let function = spec::function(function).name;
        self.with(|state| {
            state.calls.iter().filter(|call| call.function == function).cloned().collect()
        })
    }

    /// The latest call of a function. Panics if there was none.
    #[track_caller]
    pub fn last_call(&self, function: &str) -> Call {
        let Some(call) = self.calls_of(function).pop() else {
            panic!("{function} is not in {:?}", self.call_names())
        };
        call
    }

    /// Forgets the calls and their counts so far.
    pub fn clear_calls(&self) {
        self.with(|state| (state.calls, state.counts) = Default::default());
    }

    /// From now on keeps no calls and reuses the handles of long-dead objects, so that memory stays flat. Counts, the
    /// ledger and violations go on.
    pub fn stop_recording(&self) {
        self.with(|state| state.script.forgetful = true);
    }
}

/// The ledger.
impl Driver {
    /// The handle of a platform, by its position in the set-up.
    pub fn platform(&self, index: usize) -> usize {
        self.with(|state| state.roots.clone())[index].0
    }

    /// The handle of a platform's root device.
    pub fn device(&self, platform: usize, index: usize) -> usize {
        self.with(|state| state.roots.clone())[platform].1[index]
    }

    /// The line of every object, dead or alive.
    pub fn ledger(&self) -> Vec<Entry> {
        self.with(|state| state.entries().collect())
    }

    /// One object's references, retains and releases. Panics if the driver never made it.
    #[track_caller]
    pub fn entry(&self, handle: impl Handle) -> Entry {
        let handle = handle.address();
        self.with(|state| state.entries().find(|entry| entry.handle == handle))
            .expect("a handle of the fake driver")
    }

    /// How many objects of a kind exist, counting those that only a child or a command keeps alive.
    pub fn live(&self, kind: Kind) -> usize {
        self.with(|state| {
            state.entries().filter(|entry| entry.kind == kind && entry.is_alive()).count()
        })
    }

    /// The objects with a reference that nobody has tried to release.
    pub fn leaks(&self) -> Vec<Entry> {
        self.with(|state| state.entries().filter(Entry::is_leaked).collect())
    }

    /// Gives the violations so far and forgets them, so that they do not fail the test.
    pub fn take_violations(&self) -> Vec<String> {
        self.with(|state| std::mem::take(&mut state.violations))
    }

    #[track_caller]
    pub(crate) fn assert_no_violations(&self) {
        let violations = self.take_violations();
        assert!(violations.is_empty(), "the driver saw violations: {violations:#?}");
    }

    /// Panics if there was a violation or anything is leaked.
    #[track_caller]
    pub fn assert_clean(&self) {
        eventually(|| self.leaks().is_empty());
        self.assert_no_violations();
        let leaks = self.leaks();
        assert!(leaks.is_empty(), "objects were leaked: {leaks:#?}");
    }
}

/// Replies.
impl Driver {
    /// Changes the reply to a query, and to others with its id, on every object.
    ///
    /// The driver holds itself to these capabilities: `CL_DEVICE_PARTITION_PROPERTIES`, `_EXECUTION_CAPABILITIES`,
    /// `_DEVICE_ENQUEUE_CAPABILITIES`, `_SVM_CAPABILITIES`, `_IMAGE_SUPPORT`, `_PIPE_SUPPORT` and `_IL_VERSION`.
    #[track_caller]
    pub fn reply(&self, query: &str, reply: Reply) {
        let query = spec::query(query);
        self.reply_to_id(query.getter, query.id, reply);
    }

    /// Changes the reply to a query on one object.
    #[track_caller]
    pub fn reply_for(&self, object: impl Handle, query: &str, reply: Reply) {
        let (spec::Query { getter, id, .. }, object) =
            (*spec::query(query), Some(object.address()));
        self.with(|state| state.script.overrides.push(Override { getter, id, object, reply }));
    }

    /// Sets the reply to any id, such as a vendor's that the tables lack.
    #[track_caller]
    pub fn reply_to_id(&self, getter: &str, id: u32, reply: Reply) {
        let getter = spec::function(getter).name;
        self.with(|state| {
            state.script.overrides.push(Override { getter, id, object: None, reply })
        });
    }

    /// Goes back to the driver's own replies.
    pub fn clear_replies(&self) {
        self.with(|state| state.script.overrides.clear());
    }

    /// Sets what `clGetSupportedImageFormats` lists, as channel orders and types.
    pub fn image_formats(&self, formats: &[[u32; 2]]) {
        self.with(|state| state.script.image_formats = Some(formats.into()));
    }

    /// Makes the look-up of an extension function give null. Otherwise it gives an address even where the platform
    /// does not list the extension, as real drivers do.
    #[track_caller]
    pub fn hide_function(&self, function: &str) {
        let function = spec::function(function).name;
        self.with(|state| state.script.hidden_functions.push(function));
    }
}

/// Failures. A call that is made to fail does nothing and writes nothing but its status.
impl Driver {
    #[track_caller]
    fn add_fault(&self, function: Option<&str>, nth: Option<u64>, status: i32) {
        assert_ne!(nth, Some(0), "calls count from 1");
        let function = function.map(|function| spec::function(function).name);
        self.with(|state| state.script.faults.push(Fault { function, nth, status }));
    }

    /// Fails every call of a function from now on.
    #[track_caller]
    pub fn fail(&self, function: &str, status: i32) {
        self.add_fault(Some(function), None, status);
    }

    /// Fails one call of a function: the next if `nth` is 1.
    #[track_caller]
    pub fn fail_nth(&self, function: &str, nth: u64, status: i32) {
        self.add_fault(Some(function), Some(nth), status);
    }

    /// Fails one call of whichever function: the next if `nth` is 1. Other threads' polls of events do not count.
    #[track_caller]
    pub fn fail_nth_overall(&self, nth: u64, status: i32) {
        self.add_fault(None, Some(nth), status);
    }

    /// Makes every call of a function report success, yet return null and leave counts and events unwritten.
    #[track_caller]
    pub fn succeed_without_effect(&self, function: &str) {
        self.fail(function, 0);
    }

    /// How many calls were made to fail so far.
    pub fn failures(&self) -> u64 {
        self.with(|state| state.faults_struck)
    }

    /// Withdraws the failures that were asked for.
    pub fn clear_failures(&self) {
        self.with(|state| {
            state.script.faults.clear();
            state.script.failing_compilers.clear();
            (state.script.links_fail, state.script.next_command_status) = (false, None);
        });
    }

    /// Runs `program` with its first call failing, then its second, and so on until a run meets no failure. After each
    /// run, checks that there was no violation and that the program holds the references that it held before. Gives
    /// the number of calls that it failed.
    #[track_caller]
    pub fn fail_each_call(&self, status: i32, mut program: impl FnMut()) -> u64 {
        let held = || {
            self.leaks()
                .iter()
                .map(|it| (it.made_by, it.handle, it.references - it.refused_releases))
                .collect()
        };
        let (held_before, mut failed): (Vec<_>, _) = (held(), 0);
        loop {
            let before = self.failures();
            self.fail_nth_overall(failed + 1, status);
            let run = std::panic::catch_unwind(std::panic::AssertUnwindSafe(&mut program));
            assert!(run.is_ok(), "the program panicked when call {} failed", failed + 1);
            self.clear_failures();
            self.assert_no_violations();
            eventually(|| held() == held_before);
            assert_eq!(
                held(),
                held_before,
                "references were leaked or lost when call {} failed",
                failed + 1
            );
            if self.failures() == before {
                return failed;
            }
            failed += 1;
        }
    }

    /// Makes builds fail on one device, with a log.
    pub fn fail_builds_on(&self, device: impl Handle) {
        let device = device.address();
        self.with(|state| state.script.failing_compilers.push(device));
    }

    /// Keeps the next call of `function` from returning until `event` has ended.
    pub fn hold_next(&self, function: &'static str, event: impl Handle) {
        let event = event.address();
        self.with(|state| state.script.held_call = Some((function, event)));
    }

    /// Makes links fail and still return a program, which has a log. For null, [`fail`](Self::fail) `clLinkProgram`.
    pub fn fail_links_with_program(&self) {
        self.with(|state| state.script.links_fail = true);
    }
}

/// Commands and callbacks. A command touches host memory only as it completes.
impl Driver {
    /// Sets when the commands enqueued from now on complete.
    pub fn progress(&self, progress: Progress) {
        self.with(|state| state.script.progress = progress);
    }

    /// The events of the commands that have not ended, oldest first, whether or not the caller asked for them.
    pub fn pending(&self) -> Vec<usize> {
        self.with(|state| state.pending_events())
    }

    /// Completes the pending commands that were flushed, as far as their wait lists allow.
    pub fn complete_flushed(&self) {
        self.with(State::allow_flushed);
    }

    /// Completes every pending command, as far as user events and semaphores allow.
    pub fn complete_all(&self) {
        self.with(|state| {
            state.pending_events().into_iter().for_each(|event| _ = state.end_command(event, 0))
        });
    }

    /// Completes a pending command, and first those that it depends on. Panics if it is not pending.
    #[track_caller]
    pub fn complete(&self, event: impl Handle) {
        self.fail_event(event, 0);
    }

    /// Ends a pending command with a negative status and no effect, after completing those that it depends on. Commands
    /// that wait for it fail too. Panics if it is not pending.
    #[track_caller]
    pub fn fail_event(&self, event: impl Handle, status: i32) {
        let event = event.address();
        assert!(
            self.with(|state| state.end_command(event, status)),
            "no command is pending for event {event:#x}"
        );
    }

    /// Lets the next command be enqueued, and then end with this negative status and no effect.
    pub fn fail_next_command(&self, status: i32) {
        self.with(|state| state.script.next_command_status = Some(status));
    }

    /// Sets how callbacks fire.
    pub fn callbacks(&self, callbacks: Callbacks) {
        self.with(|state| state.script.callbacks = callbacks);
    }

    /// Calls a context's error callback on this thread. Panics if it has none.
    #[track_caller]
    pub fn report_error(
        &self,
        context: impl Handle,
        message: impl AsRef<[u8]>,
        private_info: &[u8],
    ) {
        let (context, message) = (context.address(), message.as_ref());
        assert!(
            self.with(|state| state.report_error(context, message, private_info)),
            "there is no error callback"
        );
    }
}

/// Waits a while for `condition`, since a callback's thread drops its handles a little late.
fn eventually(condition: impl Fn() -> bool) {
    let start = std::time::Instant::now();
    while !condition() && start.elapsed().as_secs() < 5 {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
}
