//! The examples `engine`, `multi_device` and `blur`.

use super::run::{example, under_oclgrind};
use crate::rig::Rig;
use clhpp::info::device;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

/// 230631 is a known record holder, and the next is 410011.
pub const COLLATZ_RESULT: &str = "result: below 262144, 230631 takes the most steps, 442\n";

/// What a command that must succeed prints, on standard output and on standard error.
#[track_caller]
pub fn run(command: &mut Command) -> (String, String) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

/// Skips if the driver has no times to put in a trace.
fn measures_times() -> bool {
    let rig = crate::rig::Rig::new().unwrap();
    let profiling = clhpp::QueueProperties::PROFILING;
    let queue = clhpp::CommandQueue::with_properties(&rig.context, &rig.device, profiling).unwrap();
    let filled = rig.counting(1).and_then(|it| it.fill(queue.with_event(), .., 1)).unwrap();
    crate::rig::supported(filled.wait().and_then(|()| filled.duration())).is_some()
}

#[test]
fn engine_prints_one_result_cold_and_warm_and_writes_a_trace() {
    let mut engine = example("engine");
    let folder = tempfile::tempdir().unwrap();
    let trace = folder.path().join("trace.json");
    let cold = run(engine.env("CLHPP_CACHE_DIR", folder.path()));
    let has_times = measures_times();
    let warm = run(engine.args(has_times.then_some(&trace)));
    assert_eq!(
        [cold.0, warm.0],
        ["result: 16777216 samples have the energy 6003414353527964\n"; 2]
    );
    assert!(cold.1.contains("Stored") && warm.1.contains("Loaded"), "{}{}", cold.1, warm.1);
    if !has_times {
        return;
    }
    let json: serde_json::Value = serde_json::from_slice(&fs::read(trace).unwrap()).unwrap();
    let events = json["traceEvents"].as_array().unwrap();
    assert_eq!(events.iter().filter(|event| event["ph"] == "X").count(), 32);
}

#[test]
fn multi_device_finds_the_longest_chain() {
    let mut command = example("multi_device");
    let printed = run(&mut command).0;
    assert!(printed.ends_with(COLLATZ_RESULT), "{printed}");
}

fn blur() -> Option<Command> {
    if !Rig::new().unwrap().device.get_info::<device::ImageSupport>().unwrap() {
        harness::skip("the device has no images");
        return None;
    }
    Some(example("blur"))
}

fn read_png(path: &Path) -> Vec<u8> {
    let file = std::io::BufReader::new(File::open(path).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytes
}

#[test]
fn blur_spreads_a_dot_in_a_grey_picture() {
    let (Some(mut blur), folder) = (blur(), tempfile::tempdir().unwrap()) else { return };
    let [input, output] = ["un été.png", "flou.png"].map(|name| folder.path().join(name));
    fs::write(&input, "no PNG").unwrap();
    let refusal = blur.args([&input, &output]).output().unwrap();
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("cannot read") && !output.exists());

    let mut writer = png::Encoder::new(File::create(&input).unwrap(), 5, 1).write_header().unwrap();
    writer.write_image_data(&[0, 0, 160, 0, 0]).unwrap();
    writer.finish().unwrap();
    run(&mut blur);
    assert_eq!(read_png(&output), [10, 40, 60, 40, 10].map(|n| [n, n, n, 255]).as_flattened());
}

#[test]
fn blur_draws_its_own_picture() {
    let (Some(mut blur), folder) = (blur(), tempfile::tempdir().unwrap()) else { return };
    let printed = run(blur.env("TMPDIR", folder.path()).env("TMP", folder.path())).0;
    let output = Path::new(printed.trim_end().split_once(" are in ").unwrap().1);
    assert!(output.starts_with(&folder));
    assert_ne!(read_png(output), read_png(&output.with_file_name("sharp.png")));
}

/// Oclgrind interprets kernels, so two of the examples get less data. They make the same calls.
#[test]
fn each_is_clean_under_oclgrind() {
    let runs: [(_, &[_], _); 3] = [
        ("engine", &["trace.json", "32768"], "result: 524288 samples"),
        ("multi_device", &["256"], "below 8192, 6171 takes the most steps, 261"),
        ("blur", &[], "49152 pixels match the CPU"),
    ];
    for (name, arguments, result) in runs {
        let Some(printed) = under_oclgrind(name, arguments) else { return };
        assert!(printed.contains(result), "{printed}");
    }
}
