//! Forgetting, panicking, and dropping things in the wrong order.

use super::case::{cases, returns};
use crate::rig::{RGBA8, Rig, received};
use clhpp::grain::Coarse;
use clhpp::info::*;
use clhpp::*;
use std::mem::forget;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;

const LEN: u32 = 1 << 20;

/// 1, 2 in coarse-grained SVM, if the device has that.
fn coarse(rig: &Rig) -> Option<Svm<u32, Coarse>> {
    Svm::<_>::from_slice_on(&rig.queue, &[1, 2]).map_err(harness::skip).ok()
}

/// Intel's runtime refuses to retain an object that only other objects keep alive.
fn unless_gone(body: impl FnOnce() -> Result<()>) -> Result<()> {
    body().or_else(|error| match error.call() {
        Some(call) if call.starts_with("clRetain") => {
            harness::skip(error);
            Ok(())
        }
        _ => Err(error),
    })
}

/// Like `cases!`, for those that ask an object for one that the program has dropped.
macro_rules! orphans {
    (|$rig:ident| $($name:ident => $body:expr;)*) => {
        /// Asserts that the test's own panic came through.
fn panics<T>(caught: std::thread::Result<T>) {
    assert_eq!(caught.err().expect("a panic").downcast_ref(), Some(&"now"));
}

cases! { |$rig| $($name => unless_gone(|| { $body; Ok(()) })?;)* }
    };
}

cases! { |rig|
    a_forgotten_transfer => {
        let buffer = rig.counting(LEN)?;
        forget(buffer.read_owned(&rig.queue, 0, vec![0; LEN as usize])?);
        drop(buffer.write_owned(&rig.queue, 0, vec![0; LEN as usize])?)
    };
    a_forgotten_svm_mapping => if let Some(mut svm) = coarse(rig) {
        forget(svm.map(&rig.queue, ..)?);
        returns(svm.fill_range(&rig.queue, .., 3));
        returns(svm.map(&rig.queue, ..));
        forget(svm.map(&rig.queue, ..));
    };
    a_forgotten_svm_mapping_in_a_queued_free => if let Some(mut svm) = coarse(rig) {
        forget(svm.map(&rig.queue, ..)?);
        returns(svm.free(&rig.queue));
    };
    a_panic_in_a_scope => {
        let (buffer, mut host) = (rig.counting(LEN)?, vec![0; LEN as usize]);
        panics(catch_unwind(AssertUnwindSafe(|| {
            scope::<()>(|scope| buffer.read(scope.on(&rig.queue), 0, &mut host).map(|()| panic!("now")))
        })));
        assert!(host.into_iter().eq(0..LEN));
        panics(catch_unwind(AssertUnwindSafe(|| {
            Pending::start(vec![0; LEN as usize], |scope, host| {
                buffer.read(scope.on(&rig.queue), 0, host).map(|()| panic!("now"))
            })
        })))
    };
    panics_in_callbacks => {
        let (buffer, (sender, receiver)) = (rig.counting(1)?, mpsc::channel());
        let event = buffer.fill(rig.queue.with_event(), .., 0)?;
        event.wait()?;
        event.on_complete(|_| panic!("in a callback"))?;
        buffer.on_destroy(|| panic!("in a destructor"))?;
        drop(buffer);
        event.on_complete(move |outcome| sender.send(outcome).unwrap())?;
        received(&receiver)?
    };
    a_callback_that_owns_the_last_handles => {
        let (own, (sender, receiver)) = (Rig::on(&rig.device)?, mpsc::channel());
        let (buffer, queue) = (own.counting(LEN)?, own.queue.clone());
        let event = buffer.fill(queue.with_event(), .., 0)?;
        event.clone().on_complete(move |outcome| {
            drop((own, buffer, event));
            sender.send(outcome).unwrap();
        })?;
        queue.flush()?;
        drop(queue);
        received(&receiver)?
    };
    a_queue_dropped_before_its_commands => {
        let (queue, buffer) = (CommandQueue::new(&rig.context, &rig.device)?, rig.counting(LEN)?);
        let event = buffer.fill(queue.with_event(), .., 5)?;
        let pending = buffer.read_owned(&queue, 0, vec![0; LEN as usize])?;
        drop((queue, buffer));
        assert_eq!(pending.wait()?[9], 5);
        EventInfo::ALL.iter().for_each(|&info| returns(event.query(info)));
        returns(event.duration());
        rig.queue.after(&event).marker()?.wait()?;
        crate::rig::block_on(event, || ())?
    };
}

orphans! { |rig|
    an_event_that_outlives_everything => {
        let own = Rig::on(&rig.device)?;
        let event = own.counting(1)?.fill(own.queue.with_event(), .., 5)?;
        own.queue.finish()?;
        drop(own);
        event.wait()?;
        assert_eq!(event.get_info::<event::Context>()?.get_info::<context::NumDevices>()?, 1);
        returns(event.duration());
        event.on_complete(drop)?
    };
    a_context_dropped_before_its_objects => {
        let own = Rig::on(&rig.device)?;
        let (buffer, kernel, svm) = (own.counting(2)?, own.kernel("kernel void k(int a) {}")?, coarse(&own));
        drop(own);
        let program = kernel.get_info::<kernel::Program>()?;
        drop(kernel);
        let context = program.get_info::<program::Context>()?;
        assert_eq!(buffer.read_to_vec(&CommandQueue::new(&context, &rig.device)?)?, [0, 1]);
        drop((context, program, buffer, svm))
    };
    a_sampler_that_outlives_its_context => {
        let sampler = Sampler::new(&Rig::on(&rig.device)?.context, true, AddressingMode::NONE, FilterMode::NEAREST)?;
        assert_eq!(sampler.get_info::<sampler::Context>()?.get_info::<context::NumDevices>()?, 1)
    };
    a_queued_free_that_outlives_everything => {
        let own = Rig::on(&rig.device)?;
        own.counting(LEN)?.fill(&own.queue, .., 1)?;
        coarse(&own).map(|svm| svm.free(&own.queue)).transpose()?
    };
    a_parent_dropped_before_its_children => {
        let parent = Buffer::builder(&rig.context).owning(Vec::from_iter(0..LEN))?;
        let part = parent.sub_buffer(..2, MemFlags::empty())?;
        let row = Image1DBuffer::builder(&rig.context).over_buffer(RGBA8, [2], &parent)?;
        drop(parent);
        assert_eq!(part.read_to_vec(&rig.queue)?, [0, 1]);
        drop(part);
        let mut pixels = [9; 2];
        row.read(&rig.queue, row.whole(), &mut pixels)?;
        assert_eq!(pixels, [0, 1]);
        let parent = Buffer::<u32>::try_from(row.get_image_info::<image::Buffer>()?.unwrap())?;
        drop(row);
        assert_eq!(parent.read_to_vec(&rig.queue)?[5], 5)
    };
    a_sub_device_dropped_before_its_context => match rig.device.partition(&Partition::Equally(1)) {
        Ok(parts) => {
            let Rig { context, queue, device } = Rig::on(&parts[0])?;
            drop((parts, device));
            assert_eq!(queue.get_info::<queue::Device>()?.get_info::<device::MaxComputeUnits>()?, 1);
            drop(queue);
            let device = context.get_info::<context::Devices>()?.remove(0);
            let program = Program::from_source(&context, "kernel void k() {}")?;
            drop((device, context));
            program.build("")?;
            returns(program.get_info::<program::Devices>()?[0].get_info::<device::Name>());
        }
        Err(error) => harness::skip(error),
    };
    a_sub_device_dropped_before_its_parts => match rig.device.partition(&Partition::ByCounts(vec![2])) {
        Ok(mut parts) => {
            let grandchildren = parts.remove(0).partition(&Partition::Equally(1));
            for part in grandchildren.unwrap_or_default() {
                let parent = part.get_info::<device::ParentDevice>()?.unwrap();
                assert_eq!(parent.get_info::<device::MaxComputeUnits>()?, 2);
            }
        }
        Err(error) => harness::skip(error),
    };
    inputs_dropped_before_the_linked_program => {
        let object = Program::from_source(&rig.context, "kernel void k(int only) {}")?;
        object.compile(&[], "", &[])?;
        let linked = Program::link(&rig.context, &[], "", &[&object])?;
        drop(object);
        assert_eq!(Kernel::new(&linked, "k")?.get_info::<kernel::NumArgs>()?, 1)
    };
}
