//! The types that manage ownership of OpenCL objects: [`Wrapper`], [`ClObject`] and the non-owning
//! ids.
//!
//! Each object, such as a [`Context`], is a `Wrapper` around its id, such as a
//! [`ContextId`]. An id can be compared, hashed and passed to C, but it does not keep its object
//! alive.

mod device_counting;
mod ids;
pub(crate) mod objects;
mod wrapper;

pub(crate) use objects::*;

#[cfg(any(feature = "cache", feature = "macros"))]
pub(crate) use ids::ProgramParts;
pub use ids::{
    ContextId, DeviceId, EventId, KernelId, MemoryId, PlatformId, ProgramId, QueueId, SamplerId,
};
pub(crate) use ids::{ContextParts, SpareQueue};
pub use wrapper::{ClObject, Wrapper};
