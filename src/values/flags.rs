//! Declaring a set of flags. Its rows are written as those of `open_enum!`.

/// A set of flags that keeps the bits it does not know.
macro_rules! flags {
    (
        $(#[$doc:meta])*
        $name:ident: $repr:ty = $c_type:ident { $($item:ident = $c_name:ident $(as $value:expr)?,)* }
    ) => {
        paste::paste! {
            $(#[$doc])*
            ///
            #[doc = concat!("Its C type is `", stringify!($c_type), "`. Unknown bits are kept.")]
            /// It has the methods and operators of a type made by `bitflags!`.
            #[doc(alias = "" $c_type)]
            #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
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

        // Not `bitflags!`, whose fifty functions for each set slow every build of this crate.
        impl bitflags::Flags for $name {
            const FLAGS: &[bitflags::Flag<Self>] = &[$(bitflags::Flag::new(stringify!($item), Self::$item)),*];
            type Bits = $repr;

            #[inline]
            fn bits(&self) -> $repr {
                self.0
            }

            #[inline]
            fn from_bits_retain(bits: $repr) -> Self {
                Self(bits)
            }
        }

        impl $name {
            /// Returns the value with no flags set.
            #[inline]
            pub const fn empty() -> Self {
                Self(0)
            }

            /// Wraps C's bits, whether or not this crate knows them.
            #[inline]
            pub const fn from_bits_retain(bits: $repr) -> Self {
                Self(bits)
            }

            /// Returns the bits that C uses.
            #[inline]
            pub const fn bits(&self) -> $repr {
                self.0
            }

            /// Returns whether no bit is set.
            #[inline]
            pub const fn is_empty(&self) -> bool {
                self.0 == 0
            }

            /// Returns whether all bits of `other` are set.
            #[inline]
            pub const fn contains(&self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }

            /// Returns whether any bit of `other` is set.
            #[inline]
            pub const fn intersects(&self, other: Self) -> bool {
                self.0 & other.0 != 0
            }

            /// Returns `self | other`, and can be used in constants.
            #[inline]
            #[must_use]
            pub const fn union(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }

            /// Returns every flag that this crate knows.
            #[inline]
            pub const fn all() -> Self {
                Self(0 $(| Self::$item.0)*)
            }

            /// Returns whether every known flag is set.
            #[inline]
            pub const fn is_all(&self) -> bool {
                self.contains(Self::all())
            }

            /// Wraps `bits`, or returns `None` if some of them are unknown.
            #[inline]
            pub const fn from_bits(bits: $repr) -> Option<Self> {
                if Self::all().contains(Self(bits)) { Some(Self(bits)) } else { None }
            }

            /// Wraps `bits` and drops the unknown ones.
            #[inline]
            pub const fn from_bits_truncate(bits: $repr) -> Self {
                Self(bits & Self::all().0)
            }

            /// Returns the flag whose constant has this name.
            #[inline]
            pub fn from_name(name: &str) -> Option<Self> {
                <Self as bitflags::Flags>::from_name(name)
            }

            /// Returns `self & other`, and can be used in constants.
            #[inline]
            #[must_use]
            pub const fn intersection(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }

            /// Returns `self - other`, and can be used in constants.
            #[inline]
            #[must_use]
            pub const fn difference(self, other: Self) -> Self {
                Self(self.0 & !other.0)
            }

            /// Returns `self ^ other`, and can be used in constants.
            #[inline]
            #[must_use]
            pub const fn symmetric_difference(self, other: Self) -> Self {
                Self(self.0 ^ other.0)
            }

            /// Returns `!self`, which has the known flags that are not set in `self`.
            #[inline]
            #[must_use]
            pub const fn complement(self) -> Self {
                Self::from_bits_truncate(!self.0)
            }

            /// Sets the bits of `other`.
            #[inline]
            pub fn insert(&mut self, other: Self) {
                *self |= other;
            }

            /// Clears the bits of `other`.
            #[inline]
            pub fn remove(&mut self, other: Self) {
                *self -= other;
            }

            /// Flips the bits of `other`.
            #[inline]
            pub fn toggle(&mut self, other: Self) {
                *self ^= other;
            }

            /// Sets or clears the bits of `other`.
            #[inline]
            pub fn set(&mut self, other: Self, value: bool) {
                if value { self.insert(other) } else { self.remove(other) }
            }

            /// Iterates over the flags that are set. Any unknown bits come last, as one value.
            #[inline]
            pub fn iter(&self) -> bitflags::iter::Iter<Self> {
                <Self as bitflags::Flags>::iter(self)
            }

            /// Iterates over the known flags that are set, with their names.
            #[inline]
            pub fn iter_names(&self) -> bitflags::iter::IterNames<Self> {
                <Self as bitflags::Flags>::iter_names(self)
            }
        }

        impl std::ops::Not for $name {
            type Output = Self;

            #[inline]
            fn not(self) -> Self {
                self.complement()
            }
        }

        impl IntoIterator for $name {
            type Item = Self;
            type IntoIter = bitflags::iter::Iter<Self>;

            #[inline]
            fn into_iter(self) -> Self::IntoIter {
                self.iter()
            }
        }

        impl FromIterator<Self> for $name {
            fn from_iter<I: IntoIterator<Item = Self>>(flags: I) -> Self {
                flags.into_iter().fold(Self::empty(), Self::union)
            }
        }

        impl Extend<Self> for $name {
            fn extend<I: IntoIterator<Item = Self>>(&mut self, flags: I) {
                self.insert(Self::from_iter(flags));
            }
        }

        $crate::values::flags::radixes!($name, Binary LowerHex Octal UpperHex);
        $crate::values::flags::operator!($name, BitOr bitor, BitOrAssign bitor_assign, |);
        $crate::values::flags::operator!($name, BitAnd bitand, BitAndAssign bitand_assign, &);
        $crate::values::flags::operator!($name, BitXor bitxor, BitXorAssign bitxor_assign, ^);
        $crate::values::flags::operator!($name, Sub sub, SubAssign sub_assign, & !);

        impl std::fmt::Display for $name {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                if self.is_empty() {
                    return f.write_str("(none)");
                }
                bitflags::parser::to_writer(self, f)
            }
        }

        $crate::values::declare::number!($name, $repr);
        $crate::values::declare::named!($name, true, $($item $c_name)*);
    };
}

macro_rules! operator {
    ($name:ident, $trait:ident $method:ident, $assign:ident $assign_method:ident, $($operator:tt)+) => {
        impl std::ops::$trait for $name {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(self.0 $($operator)+ other.0)
            }
        }

        impl std::ops::$assign for $name {
            #[inline]
            fn $assign_method(&mut self, other: Self) {
                *self = std::ops::$trait::$method(*self, other);
            }
        }
    };
}

macro_rules! radixes {
    ($name:ident, $($trait:ident)*) => {$(
        impl std::fmt::$trait for $name {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::$trait::fmt(&self.0, f)
            }
        }
    )*};
}

pub(crate) use {flags, operator, radixes};
