//! What the devices of a context allow one kernel, and the work-groups that a launch may get.

use crate::command::Grid;
use crate::error::{Result, ensure, error};
use crate::handle::{Context, Kernel};
use crate::info::{device, work_group};
use crate::values::{DeviceType, padded};
use crate::workarounds::Fault;
use crate::workarounds::printed_text::affects_cpu;
use clhpp_check::{Check, Passing};

/// The largest work-group that a launch chooses in the driver's place.
const CHOSEN_GROUP: usize = 256;

/// llvmpipe nests 80 branches, and the checks of an access may take a few.
const SHALLOW_BRANCHES: usize = 76;

/// Each is the strictest among the devices, so that a launch need not ask its queue for one.
#[derive(Debug)]
pub(super) struct Limits {
    size_max: usize,
    /// The largest work-group that any of them may choose.
    group_size: usize,
    /// The largest work-group whose private memory fits.
    private_group_size: usize,
    /// The largest sizes that all of them take, for each axis and in all.
    common_sizes: ([usize; 3], usize),
    /// From `reqd_work_group_size`.
    required_size: Option<[usize; 3]>,
    pub local_bytes: u64,
    /// The size of the kernel's own `local` variables.
    pub own_local_bytes: u64,
    pub constant_bytes: u64,
    /// The alignment of memory that the driver allocates.
    pub align: usize,
    pub keeps_guards: bool,
    /// Whether only the checked form would notice that the driver has cut a loop short.
    pub must_check: bool,
    /// Whether the driver would abort on a work-group of one work-item.
    needs_company: bool,
    /// Whether the driver must not get a work-group of several work-items that is one wide.
    pub needs_width: bool,
    /// The fault for which the driver would run the kernel wrongly, and what in the kernel meets it.
    wrong: Option<(Fault, &'static str)>,
}

/// The work-items of a launch, in three dimensions.
#[derive(Debug)]
pub(super) struct Space {
    pub dimensions: usize,
    pub offset: [usize; 3],
    pub global: [usize; 3],
    pub least_local: [usize; 3],
    pub most_local: [usize; 3],
}

/// The stack of a thread that a driver starts. No query gives it. With glibc it is the limit of the
/// main thread's stack, or 2 MiB if there is no limit.
fn thread_stack_bytes() -> u64 {
    #[cfg(unix)]
    {
        let (mut attributes, mut bytes) = (std::mem::MaybeUninit::uninit(), 0);
        // SAFETY: the attributes are used only between their creation and their end.
        unsafe {
            if libc::pthread_attr_init(attributes.as_mut_ptr()) == 0 {
                libc::pthread_attr_getstacksize(attributes.as_ptr(), &mut bytes);
                libc::pthread_attr_destroy(attributes.as_mut_ptr());
            }
        }
        if bytes > 0 {
            // Some drivers choose their own size, so a raised limit does not count.
            return bytes.min(8 << 20) as u64;
        }
    }
    // Intel's runtime, the usual one on Windows, gives its threads this much.
    4 << 20
}

impl Limits {
    /// `kernel` has no argument set yet.
    pub fn new(context: &Context, kernel: &Kernel, check: &Check) -> Result<Self> {
        let lost_guards: Fault =
            if check.is_straight { Fault::StraightGuardsLost } else { Fault::GuardsLost };
        let mut limits = Self {
            size_max: usize::MAX,
            group_size: 1,
            private_group_size: usize::MAX,
            common_sizes: ([CHOSEN_GROUP; 3], CHOSEN_GROUP),
            required_size: None,
            local_bytes: u64::MAX,
            own_local_bytes: check.local_bytes,
            constant_bytes: u64::MAX,
            align: usize::MAX,
            keeps_guards: !affects_cpu(lost_guards, context)?,
            must_check: check.has_loops && affects_cpu(Fault::LoopsCutShort, context)?,
            needs_width: affects_cpu(Fault::FirstItemRunsTwice, context)?,
            wrong: None,
            needs_company: check.shares_values && affects_cpu(Fault::LoneCollective, context)?,
        };
        for (is_exposed, fault, cause) in [
            (check.copies_askew, Fault::MisalignedPrivate, "has such a copy or array"),
            (check.branch_depth > SHALLOW_BRANCHES, Fault::DeepBranchesLost, "may have one"),
        ] {
            if is_exposed && affects_cpu(fault, context)? {
                limits.wrong = Some((fault, cause));
            }
        }
        let constants =
            check.parameters.iter().filter(|it| it.passing == Passing::Constant).count();
        for device in context.devices()? {
            if device.get_info::<device::AddressBits>()? < 64 {
                limits.size_max = u32::MAX as usize;
            }
            if device.get_info::<device::Type>()?.contains(DeviceType::CPU) {
                // A work-group runs on one thread. Half of its stack is left for the driver and for spills.
                let items: u64 = thread_stack_bytes() / 2 / check.private_bytes.max(1);
                limits.private_group_size = items as usize;
            }
            let (sizes, total) = &mut limits.common_sizes;
            *total = kernel.get_work_group_info::<work_group::WorkGroupSize>(&device)?.min(*total);
            for (size, most) in sizes.iter_mut().zip(device.get_info::<device::MaxWorkItemSizes>()?)
            {
                *size = most.min(*size);
            }
            let required =
                kernel.get_work_group_info::<work_group::CompileWorkGroupSize>(&device)?;
            limits.required_size =
                limits.required_size.or(Some(required).filter(|it| !it.contains(&0)));
            let own = kernel.get_work_group_info::<work_group::LocalMemSize>(&device)?;
            limits.own_local_bytes = limits.own_local_bytes.max(own);
            limits.group_size =
                limits.group_size.max(device.get_info::<device::MaxWorkGroupSize>()?);
            limits.local_bytes = limits.local_bytes.min(device.get_info::<device::LocalMemSize>()?);
            limits.constant_bytes =
                limits.constant_bytes.min(device.get_info::<device::MaxConstantBufferSize>()?);
            limits.align =
                limits.align.min(device.get_info::<device::MemBaseAddrAlign>()? as usize / 8);
            let most = device.get_info::<device::MaxConstantArgs>()?;
            ensure!(
                constants <= most as usize,
                Unsupported,
                "kernel `{}` has {constants} `constant` parameters, but the device allows {most}",
                check.kernel
            );
        }
        Ok(limits)
    }

    /// Checks a range that has work-items, and fills in a local size if the driver must not choose one.
    #[inline(always)]
    pub fn space(&self, check: &Check, grid: &mut Grid) -> Result<Space> {
        let (kernel, global, most) = (&check.kernel, grid.global.sizes(), self.private_group_size);
        let offset = if let Some(offset) = grid.offset { padded(&offset, 0) } else { [0; 3] };
        if let Some(required) = self.required_size {
            let local = grid.local.get_or_insert(grid.global.with_sizes(required)).sizes();
            ensure!(
                local == required,
                InvalidInput,
                "kernel `{kernel}` requires the local size {required:?}, not {local:?}"
            );
        }
        if most < self.group_size {
            let items = |sizes: [usize; 3]| sizes.into_iter().fold(1, usize::saturating_mul);
            if grid.local.is_none() && items(global) > most {
                grid.local = Some(grid.global.with_sizes(self.choose_group(global)));
            }
            let items: usize = items(grid.local.unwrap_or(grid.global).sizes());
            ensure!(
                items <= most,
                InvalidInput,
                "kernel `{kernel}` has {} bytes of private memory, so on a CPU it needs a local size of at most \
                 {most} work-items, not {items}",
                check.private_bytes
            );
        }
        if let Some((fault, cause)) = self.wrong {
            let why: &str = fault.sentence();
            return Err(error!(
                Unsupported,
                "this version of the driver {why}; kernel `{kernel}` {cause}"
            ));
        }
        if self.needs_width && grid.local.is_none() && grid.global.len() > 1 {
            grid.local = Some(grid.global.with_sizes(self.choose_wide_group(global)));
        }
        if self.needs_company {
            let chosen = || grid.global.with_sizes(self.choose_group(global));
            ensure!(
                grid.local.get_or_insert_with(chosen).sizes() != [1; 3],
                Unsupported,
                "this version of the driver {}",
                Fault::LoneCollective.sentence()
            );
        }
        let (least_local, mut most_local) = match grid.local {
            Some(local) => (local.sizes(), local.sizes()),
            None => ([1; 3], global),
        };
        let mut axis: usize = 0;
        while axis < 3 {
            let (first, size, local) = (offset[axis], global[axis], least_local[axis]);
            ensure!(
                size <= self.size_max && first <= self.size_max - size,
                InvalidInput,
                "kernel `{kernel}` was given {size} work-items from {first} on, which the device's `size_t` \
                 cannot count"
            );
            ensure!(
                local == 1 || size % local == 0,
                InvalidInput,
                "kernel `{kernel}` was given the global size {size}, which the local size {local} does not \
                 divide; {} would fit",
                size.checked_next_multiple_of(local).unwrap_or(size / local * local)
            );
            if local == 1 && most_local[axis] > self.group_size {
                most_local[axis] = self.group_size;
            }
            axis += 1;
        }
        Ok(Space { dimensions: grid.global.len(), offset, global, least_local, most_local })
    }

    /// A whole row, if the first size has no small divisor, since a column would stride through memory.
    fn choose_wide_group(&self, global: [usize; 3]) -> [usize; 3] {
        let fits: bool = (2..=self.group_size.min(self.private_group_size)).contains(&global[0]);
        match self.choose_group(global) {
            [1, ..] if fits => [global[0], 1, 1],
            group => group,
        }
    }

    /// Local sizes that divide `global`, and whose private memory fits if any does.
    fn choose_group(&self, global: [usize; 3]) -> [usize; 3] {
        let (sizes, total) = self.common_sizes;
        let mut room: usize = total.min(self.private_group_size);
        std::array::from_fn(|axis| {
            let divides = |size: &usize| global[axis].is_multiple_of(*size);
            let size: usize = (1..=room.min(sizes[axis])).rfind(divides).unwrap_or(1);
            room /= size;
            size
        })
    }
}
