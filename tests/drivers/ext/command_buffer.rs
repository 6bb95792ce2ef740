use crate::rig::{Rig, assert_unsupported};
use clhpp::ext::command_buffer::Recorder;
use clhpp::ext::usm::{OnHost, Usm};
use clhpp::ext::{CommandBufferFlags, CommandBufferState, MutableDispatchFields as Fields};
use clhpp::info::{command_buffer, device, mutable_command};
use clhpp::*;

const EXTENSION: &str = "cl_khr_command_buffer";

fn rig() -> Option<Rig> {
    let rig = Rig::with_extension(EXTENSION, |rig| Recorder::new(&rig.queue))?;
    let version = rig.device.extension_version(EXTENSION).unwrap().unwrap();
    if version < Version::new(0, 9, 5) {
        let refusal = format!("{EXTENSION} {version}, but its functions differ before 0.9.5");
        assert_unsupported(Recorder::new(&rig.queue), &refusal);
        harness::skip(format_args!("the device has {EXTENSION} {version}"));
        return None;
    }
    Some(rig)
}

#[test]
fn replays_compute_on_what_the_last_one_left() -> Result<()> {
    let Some(rig) = rig() else { return Ok(()) };
    let x = Buffer::from_slice(&rig.context, &[1_u32, 2, 3, 4])?;
    let out = Buffer::<u32>::zeroed(&rig.context, 6)?;
    let recorder = Recorder::new(&rig.queue)?;
    let cleared = out.fill(recorder.with_sync_point(), .., 99)?;
    let range = EnqueueArgs::new(recorder.with_sync_point(), 4);
    // SAFETY: there is an element for each work-item, and `x` outlives the command buffer.
    let scaled = unsafe { rig.axpb()?.call(range, (&x, 2, 1)) }?;
    let both = recorder.after(&[cleared, scaled]).with_sync_point().barrier()?;
    x.copy_to(recorder.after(&[both]), .., &out, 1)?;
    let commands = recorder.finalize()?;
    assert_eq!(commands.get_info::<command_buffer::StateKhr>()?, CommandBufferState::EXECUTABLE);
    assert_eq!(commands.get_info::<command_buffer::NumQueuesKhr>()?, 1);
    assert_eq!(out.read_to_vec(&rig.queue)?, [0; 6], "recording runs nothing");

    let other = CommandQueue::new(&rig.context, &rig.device)?;
    for (queue, expected) in [(&rig.queue, [99, 3, 5, 7, 9, 99]), (&other, [99, 7, 11, 15, 19, 99])]
    {
        // SAFETY: as above, and each run ends before the next.
        unsafe { commands.enqueue(queue.with_event()) }?.wait()?;
        assert_eq!(out.read_to_vec(queue)?, expected);
    }
    Ok(())
}

#[test]
fn images_and_rectangles_are_recorded_and_kept_alive() -> Result<()> {
    let Some(rig) = rig() else { return Ok(()) };
    if !rig.device.get_info::<device::ImageSupport>()? {
        harness::skip("the device has no images");
        return Ok(());
    }
    let out = Buffer::<u32>::zeroed(&rig.context, 8)?;
    let recorder = Recorder::new(&rig.queue)?;
    {
        let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNSIGNED_INT8);
        let image = || Image2D::zeroed(&rig.context, format, [2, 2]);
        let (a, b, flat) =
            (image()?, image()?, Buffer::from_slice(&rig.context, &[5_u32, 6, 0, 0])?);
        a.fill(&recorder, a.whole(), [1_u32; 4])?;
        a.copy_from_buffer(&recorder, Region::new([0, 1], [2, 1]), &flat, 0)?;
        a.copy_to(&recorder, a.whole(), &b, [0, 0])?;
        b.copy_to_buffer(&recorder, b.whole(), &flat, 0)?;
        let (tight, wide) =
            (RectLayout::new([0; 3], Pitch::TIGHT), RectLayout::new([1, 0, 0], Pitch::new(4, 8)));
        flat.copy_rect_to(&recorder, [2, 2], tight, &out, wide)?;
    }
    let commands = recorder.finalize()?;
    // SAFETY: nothing is launched, and this is the only run.
    unsafe { commands.enqueue(&rig.queue) }?;
    assert_eq!(out.read_to_vec(&rig.queue)?, [0, 0x0101_0101, 0x0101_0101, 0, 0, 5, 6, 0]);
    Ok(())
}

/// A rig and a recorder whose launches can change in `fields`.
fn mutable(fields: Fields) -> Option<(Rig, Recorder)> {
    let (rig, extension) = (rig()?, "cl_khr_command_buffer_mutable_dispatch");
    let recorder = Recorder::with_flags(&[&rig.queue], CommandBufferFlags::MUTABLE);
    if !rig.lists(extension) {
        assert_unsupported(recorder, extension);
        harness::skip(format_args!("the device lacks {extension}"));
        return None;
    }
    let offered = rig.device.get_info::<device::MutableDispatchCapabilitiesKhr>().unwrap();
    if !offered.contains(fields) {
        harness::skip(format_args!("the device can change only {offered}"));
        return None;
    }
    Some((rig, recorder.unwrap()))
}

#[test]
fn a_recorded_launch_takes_a_new_range() -> Result<()> {
    let fields = Fields::GLOBAL_SIZE | Fields::GLOBAL_OFFSET;
    let Some((rig, recorder)) = mutable(fields) else { return Ok(()) };
    let x = Buffer::from_slice(&rig.context, &[1_u32; 4])?;
    recorder.keep_alive(&x)?;
    // SAFETY: every range is within four elements, and each run ends before the next step.
    unsafe {
        let range = EnqueueArgs::new(recorder.mutable(fields), 4).local(1);
        let launch = rig.axpb()?.call(range, (&x, 2, 0))?;
        let mut commands = recorder.finalize()?;
        commands.enqueue(rig.queue.with_event())?.wait()?;
        commands.update(&[launch.change().global(2).offset(1)])?;
        commands.enqueue(rig.queue.with_event())?.wait()?;
        assert_eq!(
            commands.get_command_info::<mutable_command::DispatchDimensionsKhr>(&launch)?,
            1
        );
    }
    assert_eq!(x.read_to_vec(&rig.queue)?, [2, 4, 4, 2]);
    Ok(())
}

#[test]
fn a_recorded_launch_takes_new_arguments() -> Result<()> {
    let Some((rig, recorder)) = mutable(Fields::ARGUMENTS) else { return Ok(()) };
    let ones = || Buffer::from_slice(&rig.context, &[1_u32; 4]);
    let (x, y, usm) = (ones()?, ones()?, Usm::<u32, OnHost>::from_slice_on(&rig.queue, &[3; 4]));
    // SAFETY: every argument has four elements and outlives the command buffer, and each run ends
    // before the next step.
    unsafe {
        let range = EnqueueArgs::new(recorder.mutable(Fields::ARGUMENTS), 4);
        let launch = rig.axpb()?.call(range, (&x, 2, 0))?;
        let mut commands = recorder.finalize()?;
        commands.enqueue(rig.queue.with_event())?.wait()?;
        commands.update(&[launch.change().arg(0, (&y, 10_u32))?])?;
        commands.enqueue(rig.queue.with_event())?.wait()?;
        assert_eq!([x.read_to_vec(&rig.queue)?, y.read_to_vec(&rig.queue)?], [[2; 4], [10; 4]]);
        match &usm {
            Ok(usm) => {
                commands.update(&[launch.change().arg(0, usm)?])?;
                commands.enqueue(rig.queue.with_event())?.wait()?;
                assert_eq!(**usm, [30; 4]);
            }
            Err(error) => harness::skip(error),
        }
    }
    Ok(())
}
