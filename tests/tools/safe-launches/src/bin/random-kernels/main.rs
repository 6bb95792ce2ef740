//! `random-kernels FIRST..END [OPTION...]` runs the [random kernels](safe_launches::random) of these seeds
//! on the default device. It fails if one writes a margin, crashes, hangs or does not build. A launch has hung
//! after `CLHPP_TEST_HANG_SECONDS`, or else two minutes.
//!
//! It prints a line of results for each kernel, which must be the same on every device.
//!
//! | Option | Effect |
//! |---|---|
//! | `--oclgrind` | Runs under Oclgrind, which sees every access. Well-defined kernels also run unchecked, and must fail and succeed alike |
//! | `--expect FILE` | Compares the results with those that another run printed |
//! | `--without DEFENCE,...` | Takes [defences] out of the printed text, to show that the run then fails |
//! | `--show` | Prints the kernels and their launches, and runs nothing |

mod batch;
mod defences;
mod options;
mod supervisor;

use options::Options;
use safe_launches::Result;
use safe_launches::random::Case;

fn main() -> Result<()> {
    let options = Options::parse(std::env::args().skip(1))?;
    if options.shows {
        for case in options.seeds.map(Case::new) {
            case.launches.iter().for_each(|launch| println!("// runs {launch}"));
            println!("// The class is {:?}.\n{}", case.class, case.text);
        }
        return Ok(());
    }
    if options.is_batch { batch::run(&options) } else { supervisor::run(&options) }
}
