use crate::rig::*;
use clhpp::ErrorKind;
use clhpp::engine::{Staging, Trace};
use clhpp::{
    Buffer, CommandQueue, Context, Device, DeviceType, EnqueueArgs, Image2D, QueueProperties,
};
use harness::{Fake, Kind, Platform, Progress, Reply};
use serde_json::Value;

fn profiling_queues() -> Vec<CommandQueue> {
    let devices = Device::all(DeviceType::ALL).unwrap();
    let context = Context::new(&devices).unwrap();
    let new = |device| CommandQueue::with_properties(&context, device, QueueProperties::PROFILING);
    devices.iter().map(|device| new(device).unwrap()).collect()
}

fn parse(trace: &Trace) -> Vec<Value> {
    let json: Value = serde_json::from_str(&trace.to_json().unwrap()).unwrap();
    json["traceEvents"].as_array().unwrap().clone()
}

#[test]
fn names_stay_text() {
    Fake::new().run(|driver| {
        let name = "\"},{\"ph\":\"X\"} \\ \\u0041 \r\n\t\u{1}\u{7f} é \u{2028} 🦀";
        driver.reply("CL_DEVICE_NAME", Reply::text(name));
        let (queue, trace) = (&profiling_queues()[0], Trace::new());
        assert!(parse(&trace).is_empty());
        trace.add_queue(name, queue).unwrap();
        trace.record(&format!("{name}\0"), &queue.marker().unwrap()).unwrap();
        let [process, thread, slice] = &parse(&trace)[..] else { panic!("not three events") };
        assert_eq!([&process["args"]["name"], &thread["args"]["name"]], [name; 2]);
        assert_eq!(slice["name"], format!("{name}\0"));
        assert_eq!([&slice["pid"], &slice["tid"]], [&process["pid"], &thread["tid"]]);
    });
}

#[test]
fn clocks_of_two_devices_meet_and_keep_their_nanoseconds() {
    Fake::new().platform(Platform::default().devices(2)).run(|driver| {
        let (queues, trace) = (profiling_queues(), Trace::new());
        driver.progress(Progress::Held);
        for (queue, epoch) in queues.iter().zip([5, u64::MAX - 9999]) {
            trace.add_queue("work", queue).unwrap();
            let event = queue.marker().unwrap();
            for (moment, after) in [("QUEUED", 0), ("START", 100), ("END", 1334)] {
                let query = format!("CL_PROFILING_COMMAND_{moment}");
                driver.reply_for(event.as_raw(), &query, Reply::u64(epoch + after));
            }
            trace.record("marker", &event).unwrap();
        }
        assert_eq!(driver.pending().len(), 2);
        let [.., first, second] = &parse(&trace)[..] else { panic!("no events") };
        assert_eq!([&first["dur"], &second["dur"]], [1.234; 2]);
        assert_ne!(first["pid"], second["pid"]);
        assert_eq!(first["ts"], 0);
        // The test's own time limit, in microseconds. The clocks themselves are centuries apart.
        assert!(second["ts"].as_f64().unwrap() < 1.2e9);
    });
}

#[test]
fn mistakes_are_named() {
    Fake::new().run(|driver| {
        let (plain, queue, trace) =
            (Rig::new(driver, 0).unwrap().queue, &profiling_queues()[0], Trace::new());
        assert_fails(trace.add_queue("plain", &plain), ErrorKind::InvalidInput, "PROFILING");
        assert_fails(
            trace.record("lost", &plain.marker().unwrap()),
            ErrorKind::InvalidInput,
            "add_queue",
        );
        trace.add_queue("one", queue).unwrap();
        assert_fails(trace.add_queue("two", queue), ErrorKind::InvalidInput, "already");
        driver.fail_next_command(OUT_OF_RESOURCES);
        trace.record("doomed", &queue.marker().unwrap()).unwrap();
        assert_fails(trace.to_json(), ErrorKind::Driver, "\"doomed\"");
        trace.record("later", &queue.marker().unwrap()).unwrap();
        assert_eq!(driver.live(Kind::Event), 0);
    });
}

#[test]
fn choosing_and_tracing_survive_each_call_failing() {
    Fake::new().run(|driver| {
        let program = || {
            let device = clhpp::engine::DeviceSelector::new().min_memory(1).best()?;
            let context = Context::new(std::slice::from_ref(&device))?;
            let queue =
                CommandQueue::with_properties(&context, &device, QueueProperties::PROFILING)?;
            let trace = Trace::new();
            trace.add_queue("work", &queue)?;
            trace.record("mark", &queue.marker()?)?;
            trace.on(&queue).barrier()?;
            trace.to_json()
        };
        // The library's first look at the platforms happens only once.
        program().unwrap();
        let check = || {
            if let Ok(json) = program() {
                assert_says(&json, "\"mark\"");
                assert_says(&json, "\"barrier\"");
            }
        };
        assert!(driver.fail_each_call(OUT_OF_RESOURCES, check) > 20);
    });
}

#[test]
fn events_that_have_ended_are_let_go_and_still_written() {
    Fake::new().run(|driver| {
        let (queue, trace) = (&profiling_queues()[0], Trace::new());
        trace.add_queue("work", queue).unwrap();
        driver.progress(Progress::Held);
        for _ in 0..10 {
            driver.complete_all();
            trace.record("marker", &queue.marker().unwrap()).unwrap();
            assert_eq!(driver.live(Kind::Event), 1);
        }
        assert_eq!(parse(&trace).iter().filter(|event| event["ph"] == "X").count(), 10);
    });
}

/// The name and the sizes of each command.
fn commands(trace: &Trace) -> Vec<String> {
    let slices = parse(trace).into_iter().filter(|event| event["ph"] == "X");
    slices.map(|slice| format!("{} {}", slice["name"].as_str().unwrap(), slice["args"])).collect()
}

#[test]
fn a_stand_in_records_each_command_with_its_name_and_sizes() {
    with_rig(|rig| {
        let profiling = QueueProperties::PROFILING;
        let queue = CommandQueue::with_properties(&rig.context, &rig.device, profiling)?;
        let (trace, kernel) = (Trace::new(), rig.kernel(EMPTY_KERNEL)?);
        let buffer = Buffer::<u32>::zeroed(&rig.context, 8)?;
        let image = Image2D::zeroed(&rig.context, RGBA8, [2, 3])?;
        let (staging, traced) = (Staging::with_chunks(&queue, 1, 16)?, trace.on(&queue));

        let filled = buffer.fill(traced.with_event(), 1..4, 9)?;
        let range = EnqueueArgs::new(traced.after(&filled), [4, 6]).local([2, 3]).offset([0, 1]);
        // SAFETY: the kernel does nothing.
        unsafe { kernel.launch(range) }?;
        let launch = rig.driver.last_call("clEnqueueNDRangeKernel");
        assert_eq!(launch["event_wait_list"].ints(), [filled.as_raw() as u64]);
        assert_eq!(buffer.read_to_vec(traced)?, [0, 9, 9, 9, 0, 0, 0, 0]);
        buffer.write_owned(traced, 0, vec![1])?.wait()?;
        clhpp::scope(|scope| buffer.write(trace.on(scope.on(&queue)), 0, &[1, 2]))?;
        buffer.write(trace.on(&staging), 0, &[0; 8])?;
        image.read(traced, image.whole(), &mut [0_u32; 6])?;
        image.fill(traced, image.whole(), [0_u32; 4])?;
        traced.barrier()?;
        buffer.fill(&queue, .., 0)?;

        let expected = [
            r#"fill_buffer {"bytes":12}"#,
            r#"empty {"global":[4,6],"local":[2,3],"offset":[0,1]}"#,
            r#"read_buffer {"bytes":32}"#,
            r#"write_buffer {"bytes":4}"#,
            r#"write_buffer {"bytes":8}"#,
            r#"write_buffer {"bytes":16}"#,
            r#"write_buffer {"bytes":16}"#,
            r#"read_image {"pixels":[2,3,1]}"#,
            r#"fill_image {"pixels":[2,3,1]}"#,
            "barrier {}",
        ];
        assert_eq!(commands(&trace), expected);
        assert_eq!(parse(&trace)[1]["args"]["name"], "queue 1");
        Ok(())
    });
}

#[test]
fn a_command_that_cannot_be_recorded_still_runs() {
    with_rig(|rig| {
        let (trace, buffer) = (Trace::new(), Buffer::<u8>::zeroed(&rig.context, 2)?);
        buffer.fill(trace.on(&rig.queue), .., 5)?;
        assert_eq!(buffer.read_to_vec(&rig.queue)?, [5, 5]);
        assert_fails(trace.to_json(), ErrorKind::InvalidInput, "PROFILING");
        Ok(())
    });
}
