//! Programs that together use the whole core API. Each checks its results, and stops at an error.

use crate::rig::*;
use clhpp::grain::Fine;
use clhpp::info::*;
use clhpp::*;
use std::slice::from_ref;
use std::sync::mpsc;

/// A program, and the oldest version that can run it.
pub type Workload = (&'static str, fn(&Rig) -> Result<()>);

pub const WORKLOADS: [Workload; 14] = [
    ("1.0", vector_add),
    ("1.0", basics),
    ("1.0", transfers),
    ("1.0", images),
    ("1.0", binaries),
    ("1.1", rectangles),
    ("1.1", events),
    ("1.2", sub_devices),
    ("1.2", fills),
    ("1.2", links),
    ("2.1", shared_memory),
    ("2.1", device_side),
    ("2.2", intermediate_language),
    ("3.1", newest),
];

fn vector_add(_: &Rig) -> Result<()> {
    let context = Context::from_type(DeviceType::GPU)?;
    let queue = CommandQueue::new(&context, &context.get_info::<context::Devices>()?[0])?;
    let program = Program::from_source(&context, SAXPY)?;
    program.build("")?;
    let saxpy = KernelFunctor::<(Buffer<f32>, Buffer<f32>, f32, u32)>::new(&program, "saxpy")?;
    let (y, x) =
        (Buffer::from_slice(&context, &[1.0_f32; 4])?, Buffer::<f32>::zeroed(&context, 4)?);
    // SAFETY: the kernel does nothing.
    unsafe { saxpy.call(EnqueueArgs::new(&queue, 4), (&y, &x, 2.0, 4)) }?;
    assert_eq!(y.read_to_vec(&queue)?, [1.0; 4]);
    Ok(())
}

#[allow(deprecated)]
fn basics(rig @ Rig { platform, device, .. }: &Rig) -> Result<()> {
    assert_eq!(platform.devices(DeviceType::ALL)?[0], *device);
    let context = Context::builder().on_error(|_, _| ()).build(from_ref(device))?;
    let queue = CommandQueue::with_properties(&context, device, QueueProperties::PROFILING)?;
    let event = queue.try_clone()?.marker()?;
    queue.after(&event).barrier().and(queue.barrier())?;
    queue.flush().and_then(|()| queue.finish())?;
    assert_eq!(event.try_clone()?.duration()?.as_nanos(), 500);

    let kernel = rig.kernel(EMPTY_KERNEL)?;
    assert_eq!(kernel.get_work_group_info::<work_group::WorkGroupSize>(device)?, 256);
    // SAFETY: the kernel and the body do nothing, all stays on this thread, and no function that is
    // looked up is called.
    unsafe {
        Kernel::retain(kernel.as_raw())?.launch_task(&rig.queue)?;
        Kernel::launch_native(rig.queue.with_event(), &[], |_| ())?.wait()?;
        platform
            .extension_function::<extern "system" fn()>("cl_khr_icd", "clRetainSemaphoreKHR")?;
        if !platform.get_info::<platform::Version>()?.at_least(Version::V1_1) {
            queue.set_properties(QueueProperties::PROFILING, false)?;
        }
    }
    Ok(())
}

fn transfers(Rig { context, queue, .. }: &Rig) -> Result<()> {
    let (a, b) = (Buffer::<u8>::zeroed(context, 4)?, Buffer::<u8>::zeroed(context, 4)?);
    let upload = a.write_owned(queue, 0, vec![1, 2, 3, 4])?;
    let copied = a.copy_to(queue.after(&upload).with_event(), .., &b, 0)?;
    assert_eq!(b.read_owned(queue.after(&copied), 0, vec![0; 4])?.wait()?, upload.wait()?);

    let (input, mut output) = (vec![5, 6], vec![0; 4]);
    scope(|scope| {
        let written = b.write(scope.on(queue).with_event(), 1, &input)?;
        b.read(scope.on(queue).after(&written), 0, &mut output)
    })?;
    assert_eq!(output, [1, 5, 6, 4]);

    // SAFETY: nothing else uses the buffer.
    let mapped = unsafe { b.map(queue.with_event(), 1..3, MapFlags::READ) }?;
    assert_eq!(*mapped, [5, 6]);
    mapped.unmap(queue)?;
    assert_eq!(Buffer::<u32>::try_from(Memory::from(b.try_clone()?))?.len(), 1);
    b.write(queue.after(&copied), 0, &[])
}

fn images(Rig { context, queue, .. }: &Rig) -> Result<()> {
    assert!(
        context
            .supported_image_formats(MemFlags::READ_ONLY, MemObjectType::IMAGE2D)?
            .contains(&RGBA8)
    );
    let flat = Image2D::from_slice(context, RGBA8, [2, 1], &[1_u32, 2])?;
    let (deep, buffer) =
        (Image3D::zeroed(context, RGBA8, [2, 1, 2])?, Buffer::<u32>::zeroed(context, 4)?);
    flat.copy_to(queue, flat.whole(), &deep, [0, 0, 1])?;
    deep.write(queue, Region::new([0; 3], [1; 3]), &[7_u32])?;
    deep.copy_to_buffer(queue, deep.whole(), &buffer, 0)?;
    flat.copy_from_buffer(queue, flat.whole(), &buffer, 1)?;
    let mut pixels = [9_u32; 4];
    deep.read(queue, deep.whole(), &mut pixels)?;
    assert_eq!(pixels, [7, 0, 1, 2]);
    // SAFETY: nothing else uses the image.
    assert_eq!(*unsafe { flat.map::<_, u32>(queue, flat.whole(), MapFlags::READ) }?, [0, 1]);
    assert_eq!(Image3D::try_from(Memory::from(deep))?.size(), [2, 1, 2]);

    let sampler = Sampler::new(context, true, AddressingMode::CLAMP, FilterMode::LINEAR)?;
    assert_eq!(sampler.try_clone()?.get_info::<sampler::Context>()?, *context);
    Ok(())
}

fn binaries(Rig { device, context, .. }: &Rig) -> Result<()> {
    let (sender, receiver) = mpsc::channel();
    let done = move |program, outcome: Result<()>| sender.send(outcome.map(|()| program)).unwrap();
    Program::from_sources(context, &[SAXPY, EMPTY_KERNEL])?.build_in_background("-w", done)?;
    let binaries = receive(&receiver)?.get_info::<program::Binaries>()?;
    // SAFETY: the binary is whole, and of this device.
    let program = unsafe { Program::from_binaries(context, &[(device, &binaries[0])]) }?;
    program.build_for(from_ref(device), "")?;
    assert_eq!(Kernel::all(&program)?[1].get_info::<kernel::FunctionName>()?, "empty");
    let broken = Program::from_source(context, "#error")?.build("").unwrap_err();
    assert!(broken.status().is_some(), "{broken}");
    Ok(())
}

fn rectangles(Rig { context, queue, .. }: &Rig) -> Result<()> {
    let owning = Buffer::builder(context).owning(vec![0_u8; 256])?;
    let part = owning.sub_buffer(128..132, MemFlags::empty())?;
    let (column, tight) = (RectLayout::new([1, 0, 0], Pitch::new(2, 0)), RectLayout::TIGHT);
    owning.write_rect(queue, [1, 2], column, &[1, 2], tight)?;
    owning.copy_rect_to(queue, [1, 2], column, &part, tight)?;
    let mut read = [9; 4];
    part.read_rect(queue, [1, 2], tight, &mut read, column)?;
    assert_eq!(read, [9, 1, 9, 2]);
    Ok(())
}

fn events(Rig { driver, context, queue, .. }: &Rig) -> Result<()> {
    let (buffer, (sender, receiver)) = (Buffer::from_slice(context, &[3_u8])?, mpsc::channel());
    // SAFETY: the fake driver does not mind what is released meanwhile.
    let gate = unsafe { UserEvent::new(context) }?;
    let passed = queue.after(&gate).marker()?;
    passed.on_complete(move |outcome| drop(sender.send(outcome)))?;
    gate.complete()?;
    Event::wait_all(&[passed, queue.marker()?])?;
    receive(&receiver)?;

    driver.progress(harness::Progress::OnFlush);
    assert_eq!(block_on(buffer.read_owned(queue, 0, vec![0])?)?, [3]);
    block_on(queue.marker()?)
}

fn sub_devices(Rig { platform, device, .. }: &Rig) -> Result<()> {
    let parts = device.partition(&Partition::ByCounts(vec![2, 3]))?;
    let context = Context::new(&parts)?;
    assert_eq!(context.get_info::<context::Devices>()?, parts);
    assert_eq!(parts[1].get_info::<device::ParentDevice>()?.as_ref(), Some(device));
    platform.unload_compiler()
}

fn fills(Rig { context, queue, .. }: &Rig) -> Result<()> {
    let image = Image1DBuffer::builder(context).owning(RGBA8, [2], vec![0_u32; 2])?;
    let buffer = Buffer::<u32>::try_from(image.get_image_info::<image::Buffer>()?.unwrap())?;
    buffer.fill(queue, ..1, 5)?;
    image.fill(queue, Region::new([1], [1]), [1_u32; 4])?;
    Memory::migrate_all(queue, &[&buffer], MigrationFlags::HOST)?;
    assert_eq!(buffer.read_to_vec(queue)?, [5, 0x0101_0101]);
    Ok(())
}

fn links(Rig { device, context, .. }: &Rig) -> Result<()> {
    let (header, object) =
        (Program::from_source(context, "// header")?, Program::from_source(context, SAXPY)?);
    object.compile(&[], "", &[("header.h", &header)])?;
    let library = Program::link(context, from_ref(device), "-create-library", &[&object])?;
    let kernel = Kernel::new(&Program::link(context, &[], "", &[&library])?, "saxpy")?;
    assert_eq!(kernel.get_arg_info::<arg::Name>(1)?, "x");
    let built_in = Program::from_built_in_kernels(context, from_ref(device), &["fake.fill"])?;
    assert!(built_in.get_info::<program::KernelNames>()?.contains("fake.fill"));
    Ok(())
}

fn shared_memory(rig @ Rig { context, queue, .. }: &Rig) -> Result<()> {
    let mut fine = Svm::<f32, Fine>::from_slice(context, &[1.0])?;
    fine.push(2.0)?;
    let mut coarse = Svm::<f32, _>::zeroed_on(queue, 3)?;
    fine.copy_to(queue, .., &mut coarse, 0)?;
    scope(|scope| coarse.fill_range(scope.on(queue), 2.., 3.0))?;
    coarse.migrate(queue, .., MigrationFlags::HOST)?;
    assert_eq!(*coarse.map(queue, ..)?, [1.0, 2.0, 3.0]);

    let kernel = rig.kernel(SAXPY)?;
    // SAFETY: the arguments fit and are alive, and the kernel is not launched.
    unsafe {
        kernel.set_arg(0, (&coarse, &fine))?;
        kernel.set_svm_pointers(&[fine.as_ptr().cast()])?;
        kernel.duplicate()?;
    }
    coarse.free(queue)?;
    Ok(())
}

fn device_side(rig @ Rig { device, context, .. }: &Rig) -> Result<()> {
    let on_device = DeviceCommandQueue::new(context, device, QueueProperties::empty(), Some(64))?;
    on_device.update_default()?;
    assert_eq!(rig.queue.get_info::<queue::DeviceDefault>()?, Some(on_device.id()));
    assert_eq!(Pipe::<u32>::new(context, 5)?.get_pipe_info::<pipe::MaxPackets>()?, 5);
    assert!(device.host_timer()? < device.device_and_host_timer()?.1);
    let kernel = rig.kernel(SAXPY)?;
    assert_eq!(
        kernel.get_sub_group_info::<sub_group::SubGroupCountForNdrange>(device, 64.into())?,
        2
    );
    Ok(())
}

#[allow(deprecated)]
fn intermediate_language(Rig { context, .. }: &Rig) -> Result<()> {
    // SAFETY: the fake driver reads IL as source.
    let program = unsafe { Program::from_il(context, SAXPY.as_bytes()) }?;
    program.set_specialization_constant(1, 2_u32)?;
    program.build("")?;
    assert_eq!(program.get_info::<program::NumKernels>()?, 1);
    program.on_release(|| ())
}

fn newest(rig @ Rig { device, context, queue, .. }: &Rig) -> Result<()> {
    Context::new(from_ref(device))?.on_destroy(|| ())?;
    let kernel = rig.kernel(EMPTY_KERNEL)?;
    // SAFETY: the lists are empty, and the kernel has no arguments.
    unsafe {
        assert_eq!(
            Buffer::builder(context).property_list(&[]).from_slice(&[4_u8])?.read_to_vec(queue)?,
            [4]
        );
        assert_eq!(
            Image1DArray::builder(context).property_list(&[]).zeroed(RGBA8, [1, 2])?.size(),
            [1, 2]
        );
        assert_eq!(*kernel.suggested_local_size(EnqueueArgs::new(queue, [8, 2]))?, [4, 2]);
    }
    Ok(())
}
