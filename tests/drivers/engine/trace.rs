use crate::rig::Rig;
use clhpp::engine::Trace;
use clhpp::{Buffer, CommandQueue, QueueProperties};

#[test]
fn durations_are_the_drivers_and_each_queue_has_a_track() {
    let Rig { context, device, .. } = Rig::new().unwrap();
    let (mut trace, mut events) = (Trace::new(), Vec::new());
    for name in ["first", "second"] {
        let queue = CommandQueue::with_properties(&context, &device, QueueProperties::PROFILING);
        let (queue, buffer) = (queue.unwrap(), Buffer::zeroed(&context, 1 << 18).unwrap());
        trace.add_queue(name, &queue).unwrap();
        events.push(buffer.fill(queue.with_event(), .., 1_u32).unwrap());
        trace.record("fill", events.last().unwrap()).unwrap();
    }
    let json: serde_json::Value = serde_json::from_str(&trace.to_json().unwrap()).unwrap();
    let all = json["traceEvents"].as_array().unwrap();
    let slices: Vec<_> = all.iter().filter(|item| item["ph"] == "X").collect();
    assert_eq!(slices.len(), 2);
    assert_ne!(slices[0]["tid"], slices[1]["tid"]);
    for (slice, event) in slices.iter().zip(events) {
        let nanoseconds = (slice["dur"].as_f64().unwrap() * 1e3).round() as u128;
        assert_eq!(nanoseconds, event.duration().unwrap().as_nanos());
    }
}
