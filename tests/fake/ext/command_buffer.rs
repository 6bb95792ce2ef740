use super::*;
use crate::rig::*;
use clhpp::ErrorKind::{InvalidInput, Unsupported};
use clhpp::ext::command_buffer::Recorder;
use clhpp::ext::usm::{OnDevice, Usm};
use clhpp::ext::{CommandBufferFlags as Flags, MutableDispatchFields as Fields};
use clhpp::*;
use harness::{Arg, Kind, Reply};

const MUTABLE_DISPATCH: &str = "cl_khr_command_buffer_mutable_dispatch";

#[test]
fn each_command_is_recorded_with_its_arguments() {
    with_rig(|Rig { driver, context, queue, .. }| {
        let (a, b) = (Buffer::<u32>::zeroed(context, 16)?, Buffer::<u32>::zeroed(context, 16)?);
        let (i, j) =
            (Image2D::zeroed(context, RGBA8, [4, 4])?, Image2D::zeroed(context, RGBA8, [4, 4])?);
        let [ra, rb, ri, rj] = [a.as_raw(), b.as_raw(), i.as_raw(), j.as_raw()].map(word);
        let recorder = Recorder::new(queue)?;
        assert_called(driver, "clCreateCommandBufferKHR", &[1, word(queue.as_raw()), 0]);
        let recorded = |function, rest: &[u64]| {
            assert_called(driver, function, &[&[word(recorder.as_raw()), 0, 0], rest].concat());
        };
        let filled = a.fill(recorder.with_sync_point(), 1..3, 7)?;
        recorded("clCommandFillBufferKHR", &[ra, 7, 0, 0, 0, 4, 4, 8, 0, 0]);
        a.copy_to(recorder.after(&[filled]), 1..4, &b, 2)?;
        recorded("clCommandCopyBufferKHR", &[ra, rb, 4, 8, 12, 1, filled.as_raw().into()]);
        let (from, to) = (
            RectLayout::new([1, 0, 0], Pitch::new(4, 8)),
            RectLayout::new([0, 3, 0], Pitch::new(2, 16)),
        );
        a.copy_rect_to(&recorder, [2, 1], from, &b, to)?;
        recorded("clCommandCopyBufferRectKHR", &[ra, rb, 4, 0, 0, 0, 3, 0, 8, 1, 1, 16, 16, 8, 8]);
        let region = Region::new([1, 2], [3, 1]);
        i.fill(&recorder, region, [9_u32, 8, 7, 6])?;
        recorded("clCommandFillImageKHR", &[ri, 9, 8, 7, 6, 1, 2, 0, 3, 1, 1]);
        i.copy_to(&recorder, region, &j, [0, 3])?;
        recorded("clCommandCopyImageKHR", &[ri, rj, 1, 2, 0, 0, 3, 0, 3, 1, 1]);
        i.copy_to_buffer(&recorder, region, &b, 10)?;
        recorded("clCommandCopyImageToBufferKHR", &[ri, rb, 1, 2, 0, 3, 1, 1, 40]);
        j.copy_from_buffer(&recorder, region, &a, 5)?;
        recorded("clCommandCopyBufferToImageKHR", &[ra, rj, 20, 1, 2, 0, 3, 1, 1]);
        a.fill(&recorder, 0..0, 0)?;
        assert_eq!(driver.calls("clCommandBarrierWithWaitListKHR"), 0);
        a.fill(recorder.after(&[filled]), 0..0, 0)?;
        recorded("clCommandBarrierWithWaitListKHR", &[1, filled.as_raw().into()]);

        let (commands, before) = (recorder.finalize()?, queue.marker()?);
        // SAFETY: nothing is launched, and this is the only run.
        unsafe { commands.enqueue(queue.after(&before).with_event()) }?.wait()?;
        let expected = [0, 0, word(commands.as_raw()), 1, word(before.as_raw())];
        assert_called(driver, "clEnqueueCommandBufferKHR", &expected);
        assert_eq!(b.read_to_vec(queue)?[2..11], [7, 7, 0, 0, 7, 7, 0, 0, 0x0607_0809]);
        Ok(())
    });
}

#[test]
fn a_change_reaches_the_driver_field_by_field() {
    with_rig(|rig @ Rig { driver, .. }| {
        let (x, kernel) = (Buffer::<u32>::zeroed(&rig.context, 8)?, rig.kernel(KERNEL)?);
        let usm = Usm::<u32, OnDevice>::zeroed_on(&rig.queue, 8)?;
        let recorder = Recorder::with_flags(&[&rig.queue], Flags::MUTABLE)?;
        assert_eq!(
            driver.last_call("clCreateCommandBufferKHR")["properties"].ints(),
            [0x1293, 2, 0]
        );
        let fields =
            Fields::ARGUMENTS | Fields::GLOBAL_SIZE | Fields::GLOBAL_OFFSET | Fields::EXEC_INFO;
        // SAFETY: the fake driver runs no kernel, and the arguments outlive the command buffer.
        unsafe {
            kernel.set_arg(0, (&x, 1_u32, Local::<u32>::new(1)))?;
            let launch = kernel.launch(EnqueueArgs::new(recorder.mutable(fields), 8).local(2))?;
            let expected =
                [word(recorder.as_raw()), 0, 0x12B1, 0x1B, 0, word(kernel.as_raw()), 1, 0, 8, 2];
            assert_called(driver, "clCommandNDRangeKernelKHR", &expected);
            assert_fails(x.fill(recorder.mutable(fields), .., 0), InvalidInput, "only a launch");
            driver.reply("CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR", Reply::u64(7));
            let range = EnqueueArgs::new(recorder.mutable(Fields::ARGUMENTS), 8);
            assert_fails(kernel.launch(range), Unsupported, "lacks ARGUMENTS");
            let mut commands = recorder.finalize()?;

            let first =
                launch.change().arg(0, (&x, 5_u32, Local::<u32>::new(3)))?.global(4).offset(2);
            let second = launch.change().arg(0, &x)?.arg(0, &usm)?.exec_info(0x4200, &[1_u32]);
            commands.update(&[first, second])?;
            let call = driver.last_call("clUpdateMutableCommandsKHR");
            assert_eq!(call["config_types"].ints(), [0, 0]);
            let (int, list, pointer) = (Arg::Int, Arg::List, size_of::<usize>() as u64);
            let setting = |key, size, value| list(vec![int(key), int(size), value]);
            let head = |counts: [u64; 4]| {
                [Arg::Address(launch.as_raw().addr())].into_iter().chain(counts.map(int))
            };
            let arguments = list(vec![
                setting(0, pointer, Arg::Bytes(x.as_raw().addr().to_ne_bytes().into())),
                setting(1, 4, Arg::Bytes(5_u32.to_ne_bytes().into())),
                setting(2, 12, Arg::Null),
            ]);
            let rest = [
                arguments,
                Arg::Null,
                Arg::Null,
                list(vec![int(2)]),
                list(vec![int(4)]),
                Arg::Null,
            ];
            assert_eq!(call["configs"].list()[0], list(head([3, 0, 0, 1]).chain(rest).collect()));
            let pointers = list(vec![setting(0, pointer, Arg::Address(usm.as_ptr().addr()))]);
            let infos = list(vec![setting(0x4200, 4, Arg::Bytes(1_u32.to_ne_bytes().into()))]);
            let rest = [Arg::Null, pointers, infos, Arg::Null, Arg::Null, Arg::Null];
            assert_eq!(call["configs"].list()[1], list(head([0, 1, 1, 1]).chain(rest).collect()));

            assert_fails(commands.update(&[launch.change().local(1)]), InvalidInput, "LOCAL_SIZE");
            assert_fails(commands.update(&[launch.change().global([2, 2])]), InvalidInput, "1D");
            assert_fails(commands.update(&[launch.change().global(0)]), InvalidInput, "[0]");
            let mut other = Recorder::with_flags(&[&rig.queue], Flags::MUTABLE)?.finalize()?;
            assert_fails(other.update(&[launch.change()]), InvalidInput, "another command buffer");
            let asked = other.get_command_info::<info::mutable_command::CommandTypeKhr>(&launch);
            assert_fails(asked, InvalidInput, "another command buffer");
            assert_eq!(driver.calls("clUpdateMutableCommandsKHR"), 1);
        }
        Ok(())
    });
}

#[test]
fn what_belongs_elsewhere_is_refused() {
    with_rig_on(two_devices(), |rig @ Rig { driver, .. }| {
        let (recorder, elsewhere) = (Recorder::new(&rig.queue)?, Rig::new(driver, 0)?);
        let point = Recorder::new(&rig.queue)?.with_sync_point().barrier()?;
        assert_fails(recorder.after(&[point]).barrier(), InvalidInput, "sync point");
        let stranger = Buffer::<u8>::zeroed(&elsewhere.context, 1)?;
        assert_fails(stranger.fill(&recorder, .., 0), InvalidInput, "belongs to");
        let second = CommandQueue::new(&rig.context, &rig.devices[1])?;
        assert_fails(recorder.on(&second).barrier(), InvalidInput, "is not of");
        assert_fails(Recorder::with_flags(&[], Flags::empty()), InvalidInput, "needs a queue");
        // SAFETY: nothing was recorded.
        assert_fails(
            unsafe { recorder.finalize()?.enqueue(&second) },
            InvalidInput,
            "another device",
        );
        driver.reply("CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR", Reply::u64(0));
        assert_fails(
            Recorder::with_flags(&[&second], Flags::SIMULTANEOUS_USE),
            Unsupported,
            "SIMULTANEOUS",
        );
        Ok(())
    });
}

#[test]
fn several_queues_are_named_in_each_call() {
    with_rig_on(two_devices(), |rig @ Rig { driver, .. }| {
        let [stand_in, second] =
            [0, 1].map(|n| CommandQueue::new(&rig.context, &rig.devices[n]).unwrap());
        let recorder = Recorder::with_flags(&[&rig.queue, &second], Flags::empty())?;
        recorder.on(&second).barrier()?;
        let [buffer, first, other] =
            [recorder.as_raw(), stand_in.as_raw(), second.as_raw()].map(word);
        assert_called(driver, "clCommandBarrierWithWaitListKHR", &[buffer, other]);
        // SAFETY: nothing is launched, and this is the only run.
        unsafe { recorder.finalize()?.enqueue(&stand_in) }?;
        assert_called(driver, "clEnqueueCommandBufferKHR", &[2, first, other, buffer]);
        Ok(())
    });
}

#[test]
fn versions_with_other_signatures_are_refused() {
    let cases = [
        ("cl_khr_command_buffer", [0, 9, 4], "0.9.4, but its functions differ before 0.9.5"),
        (MUTABLE_DISPATCH, [0, 9, 1], "0.9.1, but its functions differ before 0.9.2"),
    ];
    for (extension, version, cause) in cases {
        with_rig_on(
            only(harness::Platform::default().extension(extension, version)),
            |rig @ Rig { driver, .. }| {
                assert_fails(
                    Recorder::with_flags(&[&rig.queue], Flags::MUTABLE),
                    Unsupported,
                    cause,
                );
                assert_eq!(driver.calls("clCreateCommandBufferKHR"), 0);
                Ok(())
            },
        );
    }
    with_rig_on(
        only(harness::Platform::version("OpenCL 1.2").extensions(["cl_khr_command_buffer"])),
        |rig| {
            assert_fails(Recorder::new(&rig.queue), Unsupported, "no stated version");
            Ok(())
        },
    );
}

#[test]
fn a_kept_argument_lives_as_long_as_the_command_buffer() {
    with_rig(|rig @ Rig { driver, .. }| {
        let recorder = Recorder::new(&rig.queue)?;
        recorder.keep_alive(&*Buffer::<u8>::zeroed(&rig.context, 1)?)?;
        let commands = recorder.finalize()?;
        assert_eq!(driver.live(Kind::Mem), 1);
        drop(commands);
        assert_eq!(driver.live(Kind::Mem), 0);
        Ok(())
    });
}
