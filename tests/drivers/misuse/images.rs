//! Images with wrong sizes, formats, pitches and overlaps.

use super::case::{cases, fails_as, invalid, rejected, returns, two_to};
use crate::rig::{RGBA8, Rig, refused, unless_faulty};
use clhpp::ErrorKind::{InvalidInput, Unsupported};
use clhpp::image_kind::*;
use clhpp::info::{ImageInfo, MemInfo, device};
use clhpp::*;

fn cube<K: ImageKind>(side: usize) -> K::Coords {
    let mut size = K::Coords::default();
    size.as_mut().fill(side);
    size
}

/// Every order with every type, and some of each that do not exist.
fn formats() -> impl Iterator<Item = ImageFormat> {
    let types = |order| (0x10CF..0x10E8).map(move |kind| (order, kind));
    let raw = (0x10AF..0x10C5).flat_map(types).chain([(0, 0), (u32::MAX, u32::MAX)]);
    raw.map(|(order, kind)| {
        ImageFormat::new(ChannelOrder::from_raw(order), ChannelType::from_raw(kind))
    })
}

/// Whatever format is accepted must take every command.
fn every_format<K: ImageKind>(Rig { context, queue, .. }: &Rig) -> Result<()> {
    Image::<K>::zeroed(context, RGBA8, cube::<K>(2))?;
    let mut accepted = 0;
    for format in formats() {
        let Ok(image) = Image::<K>::zeroed(context, format, cube::<K>(2)) else { continue };
        eprintln!("{format:?}");
        let size = image.pixel_size() << image.size().as_ref().len();
        let mut host = vec![9_u8; size + 1];
        image.read(queue, image.whole(), &mut host[..size])?;
        assert_eq!(host, [&vec![0; size][..], &[9]].concat());
        let colors =
            [Color::Float([f32::NAN, -1e30, 1e30, 0.5]), [-1; 4].into(), [u32::MAX; 4].into()];
        let filled = colors.map(|color| image.fill(queue, image.whole(), color));
        assert!(filled.iter().filter(|outcome| outcome.is_ok()).count() <= 1);
        queue.finish()?;
        accepted += 1;
    }
    assert!(accepted >= 10, "only {accepted} formats are accepted");
    Ok(())
}

fn wrong_sizes<K: ImageKind>(Rig { context, queue, .. }: &Rig) -> Result<()> {
    for axis in 0..cube::<K>(1).as_ref().len() {
        for length in [0, (1 << 31) + 1, two_to(45), usize::MAX] {
            let mut size = cube::<K>(1);
            size.as_mut()[axis] = length;
            fails_as(&[InvalidInput, Unsupported], Image::<K>::zeroed(context, RGBA8, size));
        }
    }
    let image = Image::<K>::zeroed(context, RGBA8, cube::<K>(2))?;
    let short = &mut vec![0_u8; (4 << image.size().as_ref().len()) - 1];
    refused(image.read(queue, image.whole(), short), "needs");
    refused(image.write(queue, image.whole(), short), "needs");
    refused(Image::<K>::from_slice(context, RGBA8, image.size(), short), "needs");
    invalid(image.read(queue, image.whole(), &mut [(); 99]));
    invalid(image.fill(queue, Region::new(cube::<K>(usize::MAX), cube::<K>(2)), [0_u32; 4]));
    ImageInfo::ALL.iter().for_each(|&info| returns(image.query_image(info)));
    MemInfo::ALL.iter().for_each(|&info| returns(image.query(info)));
    Ok(())
}

/// Pitches that split pixels or rows, or that are huge but never stepped.
fn odd_pitches<K: ImageKind>(Rig { context, queue, .. }: &Rig) -> Result<()> {
    let (image, host) = (Image::<K>::zeroed(context, RGBA8, cube::<K>(2))?, &mut [0_u8; 99]);
    for pitch in [Pitch::new(9, 0), Pitch::new(8, 17), Pitch::new(9, 23)] {
        returns(Image::<K>::builder(context).pitch(pitch).from_slice(RGBA8, image.size(), host));
        let owning =
            Image::<K>::builder(context).pitch(pitch).owning(RGBA8, image.size(), host.to_vec());
        returns(owning.map(|made| made.read(queue, made.whole(), host)));
        returns(image.read_pitched(queue, image.whole(), host, pitch));
        returns(image.write_pitched(queue, image.whole(), host, pitch));
    }
    let one = Region::new(cube::<K>(1), cube::<K>(1));
    for pitch in [Pitch::new(1 << 31, 0), Pitch::new(two_to(50), 0), Pitch::new(4, two_to(50))] {
        returns(image.read_pitched(queue, one, host, pitch));
        returns(image.write_pitched(queue, one, host, pitch));
    }
    Ok(())
}

fn overlaps<K: ImageKind>(rig @ Rig { context, queue, .. }: &Rig) -> Result<()> {
    let image = Image::<K>::zeroed(context, RGBA8, cube::<K>(4))?;
    let corner = Region::new(cube::<K>(0), cube::<K>(2));
    invalid(image.copy_to(queue, corner, &image, cube::<K>(1)));
    // Intel's runtime sees an overlap between the layers of an array.
    returns(image.copy_to(queue, corner, &image, cube::<K>(2)));
    returns(image.copy_to_buffer(queue, corner, &rig.counting(9)?.cast::<u8>()?, 1));
    returns(image.copy_from_buffer(queue, corner, &rig.counting(9)?.cast::<u8>()?, 1));
    Memory::migrate_all(queue, &[&image], MigrationFlags::HOST)
}

fn pixel_copy<K: ImageKind, L: ImageKind>(Rig { context, queue, .. }: &Rig) -> Result<()> {
    let from = Image::<K>::from_slice(context, RGBA8, cube::<K>(2), &[7_u32; 8])?;
    let (to, mut pixel) = (Image::<L>::zeroed(context, RGBA8, cube::<L>(2))?, [0_u32]);
    eprintln!("{from:?} to {to:?}");
    if from.copy_to(queue, Region::new(cube::<K>(1), cube::<K>(1)), &to, cube::<L>(1)).is_ok() {
        to.read(queue, Region::new(cube::<L>(1), cube::<L>(1)), &mut pixel)?;
        assert_eq!(pixel, [7]);
    }
    Ok(())
}

fn to_every_kind<K: ImageKind>(rig: &Rig) -> Result<()> {
    let flat = [pixel_copy::<K, D1>, pixel_copy::<K, D1Buffer>, pixel_copy::<K, D2>];
    let deep = [pixel_copy::<K, D1Array>, pixel_copy::<K, D2Array>, pixel_copy::<K, D3>];
    flat.iter().chain(&deep).try_for_each(|copy| unless_faulty(copy(rig)))
}

macro_rules! each_kind {
    ($($module:ident: $kind:ident),*) => {$(
        mod $module {
            use super::*;

            cases! { |rig|
                with_every_format => every_format::<$kind>(rig)?;
                with_wrong_sizes => wrong_sizes::<$kind>(rig)?;
                with_odd_pitches => odd_pitches::<$kind>(rig)?;
                with_overlaps => overlaps::<$kind>(rig)?;
                copied_to_every_kind => to_every_kind::<$kind>(rig)?;
            }
        }
    )*};
}

each_kind!(d1: D1, d1_buffer: D1Buffer, d1_array: D1Array, d2: D2, d2_array: D2Array, d3: D3);

cases! { |rig|
    just_past_the_limits => {
        let (context, layers) = (&rig.context, rig.ask::<device::ImageMaxArraySize>() + 1);
        fails_as(&[Unsupported], Image2D::zeroed(context, RGBA8, [rig.ask::<device::Image2dMaxWidth>() + 1, 1]));
        fails_as(&[Unsupported], Image3D::zeroed(context, RGBA8, [1, 1, rig.ask::<device::Image3dMaxDepth>() + 1]));
        fails_as(&[Unsupported], Image1DArray::zeroed(context, RGBA8, [1, layers]));
        fails_as(&[Unsupported], Image2DArray::zeroed(context, RGBA8, [1, 1, layers]))
    };
    an_image_and_its_own_buffer => {
        let (queue, buffer) = (&rig.queue, rig.counting(64)?);
        let row = Image1DBuffer::builder(&rig.context).over_buffer(RGBA8, [32], &buffer)?;
        returns(row.copy_to_buffer(queue, row.whole(), &buffer, 1));
        returns(row.copy_from_buffer(queue, row.whole(), &buffer, 1));
        invalid(Image1DBuffer::builder(&rig.context).over_buffer(RGBA8, [65], &buffer));
        fails_as(&[Unsupported], Image3D::builder(&rig.context).over_buffer(RGBA8, [9, 9, 9], &buffer));
        returns(Image2D::builder(&rig.context).over_buffer(RGBA8, [3, 3], &buffer))
    };
    an_image_over_a_sub_buffer => {
        let block = rig.ask::<device::MemBaseAddrAlign>() / 32;
        let part = rig.counting(2 * block)?.sub_buffer(block as usize.., MemFlags::empty())?;
        if let Ok(row) = Image1DBuffer::builder(&rig.context).over_buffer(RGBA8, [2], &part) {
            drop(part);
            let mut pixels = [0; 2];
            row.read(&rig.queue, row.whole(), &mut pixels)?;
            assert_eq!(pixels, [block, block + 1]);
        }
    };
    views_of_every_format => {
        let base = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNORM_INT8);
        let image = Image2D::zeroed(&rig.context, base, [3, 3])?;
        for format in formats() {
            returns(Image2D::builder(&rig.context).view_of(format, &image));
            if let Ok(view) = Image2D::builder(&rig.context).flags(MemFlags::READ_ONLY).view_of(format, &image) {
                view.read(&rig.queue, view.whole(), &mut [0_u32; 9])?;
                returns(Image2D::builder(&rig.context).view_of(base, &view));
            }
        }
    };
    images_that_the_host_may_not_access => {
        let builder = || Image2D::builder(&rig.context);
        let hidden = builder().flags(MemFlags::HOST_NO_ACCESS).zeroed(RGBA8, [1, 1])?;
        rejected(hidden.read(&rig.queue, hidden.whole(), &mut [0_u32]));
        rejected(hidden.write(&rig.queue, hidden.whole(), &[0_u32]));
        rejected(builder().flags(MemFlags::READ_ONLY | MemFlags::WRITE_ONLY).zeroed(RGBA8, [1, 1]))
    };
}
