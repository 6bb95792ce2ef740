//! What each sub-group query takes besides the kernel and the device.

use super::param::Param;
use super::subject::KernelSubGroup;
use super::tables::sub_group::*;
use crate::values::NDRange;

/// A sub-group query, with the type of its input.
pub trait SubGroupParam: Param<KernelSubGroup> {
    /// The input: an [`NDRange`] for a local size, a `usize` for a count, or `()` for none.
    type Input: SubGroupInput;
}

/// The input of a sub-group query. Other crates cannot name it.
pub trait SubGroupInput {
    /// The sizes that the driver gets. Empty if the query takes nothing.
    fn as_sizes(&self) -> &[usize];
}

impl SubGroupInput for NDRange {
    fn as_sizes(&self) -> &[usize] {
        self
    }
}

impl SubGroupInput for usize {
    fn as_sizes(&self) -> &[usize] {
        std::slice::from_ref(self)
    }
}

impl SubGroupInput for () {
    fn as_sizes(&self) -> &[usize] {
        &[]
    }
}

macro_rules! inputs {
    ($($query:ident: $input:ty,)*) => {
        $(impl SubGroupParam for $query {
            type Input = $input;
        })*

        impl SubGroupInfo {
            /// Whether the query needs at least one size.
            pub(crate) fn takes_input(self) -> bool {
                match self {
                    $(Self::$query => size_of::<$input>() > 0,)*
                }
            }
        }
    };
}

inputs! {
    MaxSubGroupSizeForNdrange: NDRange,
    SubGroupCountForNdrange: NDRange,
    LocalSizeForSubGroupCount: usize,
    MaxNumSubGroups: (),
    CompileNumSubGroups: (),
    CompileSubGroupSizeIntel: (),
    MaxSubGroupSizeForNdrangeKhr: NDRange,
    SubGroupCountForNdrangeKhr: NDRange,
}
