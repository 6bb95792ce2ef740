//! The throwing form of every getter. Traits, because an inherent method would shadow a user's own
//! of the same name as soon as any crate turned the feature on.

use super::OrThrow;
use super::private::Sealed;
use crate::handle::objects::*;
use crate::info::{Param, SubGroupParam, subject};
use crate::object::image::image_kind::ImageKind;
use crate::{Image, Pipe, ext};
use bytemuck::Pod;

/// `Trait for [generics] Object, example "call" { name = getter<Bound>(parameters); }`
macro_rules! throwing {
    ($(
        $(#[$cfg:meta])?
        $name:ident for [$($generics:tt)*] $object:ty, example $example:literal {
            $($method:ident = $getter:ident<$bound:path>($($parameter:ident: $ty:ty),*);)*
        }
    )*) => {$(
        $(#[$cfg])?
        #[doc = concat!("The getters of `", stringify!($object), "` that throw.\n\n```")]
        /// use clhpp::{exceptions::*, info::*};
        ///
        #[doc = concat!("fn show(it: &impl ", stringify!($name), ") {")]
        #[doc = concat!("    println!(\"{:?}\", it.", $example, ");\n}\n```")]
        pub trait $name: Sealed {$(
            #[doc = concat!("`", stringify!($getter), "`, which [throws](super::throw) its error.")]
            #[track_caller]
            fn $method<P: $bound>(&self $(, $parameter: $ty)*) -> P::Value;
        )*}

        $(#[$cfg])?
        impl<$($generics)*> Sealed for $object {}

        $(#[$cfg])?
        impl<$($generics)*> $name for $object {$(
            #[inline]
            fn $method<P: $bound>(&self $(, $parameter: $ty)*) -> P::Value {
                self.$getter::<P>($($parameter),*).or_throw()
            }
        )*}
    )*};
}

throwing! {
    PlatformGetters for [] Platform, example "info::<platform::Name>()" {
        info = get_info<Param<Platform>>();
    }
    DeviceGetters for [] Device, example "info::<device::Name>()" {
        info = get_info<Param<Device>>();
    }
    ContextGetters for [] Context, example "info::<context::Devices>()" {
        info = get_info<Param<Context>>();
    }
    CommandQueueGetters for [] CommandQueue, example "info::<queue::Device>()" {
        info = get_info<Param<CommandQueue>>();
    }
    DeviceCommandQueueGetters for [] DeviceCommandQueue, example "info::<queue::Size>()" {
        info = get_info<Param<CommandQueue>>();
    }
    MemoryGetters for [] Memory, example "info::<mem::Size>()" {
        info = get_info<Param<Memory>>();
    }
    ImageGetters for [K: ImageKind] Image<K>, example "image_info::<image::Width>()" {
        image_info = get_image_info<Param<subject::Image>>();
    }
    PipeGetters for [T: Pod] Pipe<T>, example "pipe_info::<pipe::MaxPackets>()" {
        pipe_info = get_pipe_info<Param<subject::Pipe>>();
    }
    SamplerGetters for [] Sampler, example "info::<sampler::FilterMode>()" {
        info = get_info<Param<Sampler>>();
    }
    ProgramGetters for [] Program, example "info::<program::Source>()" {
        info = get_info<Param<Program>>();
        build_info = get_build_info<Param<subject::ProgramBuild>>(device: &Device);
    }
    KernelGetters for [] Kernel, example "arg_info::<arg::Name>(0)" {
        info = get_info<Param<Kernel>>();
        arg_info = get_arg_info<Param<subject::KernelArg>>(index: u32);
        work_group_info = get_work_group_info<Param<subject::KernelWorkGroup>>(device: &Device);
        sub_group_info = get_sub_group_info<SubGroupParam>(device: &Device, input: P::Input);
    }
    EventGetters for [] Event, example "profiling_info::<profiling::CommandEnd>()" {
        info = get_info<Param<Event>>();
        profiling_info = get_profiling_info<Param<subject::EventProfiling>>();
    }
    IcdLoaderGetters for [] ext::IcdLoader, example "info::<loader::Name>()" {
        info = get_info<Param<subject::Loader>>();
    }
    #[cfg(feature = "command-buffer")]
    RecorderGetters for [] ext::command_buffer::Recorder, example "info::<command_buffer::StateKhr>()" {
        info = get_info<Param<subject::CommandBuffer>>();
    }
    #[cfg(feature = "command-buffer")]
    CommandBufferGetters for [] ext::command_buffer::CommandBuffer,
    example "info::<command_buffer::StateKhr>()" {
        info = get_info<Param<subject::CommandBuffer>>();
        command_info =
            get_command_info<Param<subject::MutableCommand>>(launch: &ext::command_buffer::MutableCommand);
    }
    #[cfg(feature = "gl")]
    GlContextGetters for [] ext::gl::GlContext,
    example "info::<gl_context::DevicesForGlContextKhr>(clhpp::Platform::get_default().or_throw())" {
        info = get_info<Param<subject::GlContext>>(platform: &Platform);
    }
    #[cfg(feature = "gl")]
    ImageGLGetters for [K: ImageKind] ext::gl::ImageGL<K>, example "texture_info::<gl_texture::MipmapLevel>()" {
        texture_info = get_texture_info<Param<subject::GlTexture>>();
    }
    #[cfg(feature = "image-requirements")]
    ImageRequirementsGetters for [] ext::image_requirements::ImageRequirements<'_>,
    example "info::<image_requirements::SizeExt>()" {
        info = get_info<Param<subject::ImageRequirements>>();
    }
    #[cfg(feature = "semaphore")]
    SemaphoreGetters for [] ext::semaphore::Semaphore, example "info::<semaphore::PayloadKhr>()" {
        info = get_info<Param<subject::Semaphore>>();
    }
    #[cfg(feature = "usm")]
    UsmGetters for [T: Pod, K: ext::usm::Kind] ext::usm::Usm<T, K>, example "info::<usm::SizeIntel>()" {
        info = get_info<Param<subject::UsmAllocation>>();
    }
}
