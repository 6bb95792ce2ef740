//! Wait lists, transfers, launches and buffers of size zero.

use crate::rig::*;
use clhpp::ErrorKind::InvalidInput;
use clhpp::*;
use harness::Progress;

#[test]
fn empty_things_go_down_as_null() {
    with_rig(|rig @ Rig { driver, context, queue, .. }| {
        Buffer::<u8>::zeroed(context, 1)?.write(queue.after(&Vec::new()), 0, &[1])?;
        let call = driver.last_call("clEnqueueWriteBuffer");
        assert_eq!(call["num_events_in_wait_list"].int(), 0);
        assert!(call["event_wait_list"].is_null() && call["event"].is_null());

        Program::from_source(context, "")?.compile(&[], "", &[])?;
        let call = driver.last_call("clCompileProgram");
        for list in ["device_list", "input_headers", "header_include_names"] {
            assert!(call[list].is_null(), "{list}");
        }
        assert_eq!(rig.effects(|| Event::wait_all(&[]))?, [""; 0]);
        Ok(())
    });
}

#[test]
fn empty_things_succeed_and_honour_their_wait_list() {
    for version in ["1.1", "3.1"] {
        with_rig_on(versions(&[version]), |rig @ Rig { driver, device, context, queue, .. }| {
            let (buffer, image) =
                (Buffer::<u32>::zeroed(context, 2)?, Image2D::zeroed(context, RGBA8, [2, 2])?);
            let (kernel, other) = (rig.kernel(EMPTY_KERNEL)?, CommandQueue::new(context, device)?);
            let (nowhere, tight) = (Region::new([1, 1], [0, 1]), RectLayout::TIGHT);
            macro_rules! check {
                ($on:ident: $($command:expr;)*) => {$({
                    let $on = queue;
                    assert_eq!(rig.effects(|| $command)?, [""; 0]);

                    driver.progress(Progress::Held);
                    let earlier = other.marker()?;
                    let $on = queue.after(&earlier).with_event();
                    $command?.wait()?;
                    assert!(earlier.is_complete()?, "{} did not wait", stringify!($command));
                })*};
            }
            check! { on:
                buffer.read(on, 2, &mut []);
                buffer.write(on, 0, &[]);
                buffer.copy_to(on, 1..1, &buffer, 1);
                buffer.fill(on, ..0, 9);
                buffer.read_rect(on, [1, 0], tight, &mut [], tight);
                buffer.copy_rect_to(on, 0, tight, &buffer, tight);
                image.write(on, nowhere, &[0_u32; 0]);
                image.fill(on, nowhere, [0_u32; 4]);
                image.copy_to_buffer(on, nowhere, &buffer, 0);
                // SAFETY: the kernel does nothing.
                unsafe { kernel.launch(EnqueueArgs::new(on, [4, 0])) };
            }
            Ok(())
        });
    }
}

#[test]
fn empty_things_that_cannot_exist_give_a_clear_error() {
    with_rig(|Rig { context, .. }| {
        assert_fails(Buffer::<u8>::from_slice(context, &[]), InvalidInput, "cannot be empty");
        assert_fails(Buffer::<()>::zeroed(context, 9), InvalidInput, "cannot be empty");
        let part = Buffer::<u8>::zeroed(context, 1)?.sub_buffer(..0, MemFlags::empty());
        assert_fails(part, InvalidInput, "cannot be empty");
        assert_fails(Image2D::zeroed(context, RGBA8, [4, 0]), InvalidInput, "is empty");
        assert_fails(Context::new(&[]), InvalidInput, "at least one device");
        assert_fails(Program::from_sources(context, &[]), InvalidInput, "at least one source");
        Ok(())
    });
}
