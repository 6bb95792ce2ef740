//! Extensions on the fake driver, down to the arguments and property lists that it gets.

mod command_buffer;
mod d3d;
mod external;
mod failures;
mod forms;
mod gl;
mod look_up;
mod queries;
mod semaphore;
mod usm;

use harness::{Call, Driver};
use std::ffi::c_void;

const KERNEL: &str = "kernel void k(global uint *x, uint a, local uint *scratch) {}";

/// Stands for a handle of another API. The driver only records it.
fn foreign(address: usize) -> *mut c_void {
    std::ptr::without_provenance_mut(address)
}

fn word(raw: *mut c_void) -> u64 {
    raw as u64
}

/// The arguments from `start` on as numbers, with lists spread out.
fn words(call: &Call, start: usize) -> Vec<u64> {
    let spread = |arg: &harness::Arg| match arg {
        harness::Arg::List(_) => arg.ints(),
        harness::Arg::Bytes(bytes) => bytes.iter().map(|&byte| byte.into()).collect(),
        _ => vec![arg.int()],
    };
    call.args[start..].iter().flat_map(|(_, arg)| spread(arg)).collect()
}

/// Checks the leading arguments of the latest call of `function`.
#[track_caller]
fn assert_called(driver: &Driver, function: &str, expected: &[u64]) {
    let found = words(&driver.last_call(function), 0);
    assert_eq!(found[..expected.len().min(found.len())], *expected, "{function}");
}
