//! `CL_PROGRAM_KERNEL_NAMES`, on which a driver may crash if the program has no kernel.

use super::decode::{Decode, Request};
use crate::error::Result;
use crate::loader::reply::{self, Getter, raw_query};
use crate::values::NameList;
use crate::workarounds::Fault;

/// Counts the kernels before it reads their names.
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
        unsafe { NameList::decode(request) }
    }
}
