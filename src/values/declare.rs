//! Declaring an enum of driver values, and what that shares with a set of flags.
//!
//! A row is `RUST_NAME = C_NAME`, which takes the value from `opencl-sys`. Rows of extensions add
//! `as VALUE`, because `opencl-sys` lacks some of them and has others wrong.

/// An integer newtype with named constants. A Rust enum could not hold a value that a later driver
/// adds.
macro_rules! open_enum {
    (
        $(#[$doc:meta])*
        $name:ident: $repr:ty = $c_type:ident { $($item:ident = $c_name:ident $(as $value:expr)?,)* }
    ) => {
        paste::paste! {
            $(#[$doc])*
            ///
            #[doc = concat!("Its C type is `", stringify!($c_type), "`. Unknown values are kept.")]
            #[doc(alias = "" $c_type)]
            #[derive(Clone, Copy, PartialEq, Eq, Hash)]
            #[repr(transparent)]
            pub struct $name($repr);

            impl $name {
                $(
                    #[doc = "`" $c_name "`"]
                    #[doc(alias = "" $c_name)]
                    pub const $item: Self =
                        Self($crate::values::declare::value!($c_name $($value)?) as _);
                )*
            }
        }

        impl $name {
            const NAMES: &[($repr, &str)] = &[$((Self::$item.0, stringify!($c_name))),*];

            /// Wraps a C value, whether or not this crate knows it.
            #[inline]
            pub const fn from_raw(raw: $repr) -> Self {
                Self(raw)
            }

            /// Returns the C value.
            #[inline]
            pub const fn as_raw(self) -> $repr {
                self.0
            }

            /// Returns the name of the C constant, if this crate knows the value.
            #[inline]
            pub fn name(self) -> Option<&'static str> {
                $crate::values::declare::name_of(Self::NAMES, self.0)
            }
        }

        impl std::fmt::Display for $name {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match self.name() {
                    Some(name) => f.pad(name),
                    None => std::fmt::Display::fmt(&self.0, f),
                }
            }
        }

        $crate::values::declare::number!($name, $repr);
        $crate::values::declare::named!($name, false, $($item $c_name)*);
    };
}

/// An enum or a set of flags, with the C names by which a `clinfo` report gives its values.
#[cfg(feature = "testing")]
pub trait Named: super::wire::FromWire {
    const IS_FLAGS: bool;
    const C_NAMES: &[(i128, &str)];

    fn to_wire(&self) -> Self::Wire;
}

macro_rules! named {
    ($name:ident, $is_flags:literal, $($item:ident $c_name:ident)*) => {
        #[cfg(feature = "testing")]
        impl $crate::values::declare::Named for $name {
            const IS_FLAGS: bool = $is_flags;
            const C_NAMES: &[(i128, &str)] = &[$((Self::$item.0 as i128, stringify!($c_name))),*];

            #[inline]
            fn to_wire(&self) -> Self::Wire {
                self.0
            }
        }
    };
}

macro_rules! value {
    ($c_name:ident) => {
        opencl_sys::$c_name
    };
    ($c_name:ident $value:expr) => {
        $value
    };
}

/// What enums and flags share: they are one integer in a reply, and print by name.
macro_rules! number {
    ($name:ident, $repr:ty) => {
        impl std::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }

        impl $crate::values::wire::FromWire for $name {
            type Wire = $repr;

            #[inline]
            fn from_wire(wire: $repr) -> Self {
                Self(wire)
            }
        }

        impl $crate::values::dynamic::ToValue for $name {
            #[inline]
            fn to_value(&self) -> $crate::values::dynamic::Value {
                $crate::values::dynamic::Value::named(self.0 as i128, self)
            }
        }
    };
}

pub(crate) fn name_of<T: PartialEq>(names: &[(T, &'static str)], raw: T) -> Option<&'static str> {
    names.iter().find(|(value, _)| *value == raw).map(|(_, name)| *name)
}

pub(crate) use {named, number, open_enum, value};
