//! What most tests start from, and the checks that they share.

#![cfg_attr(not(feature = "ext"), allow(dead_code, reason = "some helpers serve one feature"))]

use clhpp::{
    ChannelOrder, ChannelType, CommandQueue, Context, Device, DeviceType, ErrorKind, ImageFormat,
    Kernel, Platform, Program, Result,
};
use harness::{Driver, Fake};
use std::pin::pin;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::task::{Poll, Wake, Waker};
use std::time::Duration;

pub const OUT_OF_RESOURCES: i32 = -5;
pub const INVALID_VALUE: i32 = -30;
pub const SAXPY: &str = "kernel void saxpy(global float *y, global float *x, float a, uint n) {}";
pub const EMPTY_KERNEL: &str = "kernel void empty() {}";
/// Four bytes a pixel.
pub const RGBA8: ImageFormat = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNSIGNED_INT8);

/// A context of all devices of one platform, and a queue on the first.
pub struct Rig {
    pub driver: Driver,
    pub platform: Platform,
    pub devices: Vec<Device>,
    /// The first of `devices`.
    pub device: Device,
    pub context: Context,
    pub queue: CommandQueue,
}

impl Rig {
    pub fn new(driver: &Driver, platform: usize) -> Result<Self> {
        let platform = Platform::all()?.swap_remove(platform);
        let devices = platform.devices(DeviceType::ALL)?;
        let context = Context::new(&devices)?;
        let device = devices[0].clone();
        let queue = CommandQueue::new(&context, &device)?;
        Ok(Self { driver: *driver, platform, devices, device, context, queue })
    }

    pub fn program(&self, source: &str) -> Result<Program> {
        let program = Program::from_source(&self.context, source)?;
        program.build("").map(|()| program)
    }

    /// The first kernel in `source`.
    pub fn kernel(&self, source: &str) -> Result<Kernel> {
        Ok(Kernel::all(&self.program(source)?)?.swap_remove(0))
    }

    /// The calls that `work` makes, other than queries and reference counting.
    pub fn effects<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<Vec<&'static str>> {
        self.driver.clear_calls();
        work()?;
        let counts = |name: &str| name.starts_with("clRetain") || name.starts_with("clRelease");
        let names = self.driver.call_names().into_iter();
        Ok(names.filter(|name| !name.ends_with("Info") && !counts(name)).collect())
    }
}

/// Runs `body` on the newest platform, which has every feature.
#[track_caller]
pub fn with_rig(body: impl FnOnce(&Rig) -> Result<()>) {
    with_rig_on(Fake::new(), body);
}

/// Runs `body` on the first platform of `fake`.
#[track_caller]
pub fn with_rig_on(fake: Fake, body: impl FnOnce(&Rig) -> Result<()>) {
    with_driver(fake, |driver| body(&Rig::new(driver, 0)?));
}

#[track_caller]
pub fn with_driver(fake: Fake, body: impl FnOnce(&Driver) -> Result<()>) {
    fake.run(|driver| body(driver).unwrap());
}

/// Platforms of these versions, without extensions.
pub fn versions(numbers: &[&str]) -> Fake {
    let platform = |number| harness::Platform::version(&format!("OpenCL {number} fake"));
    numbers.iter().map(platform).fold(Fake::new(), Fake::platform)
}

pub fn only(platform: harness::Platform) -> Fake {
    Fake::new().platform(platform)
}

pub fn two_devices() -> Fake {
    Fake::new().platform(harness::Platform::default().devices(2))
}

/// Checks that `result` is an error of this kind whose message holds `text`.
#[track_caller]
pub fn assert_fails<T>(result: Result<T>, kind: ErrorKind, text: &str) {
    let Err(error) = result else { panic!("there was no error about {text:?}") };
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(text), "{text:?} is not in: {error}");
}

#[track_caller]
pub fn assert_says(message: impl ToString, part: &str) {
    let message = message.to_string();
    assert!(message.contains(part), "{part:?} is not in:\n{message}");
}

pub fn under_valgrind() -> bool {
    std::env::var("CLHPP_TEST_VALGRIND").as_deref() == Ok("1")
}

/// How often a long loop runs.
pub fn rounds(full: usize) -> usize {
    if under_valgrind() { full.div_ceil(200) } else { full }
}

/// What a callback sent. The limit only turns a hang into a failure.
#[track_caller]
pub fn receive<T>(receiver: &Receiver<T>) -> T {
    receiver.recv_timeout(Duration::from_secs(60)).expect("a callback")
}

pub fn block_on<F: IntoFuture>(future: F) -> F::Output {
    struct Unpark(std::thread::Thread);
    impl Wake for Unpark {
        fn wake(self: Arc<Self>) {
            self.0.unpark();
        }
    }
    let waker = Waker::from(Arc::new(Unpark(std::thread::current())));
    let mut future = pin!(future.into_future());
    loop {
        match future.as_mut().poll(&mut std::task::Context::from_waker(&waker)) {
            Poll::Ready(output) => return output,
            Poll::Pending => std::thread::park(),
        }
    }
}
