//! A context and a queue on the fake driver, and checks of what it was given.

use clhpp::*;
use harness::{Call, Driver, Fake};
use std::ffi::c_void;

pub const RGBA8: ImageFormat = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNSIGNED_INT8);

pub struct Rig {
    pub platform: Platform,
    pub devices: Vec<Device>,
    pub context: Context,
    /// Of the first device.
    pub queue: CommandQueue,
}

impl Rig {
    pub fn on(platform: usize) -> Result<Self> {
        let platform = Platform::all()?.swap_remove(platform);
        let devices = platform.devices(DeviceType::ALL)?;
        let context = Context::new(&devices)?;
        Ok(Self { queue: CommandQueue::new(&context, &devices[0])?, platform, devices, context })
    }

    pub fn kernel(&self) -> Result<Kernel> {
        let source = "kernel void k(global uint *x, uint a, local uint *scratch) {}";
        let program = Program::from_source(&self.context, source)?;
        program.build("")?;
        Kernel::new(&program, "k")
    }
}

#[track_caller]
pub fn run_on(platform: harness::Platform, body: impl FnOnce(&Driver, &Rig) -> Result<()>) {
    Fake::new().platform(platform).run(|driver| body(driver, &Rig::on(0).unwrap()).unwrap());
}

#[track_caller]
pub fn run(body: impl FnOnce(&Driver, &Rig) -> Result<()>) {
    run_on(harness::Platform::default(), body);
}

/// Stands for a handle of another API. The driver only records it.
pub fn foreign(address: usize) -> *mut c_void {
    std::ptr::without_provenance_mut(address)
}

pub fn word(raw: *mut c_void) -> u64 {
    raw as u64
}

/// The arguments from `start` on as numbers, with lists spread out.
pub fn words(call: &Call, start: usize) -> Vec<u64> {
    let spread = |arg: &harness::Arg| match arg {
        harness::Arg::List(_) => arg.ints(),
        harness::Arg::Bytes(bytes) => bytes.iter().map(|&byte| byte.into()).collect(),
        _ => vec![arg.int()],
    };
    call.args[start..].iter().flat_map(|(_, arg)| spread(arg)).collect()
}

/// Checks the leading arguments of the latest call of `function`.
#[track_caller]
pub fn assert_called(driver: &Driver, function: &str, expected: &[u64]) {
    let found = words(&driver.last_call(function), 0);
    assert_eq!(found[..expected.len().min(found.len())], *expected, "{function}");
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T>, kind: ErrorKind, cause: &str) {
    let Err(error) = result else { panic!("no refusal for {cause}") };
    assert!(
        error.kind() == kind && error.to_string().contains(cause),
        "{:?}: {error}",
        error.kind()
    );
}
