//! Kernels, their arguments and their launches.

use crate::rig::{Rig, offered, refused};
use clhpp::info::{device, kernel, pipe, sub_group, work_group};
use clhpp::*;

#[test]
fn a_launch_has_its_sizes_and_offset() -> Result<()> {
    let rig @ Rig { queue, .. } = &Rig::new()?;
    let kernel = rig.kernel(
        "kernel void k(global uint *x) {
        #define FIRST(d) (get_global_id(d) == get_global_offset(d))
        #define SIZES(d) (100 * get_global_size(d) + 10 * get_local_size(d) + get_global_id(d))
            if (FIRST(0) && FIRST(1) && FIRST(2)) x[0] = SIZES(0), x[1] = SIZES(1), x[2] = SIZES(2);
        }",
    )?;
    let out = rig.counting(3)?;
    let range = EnqueueArgs::new(queue, [4, 6, 2]).local([2, 3, 1]).offset([7, 8, 9]);
    // SAFETY: one work-item writes three elements.
    unsafe {
        kernel.set_arg(0, &out)?;
        kernel.launch(EnqueueArgs::new(queue.with_event(), [4, 0]))?.wait()?;
        assert_eq!(out.read_to_vec(queue)?, [0, 1, 2]);
        refused(kernel.launch(range.local(2)), "local size");
        kernel.launch(range)?;
    }
    assert_eq!(out.read_to_vec(queue)?, [427, 638, 219]);
    Ok(())
}

#[test]
fn local_memory_and_null_buffers_are_arguments() -> Result<()> {
    let rig = Rig::new()?;
    let kernel = rig.kernel(
        "kernel void k(global uint *x, local uint *shared, global uint *none) {
            size_t i = get_local_id(0);
            shared[i] = x[i];
            barrier(CLK_LOCAL_MEM_FENCE);
            x[i] = none ? 99 : shared[3 - i];
        }",
    )?;
    let x = rig.counting(4)?;
    // SAFETY: both arrays have one element for each work-item.
    unsafe {
        kernel.set_arg(0, (&x, Local::<u32>::new(4), None::<&Buffer<u32>>))?;
        kernel.launch(EnqueueArgs::new(&rig.queue, 4).local(4))?;
    }
    assert_eq!(x.read_to_vec(&rig.queue)?, [3, 2, 1, 0]);
    Ok(())
}

#[test]
fn all_kernels_of_a_program_are_made() -> Result<()> {
    let program = Rig::new()?.build("kernel void a() {} void f() {} kernel void b() {}", "")?;
    let name = |kernel: &Kernel| kernel.get_info::<kernel::FunctionName>().unwrap();
    let mut names = Vec::from_iter(Kernel::all(&program)?.iter().map(name));
    names.sort();
    assert_eq!(names, ["a", "b"]);
    let error = Kernel::new(&program, "f").unwrap_err();
    assert_eq!(error.status(), Some(Status::INVALID_KERNEL_NAME));
    assert!(error.to_string().contains("`f`"), "{error}");
    Ok(())
}

#[test]
fn a_duplicate_has_the_arguments_but_not_later_changes() -> Result<()> {
    let rig = Rig::new()?;
    let original = rig.kernel("kernel void k(global uint *x, uint i) { x[i] = 9; }")?;
    let x = rig.counting(3)?;
    // SAFETY: the buffer is alive, and both indices are in it.
    unsafe {
        original.set_arg(0, (&x, 1_u32))?;
        let copy = original.duplicate()?;
        original.set_arg(1, 2_u32)?;
        copy.launch_task(&rig.queue)?;
    }
    assert_eq!(x.read_to_vec(&rig.queue)?, [0, 9, 2]);
    Ok(())
}

#[test]
fn the_suggested_local_size_is_the_one_that_a_launch_gets() -> Result<()> {
    const EXTENSION: &str = "cl_khr_suggested_local_work_size";
    let rig = Rig::new()?;
    let source = "kernel void k(global uint *x) { if (!get_global_id(0)) *x = get_local_size(0); }";
    let (kernel, x) = (rig.kernel(source)?, rig.counting(1)?);
    let present = rig.has(Version::V3_1) || rig.device.has_extension(EXTENSION)?;
    let range = EnqueueArgs::new(&rig.queue, 4096);
    // SAFETY: one work-item writes one element.
    let suggested = unsafe {
        kernel.set_arg(0, &x)?;
        kernel.launch(range)?;
        kernel.suggested_local_size(range)
    };
    let used = x.read_to_vec(&rig.queue)?[0] as usize;
    assert!(offered(present, suggested, EXTENSION).is_none_or(|local| *local == [used]));
    Ok(())
}

#[test]
fn sub_group_queries_agree() -> Result<()> {
    let rig @ Rig { device, .. } = &Rig::new()?;
    let kernel = rig.kernel("kernel void k(global uint *x) { x[get_global_id(0)] = 1; }")?;
    let most = kernel.get_sub_group_info::<sub_group::MaxNumSubGroups>(device, ());
    let present = rig.ask::<device::MaxNumSubGroups>() > 0;
    let Some(most) = offered(present, most, "cl_khr_subgroups") else { return Ok(()) };
    assert!((1..=kernel.get_work_group_info::<work_group::WorkGroupSize>(device)?).contains(&most));
    assert_eq!(kernel.get_sub_group_info::<sub_group::CompileNumSubGroups>(device, ())?, 0);
    let local = kernel.get_sub_group_info::<sub_group::LocalSizeForSubGroupCount>(device, 2)?;
    let count =
        kernel.get_sub_group_info::<sub_group::SubGroupCountForNdrange>(device, local.into());
    let size =
        kernel.get_sub_group_info::<sub_group::MaxSubGroupSizeForNdrange>(device, local.into());
    assert_eq!((count?, 2 * size?), (2, local.iter().product()));
    Ok(())
}

#[test]
fn a_native_kernel_gets_its_buffers() -> Result<()> {
    let rig = Rig::new()?;
    let (a, b) = (rig.counting(4)?, rig.counting(1)?);
    let present =
        rig.ask::<device::ExecutionCapabilities>().contains(ExecCapabilities::NATIVE_KERNEL);
    // SAFETY: both indices are in bounds, and the body calls no OpenCL function.
    let launched = unsafe {
        Kernel::launch_native(&rig.queue, &[&a, &b], |at| {
            *at[1].cast::<u32>() = 10 + *at[0].cast::<u32>().add(3)
        })
    };
    let Some(()) = offered(present, launched, "CL_EXEC_NATIVE_KERNEL") else { return Ok(()) };
    // SAFETY: the body touches nothing.
    unsafe { Kernel::launch_native(&rig.queue, &[], |_| panic!("this ends here")) }?;
    assert_eq!(b.read_to_vec(&rig.queue)?, [13]);
    Ok(())
}

#[test]
fn a_pipe_carries_packets_between_kernels() -> Result<()> {
    let rig @ Rig { context, queue, .. } = &Rig::new()?;
    let made = Pipe::<u32>::new(context, 8);
    let Some(pipe) = offered(rig.ask::<device::PipeSupport>(), made, "CL_DEVICE_PIPE_SUPPORT")
    else {
        return Ok(());
    };
    assert_eq!(pipe.get_pipe_info::<pipe::PacketSize>()?, 4);
    assert_eq!(pipe.get_pipe_info::<pipe::MaxPackets>()?, 8);
    assert_eq!(pipe.get_pipe_info::<pipe::Properties>()?, [0_isize; 0]);
    refused(Pipe::<u8>::try_from(Memory::from(pipe.clone())), "4 bytes");
    let program = rig.build(
        "kernel void put(write_only pipe uint p) { for (uint n = 5; n < 8; n++) write_pipe(p, &n); }
        kernel void get(read_only pipe uint p, global uint *x) { while (!read_pipe(p, x++)); }",
        "-cl-std=CL3.0 -cl-kernel-arg-info",
    )?;
    let put = KernelFunctor::<(Pipe<u32>,)>::new(&program, "put")?;
    let get = KernelFunctor::<(Pipe<u32>, Buffer<u32>)>::new(&program, "get")?;
    let out = Buffer::zeroed(context, 4)?;
    // SAFETY: three packets fit the buffer.
    unsafe {
        put.call(EnqueueArgs::new(queue, 1), (&pipe,))?;
        get.call(EnqueueArgs::new(queue, 1), (&pipe, &out))?;
    }
    assert_eq!(out.read_to_vec(queue)?, [5, 6, 7, 0]);
    Ok(())
}
