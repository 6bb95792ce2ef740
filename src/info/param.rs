//! What ties a query to its object and its type, and the macro that declares queries.

use super::decode::{Decode, Request};
use crate::error::Result;
use crate::loader::{Getter, Query};
use crate::values::{ToValue, Value};
use std::ffi::c_void;

/// The thing that a query is about: an object, or one of the markers in
/// [`subject`](crate::info::subject).
pub trait Subject: Sealed {
    /// The name of the C function that answers its queries.
    const GETTER: &'static str;
}

pub trait Sealed {}

/// A query about `S`. Implement it with [`param_traits!`](crate::param_traits).
///
/// ```
/// use clhpp::{Device, info::{Param, device}};
///
/// fn show<P: Param<Device, Value: std::fmt::Debug>>(device: &Device) -> clhpp::Result<String> {
///     Ok(format!("{} = {:?}", P::QUERY.name(), device.get_info::<P>()?))
/// }
/// assert_eq!(show::<device::Available>(Device::get_default()?)?, "CL_DEVICE_AVAILABLE = true");
/// # Ok::<(), clhpp::Error>(())
/// ```
///
/// # Safety
/// A driver that knows the query's id must answer with the C type that `Value` stands for. It must
/// write only into the buffer that it is given, and must not read from that buffer. If the answer
/// holds a handle, the queried object must keep that handle alive.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query of `{S}`",
    label = "this query belongs to another object or getter",
    note = "take it from the module of `clhpp::info` that matches: `info::device` for \
            `Device::get_info`, `info::build` for `Program::get_build_info`, and so on"
)]
pub unsafe trait Param<S: Subject> {
    /// The type of the answer.
    type Value;

    /// The query's id and name, and the version or extension that defines it.
    const QUERY: &'static Query;

    #[doc(hidden)]
    type Decoder: Decode<Self::Value>;
}

/// Asks `P`.
///
/// # Safety
/// `ask` must call the getter of `S` on live objects.
#[inline(always)]
pub(crate) unsafe fn get<S: Subject, P: Param<S>>(ask: impl Getter) -> Result<P::Value> {
    // SAFETY: `Param` guarantees the type.
    unsafe { P::Decoder::decode(Request { query: P::QUERY, ask }) }
}

type DynGetter<'a> = &'a dyn Fn(u32, usize, *mut c_void, *mut usize) -> i32;

/// A query with its type erased.
pub(crate) struct Row {
    pub query: &'static Query,
    read: unsafe fn(Request<DynGetter<'_>>) -> Result<Value>,
}

impl Row {
    pub const fn of<S: Subject, P: Param<S, Value: ToValue>>() -> Self {
        // Generic over the type and not the query, so that rows of one type share their code.
        unsafe fn read<V: ToValue, D: Decode<V>>(request: Request<DynGetter<'_>>) -> Result<Value> {
            // SAFETY: `Param` guarantees the type.
            unsafe { D::decode(request) }.map(|value| value.to_value())
        }
        Self { query: P::QUERY, read: read::<P::Value, P::Decoder> }
    }

    /// # Safety
    /// Meet the requirements of [`get`].
    #[inline]
    pub unsafe fn get(&self, ask: DynGetter<'_>) -> Result<Value> {
        // SAFETY: the caller's promise is passed on.
        unsafe { (self.read)(Request { query: self.query, ask }) }
    }
}

/// Declares queries. Each row becomes a marker type that implements [`Param`](crate::info::Param).
///
/// A row has the form `C_NAME = id => Marker: Type, "since";`, where `since` is an OpenCL version
/// or an extension. It has three optional parts:
///
/// - `as Decoder`, after the type, chooses how the reply is read. See
///   [`decode`](crate::info::decode).
/// - `, deprecated "version"`, after `since`, gives the version that deprecated the query.
/// - `, getter "cFunction"`, at the end, names the C function that answers, if it is an extension's
///   form of the subject's usual one.
///
/// ```
/// use clhpp::Device;
///
/// clhpp::param_traits! {
///     // SAFETY: NVIDIA answers this id with a `cl_uint`.
///     unsafe impl Param<Device> {
///         /// The number of the PCI bus.
///         CL_DEVICE_PCI_BUS_ID_NV = 0x4008 => pub PciBusId: u32, "cl_nv_device_attribute_query";
///     }
/// }
///
/// match Device::get_default()?.get_info::<PciBusId>() {
///     Ok(bus) => println!("on bus {bus}"),
///     Err(error) => assert!(error.to_string().contains("cl_nv_device_attribute_query")),
/// }
/// # Ok::<(), clhpp::Error>(())
/// ```
///
/// # Safety
/// Each row must meet the requirements of [`Param`](crate::info::Param#safety).
#[macro_export]
macro_rules! param_traits {
    (unsafe impl Param<$subject:ty> {$(
        $(#[$meta:meta])*
        $c_name:ident = $id:expr => $vis:vis $marker:ident: $value:ty $(as $decoder:ty)?, $since:literal
        $(, deprecated $deprecated:literal)? $(, getter $getter:literal)?;
    )*}) => {$(
        $crate::__paste! {
            $(#[$meta])*
            ///
            #[doc = concat!(
                "The query `", stringify!($c_name), "`, which returns `", stringify!($value),
                "`. It was introduced in ", $since, "."
                $(, " It is deprecated in OpenCL ", $deprecated, ".")?
            )]
            #[doc(alias = "" $c_name)]
            $vis enum $marker {}
        }

        // The lint overlooks other crates' macros, but `forbid(unsafe_code)` refuses this attribute.
        #[allow(unsafe_code)]
        // SAFETY: whoever wrote `unsafe impl` guarantees the row.
        unsafe impl $crate::info::Param<$subject> for $marker {
            type Value = $value;
            type Decoder = $crate::param_traits!(@first $([$decoder])? [$value]);

            const QUERY: &'static $crate::info::Query = &$crate::info::Query::__new(
                $id,
                [
                    stringify!($c_name),
                    $crate::param_traits!(
                        @first $([$getter])? [<$subject as $crate::info::Subject>::GETTER]
                    ),
                    $since,
                    concat!($($deprecated)?),
                ],
                <Self::Decoder as $crate::info::decode::Decode<$value>>::SIZE,
            );
        }
    )*};
    (@first [$($first:tt)*] $($rest:tt)*) => { $($first)* };
}

/// The table of one getter: [`param_traits!`] and an enum of the same rows.
macro_rules! table {
    ($info:ident for $subject:ty {$(
        $(#[$meta:meta])*
        $c_name:ident = $id:expr => $marker:ident: $value:ty $(as $decoder:ty)?, $since:literal
        $(, deprecated $deprecated:literal)? $(, getter $getter:literal)?;
    )*}) => {
        $crate::param_traits! {
            unsafe impl Param<$subject> {$(
                $(#[$meta])*
                $c_name = $id => pub $marker: $value $(as $decoder)?, $since
                $(, deprecated $deprecated)? $(, getter $getter)?;
            )*}
        }

        /// `with_markers!(other module)` expands to `other!(module Marker...)`.
        #[allow(unused_macros)]
        macro_rules! with_markers {
            ($other:ident $module:ident) => { $other!($module $($marker)*) };
        }

        #[allow(unused_imports)]
        pub(crate) use with_markers;

        /// The queries of this module as values, so that you can list them or choose one at run
        /// time.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $info {
            $(#[doc = concat!("`", stringify!($c_name), "`")] $marker,)*
        }

        impl $info {
            /// Every query, with the core ones first.
            pub const ALL: &'static [Self] = &[$(Self::$marker),*];

            /// Returns the query's id and name, and the version or extension that defines it.
            #[inline]
            pub fn describe(self) -> &'static $crate::info::Query {
                self.row().query
            }

            // A constant, so that only programs which use it compile and carry it.
            pub(crate) const ROWS: &'static [$crate::info::param::Row] =
                &[$($crate::info::param::Row::of::<$subject, $marker>()),*];

            #[inline]
            pub(crate) fn row(self) -> &'static $crate::info::param::Row {
                &Self::ROWS[self as usize]
            }
        }
    };
}

pub(crate) use table;
