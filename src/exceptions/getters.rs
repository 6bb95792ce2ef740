//! The throwing form of every getter. Traits, because an inherent method would shadow a user's own
//! of the same name as soon as any crate turned the feature on.

use super::OrThrow;
use super::private::Sealed;
use crate::handle::objects::*;
use crate::info::{Param, SubGroupParam, subject};
use crate::object::ImageKind;
use crate::{Image, Pipe, ext};
use bytemuck::Pod;

/// `Trait for [generics] Object { name = getter<Bound>(parameters); }`
macro_rules! throwing {
    ($(
        $(#[$cfg:meta])?
        $name:ident for [$($generics:tt)*] $object:ty {
            $($method:ident = $getter:ident<$bound:path>($($parameter:ident: $ty:ty),*);)*
        }
    )*) => {$(
        $(#[$cfg])?
        #[doc = concat!("The getters of `", stringify!($object), "` that throw.")]
        pub trait $name: Sealed {$(
            #[doc = concat!("Works like `", stringify!($getter), "`, but [throws](super::throw) its error.")]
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
    PlatformGetters for [] Platform {
        info = get_info<Param<Platform>>();
    }
    DeviceGetters for [] Device {
        info = get_info<Param<Device>>();
    }
    ContextGetters for [] Context {
        info = get_info<Param<Context>>();
    }
    CommandQueueGetters for [] CommandQueue {
        info = get_info<Param<CommandQueue>>();
    }
    DeviceCommandQueueGetters for [] DeviceCommandQueue {
        info = get_info<Param<CommandQueue>>();
    }
    MemoryGetters for [] Memory {
        info = get_info<Param<Memory>>();
    }
    ImageGetters for [K: ImageKind] Image<K> {
        image_info = get_image_info<Param<subject::Image>>();
    }
    PipeGetters for [T: Pod] Pipe<T> {
        pipe_info = get_pipe_info<Param<subject::Pipe>>();
    }
    SamplerGetters for [] Sampler {
        info = get_info<Param<Sampler>>();
    }
    ProgramGetters for [] Program {
        info = get_info<Param<Program>>();
        build_info = get_build_info<Param<subject::ProgramBuild>>(device: &Device);
    }
    KernelGetters for [] Kernel {
        info = get_info<Param<Kernel>>();
        arg_info = get_arg_info<Param<subject::KernelArg>>(index: u32);
        work_group_info = get_work_group_info<Param<subject::KernelWorkGroup>>(device: &Device);
        sub_group_info = get_sub_group_info<SubGroupParam>(device: &Device, input: P::Input);
    }
    EventGetters for [] Event {
        info = get_info<Param<Event>>();
        profiling_info = get_profiling_info<Param<subject::EventProfiling>>();
    }
    IcdLoaderGetters for [] ext::IcdLoader {
        info = get_info<Param<subject::Loader>>();
    }
    #[cfg(feature = "command-buffer")]
    RecorderGetters for [] ext::command_buffer::Recorder {
        info = get_info<Param<subject::CommandBuffer>>();
    }
    #[cfg(feature = "command-buffer")]
    CommandBufferGetters for [] ext::command_buffer::CommandBuffer {
        info = get_info<Param<subject::CommandBuffer>>();
        command_info =
            get_command_info<Param<subject::MutableCommand>>(launch: &ext::command_buffer::MutableCommand);
    }
    #[cfg(feature = "gl")]
    GlContextGetters for [] ext::gl::GlContext {
        info = get_info<Param<subject::GlContext>>(platform: &Platform);
    }
    #[cfg(feature = "gl")]
    ImageGLGetters for [K: ImageKind] ext::gl::ImageGL<K> {
        texture_info = get_texture_info<Param<subject::GlTexture>>();
    }
    #[cfg(feature = "image-requirements")]
    ImageRequirementsGetters for [] ext::image_requirements::ImageRequirements<'_> {
        info = get_info<Param<subject::ImageRequirements>>();
    }
    #[cfg(feature = "semaphore")]
    SemaphoreGetters for [] ext::semaphore::Semaphore {
        info = get_info<Param<subject::Semaphore>>();
    }
    #[cfg(feature = "usm")]
    UsmGetters for [T: Pod, K: ext::usm::Kind] ext::usm::Usm<T, K> {
        info = get_info<Param<subject::UsmAllocation>>();
    }
}
