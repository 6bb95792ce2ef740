//! A kernel that is launched only when its check passes.

use super::argument::{Argument, Kind};
use super::check::{Machine, Space};
use super::description::Check;
use super::limits::Limits;
use crate::command::Grid;
use crate::error::{Error, Result, ensure, error};
use crate::handle::{CommandQueue, Kernel};
use crate::loader::lock;
use crate::object::InContext;
use crate::object::kernel::arg::ArgSlot;
use crate::object::memory::rights::Rights;
use crate::state::table;
use crate::values::padded;
use crate::{Enqueue, EnqueueArgs, KernelArg, Program, Status, Target};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

/// Drivers start each block of local memory at a multiple of the widest type's size, at most.
const LOCAL_ALIGN: u64 = 128;

/// Whether a built program lacks the kernel, on all its devices or on some. To rusticl, a program
/// that has no kernel at all has no executable.
#[inline]
pub(crate) fn is_absent(error: &Error) -> bool {
    matches!(
        error.status(),
        Some(
            Status::INVALID_KERNEL_NAME
                | Status::INVALID_KERNEL_DEFINITION
                | Status::INVALID_PROGRAM_EXECUTABLE
        )
    )
}

/// A kernel of a safe module.
#[derive(Debug)]
pub struct ProvedKernel {
    /// A kernel has one set of arguments, so it is held from setting them until the launch.
    /// With it come the inputs with which its check last passed.
    kernel: Mutex<(Kernel, Vec<i128>)>,
    context: usize,
    /// The context again if the kernel asks no more than any buffer and device of it gives, and otherwise
    /// no context's address. Most launches then need only compare addresses.
    known_context: usize,
    limits: Limits,
}

static_assertions::assert_impl_all!(ProvedKernel: Send, Sync);

impl ProvedKernel {
    /// The kernel of each check, where the build has it. There are `N` checks.
    pub fn all<const N: usize>(
        program: &Program,
        checks: &[Check],
    ) -> Result<Box<[Option<Self>; N]>> {
        let kernels = checks.iter().map(|check| match Kernel::new(program, check.kernel) {
            Err(error) if check.is_optional && is_absent(&error) => Ok(None),
            kernel => Self::new(kernel?, check).map(Some),
        });
        Ok(kernels
            .collect::<Result<Vec<_>>>()?
            .try_into()
            .expect("there is a check for each launcher"))
    }

    /// Takes a kernel that has no argument set yet.
    #[inline]
    pub fn new(kernel: Kernel, check: &Check) -> Result<Self> {
        let context = kernel.context()?;
        let limits = Limits::new(&context, &kernel, check)?;
        let context = context.as_raw().addr();
        let is_modest = limits.own_local_bytes <= limits.local_bytes
            && check.uses.iter().all(|used| used.align <= limits.align.min(Rights::ALIGN));
        Ok(Self {
            kernel: Mutex::new((kernel, Vec::with_capacity(check.inputs + 1))),
            context,
            known_context: if is_modest { context } else { usize::MAX },
            limits,
        })
    }

    /// Launches the kernel, unless that could be unsafe. `REGISTERS` is what `check` needs, and `run`
    /// runs all its operations.
    ///
    /// # Safety
    /// `check` must be what the macro worked out for this kernel, from the text and with the options
    /// that it was built with. `arguments` must have the kinds and the sizes of its parameters.
    #[inline(always)]
    pub unsafe fn launch<'a, const REGISTERS: usize, Q: Enqueue>(
        &self,
        check: &Check,
        mut range: EnqueueArgs<Q>,
        arguments: impl AsRef<[Argument<'a>]> + Copy,
        run: impl FnOnce(&mut Machine<'_>) -> Option<()>,
    ) -> Result<Q::Output> {
        let (kernel, passed) = &mut *lock(&self.kernel);
        self.admit::<REGISTERS>(
            check,
            range.queue.queue(),
            &mut range.grid,
            arguments,
            passed,
            run,
        )?;
        // SAFETY: the arguments fit the parameters, share the kernel's context and are borrowed across
        // the launch. None is memory that Rust can see. The check shows that the kernel stays in bounds.
        unsafe {
            each(
                arguments.as_ref(),
                #[cfg_attr(not(debug_assertions), inline(always))]
                |index, argument| {
                    ArgSlot { kernel, index: index as u32 }.set(argument.for_driver())
                },
            )?;
            kernel.launch(range)
        }
    }

    /// Launches a kernel that is `unchecked`.
    ///
    /// # Safety
    /// As for [`Kernel::launch`], and the arguments must fit the kernel's parameters.
    #[inline(always)]
    pub unsafe fn launch_unchecked<Q: Target>(
        &self,
        range: EnqueueArgs<Q>,
        arguments: impl KernelArg,
    ) -> Result<Q::Output> {
        let (kernel, _) = &*lock(&self.kernel);
        // SAFETY: the arguments are borrowed across the launch, and the caller guarantees the rest.
        unsafe {
            kernel.set_arg(0, arguments)?;
            kernel.launch(range)
        }
    }

    /// Checks a launch, and fills in a local size that the kernel requires.
    #[inline(always)]
    fn admit<'a, const REGISTERS: usize>(
        &self,
        check: &Check,
        queue: &CommandQueue,
        grid: &mut Grid,
        arguments: impl AsRef<[Argument<'a>]> + Copy,
        passed: &mut Vec<i128>,
        run: impl FnOnce(&mut Machine<'_>) -> Option<()>,
    ) -> Result<()> {
        let mut is_known = matches!(table::find(queue.as_raw()), Some(record) if record.context.load(Relaxed) == self.known_context);
        let mut local_bytes = None;
        each(
            arguments.as_ref(),
            #[cfg_attr(not(debug_assertions), inline(always))]
            |index, argument| {
                if let Kind::Local { .. } = argument.0 {
                    let before = local_bytes.unwrap_or(self.limits.own_local_bytes);
                    let start = before.checked_next_multiple_of(LOCAL_ALIGN).unwrap_or(u64::MAX);
                    local_bytes = Some(start.saturating_add(argument.size() as u64));
                }
                if let Some(used) = check.uses.get(index) {
                    is_known = is_known
                        && argument.is_known_to_suit(used, self.known_context, &self.limits);
                }
                Ok(())
            },
        )?;
        if !is_known {
            self.ask_driver(check, queue, { arguments }.as_ref())?;
        }
        if let Some(bytes) = local_bytes {
            self.admit_local(check, bytes)?;
        }
        if !grid.has_work()? {
            return Ok(());
        }
        let space = self.space(check, grid)?;
        match run(&mut Machine {
            check,
            space,
            arguments: { arguments }.as_ref(),
            registers: &mut [0; REGISTERS],
            passed,
        }) {
            Some(()) => Ok(()),
            // Copies, so that only a refused launch keeps these in memory.
            None => Err(Machine {
                check,
                space,
                arguments: { arguments }.as_ref(),
                registers: &mut [0; REGISTERS],
                passed,
            }
            .refusal()),
        }
    }

    /// Checks what the queue and the arguments do not remember.
    #[cold]
    #[inline(never)]
    fn ask_driver(
        &self,
        check: &Check,
        queue: &CommandQueue,
        arguments: &[Argument<'_>],
    ) -> Result<()> {
        let context = queue.context_address()?;
        ensure!(
            context == self.context,
            InvalidInput,
            "kernel `{}` was given a queue of another context",
            check.kernel
        );
        table::find(queue.as_raw()).inspect(|record| record.context.store(context, Relaxed));
        self.admit_local(check, self.limits.own_local_bytes)?;
        let mut pairs = arguments.iter().zip(check.uses);
        pairs.try_for_each(|(argument, used)| argument.admit(check, used, context, &self.limits))
    }

    #[inline(always)]
    fn admit_local(&self, check: &Check, bytes: u64) -> Result<()> {
        let most = self.limits.local_bytes;
        if bytes <= most { Ok(()) } else { Err(too_much_local_memory(check, bytes, most)) }
    }

    #[inline(always)]
    fn space(&self, check: &Check, grid: &mut Grid) -> Result<Space> {
        let Limits { size_max, group_size, private_group_size, .. } = self.limits;
        let (kernel, global) = (check.kernel, grid.global.sizes());
        let offset = if let Some(offset) = grid.offset { padded(&offset, 0) } else { [0; 3] };
        if let Some(required) = check.required_size {
            let local = grid.local.get_or_insert(grid.global.with_sizes(required)).sizes();
            ensure!(
                local == required,
                InvalidInput,
                "kernel `{kernel}` requires the local size {required:?}, not {local:?}"
            );
        }
        let local = grid.local.map(|local| local.sizes());
        for axis in 0..3 {
            if offset[axis].checked_add(global[axis]).is_none_or(|end| end > size_max) {
                return Err(range_too_large(check, offset[axis], global[axis]));
            }
            if let Some(local) = local.filter(|local| !global[axis].is_multiple_of(local[axis])) {
                return Err(uneven_groups(check, global[axis], local[axis]));
            }
        }
        if check.private_bytes > 0 {
            let items =
                local.unwrap_or(global).into_iter().fold(1, usize::saturating_mul).min(group_size);
            ensure!(
                items <= private_group_size,
                InvalidInput,
                "kernel `{kernel}` has {} bytes of private memory, so on a CPU it needs a local size of at most \
                 {private_group_size} work-items, and could get {items}",
                check.private_bytes
            );
        }
        Ok(Space { dimensions: grid.global.len(), offset, global, local, group_size, size_max })
    }
}

/// A loop that the compiler always unrolls, so that each argument's kind is a constant.
#[inline(always)]
fn each<'a>(
    arguments: &[Argument<'a>],
    mut visit: impl FnMut(usize, Argument<'a>) -> Result<()>,
) -> Result<()> {
    macro_rules! first {
        ($($index:literal)*) => {$(
            if let Some(&argument) = arguments.get($index) {
                visit($index, argument)?;
            }
        )*};
    }
    first!(0 1 2 3 4 5 6 7 8 9 10 11);
    (12..arguments.len()).try_for_each(|index| visit(index, arguments[index]))
}

#[cold]
fn too_much_local_memory(check: &Check, wanted: u64, most: u64) -> Error {
    error!(
        InvalidInput,
        "kernel `{}` needs {wanted} bytes of local memory, but the device has {most}", check.kernel
    )
}

#[cold]
fn range_too_large(check: &Check, offset: usize, size: usize) -> Error {
    error!(
        InvalidInput,
        "kernel `{}` was given {size} work-items from {offset} on, which the device's `size_t` cannot count",
        check.kernel
    )
}

#[cold]
fn uneven_groups(check: &Check, global: usize, local: usize) -> Error {
    let fitting = global.checked_next_multiple_of(local).unwrap_or(global / local * local);
    error!(
        InvalidInput,
        "kernel `{}` was given the global size {global}, which the local size {local} does not divide; {fitting} would fit",
        check.kernel
    )
}
