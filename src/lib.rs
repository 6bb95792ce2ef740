//! Khronos' C++ OpenCL bindings, `opencl.hpp`, for Rust. The crate has the same objects at the same
//! cost, checks queries and kernel arguments at compile time, and can launch kernels without
//! `unsafe`. It loads OpenCL at run time, so building needs no SDK.
//!
//! ```
//! #![forbid(unsafe_code)]
//!
//! use clhpp::{Buffer, CommandQueue, Context, EnqueueArgs, engine::DeviceSelector};
//!
//! # #[cfg(feature = "macros")]
//! clhpp::kernels! {
//!     safe mod math = inline "
//!         kernel void scale(global float *x, float by) { x[get_global_id(0)] *= by; }";
//! }
//!
//! # #[cfg(not(feature = "macros"))] fn main() {}
//! # #[cfg(feature = "macros")]
//! fn main() -> clhpp::Result<()> {
//!     let device = DeviceSelector::new().best()?;
//!     let context = Context::from_device(&device)?;
//!     let queue = CommandQueue::new(&context, &device)?;
//!     let kernels = math::Kernels::build(&context)?;
//!
//!     let x = Buffer::from_slice(&context, &[1.0, 2.0])?;
//!     kernels.scale(EnqueueArgs::new(&queue, x.len()), &x, 3.0)?;
//!     assert_eq!(x.read_to_vec(&queue)?, [3.0, 6.0]);
//!
//!     // A third work-item would write past the end of `x`, so this launch is refused.
//!     assert!(kernels.scale(EnqueueArgs::new(&queue, 3), &x, 3.0).is_err());
//!     Ok(())
//! }
//! ```
//!
//! The [guide](manual::guide) explains each step, and is the first page of the [manual]. To find
//! the Rust form of a C function or constant, search these docs for its name, such as
//! [`clEnqueueFillBuffer`] or `CL_DEVICE_NAME`.
//!
//! | To | See |
//! |---|---|
//! | Find a device | [`Platform`], [`Device`], [`engine::DeviceSelector`] |
//! | Query an object's properties | [`info`] |
//! | Send commands, with wait lists and events | [`CommandQueue`], [`Submission`], [`Event`] |
//! | Hold data | [`Buffer`], [`Image`], [`Svm`], [`Pipe`], [`vector`] |
//! | Transfer without blocking | [`scope`], [`Pending`] |
//! | Build and launch kernels | [`kernels!`](manual::kernels), [`EnqueueArgs`], or [`Program`], [`KernelFunctor`] and [`Kernel`] |
//! | Handle failure | [`Error`] |
//! | Use extensions | [`ext`] |
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `macros` | on | `kernels!`, which generates launchers from OpenCL C, and `#[derive(KernelValue)]` |
//! | `cache` | on | `engine::ProgramCache` |
//! | `engine` | on | `engine::{Pinned, Staging, BufferPool, Trace}` |
//! | `exceptions` | off | The module `exceptions`, and a throwing form of each getter |
//! | `half` | off | `vector::Half` and its vectors |
//! | `jit` | off | `SafeProgram`, and `-D` for safe modules: kernels are checked at run time |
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
pub mod handle;
pub mod info;
mod loader;
#[cfg(feature = "macros")]
#[doc(hidden)]
pub mod macro_support;
// The manual's examples use these features, so they run as doctests only with all of them.
#[cfg(all(
    doc,
    any(
        not(doctest),
        all(
            feature = "default",
            feature = "exceptions",
            feature = "ext",
            feature = "jit",
            feature = "testing"
        )
    )
))]
pub mod manual;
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
mod workarounds;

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
#[cfg(feature = "jit")]
pub use safe_launch::program::{SafeKernel, SafeProgram};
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
#[macro_export]
macro_rules! kernels {
    // A procedural macro has no `$crate` of its own.
    ($($modules:tt)*) => { $crate::macro_support::generate_modules! { $crate $($modules)* } };
}

#[doc(hidden)]
pub use paste::paste as __paste;
#[doc(hidden)]
pub use workarounds::table::__ignore_fault;
