//! Files of small kernels, each with comments that say which launches are safe.
//!
//! Empty lines part the cases. A case's kernel is called `k`, and these comments apply to it:
//!
//! | | |
//! |---|---|
//! | `// accepts LAUNCH` | The [launch](crate::launch) is accepted |
//! | `// exactly LAUNCH` | It is accepted, and refused if any one `[length]` is one less |
//! | `// refuses LAUNCH ! words` | It is refused, with these words |
//! | `// rejects words` | The module does not compile, and the error has these words |

use std::path::{Path, PathBuf};

use clhpp::ErrorKind;

use crate::Proved;
use crate::launch::Launcher;

/// The file of cases that has this name.
pub fn file(name: &str) -> PathBuf {
    scanner::samples().join("safe").join(name)
}

/// `launch` with each of its lengths one less in turn.
fn one_short(launch: &str) -> Vec<String> {
    launch
        .match_indices(']')
        .map(|(at, _)| format!("{}+-1{}", &launch[..at], &launch[at..]))
        .collect()
}

/// What went otherwise than the comments say, and how many comments there were. With `runs`, each
/// accepted launch is also run.
pub fn try_file(launcher: &Launcher, path: &Path, runs: bool) -> (Vec<String>, usize) {
    let text = std::fs::read_to_string(path).expect("a file of cases").replace('\r', "");
    let (mut failures, mut count) = (Vec::new(), 0);
    for case in text.split("\n\n").filter(|case| case.contains("void k")) {
        let proved = Proved::new(scanner::inline(case));
        let kernel = proved
            .as_ref()
            .map_err(String::clone)
            .and_then(|proved| Ok((&proved.module, proved.kernel("k")?)));
        let program = kernel.as_ref().ok().filter(|_| runs).map(|(module, _)| {
            launcher.build(module).unwrap_or_else(|error| panic!("{case}\n{error}"))
        });
        let before = count;
        for (verb, rest) in
            case.lines().filter_map(|line| line.strip_prefix("// ")?.split_once(' '))
        {
            let launch = |text: &str, program| {
                kernel
                    .clone()
                    .map(|(module, kernel)| launcher.launch(module, kernel, program, text))
            };
            let refuses = |text: &str, words: &str| match launch(text, None)? {
                Err(error)
                    if error.kind() == ErrorKind::InvalidInput
                        && error.to_string().contains(words) =>
                {
                    Ok(())
                }
                other => Err(format!("`{text}` gave {other:?}")),
            };
            let accepts = || launch(rest, program.as_ref())?.map_err(|error| error.to_string());
            let outcome = match verb {
                "accepts" => accepts(),
                "exactly" => accepts().and_then(|()| {
                    one_short(rest).iter().try_for_each(|short| refuses(short, " has "))
                }),
                "refuses" => rest
                    .split_once(" ! ")
                    .map_or(Err("no words".into()), |(text, words)| refuses(text, words)),
                "rejects" => match &kernel {
                    Err(message) if message.contains(rest) => Ok(()),
                    other => Err(other.clone().err().unwrap_or("it compiles".into())),
                },
                _ => continue,
            };
            count += 1;
            failures.extend(
                outcome.err().map(|problem| format!("{case}\n=> {verb} {rest}\n=> {problem}")),
            );
        }
        assert!(count > before, "nothing is said of this case:\n{case}");
    }
    (failures, count)
}
