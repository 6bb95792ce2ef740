//! Fetching the bytes of a `clGet*Info` reply from drivers that do not always follow the rules.

use crate::error::{Error, Result, error};
use crate::values::Version;
use bytemuck::Pod;
use std::ffi::c_void;
use std::{fmt, ptr};

/// What is known about a query besides its type: one row of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Query {
    id: u32,
    name: &'static str,
    getter: &'static str,
    since: &'static str,
    deprecated: &'static str,
    size: Option<usize>,
}

impl Query {
    #[doc(hidden)]
    pub const fn __new(
        id: u32,
        [name, getter, since, deprecated]: [&'static str; 4],
        size: Option<usize>,
    ) -> Self {
        Self { id, name, getter, since, deprecated, size }
    }

    /// The value of `param_name`.
    pub const fn id(&self) -> u32 {
        self.id
    }

    /// The C name, such as `CL_DEVICE_NAME`.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// The C function that answers it.
    pub const fn getter(&self) -> &'static str {
        self.getter
    }

    /// The OpenCL version that added it. `None` for an extension's query.
    pub fn since(&self) -> Option<Version> {
        version(self.since)
    }

    /// The extension that defines it. `None` for a core query.
    pub fn extension(&self) -> Option<&'static str> {
        (!self.since.starts_with(|c: char| c.is_ascii_digit())).then_some(self.since)
    }

    /// The OpenCL version that deprecated it.
    pub fn deprecated(&self) -> Option<Version> {
        version(self.deprecated)
    }

    /// The size of the reply in bytes. `None` for text and lists.
    pub const fn size(&self) -> Option<usize> {
        self.size
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn failed(&self, status: i32) -> Error {
        let error = Error::driver(self.getter, status).about(format_args!("{}", self.name));
        match (status, self.extension(), self.since) {
            (opencl_sys::CL_INVALID_VALUE, Some(extension), _) => {
                error.about(format_args!("it needs {extension}"))
            }
            (opencl_sys::CL_INVALID_VALUE, None, since) if since != "1.0" => {
                error.about(format_args!("it needs OpenCL {since}"))
            }
            _ => error,
        }
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn bad_reply(&self, fault: fmt::Arguments<'_>) -> Error {
        let Self { getter, name, .. } = self;
        error!(BadReply, "{getter} answered {name} {fault}").in_call(getter)
    }
}

fn version(text: &str) -> Option<Version> {
    let (major, minor) = text.split_once('.')?;
    Some(Version::new(major.parse().ok()?, minor.parse().ok()?, 0))
}

/// Calls a getter with `(param_name, param_value_size, param_value, param_value_size_ret)`.
pub trait Getter: Fn(u32, usize, *mut c_void, *mut usize) -> i32 + Copy {}

impl<F: Fn(u32, usize, *mut c_void, *mut usize) -> i32 + Copy> Getter for F {}

/// The largest reply that is believed.
pub(crate) const MAX_REPLY: usize = 256 << 20;
/// How often a reply may grow between asking for its size and fetching it.
const MAX_ATTEMPTS: usize = 4;
/// Stays in `param_value_size_ret` if the driver does not write it.
const UNWRITTEN: usize = usize::MAX;

/// A value of fixed size: one call into zeroed storage, so that a short reply is zero-extended.
#[inline(always)]
pub(crate) fn fixed<T: Pod>(query: &'static Query, ask: impl Getter) -> Result<T> {
    let mut value = T::zeroed();
    match ask(query.id, size_of::<T>(), (&raw mut value).cast(), ptr::null_mut()) {
        0 => Ok(value),
        status => Err(query.failed(status)),
    }
}

/// A handle, or zero. Unlike a number, half of a handle is of no use.
#[inline(always)]
pub(crate) fn address(query: &'static Query, ask: impl Getter) -> Result<usize> {
    let (mut address, mut size) = (0_usize, size_of::<usize>());
    match ask(query.id, size, (&raw mut address).cast(), &mut size) {
        0 if size == size_of::<usize>() || address == 0 => Ok(address),
        0 => Err(query.bad_reply(format_args!("with a handle of the wrong size"))),
        status => Err(query.failed(status)),
    }
}

/// A reply of any size, made of `unit`-byte items, which `read` gets with 8-byte alignment.
/// It takes one call if it fits in `WORDS` words on the stack.
#[inline(always)]
pub(crate) fn variable<const WORDS: usize, T>(
    query: &'static Query,
    ask: impl Getter,
    unit: usize,
    read: impl FnOnce(&[u8]) -> Result<T>,
) -> Result<T> {
    let (mut small, mut size) = ([0_u64; WORDS], UNWRITTEN);
    let status = ask(query.id, 8 * WORDS, small.as_mut_ptr().cast(), &mut size);
    if status == 0 && size <= 8 * WORDS {
        return read(&bytemuck::cast_slice(&small)[..size]);
    }
    let unmeasured = (status == 0 && size == UNWRITTEN).then_some(&small[..]);
    out_of_line(move || {
        let (words, size) = large(query, &ask, unit, unmeasured)?;
        read(&bytemuck::cast_slice(&words)[..size])
    })
}

#[cold]
#[inline(never)]
fn out_of_line<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// `unmeasured` is a reply that came without its size.
fn large(
    query: &Query,
    ask: &dyn Fn(u32, usize, *mut c_void, *mut usize) -> i32,
    unit: usize,
    unmeasured: Option<&[u64]>,
) -> Result<(Vec<u64>, usize)> {
    if let Some(words) = unmeasured {
        let bytes: &[u8] = bytemuck::cast_slice(words);
        let written = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        return Ok((words.to_vec(), written.next_multiple_of(unit).min(bytes.len())));
    }
    let mut previous = None;
    for _ in 0..MAX_ATTEMPTS {
        let mut room = UNWRITTEN;
        match ask(query.id, 0, ptr::null_mut(), &mut room) {
            0 if room == UNWRITTEN => return Err(query.bad_reply(format_args!("without a size"))),
            0 if room == 0 => return Ok((Vec::new(), 0)),
            0 => {}
            status => return Err(query.failed(status)),
        }
        if let Some((_, status @ ..0)) = previous.filter(|&(size, _)| size == room) {
            return Err(query.failed(status));
        }
        let mut words = zeroed::<u64>(query, room)?;
        let mut size = room;
        match ask(query.id, room, words.as_mut_ptr().cast(), &mut size) {
            0 if size <= room => return Ok((words, size)),
            status @ (0 | opencl_sys::CL_INVALID_VALUE) => previous = Some((room, status)),
            status => return Err(query.failed(status)),
        }
    }
    Err(query.bad_reply(format_args!("with a size that changed {MAX_ATTEMPTS} times in a row")))
}

/// Storage for a reply that claims `size` bytes.
pub(crate) fn zeroed<T: Pod>(query: &Query, size: usize) -> Result<Vec<T>> {
    if size > MAX_REPLY {
        return Err(query.bad_reply(format_args!("with {size} bytes; the limit is {MAX_REPLY}")));
    }
    bytemuck::try_zeroed_vec(size.div_ceil(size_of::<T>()))
        .map_err(|()| error!(System, "no memory for the {size} bytes of {}", query.name))
}

/// A row for the few queries that the layers beneath the table ask.
macro_rules! raw_query {
    ($getter:ident, $name:ident) => {
        &const {
            let texts = [stringify!($name), stringify!($getter), "1.0", ""];
            $crate::loader::reply::Query::__new(opencl_sys::$name, texts, None)
        }
    };
}

/// `getter!(function, objects...)` makes a [`Getter`] of a getter and its leading arguments.
/// Its caller guarantees those, and passes the result only to the readers of this module.
macro_rules! getter {
    // A function that is always there is looked up last, so that the call reads the table itself.
    (api::$function:ident() $(, $object:expr)*) => {
        move |id, size, value, size_ret| {
            (api::$function().pointer)($($object,)* id, size, value, size_ret)
        }
    };
    ($function:expr $(, $object:expr)*) => {{
        let function = $function;
        move |id, size, value, size_ret| (function.pointer)($($object,)* id, size, value, size_ret)
    }};
}

pub(crate) use {getter, raw_query};
