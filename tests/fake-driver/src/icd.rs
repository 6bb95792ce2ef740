//! What the loader sees: the one exported OpenCL function, the dispatch table and the extension pointers.

use crate::api::{
    buffer::*, context::*, device::*, event::*, image::*, kernel::*, program::*, queue::*,
};
use crate::api::{sampler::*, svm::*};
use crate::call::lock;
use crate::entry::prelude::*;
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
        clEnqueueNativeKernel clEnqueueMarker clEnqueueWaitForEvents clEnqueueBarrier clGetExtensionFunctionAddress _ _
        _ _ _ _ _ _ _ _ _ _ _ _ _ clSetEventCallback clCreateSubBuffer clSetMemObjectDestructorCallback
        clCreateUserEvent clSetUserEventStatus clEnqueueReadBufferRect clEnqueueWriteBufferRect clEnqueueCopyBufferRect
        _ _ _ _ clCreateSubDevices clRetainDevice clReleaseDevice clCreateImage clCreateProgramWithBuiltInKernels
        clCompileProgram clLinkProgram clUnloadPlatformCompiler clGetKernelArgInfo clEnqueueFillBuffer
        clEnqueueFillImage clEnqueueMigrateMemObjects clEnqueueMarkerWithWaitList clEnqueueBarrierWithWaitList
        clGetExtensionFunctionAddressForPlatform _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ clCreateCommandQueueWithProperties
        clCreatePipe clGetPipeInfo clSVMAlloc clSVMFree clEnqueueSVMFree clEnqueueSVMMemcpy clEnqueueSVMMemFill
        clEnqueueSVMMap clEnqueueSVMUnmap clCreateSamplerWithProperties clSetKernelArgSVMPointer clSetKernelExecInfo _
        clCloneKernel clCreateProgramWithIL clEnqueueSVMMigrateMem clGetDeviceAndHostTimer clGetHostTimer
        clGetKernelSubGroupInfo clSetDefaultDeviceCommandQueue clSetProgramReleaseCallback
        clSetProgramSpecializationConstant clCreateBufferWithProperties clCreateImageWithProperties
        clSetContextDestructorCallback clGetKernelSuggestedLocalWorkSize
    }
}

fn extension_address(_: &State, _: &str) -> usize {
    0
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
    let table = dispatch_table();
    d.ledger.dispatch =
        table.iter().map(|slot| slot.1).collect::<Vec<_>>().leak().as_ptr() as usize;
    d.script.platforms.get_or_insert_with(|| {
        let platform =
            env::var("FAKE_DRIVER_VERSION").map(|text| crate::platform::Platform::version(&text));
        let devices = env::var("FAKE_DRIVER_DEVICES")
            .map_or(1, |count| count.parse().expect("FAKE_DRIVER_DEVICES"));
        vec![platform.unwrap_or_default().devices(devices)]
    });
    create_roots(d);
}

extern "system" fn platforms_for_loader(room: u32, platforms: Out<usize>, count: Out<u32>) -> i32 {
    let mut d = lock();
    if d.ledger.dispatch == 0 {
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
