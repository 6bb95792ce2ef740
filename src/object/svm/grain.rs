//! The three grains of [`Svm`](crate::Svm), as types.

use crate::values::{MemFlags, SvmCapabilities};

pub(crate) mod private {
    pub trait Sealed {
        const CAPABILITY: super::SvmCapabilities;
        const FLAGS: super::MemFlags;
    }
}

/// How the host reaches an [`Svm`](crate::Svm): [`Coarse`], [`Fine`] or [`FineAtomic`].
pub trait Grain: private::Sealed + 'static {}

/// A [`Grain`] that the host reaches without mapping.
pub trait FineGrain: Grain {}

macro_rules! grains {
    ($($(#[$doc:meta])* $name:ident: $($capability:ident)|+, $($flag:ident)|*;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {}

        impl Grain for $name {}

        impl private::Sealed for $name {
            const CAPABILITY: SvmCapabilities =
                SvmCapabilities::empty()$(.union(SvmCapabilities::$capability))+;
            const FLAGS: MemFlags = MemFlags::empty()$(.union(MemFlags::$flag))*;
        }
    )*};
}

grains! {
    /// The host maps the memory to touch it.
    Coarse: COARSE_GRAIN_BUFFER,;
    /// The host uses the memory like a `Vec`.
    Fine: FINE_GRAIN_BUFFER, SVM_FINE_GRAIN_BUFFER;
    /// Like [`Fine`], and atomics on it work between devices and the host.
    FineAtomic: FINE_GRAIN_BUFFER | ATOMICS, SVM_FINE_GRAIN_BUFFER | SVM_ATOMICS;
}

impl FineGrain for Fine {}
impl FineGrain for FineAtomic {}
