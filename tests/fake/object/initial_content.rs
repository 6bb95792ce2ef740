//! Large buffers and images get their content on the device. The fake driver's fresh memory is not zero.

use crate::rig::*;
use clhpp::*;
use harness::{Kind, Progress};

const LARGE: usize = 1 << 20;

#[test]
fn large_content_is_written_by_one_command_and_is_ready_for_any_queue() {
    with_rig(|rig @ Rig { driver, context, queue, .. }| {
        driver.progress(Progress::Held);
        for len in [LARGE, LARGE + 1, LARGE + 2] {
            let zeros = Buffer::<u8>::zeroed(context, len)?;
            assert!(driver.pending().is_empty());
            assert!(zeros.read_to_vec(queue)? == vec![0; len]);
        }
        let data = vec![7_u32; LARGE / 4];
        let copy = Buffer::from_slice(context, &data)?;
        assert!(driver.pending().is_empty() && copy.read_to_vec(queue)? == data);
        let (image, mut pixels) = (Image2D::zeroed(context, RGBA8, [512, 512])?, data.clone());
        image.read(queue, image.whole(), &mut pixels)?;
        assert!(pixels == vec![0; LARGE / 4]);

        let zeroed = rig.effects(|| Buffer::<u8>::zeroed(context, LARGE))?;
        assert_eq!(zeroed, ["clCreateBuffer", "clEnqueueFillBuffer", "clWaitForEvents"]);
        let copied = rig.effects(|| Buffer::from_slice(context, &data))?;
        assert_eq!(copied, ["clCreateBuffer", "clEnqueueWriteBuffer", "clWaitForEvents"]);
        assert!(
            rig.effects(|| Image2D::zeroed(context, RGBA8, [512, 512]))?
                .contains(&"clEnqueueFillImage")
        );
        assert_eq!(driver.live(Kind::Queue), 2, "one spare queue serves them all");
        Ok(())
    });
}

#[test]
fn the_host_copies_where_a_command_is_slower_or_not_allowed() {
    with_rig(|rig @ Rig { context, .. }| {
        let with = |flags| Buffer::<u8>::builder(context).flags(flags);
        for calls in [
            rig.effects(|| Buffer::<u8>::zeroed(context, LARGE - 1))?,
            rig.effects(|| with(MemFlags::ALLOC_HOST_PTR).zeroed(LARGE))?,
            rig.effects(|| with(MemFlags::HOST_NO_ACCESS).from_slice(&vec![1; LARGE]))?,
        ] {
            assert_eq!(calls, ["clCreateBuffer"]);
        }
        Ok(())
    });
    let cpu = only(harness::Platform::default().device_types(&[DeviceType::CPU.bits()]));
    for fake in [cpu, versions(&["1.1"])] {
        with_rig_on(fake, |rig| {
            assert_eq!(
                rig.effects(|| Buffer::<u8>::zeroed(&rig.context, LARGE))?,
                ["clCreateBuffer"]
            );
            Ok(())
        });
    }
}

#[test]
fn a_failure_on_the_way_leaks_nothing_and_never_gives_other_content() {
    with_rig(|Rig { driver, devices, .. }| {
        let attempt = || -> Result<_> {
            let context = Context::new(devices)?;
            let (buffer, mut last) = (Buffer::<u8>::zeroed(&context, LARGE)?, [1; 8]);
            buffer.read(&CommandQueue::new(&context, &devices[0])?, LARGE - 8, &mut last)?;
            assert_eq!(last, [0; 8]);
            Ok(())
        };
        assert!(driver.fail_each_call(OUT_OF_RESOURCES, || drop(attempt())) >= 10);
        driver.fail_next_command(OUT_OF_RESOURCES);
        attempt()
    });
}
