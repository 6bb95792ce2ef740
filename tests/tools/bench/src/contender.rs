//! What is measured, and on which objects. native/shared.h has the same in C.

use clhpp::{Buffer, CommandQueue, Context, Device, Event, Program};
use std::ffi::c_void;

pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

pub const SOURCE: &str = include_str!("../native/axpy.cl");
pub const ATTENTION: &str = include_str!("../../../support/kernels/safe/attention.cl");
pub const LENGTH: usize = 64;
pub const READ_LENGTH: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub enum Operation {
    Scalar,
    Name,
    Devices,
    Clone,
    Launch,
    LaunchEvent,
    Read,
    Create,
    CloneQueue,
    LaunchAfter,
    Fill,
    FillAfter,
    Copy,
    Wait,
    SafeLaunch,
    SafeProduct,
    SafeNewProduct,
    SafeAttention,
    JitAttention,
}

impl Operation {
    pub fn enqueues(self) -> bool {
        matches!(self, Self::Launch | Self::LaunchEvent) || self.is_safe()
    }

    pub fn is_safe(self) -> bool {
        self as usize >= Self::SafeLaunch as usize
    }
}

/// Each operation, with its title and the most instructions that clhpp may take against C.
pub const OPERATIONS: &[(Operation, &str, f64)] = &[
    (Operation::Scalar, "Scalar query", 1.05),
    (Operation::Name, "Device name", 2.1),
    (Operation::Devices, "A context's devices", 1.25),
    (Operation::Clone, "Clone and drop a buffer", 1.02),
    (Operation::Launch, "Four arguments and a launch", 1.03),
    (Operation::LaunchEvent, "The same with an event", 1.05),
    (Operation::Read, "Blocking read of 64 bytes", 1.10),
    (Operation::Create, "Create and drop a buffer", 1.10),
    (Operation::CloneQueue, "Clone and drop a queue", 2.0),
    (Operation::LaunchAfter, "A launch after four events", 1.05),
    (Operation::Fill, "Fill", 1.10),
    (Operation::FillAfter, "A fill after four events", 1.10),
    (Operation::Copy, "Copy", 1.10),
    (Operation::Wait, "Wait for four events", 1.10),
    (Operation::SafeLaunch, "A safe launch, of changing size", 3.2),
    (Operation::SafeProduct, "A safe tiled product", 4.2),
    (Operation::SafeNewProduct, "The same, of changing size", 4.2),
    (Operation::SafeAttention, "Safe attention, at a changing position", 5.1),
    (Operation::JitAttention, "The same from a `SafeProgram`", 8.0),
];

/// The operations that the other libraries are measured on too.
pub const COMPARED: &[(Operation, &str, f64)] = OPERATIONS.split_at(8).0;

/// The operations that are timed, with their indices in [`OPERATIONS`].
pub fn timed() -> impl Iterator<Item = (usize, &'static (Operation, &'static str, f64))> {
    OPERATIONS.iter().enumerate().filter(|(index, row)| *index < COMPARED.len() || row.0.is_safe())
}

/// One way to do one operation.
pub struct Entry {
    pub library: &'static str,
    /// Empty for the library's plainest way.
    pub variant: &'static str,
    pub operation: Operation,
    /// Does it this many times.
    pub run: Box<dyn Fn(usize) -> Outcome>,
}

/// C's `KEEP`. `black_box` would cost a store that C does not pay.
#[inline(always)]
pub fn keep<T>(value: &T) {
    // SAFETY: the assembly is a comment.
    unsafe { std::arch::asm!("/* {0} */", in(reg) value, options(nostack, preserves_flags)) }
}

/// `entries!(library, state; Operation "variant": |s| body; ...)` makes an entry of each body. Each
/// is a loop in a function of its own, which reaches its objects through a reference, as C's do.
macro_rules! entries {
    ($library:literal, $state:expr; $($operation:ident $($variant:literal)?: |$s:ident| $body:expr;)*) => {{
        let state: &'static _ = Box::leak(Box::new($state));
        vec![$($crate::contender::Entry {
            library: $library,
            variant: concat!($($variant)?),
            operation: $crate::contender::Operation::$operation,
            run: Box::new(move |count| {
                let $s = std::hint::black_box(state);
                for _ in 0..count {
                    $crate::contender::keep(&$body);
                }
                Ok(())
            }),
        }),*]
    }};
}

pub(crate) use entries;

/// The objects that all contenders use, so that the driver treats them alike.
#[derive(Clone)]
pub struct Objects {
    pub device: Device,
    pub context: Context,
    pub queue: CommandQueue,
    pub program: Program,
    pub attention: Program,
    pub x: Buffer<f32>,
    pub y: Buffer<f32>,
    pub out: Buffer<f32>,
    pub events: [Event; 4],
}

/// C's `struct shared`.
pub type RawObjects = [*mut c_void; 13];

impl Objects {
    pub fn new() -> Outcome<Self> {
        let (device, context) = (Device::get_default()?.clone(), Context::get_default()?.clone());
        let built = |source: &str| {
            let program = Program::from_source(&context, source)?;
            program.build("").map(|()| program)
        };
        let (program, attention) = (built(SOURCE)?, built(ATTENTION)?);
        let buffer = |value| Buffer::from_slice(&context, &[value; LENGTH]);
        let (x, y, out) = (buffer(1.0)?, buffer(3.0)?, buffer(0.0)?);
        let queue = CommandQueue::new(&context, &device)?;
        let events = [queue.marker()?, queue.marker()?, queue.marker()?, queue.marker()?];
        Ok(Self { device, context, queue, program, attention, x, y, out, events })
    }

    pub fn raw(&self) -> RawObjects {
        let Self { device, context, queue, program, attention, x, y, out, events } = self;
        let [a, b, c, d] = events.each_ref().map(Event::as_raw);
        [
            device.as_raw(),
            context.as_raw(),
            queue.as_raw(),
            program.as_raw(),
            attention.as_raw(),
            x.as_raw(),
            y.as_raw(),
            out.as_raw(),
            a,
            b,
            c,
            d,
            std::ptr::without_provenance_mut(out.len()),
        ]
    }
}
