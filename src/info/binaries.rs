//! `CL_PROGRAM_BINARIES`, the one query that writes through the pointers in its buffer.

use super::decode::{Decode, Request};
use crate::error::Result;
use crate::loader::reply::{self, Getter, raw_query};
use std::ptr;

/// Reads one binary per device. Whoever asks must keep builds of the program out meanwhile, since
/// they change the sizes.
#[derive(Clone, Copy, Debug)]
pub enum Binaries {}

impl Decode<Vec<Vec<u8>>> for Binaries {
    unsafe fn decode(request: Request<impl Getter>) -> Result<Vec<Vec<u8>>> {
        let words = |query| Request { query, ..request }.list(|word: usize| word);
        let devices = words(raw_query!(clGetProgramInfo, CL_PROGRAM_DEVICES))?;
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
