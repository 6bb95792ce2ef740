//! The answer to a query that was chosen at run time.

use std::ffi::c_void;
use std::fmt::{self, Display, Formatter};
use std::ptr::NonNull;

/// The result of a query that was chosen at run time, for tools that print or compare results.
///
/// `{}` formats it for people to read. `{:#}` formats every number in decimal, including flags and
/// enums.
///
/// ```
/// use clhpp::{Device, info::DeviceInfo, info::Value};
///
/// let units = Device::get_default()?.query(DeviceInfo::MaxComputeUnits)?;
/// assert!(matches!(units, Value::Number(1..)));
/// # Ok::<(), clhpp::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value {
    /// A null handle or pointer, or something else that is absent.
    None,
    /// A `cl_bool`.
    Bool(bool),
    /// Any integer, or a time in nanoseconds.
    Number(i128),
    /// A number that has a name: flags, an enum or a version.
    #[non_exhaustive]
    Named {
        /// The number that C uses.
        number: i128,
        /// The number in readable form.
        name: String,
    },
    /// Text.
    Text(String),
    /// A UUID, a binary, or other bytes.
    Bytes(Vec<u8>),
    /// The address of a handle or a pointer. It does not keep anything alive.
    Address(usize),
    /// A list.
    List(Vec<Value>),
    /// A struct, as the name and the value of each field.
    Record(Vec<(&'static str, Value)>),
}

impl Value {
    pub(crate) fn named(number: i128, name: &dyn Display) -> Self {
        Self::Named { number, name: name.to_string() }
    }
}

impl Display for Value {
    #[inline]
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let raw = f.alternate();
        match self {
            Self::None => f.write_str(if raw { "0" } else { "(none)" }),
            Self::Bool(value) if raw => write!(f, "{}", u8::from(*value)),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Named { name, .. } if !raw => f.write_str(name),
            Self::Number(number) | Self::Named { number, .. } => write!(f, "{number}"),
            Self::Text(text) => f.write_str(text),
            Self::Bytes(bytes) => bytes.iter().try_for_each(|byte| write!(f, "{byte:02x}")),
            Self::Address(address) if raw => write!(f, "{address}"),
            Self::Address(address) => write!(f, "{address:#x}"),
            Self::List(items) => items.iter().enumerate().try_for_each(|(index, item)| {
                f.write_str(if index == 0 {
                    ""
                } else if raw {
                    " "
                } else {
                    ", "
                })?;
                item.fmt(f)
            }),
            Self::Record(fields) => fields.iter().enumerate().try_for_each(|(index, field)| {
                f.write_str(if index == 0 {
                    ""
                } else if raw {
                    ":"
                } else {
                    " "
                })?;
                if !raw {
                    write!(f, "{}=", field.0)?;
                }
                field.1.fmt(f)
            }),
        }
    }
}

/// Erases the static type of an answer.
pub(crate) trait ToValue {
    fn to_value(&self) -> Value;

    /// A hook, so that lists of bytes print as bytes.
    fn list_to_value(items: &[Self]) -> Value
    where
        Self: Sized,
    {
        Value::List(items.iter().map(Self::to_value).collect())
    }
}

macro_rules! numbers {
    ($($ty:ty),*) => {$(
        impl ToValue for $ty {
            #[inline]
            fn to_value(&self) -> Value {
                Value::Number(*self as i128)
            }
        }
    )*};
}

numbers!(u32, u64, usize, i32, isize);

impl ToValue for u8 {
    fn to_value(&self) -> Value {
        Value::Number((*self).into())
    }

    fn list_to_value(items: &[u8]) -> Value {
        Value::Bytes(items.to_vec())
    }
}

impl ToValue for bool {
    fn to_value(&self) -> Value {
        Value::Bool(*self)
    }
}

impl ToValue for std::time::Duration {
    fn to_value(&self) -> Value {
        Value::Number(self.as_nanos() as i128)
    }
}

impl ToValue for String {
    fn to_value(&self) -> Value {
        Value::Text(self.clone())
    }
}

impl ToValue for NonNull<c_void> {
    fn to_value(&self) -> Value {
        Value::Address(self.addr().get())
    }
}

impl<T: ToValue> ToValue for Option<T> {
    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::None, T::to_value)
    }
}

impl<T: ToValue> ToValue for Vec<T> {
    fn to_value(&self) -> Value {
        T::list_to_value(self)
    }
}

impl<T: ToValue, const N: usize> ToValue for [T; N] {
    fn to_value(&self) -> Value {
        T::list_to_value(self)
    }
}
