//! Any text, parsed as a version, against the model.

#![no_main]

#[allow(dead_code, reason = "each target uses a part")]
#[path = "../../../../fake/info/model.rs"]
mod model;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    model::check_version(&text);
    model::check_version(&format!("OpenCL {text}"));
});
