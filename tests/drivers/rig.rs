//! What most tests start from.

#![cfg_attr(not(feature = "ext"), allow(dead_code, reason = "some helpers serve one feature"))]

use clhpp::info::{Param, device};
use clhpp::*;
use std::fmt::Debug;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::task::{Poll, Wake, Waker};
use std::time::Duration;

/// The one format that every device with images has, and that holds a `u32` exactly.
pub const RGBA8: ImageFormat = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNSIGNED_INT8);

/// A context and a queue of the default device, for one test.
pub struct Rig {
    pub device: Device,
    pub context: Context,
    pub queue: CommandQueue,
}

impl Rig {
    pub fn new() -> Result<Self> {
        Self::on(Device::get_default()?)
    }

    pub fn on(device: &Device) -> Result<Self> {
        let context = Context::new(std::slice::from_ref(device))?;
        Ok(Self { queue: CommandQueue::new(&context, device)?, device: device.clone(), context })
    }

    /// `None` if the device has no images, after checking that the crate says so.
    pub fn with_images() -> Result<Option<Self>> {
        let rig = Self::new()?;
        let image = Image2D::zeroed(&rig.context, RGBA8, [1, 1]);
        let present = rig.ask::<device::ImageSupport>();
        Ok(offered(present, image, "CL_DEVICE_IMAGE_SUPPORT").map(|_| rig))
    }

    /// `None` if the device lacks `extension`, after checking that `attempt` is refused by that name.
    #[track_caller]
    pub fn with_extension<T>(
        extension: &str,
        attempt: impl Fn(&Self) -> Result<T>,
    ) -> Option<Self> {
        let rig = Self::new().unwrap();
        if rig.lists(extension) {
            return Some(rig);
        }
        assert_unsupported(attempt(&rig), extension);
        harness::skip(format_args!("the device lacks {extension}"));
        None
    }

    pub fn lists(&self, extension: &str) -> bool {
        self.device.has_extension(extension).unwrap()
    }

    pub fn another_queue(&self) -> CommandQueue {
        CommandQueue::new(&self.context, &self.device).unwrap()
    }

    /// The empty value where the device does not know the query.
    pub fn ask<P: Param<Device, Value: Default>>(&self) -> P::Value {
        self.device.get_info::<P>().unwrap_or_default()
    }

    pub fn has(&self, version: Version) -> bool {
        self.device.get_info::<device::Version>().unwrap().at_least(version)
    }

    pub fn build(&self, source: &str, options: &str) -> Result<Program> {
        let program = Program::from_source(&self.context, source)?;
        program.build(options).map(|()| program)
    }

    /// The kernel `k` of `source`.
    pub fn kernel(&self, source: &str) -> Result<Kernel> {
        Kernel::new(&self.build(source, "-cl-kernel-arg-info")?, "k")
    }

    /// The buffer 0, 1, 2, ...
    pub fn counting(&self, len: u32) -> Result<Buffer<u32>> {
        Buffer::from_slice(&self.context, &Vec::from_iter(0..len))
    }

    /// What `kernel` writes to its one argument, from one work-item.
    ///
    /// # Safety
    /// It must take a `global uint *` and nothing else, and write at most `len` elements.
    pub unsafe fn output_of(&self, kernel: &Kernel, len: usize) -> Result<Vec<u32>> {
        let out = Buffer::<u32>::zeroed(&self.context, len)?;
        // SAFETY: the caller guarantees that the launch is sound.
        unsafe { kernel.set_arg(0, &out).and_then(|()| kernel.launch_task(&self.queue)) }?;
        out.read_to_vec(&self.queue)
    }
}

/// The result of using an optional feature. If the driver lacks it, the error must be `Unsupported`
/// and name `what`, and the test skips.
#[track_caller]
pub fn offered<T>(present: bool, result: Result<T>, what: &str) -> Option<T> {
    if present {
        return Some(result.unwrap());
    }
    let error = result.map(drop).expect_err("the driver lacks the feature");
    assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
    assert!(error.to_string().contains(what), "{error}");
    harness::skip(error);
    None
}

/// Skips if the device lacks the optional feature that `made` came from.
#[track_caller]
pub fn supported<T>(made: Result<T>) -> Option<T> {
    match made {
        Err(error) if error.kind() == ErrorKind::Unsupported => {
            harness::skip(error);
            None
        }
        made => Some(made.unwrap()),
    }
}

#[track_caller]
pub fn assert_unsupported<T>(result: Result<T>, cause: &str) {
    let error = result.err().expect("a refusal");
    assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
    assert!(error.to_string().contains(cause), "{error}");
}

/// Skips if the crate refused because this version of the driver has a known fault.
pub fn unless_faulty(result: Result<()>) -> Result<()> {
    match result {
        Err(error) if error.to_string().starts_with("this version of the driver") => {
            assert_eq!(error.kind(), ErrorKind::Unsupported);
            harness::skip(error);
            Ok(())
        }
        other => other,
    }
}

/// Skips if the driver refused a valid call with `status`.
#[track_caller]
pub fn unless_refused<T>(result: Result<T>, status: Status) -> Option<T> {
    match result {
        Err(error) if error.status() == Some(status) => {
            harness::skip(error);
            None
        }
        other => Some(other.unwrap()),
    }
}

/// Asserts that the crate itself refused the input, with these words.
#[track_caller]
pub fn refused<T: Debug>(result: Result<T, impl Into<Error>>, words: &str) {
    let error = result.map_err(Into::into).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidInput, "{error}");
    assert!(error.to_string().contains(words), "{error}");
}

/// What a callback sent.
#[track_caller]
pub fn received<T>(receiver: &Receiver<T>) -> T {
    receiver.recv_timeout(Duration::from_secs(60)).expect("the callback runs")
}

/// Runs `body` in a process of its own.
#[track_caller]
pub fn alone(body: impl FnOnce() -> Result<()>) {
    harness::isolated(&[], || body().unwrap());
}

/// An executor that polls only when it is woken. `meanwhile` runs after the first poll.
pub fn block_on<F: IntoFuture>(future: F, meanwhile: impl FnOnce()) -> F::Output {
    struct Signal(std::sync::mpsc::Sender<()>);

    impl Wake for Signal {
        fn wake(self: Arc<Self>) {
            let _ = self.0.send(());
        }
    }
    let (sender, wakes) = std::sync::mpsc::channel();
    let waker = Waker::from(Arc::new(Signal(sender)));
    let mut future = std::pin::pin!(future.into_future());
    let mut poll = || future.as_mut().poll(&mut std::task::Context::from_waker(&waker));
    let mut state = poll();
    meanwhile();
    loop {
        match state {
            Poll::Ready(output) => return output,
            Poll::Pending => received(&wakes),
        }
        state = poll();
    }
}
