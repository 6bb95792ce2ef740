//! What the loader sees: the one exported OpenCL function, the dispatch table and the extension pointers.

use crate::api::{
    buffer::*, context::*, device::*, event::*, image::*, kernel::*, program::*, queue::*,
};
use crate::api::{sampler::*, svm::*};
use crate::call::lock;
use crate::entry::prelude::*;
use crate::ext::{command_buffer::*, forms::*, semaphore::*, sharing::*, usm::*};
use crate::lean;
use std::env;

/// The functions of `cl_icd_dispatch`, in its order, by name. `_` is one that the driver lacks.
fn dispatch_table() -> Vec<(&'static str, usize)> {
    macro_rules! slot {
        (_) => {
            0
        };
        ($name:ident) => {
            $name::<0> as *const () as usize
        };
    }
    macro_rules! table {
        ($($name:tt)*) => { vec![$((stringify!($name), slot!($name))),*] };
    }
    table! {
        clGetPlatformIDs clGetPlatformInfo clGetDeviceIDs clGetDeviceInfo clCreateContext clCreateContextFromType
        clRetainContext clReleaseContext clGetContextInfo clCreateCommandQueue clRetainCommandQueue
        clReleaseCommandQueue clGetCommandQueueInfo clSetCommandQueueProperty clCreateBuffer clCreateImage2D
        clCreateImage3D clRetainMemObject clReleaseMemObject clGetSupportedImageFormats clGetMemObjectInfo
        clGetImageInfo clCreateSampler clRetainSampler clReleaseSampler clGetSamplerInfo clCreateProgramWithSource
        clCreateProgramWithBinary clRetainProgram clReleaseProgram clBuildProgram clUnloadCompiler clGetProgramInfo
        clGetProgramBuildInfo clCreateKernel clCreateKernelsInProgram clRetainKernel clReleaseKernel clSetKernelArg
        clGetKernelInfo clGetKernelWorkGroupInfo clWaitForEvents clGetEventInfo clRetainEvent clReleaseEvent
        clGetEventProfilingInfo clFlush clFinish clEnqueueReadBuffer clEnqueueWriteBuffer clEnqueueCopyBuffer
        clEnqueueReadImage clEnqueueWriteImage clEnqueueCopyImage clEnqueueCopyImageToBuffer clEnqueueCopyBufferToImage
        clEnqueueMapBuffer clEnqueueMapImage clEnqueueUnmapMemObject clEnqueueNDRangeKernel clEnqueueTask
        clEnqueueNativeKernel clEnqueueMarker clEnqueueWaitForEvents clEnqueueBarrier clGetExtensionFunctionAddress
        clCreateFromGLBuffer clCreateFromGLTexture2D clCreateFromGLTexture3D clCreateFromGLRenderbuffer
        clGetGLObjectInfo clGetGLTextureInfo clEnqueueAcquireGLObjects clEnqueueReleaseGLObjects clGetGLContextInfoKHR
        clGetDeviceIDsFromD3D10KHR clCreateFromD3D10BufferKHR clCreateFromD3D10Texture2DKHR
        clCreateFromD3D10Texture3DKHR clEnqueueAcquireD3D10ObjectsKHR clEnqueueReleaseD3D10ObjectsKHR clSetEventCallback
        clCreateSubBuffer clSetMemObjectDestructorCallback clCreateUserEvent clSetUserEventStatus
        clEnqueueReadBufferRect clEnqueueWriteBufferRect clEnqueueCopyBufferRect clCreateSubDevicesEXT clRetainDeviceEXT
        clReleaseDeviceEXT clCreateEventFromGLsyncKHR clCreateSubDevices clRetainDevice clReleaseDevice clCreateImage
        clCreateProgramWithBuiltInKernels clCompileProgram clLinkProgram clUnloadPlatformCompiler clGetKernelArgInfo
        clEnqueueFillBuffer clEnqueueFillImage clEnqueueMigrateMemObjects clEnqueueMarkerWithWaitList
        clEnqueueBarrierWithWaitList clGetExtensionFunctionAddressForPlatform clCreateFromGLTexture
        clGetDeviceIDsFromD3D11KHR clCreateFromD3D11BufferKHR clCreateFromD3D11Texture2DKHR
        clCreateFromD3D11Texture3DKHR _ clEnqueueAcquireD3D11ObjectsKHR clEnqueueReleaseD3D11ObjectsKHR _ _ _
        clCreateFromEGLImageKHR clEnqueueAcquireEGLObjectsKHR clEnqueueReleaseEGLObjectsKHR clCreateEventFromEGLSyncKHR
        clCreateCommandQueueWithProperties clCreatePipe clGetPipeInfo clSVMAlloc clSVMFree clEnqueueSVMFree
        clEnqueueSVMMemcpy clEnqueueSVMMemFill clEnqueueSVMMap clEnqueueSVMUnmap clCreateSamplerWithProperties
        clSetKernelArgSVMPointer clSetKernelExecInfo clGetKernelSubGroupInfoKHR clCloneKernel clCreateProgramWithIL
        clEnqueueSVMMigrateMem clGetDeviceAndHostTimer clGetHostTimer clGetKernelSubGroupInfo
        clSetDefaultDeviceCommandQueue clSetProgramReleaseCallback clSetProgramSpecializationConstant
        clCreateBufferWithProperties clCreateImageWithProperties clSetContextDestructorCallback
        clGetKernelSuggestedLocalWorkSize
    }
}

/// The current platform's own address for an extension function. Those past the fourth share the dispatch table's.
fn extension_address(d: &State, name: &str) -> usize {
    macro_rules! addresses {
        ($($name:ident)*) => {
            match name {
                _ if d.script.hidden_functions.contains(&name) => return 0,
                $(stringify!($name) => [$name::<1>, $name::<2>, $name::<3>, $name::<4>, $name::<0>].map(|it| it as usize),)*
                _ => return 0,
            }
        };
    }
    let by_platform = addresses! {
        clGetDeviceIDsFromD3D10KHR clCreateFromD3D10BufferKHR clCreateFromD3D10Texture2DKHR
        clCreateFromD3D10Texture3DKHR clEnqueueAcquireD3D10ObjectsKHR clEnqueueReleaseD3D10ObjectsKHR
        clGetDeviceIDsFromD3D11KHR clCreateFromD3D11BufferKHR clCreateFromD3D11Texture2DKHR
        clCreateFromD3D11Texture3DKHR clEnqueueAcquireD3D11ObjectsKHR clEnqueueReleaseD3D11ObjectsKHR
        clCreateFromEGLImageKHR clEnqueueAcquireEGLObjectsKHR clEnqueueReleaseEGLObjectsKHR clCreateEventFromEGLSyncKHR
        clCreateProgramWithILKHR clCreateCommandQueueWithPropertiesKHR clReleaseDeviceEXT clRetainDeviceEXT
        clCreateSubDevicesEXT clGetKernelSubGroupInfoKHR clCreateEventFromGLsyncKHR clGetGLContextInfoKHR
        clCreateFromGLBuffer clCreateFromGLTexture clCreateFromGLRenderbuffer clGetGLObjectInfo clGetGLTextureInfo
        clEnqueueAcquireGLObjects clEnqueueReleaseGLObjects clCreateFromGLTexture2D clCreateFromGLTexture3D
        clHostMemAllocINTEL clDeviceMemAllocINTEL clSharedMemAllocINTEL clMemFreeINTEL clMemBlockingFreeINTEL
        clGetMemAllocInfoINTEL clSetKernelArgMemPointerINTEL clEnqueueMemFillINTEL clEnqueueMemcpyINTEL
        clEnqueueMemAdviseINTEL clEnqueueMigrateMemINTEL clEnqueueMemsetINTEL clGetKernelSuggestedLocalWorkSizeKHR
        clCreateSemaphoreWithPropertiesKHR clEnqueueWaitSemaphoresKHR clEnqueueSignalSemaphoresKHR clGetSemaphoreInfoKHR
        clReleaseSemaphoreKHR clRetainSemaphoreKHR clGetSemaphoreHandleForTypeKHR clReImportSemaphoreSyncFdKHR
        clEnqueueAcquireExternalMemObjectsKHR clEnqueueReleaseExternalMemObjectsKHR clSetKernelArgDevicePointerEXT
        clCreateCommandBufferKHR clFinalizeCommandBufferKHR clRetainCommandBufferKHR clReleaseCommandBufferKHR
        clEnqueueCommandBufferKHR clCommandBarrierWithWaitListKHR clCommandCopyBufferKHR clCommandCopyBufferRectKHR
        clCommandCopyBufferToImageKHR clCommandCopyImageKHR clCommandCopyImageToBufferKHR clCommandFillBufferKHR
        clCommandFillImageKHR clCommandNDRangeKernelKHR clGetCommandBufferInfoKHR clCommandSVMMemcpyKHR
        clCommandSVMMemFillKHR clGetImageRequirementsInfoEXT clUpdateMutableCommandsKHR clGetMutableCommandInfoKHR
    };
    // `clGetExtensionFunctionAddress` names no platform.
    by_platform[d.current.platform.unwrap_or(4).min(4)]
}

entry!(d, clGetExtensionFunctionAddress(func_name: Text) -> usize, |result| result.0, Ok(extension_address(d, &func_name)));

entry!(
    d, clGetExtensionFunctionAddressForPlatform(platform: Platform, func_name: Text) -> usize, |result| result.0,
    Ok(extension_address(d, &func_name))
);

/// The loader's way in. What it asks while it loads the driver is neither counted nor changed by the script.
#[unsafe(export_name = "clGetExtensionFunctionAddress")]
extern "system" fn bootstrap(name: Text) -> usize {
    match &*name.plain() {
        "clIcdGetPlatformIDsKHR" => platforms_for_loader as *const () as usize,
        "clGetPlatformInfo" => platform_info_for_loader as *const () as usize,
        _ => clGetExtensionFunctionAddress::<0>(name),
    }
}

fn start(d: &mut State) {
    let mut table = dispatch_table();
    if env::var("FAKE_DRIVER_LEAN").is_ok_and(|value| value == "1") {
        table
            .iter_mut()
            .for_each(|(name, address)| *address = lean::replacement(name).unwrap_or(*address));
        (d.ledger.spare_words, d.script.forgetful) = (lean::SPARE_WORDS, true);
    }
    let platforms = d.script.platforms.get_or_insert_with(|| {
        let devices = env::var("FAKE_DRIVER_DEVICES")
            .map_or(1, |count| count.parse().expect("FAKE_DRIVER_DEVICES"));
        // A semicolon separates the versions of several platforms.
        let described = env::var("FAKE_DRIVER_VERSION").map_or(vec![Default::default()], |texts| {
            Vec::from_iter(texts.split(';').map(crate::platform::Platform::version))
        });
        described.into_iter().map(|platform| platform.devices(devices)).collect()
    });
    let own = || table.iter().map(|slot| slot.1).collect::<Vec<_>>().leak().as_ptr() as usize;
    let first = own();
    let others = platforms.iter().skip(1).map(|it| if it.of_first_driver { first } else { own() });
    d.ledger.dispatch = [first].into_iter().chain(others).collect();
    create_roots(d);
}

extern "system" fn platforms_for_loader(room: u32, platforms: Out<usize>, count: Out<u32>) -> i32 {
    let mut d = lock();
    if d.ledger.dispatch.is_empty() {
        start(&mut d);
    }
    list_platforms(&d, room, platforms, count).err().unwrap_or(0)
}

extern "system" fn platform_info_for_loader(
    platform: usize,
    id: u32,
    room: usize,
    out: Out<u8>,
    size: Out<usize>,
) -> i32 {
    let query = crate::spec::queries().iter().find(|query| query.id == id);
    let bytes =
        query.and_then(|query| Some(lock()[platform].fact(query.name)?.clone().encode(query)));
    crate::reply::Reply::default()
        .deliver(bytes.ok_or(INVALID_VALUE), room, out, size)
        .err()
        .unwrap_or(0)
}
