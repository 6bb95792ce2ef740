//! Support for OpenCL extensions.
//!
//! The queries of extensions are in [`info`](crate::info) with the core ones, and the types that
//! they return are in this module. Neither needs a feature. The calls of each family of extensions
//! are in a module of their own, behind a feature, and the feature `ext` turns on all of them. If
//! the device lacks an extension, a call returns an [`Unsupported`](crate::ErrorKind::Unsupported)
//! error that names it. [The manual](crate::manual::extensions) has examples.

#[cfg(any(feature = "d3d", feature = "external-memory", feature = "gl"))]
mod acquire;
#[cfg(feature = "command-buffer")]
pub mod command_buffer;
#[cfg(any(feature = "command-buffer", feature = "semaphore"))]
mod counted;
#[cfg(feature = "d3d")]
pub mod d3d;
#[cfg(feature = "device-address")]
pub mod device_address;
#[cfg(feature = "gl")]
pub mod egl;
#[cfg(any(feature = "external-memory", feature = "semaphore"))]
mod external_handle;
#[cfg(feature = "external-memory")]
pub mod external_memory;
#[cfg(feature = "fission")]
pub mod fission;
#[cfg(any(
    feature = "command-buffer",
    feature = "device-address",
    feature = "semaphore",
    feature = "usm"
))]
mod functions;
#[cfg(feature = "gl")]
pub mod gl;
mod icd_loader;
#[cfg(feature = "image-requirements")]
pub mod image_requirements;
#[cfg(feature = "semaphore")]
pub mod semaphore;
#[cfg(any(feature = "d3d", feature = "gl"))]
mod sharing;
#[cfg(feature = "usm")]
pub mod usm;
mod values;

pub use crate::values::ext::*;
#[cfg(any(feature = "d3d", feature = "external-memory", feature = "gl"))]
pub use acquire::Acquired;
#[cfg(any(feature = "external-memory", feature = "semaphore"))]
pub use external_handle::ExternalHandle;
pub use icd_loader::IcdLoader;
pub use values::{CommandBufferFlags, GlObjectType};
