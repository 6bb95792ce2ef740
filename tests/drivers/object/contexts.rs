//! Contexts, their properties and their callbacks.

use crate::rig::{Rig, received, unless_refused};
use clhpp::info::{context, device};
use clhpp::*;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

#[test]
fn a_context_is_made_from_a_type() -> Result<()> {
    let device = Device::get_default()?;
    let kind = device.get_info::<device::Type>()? - DeviceType::DEFAULT;
    assert!(Context::from_type(kind)?.get_info::<context::Devices>()?.contains(device));
    let error = Context::from_type(DeviceType::CUSTOM).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NoDevice, "{error}");
    Ok(())
}

#[test]
fn properties_reach_the_driver() -> Result<()> {
    let platform = Platform::get_default()?;
    let builder = Context::builder().platform(platform.clone()).interop_user_sync(true);
    let built = builder.build(std::slice::from_ref(Device::get_default()?));
    // NVIDIA refuses the property.
    let Some(context) = unless_refused(built, Status::INVALID_VALUE) else { return Ok(()) };
    let listed = context.get_info::<context::Properties>()?;
    assert_eq!(listed[..4], [0x1084, platform.as_raw() as isize, 0x1085, 1]);
    Ok(())
}

#[test]
fn the_destructor_callback_runs_after_the_last_handle() -> Result<()> {
    let Rig { context, queue, .. } = Rig::new()?;
    let (sender, receiver) = mpsc::channel();
    context.on_destroy(move || sender.send(()).unwrap())?;
    drop(queue);
    assert!(receiver.try_recv().is_err());
    drop(context);
    received(&receiver);
    Ok(())
}

#[test]
fn the_error_callback_lives_as_long_as_the_context() -> Result<()> {
    let (sender, receiver) = mpsc::channel();
    let context = Context::builder()
        .on_error(move |message, _| drop(sender.send(message.to_owned())))
        .build(std::slice::from_ref(Device::get_default()?))?;
    let program = Program::from_source(&context, "#error no")?;
    assert_eq!(program.build("").unwrap_err().kind(), ErrorKind::Driver);
    // Whether a driver reports this error is up to it.
    assert_ne!(receiver.try_recv(), Err(mpsc::TryRecvError::Disconnected));
    drop((program, context));
    let next = || receiver.recv_timeout(Duration::from_secs(60));
    let end = std::iter::repeat_with(next).find_map(Result::err);
    assert_eq!(end, Some(RecvTimeoutError::Disconnected));
    Ok(())
}

#[test]
fn raw_handles_keep_the_count() -> Result<()> {
    let Rig { context, .. } = &Rig::new()?;
    let count = || context.get_info::<context::ReferenceCount>().unwrap();
    let before = count();
    let raw = context.clone().into_raw();
    assert_eq!(count(), before + 1);
    // SAFETY: `raw` owns a reference, which the first call takes over.
    let (adopted, retained) = unsafe { (Context::from_raw(raw)?, Context::retain(raw)?) };
    assert_eq!((count(), &adopted, &retained), (before + 2, context, context));
    drop((adopted, retained));
    assert_eq!(count(), before);
    Ok(())
}
