//! The course of every call: lock, admit, run, fire callbacks, wait, record.

use crate::ledger::Kind;
use crate::record::Call;
use crate::spec::{self, Since};
use crate::state::{Current, Due, State};
use crate::status::*;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Condvar, LazyLock, Mutex, MutexGuard, PoisonError};

static STATE: LazyLock<Mutex<State>> = LazyLock::new(Mutex::default);
static EVENTS_CHANGED: Condvar = Condvar::new();

thread_local! {
    /// Whether this thread has controlled the driver, and so is one of a test's own.
    static IS_TESTER: Cell<bool> = const { Cell::new(false) };
}

#[unsafe(export_name = "fake_driver_calls")]
pub static CALLS: AtomicU64 = AtomicU64::new(0);

/// The type of the exported function `fake_driver_control`, which runs a closure on the loaded driver's state and then
/// whatever commands and callbacks that made due. The closure must not panic or call OpenCL.
pub type Control = fn(&mut dyn FnMut(&mut State));

#[unsafe(export_name = "fake_driver_control")]
fn control(change: &mut dyn FnMut(&mut State)) {
    IS_TESTER.set(true);
    let mut state = lock();
    change(&mut state);
    drop(settle(state));
}

pub fn lock() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn settle(mut state: MutexGuard<'static, State>) -> MutexGuard<'static, State> {
    loop {
        state.advance();
        EVENTS_CHANGED.notify_all();
        if state.due.is_empty() {
            return state;
        }
        for Due { callback, then } in std::mem::take(&mut state.due) {
            drop(state);
            callback();
            state = lock();
            then(&mut state);
        }
    }
}

/// Runs an entry point's body, and gives the handle or pointer to return with the status.
pub fn run(
    function: &'static str,
    via: usize,
    body: &mut dyn FnMut(&mut State) -> Outcome<usize>,
) -> (usize, i32) {
    let mut state = lock();
    CALLS.fetch_add(1, Relaxed);
    *state.counts.entry(function).or_default() += 1;
    let via_platform = via.checked_sub(1);
    let call = Call { function, via_platform, ..Call::default() };
    state.current = Current { call, platform: via_platform, ..Current::default() };
    let outcome = body(&mut state);
    if let Some((_, event)) = state.script.held_call.take_if(|held| held.0 == function) {
        state.wait_for(event);
    }
    let Current { mut call, awaited, blocking, .. } = std::mem::take(&mut state.current);
    (call.returned, call.status) = match outcome {
        Ok(0) => (call.returned, 0),
        Ok(returned) => (returned, 0),
        Err(status) => (call.returned, status),
    };
    state = settle(state);
    for event in awaited {
        state = EVENTS_CHANGED
            .wait_while(state, |state| state.status(event) > 0)
            .unwrap_or_else(PoisonError::into_inner);
        if blocking && state.status(event) < 0 {
            call.status = EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
        }
        state.let_go(event);
        state = settle(state);
    }
    let result = (call.returned, call.status);
    if !state.script.forgetful {
        state.calls.push(call);
    }
    result
}

impl State {
    /// Calls a context's error callback, if it has one, and says whether it has.
    pub fn report_error(&mut self, context: usize, message: &[u8], private_info: &[u8]) -> bool {
        let Some(&(notify, user_data)) = self.error_callbacks.get(&context) else { return false };
        let (message, info) = ([message, &[0]].concat(), private_info.to_vec());
        let callback = Arc::new(move || {
            let info_address = if info.is_empty() { 0 } else { info.as_ptr() as usize };
            notify(message.as_ptr() as usize, info_address, info.len(), user_data);
        });
        self.due.push(Due { callback, then: Box::new(|_| {}) });
        true
    }

    /// Decides, once the arguments are read, whether the current call goes ahead.
    pub(crate) fn admit(&mut self) -> Outcome {
        static SINCE: LazyLock<BTreeMap<&str, Since>> =
            LazyLock::new(|| spec::functions().iter().map(|row| (row.name, row.since)).collect());
        let since = SINCE[self.current.call.function];
        if !self.platform().offers(since) {
            return Err(self.violate(
                INVALID_OPERATION,
                format_args!("the platform does not offer {since:?}"),
            ));
        }
        self.current.invalid.map_or(Ok(()), Err)?;
        self.strike()?;
        let mut contexts =
            self.current.handles.iter().map(|&handle| self[handle].context).filter(|&it| it != 0);
        let first = contexts.next();
        require(contexts.all(|context| Some(context) == first), INVALID_CONTEXT)
    }

    /// Counts the current call against the faults, and fails if one is meant for it.
    fn strike(&mut self) -> Outcome {
        let function = self.current.call.function;
        // The crate's own threads look at events at any moment. If that counted, a sweep over all calls
        // could step past one of them.
        let is_poll = matches!(function, "clGetEventInfo" | "clReleaseEvent") && !IS_TESTER.get();
        let mut struck = None;
        self.script.faults.retain_mut(|fault| {
            if fault.function.map_or(!is_poll, |name| name == function) {
                fault.nth = fault.nth.map(|nth| nth.saturating_sub(1));
                struck = fault.nth.is_none_or(|nth| nth == 0).then_some(fault.status).or(struck);
            }
            fault.nth != Some(0)
        });
        let Some(status) = struck else { return Ok(()) };
        self.faults_struck += 1;
        let frees = ["clSVMFree", "clMemFreeINTEL", "clMemBlockingFreeINTEL"].contains(&function);
        if let Some(&last) = self.current.handles.last()
            && (function.starts_with("clRelease")
                || frees && self[last].entry.kind == Kind::Allocation)
        {
            self[last].entry.refused_releases += 1;
        }
        Err(status)
    }
}
