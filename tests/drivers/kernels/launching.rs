use clhpp::grain::Coarse;
use clhpp::vector::{Float3, Float4, Int2, UChar4};
use clhpp::{
    AddressingMode, Buffer, ChannelOrder, ChannelType, EnqueueArgs, FilterMode, Image2D,
    ImageFormat, Local, MemFlags, Pipe, Result, Sampler, Svm,
};

use crate::rig::{Rig, supported};

clhpp::kernels! {
    mod blas = "tests/support/kernels/blas.cl";
    mod spellings = "tests/support/kernels/spellings.cl";
    mod images = "tests/support/kernels/images.cl";
    mod pipes = inline "
        kernel void send(write_only pipe int out, int value) { write_pipe(out, &value); }
        kernel void receive(pipe int in, global int *out) { read_pipe(in, out); }
    ";
    mod long = inline "
        kernel void seventeen(global int *out, int a, int b, int c, int d, int e, int f, int g, int h,
                              int i, int j, int k, int l, int m, int n, int o, short p) {
            vstore16((int16)(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p), 0, out);
        }
        kernel void nothing(void) {}
    ";
}

#[test]
fn a_launcher_takes_values_buffers_and_local_memory() -> Result<()> {
    let Rig { context, queue, .. } = Rig::new()?;
    let kernels = blas::Kernels::build(&context)?;
    let x = Buffer::from_slice(&context, &[1.0, 2.0, 3.0, 4.0])?;
    let y = Buffer::from_slice(&context, &[10.0; 4])?;
    let sums = Buffer::zeroed(&context, 2)?;
    // SAFETY: four elements for four work-items, in two groups of two.
    unsafe {
        kernels.saxpy(EnqueueArgs::new(&queue, 4), 2.0, &x, &y)?;
        kernels.sum(EnqueueArgs::new(&queue, 4).local(2), &y, Local::new(2), &sums)?;
    }
    assert_eq!(sums.read_to_vec(&queue)?, [26.0, 34.0]);
    assert_eq!(format!("{kernels:?}"), r#"Kernels ["saxpy", "sum"]"#);
    Ok(())
}

#[test]
fn a_pointer_takes_a_sub_buffer_or_svm() -> Result<()> {
    let Rig { context, queue, .. } = Rig::new()?;
    let kernels = blas::Kernels::build(&context)?;
    let whole = Buffer::from_slice(&context, &[1.0, 2.0, 3.0])?;
    let (part, y) = (whole.sub_buffer(..2, MemFlags::empty())?, Buffer::zeroed(&context, 2)?);
    // SAFETY: two elements for two work-items.
    unsafe { kernels.saxpy(EnqueueArgs::new(&queue, 2), 3.0, &part, &y) }?;
    assert_eq!(y.read_to_vec(&queue)?, [3.0, 6.0]);

    let Some(shared) = supported(Svm::<f32, Coarse>::from_slice_on(&queue, &[10.0, 20.0])) else {
        return Ok(());
    };
    // SAFETY: as above, and `shared` outlives the read that waits for the launch.
    unsafe { kernels.saxpy(EnqueueArgs::new(&queue, 2), 1.0, &shared, &y) }?;
    assert_eq!(y.read_to_vec(&queue)?, [13.0, 26.0]);
    Ok(())
}

#[test]
fn every_spelling_arrives_with_its_value() -> Result<()> {
    let Rig { context, queue, .. } = Rig::new()?;
    // With this option, the driver's account of each parameter is compared too.
    let kernels = spellings::Kernels::build_with_options(&context, "-cl-kernel-arg-info")?;
    let (out, byte) = (Buffer::<i64>::zeroed(&context, 12)?, Buffer::<u8>::zeroed(&context, 1)?);
    let (j, k) = (UChar4::new([0, 0, 0, 10]), Float3::new([0.0, 0.0, 11.0]));
    let one = || EnqueueArgs::new(&queue, 1);
    // SAFETY: the first kernel writes twelve elements, and the second reads and writes one byte.
    unsafe {
        kernels.scalars(
            one(),
            &out,
            -1,
            255,
            -3,
            65_535,
            -5,
            u32::MAX,
            -7 << 40,
            8 << 40,
            9.0,
            j,
            k,
            5,
        )?;
        kernels.first_byte(one(), &out, Local::<f64>::new(1), &byte)?;
    }
    assert_eq!(
        out.read_to_vec(&queue)?,
        [-1, 255, -3, 65_535, -5, u32::MAX.into(), -7 << 40, 8 << 40, 9, 10, 11, 5]
    );
    assert_eq!(byte.read_to_vec(&queue)?, [255]);
    Ok(())
}

#[test]
fn a_signature_may_be_empty_or_longer_than_a_tuple() -> Result<()> {
    let Rig { context, queue, .. } = Rig::new()?;
    let (kernels, out) = (long::Kernels::build(&context)?, Buffer::zeroed(&context, 16)?);
    // SAFETY: one kernel touches nothing, and the other writes sixteen elements.
    unsafe {
        kernels.nothing(EnqueueArgs::new(&queue, 1))?;
        kernels.seventeen(
            EnqueueArgs::new(&queue, 1),
            &out,
            0,
            1,
            2,
            3,
            4,
            5,
            6,
            7,
            8,
            9,
            10,
            11,
            12,
            13,
            14,
            15,
        )?;
    }
    assert_eq!(out.read_to_vec(&queue)?, Vec::from_iter(0..16));
    Ok(())
}

#[test]
fn a_launcher_takes_an_image_and_a_sampler() -> Result<()> {
    let Rig { context, queue, .. } = Rig::new()?;
    let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::FLOAT);
    let pixels = [Float4::default(), Float4::new([1.0, 2.0, 3.0, 4.0])];
    let Some(image) = supported(Image2D::from_slice(&context, format, [2, 1], &pixels)) else {
        return Ok(());
    };
    let sampler =
        Sampler::new(&context, false, AddressingMode::CLAMP_TO_EDGE, FilterMode::NEAREST)?;
    let (kernels, out) = (images::Kernels::build(&context)?, Buffer::zeroed(&context, 1)?);
    // SAFETY: the sampler clamps, and one element is written.
    unsafe {
        kernels.pick(EnqueueArgs::new(&queue, 1), &image, &sampler, Int2::new([1, 0]), &out)
    }?;
    assert_eq!(out.read_to_vec(&queue)?, pixels[1..]);
    Ok(())
}

#[test]
fn a_launcher_takes_a_pipe() -> Result<()> {
    let Rig { context, queue, .. } = Rig::new()?;
    let Some(pipe) = supported(Pipe::new(&context, 4)) else { return Ok(()) };
    let kernels =
        pipes::Kernels::build_with_options(&context, "-cl-std=CL2.0 -cl-kernel-arg-info")?;
    let out = Buffer::zeroed(&context, 1)?;
    // SAFETY: one packet is sent, and stored in one element.
    unsafe {
        kernels.send(EnqueueArgs::new(&queue, 1), &pipe, 42)?;
        kernels.receive(EnqueueArgs::new(&queue, 1), &pipe, &out)?;
    }
    assert_eq!(out.read_to_vec(&queue)?, [42]);
    Ok(())
}

#[cfg(feature = "half")]
#[test]
fn a_pointer_to_half_takes_halves() -> Result<()> {
    clhpp::kernels! { mod halves = inline "kernel void store(global half *out) { vstore_half(1.5f, 0, out); }"; }
    let Rig { context, queue, .. } = Rig::new()?;
    let out = Buffer::<clhpp::vector::Half>::zeroed(&context, 1)?;
    // SAFETY: one element is written.
    unsafe { halves::Kernels::build(&context)?.store(EnqueueArgs::new(&queue, 1), &out) }?;
    assert_eq!(out.read_to_vec(&queue)?[0].to_f32(), 1.5);
    Ok(())
}
