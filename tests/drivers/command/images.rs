//! The six kinds of images, and samplers.

use crate::rig::{RGBA8, Rig, offered, unless_faulty, unless_refused};
use clhpp::image_kind::*;
use clhpp::info::{device, image, mem, sampler};
use clhpp::*;

fn coords<K: ImageKind>(values: [usize; 3]) -> K::Coords {
    let mut coords = K::Coords::default();
    coords.as_mut().iter_mut().zip(values).for_each(|(to, from)| *to = from);
    coords
}

/// Where each pixel of `region` lies in memory with these pitches.
fn offsets<K: ImageKind>(region: Region<K::Coords>, pitch: Pitch) -> Vec<usize> {
    let span = |axis| {
        let start = region.origin.as_ref().get(axis).map_or(0, |&start| start);
        start..start + region.size.as_ref().get(axis).map_or(1, |&size| size)
    };
    let row = |start: usize| span(0).map(move |x| start + x);
    span(2).flat_map(|z| span(1).flat_map(move |y| row(z * pitch.slice + y * pitch.row))).collect()
}

/// An image whose pixels count up, a region inside it, and that region's pixels.
struct Sample<K: ImageKind> {
    image: Image<K>,
    all: Vec<u32>,
    region: Region<K::Coords>,
    part: Vec<u32>,
}

impl<K: ImageKind> Sample<K> {
    fn new(context: &Context) -> Result<Self> {
        let size = coords::<K>([5, 4, 3]);
        let all = Vec::from_iter(0..size.as_ref().iter().product::<usize>() as u32);
        let region = Region::new(coords::<K>([1, 2, 1]), coords::<K>([3, 2, 2]));
        let part = offsets::<K>(region, Pitch::new(5, 20)).iter().map(|&at| at as u32).collect();
        Ok(Self { image: Image::from_slice(context, RGBA8, size, &all)?, all, region, part })
    }

    /// Where the region lies in memory of its own.
    fn spread(&self, pitch: Pitch) -> Vec<usize> {
        offsets::<K>(Region::new(K::Coords::default(), self.region.size), pitch)
    }

    /// All pixels, with those of the region changed.
    fn changed(&self, change: impl Fn(u32) -> u32) -> Vec<u32> {
        self.all.iter().map(|&n| if self.part.contains(&n) { change(n) } else { n }).collect()
    }
}

fn pixels<K: ImageKind>(queue: &CommandQueue, image: &Image<K>) -> Result<Vec<u32>> {
    let mut all = vec![u32::MAX; image.size().as_ref().iter().product()];
    image.read(queue, image.whole(), &mut all).map(|()| all)
}

fn transfers<K: ImageKind>(Rig { context, queue, .. }: &Rig) -> Result<()> {
    let sample @ Sample { image, region, part, .. } = &Sample::<K>::new(context)?;
    assert_eq!(pixels(queue, image)?, sample.all);
    let pitch = Pitch::new(7, 21);
    let spread = sample.spread(pitch);
    let mut expected = vec![999; spread.last().unwrap() + 1];
    let mut host = expected.clone();
    spread.iter().zip(part).for_each(|(&at, &pixel)| expected[at] = pixel);
    image.read_pitched(queue, *region, &mut host, pitch)?;
    assert_eq!(host, expected);

    host.iter_mut().for_each(|pixel| *pixel += 100);
    image.write_pitched(queue, *region, &host, pitch)?;
    assert_eq!(pixels(queue, image)?, sample.changed(|n| n + 100));
    image.fill(queue, *region, [1_u32, 2, 3, 4])?;
    assert_eq!(pixels(queue, image)?, sample.changed(|_| u32::from_ne_bytes([1, 2, 3, 4])));
    Ok(())
}

fn copies<K: ImageKind>(Rig { context, queue, .. }: &Rig) -> Result<()> {
    let sample @ Sample { image, region, part, .. } = &Sample::<K>::new(context)?;
    let buffer = Buffer::<u32>::zeroed(context, part.len() + 2)?;
    image.copy_to_buffer(queue, *region, &buffer, 0)?;
    assert_eq!(buffer.read_to_vec(queue)?, [&part[..], &[0, 0]].concat());
    buffer.write(queue, 1, &Vec::from_iter(part.iter().map(|n| n + 100)))?;
    image.copy_from_buffer(queue, *region, &buffer, 1)?;
    assert_eq!(pixels(queue, image)?, sample.changed(|n| n + 100));

    let small = Image::<K>::zeroed(context, RGBA8, region.size)?;
    assert_eq!(pixels(queue, &small)?, vec![0; part.len()]);
    image.copy_to(queue, *region, &small, K::Coords::default())?;
    assert!(pixels(queue, &small)?.into_iter().eq(part.iter().map(|n| n + 100)));

    image.copy_to_buffer(queue, *region, &buffer, 2)?;
    assert_eq!(buffer.read_to_vec(queue)?[..2], [part[0], part[0] + 100]);
    assert_eq!(buffer.read_to_vec(queue)?[2..], pixels(queue, &small)?);
    Ok(())
}

fn maps<K: ImageKind>(Rig { context, queue, .. }: &Rig) -> Result<()> {
    let sample @ Sample { image, region, part, .. } = &Sample::<K>::new(context)?;
    // SAFETY: nothing else uses the image, and the gaps are left alone.
    let mut mapped: Mapped<u32> =
        unsafe { image.map(queue, *region, MapFlags::READ | MapFlags::WRITE) }?;
    for (at, &pixel) in sample.spread(mapped.pitch()).into_iter().zip(part) {
        assert_eq!(mapped[at], pixel);
        mapped[at] += 100;
    }
    drop(mapped);
    assert_eq!(pixels(queue, image)?, sample.changed(|n| n + 100));
    Ok(())
}

fn is_made_from_pitched_memory<K: ImageKind>(Rig { context, queue, .. }: &Rig) -> Result<()> {
    let (size, pitch, host) =
        (coords::<K>([3, 2, 2]), Pitch::new(4, 12), Vec::from_iter(0..24_u32));
    let expected = offsets::<K>(Region::new(K::Coords::default(), size), pitch);
    let expected = Vec::from_iter(expected.iter().map(|&at| at as u32));
    let builder = Image::<K>::builder(context).pitch(pitch);
    assert_eq!(pixels(queue, &builder.from_slice(RGBA8, size, &host)?)?, expected);
    assert_eq!(pixels(queue, &builder.owning(RGBA8, size, host)?)?, expected);
    Ok(())
}

fn knows_its_shape<K: ImageKind>(Rig { context, .. }: &Rig) -> Result<()> {
    let Sample { image, .. } = Sample::<K>::new(context)?;
    assert_eq!(image.get_info::<mem::Type>()?, K::TYPE);
    let asked = Image::<K>::try_from(Memory::from(image.clone()))?;
    assert_eq!((asked.size(), asked.format(), asked.pixel_size()), (image.size(), RGBA8, 4));
    assert!(context.supported_image_formats(MemFlags::READ_ONLY, K::TYPE)?.contains(&RGBA8));
    crate::rig::refused(Buffer::<u8>::try_from(Memory::from(image)), "");
    Ok(())
}

macro_rules! each_kind {
    ($($module:ident: $kind:ident),*) => {$(
        mod $module {
            each_kind!(@tests $kind: transfers copies maps is_made_from_pitched_memory knows_its_shape);
        }
    )*};
    (@tests $kind:ident: $($test:ident)*) => {$(
        #[test]
        fn $test() -> clhpp::Result<()> {
            let Some(rig) = super::Rig::with_images()? else { return Ok(()) };
            super::unless_faulty(super::$test::<super::$kind>(&rig))
        }
    )*};
}

each_kind!(d1: D1, d1_buffer: D1Buffer, d1_array: D1Array, d2: D2, d2_array: D2Array, d3: D3);

#[test]
fn a_picture_is_copied_into_a_volume() -> Result<()> {
    let Some(Rig { context, queue, .. }) = &Rig::with_images()? else { return Ok(()) };
    let picture = Image2D::from_slice(context, RGBA8, [2, 1], &[7_u32, 8])?;
    // SAFETY: an empty list is well formed.
    let volume =
        unsafe { Image3D::builder(context).property_list(&[]) }.zeroed(RGBA8, [2, 2, 2])?;
    picture.copy_to(queue, picture.whole(), &volume, [0, 1, 1])?;
    assert_eq!(pixels(queue, &volume)?, [0, 0, 0, 0, 0, 0, 7, 8]);
    Ok(())
}

#[test]
fn a_row_lives_in_a_buffer() -> Result<()> {
    let Some(rig @ Rig { context, queue, .. }) = &Rig::with_images()? else { return Ok(()) };
    let buffer = rig.counting(4)?;
    let row = match Image1DBuffer::builder(context).over_buffer(RGBA8, [3], &buffer) {
        Ok(row) => row,
        Err(error) => return unless_faulty(Err(error)),
    };
    row.write(queue, Region::new([1], [1]), &[10_u32])?;
    assert_eq!(buffer.read_to_vec(queue)?, [0, 10, 2, 3]);
    assert_eq!(row.get_image_info::<image::Buffer>()?.as_ref(), Some(&*buffer));
    Ok(())
}

#[test]
fn a_picture_lives_in_a_buffer() -> Result<()> {
    let Some(rig @ Rig { context, queue, .. }) = &Rig::with_images()? else { return Ok(()) };
    let alignment = rig.ask::<device::ImagePitchAlignment>();
    let row = alignment.max(2);
    let (buffer, pitch) = (rig.counting(2 * row)?, Pitch::new(row as usize, 0));
    let made = Image2D::builder(context).pitch(pitch).over_buffer(RGBA8, [2, 2], &buffer);
    let Some(picture) = offered(alignment > 0, made, "cl_khr_image2d_from_buffer") else {
        return Ok(());
    };
    assert_eq!(pixels(queue, &picture)?, [0, 1, row, row + 1]);
    Ok(())
}

#[test]
fn a_view_shares_the_pixels_of_its_image() -> Result<()> {
    let Some(rig @ Rig { context, queue, .. }) = &Rig::with_images()? else { return Ok(()) };
    let format = |order| ImageFormat::new(order, ChannelType::UNORM_INT8);
    let image = Image2D::from_slice(context, format(ChannelOrder::RGBA), [2, 1], &[1_u32, 2])?;
    let formats = context.supported_image_formats(MemFlags::READ_ONLY, D2::TYPE)?;
    let srgb = format(ChannelOrder::SRGBA);
    let made = Image2D::builder(context).flags(MemFlags::READ_ONLY).view_of(srgb, &image);
    let present = rig.has(Version::V2_0) && formats.contains(&srgb);
    let is_rusticl = rig.ask::<device::Name>().starts_with("llvmpipe");
    let view = match present {
        // NVIDIA and rusticl have no views.
        true if is_rusticl => unless_refused(made, Status::INVALID_IMAGE_DESCRIPTOR),
        true => unless_refused(made, Status::INVALID_OPERATION),
        false => offered(present, made, "CL_sRGBA"),
    };
    let Some(view) = view else { return Ok(()) };
    image.write(queue, Region::new([1, 0], [1, 1]), &[20_u32])?;
    assert_eq!(pixels(queue, &view)?, [1, 20]);
    Ok(())
}

#[test]
fn samplers_decide_what_a_kernel_reads() -> Result<()> {
    let Some(rig @ Rig { context, queue, .. }) = &Rig::with_images()? else { return Ok(()) };
    let read = KernelFunctor::<(Image2D, Sampler, f32, Buffer<f32>)>::try_from(rig.kernel(
        "kernel void k(read_only image2d_t image, sampler_t sampler, float x, global float *red) {
            *red = read_imagef(image, sampler, (float2)(x, 0.5f)).x;
        }",
    )?)?;
    let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::FLOAT);
    let image = Image2D::from_slice(context, format, [2, 1], &[[2.0_f32; 4], [4.0; 4]])?;
    let red = Buffer::zeroed(context, 1)?;
    for (normalized, addressing, filter, x, expected) in [
        (false, AddressingMode::CLAMP_TO_EDGE, FilterMode::NEAREST, 9.0, 4.0),
        (false, AddressingMode::CLAMP, FilterMode::NEAREST, 9.0, 0.0),
        (true, AddressingMode::REPEAT, FilterMode::NEAREST, 1.25, 2.0),
        (false, AddressingMode::CLAMP_TO_EDGE, FilterMode::LINEAR, 1.0, 3.0),
    ] {
        let sampler = Sampler::new(context, normalized, addressing, filter)?.clone();
        assert_eq!(sampler.get_info::<sampler::NormalizedCoords>()?, normalized);
        assert_eq!(sampler.get_info::<sampler::AddressingMode>()?, addressing);
        assert_eq!(sampler.get_info::<sampler::FilterMode>()?, filter);
        // SAFETY: one work-item writes one element.
        unsafe { read.call(EnqueueArgs::new(queue, 1), (&image, &sampler, x, &red)) }?;
        assert_eq!(red.read_to_vec(queue)?, [expected], "{addressing} {filter}");
    }
    Ok(())
}
