//! Reports every platform and device by walking the query table.
//!
//! - `clinfo`: a report for people.
//! - `clinfo --raw`: `PLATFORM[.DEVICE]<TAB>C_NAME<TAB>value` for each query that is answered.
//! - `clinfo --list`: `C_NAME<TAB>0xVALUE<TAB>getter` for the whole table. It needs no driver.

use clhpp::ext::IcdLoader;
use clhpp::info::*;
use clhpp::{DeviceType, Platform};
use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

type Answers = Vec<(&'static Query, Value)>;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let out = &mut io::stdout().lock();
    let outcome = match arguments.as_slice() {
        [] => report(out, false),
        [flag] if flag == "--raw" => report(out, true),
        [flag] if flag == "--list" => list(out),
        _ => Err("usage: clinfo [--raw | --list]".into()),
    };
    let reader_left = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match outcome {
        Err(error) if !error.downcast_ref().is_some_and(reader_left) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn list(out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    for query in all_queries() {
        writeln!(out, "{}\t0x{:04X}\t{}", query.name(), query.id(), query.getter())?;
    }
    Ok(())
}

fn report(out: &mut impl Write, raw: bool) -> Result<(), Box<dyn Error>> {
    let mut section = |place: &str, title: &str, answers: Answers| match raw {
        true => print_raw(out, place, &answers),
        false => print_readable(out, &format!("{title} {place}"), &answers),
    };
    let platforms = Platform::all()?;
    if let Some(loader) = IcdLoader::get().ok().filter(|_| !raw) {
        let ask = |&info: &LoaderInfo| Some((info.describe(), loader.query(info).ok()?));
        section("loader", "ICD", LoaderInfo::ALL.iter().filter_map(ask).collect())?;
    }
    if platforms.is_empty() {
        eprintln!("No OpenCL platform. Install your GPU's driver, or PoCL for the CPU.");
    }
    for (p, platform) in platforms.iter().enumerate() {
        let ask = |&info: &PlatformInfo| Some((info.describe(), platform.query(info).ok()?));
        section(&p.to_string(), "Platform", PlatformInfo::ALL.iter().filter_map(ask).collect())?;
        let devices = platform.devices(DeviceType::ALL).unwrap_or_else(|error| {
            eprintln!("Platform {p} cannot list its devices: {error}");
            Vec::new()
        });
        for (d, device) in devices.iter().enumerate() {
            let ask = |&info: &DeviceInfo| Some((info.describe(), device.query(info).ok()?));
            section(
                &format!("{p}.{d}"),
                "Device",
                DeviceInfo::ALL.iter().filter_map(ask).collect(),
            )?;
        }
    }
    Ok(())
}

fn print_raw(out: &mut impl Write, place: &str, answers: &Answers) -> io::Result<()> {
    answers.iter().try_for_each(|(query, value)| {
        // A driver's text must not start a new field or line.
        let value = format!("{value:#}").replace(['\t', '\r', '\n'], " ");
        writeln!(out, "{place}\t{}\t{value}", query.name())
    })
}

fn print_readable(out: &mut impl Write, title: &str, answers: &Answers) -> io::Result<()> {
    const LABEL_WIDTH: usize = 44;
    let name = answers.iter().find(|(query, _)| {
        ["CL_PLATFORM_NAME", "CL_DEVICE_NAME", "CL_ICDL_NAME"].contains(&query.name())
    });
    writeln!(out, "{title}: {}", name.map_or(&Value::None, |(_, name)| name))?;
    for (index, (query, value)) in answers.iter().enumerate() {
        let alias = answers[..index].iter().any(|(earlier, _)| earlier.id() == query.id());
        if alias {
            continue;
        }
        let label = query
            .name()
            .trim_start_matches("CL_")
            .trim_start_matches("ICDL_")
            .trim_start_matches("DEVICE_");
        let mut label = label.trim_start_matches("PLATFORM_").replace('_', " ").to_lowercase();
        for line in lines(query, value) {
            writeln!(out, "  {:LABEL_WIDTH$} {line}", std::mem::take(&mut label))?;
        }
    }
    writeln!(out)
}

/// Long lists get a line for each item.
fn lines(query: &Query, value: &Value) -> Vec<String> {
    let item = |value: &Value| match value {
        Value::Record(fields) if fields[0].0 == "name" => {
            format!("{} {}", fields[0].1, fields[1].1)
        }
        other => other.to_string(),
    };
    match value {
        _ if value.to_string().is_empty() => vec![Value::None.to_string()],
        Value::Text(text) if query.name().ends_with("_EXTENSIONS") => {
            text.split_whitespace().map(String::from).collect()
        }
        Value::List(items) if !matches!(items[0], Value::Number(_)) => {
            items.iter().map(item).collect()
        }
        other => vec![other.to_string()],
    }
}
