//! Sizes and offsets, which are checked before the driver sees them.

use crate::rig::*;
use clhpp::ErrorKind::{Driver, InvalidInput};
use clhpp::grain::Fine;
use clhpp::*;
use harness::Random;

#[test]
fn bounds_a_slice_one_byte_short_is_refused_before_the_call() {
    with_rig(|rig @ Rig { context, queue, .. }| {
        let (buffer, image) =
            (Buffer::<u8>::zeroed(context, 64)?, Image2D::zeroed(context, RGBA8, [2, 3])?);
        let (pitch, mut data) = (Pitch::new(12, 0), [0_u8; 32]);
        let (tight, pitched) = (RectLayout::TIGHT, RectLayout::new([0; 3], pitch));
        buffer.read_rect(queue, [8, 3], tight, &mut data, pitched)?;
        image.read_pitched(queue, image.whole(), &mut data, pitch)?;

        let (short, message) = (&mut data[..31], "has 31 bytes, but the rectangle needs 32");
        let calls = rig.effects(|| {
            assert_fails(
                buffer.read_rect(queue, [8, 3], tight, short, pitched),
                InvalidInput,
                message,
            );
            assert_fails(
                buffer.write_rect(queue, [8, 3], tight, short, pitched),
                InvalidInput,
                message,
            );
            assert_fails(
                image.read_pitched(queue, image.whole(), short, pitch),
                InvalidInput,
                message,
            );
            assert_fails(
                image.write_pitched(queue, image.whole(), short, pitch),
                InvalidInput,
                message,
            );
            let made = Image2D::builder(context).pitch(pitch).from_slice(RGBA8, [2, 3], short);
            assert_fails(made, InvalidInput, message);
            Ok(())
        })?;
        assert_eq!(calls, [""; 0]);
        Ok(())
    });
}

#[test]
fn bounds_sizes_that_overflow_are_refused_before_the_call() {
    with_rig(|rig @ Rig { context, queue, .. }| {
        let (buffer, huge) = (Buffer::<u32>::zeroed(context, 4)?, usize::MAX / 4 + 2);
        let calls = rig.effects(|| {
            assert_fails(Buffer::<u32>::zeroed(context, huge), InvalidInput, "overflows");
            assert_fails(Image3D::zeroed(context, RGBA8, [1 << 22; 3]), InvalidInput, "overflows");
            assert_fails(Svm::<u32, Fine>::zeroed(context, huge), InvalidInput, "overflows");
            assert_fails(Pipe::<u64>::new(context, 1 << 29), InvalidInput, "cannot hold");
            assert_fails(buffer.read(queue, huge, &mut [0]), InvalidInput, "out of bounds");
            assert_fails(buffer.write(queue, usize::MAX, &[0; 2]), InvalidInput, "out of bounds");
            assert_fails(buffer.fill(queue, ..=usize::MAX, 0), InvalidInput, "overflows");
            assert_fails(
                buffer.copy_to(queue, ..2, &buffer, usize::MAX),
                InvalidInput,
                "out of bounds",
            );
            assert_fails(
                Buffer::<u8>::zeroed(context, 1 << 62),
                ErrorKind::System,
                "no host memory",
            );
            Ok(())
        })?;
        assert_eq!(calls, [""; 0]);
        Ok(())
    });
}

#[test]
fn bounds_offsets_count_elements_and_the_alignment_counts_bits() {
    with_rig(|Rig { driver, device, context, queue, .. }| {
        let buffer = Buffer::from_slice(context, &Vec::from_iter(0..64_u32))?;
        let step = device.get_info::<info::device::MemBaseAddrAlign>()? as usize / 32;
        let part = buffer.sub_buffer(step..step + 5, MemFlags::empty())?;
        assert_eq!(driver.last_call("clCreateSubBuffer")["buffer_create_info"].ints(), [128, 20]);
        part.write(queue, 1, &[7])?;
        part.fill(queue, 2..3, 8)?;
        buffer.copy_to(queue, 9..10, &part, 3)?;
        assert_eq!(part.read_to_vec(queue)?, [32, 7, 8, 9, 36]);
        assert_fails(buffer.sub_buffer(1.., MemFlags::empty()), Driver, "a multiple of 128 bytes");
        Ok(())
    });
}

/// Mostly small, and sometimes so large that a sum or a product of it wraps.
fn size(random: &mut Random, below: usize) -> usize {
    match random.one_in(40) {
        true => (usize::MAX >> random.range(0..4)).wrapping_add(random.range(0..3)),
        false => random.range(0..below),
    }
}

fn pitch(random: &mut Random) -> Pitch {
    let row = if random.one_in(3) { 0 } else { size(random, 8) };
    let rows = if random.one_in(2) { 0 } else { size(random, 6) };
    Pitch::new(row, row.max(1).wrapping_mul(rows).wrapping_add(random.one_in(10).into()))
}

/// The model: the index of each element of a box, if its rows and slices neither overlap nor leave
/// `len` elements. It counts in integers that do not wrap.
fn indices(
    size: [usize; 3],
    layout: RectLayout,
    len: usize,
    whole_rows: bool,
) -> Option<Vec<usize>> {
    if size.contains(&0) {
        return Some(Vec::new());
    }
    let ([width, height, depth], [x, y, z]) =
        (size.map(|n| n as u128), layout.origin.map(|n| n as u128));
    let row = if layout.pitch.row == 0 { width } else { layout.pitch.row as u128 };
    let slice = if layout.pitch.slice == 0 { row * height } else { layout.pitch.slice as u128 };
    let apart = row >= width && slice >= row * height && (!whole_rows || slice % row == 0);
    // A pitch must be the size of something that could exist, even where it is never used.
    if !apart || slice > isize::MAX as u128 / 4 || depth > len as u128 {
        return None;
    }
    let rows = (z..z + depth).flat_map(|z| (y..y + height).map(move |y| z * slice + y * row));
    let all = rows.flat_map(|start| start + x..start + x + width);
    all.map(|index| (index < len as u128).then_some(index as usize)).collect()
}

/// Checks a transfer against the model, and says whether it moved anything.
fn agrees(result: Result<()>, found: &[u32], model: Option<(Vec<usize>, Vec<usize>)>) -> bool {
    let mut expected = vec![u32::MAX; found.len()];
    assert_eq!(result.map_err(|error| error.kind()), model.as_ref().map(drop).ok_or(InvalidInput));
    let (from, to) = model.unwrap_or_default();
    from.iter().zip(to).for_each(|(&from, to)| expected[to] = from as u32);
    assert_eq!(found, expected);
    !from.is_empty()
}

#[test]
fn bounds_of_random_rectangles_agree_with_a_model() {
    with_rig(|Rig { driver, context, queue, .. }| {
        driver.stop_recording();
        let (mut random, mut moved) = (Random::new(1), 0);
        let buffer = Buffer::from_slice(context, &Vec::from_iter(0..60_u32))?;
        for round in 0..rounds(40_000) {
            let extent = [4, 4, 3].map(|below| size(&mut random, below));
            let [here, there] = [(); 2].map(|()| {
                RectLayout::new([3, 3, 2].map(|n| size(&mut random, n)), pitch(&mut random))
            });
            let mut data = vec![u32::MAX; random.range(1..60)];
            // A row's width is checked even if there are no rows.
            let model =
                indices(extent, here, 60, true).zip(indices(extent, there, data.len(), true));
            let model = model.filter(|_| extent[0] <= isize::MAX as usize / 4);

            let result = if round % 2 == 0 {
                buffer.read_rect(queue, extent, here, &mut data, there)
            } else {
                let target = Buffer::from_slice(context, &data)?;
                let result = buffer.copy_rect_to(queue, extent, here, &target, there);
                target.read(queue, 0, &mut data).and(result)
            };
            moved += usize::from(agrees(result, &data, model));
        }
        assert!(moved > rounds(40_000) / 200, "only {moved} rectangles were valid");
        Ok(())
    });
}

fn random_regions<K: image_kind::ImageKind>(
    rig: &Rig,
    random: &mut Random,
    sides: K::Coords,
) -> Result<()> {
    let padded = |coordinates: K::Coords, padding| {
        std::array::from_fn(|axis| coordinates.as_ref().get(axis).copied().unwrap_or(padding))
    };
    let (limits, mut moved): ([usize; 3], _) = (padded(sides, 1), 0);
    let image = Image::<K>::from_slice(&rig.context, RGBA8, sides, &Vec::from_iter(0..60_u32))?;
    for _ in 0..rounds(8000).max(100) {
        let mut region = Region::<K::Coords>::default();
        region.origin.as_mut().fill_with(|| size(random, 3));
        region.size.as_mut().fill_with(|| size(random, 4));
        let (origin, extent, pitch) =
            (padded(region.origin, 0), padded(region.size, 1), pitch(random));
        let mut data = vec![u32::MAX; random.range(0..40)];

        let inside = (0..3).all(|n| origin[n] as u128 + extent[n] as u128 <= limits[n] as u128);
        let layout = RectLayout::new(origin, Pitch::new(limits[0], limits[0] * limits[1]));
        let model = inside.then(|| indices(extent, layout, 60, false)).flatten();
        let model = model.zip(indices(extent, RectLayout::new([0; 3], pitch), data.len(), false));
        let result = image.read_pitched(&rig.queue, region, &mut data, pitch);
        moved += usize::from(agrees(result, &data, model));
    }
    assert!(moved > rounds(8000) / 50, "only {moved} regions of {} were valid", K::CL_NAME);
    Ok(())
}

#[test]
fn bounds_of_random_image_regions_agree_with_a_model() {
    use image_kind::*;
    with_rig(|rig| {
        rig.driver.stop_recording();
        let random = &mut Random::new(2);
        random_regions::<D1>(rig, random, [4])?;
        random_regions::<D1Buffer>(rig, random, [4])?;
        random_regions::<D1Array>(rig, random, [4, 3])?;
        random_regions::<D2>(rig, random, [3, 4])?;
        random_regions::<D2Array>(rig, random, [4, 3, 5])?;
        random_regions::<D3>(rig, random, [5, 4, 3])
    });
}
