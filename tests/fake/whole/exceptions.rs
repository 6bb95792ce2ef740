//! The feature `exceptions`.

use crate::rig::*;
use clhpp::exceptions::*;
use clhpp::info::*;
use clhpp::*;
use harness::Progress;
use std::panic::{self, AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver};

/// Replaces the process's panic hook by one that reports each message with its file and line.
fn panics() -> Receiver<(String, String, u32)> {
    let (sender, receiver) = mpsc::channel();
    panic::set_hook(Box::new(move |panic| {
        let (place, message) =
            (panic.location().unwrap(), panic.payload().downcast_ref::<String>());
        eprintln!("{panic}");
        let _ =
            sender.send((message.cloned().unwrap_or_default(), place.file().into(), place.line()));
    }));
    receiver
}

fn no_devices() -> Result<Context> {
    Context::new(&[])
}

#[test]
fn every_getter_throws_silently_inside_catch_and_panics_at_the_caller_outside() {
    with_rig(|rig @ Rig { driver, platform, device, context, queue, .. }| {
        let on_device =
            DeviceCommandQueue::new(context, device, QueueProperties::empty(), Some(64))?;
        let (buffer, pipe) = (Buffer::<u16>::zeroed(context, 4)?, Pipe::<u8>::new(context, 3)?);
        let image = Image2D::zeroed(context, RGBA8, [5, 1])?;
        let sampler = Sampler::new(context, true, AddressingMode::NONE, FilterMode::NEAREST)?;
        let (program, kernel) = (rig.program(SAXPY)?, rig.kernel(SAXPY)?);
        let event =
            CommandQueue::with_properties(context, device, QueueProperties::PROFILING)?.marker()?;
        let (panics, start) = (panics(), event.get_profiling_info::<profiling::CommandStart>()?);

        macro_rules! check {
            ($name:literal, $getter:expr, $value:expr) => {
                assert_eq!($getter, $value);
                driver.reply($name, harness::Reply::status(OUT_OF_RESOURCES));
                let error = catch(|| $getter).unwrap_err();
                assert_eq!(error.status(), Some(Status::OUT_OF_RESOURCES));
                assert!(error.to_string().ends_with($name) && panics.try_recv().is_err());

                catch_unwind(AssertUnwindSafe(|| $getter)).unwrap_err();
                assert_eq!(
                    panics.try_recv().unwrap(),
                    (error.to_string(), file!().into(), line!())
                );
                driver.clear_replies();
            };
        }
        check!("CL_PLATFORM_VENDOR", platform.info::<platform::Vendor>(), "Fake vendor");
        check!("CL_DEVICE_MAX_COMPUTE_UNITS", device.info::<device::MaxComputeUnits>(), 8);
        check!("CL_CONTEXT_NUM_DEVICES", context.info::<context::NumDevices>(), 1);
        check!("CL_QUEUE_DEVICE", queue.info::<queue::Device>(), *device);
        check!("CL_QUEUE_SIZE", on_device.info::<queue::Size>(), 64);
        check!("CL_MEM_SIZE", buffer.info::<mem::Size>(), 8);
        check!("CL_IMAGE_WIDTH", image.image_info::<image::Width>(), 5);
        check!("CL_PIPE_MAX_PACKETS", pipe.pipe_info::<pipe::MaxPackets>(), 3);
        check!("CL_SAMPLER_CONTEXT", sampler.info::<sampler::Context>(), *context);
        check!("CL_PROGRAM_SOURCE", program.info::<program::Source>(), SAXPY);
        check!("CL_PROGRAM_BUILD_LOG", program.build_info::<build::Log>(device), "");
        check!("CL_KERNEL_NUM_ARGS", kernel.info::<kernel::NumArgs>(), 4);
        check!("CL_KERNEL_ARG_NAME", kernel.arg_info::<arg::Name>(3), "n");
        use {
            profiling::CommandStart, sub_group::MaxNumSubGroups as Groups,
            work_group::WorkGroupSize as Size,
        };
        check!("CL_KERNEL_WORK_GROUP_SIZE", kernel.work_group_info::<Size>(device), 256);
        check!("CL_KERNEL_MAX_NUM_SUB_GROUPS", kernel.sub_group_info::<Groups>(device, ()), 8);
        check!("CL_EVENT_CONTEXT", event.info::<event::Context>(), *context);
        check!("CL_PROFILING_COMMAND_START", event.profiling_info::<CommandStart>(), start);
        Ok(())
    });
}

#[test]
fn or_throw_and_throw_panic_at_their_callers_line_once_catch_has_ended() {
    harness::isolated(&[], || {
        let (panics, error) = (panics(), no_devices().unwrap_err());
        catch(|| no_devices().or_throw()).unwrap_err();
        catch_unwind(|| catch(|| panic!("other"))).unwrap_err();
        panics.try_recv().unwrap();

        let (_, line) = (catch_unwind(|| no_devices().or_throw()), line!());
        assert_eq!(panics.try_recv().unwrap(), (error.to_string(), file!().into(), line));
        let (_, line) = (catch_unwind(|| throw(error.clone())), line!());
        assert_eq!(panics.try_recv().unwrap(), (error.to_string(), file!().into(), line));
    });
}

#[test]
fn a_throw_goes_to_the_nearest_catch() {
    let outer = catch(|| {
        let inner = catch(|| no_devices().or_throw()).unwrap_err();
        assert_eq!(catch(|| inner.kind()).or_throw(), ErrorKind::InvalidInput);
        handle::ContextId::from_raw(std::ptr::null_mut()).or_throw()
    });
    assert_fails(outer, ErrorKind::InvalidInput, "the cl_context is null");
}

#[test]
fn other_panics_pass_through_catch_even_if_they_carry_an_error() {
    let carrying = || panic::panic_any(no_devices().unwrap_err());
    assert!(catch_unwind(|| catch(|| catch(carrying))).unwrap_err().is::<Error>());
    assert_eq!(
        catch_unwind(|| catch(|| panic!("plain"))).unwrap_err().downcast_ref(),
        Some(&"plain")
    );
}

#[test]
fn catch_covers_its_own_thread_only() {
    let outcome = catch(|| {
        let caught = std::thread::spawn(|| catch(|| no_devices().or_throw()));
        let uncaught = std::thread::spawn(|| no_devices().or_throw());
        (caught.join().unwrap(), uncaught.join().unwrap_err())
    });
    let (caught, panic) = outcome.unwrap();
    assert_eq!(panic.downcast_ref(), Some(&caught.unwrap_err().to_string()));
}

#[test]
fn a_throw_waits_for_transfers_and_releases_what_it_unwinds_past() {
    with_rig(|Rig { driver, context, queue, .. }| {
        driver.progress(Progress::Held);
        let mut data = [0_u8; 2];
        let thrown = catch(|| {
            let buffer = Buffer::from_slice(context, &[1, 2]).or_throw();
            scope(|scope| {
                buffer.read(scope.on(queue), 0, &mut data).or_throw();
                Ok(buffer.write_owned(queue, 9, vec![0]).or_throw())
            })
        });
        assert_fails(thrown, ErrorKind::InvalidInput, "out of bounds");
        assert_eq!((data, driver.live(harness::Kind::Mem)), ([1, 2], 0));
        Ok(())
    });
}
