//! The build options of safe kernels: those for the front end, and those that the driver may get.

use crate::error::{Result, ensure};

/// These give nothing in the printed text an undefined meaning. A macro that one of them defines is the
/// driver's, and the printed text covers both ways of it.
const HARMLESS: [&str; 15] = [
    "-cl-denorms-are-zero",
    "-cl-fp32-correctly-rounded-divide-sqrt",
    "-cl-kernel-arg-info",
    "-cl-mad-enable",
    "-cl-no-signed-zeros",
    "-cl-nv-verbose",
    "-cl-opt-disable",
    "-cl-single-precision-constant",
    "-cl-std=CL1.1",
    "-cl-std=CL1.2",
    "-cl-unsafe-math-optimizations",
    EVEN_GROUPS,
    "-g",
    "-w",
    "-Werror",
];
/// In these languages a driver may make the last group smaller, unless it is told not to.
const UNEVEN_GROUPS: [&str; 3] = ["-cl-std=CL2.0", "-cl-std=CL3.0", "-cl-std=CL3.1"];
pub(crate) const EVEN_GROUPS: &str = "-cl-uniform-work-group-size";
/// These take a number.
const NUMBERED: [&str; 2] = ["-cl-nv-maxrregcount=", "-cl-nv-opt-level="];

#[derive(Debug, Default)]
pub(crate) struct Options {
    /// For the printed text.
    pub driver: String,
    /// The last value that `-D` gives each macro, or `None` after `-U`.
    pub macros: Vec<(String, Option<String>)>,
    pub include_directories: Vec<String>,
}

/// The words of build options. Quotation marks keep one together.
pub(crate) fn words(options: &str) -> impl Iterator<Item = String> {
    let mut is_quoted = false;
    let is_separator = move |character: char| {
        is_quoted ^= character == '"';
        character.is_whitespace() && !is_quoted
    };
    options.split(is_separator).filter(|word| !word.is_empty()).map(|word| word.replace('"', ""))
}

impl Options {
    pub fn parse(options: &str) -> Result<Self> {
        let (mut parsed, mut words) = (Self::default(), words(options));
        while let Some(word) = words.next() {
            let Some((flag @ ("-D" | "-U" | "-I"), rest)) = word.split_at_checked(2) else {
                parsed.add_for_driver(&word)?;
                continue;
            };
            let operand =
                if rest.is_empty() { words.next().unwrap_or_default() } else { rest.into() };
            ensure!(!operand.is_empty(), InvalidInput, "the option `{flag}` needs a name after it");
            if flag == "-I" {
                parsed.include_directories.push(operand);
                continue;
            }
            let (name, value) = operand.split_once('=').unwrap_or((&operand, "1"));
            parsed.macros.retain(|(earlier, _)| bare(earlier) != bare(name));
            parsed.macros.push((name.into(), (flag == "-D").then(|| value.into())));
        }
        Ok(parsed)
    }

    fn add_for_driver(&mut self, word: &str) -> Result<()> {
        let is_numbered = |name: &&str| {
            word.strip_prefix(name).is_some_and(|number| number.parse::<u16>().is_ok())
        };
        let passed: &[&str] = match word {
            // It makes NaN and infinity undefined, and data may hold those.
            "-cl-finite-math-only" => &[],
            "-cl-fast-relaxed-math" => {
                &["-cl-unsafe-math-optimizations", "-D__FAST_RELAXED_MATH__=1"]
            }
            _ if UNEVEN_GROUPS.contains(&word) => &[word, EVEN_GROUPS],
            _ => {
                ensure!(
                    HARMLESS.contains(&word) || NUMBERED.iter().any(is_numbered),
                    InvalidInput,
                    "safe kernels cannot be built with `{word}`, which could change the kernels that were proved"
                );
                &[word]
            }
        };
        for word in passed {
            self.driver.extend([if self.driver.is_empty() { "" } else { " " }, word]);
        }
        Ok(())
    }
}

/// A macro's name without its parameters.
pub(crate) fn bare(name: &str) -> &str {
    name.split_once('(').map_or(name, |(name, _)| name)
}
