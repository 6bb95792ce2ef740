//! Platforms that are old or poor in features: the older call, or an error that names what is missing.

use crate::rig::*;
use clhpp::ErrorKind::Unsupported;
use clhpp::grain::Fine;
use clhpp::info::{event, image, queue, sampler};
use clhpp::*;
use harness::{Fake, Platform as Described, Progress, Reply};
use std::sync::mpsc;

const VERSIONS: [&str; 7] = ["1.0", "1.1", "1.2", "2.0", "2.1", "2.2", "3.0"];

/// Runs `body` on each version alone, where one flag decides, and on all in one process, where each
/// call must look at its own platform.
fn on_each_version(body: impl Fn(&str, &Rig) -> Result<()>) {
    for version in VERSIONS.into_iter().filter(|&it| !under_valgrind() || it == "1.1") {
        with_rig_on(versions(&[version]), |rig| body(version, rig));
    }
    with_driver(versions(&VERSIONS), |driver| {
        let rigs =
            (0..VERSIONS.len()).map(|index| Rig::new(driver, index)).collect::<Result<Vec<_>>>()?;
        VERSIONS.iter().zip(&rigs).try_for_each(|(version, rig)| body(version, rig))
    });
}

fn ints(call: &harness::Call, positions: std::ops::Range<usize>) -> Vec<u64> {
    positions.map(|position| call[position].int()).collect()
}

#[test]
fn old_driver_counts_no_device_before_1_2() {
    on_each_version(|version, rig| {
        let before = rig.driver.entry(rig.device.as_raw());
        drop(rig.device.clone());
        let (after, counted) = (rig.driver.entry(rig.device.as_raw()), u64::from(version >= "1.2"));
        assert_eq!(
            (after.retains - before.retains, after.releases - before.releases),
            (counted, counted)
        );
        Ok(())
    });
}

#[test]
fn old_driver_makes_queues_and_samplers_without_property_lists_before_2_0() {
    on_each_version(|version, Rig { driver, device, context, .. }| {
        let queue = CommandQueue::with_properties(context, device, QueueProperties::PROFILING)?;
        assert_eq!(queue.get_info::<queue::Properties>()?, QueueProperties::PROFILING);
        let sampler = Sampler::new(context, true, AddressingMode::REPEAT, FilterMode::LINEAR)?;
        assert_eq!(sampler.get_info::<sampler::AddressingMode>()?, AddressingMode::REPEAT);
        assert_eq!(sampler.get_info::<sampler::FilterMode>()?, FilterMode::LINEAR);

        let (context, device) = (context.as_raw() as u64, device.as_raw() as u64);
        if version < "2.0" {
            assert_eq!(ints(&driver.last_call("clCreateCommandQueue"), 0..3), [context, device, 2]);
            assert_eq!(
                ints(&driver.last_call("clCreateSampler"), 0..4),
                [context, 1, 0x1133, 0x1141]
            );
        } else {
            assert_eq!(
                driver.last_call("clCreateCommandQueueWithProperties")[2].ints(),
                [0x1093, 2, 0]
            );
            let list = driver.last_call("clCreateSamplerWithProperties")[1].ints();
            assert_eq!(list, [0x1152, 1, 0x1153, 0x1133, 0x1154, 0x1141, 0]);
        }
        Ok(())
    });
}

#[test]
fn old_driver_makes_images_by_their_own_calls_before_1_2() {
    on_each_version(|version, Rig { driver, context, queue, .. }| {
        let (data, mut read): (Vec<u32>, _) = ((0..24).collect(), [0_u32; 8]);
        let flat =
            Image2D::builder(context).pitch(Pitch::new(3, 0)).from_slice(RGBA8, [2, 4], &data)?;
        flat.read(queue, flat.whole(), &mut read)?;
        assert_eq!(read, [0, 1, 3, 4, 6, 7, 9, 10]);
        let deep = Image3D::builder(context).pitch(Pitch::new(3, 6)).from_slice(
            RGBA8,
            [2, 1, 4],
            &data,
        )?;
        deep.read(queue, deep.whole(), &mut read)?;
        assert_eq!(read, [0, 1, 6, 7, 12, 13, 18, 19]);
        assert_eq!(deep.get_image_info::<image::Depth>()?, 4);

        if version < "1.2" {
            let (flat, deep) =
                (driver.last_call("clCreateImage2D"), driver.last_call("clCreateImage3D"));
            assert_eq!((flat[1].int(), flat[2].ints()), (32, vec![0x10B5, 0x10DA]));
            assert_eq!(ints(&flat, 3..7), [2, 4, 12, data.as_ptr() as u64]);
            assert_eq!(ints(&deep, 3..9), [2, 1, 4, 12, 24, data.as_ptr() as u64]);
        } else {
            let description = driver.last_call("clCreateImage")["image_desc"].ints();
            assert_eq!(description, [0x10F2, 2, 1, 4, 0, 12, 24, 0, 0, 0]);
        }
        Ok(())
    });
}

#[test]
fn old_driver_has_markers_and_barriers_without_wait_lists_before_1_2() {
    on_each_version(|version, rig @ Rig { driver, device, context, queue, .. }| {
        let pick =
            |old: &[&'static str], new| if version < "1.2" { old.to_vec() } else { vec![new] };
        let (marker, barrier) = ("clEnqueueMarkerWithWaitList", "clEnqueueBarrierWithWaitList");
        assert_eq!(rig.effects(|| queue.marker())?, pick(&["clEnqueueMarker"], marker));
        assert_eq!(rig.effects(|| queue.barrier())?, pick(&["clEnqueueBarrier"], barrier));
        let with_event = rig.effects(|| queue.with_event().barrier())?;
        assert_eq!(with_event, pick(&["clEnqueueBarrier", "clEnqueueMarker"], barrier));

        driver.progress(Progress::Held);
        let other = CommandQueue::new(context, device)?;
        let earlier = other.marker()?;
        driver.progress(Progress::AtOnce);
        let calls = rig.effects(|| queue.after(&earlier).barrier())?;
        assert_eq!(calls, pick(&["clEnqueueWaitForEvents"], barrier));
        assert_eq!(driver.last_call(calls[0])[2].ints(), [earlier.as_raw() as u64]);

        let later = queue.after(&earlier).marker()?;
        assert_eq!(later.get_info::<event::CommandType>()?, CommandType::MARKER);
        assert!(!later.is_complete()?);
        driver.complete(earlier.as_raw());
        assert!(later.is_complete()?);
        Event::wait_all(&[earlier, later])
    });
}

#[test]
fn old_driver_launches_a_task_by_its_own_call_before_2_0() {
    on_each_version(|version, rig| {
        let kernel = rig.kernel(EMPTY_KERNEL)?;
        // SAFETY: the kernel does nothing.
        let event = unsafe { kernel.launch_task(rig.queue.with_event()) }?;
        let kind = event.get_info::<event::CommandType>()?;
        if version < "2.0" {
            let expected = [rig.queue.as_raw() as u64, kernel.as_raw() as u64, 0, 0];
            assert_eq!(ints(&rig.driver.last_call("clEnqueueTask"), 0..4), expected);
            assert_eq!(kind, CommandType::TASK);
        } else {
            let call = rig.driver.last_call("clEnqueueNDRangeKernel");
            assert_eq!(
                [call["global_work_size"].ints(), call["local_work_size"].ints()],
                [[1], [1]]
            );
            assert_eq!(kind, CommandType::NDRANGE_KERNEL);
        }
        Ok(())
    });
}

#[test]
#[allow(deprecated)]
fn old_driver_changes_a_queues_properties_only_in_1_0() {
    on_each_version(|version, Rig { driver, queue, .. }| {
        // SAFETY: no other thread has the queue.
        let before = unsafe { queue.set_properties(QueueProperties::PROFILING, true) };
        if version > "1.0" {
            assert_fails(before, Unsupported, "only in OpenCL 1.0");
            return Ok(());
        }
        assert_eq!(before?, QueueProperties::empty());
        assert_eq!(ints(&driver.last_call("clSetCommandQueueProperty"), 1..3), [2, 1]);
        assert_eq!(queue.marker()?.duration()?.as_nanos(), 500);
        Ok(())
    });
}

#[test]
fn old_driver_finds_extension_functions_without_naming_a_platform_before_1_2() {
    type Retain = unsafe extern "system" fn(*mut std::ffi::c_void) -> i32;
    let lookups = ["clGetExtensionFunctionAddress", "clGetExtensionFunctionAddressForPlatform"];
    for (text, lookup) in ["OpenCL 1.1", "OpenCL 1.2"].into_iter().zip(lookups) {
        // The loader passes a name on to the platform whose suffix it ends in.
        let described = Described::version(text).extensions(["cl_khr_semaphore"]).icd_suffix("KHR");
        with_rig_on(Fake::new().platform(described), |Rig { driver, platform, .. }| {
            // SAFETY: that is the function's type, and it is not called.
            let find = |extension| unsafe {
                platform.extension_function::<Retain>(extension, "clRetainSemaphoreKHR")
            };
            let (found, call) = (find("cl_khr_semaphore")?, driver.last_call(lookup));
            assert_eq!(
                (call["func_name"].text(), call.returned),
                ("clRetainSemaphoreKHR", found as usize)
            );
            assert_fails(find("cl_khr_sema"), Unsupported, "has cl_khr_sema:");
            Ok(())
        });
    }
}

#[test]
fn built_in_kernels_make_a_program() {
    with_rig_on(versions(&["1.2"]), |Rig { driver, device, context, queue, .. }| {
        let make =
            |names| Program::from_built_in_kernels(context, std::slice::from_ref(device), names);
        let program = make(&["fake.copy", "fake.fill"])?;
        let call = driver.last_call("clCreateProgramWithBuiltInKernels");
        assert_eq!(call["kernel_names"].text(), "fake.copy;fake.fill");
        assert_eq!(call["device_list"].ints(), [device.as_raw() as u64]);
        // SAFETY: the kernel takes nothing.
        unsafe { Kernel::new(&program, "fake.fill")?.launch_task(queue) }?;
        assert_fails(make(&["fake"]), Unsupported, "the built-in kernel \"fake\"");
        Ok(())
    });
}

#[test]
#[allow(deprecated)]
fn a_programs_release_callback_runs_on_2_2() {
    with_rig_on(versions(&["2.2"]), |rig| {
        let (program, (sender, receiver)) = (rig.program(SAXPY)?, mpsc::channel());
        let (driver, handle) = (rig.driver, program.as_raw().addr());
        program.on_release(move || sender.send(driver.entry(handle).is_alive()).unwrap())?;
        drop(program);
        assert!(!receive(&receiver), "the callback ran while the program was alive");
        Ok(())
    });
}

/// What later versions added: each with its version, and the C function that an error must name.
#[allow(deprecated)]
fn additions(rig: &Rig) -> Result<Vec<(&'static str, &'static str, Result<()>)>> {
    let Rig { device, context, queue, .. } = rig;
    let (buffer, image) =
        (Buffer::<u8>::zeroed(context, 4)?, Image2D::zeroed(context, RGBA8, [1, 1])?);
    let (kernel, source) = (rig.kernel(SAXPY)?, Program::from_source(context, SAXPY)?);
    let (tight, devices, none) =
        (RectLayout::TIGHT, std::slice::from_ref(device), QueueProperties::empty());
    macro_rules! table {
        ($($since:literal $name:ident: $attempt:expr,)*) => {
            vec![$(($since, stringify!($name), $attempt.map(drop).map_err(Error::from))),*]
        };
    }
    // SAFETY: no command waits for the user event, the kernel has no arguments set, the fake driver
    // reads IL as source and looks at no argument, and the property lists are empty.
    Ok(unsafe {
        table! {
            "1.1" clCreateSubBuffer: buffer.sub_buffer(..2, MemFlags::empty()),
            "1.1" clSetMemObjectDestructorCallback: Buffer::builder(context).owning(vec![1_u8]),
            "1.1" clCreateUserEvent: UserEvent::new(context),
            "1.1" clSetEventCallback: queue.marker()?.on_complete(drop),
            "1.1" clEnqueueReadBufferRect: buffer.read_rect(queue, 1, tight, &mut [0], tight),
            "1.1" clEnqueueWriteBufferRect: buffer.write_rect(queue, 1, tight, &[0], tight),
            "1.1" clEnqueueCopyBufferRect: buffer.copy_rect_to(queue, 1, tight, &Buffer::zeroed(context, 1)?, tight),
            "1.2" clCreateSubDevices: device.partition(&Partition::Equally(4)),
            "1.2" clCreateImage: Image1D::zeroed(context, RGBA8, [1]),
            "1.2" clCreateProgramWithBuiltInKernels: Program::from_built_in_kernels(context, devices, &["fake.copy"]),
            "1.2" clCompileProgram: source.compile(&[], "", &[]),
            "1.2" clLinkProgram: Program::link(context, &[], "", &[&source]),
            "1.2" clGetKernelArgInfo: kernel.get_arg_info::<info::arg::Name>(0),
            "1.2" clEnqueueFillBuffer: buffer.fill(queue, .., 1),
            "1.2" clEnqueueFillImage: image.fill(queue, image.whole(), [0_u32; 4]),
            "1.2" clEnqueueMigrateMemObjects: Memory::migrate_all(queue, &[&buffer], MigrationFlags::HOST),
            "1.2" CL_CONTEXT_INTEROP_USER_SYNC: Context::builder().interop_user_sync(true).build(devices),
            "2.0" clCreateCommandQueueWithProperties: CommandQueue::with_property_list(context, device, &[]),
            "2.0" clCreateSamplerWithProperties: Sampler::with_property_list(context, &[]),
            "2.0" clCreatePipe: Pipe::<u32>::new(context, 1),
            "2.0" clSVMAlloc: Svm::<_>::from_slice_on(queue, &[1_u8]),
            "2.0" clSetKernelExecInfo: kernel.set_exec_info(0x11B7, &[0_u32]),
            "2.0" CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES: DeviceCommandQueue::new(context, device, none, None),
            "2.1" clGetHostTimer: device.host_timer(),
            "2.1" clGetDeviceAndHostTimer: device.device_and_host_timer(),
            "2.1" CL_DEVICE_IL_VERSION: Program::from_il(context, SAXPY.as_bytes()),
            "2.1" clCloneKernel: kernel.duplicate(),
            "2.1" cl_khr_subgroups: kernel.get_sub_group_info::<info::sub_group::MaxNumSubGroups>(device, ()),
            "2.2" clSetProgramReleaseCallback: source.on_release(|| ()),
            "3.0" clSetContextDestructorCallback: context.on_destroy(|| ()),
            "3.0" clCreateBufferWithProperties: Buffer::<u8>::builder(context).property_list(&[]).zeroed(1),
            "3.0" clCreateImageWithProperties: Image2D::builder(context).property_list(&[]).zeroed(RGBA8, [1, 1]),
            "3.1" clGetKernelSuggestedLocalWorkSize: kernel.suggested_local_size(EnqueueArgs::new(queue, 8)),
        }
    })
}

#[test]
fn old_driver_errors_name_what_is_missing() {
    on_each_version(|version, rig| {
        for (since, name, result) in additions(rig)? {
            match version >= since {
                true => result.unwrap_or_else(|error| panic!("{name} on {version}: {error}")),
                false => assert_fails(result, Unsupported, name),
            }
        }
        Ok(())
    });
}

#[test]
fn old_driver_errors_name_both_versions() {
    with_rig_on(versions(&["1.1"]), |Rig { device, context, queue, .. }| {
        let error = Buffer::<u8>::zeroed(context, 1)?.fill(queue, .., 1).unwrap_err();
        assert_eq!(error.to_string(), "clEnqueueFillBuffer needs OpenCL 1.2; the platform has 1.1");
        assert_eq!((error.call(), error.status()), (Some("clEnqueueFillBuffer"), None));
        let query = device.get_info::<info::device::SvmCapabilities>();
        assert_fails(query, ErrorKind::Driver, "CL_DEVICE_SVM_CAPABILITIES: it needs OpenCL 2.0");
        Ok(())
    });
}

#[test]
fn old_driver_a_3_0_device_without_optional_features_is_never_asked_for_them() {
    with_rig_on(versions(&["3.0"]), |rig @ Rig { driver, device, context, queue, .. }| {
        let (kernel, none) = (rig.kernel(SAXPY)?, QueueProperties::empty());
        let numbers = "IMAGE_SUPPORT PIPE_SUPPORT MAX_PIPE_ARGS MAX_NUM_SUB_GROUPS SVM_CAPABILITIES \
                       DEVICE_ENQUEUE_CAPABILITIES PARTITION_PROPERTIES IL_VERSION BUILT_IN_KERNELS";
        numbers
            .split(' ')
            .for_each(|name| driver.reply(&format!("CL_DEVICE_{name}"), Reply::u32(0)));
        driver.reply("CL_PLATFORM_HOST_TIMER_RESOLUTION", Reply::u64(0));
        driver.reply("CL_DEVICE_EXECUTION_CAPABILITIES", Reply::u64(1));
        driver.reply("CL_DEVICE_QUEUE_PROPERTIES", Reply::u64(2));

        let calls = rig.effects(|| {
            let sampler = Sampler::new(context, false, AddressingMode::NONE, FilterMode::NEAREST);
            assert_fails(sampler, Unsupported, "CL_DEVICE_IMAGE_SUPPORT");
            assert_fails(
                Image2D::zeroed(context, RGBA8, [1, 1]),
                Unsupported,
                "CL_DEVICE_IMAGE_SUPPORT",
            );
            assert_fails(Pipe::<u8>::new(context, 1), Unsupported, "CL_DEVICE_PIPE_SUPPORT");
            assert_fails(Svm::<u8>::zeroed_on(queue, 1), Unsupported, "COARSE_GRAIN_BUFFER");
            assert_fails(Svm::<u8, Fine>::new(context), Unsupported, "FINE_GRAIN_BUFFER");
            assert_fails(kernel.set_system_svm(true), Unsupported, "FINE_GRAIN_SYSTEM");
            assert_fails(
                DeviceCommandQueue::new(context, device, none, None),
                Unsupported,
                "on-device",
            );
            assert_fails(
                device.partition(&Partition::Equally(1)),
                Unsupported,
                "PARTITION_PROPERTIES",
            );
            assert_fails(device.host_timer(), Unsupported, "HOST_TIMER_RESOLUTION");
            let unordered =
                CommandQueue::with_properties(context, device, QueueProperties::OUT_OF_ORDER);
            assert_fails(unordered, Unsupported, "OUT_OF_ORDER");
            let groups = kernel.get_sub_group_info::<info::sub_group::MaxNumSubGroups>(device, ());
            assert_fails(groups, Unsupported, "sub-groups");
            // SAFETY: the fake driver reads IL as source, and the body does nothing.
            unsafe {
                assert_fails(Program::from_il(context, b"il"), Unsupported, "CL_DEVICE_IL_VERSION");
                assert_fails(
                    Kernel::launch_native(queue, &[], |_| ()),
                    Unsupported,
                    "NATIVE_KERNEL",
                );
            }
            Ok(())
        })?;
        assert_eq!(calls, [""; 0]);
        Ok(())
    });
}

#[test]
fn version_text_that_is_nonsense_counts_as_1_0_and_blocks_nothing_of_it() {
    let texts =
        ["", "OpenCL", "OpenCL 3", "OpenCL 3,0", "3.0", "OpenCL x.y 3.0", "OpenCL 99999999999.0"];
    let fake = texts.into_iter().map(Described::version).fold(Fake::new(), Fake::platform);
    with_driver(fake, |driver| {
        for (index, text) in texts.into_iter().enumerate() {
            let Rig { platform, context, queue, .. } = Rig::new(driver, index)?;
            let version = platform.get_info::<info::platform::Version>()?;
            assert_eq!((version.as_str(), version.number()), (text, None));
            let buffer = Buffer::from_slice(&context, &[7_u8])?;
            assert_eq!(buffer.read_to_vec(&queue)?, [7]);
            assert_fails(buffer.fill(&queue, .., 0), Unsupported, "the platform has 1.0");
        }
        Ok(())
    });
}

#[test]
fn version_text_with_a_two_digit_minor_or_numbers_in_its_suffix_is_read_rightly() {
    with_driver(versions(&["1.10", "1.1 Mesa 22.3.6 LLVM 15.0"]), |driver| {
        let fill = |rig: Rig| Buffer::<u8>::zeroed(&rig.context, 1)?.fill(&rig.queue, .., 0);
        assert_fails(fill(Rig::new(driver, 1)?), Unsupported, "the platform has 1.1");
        fill(Rig::new(driver, 0)?)
    });
}
