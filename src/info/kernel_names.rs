//! The names of kernels, as their sources have them. The printed text of safe kernels adds a prefix.

use super::decode::{Decode, Request};
use crate::error::Result;
use crate::loader::reply::{self, Getter, raw_query};
use crate::values::NameList;
use crate::workarounds::Fault;

/// One name, or a list of them.
#[inline]
fn unprefixed(names: String) -> String {
    #[cfg(feature = "macros")]
    if names.contains(clhpp_check::protocol::KERNEL_PREFIX) {
        let prefix: &str = clhpp_check::protocol::KERNEL_PREFIX;
        let each = names.split_inclusive(';').map(|name| name.strip_prefix(prefix).unwrap_or(name));
        return each.collect();
    }
    names
}

/// Reads the name of one kernel.
#[derive(Clone, Copy, Debug)]
pub enum SourceName {}

impl Decode<String> for SourceName {
    #[inline]
    unsafe fn decode(request: Request<impl Getter>) -> Result<String> {
        // SAFETY: the caller's promise is passed on.
        unsafe { String::decode(request) }.map(unprefixed)
    }
}

/// Counts the kernels before it reads their names, since a driver may crash if there are none.
#[derive(Clone, Copy, Debug)]
pub enum CountedNames {}

impl Decode<NameList> for CountedNames {
    unsafe fn decode(request: Request<impl Getter>) -> Result<NameList> {
        let count = || {
            reply::fixed::<usize>(raw_query!(clGetProgramInfo, CL_PROGRAM_NUM_KERNELS), request.ask)
        };
        if Fault::NamesOfNoKernels.is_in_use() && count()? == 0 {
            return Ok(NameList::default());
        }
        // SAFETY: the caller's promise is passed on.
        unsafe { SourceName::decode(request) }.map(NameList::from)
    }
}
