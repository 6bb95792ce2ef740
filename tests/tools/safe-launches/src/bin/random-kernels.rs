//! `oclgrind --log LOG random-kernels LOG SEED LAUNCHES` runs random launches that the check accepts,
//! each on the shortest buffers that it accepts, and fails if Oclgrind reports anything.
//!
//! `random-kernels margins SEED LAUNCHES` runs them on the default device, and fails if one writes just
//! outside a buffer. That sees less, but tries the driver's own optimiser. It prints each kernel
//! and launch first, since the driver may crash.

use harness::Random;
use safe_launches::Proved;
use safe_launches::cases;
use safe_launches::generate::{self, Generator};
use safe_launches::launch::Launcher;

const LAUNCHES_OF_A_KERNEL: usize = 60;
const LONGEST: usize = 1024;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, log, seed, wanted] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: LOG|margins SEED LAUNCHES".into());
    };
    let (has_margins, wanted) = (log == "margins", wanted.parse::<usize>()?);
    let launcher = if has_margins { Launcher::new()?.with_margins() } else { Launcher::new()? };
    let device = clhpp::Device::get_default()?.get_info::<clhpp::info::device::Name>()?;
    assert!(
        has_margins || device.contains("Oclgrind"),
        "only Oclgrind writes a log, and this is {device}"
    );
    let check_accesses = |what: &str| -> Result<(), Box<dyn std::error::Error>> {
        let report = match has_margins {
            true if launcher.has_written_outside()? => "A margin was written.".into(),
            true => String::new(),
            false => std::fs::read_to_string(log)?,
        };
        if report.is_empty() {
            return Ok(());
        }
        eprintln!("{what}\n{}", report.lines().take(12).collect::<Vec<_>>().join("\n"));
        Err("a launch that was accepted went wrong".into())
    };
    if wanted == 0 {
        for name in ["shapes.cl", "traps.cl"] {
            let (failures, count) = cases::try_file(&launcher, &cases::file(name), true);
            assert!(failures.is_empty(), "{}", failures.join("\n\n"));
            check_accesses(name).map(|()| println!("{name}: {count} cases hold"))?;
        }
    }
    let (mut kernels, mut rejected, mut unrun, mut accepted, mut refused) = (0, 0, 0, 0, 0);
    for seed in seed.parse::<u64>()?.. {
        if accepted >= wanted {
            break;
        }
        let mut random = Random::new(seed);
        let source = Generator::kernel(&mut random);
        let proved = Proved::new(scanner::inline(&source))?;
        kernels += 1;
        let Ok(kernel) = proved.kernel("k") else {
            rejected += 1;
            continue;
        };
        let mut program = None;
        for _ in 0..LAUNCHES_OF_A_KERNEL {
            let (pattern, mut lengths) = (generate::launch(&mut random), [LONGEST; 3]);
            let text = |lengths: [usize; 3]| {
                (0..3).fold(pattern.clone(), |text, at| {
                    text.replace(&format!("{{{at}}}"), &lengths[at].to_string())
                })
            };
            let passes =
                |lengths| launcher.launch(&proved.module, kernel, None, &text(lengths)).is_ok();
            if !passes(lengths) {
                refused += 1;
                continue;
            }
            for at in 0..3 {
                // Most are short, so the search starts from below.
                let mut too_short = 0;
                while lengths[at] - too_short > 1 {
                    let mut tried = lengths;
                    tried[at] = (too_short + lengths[at]).div_ceil(2).min(too_short * 4 + 1);
                    if passes(tried) { lengths = tried } else { too_short = tried[at] }
                }
            }
            if has_margins {
                let source = if program.is_none() { &*source } else { "" };
                println!("{source}seed {seed}: {}", text(lengths));
            }
            let program = program.get_or_insert_with(|| {
                launcher.build(&proved.module).unwrap_or_else(|error| panic!("{source}\n{error}"))
            });
            // Oclgrind lacks some of the intrinsics that its optimiser makes, and then has no kernel.
            if clhpp::Kernel::new(program, "k").is_err() {
                unrun += 1;
                break;
            }
            launcher.launch(&proved.module, kernel, Some(program), &text(lengths))?;
            check_accesses(&format!("seed {seed}: {}\n{source}", text(lengths)))?;
            accepted += 1;
        }
    }
    println!(
        "{kernels} kernels, of which {rejected} did not compile and {unrun} could not be run; \
         {accepted} launches accepted and {refused} refused"
    );
    Ok(())
}
