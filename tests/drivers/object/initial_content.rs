//! Large buffers and images, which a GPU fills or writes itself.

use crate::rig::*;
use clhpp::image_kind::ImageKind;
use clhpp::*;

#[test]
fn large_buffers_have_their_content_on_any_queue_and_thread() -> Result<()> {
    let rig = Rig::new()?;
    let rounds = |len: usize| -> Result<()> {
        let (queue, data) = (rig.another_queue(), vec![0xA5_u8; len]);
        // Each gets the memory that the one before has just left dirty.
        for _ in 0..3 {
            assert!(Buffer::from_slice(&rig.context, &data)?.read_to_vec(&queue)? == data);
            assert!(Buffer::<u8>::zeroed(&rig.context, len)?.read_to_vec(&queue)? == vec![0; len]);
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let threads =
            [1 << 20, (1 << 20) + 1, (2 << 20) + 2].map(|len| scope.spawn(move || rounds(len)));
        threads.into_iter().try_for_each(|thread| thread.join().unwrap())
    })
}

#[test]
fn large_images_of_each_kind_are_zero() -> Result<()> {
    fn check<K: ImageKind>(rig: &Rig, size: K::Coords) -> Result<()> {
        let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::FLOAT);
        let mut pixels = vec![[1.0_f32; 4]; size.as_ref().iter().product()];
        let dirty = Image::<K>::from_slice(&rig.context, format, size, &pixels)?;
        dirty.read(&rig.queue, dirty.whole(), &mut pixels)?;
        drop(dirty);
        let image = Image::<K>::zeroed(&rig.context, format, size)?;
        image.read(&rig.queue, image.whole(), &mut pixels)?;
        assert!(pixels.iter().all(|pixel| *pixel == [0.0; 4]), "{}", K::CL_NAME);
        Ok(())
    }
    let rig = Rig::new()?;
    check::<image_kind::D1Array>(&rig, [1024, 65])?;
    check::<image_kind::D2>(&rig, [257, 256])?;
    check::<image_kind::D2Array>(&rig, [128, 128, 5])?;
    check::<image_kind::D3>(&rig, [64, 64, 17])
}
