//! Images, views and allocations that killed a driver or could never succeed.

use super::sub_device;
use crate::rig::*;
use clhpp::info::device;
use clhpp::*;

const RGBA: ImageFormat = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNORM_INT8);
const SRGBA: ImageFormat = ImageFormat::new(ChannelOrder::SRGBA, ChannelType::UNORM_INT8);

#[test]
fn image_commands_on_a_sub_device_work_or_are_refused() {
    alone(|| {
        let Some(part) = Rig::with_images()?.as_ref().and_then(sub_device) else { return Ok(()) };
        let Rig { context, queue, .. } = &Rig::on(&part)?;
        let [image, other] = [(); 2].map(|()| Image2D::zeroed(context, RGBA8, [2, 2]).unwrap());
        let (buffer, all, mut pixels) = (Buffer::<u32>::zeroed(context, 4)?, image.whole(), [0; 4]);
        let outcomes = [
            image.fill(queue, all, [1_u32; 4]),
            image.write(queue, all, &[5_u32; 4]),
            image.copy_to(queue, all, &other, [0, 0]),
            other.copy_to_buffer(queue, all, &buffer, 0),
            image.copy_from_buffer(queue, all, &buffer, 0),
            // SAFETY: the queue is in order, and the mapping is not used.
            unsafe { image.map::<_, u32>(queue, all, MapFlags::READ) }.map(drop),
            image.read(queue, all, &mut pixels),
        ];
        if outcomes.iter().all(Result::is_ok) {
            assert_eq!(pixels, [5_u32; 4]);
        } else {
            outcomes.into_iter().for_each(|outcome| assert_unsupported(outcome, "sub-device"));
        }
        Ok(())
    });
}

#[test]
fn commands_on_an_image_over_a_buffer_do_not_crash_a_sub_device() {
    alone(|| {
        let Some(part) = Rig::with_images()?.as_ref().and_then(sub_device) else { return Ok(()) };
        let Rig { context, queue, .. } = &Rig::on(&part)?;
        let [image, other] = [(); 2].map(|()| Image1DBuffer::zeroed(context, RGBA8, [2]).unwrap());
        let (all, mut pixels) = (image.whole(), [0_u32; 2]);
        unless_faulty(image.fill(queue, all, [1_u32; 4]))?;
        unless_faulty(image.copy_to(queue, all, &other, [0]))?;
        image.write(queue, all, &[7_u32, 8])?;
        image.read(queue, all, &mut pixels)?;
        assert_eq!(pixels, [7, 8]);
        Ok(())
    });
}

/// The rig and the alignment of rows in pixels, if the device has images over other memory.
fn with_views() -> Result<Option<(Rig, usize)>> {
    let Some(rig) = Rig::with_images()? else { return Ok(None) };
    let unit = rig.ask::<device::ImagePitchAlignment>() as usize;
    if unit == 0 {
        harness::skip("the device has no images over buffers");
    }
    Ok((unit > 0).then_some((rig, unit)))
}

/// rusticl has images over buffers, but no views of images, or not their format.
fn unless_viewless(view: Result<Image2D>) -> Option<Image2D> {
    match view {
        Err(ref error) if error.kind() == ErrorKind::Unsupported => supported(view),
        _ => unless_refused(view, Status::INVALID_IMAGE_DESCRIPTOR),
    }
}

#[test]
fn a_view_of_a_read_only_image_inherits_its_flags() {
    alone(|| {
        let Some((Rig { context, queue, .. }, _)) = with_views()? else { return Ok(()) };
        let builder = Image2D::builder(&context).flags(MemFlags::READ_ONLY);
        let parent = builder.from_slice(RGBA, [2, 1], &[7_u32, 8])?;
        let made = Image2D::builder(&context).view_of(SRGBA, &parent);
        let (Some(view), mut pixels) = (unless_viewless(made), [0_u32; 2]) else { return Ok(()) };
        view.read(&queue, view.whole(), &mut pixels)?;
        assert_eq!(pixels, [7, 8]);
        Ok(())
    });
}

#[test]
fn a_view_has_the_pitch_of_its_parent() -> Result<()> {
    let Some((rig, unit)) = with_views()? else { return Ok(()) };
    let (pitch, builder) = (4 * unit, || Image2D::builder(&rig.context));
    let buffer = rig.counting(2 * pitch as u32)?;
    let parent = builder().pitch(Pitch::new(pitch, 0)).over_buffer(RGBA, [2, 2], &buffer)?;
    let made = builder().flags(MemFlags::READ_ONLY).view_of(SRGBA, &parent);
    let (Some(view), mut pixels) = (unless_viewless(made), [0_u32; 4]) else { return Ok(()) };
    view.read(&rig.queue, view.whole(), &mut pixels)?;
    assert_eq!(pixels.map(|pixel| pixel as usize), [0, 1, pitch, pitch + 1]);
    Ok(())
}

#[cfg(all(target_os = "linux", target_pointer_width = "64", feature = "engine"))]
#[test]
fn a_pool_that_outgrows_the_address_space_gives_an_error() {
    unsafe extern "C" {
        fn setrlimit(resource: i32, limits: &[u64; 2]) -> i32;
    }
    const RLIMIT_AS: i32 = 9;
    const SIZE: usize = 256 << 20;
    alone(|| {
        let rig = Rig::new()?;
        if !rig.device.get_info::<device::Version>()?.to_string().to_lowercase().contains("pocl") {
            harness::skip("only PoCL is known to survive a limit on its address space");
            return Ok(());
        }
        let pool = engine::BufferPool::new(&rig.context, SIZE)?;
        pool.take::<u8>(&rig.queue, 1)?;
        let statistics = std::fs::read_to_string("/proc/self/statm").unwrap();
        let pages: u64 = statistics.split(' ').next().unwrap().parse().unwrap();
        // SAFETY: these are the soft and the hard limit.
        assert_eq!(unsafe { setrlimit(RLIMIT_AS, &[pages * 4096 + SIZE as u64 / 2; 2]) }, 0);
        let errors = [
            pool.take::<u8>(&rig.queue, SIZE).unwrap_err(),
            Buffer::<u8>::zeroed(&rig.context, SIZE).unwrap_err(),
        ];
        errors.iter().for_each(|it| assert!(it.to_string().to_lowercase().contains("mem"), "{it}"));
        Ok(())
    });
}

#[cfg(feature = "engine")]
#[test]
fn the_selector_finds_the_default_device() -> Result<()> {
    let selector = engine::DeviceSelector::new().device_type(DeviceType::DEFAULT);
    assert!(selector.ranked()?.contains(Device::get_default()?));
    Ok(())
}

#[test]
fn threads_allocate_svm_while_others_free_it() -> Result<()> {
    let rig = Rig::new()?;
    let Some(_first) = supported(Svm::<u32>::zeroed_on(&rig.queue, 7)) else { return Ok(()) };
    let churn = || {
        let queue = rig.another_queue();
        (0..200).try_for_each(|round| {
            let (mut svm, mut all) = (Svm::<u32>::zeroed_on(&queue, 3)?, [9; 3]);
            svm.fill_range(&queue, 1..2, round)?;
            svm.read(&queue, 0, &mut all).map(|()| assert_eq!(all, [0, round, 0]))
        })
    };
    std::thread::scope(|scope| {
        [(); 3].map(|()| scope.spawn(churn)).into_iter().try_for_each(|it| it.join().unwrap())
    })
}

#[test]
fn a_part_of_coarse_svm_is_mapped_and_unmapped() {
    alone(|| {
        let Rig { queue, .. } = &Rig::new()?;
        let Some(mut numbers) = supported(Svm::<u32>::from_slice_on(queue, &[1, 2, 3])) else {
            return Ok(());
        };
        numbers.map(queue, 1..)?.fill(7);
        assert_eq!(*numbers.map(queue, ..)?, [1, 7, 7]);
        Ok(())
    });
}

#[test]
fn an_image_is_copied_to_the_middle_of_a_buffer() -> Result<()> {
    let Some(Rig { context, queue, .. }) = &Rig::with_images()? else { return Ok(()) };
    let (image, to) = (
        Image2D::from_slice(context, RGBA8, [1, 1], &[7_u32])?,
        Buffer::<u32>::zeroed(context, 16)?,
    );
    unless_faulty(image.copy_to_buffer(queue, image.whole(), &to, 3).map(|()| {
        assert_eq!(to.read_to_vec(queue).unwrap().iter().position(|&value| value == 7), Some(3));
    }))
}

#[test]
fn an_image_over_a_sub_buffer_is_filled_in_its_place() -> Result<()> {
    let Some(Rig { context, queue, .. }) = &Rig::with_images()? else { return Ok(()) };
    let parent = Buffer::<u32>::zeroed(context, 2048)?;
    let part = parent.sub_buffer(1024.., MemFlags::empty())?;
    let made = Image1DBuffer::builder(context).over_buffer(RGBA8, [4], &part);
    unless_faulty(made.and_then(|image| image.fill(queue, image.whole(), [1_u32; 4])).map(|()| {
        assert_eq!(
            parent.read_to_vec(queue).unwrap().iter().position(|&value| value != 0),
            Some(1024)
        );
    }))
}

/// Bytes that start 4 past a multiple of 64.
struct Misaligned(Vec<u8>);

impl Misaligned {
    fn range(&self) -> std::ops::Range<usize> {
        let start = self.0.as_ptr().align_offset(64) + 4;
        start..start + 64
    }
}

impl std::ops::Deref for Misaligned {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0[self.range()]
    }
}

impl std::ops::DerefMut for Misaligned {
    fn deref_mut(&mut self) -> &mut [u8] {
        let range = self.range();
        &mut self.0[range]
    }
}

// SAFETY: it alone owns its bytes, which do not move with it.
unsafe impl HostMemory<u8> for Misaligned {}

#[test]
fn a_kernel_works_on_a_cast_of_misaligned_host_memory_or_refuses_it() {
    alone(|| {
        let rig = Rig::new()?;
        let bytes = Buffer::builder(&rig.context).owning(Misaligned(vec![0; 256]))?;
        let (words, vectors) = (bytes.cast::<u32>()?, bytes.cast::<vector::UInt4>()?);
        assert_eq!(vectors.read_to_vec(&rig.queue)?, [vector::UInt4::default(); 4]);
        let kernel =
            rig.kernel("kernel void k(global uint4 *x) { x[0] = x[1] + (uint4)(1, 2, 3, 4); }")?;
        // SAFETY: the buffer has four vectors.
        let launched =
            unsafe { kernel.set_arg(0, &vectors).and_then(|()| kernel.launch_task(&rig.queue)) };
        if launched.is_err() {
            refused(launched, "not aligned to 16 bytes");
            return Ok(());
        }
        assert_eq!(words.read_to_vec(&rig.queue)?[..5], [1, 2, 3, 4, 0]);
        Ok(())
    });
}

#[test]
fn a_strip_of_a_square_buffer_keeps_the_gaps_between_its_rows() -> Result<()> {
    let Rig { context, queue, .. } = &Rig::new()?;
    let all = Vec::from_iter((1..=3 * 8 * 8).map(|it| it as u8));
    let source = Buffer::from_slice(context, &all)?;
    for (depth, first) in [(1, 0), (1, 2), (2, 1)] {
        let (size, layout) = ([3, 8, depth], RectLayout::new([2, 0, first], Pitch::new(8, 64)));
        let is_inside =
            |at: usize| (2..5).contains(&(at % 8)) && (first..first + depth).contains(&(at / 64));
        let strip = Vec::from_iter((0..all.len()).map(|at| all[at] * u8::from(is_inside(at))));
        let [written, copied] = [(); 2].map(|()| Buffer::<u8>::zeroed(context, all.len()).unwrap());
        let mut read = vec![0; all.len()];
        source.read_rect(queue, size, layout, &mut read, layout)?;
        written.write_rect(queue, size, layout, &all, layout)?;
        source.copy_rect_to(queue, size, layout, &copied, layout)?;
        assert_eq!([&read, &written.read_to_vec(queue)?, &copied.read_to_vec(queue)?], [&strip; 3]);
    }
    Ok(())
}

#[test]
fn a_strip_of_a_square_image_keeps_the_gaps_between_its_rows_or_is_refused() -> Result<()> {
    let Some(Rig { context, queue, .. }) = &Rig::with_images()? else { return Ok(()) };
    let image = Image2D::zeroed(context, RGBA8, [16, 16])?;
    let (strip, pitch, mut read) = (Region::new([0, 0], [4, 16]), Pitch::new(16, 0), [0_u32; 256]);
    image.write_pitched(queue, strip, &[7_u32; 256], pitch)?;
    unless_faulty(image.read_pitched(queue, strip, &mut read, pitch).map(|()| {
        assert_eq!(read, std::array::from_fn(|at| if at % 16 < 4 { 7 } else { 0 }));
    }))
}

#[cfg(target_pointer_width = "64")]
#[test]
fn rows_that_are_two_gibibytes_apart_are_written_or_refused() -> Result<()> {
    const PITCH: usize = 1 << 29;
    let Some(Rig { context, queue, .. }) = &Rig::with_images()? else { return Ok(()) };
    let (image, mut rows) = (Image2D::zeroed(context, RGBA8, [1, 2])?, vec![0_u32; PITCH + 1]);
    (rows[0], rows[PITCH]) = (5, 6);
    let mut read = [0_u32; 2];
    let written = image.write_pitched(queue, image.whole(), &rows, Pitch::new(PITCH, 0));
    let is_made: bool = is_made(written)?;
    image.read(queue, image.whole(), &mut read)?;
    assert_eq!(read, if is_made { [5, 6] } else { [0, 0] });
    Ok(())
}

#[test]
fn a_fill_color_is_rounded_and_saturates() -> Result<()> {
    let Some(Rig { context, queue, .. }) = &Rig::with_images()? else { return Ok(()) };
    let cases: [(ChannelType, Color, [u8; 4]); 4] = [
        (ChannelType::UNORM_INT8, [0.25, 0.999, 1e20, f32::NAN].into(), [64, 255, 255, 0]),
        (ChannelType::UNORM_INT8, [0.0, 1.0, -3.0, 0.002].into(), [0, 255, 0, 1]),
        (
            ChannelType::SNORM_INT8,
            [0.25, -0.999, f32::INFINITY, f32::NAN].into(),
            [32, 129, 127, 0],
        ),
        (ChannelType::UNSIGNED_INT8, [u32::MAX, 256, 255, 7].into(), [255, 255, 255, 7]),
    ];
    for (channels, color, expected) in cases {
        let format = ImageFormat::new(ChannelOrder::RGBA, channels);
        let offered =
            context.supported_image_formats(MemFlags::READ_WRITE, MemObjectType::IMAGE2D)?;
        if offered.contains(&format) {
            let (image, mut pixel) = (Image2D::zeroed(context, format, [1, 1])?, [9_u8; 4]);
            image.fill(queue, image.whole(), color)?;
            image.read(queue, image.whole(), &mut pixel)?;
            assert_eq!(pixel, expected, "{color:?}");
        } else {
            assert_eq!(channels, ChannelType::SNORM_INT8, "OpenCL requires the others");
        }
    }
    Ok(())
}

/// Whether `copy` was made. The crate may refuse it for a fault of the driver.
fn is_made(copy: Result<()>) -> Result<bool> {
    let is_made: bool = copy.is_ok();
    unless_faulty(copy).map(|()| is_made)
}

#[test]
fn a_copy_from_an_image_over_a_buffer_is_right_or_refused() -> Result<()> {
    let Some(rig @ Rig { context, queue, .. }) = &Rig::with_images()? else { return Ok(()) };
    let width = rig.ask::<device::ImagePitchAlignment>().max(4) as usize;
    let start = (rig.ask::<device::MemBaseAddrAlign>() as usize / 32).next_multiple_of(width);
    let parent = rig.counting((start + 3 * width) as u32)?;
    for (first, columns) in [(0, width), (0, 2), (start, width)] {
        let part = parent.sub_buffer(first.., MemFlags::empty())?;
        let under: &Buffer<u32> = if first == 0 { &parent } else { &part };
        let Some(image) =
            supported(Image2D::builder(context).over_buffer(RGBA8, [width, 3], under))
        else {
            return Ok(());
        };
        let (region, mut pixels) = (Region::new([0, 0], [columns, 3]), vec![0_u32; 3 * columns]);
        let expected =
            (0..3 * columns).map(|at| (first + at / columns * width + at % columns) as u32);
        let expected = Vec::from_iter(expected);
        let plain = Image2D::zeroed(context, RGBA8, [columns, 3])?;
        if is_made(image.copy_to(queue, region, &plain, [0, 0]))? {
            plain.read(queue, plain.whole(), &mut pixels)?;
            assert_eq!(pixels, expected);
        }
        let buffer = Buffer::<u32>::zeroed(context, pixels.len())?;
        if is_made(image.copy_to_buffer(queue, region, &buffer, 0))? {
            assert_eq!(buffer.read_to_vec(queue)?, expected);
        }
    }
    Ok(())
}

#[test]
fn a_rectangle_between_parts_of_one_buffer_is_right_or_refused() -> Result<()> {
    let rig @ Rig { queue, .. } = &Rig::new()?;
    let start = (rig.ask::<device::MemBaseAddrAlign>() as usize / 32).next_multiple_of(16);
    let parent = rig.counting(start as u32 + 16)?;
    let [from, to] =
        [0, start].map(|at| parent.sub_buffer(at..at + 16, MemFlags::empty()).unwrap());
    let [narrow, wide] = [4, 5].map(|row| RectLayout::new([0; 3], Pitch::new(row, 0)));
    if is_made(from.copy_rect_to(queue, [1, 3], narrow, &to, wide))? {
        let copied: Vec<u32> = to.read_to_vec(queue)?;
        assert_eq!([copied[0], copied[5], copied[10]], [0, 4, 8]);
        assert_eq!(from.read_to_vec(queue)?, Vec::from_iter(0..16));
    }
    Ok(())
}
