//! Khronos' C++ OpenCL bindings, `opencl.hpp`, for Rust: the same objects at the same cost, with
//! queries and kernel arguments checked at compile time. OpenCL is opened at run time, so building
//! needs no SDK.
//!
//! ```
//! use clhpp::info::device;
//! use clhpp::{Buffer, CommandQueue, Context, Device, EnqueueArgs, KernelFunctor, Program};
//!
//! println!("running on {}", Device::get_default()?.get_info::<device::Name>()?);
//! let (context, queue) = (Context::get_default()?, CommandQueue::get_default()?);
//!
//! let source = "kernel void scale(global float *x, float by) { x[get_global_id(0)] *= by; }";
//! let program = Program::from_source(context, source)?;
//! program.build("")?;
//! let scale = KernelFunctor::<(Buffer<f32>, f32)>::new(&program, "scale")?;
//!
//! let x = Buffer::from_slice(context, &[1.0, 2.0])?;
//! // SAFETY: there is one element for each work-item.
//! unsafe { scale.call(EnqueueArgs::new(queue, x.len()), (&x, 3.0)) }?;
//! assert_eq!(x.read_to_vec(queue)?, [3.0, 6.0]);
//! # Ok::<(), clhpp::Error>(())
//! ```
//!
//! Search these docs by a C name, such as [`clEnqueueFillBuffer`] or `CL_DEVICE_NAME`, to find its
//! Rust form. The manual is the folder `docs` of the package.
//!
//! | To | See |
//! |---|---|
//! | Find a device | [`Platform`], [`Device`], [`engine::DeviceSelector`] |
//! | Getter an object about itself | [`info`] |
//! | Send commands, with wait lists and events | [`CommandQueue`], [`Submission`], [`Event`] |
//! | Hold data | [`Buffer`], [`Image`], [`Svm`], [`Pipe`], [`vector`] |
//! | Transfer without blocking | [`scope`], [`Pending`] |
//! | Build and launch | [`Program`], [`KernelFunctor`], [`Kernel`], and `kernels!` |
//! | Handle failure | [`Error`] |
//! | Use extensions | [`ext`] |
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `macros` | on | `kernels!`, which takes a kernel's signature from its source, and the struct derive |
//! | `cache` | on | `engine::ProgramCache` |
//! | `engine` | on | `engine::{Pinned, BufferPool, Trace}` |
//! | `exceptions` | off | The module `exceptions`, and a throwing form of each getter |
//! | `half` | off | `vector::Half` and its vectors |
//! | `testing` | off | `testing::Machine`, which simulates the devices of a `clinfo` report |
//! | `ext`, or one for each family | off | The calls of extensions |
//!
//! [`clEnqueueFillBuffer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueFillBuffer

#![cfg_attr(docsrs, feature(doc_cfg))]

// Lets the query tables spell their types as users do, which is how the docs then show them.
extern crate self as clhpp;

mod command;
pub mod defaults;
pub mod engine;
mod error;
#[cfg(feature = "exceptions")]
pub mod exceptions;
pub mod ext;
mod faults;
pub mod handle;
pub mod info;
mod loader;
#[cfg(feature = "macros")]
#[doc(hidden)]
pub mod macro_support;
#[cfg(all(doctest, feature = "default", feature = "exceptions", feature = "ext"))]
mod manual;
mod object;
#[cfg(feature = "macros")]
mod safe_launch;
mod state;
#[cfg_attr(not(feature = "macros"), allow(dead_code))]
mod struct_layout;
#[cfg(feature = "testing")]
pub mod testing;
mod values;
pub mod vector;

pub use command::common_args::Completion;
pub use command::functor::KernelFunctor;
pub use command::launch::EnqueueArgs;
pub use command::map::Mapped;
pub use command::pending::{Pending, PendingFuture};
pub use command::scope::{Scope, scope};
pub use command::submission::{Blocking, NonBlocking, Scoped, Submission};
pub use command::svm_map::MappedSvm;
pub use command::target::{Enqueue, Target, Transfer};
pub use command::wait_list::WaitList;
pub use error::{DeviceReport, Error, ErrorKind, Failed, Result};
pub use handle::objects::{
    CommandQueue, Context, Device, DeviceCommandQueue, Event, Kernel, Memory, Platform, Program,
    Sampler,
};
pub use handle::{ClObject, Wrapper};
pub use loader::start::load_library;
pub use object::context::builder::ContextBuilder;
pub use object::event::future::EventFuture;
pub use object::event::user::UserEvent;
pub use object::image::{
    Image, Image1D, Image1DArray, Image1DBuffer, Image2D, Image2DArray, Image3D,
};
pub use object::kernel::any_arg::AnyArg;
pub use object::kernel::arg::{ArgFor, KernelArg, KernelParam, Local, Void};
pub use object::kernel::as_arg::AsArg;
pub use object::kernel::signature::Checked;
pub use object::memory::buffer::Buffer;
pub use object::memory::builder::{HostMemory, MemoryBuilder};
pub use object::memory::pipe::Pipe;
pub use object::queue::hint::QueueHint;
pub use object::svm::Svm;
pub use object::{image::image_kind, svm::grain};
#[cfg(feature = "macros")]
pub use safe_launch::SafeArgFor;
pub use values::format::{Color, ImageFormat};
pub use values::geometry::{Pitch, RectLayout, Region};
pub use values::names::NameList;
pub use values::partition::Partition;
pub use values::range::{IntoNDRange, NDRange};
pub use values::records::DotProductAcceleration;
pub use values::status::Status;
pub use values::version::{NameVersion, Version, VersionString};
pub use values::{device::*, event::*, memory::*, program::*};
pub use vector::KernelValue;

pub use {bitflags, bytemuck};

#[cfg(feature = "macros")]
#[doc = include_str!("macro_support/derive.md")]
pub use clhpp_macros::KernelValue;
#[cfg(feature = "macros")]
#[doc = include_str!("macro_support/kernels.md")]
pub use clhpp_macros::kernels;

#[doc(hidden)]
pub use faults::__ignore_fault;
#[doc(hidden)]
pub use paste::paste as __paste;
