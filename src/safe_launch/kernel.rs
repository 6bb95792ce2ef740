//! A printed kernel, and the choice among its proved form, its checked form and a refusal.

use super::argument::{self, flags};
use super::build::{Built, Variant};
use super::evaluator::Evaluator;
use super::faults::{Faults, Origin, Record, record_len};
use super::inputs::Inputs;
use super::limits::Limits;
use super::loaded::Loaded;
use super::overlap;
use super::proof::{Proof, Verdict};
use crate::command::safe::{FaultRecord, SafeLaunch};
use crate::command::{DeviceCommand, Grid};
use crate::error::{Result, ensure};
use crate::handle::{CommandQueue, Kernel, Memory, Sampler};
use crate::loader::lock;
use crate::object::kernel::arg::ArgValue;
use crate::object::kernel::safe_arg::{Argument, Kind};
use crate::object::memory::rights::Rights;
use crate::object::{Buffer, InContext};
use crate::state::table;
use crate::workarounds::alignment::ensure_aligned_struct_passes;
use crate::workarounds::arguments::lasting;
use crate::workarounds::narrow_groups;
use crate::{EnqueueArgs, Target};
use clhpp_check::{Check, Form, Parameter, Passing, protocol};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

/// Drivers start each block of local memory at a multiple of the widest type's size, at most.
const LOCAL_ALIGN: u64 = 128;

pub(crate) struct PrintedKernel {
    /// A kernel has one set of arguments, so this is held from setting them until the launch.
    state: Mutex<State>,
    /// Declared before `built`, so that its OpenCL objects are released while their context still has a handle.
    faults: Arc<Faults>,
    built: Arc<Built>,
    /// The index of `check` in `built`.
    index: usize,
    check: Check,
    /// The context's address, which lets most launches admit an argument by comparing addresses. It is
    /// `usize::MAX`, which matches no context, if the kernel needs more alignment than every buffer has.
    known_context: usize,
    limits: Limits,
    /// From [`overlap::pairs`].
    pairs: Vec<[usize; 2]>,
}

static_assertions::assert_impl_all!(PrintedKernel: Send, Sync, std::panic::RefUnwindSafe);

struct State {
    proved: Loaded,
    checked: [Option<Loaded>; Variant::COUNT],
    proof: Proof,
    trials: Box<[Evaluator; 8]>,
    /// Clamping samplers that have replaced a caller's sampler which does not clamp.
    samplers: Vec<Sampler>,
    /// Stands in for the record of launches that can have no fault.
    spare: Option<Buffer<u64>>,
}

/// The parts of a [`SafeLaunch`] that depend on its form.
#[derive(Default)]
struct Prepared<'a> {
    /// `None` if the range is empty.
    kernel: Option<&'a Kernel>,
    samplers: &'a [Sampler],
    spare: Option<&'a Memory>,
    record: Option<Box<dyn FaultRecord>>,
}

impl PrintedKernel {
    /// The kernel of the check at `index`.
    pub fn new(built: &Arc<Built>, index: usize) -> Result<Self> {
        let (proved, check) = (built.proved_kernel(index)?, built.compiled.checks[index].clone());
        let limits = Limits::new(&built.context, &proved, &check)?;
        let is_modest =
            check.parameters.iter().all(|it| it.align <= limits.align.min(Rights::ALIGN));
        let (proved, proof) = (Loaded::new(proved), Proof::new(limits.keeps_guards));
        let (checked, trials, samplers, spare) = Default::default();
        Ok(Self {
            state: Mutex::new(State { proved, checked, proof, trials, samplers, spare }),
            built: Arc::clone(built),
            faults: Faults::of(&built.context),
            index,
            known_context: if is_modest { built.context.as_raw().addr() } else { usize::MAX },
            pairs: overlap::pairs(&check.parameters),
            check,
            limits,
        })
    }

    /// Another kernel of the same programs.
    pub fn try_clone(&self) -> Result<Self> {
        Self::new(&self.built, self.index)
    }

    /// A kernel that no safe launch uses.
    #[cfg(feature = "jit")]
    pub fn for_queries(&self) -> Result<Kernel> {
        self.built.proved_kernel(self.index)
    }

    /// # Safety
    /// `arguments` must have the number and the kinds of the parameters, and values their sizes.
    pub unsafe fn launch<Q: Target>(
        &self,
        EnqueueArgs { queue, mut grid }: EnqueueArgs<Q>,
        arguments: &[Argument<'_>],
    ) -> Result<Q::Output> {
        let state: &mut State = &mut lock(&self.state);
        // SAFETY: the caller guarantees the arguments, which are borrowed across the launch, and
        // `prepare` has made every check that the printed text needs.
        unsafe {
            let Prepared { kernel, samplers, spare, record } =
                self.prepare(state, queue.target_queue(), &mut grid, arguments)?;
            let command = match kernel {
                Some(kernel) => DeviceCommand::Launch { kernel, grid: &grid },
                None => DeviceCommand::Nothing,
            };
            queue.submit_safely(SafeLaunch { command, arguments, samplers, spare, record })
        }
    }

    /// Checks a launch, chooses its form, and sets its arguments.
    ///
    /// # Safety
    /// As for [`launch`](Self::launch).
    unsafe fn prepare<'a>(
        &self,
        State { proved, checked, proof, trials, samplers, spare }: &'a mut State,
        queue: &CommandQueue,
        grid: &mut Grid,
        arguments: &[Argument<'_>],
    ) -> Result<Prepared<'a>> {
        let (check, limits) = (&self.check, &self.limits);
        self.admit(queue, arguments)?;
        let is_restricted: bool = overlap::admit(check, &self.pairs, arguments)?;
        if !grid.has_work()? {
            return Ok(Prepared::default());
        }
        let inputs = Inputs { arguments, space: &limits.space(check, grid)? };
        let verdict: Verdict = proof.decide(
            &check.proof,
            #[inline(always)]
            |input| inputs.get(input, 0),
        );
        if matches!(verdict, Verdict::Unproved) {
            inputs.try_corners(check, trials)?;
        }
        let first_axis: usize = if limits.needs_width { narrow_groups::widen(grid) } else { 0 };
        let meets_proof: bool = !matches!(verdict, Verdict::Unproved) && !limits.must_check;
        let is_proved: bool =
            meets_proof && matches!(verdict, Verdict::Proved) && is_restricted && first_axis == 0;
        let variant = Variant { meets_proof, first_axis };
        let (kernel, form): (&mut Loaded, &Form) = match &mut checked[variant.index()] {
            _ if is_proved => (proved, &check.proved),
            Some(kernel) => (kernel, &check.checked),
            empty => {
                let kernel = Loaded::new(self.built.checked_kernel(self.index, variant)?);
                (empty.insert(kernel), &check.checked)
            }
        };
        // SAFETY: the caller's promise is passed on, and the arguments have been admitted.
        let hidden: u32 = unsafe { self.set_arguments(kernel, form, arguments, samplers) }?;
        let mut record: Option<Box<dyn FaultRecord>> = None;
        if meets_proof && !is_proved && !check.proved.has_checks {
            let spare: &Buffer<u64> = match spare {
                Some(buffer) => buffer,
                None => spare
                    .insert(Buffer::zeroed(&self.built.context, record_len(form.widest_global))?),
            };
            // SAFETY: this form has checks, and the record is of the kernel's context.
            unsafe { set_bounds(kernel, hidden, arguments, spare) }?;
        } else if form.has_checks {
            let (compiled, index) = (Arc::clone(&self.built.compiled), self.index);
            let sizes: Vec<u64> = arguments.iter().map(|it| it.size() as u64).collect();
            let origin = Origin { compiled, index, sizes, dimensions: grid.global.len() };
            let own: Record = self.faults.record(queue, form.widest_global, origin)?;
            // SAFETY: this form has checks, and the record is of the kernel's context.
            unsafe { set_bounds(kernel, hidden, arguments, &own.buffer) }?;
            record = Some(Box::new(own));
        }
        Ok(Prepared { kernel: Some(kernel.kernel()), samplers, spare: spare.as_deref(), record })
    }

    /// Checks that the queue and each argument suit the kernel, whatever its range.
    #[inline(always)]
    fn admit(&self, queue: &CommandQueue, arguments: &[Argument<'_>]) -> Result<()> {
        if cfg!(target_arch = "x86") {
            let is_exposed = |it: &&Parameter| it.passing == Passing::Value && it.align >= 8;
            let mut structs = self.check.parameters.iter().filter(is_exposed);
            structs.try_for_each(|it| ensure_aligned_struct_passes(&it.name))?;
        }
        let mut is_known: bool = matches!(table::find(queue.as_raw()), Some(record) if record.context.load(Relaxed) == self.known_context);
        let mut rest: (&[Argument], &[Parameter]) = (arguments, &self.check.parameters);
        while let ([argument, arguments @ ..], [parameter, parameters @ ..]) = rest {
            is_known &= match argument.0 {
                Kind::Buffer { rights, bytes, .. } => {
                    rights.allow(self.known_context, parameter.reads, parameter.writes)
                        && (!matches!(parameter.passing, Passing::Constant)
                            || bytes as u64 <= self.limits.constant_bytes)
                }
                Kind::Image { .. } | Kind::Sampler(_) => false,
                Kind::Value(_) | Kind::Null | Kind::Local { .. } => true,
            };
            rest = (arguments, parameters);
        }
        if is_known { Ok(()) } else { self.ask_driver(queue, arguments) }
    }

    /// The slow path of `admit`, which queries the driver about the queue and the arguments.
    #[cold]
    fn ask_driver(&self, queue: &CommandQueue, arguments: &[Argument<'_>]) -> Result<()> {
        let (kernel, context): (&str, usize) = (&self.check.kernel, queue.context_address()?);
        ensure!(
            context == self.built.context.as_raw().addr(),
            InvalidInput,
            "kernel `{kernel}` was given a queue of another context"
        );
        table::find(queue.as_raw()).inspect(|record| record.context.store(context, Relaxed));
        let mut pairs = arguments.iter().zip(self.check.parameters.iter());
        pairs.try_for_each(|(it, parameter)| {
            argument::admit(it, kernel, parameter, context, &self.limits)
        })
    }

    /// Sets the source's arguments and the flags of samplers, and returns the index after them.
    ///
    /// # Safety
    /// As for [`launch`](Self::launch), and the arguments must have been admitted.
    #[inline(always)]
    unsafe fn set_arguments(
        &self,
        kernel: &mut Loaded,
        form: &Form,
        arguments: &[Argument<'_>],
        samplers: &mut Vec<Sampler>,
    ) -> Result<u32> {
        let (mut rest, mut index, mut hidden) = (arguments, 0_u32, arguments.len() as u32);
        let mut local_bytes: u64 = self.limits.own_local_bytes;
        self.admit_local(local_bytes)?;
        while let [argument, later @ ..] = rest {
            let value: ArgValue = match argument.0 {
                Kind::Value(bytes) => ArgValue::Bytes(bytes),
                Kind::Buffer { memory, .. } => ArgValue::Handle(memory.raw_ref()),
                Kind::Image { memory, .. } => ArgValue::Handle(lasting(memory.raw_ref())),
                Kind::Null => ArgValue::Handle(&std::ptr::null_mut()),
                Kind::Local { bytes } => {
                    // A failed access may go to this memory, and drivers refuse a size of zero.
                    let bytes: usize = bytes.max(form.widest_local).max(1);
                    local_bytes =
                        local_bytes.next_multiple_of(LOCAL_ALIGN).saturating_add(bytes as u64);
                    self.admit_local(local_bytes)?;
                    ArgValue::Local(bytes)
                }
                Kind::Sampler(sampler) => {
                    // SAFETY: the printed kernel takes these flags here.
                    unsafe { kernel.set_word(hidden, flags(argument)?) }?;
                    hidden += 1;
                    ArgValue::Handle(lasting(argument::clamping(sampler, samplers)?.raw_ref()))
                }
            };
            // SAFETY: the caller guarantees the argument.
            unsafe { kernel.set(index, value) }?;
            (rest, index) = (later, index + 1);
        }
        Ok(hidden)
    }

    #[inline(always)]
    fn admit_local(&self, bytes: u64) -> Result<()> {
        let (kernel, most) = (&self.check.kernel, self.limits.local_bytes);
        ensure!(
            bytes <= most,
            InvalidInput,
            "kernel `{kernel}` needs {bytes} bytes of local memory, but the device has {most}"
        );
        Ok(())
    }
}

/// Sets the hidden arguments of a form that has checks, from `index` on.
///
/// # Safety
/// `kernel` must take those for `arguments` there, and share the context of `record`.
unsafe fn set_bounds(
    kernel: &mut Loaded,
    mut index: u32,
    arguments: &[Argument<'_>],
    record: &Buffer<u64>,
) -> Result<()> {
    for argument in arguments {
        let word: u64 = match argument.0 {
            Kind::Value(_) | Kind::Sampler(_) => continue,
            Kind::Image { format, .. } => {
                flags(argument)?
                    | u64::from(format.order.as_raw()) << protocol::ORDER_SHIFT
                    | u64::from(format.channel_type.as_raw()) << protocol::TYPE_SHIFT
            }
            Kind::Buffer { .. } | Kind::Null | Kind::Local { .. } => argument.size() as u64,
        };
        // SAFETY: the caller's promise.
        unsafe { kernel.set_word(index, word) }?;
        index += 1;
    }
    // SAFETY: the caller's promise.
    unsafe {
        kernel.set_word(index, 0)?;
        kernel.set(index + 1, ArgValue::Handle(record.raw_ref()))
    }
}
