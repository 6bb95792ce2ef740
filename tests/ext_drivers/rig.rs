//! A device with a context and a queue.

use clhpp::{Buffer, CommandQueue, Context, Device, ErrorKind, KernelFunctor, Program, Result};

pub type Axpb = KernelFunctor<(Buffer<u32>, u32, u32)>;

pub struct Rig {
    pub device: Device,
    pub context: Context,
    pub queue: CommandQueue,
}

impl Rig {
    /// `None`, with a skip, where the driver has no device.
    pub fn new() -> Option<Self> {
        let Some(device) = Device::all(clhpp::DeviceType::ALL).unwrap().into_iter().next() else {
            harness::skip("the driver has no device");
            return None;
        };
        let context = Context::new(std::slice::from_ref(&device)).unwrap();
        Some(Self { queue: CommandQueue::new(&context, &device).unwrap(), device, context })
    }

    /// A rig whose device lists `extension`. On any other, `attempt` must be refused by that name.
    pub fn with<T>(extension: &str, attempt: impl Fn(&Self) -> Result<T>) -> Option<Self> {
        let rig = Self::new()?;
        if rig.has(extension) {
            return Some(rig);
        }
        assert_unsupported(attempt(&rig), extension);
        harness::skip(format_args!("the device lacks {extension}"));
        None
    }

    pub fn has(&self, extension: &str) -> bool {
        self.device.has_extension(extension).unwrap()
    }

    pub fn program(&self, source: &str) -> Result<Program> {
        let program = Program::from_source(&self.context, source)?;
        program.build("").map(|()| program)
    }

    /// `x = a * x + b`
    pub fn axpb(&self) -> Result<Axpb> {
        let source = "kernel void axpb(global uint *x, uint a, uint b) {
            x[get_global_id(0)] = a * x[get_global_id(0)] + b;
        }";
        KernelFunctor::new(&self.program(source)?, "axpb")
    }
}

#[track_caller]
pub fn assert_unsupported<T>(result: Result<T>, cause: &str) {
    let error = result.err().expect("a refusal");
    assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
    assert!(error.to_string().contains(cause), "{error}");
}
