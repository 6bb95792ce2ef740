//! The types that manage ownership of OpenCL objects: [`Wrapper`], [`ClObject`] and the non-owning
//! ids.
//!
//! Each object, such as a [`Context`], is a `Wrapper` around its id, such as a
//! [`ContextId`]. An id can be compared, hashed and passed to C, but it does not keep its object
//! alive.

mod counting;
mod device_counting;
mod ids;
pub(crate) mod objects;
mod records;
mod wrapper;

pub(crate) use counting::ANY_FOREIGN_QUEUE;
pub(crate) use objects::*;

pub use ids::{
    ContextId, DeviceId, EventId, KernelId, MemoryId, PlatformId, ProgramId, QueueId, SamplerId,
};
#[cfg(any(feature = "cache", feature = "macros"))]
pub(crate) use records::ProgramParts;
pub(crate) use records::{ContextParts, SpareQueue};
pub use wrapper::{ClObject, Wrapper};
