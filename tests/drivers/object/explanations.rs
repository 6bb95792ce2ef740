//! A driver's refusal says its cause, with the numbers.

use crate::rig::*;
use clhpp::info::{device, work_group};
use clhpp::*;

/// Asserts that the driver refused, and that the message has each of `parts`. It skips if this driver
/// accepts the mistake.
#[track_caller]
fn says<T>(result: Result<T>, parts: &[&str]) {
    let Err(error) = result else { return harness::skip("this driver accepts the mistake") };
    println!("{error}");
    assert_eq!(error.kind(), ErrorKind::Driver, "{error}");
    assert!(error.status().is_some() && error.call().is_some(), "{error}");
    for part in parts {
        assert!(error.to_string().contains(part), "{part:?} is not in: {error}");
    }
}

/// # Safety
/// The kernel must do nothing.
unsafe fn launch(kernel: &Kernel, range: EnqueueArgs<&CommandQueue>) -> Result<()> {
    // SAFETY: the kernel does nothing.
    unsafe { kernel.launch(range) }
}

/// NVIDIA cannot build such a kernel with `-cl-kernel-arg-info`.
fn without_arguments(rig: &Rig, source: &str) -> Result<Kernel> {
    Kernel::new(&rig.build(source, "")?, "k")
}

#[test]
fn a_program_that_is_not_built() -> Result<()> {
    let rig = Rig::new()?;
    let program = Program::from_source(&rig.context, "kernel void k() {}")?;
    says(Kernel::new(&program, "k"), &["kernel `k`", "not built; call `build`"]);
    let broken = Program::from_source(&rig.context, "kernel void k() { oops; }")?;
    broken.build("").unwrap_err();
    says(Kernel::new(&broken, "k"), &["last `build` failed"]);
    Ok(())
}

#[test]
fn a_misspelled_kernel() -> Result<()> {
    let program = Rig::new()?.build("kernel void blur() {} kernel void sharpen() {}", "")?;
    says(Kernel::new(&program, "blurr"), &["kernel `blurr`", "`blur`", "`sharpen`"]);
    Ok(())
}

#[test]
fn an_argument_that_was_never_set() -> Result<()> {
    let rig = Rig::new()?;
    let source = "typedef struct { int x[5]; } S;
        kernel void k(global int *out, float scale, local int *tile, S shape, ulong n) {}";
    let buffer = rig.counting(1)?;
    for (options, unset, words) in [
        ("-cl-kernel-arg-info", &[1][..], "argument 1 (`scale`) was never set"),
        ("-cl-kernel-arg-info", &[0, 4], "arguments 0 (`out`), 4 (`n`) were never set"),
        ("", &[2], "`k`: argument 2 "),
        ("", &[3], "`k`: argument 3 "),
    ] {
        let kernel = Kernel::new(&rig.build(source, options)?, "k")?;
        // SAFETY: the arguments have the parameters' types, and the kernel does nothing.
        let set = |index| unsafe {
            match index {
                0 => kernel.set_arg(0, &buffer),
                1 => kernel.set_arg(1, 1.0_f32),
                2 => kernel.set_arg(2, Local::<i32>::new(1)),
                3 => kernel.set_arg_bytes(3, &[0; 20]),
                _ => kernel.set_arg(4, 1_u64),
            }
        };
        (0..5).filter(|index| !unset.contains(index)).try_for_each(set)?;
        // SAFETY: the kernel does nothing.
        let run = || unsafe { launch(&kernel, EnqueueArgs::new(&rig.queue, 1)) };
        says(run(), &[if cfg!(debug_assertions) { words } else { "one of arguments 0" }]);
        unset.iter().copied().try_for_each(set)?;
        run()?;
    }
    rig.queue.finish()
}

#[test]
fn an_image_that_was_never_set() -> Result<()> {
    let Some(rig) = Rig::with_images()? else { return Ok(()) };
    let source = "kernel void k(int n, read_only image2d_t from, global int *to, sampler_t how) {}";
    for options in ["-cl-kernel-arg-info", ""] {
        let kernel = Kernel::new(&rig.build(source, options)?, "k")?;
        let (buffer, image) = (rig.counting(1)?, Image2D::zeroed(&rig.context, RGBA8, [1, 1])?);
        let sampler = Sampler::new(&rig.context, false, AddressingMode::NONE, FilterMode::NEAREST)?;
        // SAFETY: the arguments have the parameters' types, and the kernel does nothing.
        unsafe {
            kernel.set_arg(2, (&buffer, &sampler))?;
            says(launch(&kernel, EnqueueArgs::new(&rig.queue, 1)), &[" 1", "never set"]);
            kernel.set_arg(1, &image)?;
            says(launch(&kernel, EnqueueArgs::new(&rig.queue, 1)), &[" 0", "never set"]);
        }
        rig.queue.finish()?;
    }
    Ok(())
}

#[test]
fn a_local_size_that_does_not_divide() -> Result<()> {
    let rig = Rig::new()?;
    let kernel = without_arguments(&rig, "kernel void k() {}")?;
    // SAFETY: the kernel does nothing.
    let uneven = unsafe { launch(&kernel, EnqueueArgs::new(&rig.queue, [100, 6]).local([8, 2])) };
    says(uneven, &["global size [100, 6]", "local size [8, 2]", "fits is [104, 6]"]);
    rig.queue.finish()
}

#[test]
fn a_local_size_that_is_too_large() -> Result<()> {
    let rig = Rig::new()?;
    let kernel = without_arguments(&rig, "kernel void k() {}")?;
    let limit = kernel.get_work_group_info::<work_group::WorkGroupSize>(&rig.device)?;
    let items = rig.ask::<device::MaxWorkGroupSize>();
    // SAFETY: the kernel does nothing.
    let large = unsafe { launch(&kernel, EnqueueArgs::groups(&rig.queue, [1, 1], [items, 2])) };
    says(
        large,
        &[&format!("[{items}, 2] has {} work-items", 2 * items), &format!("limit is {limit}")],
    );
    Ok(())
}

#[test]
fn a_local_size_that_is_not_the_required_one() -> Result<()> {
    let rig = Rig::new()?;
    let kernel = without_arguments(
        &rig,
        "kernel __attribute__((reqd_work_group_size(4, 2, 1))) void k() {}",
    )?;
    // SAFETY: the kernel does nothing.
    let other = unsafe { launch(&kernel, EnqueueArgs::new(&rig.queue, [8, 8]).local([2, 2])) };
    says(other, &["local size [2, 2]", "`reqd_work_group_size` is [4, 2, 1]"]);
    Ok(())
}

#[test]
fn too_much_local_memory() -> Result<()> {
    let rig = Rig::new()?;
    let kernel = rig.kernel("kernel void k(local char *tile) {}")?;
    let limit = rig.ask::<device::LocalMemSize>();
    // SAFETY: the argument has the parameter's type, and the kernel does nothing.
    let refused = unsafe {
        kernel.set_arg(0, Local::<i8>::new(2 * limit as usize))?;
        launch(&kernel, EnqueueArgs::new(&rig.queue, 1))
    };
    let words = format!("bytes of local memory, but the device has {limit}");
    match refused {
        // For a driver that would abort, the crate checks first.
        Err(error) if error.kind() == ErrorKind::InvalidInput => {
            assert!(error.to_string().contains(&words))
        }
        refused => says(refused, &[&words]),
    }
    rig.queue.finish()
}

#[test]
fn an_argument_that_does_not_fit() -> Result<()> {
    let kernel = Rig::new()?.kernel("kernel void k(float scale, local int *tile) {}")?;
    // SAFETY: a driver checks sizes and indices, and the kernel is not launched.
    unsafe {
        says(kernel.set_arg(0, 1.0_f64), &["(`scale`)", "it is `float`", "a value of 8 bytes"]);
        says(kernel.set_arg(2, 1.0_f32), &["argument 2", "takes 2 arguments"]);
        says(kernel.set_arg(1, 1_u64), &["it is `local int*`"]);
        says(kernel.set_arg(1, Local::<i32>::new(0)), &["cannot be empty"]);
    }
    Ok(())
}

#[test]
fn a_buffer_that_is_too_large() -> Result<()> {
    let rig = Rig::new()?;
    let limit = rig.ask::<device::MaxMemAllocSize>();
    let size = usize::MAX / 2;
    if size as u64 <= limit {
        harness::skip("every size is within the limit");
        return Ok(());
    }
    let words = format!("{size} bytes are over the device's limit of {limit}");
    let error = Buffer::<u8>::zeroed(&rig.context, size).unwrap_err();
    assert!(error.to_string().contains(&words), "{error}");
    // SAFETY: it is never read.
    says(unsafe { Buffer::<u8>::uninit(&rig.context, size) }, &[&words]);
    Ok(())
}

#[test]
fn times_that_are_not_available() -> Result<()> {
    let rig = Rig::new()?;
    let buffer = rig.counting(4)?;
    let done = buffer.fill(rig.queue.with_event(), .., 1)?;
    done.wait()?;
    says(done.duration(), &["does not profile", "`QueueProperties::PROFILING`"]);
    drop(rig);
    says(done.duration(), &["`QueueProperties::PROFILING`"]);
    Ok(())
}

#[test]
fn flags_that_do_not_allow_it() -> Result<()> {
    let rig = Rig::new()?;
    let with = |flags| Buffer::<u32>::builder(&rig.context).flags(flags).zeroed(1024);
    let both = MemFlags::READ_ONLY | MemFlags::WRITE_ONLY;
    says(with(both), &["WRITE_ONLY | READ_ONLY exclude each other"]);
    let unreadable = with(MemFlags::HOST_WRITE_ONLY)?;
    says(unreadable.read_to_vec(&rig.queue), &["HOST_WRITE_ONLY", "cannot read it"]);
    says(with(MemFlags::HOST_NO_ACCESS)?.write(&rig.queue, 0, &[1]), &["cannot write it"]);
    let wider = with(MemFlags::READ_ONLY)?.sub_buffer(..4, MemFlags::READ_WRITE);
    match wider {
        Err(error) if error.kind() == ErrorKind::Unsupported => {}
        wider => says(wider, &["READ_WRITE allows more than the parent's READ_ONLY"]),
    }
    Ok(())
}

#[test]
fn a_sub_buffer_that_is_misaligned() -> Result<()> {
    let rig = Rig::new()?;
    let alignment = format!("multiple of {} bytes", rig.ask::<device::MemBaseAddrAlign>() / 8);
    says(
        rig.counting(64)?.sub_buffer(3.., MemFlags::empty()),
        &["element 3 is at byte 12", &alignment],
    );
    Ok(())
}

#[test]
fn an_image_that_the_device_cannot_have() -> Result<()> {
    let Some(rig) = Rig::with_images()? else { return Ok(()) };
    let [width, height] =
        [rig.ask::<device::Image2dMaxWidth>(), rig.ask::<device::Image2dMaxHeight>()];
    let limit = format!("the limit is [{width}, {height}]");
    assert_unsupported(Image2D::zeroed(&rig.context, RGBA8, [width + 1, 1]), &limit);
    let format = ImageFormat::new(ChannelOrder::RGB, ChannelType::UNORM_SHORT_555);
    says(
        Image2D::zeroed(&rig.context, format, [4, 4]),
        &["its orders with CL_UNORM_SHORT_555 are"],
    );
    Ok(())
}

#[test]
fn objects_of_two_contexts() -> Result<()> {
    let (rig, other) = (Rig::new()?, Rig::new()?);
    let (own, foreign) = (rig.counting(4)?, other.counting(4)?);
    let words = format!("belongs to {:?}, but the queue to {:?}", other.context, rig.context);
    says(foreign.read_to_vec(&rig.queue), &[&words]);
    says(own.copy_to(&rig.queue, .., &foreign, 0), &[&words]);
    let kernel = without_arguments(&other, "kernel void k() {}")?;
    // SAFETY: the kernel does nothing, and a driver compares the contexts.
    says(unsafe { launch(&kernel, EnqueueArgs::new(&rig.queue, 1)) }, &[&words]);
    Ok(())
}
