//! The build options that leave a proof true.

use crate::error::{Result, ensure};

/// These change neither the text that is compiled nor the meaning of integers and pointers. A macro
/// that one of them defines is the driver's, and the proof covers both ways of it.
const HARMLESS: [&str; 16] = [
    "-cl-denorms-are-zero",
    "-cl-fast-relaxed-math",
    "-cl-finite-math-only",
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
    "-g",
    "-w",
    "-Werror",
];
/// In these languages a driver may make the last group smaller, unless it is told not to.
const UNEVEN_GROUPS: [&str; 3] = ["-cl-std=CL2.0", "-cl-std=CL3.0", "-cl-std=CL3.1"];
const EVEN_GROUPS: &str = "-cl-uniform-work-group-size";
/// These take a number.
const NUMBERED: [&str; 2] = ["-cl-nv-maxrregcount=", "-cl-nv-opt-level="];

/// The options with which to build a safe module whose user asks for `options`.
#[inline]
pub fn safe_options(options: &str) -> Result<String> {
    let mut words: Vec<&str> = options.split_whitespace().collect();
    for word in &words {
        let is_numbered = |name: &&str| {
            word.strip_prefix(name).is_some_and(|number| number.parse::<u16>().is_ok())
        };
        ensure!(
            HARMLESS.contains(word)
                || UNEVEN_GROUPS.contains(word)
                || *word == EVEN_GROUPS
                || NUMBERED.iter().any(is_numbered),
            InvalidInput,
            "a safe module cannot be built with `{word}`, which could change the kernels that were proved; \
             put defines and include folders in `kernels!`"
        );
    }
    if words.iter().any(|word| UNEVEN_GROUPS.contains(word)) && !words.contains(&EVEN_GROUPS) {
        words.push(EVEN_GROUPS);
    }
    Ok(words.join(" "))
}
