//! Khronos' C++ OpenCL bindings for Rust.

#![cfg_attr(docsrs, feature(doc_cfg))]

// Lets the query tables spell their types as users do, which is how the docs then show them.
extern crate self as clhpp;

mod command;
mod defaults;
pub mod engine;
mod error;
#[cfg(feature = "exceptions")]
pub mod exceptions;
pub mod ext;
pub mod handle;
pub mod info;
mod loader;
#[cfg(feature = "macros")]
#[doc(hidden)]
pub mod macro_support;
mod object;
#[cfg_attr(not(feature = "macros"), allow(dead_code))]
mod struct_layout;
mod values;
pub mod vector;

pub use command::functor::KernelFunctor;
pub use command::launch::EnqueueArgs;
pub use command::map::Mapped;
pub use command::pending::Pending;
pub use command::scope::{Scope, scope};
pub use command::slots::Completion;
pub use command::submission::{Blocking, NonBlocking, Scoped, Submission};
pub use command::svm_map::MappedSvm;
pub use command::target::{Enqueue, Target, Transfer};
pub use error::{DeviceReport, Error, ErrorKind, Failed, Result};
pub use handle::objects::{
    CommandQueue, Context, Device, DeviceCommandQueue, Event, Kernel, Memory, Platform, Program,
    Sampler,
};
pub use handle::{ClObject, Wrapper};
pub use loader::start::load_library;
pub use object::arg::{ArgFor, KernelArg, KernelParam, Local, Void};
pub use object::buffer::Buffer;
pub use object::context_builder::ContextBuilder;
pub use object::future::EventFuture;
pub use object::image::{
    Image, Image1D, Image1DArray, Image1DBuffer, Image2D, Image2DArray, Image3D,
};
pub use object::image_kind;
pub use object::memory_builder::{HostMemory, MemoryBuilder};
pub use object::pipe::Pipe;
pub use object::signature::Checked;
pub use object::svm::{Coarse, Fine, FineAtomic, FineGrain, Grain, Svm};
pub use object::user_event::UserEvent;
pub use values::format::{Color, ImageFormat};
pub use values::geometry::{Pitch, RectLayout, Region};
pub use values::names::NameList;
pub use values::partition::Partition;
pub use values::range::NDRange;
pub use values::records::DotProductAcceleration;
pub use values::status::Status;
pub use values::version::{NameVersion, Version, VersionString};
pub use values::{device::*, event::*, memory::*, program::*};
pub use vector::KernelValue;

pub use bytemuck;

#[cfg(feature = "macros")]
#[doc = include_str!("macro_support/derive.md")]
pub use clhpp_macros::KernelValue;
#[cfg(feature = "macros")]
#[doc = include_str!("macro_support/kernels.md")]
pub use clhpp_macros::kernels;

#[doc(hidden)]
pub use paste::paste as __paste;
