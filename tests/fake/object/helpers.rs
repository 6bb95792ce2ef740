//! The exact calls of the conveniences for queues, wait lists and maps.

use crate::rig::*;
use clhpp::*;

#[test]
fn a_queue_names_its_context_and_device_without_a_call() {
    with_rig_on(two_devices(), |rig| {
        let context = Context::from_device(&rig.devices[1])?;
        let (address, made) = (context.as_raw(), CommandQueue::new(&context, &rig.devices[1])?);
        // SAFETY: the reference is passed on.
        let queue = unsafe { CommandQueue::from_raw(made.into_raw()) }?;
        drop(context);
        rig.driver.clear_calls();
        assert_eq!((queue.context()?.as_raw(), queue.device()?), (address, &rig.devices[1]));
        assert_eq!(rig.driver.total_calls(), 0);
        Ok(())
    });
}

#[test]
fn hints_need_their_extensions() {
    use QueueHint::*;
    with_rig_on(only(harness::Platform::default().extensions(["cl_khr_priority_hints"])), |rig| {
        let make = |hints| {
            CommandQueue::with_hints(&rig.context, &rig.device, QueueProperties::empty(), hints)
        };
        assert_fails(make(&[LowThrottle]), ErrorKind::Unsupported, "cl_khr_throttle_hints");
        assert_fails(make(&[LowPriority, HighPriority]), ErrorKind::InvalidInput, "two priorities");
        make(&[]).map(drop)
    });
    let both = ["cl_khr_priority_hints", "cl_khr_throttle_hints"];
    with_rig_on(only(harness::Platform::default().extensions(both)), |rig| {
        for (hints, [priority, throttle]) in [
            ([HighPriority, LowThrottle], [1, 4]),
            ([MediumPriority, HighThrottle], [2, 1]),
            ([LowPriority, MediumThrottle], [4, 2]),
        ] {
            let queue = CommandQueue::with_hints(
                &rig.context,
                &rig.device,
                QueueProperties::PROFILING,
                &hints,
            )?;
            let list = queue.get_info::<info::queue::PropertiesArray>()?;
            assert_eq!(list[..6], [0x1093, 2, 0x1096, priority, 0x1097, throttle]);
        }
        Ok(())
    });
}

#[test]
fn borrowed_events_are_passed_without_being_retained() {
    with_rig(|rig| {
        let (a, b) = (rig.queue.marker()?, rig.queue.marker()?);
        rig.driver.clear_calls();
        rig.queue.after(&[&b, &a, &b]).barrier()?;
        assert_eq!(rig.driver.call_names(), ["clEnqueueBarrierWithWaitList"]);
        let passed = rig.driver.last_call("clEnqueueBarrierWithWaitList");
        assert_eq!(
            passed["event_wait_list"].ints(),
            [&b, &a, &b].map(|event| event.as_raw() as u64)
        );
        assert_eq!(rig.queue.with_event().after(&[&a]).wait_list(), std::slice::from_ref(&a));
        Ok(())
    });
}

#[test]
fn each_form_of_wait_list_holds_its_events() {
    fn held(queue: &CommandQueue, events: &(impl WaitList + ?Sized)) -> Vec<Event> {
        queue.after(events).wait_list().to_vec()
    }
    with_rig(|rig| {
        let (queue, event) = (&rig.queue, rig.queue.marker()?);
        let one = [event.clone()];
        assert_eq!(held(queue, &event), one);
        assert_eq!(held(queue, &&event), one);
        assert_eq!(held(queue, &one), one);
        assert_eq!(held(queue, Some(event.clone()).as_slice()), one);
        assert_eq!(held(queue, &Vec::new()), []);
        assert_eq!(held(queue, &[&event; 40]), vec![event.clone(); 40]);
        Ok(())
    });
}

#[test]
fn map_flags_reach_the_driver() {
    with_rig(|rig| {
        let mut svm = Svm::<u8>::zeroed_on(&rig.queue, 4)?;
        drop(svm.map_with_flags(&rig.queue, .., MapFlags::READ)?);
        assert_eq!(rig.driver.last_call("clEnqueueSVMMap")["flags"].int(), 1);
        Ok(())
    });
}

#[test]
fn flags_behave_as_those_of_bitflags() {
    bitflags::bitflags! {
        #[derive(Clone, Copy)]
        struct Model: u64 {
            const READ = 1;
            const WRITE = 2;
            const WRITE_INVALIDATE_REGION = 4;
        }
    }
    macro_rules! results {
        ($flags:ident, $a:expr, $b:expr) => {{
            let (a, b) = ($flags::from_bits_retain($a), $flags::from_bits_retain($b));
            let changed = |change: &dyn Fn(&mut $flags)| {
                let mut copy = a;
                change(&mut copy);
                copy
            };
            let sets = [
                !a,
                a ^ b,
                a.intersection(b),
                a.difference(b),
                a.symmetric_difference(b),
                a.complement(),
                $flags::all(),
                $flags::from_bits_truncate($a),
                a.into_iter().chain(b.iter()).collect(),
                $flags::from_name("WRITE").unwrap(),
                changed(&|x| x.insert(b)),
                changed(&|x| x.remove(b)),
                changed(&|x| x.toggle(b)),
                changed(&|x| x.set(b, $a > 7)),
                changed(&|x| x.extend([b])),
                changed(&|x| *x ^= b),
            ];
            let names = Vec::from_iter(a.iter_names().map(|(name, _)| name));
            let text = format!("{a:#x} {a:X} {a:b} {a:o}");
            (sets.map(|set| set.bits()), a.is_all(), $flags::from_bits($a).is_some(), names, text)
        }};
    }
    for (a, b) in (0..256).map(|both| (both / 16, both % 16)) {
        assert_eq!(results!(MapFlags, a, b), results!(Model, a, b));
    }
}
