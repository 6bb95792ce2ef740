//! The build options with which the printed text of safe kernels avoids the faults of compilers.

use super::Fault;
use crate::error::Result;
use crate::handle::{Context, Device};
use crate::info::device;
use crate::safe_launch::options::EVEN_GROUPS;
use crate::values::DeviceType;
use clhpp_check::protocol;

/// The macros of the text's prelude, for faults that drivers have only on a CPU.
const ON_A_CPU: [(Fault, &str); 14] = [
    (Fault::MisalignedLocal, protocol::BYTEWISE_LOCAL),
    (Fault::MisalignedPrivate, protocol::BYTEWISE_PRIVATE),
    (Fault::LoopValuesLost, protocol::SECOND_EXIT),
    (Fault::FenceIsBarrier, protocol::NO_FENCES),
    (Fault::GuardsLost, protocol::LOSES_GUARDS),
    (Fault::KernelsMiscompiled, protocol::HIDE_UNIFORM_LOOPS),
    (Fault::LoopsCutShort, protocol::WATCH_LOOPS),
    (Fault::KernelsMiscompiled, protocol::HIDE_FLOATS),
    (Fault::BarriersMiscompiled, protocol::DECOY_LOOP),
    (Fault::JoinAtBarrier, protocol::JOIN_BEFORE_BARRIERS),
    (Fault::StaleCounters, protocol::HIDE_COUNTERS),
    (Fault::SignedOrder, protocol::HIDE_WIDENING),
    (Fault::IdsMiscompiled, protocol::HIDE_IDS),
    (Fault::InlinedStructs, protocol::NO_INLINING),
];
const ON_ANY_DEVICE: [(Fault, &str); 7] = [
    (Fault::DivisionTraps, protocol::MASK_DIVISORS),
    (Fault::FormatOfAnotherImage, protocol::FORMAT_FROM_HOST),
    (Fault::ConstantTakenAsHalf, protocol::WIDEN_INTEGERS),
    (Fault::CallsMiscompiled, protocol::ALL_INLINED),
    (Fault::CopiesCrash, protocol::DISGUISE_COPIES),
    (Fault::StoreBeforeCopyLost, protocol::BRANCH_BEFORE_COPIES),
    (Fault::PrintfOverflow, protocol::COUNT_PRINTED),
];

/// Whether `fault`, which drivers have only on a CPU, concerns a device of `context`.
pub(crate) fn affects_cpu(fault: Fault, context: &Context) -> Result<bool> {
    let mut has_cpu: bool = false;
    for device in context.devices()? {
        has_cpu |= device.get_info::<device::Type>()?.contains(DeviceType::CPU);
    }
    Ok(has_cpu && fault.affects(context)?)
}

fn lacks_generic_pointers(device: &Device) -> bool {
    matches!(device.get_info::<device::GenericAddressSpaceSupport>(), Ok(false))
}

fn has_only_even_groups(device: &Device) -> bool {
    matches!(device.get_info::<device::NonUniformWorkGroupSupport>(), Ok(false))
}

/// What the driver of `context` gets in place of `options`.
pub(crate) fn options_for(context: &Context, mut options: String) -> Result<String> {
    for (macros, needs_cpu) in [(&ON_A_CPU[..], true), (&ON_ANY_DEVICE[..], false)] {
        for &(fault, name) in macros {
            if fault.affects(context)? && (!needs_cpu || affects_cpu(fault, context)?) {
                options = format!("-D{name} {options}").trim_end().into();
            }
        }
    }
    // Without its optimiser, such a driver keeps every temporary value of the checks on its stack.
    if affects_cpu(Fault::KernelsMiscompiled, context)? {
        options = options.replace("-cl-opt-disable", "");
    }
    // The checks use generic pointers in OpenCL C 2.0, which a CPU's driver may take and then crash on.
    if options.contains("-cl-std=CL2.0")
        && affects_cpu(Fault::GuardsLost, context)?
        && context.devices()?.iter().any(lacks_generic_pointers)
    {
        options = options.replace("-cl-std=CL2.0", "-cl-std=CL3.0");
    }
    // NVIDIA's driver refuses this option, which a device that has no uneven groups does not need.
    if options.contains(EVEN_GROUPS) && context.devices()?.iter().all(has_only_even_groups) {
        options = options.replace(EVEN_GROUPS, "");
    }
    Ok(options)
}
