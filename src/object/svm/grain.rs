//! The three granularities of [`Svm`](crate::Svm), as types.

use crate::values::{MemFlags, SvmCapabilities};

pub(crate) mod private {
    pub trait Sealed {
        const CAPABILITY: super::SvmCapabilities;
        const FLAGS: super::MemFlags;
    }
}

/// The granularity of an [`Svm`](crate::Svm), which decides how the host accesses it: [`Coarse`],
/// [`Fine`] or [`FineAtomic`].
pub trait Grain: private::Sealed + 'static {}

/// A [`Grain`] that the host can access without mapping it.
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
    /// Coarse-grained SVM, which the host must map before it accesses the memory.
    Coarse: COARSE_GRAIN_BUFFER,;
    /// Fine-grained SVM, which the host uses like a `Vec`.
    Fine: FINE_GRAIN_BUFFER, SVM_FINE_GRAIN_BUFFER;
    /// Fine-grained SVM whose atomic operations also work between devices and the host.
    FineAtomic: FINE_GRAIN_BUFFER | ATOMICS, SVM_FINE_GRAIN_BUFFER | SVM_ATOMICS;
}

impl FineGrain for Fine {}
impl FineGrain for FineAtomic {}
