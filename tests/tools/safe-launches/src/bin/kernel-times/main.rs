//! `kernel-times FOLDER SCALE [NAME...]` times safe kernels against the same source in a plain program,
//! on the default device. It fails if their results differ in any bit.
//!
//! `FOLDER` holds the projects that `lists/regular.txt` and `lists/irregular.txt` name. A `SCALE` of 32
//! suits a large GPU, and 4 a CPU. With names, it times only the kernels whose names contain one, and
//! the name `host` selects the costs on the host. With `--text`, it also shows the printed text, and
//! with `--checked-text` the form that checks every access.

mod host;
mod kernels;

use std::path::Path;

use clhpp::info::device;
use clhpp::{CommandQueue, Context, Device, QueueProperties};
use safe_launches::source::Source;
use safe_launches::{Result, list};

const GROUPS: [(&str, &str); 2] = [
    ("regular", include_str!("../../../lists/regular.txt")),
    ("irregular", include_str!("../../../lists/irregular.txt")),
];
/// The lists call this file `irregular.cl`. It is built in, so that the program can be copied alone.
const OWN_KERNELS: &str = include_str!("../../../../../support/kernels/safe/irregular.cl");

fn main() -> Result<()> {
    let (flags, words): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|word| word == "--text" || word == "--checked-text");
    let [folder, scale, names @ ..] = &words[..] else {
        return Err("usage: FOLDER SCALE [NAME...] [--text|--checked-text]".into());
    };
    let is_wanted = |name: &str| names.is_empty() || names.iter().any(|part| name.contains(part));
    let (context, device) = (Context::get_default()?, Device::get_default()?);
    let queue = CommandQueue::with_properties(context, device, QueueProperties::PROFILING)?;
    let (name, driver) =
        (device.get_info::<device::Name>()?, device.get_info::<device::DriverVersion>()?);
    println!("{name}, driver {driver}, scale {scale}");

    let mut failures: usize = 0;
    for (group, list) in GROUPS {
        println!("\n{group:<28} {:>10} {:>10} {:>6}  checks", "plain, us", "safe, us", "ratio");
        let mut ratios: Vec<f64> = Vec::new();
        for entry in list::entries(list)? {
            for (name, launch) in entry.launches.iter().filter(|(name, _)| is_wanted(name)) {
                let source = match entry.files {
                    "irregular.cl" => Source::new(OWN_KERNELS),
                    _ => entry.read(Path::new(folder))?,
                };
                if !flags.is_empty() {
                    let texts = source.compile()?.compiled;
                    let is_checked: bool = flags[0] == "--checked-text";
                    println!("{}", if is_checked { texts.checked_text } else { texts.text });
                }
                match kernels::time(&queue, &source, name, &launch.replace('S', scale)) {
                    Ok(kernels::Times { least: [plain, safe], checks }) => {
                        println!(
                            "{name:<28} {plain:>10.1} {safe:>10.1} {:>6.3}  {checks}",
                            safe / plain
                        );
                        ratios.push(safe / plain);
                    }
                    Err(error) => {
                        println!("{name:<28} failed: {error}");
                        failures += 1;
                    }
                }
            }
        }
        if let Some(worst) = ratios.iter().copied().reduce(f64::max) {
            let mean =
                (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
            println!("geometric mean of {}: {mean:.3}; worst: {worst:.3}", ratios.len());
        }
    }
    if is_wanted("host") {
        host::report(&CommandQueue::new(context, device)?)?;
    }
    if failures > 0 { Err(format!("{failures} kernels failed").into()) } else { Ok(()) }
}
