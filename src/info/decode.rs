//! How replies become Rust values.
//!
//! A row of [`param_traits!`](crate::param_traits) needs none of this for numbers, `bool`, arrays,
//! `String`, handles, this crate's value types, or a `Vec` of fixed-size ones. For the rest it names
//! a decoder after `as`.
//!
//! ```
//! use clhpp::{Device, info::decode::Verbatim};
//!
//! clhpp::param_traits! {
//!     // SAFETY: every device answers this id with text.
//!     unsafe impl Param<Device> {
//!         CL_DEVICE_NAME = 0x102B => pub PaddedName: String as Verbatim, "1.0";
//!     }
//! }
//! assert!(!Device::get_default()?.get_info::<PaddedName>()?.is_empty());
//! # Ok::<(), clhpp::Error>(())
//! ```

use crate::error::Result;
use crate::handle::{CommandQueue, Context, Device, KernelId, Memory, Platform, Program, QueueId};
use crate::loader::reply::{self, Getter, Query};
use crate::values::{FromWire, NameList, Partition, ToValue, Value, VersionString, name_text};
use bytemuck::Pod;
use std::ffi::{CStr, c_void};
use std::ptr::{self, NonNull};

pub(crate) use private::Request;

mod private {
    /// One query of one object. Only this crate can name it, which seals [`Decode`](super::Decode).
    #[derive(Clone, Copy)]
    pub struct Request<A> {
        pub(crate) query: &'static super::Query,
        pub(crate) ask: A,
    }
}

/// A decoder, which converts the driver's reply to a `V`. Only this crate implements it.
#[diagnostic::on_unimplemented(
    message = "a reply cannot be read as `{V}`",
    note = "for a `Pod` struct, add `as clhpp::info::decode::Plain` to the row"
)]
pub trait Decode<V> {
    #[doc(hidden)]
    const SIZE: Option<usize> = None;

    /// # Safety
    /// The query must be answered with the C type that `V` stands for.
    #[doc(hidden)]
    unsafe fn decode(request: Request<impl Getter>) -> Result<V>;
}

/// Stack words for text and for lists of records: most names, and a few `cl_name_version`.
const TEXT_WORDS: usize = 32;
/// Stack words for lists of handles, which are short.
const HANDLE_WORDS: usize = 16;

impl<A: Getter> Request<A> {
    #[inline(always)]
    fn text<T>(self, read: impl FnOnce(&[u8]) -> T) -> Result<T> {
        reply::variable::<TEXT_WORDS, _>(self.query, self.ask, 1, |bytes| Ok(read(bytes)))
    }

    #[inline]
    pub(super) fn list<W: Pod, T>(self, convert: impl Fn(W) -> T) -> Result<Vec<T>> {
        reply::variable::<TEXT_WORDS, _>(self.query, self.ask, size_of::<W>(), |bytes| {
            let items = bytes.chunks_exact(size_of::<W>()).map(bytemuck::pod_read_unaligned);
            Ok(items.map(convert).collect())
        })
    }

    #[inline(always)]
    fn handle(self) -> Result<Option<NonNull<c_void>>> {
        reply::address(self.query, self.ask).map(FromWire::from_wire)
    }

    /// Nulls are dropped, since some drivers send one for an empty list.
    #[inline(always)]
    fn handles<T>(self, convert: impl Fn(NonNull<c_void>) -> Result<T>) -> Result<Vec<T>> {
        reply::variable::<HANDLE_WORDS, _>(
            self.query,
            self.ask,
            size_of::<usize>(),
            #[inline(always)]
            move |bytes| {
                let addresses = bytes.chunks_exact(size_of::<usize>());
                let mut items = Vec::with_capacity(addresses.len());
                for address in addresses.map(bytemuck::pod_read_unaligned) {
                    if let Some(raw) = NonNull::new(ptr::with_exposed_provenance_mut(address)) {
                        let item = convert(raw)?;
                        // SAFETY: there is room for every address. Without a path that grows, the
                        // vector stays in registers.
                        unsafe { std::hint::assert_unchecked(items.len() != items.capacity()) };
                        items.push(item);
                    }
                }
                Ok(items)
            },
        )
    }
}

/// `decoders! { [generics] Decoder => Value, size: |request| body; }`
macro_rules! decoders {
    ($(
        [$($generics:tt)*] $decoder:ty => $value:ty $(, $size:ty)?: |$request:ident| $body:expr;
    )*) => {$(
        impl<$($generics)*> Decode<$value> for $decoder {
            $(const SIZE: Option<usize> = Some(size_of::<$size>());)?

            #[inline(always)]
            unsafe fn decode($request: Request<impl Getter>) -> Result<$value> {
                $body
            }
        }
    )*};
}

/// Reads any `Pod` type as the bytes that the driver wrote.
#[derive(Clone, Copy, Debug)]
pub enum Plain {}

/// Reads a `Vec` of any `Pod` type as the bytes that the driver wrote.
#[derive(Clone, Copy, Debug)]
pub enum PlainList {}

/// Reads a `String` and keeps its spaces and inner NULs, as source code and logs need.
#[derive(Clone, Copy, Debug)]
pub enum Verbatim {}

/// Reads a `Vec` and drops its terminating zero.
#[derive(Clone, Copy, Debug)]
pub enum Terminated {}

/// Reads a `Vec<String>` from an array of pointers to C strings that the driver owns.
#[derive(Clone, Copy, Debug)]
pub enum StringPointers {}

decoders! {
    [T: FromWire] T => T, T::Wire: |request| reply::fixed(request.query, request.ask).map(T::from_wire);
    [T: FromWire] Vec<T> => Vec<T>: |request| request.list(T::from_wire);
    [T: Pod] Plain => T, T: |request| reply::fixed(request.query, request.ask);
    [T: Pod] PlainList => Vec<T>: |request| {
        const { assert!(size_of::<T>() > 0, "the items of a list must have a size") };
        request.list(|item| item)
    };
    [T: FromWire] Terminated => Vec<T>: |request| {
        let mut words = request.list(|word: T::Wire| word)?;
        words.pop_if(|last| bytemuck::bytes_of(last).iter().all(|&byte| byte == 0));
        Ok(words.into_iter().map(T::from_wire).collect())
    };
    [] String => String: |request| request.text(name_text);
    [] NameList => NameList: |request| request.text(|text| name_text(text).into());
    [] VersionString => VersionString: |request| request.text(|text| name_text(text).into());
    [] Verbatim => String: |request| request.text(|text| {
        let end = text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        String::from_utf8_lossy(&text[..end]).into_owned()
    });
    [] StringPointers => Vec<String>: |request| request.handles(|text| {
        // SAFETY: the row promises pointers to terminated strings, which live as long as the device.
        Ok(unsafe { CStr::from_ptr(text.as_ptr().cast()) }.to_string_lossy().into_owned())
    });
    [] Option<Partition> => Option<Partition>: |request| {
        Ok(Partition::from_words(&request.list(|word| word)?))
    };
}

macro_rules! owned_handles {
    ($($object:ident),*) => {$(
        decoders! {
            [] Option<$object> => Option<$object>, usize: |request| {
                // SAFETY: the row promises a handle that the queried object keeps alive.
                request.handle()?.map(|raw| unsafe { $object::share(raw) }).transpose()
            };
            [] $object => $object, usize: |request| match request.handle()? {
                // SAFETY: as above.
                Some(raw) => unsafe { $object::share(raw) },
                None => Err(request.query.bad_reply(format_args!("with null"))),
            };
            [] Vec<$object> => Vec<$object>: |request| {
                // SAFETY: as above.
                request.handles(|raw| unsafe { $object::share(raw) })
            };
        }
    )*};
}

owned_handles!(Platform, Device, Context, CommandQueue, Memory, Program);

macro_rules! ids {
    ($($id:ident),*) => {$(
        decoders! {
            [] Option<$id> => Option<$id>, usize: |request| Ok(request.handle()?.map($id));
        }

        impl ToValue for $id {
            fn to_value(&self) -> Value {
                self.0.to_value()
            }
        }
    )*};
}

ids!(QueueId, KernelId);
