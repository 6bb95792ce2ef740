use crate::rig::{Rig, supported};
use clhpp::engine::Trace;
use clhpp::{Buffer, CommandQueue, EnqueueArgs, KernelFunctor, Program, QueueProperties};

#[test]
fn durations_are_the_drivers_and_each_queue_has_a_track() {
    let Rig { context, device, .. } = Rig::new().unwrap();
    let (trace, mut events) = (Trace::new(), Vec::new());
    for name in ["first", "second"] {
        let queue = CommandQueue::with_properties(&context, &device, QueueProperties::PROFILING);
        let (queue, buffer) = (queue.unwrap(), Buffer::zeroed(&context, 1 << 18).unwrap());
        trace.add_queue(name, &queue).unwrap();
        events.push(buffer.fill(queue.with_event(), .., 1_u32).unwrap());
        trace.record("fill", events.last().unwrap()).unwrap();
    }
    let Some(json) = supported(trace.to_json()) else { return };
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    let all = json["traceEvents"].as_array().unwrap();
    let slices: Vec<_> = all.iter().filter(|item| item["ph"] == "X").collect();
    assert_eq!(slices.len(), 2);
    assert_ne!(slices[0]["tid"], slices[1]["tid"]);
    for (slice, event) in slices.iter().zip(events) {
        let nanoseconds = (slice["dur"].as_f64().unwrap() * 1e3).round() as u128;
        assert_eq!(nanoseconds, event.duration().unwrap().as_nanos());
    }
}

#[test]
fn a_stand_in_records_launches_and_transfers() -> clhpp::Result<()> {
    let Rig { context, device, .. } = Rig::new()?;
    let queue = CommandQueue::with_properties(&context, &device, QueueProperties::PROFILING)?;
    let source = "kernel void advance(global uint *x) { x[get_global_id(0)] += 1; }";
    let program = Program::from_source(&context, source)?;
    program.build("")?;
    let advance = KernelFunctor::<(Buffer<u32>,)>::new(&program, "advance")?;
    let (trace, x) = (Trace::new(), Buffer::<u32>::zeroed(&context, 4)?);
    x.write(trace.on(&queue), 0, &[1, 2, 3, 4])?;
    // SAFETY: there is one element for each work-item.
    unsafe { advance.call(EnqueueArgs::new(trace.on(&queue), 4), (&x,)) }?;
    assert_eq!(x.read_to_vec(trace.on(&queue))?, [2, 3, 4, 5]);
    let Some(json) = supported(trace.to_json()) else { return Ok(()) };
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    let slices = json["traceEvents"].as_array().unwrap().iter().filter(|item| item["ph"] == "X");
    let names = Vec::from_iter(slices.map(|slice| &slice["name"]));
    assert_eq!(names, ["write_buffer", "advance", "read_buffer"]);
    Ok(())
}
