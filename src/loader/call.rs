//! Calling an entry point and turning its status into a `Result`.

use crate::error::{Error, ErrorKind, Result, ensure, error};
use bytemuck::Pod;
use std::ffi::{CString, c_void};
use std::ptr::{self, NonNull};

/// Any OpenCL handle, as C sees it.
pub(crate) type Raw = *mut c_void;

/// An entry point that may be called, with its name for errors.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Function<F> {
    pub name: &'static str,
    pub pointer: F,
}

/// `call!(function, arguments...)` calls a [`Function`] that returns a status.
macro_rules! call {
    ($function:expr $(, $argument:expr)* $(,)?) => {{
        let function = $function;
        $crate::loader::call::check(function.name, (function.pointer)($($argument),*))
    }};
}

/// `create!(function, arguments...)` calls a [`Function`] that returns a pointer and takes
/// `errcode_ret` last.
macro_rules! create {
    ($function:expr $(, $argument:expr)* $(,)?) => {{
        let (function, mut status) = ($function, 0);
        let raw = (function.pointer)($($argument,)* &mut status);
        $crate::loader::call::created(function.name, raw, status)
    }};
}

pub(crate) use {call, create};

#[inline(always)]
pub(crate) fn check(name: &'static str, status: i32) -> Result<()> {
    if status == 0 { Ok(()) } else { Err(Error::driver(name, status)) }
}

#[inline(always)]
pub(crate) fn created(name: &'static str, raw: Raw, status: i32) -> Result<NonNull<c_void>> {
    check(name, status)?;
    NonNull::new(raw).ok_or_else(|| returned_null(name))
}

#[cold]
#[inline(never)]
pub(crate) fn returned_null(name: &'static str) -> Error {
    error!(BadReply, "{name} reported success but returned null").in_call(name)
}

/// Turns "the driver lacks it" into `None`, for callers that have an older call to fall back on.
pub(crate) fn if_supported<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::Unsupported => Ok(None),
        other => other.map(Some),
    }
}

/// A slice as C takes it: drivers refuse a pointer with a count of zero.
#[inline(always)]
pub(crate) fn or_null<T>(items: &[T]) -> *const T {
    if items.is_empty() { ptr::null() } else { items.as_ptr() }
}

/// The length of a list as C takes it.
#[inline(always)]
pub(crate) fn count<T>(items: &[T]) -> Result<u32> {
    #[cold]
    #[inline(never)]
    fn too_long(length: usize) -> Error {
        error!(InvalidInput, "a list of {length} items is longer than OpenCL can count")
    }
    u32::try_from(items.len()).map_err(|_| too_long(items.len()))
}

/// `text` as a C string. `what` names it in the error.
pub(crate) fn c_string(what: &str, text: &str) -> Result<CString> {
    CString::new(text).map_err(|nul| {
        error!(InvalidInput, "NUL character at byte {} of {what}", nul.nul_position())
    })
}

/// The most platforms, devices, kernels or formats that a driver is believed to have.
const MAX_LISTED: u32 = 1 << 20;

/// Runs one of the calls that take `(num_entries, items, num_items)`: once to count, once to fill.
/// The status `none` stands for an empty list.
pub(crate) fn list<T: Pod>(
    name: &'static str,
    none: i32,
    ask: impl Fn(u32, *mut T, *mut u32) -> i32,
) -> Result<Vec<T>> {
    let mut count = 0;
    match ask(0, ptr::null_mut(), &mut count) {
        status if status == none && status != 0 => return Ok(Vec::new()),
        status => check(name, status)?,
    }
    let valid = count <= MAX_LISTED;
    ensure!(valid, BadReply, "{name} counts {count} items; the limit is {MAX_LISTED}");
    let mut items = vec![T::zeroed(); count as usize];
    if count > 0 {
        check(name, ask(count, items.as_mut_ptr(), &mut count))?;
        items.truncate(count as usize);
    }
    Ok(items)
}

/// [`list`] for handles. Entries that the driver left null are dropped.
pub(crate) fn list_handles(
    name: &'static str,
    none: i32,
    ask: impl Fn(u32, *mut Raw, *mut u32) -> i32,
) -> Result<Vec<NonNull<c_void>>> {
    let addresses = list::<usize>(name, none, |room, items, count| ask(room, items.cast(), count))?;
    let handles = addresses.into_iter().map(ptr::with_exposed_provenance_mut);
    Ok(handles.filter_map(NonNull::new).collect())
}
