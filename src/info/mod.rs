//! Typed queries. Each `clGet*Info` function has a module here, with one marker type for each of
//! its queries.
//!
//! A marker's name is its C name without `CL_` and the family's prefix, so
//! `CL_DEVICE_MAX_COMPUTE_UNITS` is [`device::MaxComputeUnits`]. Searching these docs for the C
//! name finds it.
//!
//! ```
//! use clhpp::{Device, info::device};
//!
//! let device = Device::get_default()?;
//! let name: String = device.get_info::<device::Name>()?;
//! let images: bool = device.get_info::<device::ImageSupport>()?;
//! # Ok::<(), clhpp::Error>(())
//! ```
//!
//! A query that belongs to another kind of object does not compile:
//!
//! ```compile_fail,E0277
//! clhpp::Context::get_default()?.get_info::<clhpp::info::device::Name>()?;
//! # Ok::<(), clhpp::Error>(())
//! ```

mod binaries;
pub mod decode;
mod kernel_names;
pub(crate) mod param;
mod sub_group_input;
pub mod subject;
mod tables;

pub(crate) use param::get;

pub use crate::loader::reply::Query;
pub use crate::values::dynamic::Value;
pub use param::{Param, Subject};
pub(crate) use sub_group_input::SubGroupInput;
pub use sub_group_input::SubGroupParam;
pub use tables::*;
pub use tables::{
    arg::ArgInfo, build::BuildInfo, command_buffer::CommandBufferInfo, context::ContextInfo,
    device::DeviceInfo, event::EventInfo, gl_context::GlContextInfo, gl_texture::GlTextureInfo,
    image::ImageInfo, image_requirements::ImageRequirementsInfo, kernel::KernelInfo,
    loader::LoaderInfo, mem::MemInfo, mutable_command::MutableCommandInfo, pipe::PipeInfo,
    platform::PlatformInfo, profiling::ProfilingInfo, program::ProgramInfo, queue::QueueInfo,
    sampler::SamplerInfo, semaphore::SemaphoreInfo, sub_group::SubGroupInfo, usm::UsmInfo,
    work_group::WorkGroupInfo,
};

/// Returns every query of every `clGet*Info` function.
#[inline]
pub fn all_queries() -> impl Iterator<Item = &'static Query> {
    #[rustfmt::skip]
    let tables = [
        ArgInfo::ROWS, BuildInfo::ROWS, CommandBufferInfo::ROWS, ContextInfo::ROWS, DeviceInfo::ROWS,
        EventInfo::ROWS, GlContextInfo::ROWS, GlTextureInfo::ROWS, ImageInfo::ROWS,
        ImageRequirementsInfo::ROWS, KernelInfo::ROWS, LoaderInfo::ROWS, MemInfo::ROWS,
        MutableCommandInfo::ROWS, PipeInfo::ROWS, PlatformInfo::ROWS, ProfilingInfo::ROWS,
        ProgramInfo::ROWS, QueueInfo::ROWS, SamplerInfo::ROWS, SemaphoreInfo::ROWS,
        SubGroupInfo::ROWS, UsmInfo::ROWS, WorkGroupInfo::ROWS,
    ];
    tables.into_iter().flatten().map(|row| row.query)
}
