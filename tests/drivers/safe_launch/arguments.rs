//! What a safe launch asks of its arguments besides their lengths.

#![forbid(unsafe_code)]

use clhpp::info::device;
use clhpp::vector::Float16;
use clhpp::{
    AddressingMode, Buffer, EnqueueArgs, FilterMode, Image1DBuffer, Image2D, Local, MemFlags,
    Result, Sampler, Status,
};

use crate::rig::*;

clhpp::kernels! {
    safe mod memory = inline "
        kernel void copy(global const uint *from, global uint *to) { to[get_global_id(0)] = from[get_global_id(0)]; }
        kernel void wide(global float16 *x) { x[0] += 1.0f; }
        kernel void look_up(constant uint *table, global uint *to) { to[0] = table[0]; }
        kernel void share(local uint *one, local uint *two, global uint *to) { one[0] = two[0] = 7; to[0] = one[0]; }
        kernel void relay(global uint *restrict a, global uint *restrict b) { a[0] = 1; b[0] = 2; a[1] = a[0]; }
        kernel void spare(local uint *unused, global uint *maybe, uint n) { if (n > 0) maybe[0] = 1; }
        kernel void hoard(global uint *x, uint at) {
            uint own[8192];
            for (int i = 0; i < 8192; i++) own[i] = i + x[0];
            barrier(CLK_GLOBAL_MEM_FENCE);
            x[1 + get_global_id(0)] = own[(at + get_global_id(0)) & 8191];
        }";

    safe mod pictures = inline "
        kernel void shift(read_only image2d_t from, sampler_t edges, write_only image2d_t to) {
            int2 at = (int2)(get_global_id(0), get_global_id(1));
            write_imageui(to, at, read_imageui(from, edges, at + (int2)(1, 0)));
        }
        kernel void floats(read_only image2d_t from, global float4 *to) { *to = read_imagef(from, (int2)(0, 0)); }
        kernel void unpack(read_only image1d_buffer_t from, global uint *to) { *to = read_imageui(from, 1).x; }";
}

#[test]
fn objects_of_another_context_are_refused() -> Result<()> {
    let (rig, other) = (Rig::new()?, Rig::new()?);
    let (kernels, own, foreign) =
        (memory::Kernels::build(&rig.context)?, rig.counting(4)?, other.counting(4)?);
    refused(
        kernels.copy(EnqueueArgs::new(&rig.queue, 4), &foreign, &own),
        "`from` from another context",
    );
    refused(
        kernels.copy(EnqueueArgs::new(&other.queue, 4), &own, &own),
        "a queue of another context",
    );
    Ok(())
}

#[test]
fn access_flags_count_however_the_buffer_was_come_by() -> Result<()> {
    let rig = Rig::new()?;
    let (kernels, plain) = (memory::Kernels::build(&rig.context)?, rig.counting(4)?);
    let copy = |from: &Buffer<u32>, to: &Buffer<u32>| {
        kernels.copy(EnqueueArgs::new(&rig.queue, 4), from, to)
    };
    let ways = |flags| -> Result<[Buffer<u32>; 6]> {
        let made = Buffer::<u32>::builder(&rig.context).flags(flags).zeroed(4)?;
        let owning = Buffer::builder(&rig.context).flags(flags).owning(vec![0_u32; 4])?;
        let (inherited, restricted) =
            (made.sub_buffer(.., MemFlags::empty())?, rig.counting(4)?.sub_buffer(.., flags)?);
        let (cast, untyped) =
            (made.cast::<u8>()?.cast()?, clhpp::Memory::from(inherited.clone()).try_into()?);
        Ok([made, owning, inherited, restricted, cast, untyped])
    };
    for read_only in ways(MemFlags::READ_ONLY)? {
        refused(copy(&plain, &read_only), "could write `to`, which is `READ_ONLY`");
        copy(&read_only, &plain)?;
    }
    for write_only in ways(MemFlags::WRITE_ONLY)? {
        refused(copy(&write_only, &plain), "could read `from`, which is `WRITE_ONLY`");
        copy(&plain, &write_only)?;
    }
    rig.queue.finish()
}

#[test]
fn host_memory_must_be_as_aligned_as_the_kernel_takes_it() -> Result<()> {
    let rig = Rig::new()?;
    let kernels = memory::Kernels::build(&rig.context)?;
    let mut tried: Vec<Vec<f32>> = (0..64).map(|_| vec![0.0; 16]).collect();
    let skewed =
        tried.swap_remove(tried.iter().position(|host| host.as_ptr().addr() % 64 != 0).unwrap());
    let skewed = Buffer::builder(&rig.context).owning(skewed)?.cast::<Float16>()?;
    refused(
        kernels.wide(EnqueueArgs::new(&rig.queue, 1), &skewed),
        "`x` to be aligned to 64 bytes",
    );
    let aligned = Buffer::builder(&rig.context).owning(vec![Float16::new([1.0; 16])])?;
    kernels.wide(EnqueueArgs::new(&rig.queue, 1), &aligned)?;
    assert_eq!(aligned.read_to_vec(&rig.queue)?, [Float16::new([2.0; 16])]);
    Ok(())
}

#[test]
fn a_misaligned_sub_buffer_is_refused_by_the_driver_or_by_the_launch() -> Result<()> {
    let rig = Rig::new()?;
    let (kernels, one) = (memory::Kernels::build(&rig.context)?, EnqueueArgs::new(&rig.queue, 1));
    let (parent, to) = (rig.counting(64)?, rig.counting(1)?);
    match parent.sub_buffer(1..17, MemFlags::empty()) {
        Err(error) => assert_eq!(error.status(), Some(Status::MISALIGNED_SUB_BUFFER_OFFSET)),
        Ok(skewed) => {
            refused(kernels.wide(one, &skewed.cast()?), "64 bytes, but it is aligned to 4");
            kernels.copy(one, &skewed, &to)?;
            assert_eq!(to.read_to_vec(&rig.queue)?, [1]);
        }
    }
    Ok(())
}

#[test]
fn local_and_constant_memory_must_fit_the_device() -> Result<()> {
    let rig = Rig::new()?;
    let (kernels, to, one) =
        (memory::Kernels::build(&rig.context)?, rig.counting(1)?, EnqueueArgs::new(&rig.queue, 1));
    let half = rig.ask::<device::LocalMemSize>() as usize / 8;
    refused(
        kernels.share(one, Local::new(half), Local::new(half + 1), &to),
        "bytes of local memory, but the device has",
    );
    refused(
        kernels.share(one, Local::new(usize::MAX), Local::new(usize::MAX), &to),
        "bytes of local memory",
    );
    kernels.share(one, Local::new(half), Local::new(half / 2), &to)?;
    assert_eq!(to.read_to_vec(&rig.queue)?, [7]);
    match rig.ask::<device::MaxConstantBufferSize>() {
        most if most >= rig.ask::<device::MaxMemAllocSize>().min(1 << 27) => {
            harness::skip("constant memory is large")
        }
        most => refused(
            kernels.look_up(one, &Buffer::zeroed(&rig.context, most as usize / 4 + 1)?, &to),
            "constant memory",
        ),
    }
    Ok(())
}

#[test]
fn private_memory_must_fit_the_stack_of_a_cpu() -> Result<()> {
    let rig = Rig::new()?;
    let (kernels, x) = (memory::Kernels::build(&rig.context)?, Buffer::zeroed(&rig.context, 4097)?);
    if rig.ask::<device::Type>().contains(clhpp::DeviceType::CPU)
        && rig.ask::<device::MaxWorkGroupSize>() > 64
    {
        let most = rig.ask::<device::MaxWorkGroupSize>().min(4096);
        refused(
            kernels.hoard(EnqueueArgs::new(&rig.queue, most).local(most), &x, 0),
            "a local size of at most",
        );
        kernels.hoard(EnqueueArgs::new(&rig.queue, 512), &x, 1)?;
        assert_eq!(x.read_to_vec(&rig.queue)?[510..513], [510, 511, 512]);
    }
    let most = rig.ask::<device::MaxWorkGroupSize>().min(32);
    kernels.hoard(EnqueueArgs::new(&rig.queue, most).local(most), &x, 0)?;
    assert_eq!(x.read_to_vec(&rig.queue)?[1..4], [0, 1, 2]);
    Ok(())
}

#[test]
fn images_are_checked_with_their_sampler() -> Result<()> {
    let Some(rig) = Rig::with_images()? else { return Ok(()) };
    let kernels = pictures::Kernels::build(&rig.context)?;
    let from = Image2D::from_slice(&rig.context, RGBA8, [3, 1], &[1_u32, 2, 3])?;
    let to = Image2D::zeroed(&rig.context, RGBA8, [3, 1])?;
    let shift = |mode, size: [usize; 2], to: &Image2D| {
        let edges = Sampler::new(&rig.context, false, mode, FilterMode::NEAREST)?;
        kernels.shift(EnqueueArgs::new(&rig.queue, size), &from, &edges, to)?;
        rig.queue.finish()
    };
    refused(shift(AddressingMode::NONE, [3, 1], &to), "could read the image `from` where x is 3");
    shift(AddressingMode::NONE, [2, 1], &to)?;
    refused(
        shift(AddressingMode::CLAMP, [3, 1], &from),
        "writes `to` and reads `from`, which share memory",
    );
    let floats = Buffer::zeroed(&rig.context, 1)?;
    refused(
        kernels.floats(EnqueueArgs::new(&rig.queue, 1), &from, &floats),
        "channels have another type",
    );
    refused(shift(AddressingMode::CLAMP, [3, 2], &to), "could write the image `to` where y is 1");
    let read_only =
        Image2D::builder(&rig.context).flags(MemFlags::READ_ONLY).zeroed(RGBA8, [3, 1])?;
    refused(shift(AddressingMode::CLAMP, [3, 1], &read_only), "`READ_ONLY`");
    shift(AddressingMode::CLAMP_TO_EDGE, [3, 1], &to)?;
    let mut pixels = [0_u32; 3];
    to.read(&rig.queue, to.whole(), &mut pixels)?;
    assert_eq!(pixels, [2, 3, 3]);
    Ok(())
}

#[test]
fn an_image_over_a_buffer_that_the_kernel_writes_is_refused() -> Result<()> {
    let Some(rig) = Rig::with_images()? else { return Ok(()) };
    let (kernels, one) = (pictures::Kernels::build(&rig.context)?, EnqueueArgs::new(&rig.queue, 1));
    let (x, other) = (rig.counting(16)?, rig.counting(1)?);
    let Some(view) = supported(Image1DBuffer::builder(&rig.context).over_buffer(RGBA8, [4], &x))
    else {
        return Ok(());
    };
    refused(kernels.unpack(one, &view, &x), "writes `to` and reads `from`, which share memory");
    kernels.unpack(one, &view, &other)?;
    assert_eq!(other.read_to_vec(&rig.queue)?, [1]);
    Ok(())
}

#[test]
fn constant_memory_must_not_be_what_the_kernel_writes() -> Result<()> {
    let rig = Rig::new()?;
    let (kernels, one) = (memory::Kernels::build(&rig.context)?, EnqueueArgs::new(&rig.queue, 1));
    let whole = rig.counting(2048)?;
    let part = |range| whole.sub_buffer(range, MemFlags::empty());
    let (low, high) = (part(0..1024)?, part(1024..2048)?);
    refused(kernels.look_up(one, &whole, &whole), "writes `to` and reads `table`");
    refused(kernels.look_up(one, &high, &whole), "share memory");
    kernels.look_up(one, &high, &low)?;
    assert_eq!(low.read_to_vec(&rig.queue)?[0], 1024);
    Ok(())
}

#[test]
fn restrict_pointers_may_be_the_same_buffer() -> Result<()> {
    let rig = Rig::new()?;
    let (kernels, x) = (memory::Kernels::build(&rig.context)?, rig.counting(2)?);
    kernels.relay(EnqueueArgs::new(&rig.queue, 1), &x, &x)?;
    assert_eq!(x.read_to_vec(&rig.queue)?, [2, 2]);
    Ok(())
}

#[test]
fn memory_that_is_not_used_may_be_empty() -> Result<()> {
    let rig = Rig::new()?;
    let (kernels, one) = (memory::Kernels::build(&rig.context)?, EnqueueArgs::new(&rig.queue, 1));
    let spare = |n: u32| kernels.spare(one, Local::new(0), None::<&Buffer<u32>>, n);
    refused(spare(1), "`maybe` has 0 elements");
    spare(0).and_then(|()| rig.queue.finish())
}
