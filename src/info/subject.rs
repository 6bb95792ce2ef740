//! What a getter is asked about, where that is not simply an object.
//!
//! These appear in bounds and in [`param_traits!`](crate::param_traits), never as values.

use super::param::{Sealed, Subject};
use crate::handle::objects;

macro_rules! subject {
    ($subject:ty = $getter:ident) => {
        impl Sealed for $subject {}

        impl Subject for $subject {
            const GETTER: &'static str = stringify!($getter);
        }
    };
}

macro_rules! markers {
    ($($(#[$doc:meta])* $name:ident = $getter:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Debug)]
        pub enum $name {}

        subject!($name = $getter);
    )*};
}

subject!(objects::Platform = clGetPlatformInfo);
subject!(objects::Device = clGetDeviceInfo);
subject!(objects::Context = clGetContextInfo);
subject!(objects::CommandQueue = clGetCommandQueueInfo);
subject!(objects::Memory = clGetMemObjectInfo);
subject!(objects::Sampler = clGetSamplerInfo);
subject!(objects::Program = clGetProgramInfo);
subject!(objects::Kernel = clGetKernelInfo);
subject!(objects::Event = clGetEventInfo);

markers! {
    /// An image.
    Image = clGetImageInfo,
    /// A pipe.
    Pipe = clGetPipeInfo,
    /// A program's build on one device.
    ProgramBuild = clGetProgramBuildInfo,
    /// One parameter of a kernel.
    KernelArg = clGetKernelArgInfo,
    /// A kernel's work-groups on one device.
    KernelWorkGroup = clGetKernelWorkGroupInfo,
    /// A kernel's sub-groups on one device.
    KernelSubGroup = clGetKernelSubGroupInfo,
    /// A command's timestamps, in nanoseconds on the device's clock.
    EventProfiling = clGetEventProfilingInfo,
    /// An image that is an OpenGL texture.
    GlTexture = clGetGLTextureInfo,
    /// An OpenGL context.
    GlContext = clGetGLContextInfoKHR,
    /// A semaphore.
    Semaphore = clGetSemaphoreInfoKHR,
    /// A command buffer.
    CommandBuffer = clGetCommandBufferInfoKHR,
    /// A recorded launch that can be changed.
    MutableCommand = clGetMutableCommandInfoKHR,
    /// An image that has not been created yet.
    ImageRequirements = clGetImageRequirementsInfoEXT,
    /// An allocation of unified shared memory.
    UsmAllocation = clGetMemAllocInfoINTEL,
    /// The ICD loader.
    Loader = clGetICDLoaderInfoOCLICD,
}
