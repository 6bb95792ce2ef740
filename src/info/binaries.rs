//! `CL_PROGRAM_BINARIES`, the one query that writes through the pointers in its buffer.

use super::decode::{Decode, Request};
use crate::error::{Result, ensure};
use crate::loader::api;
use crate::loader::call::Raw;
use crate::loader::gate::RawPlatform;
use crate::loader::reply::{self, Getter, getter, raw_query};
use crate::values::wire::name_bytes;
use std::ptr;

/// Reads one binary per device. Whoever asks must keep builds of the program out meanwhile, since
/// they change the sizes.
#[derive(Clone, Copy, Debug)]
pub enum Binaries {}

impl Decode<Vec<Vec<u8>>> for Binaries {
    unsafe fn decode(request: Request<impl Getter>) -> Result<Vec<Vec<u8>>> {
        let words = |query| Request { query, ..request }.list(|word: usize| word);
        let devices = words(raw_query!(clGetProgramInfo, CL_PROGRAM_DEVICES))?;
        let devices: Vec<Raw> = devices.into_iter().map(ptr::with_exposed_provenance_mut).collect();
        // SAFETY: the object is a live program, and these are its devices.
        unsafe { ensure_built(request.object, &devices) }?;

        let sizes = words(raw_query!(clGetProgramInfo, CL_PROGRAM_BINARY_SIZES))?;
        if sizes.len() != devices.len() {
            return Err(request.query.bad_reply(format_args!("without one size for each device")));
        }
        let allocate = |size| reply::zeroed::<u8>(request.query, size);
        let mut binaries = sizes.into_iter().map(allocate).collect::<Result<Vec<_>>>()?;
        let mut pointers: Vec<*mut u8> = binaries
            .iter_mut()
            .map(|binary| if binary.is_empty() { ptr::null_mut() } else { binary.as_mut_ptr() })
            .collect();
        let size = size_of_val(&*pointers);
        match (request.ask)(request.query.id(), size, pointers.as_mut_ptr().cast(), ptr::null_mut())
        {
            0 => Ok(binaries),
            status => Err(request.query.failed(status)),
        }
    }
}

/// rusticl aborts when asked for the binary of a device that has none.
///
/// # Safety
/// `program` must be alive, and `devices` its devices.
unsafe fn ensure_built(program: Raw, devices: &[Raw]) -> Result<()> {
    let mut built = 0;
    for &device in devices.iter().filter(|device| !device.is_null()) {
        // SAFETY: both objects are alive.
        let ask = unsafe { getter!(api::clGetProgramBuildInfo(), program, device) };
        let status = raw_query!(clGetProgramBuildInfo, CL_PROGRAM_BUILD_STATUS);
        built += usize::from(reply::fixed::<i32>(status, ask)? == opencl_sys::CL_BUILD_SUCCESS);
    }
    ensure!(built > 0, InvalidInput, "CL_PROGRAM_BINARIES needs a program that has been built");
    if built < devices.len() {
        // SAFETY: the device is alive, and platforms stay valid.
        let ask = unsafe {
            let platform = RawPlatform::of_device(devices[0])?.as_non_null().as_ptr();
            getter!(api::clGetPlatformInfo(), platform)
        };
        let name = raw_query!(clGetPlatformInfo, CL_PLATFORM_NAME);
        ensure!(
            !reply::variable::<32, _>(name, ask, 1, |name| Ok(name_bytes(name) == b"rusticl"))?,
            Unsupported,
            "on rusticl, CL_PROGRAM_BINARIES needs a program that is built for every device"
        );
    }
    Ok(())
}
