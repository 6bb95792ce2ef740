//! The faults of drivers: valid calls that crash one or give wrong results.
//!
//! This table is the only place that names a vendor. Other code asks about a [`Fault`], with
//! [`Fault::affects`] or [`Fault::refuse_on`]. `README.md` lists the same rows.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Whose driver a platform is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Driver {
    Pocl,
    Rusticl,
    Nvidia,
    IntelCpu,
    IntelGpu,
    Rocm,
    Clvk,
    Oclgrind,
    /// Any other. It gets the workarounds that are harmless where they are not needed, and so do the
    /// four above, on which the suite does not run.
    Untested,
}

impl Driver {
    /// By `CL_PLATFORM_NAME`.
    pub fn named(platform: &[u8]) -> Self {
        match platform {
            b"Portable Computing Language" => Self::Pocl,
            b"rusticl" => Self::Rusticl,
            b"NVIDIA CUDA" => Self::Nvidia,
            b"Intel(R) OpenCL" | b"Intel(R) CPU Runtime for OpenCL(TM) Applications" => {
                Self::IntelCpu
            }
            b"Intel(R) OpenCL Graphics" | b"Intel(R) OpenCL HD Graphics" => Self::IntelGpu,
            b"AMD Accelerated Parallel Processing" => Self::Rocm,
            b"clvk" => Self::Clvk,
            b"Oclgrind" => Self::Oclgrind,
            _ => Self::Untested,
        }
    }

    /// The faults of its `version`, in tenths, as a set of [`Fault::bit`]s.
    pub fn faults(self, version: u32) -> u128 {
        self.faults_where(&|versions| versions.contains(&version))
    }

    pub fn faults_of_any_version(self) -> u128 {
        self.faults_where(&|_| true)
    }

    fn faults_where(self, is_among: &dyn Fn(&Range<u32>) -> bool) -> u128 {
        let untested = matches!(self, Self::IntelGpu | Self::Rocm | Self::Clvk | Self::Oclgrind);
        let listed = |(driver, range): &(_, Range<_>)| {
            (*driver == self || untested && *driver == Self::Untested) && is_among(range)
        };
        let rows = ROWS.iter().filter(|row| row.drivers.iter().any(listed));
        let rows = rows.filter(|row| !IGNORED[row.fault as usize].load(Relaxed));
        rows.fold(0, |set, row| set | row.fault.bit())
    }
}

struct Row {
    fault: Fault,
    /// Each with the versions that have the fault, in tenths.
    drivers: &'static [(Driver, Range<u32>)],
    /// Completes "this version of the driver".
    sentence: &'static str,
}

/// Past every version.
const NOW: u32 = u32::MAX;

const fn tenths(version: f64) -> u32 {
    (version * 10.0 + 0.5) as u32
}

macro_rules! faults {
    ($($name:ident: $($driver:ident $from:tt..$to:tt),+ => $sentence:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Fault { $($name),* }

        const ROWS: &[Row] = &[$(Row {
            fault: Fault::$name,
            drivers: &[$((Driver::$driver, tenths($from as f64)..tenths($to as f64))),+],
            sentence: $sentence,
        }),*];
    };
}

faults! {
    ImageBufferCommands: Pocl 0..7 => "cannot fill or copy an image1d_buffer_t; use its buffer";
    RectCopyPitches: Pocl 0..7, Rusticl 25.1..NOW
        => "cannot copy between parts of one buffer with different pitches";
    RebuildWithoutSource: Pocl 0..7 => "builds a program again only from source";
    SubDeviceFreedEarly: Pocl 0..NOW => "frees a sub-device that is still in use";
    SubDeviceLeaks: IntelCpu 0..NOW => "never frees a sub-device";
    SubDeviceListedAsRoot: Pocl 0..NOW => "lists the root device in place of a context's sub-device";
    ForeignEventInWaitList: Pocl 0..NOW => "may crash on an event of another context in a wait list";
    SubBufferInRectCopy: Pocl 0..7, Rusticl 0..NOW
        => "misplaces a sub-buffer in a rectangular or image copy";
    NoCallbackOnFailure: Pocl 0..7, Rusticl 0..24.2, Untested 0..NOW
        => "may not call back for a command that failed";
    CallbackHidesFailure: Pocl 7..NOW, Nvidia 0..NOW, Untested 0..NOW
        => "may call back with success for a command that failed";
    ImageBufferSize: Rusticl 0..24.2 => "takes the pixels of an image1d_buffer_t for bytes";
    ImageArrayMap: Rusticl 0..24.2 => "maps the wrong layer of an image1d_array_t";
    ImageArrayCopy: Rusticl 0..NOW => "copies the wrong layer of an image1d_array_t";
    ImageArrayRead: Rusticl 0..25.3 => "may read the wrong layers of an image1d_array_t on a GPU; read one at a time";
    RowsTakenAsTight: Rusticl 24.2..NOW
        => "ignores the gaps between rows if their pitch equals their number; transfer the rectangle in two parts";
    CopyToImageOverBuffer: Rusticl 25.1..NOW
        => "copies too few bytes from a buffer to an image over a buffer";
    ImageCopyOffset: Rusticl 25.1..NOW
        => "misplaces a copy of an image over a sub-buffer, or one to an image over a buffer past its start";
    ImageCopyPitch: Rusticl 25.1..NOW => "copies only whole rows of an image over a buffer; use its buffer";
    HugePitch: Rusticl 0..NOW => "crashes on an image whose rows are 2 GiB apart in the host's memory";
    ColorConversion: Pocl 0..NOW, Rusticl 0..NOW, IntelCpu 0..NOW, Nvidia 0..NOW
        => "may truncate a fill color, or convert one that is out of range wrongly";
    ImageToBufferOffset: Rusticl 23..NOW
        => "copies an image to the right place only at the start of a buffer";
    OptionSplitting: Rusticl 0..NOW
        => "cannot take a quotation mark or a word of one letter in the options";
    StrayWordInOptions: Rusticl 0..NOW => "crashes on a word in the options that is no option";
    OptionWithoutValue: Pocl 0..NOW, Untested 0..NOW
        => "may crash on a `-D` or `-I` at the end of the options";
    BlockingCallReturnsEarly: Rusticl 0..24
        => "does not wait for commands that were already flushed";
    ReleaseDoesNotFlush: Rusticl 0..NOW => "does not flush a queue when it is released";
    BlockingCallFinishesQueue: Pocl 0..NOW
        => "waits for the whole queue in a blocking transfer, even out of order";
    SvmMapSkipped: Pocl 6..7 => "crashes in an unmap of SVM whose map had no event";
    BusyOutOfOrderQueue: IntelCpu 0..NOW
        => "crashes or hangs if an out-of-order queue is released with commands in flight";
    OutOfOrderWait: IntelCpu 0..NOW
        => "can hang in a wait for an out-of-order queue while other threads use the device";
    WriteReturnsEarly: IntelCpu 0..NOW => "may return from a blocking write before it has run";
    CommandsAtExit: Pocl 0..NOW, Rusticl 0..NOW, IntelCpu 0..NOW
        => "crashes or hangs if the process exits while commands run";
    CompilesAtLaunch: Pocl 0..NOW, Rusticl 0..NOW
        => "registers destructors of its compiler during a launch, which run ahead of that wait";
    ForkedChild: Pocl 0..NOW, Rusticl 0..NOW => "hangs in a child that is forked once it has started";
    MemoryDestroyedEarly: Rusticl 0..NOW => "reports a buffer as destroyed while a kernel still uses it";
    EventsNeedTheirQueue: Rocm 0..NOW, Clvk 0..NOW => "frees a queue that its events still use";
    SubBufferListRace: Pocl 7..NOW
        => "crashes if a buffer's sub-buffers change while a command on it starts";
    ImagesOnSubDevice: Pocl 0..NOW => "has no image commands on a sub-device's queue";
    ImageOverSubBuffer: Pocl 0..NOW, Rusticl 0..25.2
        => "cannot place an image over a sub-buffer; use its parent";
    LocalMemoryUnchecked: Pocl 0..NOW, Rusticl 0..NOW
        => "accepts a launch with too much local memory, and may crash on it";
    LocalArgumentsUncounted: Pocl 4..7, Rusticl 0..25
        => "leaves arguments out of a kernel's local memory size";
    MisalignedHostMemory: Pocl 0..NOW
        => "crashes in a kernel on host memory that is less aligned than its type";
    AlignedStructByValue: Pocl 0..NOW
        => "garbles a struct argument that is aligned to 8 bytes or more, on 32-bit x86";
    TimesUnchecked: Rusticl 0..NOW => "gives times for a command that it has not measured";
    NoTimes: Rusticl 0..23.3 => "does not measure the times of commands";
    OverlappingRanges: Pocl 0..6 => "aborts if one kernel runs over two ranges at the same time";
    LateAllocationAborts: Pocl 0..NOW => "crashes if memory runs out at a buffer's first use";
    BinariesSpoilVariables: Pocl 4..NOW
        => "does not initialise a program's variables once its binaries were read";
    PitchAlignmentUnchecked: Rocm 0..NOW => "accepts an image over a buffer with a misaligned pitch";
    DeviceOfQueryUnchecked: IntelGpu 0..NOW
        => "crashes on a query for a device that is not the program's";
    ArgumentReadAgain: IntelGpu 0..NOW
        => "reads an image or sampler argument again, from the same place, when it clones a kernel";
    NoSubGroupCount: Pocl 4..7 => "says that a kernel can have no sub-groups";
    BinariesOfPartialBuild: Rusticl 0..24.1
        => "gives binaries only of a program that is built for every device";
    Migration: Nvidia 0..NOW => "may crash or hang on a migration of memory objects";
    OverlappingSubBuffers: Nvidia 0..NOW => "crashes when it frees a sub-buffer that overlaps another";
    SubBufferWriteLost: Nvidia 0..NOW
        => "can lose what was written through a dropped sub-buffer, if the parent is in host memory";
    KernelFreedByItsLaunch: Nvidia 0..NOW
        => "may use a kernel after freeing it, if it is dropped just after a launch";
    SvmFill: Nvidia 0..NOW => "uses freed memory in every fill of SVM that starts at once";
    SvmFreeRace: Nvidia 0..NOW => "refuses to allocate SVM while another thread frees some";
    SliceGaps: Nvidia 0..NOW => "ignores gaps between a new image's slices; use `write_pitched`";
    ImageArrayBufferCopy: Nvidia 0..NOW
        => "copies only the first layer of an image1d_array_t to or from a buffer";
    NamesOfNoKernels: Nvidia 0..NOW, Untested 0..NOW
        => "may crash on the kernel names of a program that has none or is not built";
    LogIgnoresLineDirectives: Nvidia 0..NOW, Untested 0..NOW => "may ignore `#line` in its build log";
    GuardsLost: Pocl 0..NOW, Rusticl 0..NOW, IntelCpu 0..NOW, Untested 0..NOW
        => "may run a work-item that a guard excludes, on a CPU";
    // PoCL loses a guard only where it splits a kernel at a barrier, which may be one that it has put into a loop.
    StraightGuardsLost: Rusticl 0..NOW, IntelCpu 0..NOW, Untested 0..NOW
        => "may run such a work-item even in a kernel with no loop and no barrier, on a CPU";
    KernelsMiscompiled: Pocl 0..NOW
        => "may miscompile a uniform loop, a barrier in a branch, a value that a branch sets before a barrier, a choice between work-item functions, or `floor` of a constant NaN, on a CPU";
    BarriersMiscompiled: Pocl 7..NOW
        => "may lose a guard or run a work-item that does not exist in a kernel with barriers, on a CPU";
    FirstItemRunsTwice: Pocl 0..NOW
        => "may run the first work-item twice in a work-group that is one wide, on a CPU";
    JoinAtBarrier: Pocl 5..6 => "crashes on nested branches that join at a barrier in a loop, on a CPU";
    StaleCounters: Pocl 5..7
        => "may, in some builds of a kernel with a counting loop, keep one work-item's value across a barrier, on a CPU";
    LoneCollective: Pocl 4..7
        => "aborts on a collective function other than a barrier in a work-group of one work-item, on a CPU";
    SignedOrder: Rusticl 0..25 => "compares a `long` that was an `int` with a constant wrongly, and may abort on one that a 64-bit test chose";
    CopiesCrash: Rusticl 0..25 => "crashes on some copies of structs and of constant lists";
    StoreBeforeCopyLost: Rusticl 0..NOW => "drops a store to a struct that is copied and then written again";
    FenceIsBarrier: Rusticl 0..24 => "takes a fence for a barrier, and then may not finish some work-items, on a CPU";
    MisalignedLocal: Rusticl 0..NOW => "moves a misaligned access to local memory to an aligned address, on a CPU";
    MisalignedPrivate: Rusticl 0..23
        => "garbles private copies and arrays of a struct that is packed or aligned to less than four bytes, and other misaligned values, on a CPU";
    FormatOfAnotherImage: Rusticl 0..23 => "gives a kernel that uses a sampler the wrong format of an image";
    DivisionTraps: Rusticl 0..25 => "may trap as it compiles a division of `INT_MIN` by a choice that includes -1";
    CallsMiscompiled: Rusticl 0..NOW
        => "may let a function change its caller's struct, or crash on one that takes an image";
    ConstantTakenAsHalf: Rusticl 0..26.1
        => "garbles a constant in a choice between it and a float that was a `short` or a `char`, and a saturating sum of constants";
    PrintfOverflow: Rusticl 0..NOW => "aborts if a launch prints more than its buffer holds";
    IdsMiscompiled: IntelCpu 0..NOW
        => "may miscompile the join of a branch, a test or a product of a work-item's id, a small index, a guarded access to one address, a nested loop, or a choice of local memory or of private elements";
    InlinedStructs: Oclgrind 0..NOW => "cannot run a kernel into which it inlined a function that returns a struct";
    LoopValuesLost: Rusticl 0..23.3
        => "gives a work-item that has left a loop the values of a later round, on a CPU";
    DeepBranchesLost: Rusticl 0..NOW => "ignores a branch that is nested more than 80 deep, on a CPU";
    LoopsCutShort: Rusticl 0..NOW => "ends loops in silence after 65,535 rounds in all, on a CPU";
}

const _: () = assert!(ROWS.len() <= u128::BITS as usize, "a set of faults is one number");

/// The faults under which a transfer does not block, and its event is waited for instead.
pub(crate) const BLOCKING_FAULTS: u128 = Fault::BlockingCallReturnsEarly.bit()
    | Fault::BlockingCallFinishesQueue.bit()
    | Fault::OutOfOrderWait.bit()
    | Fault::SubBufferListRace.bit()
    | Fault::SvmMapSkipped.bit()
    | Fault::WriteReturnsEarly.bit();

/// The faults that a launch must mind.
pub(crate) const LAUNCH_FAULTS: u128 = Fault::CompilesAtLaunch.bit()
    | Fault::KernelFreedByItsLaunch.bit()
    | Fault::LocalMemoryUnchecked.bit()
    | Fault::OverlappingRanges.bit();

impl Fault {
    #[inline(always)]
    pub const fn bit(self) -> u128 {
        1 << self as u32
    }

    pub fn sentence(self) -> &'static str {
        ROWS[self as usize].sentence
    }
}

static IGNORED: [AtomicBool; ROWS.len()] = [const { AtomicBool::new(false) }; ROWS.len()];

/// Turns off the workaround for the fault of this name, so that a test can show that it finds the
/// fault. It must come before the first use of a platform, and says whether the name is known.
///
/// # Safety
/// Safe calls may then crash the driver.
#[doc(hidden)]
#[inline]
pub unsafe fn __ignore_fault(name: &str) -> bool {
    let row = ROWS.iter().find(|row| format!("{:?}", row.fault) == name);
    row.map(|row| IGNORED[row.fault as usize].store(true, Relaxed)).is_some()
}
