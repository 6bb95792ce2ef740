//! Files of small kernels, each with comments that say how its launches end.
//!
//! Empty lines part the cases. A case's last kernel is launched, and these comments apply to it:
//!
//! | | |
//! |---|---|
//! | `// runs LAUNCH` | The [launch](crate::launch) runs with no fault |
//! | `// runs LAUNCH -> x=1;2 y=3` | It also leaves these values in the buffers `x` and `y` |
//! | `// exactly LAUNCH` | It runs, and is refused or faults if any one `[length]` is one less |
//! | `// refuses LAUNCH ! words` | It is not enqueued, and the error has these words |
//! | `// faults LAUNCH ! words` | It runs, and the next wait gives a fault with these words |
//! | `// confines LAUNCH` | It may run, be refused or fault, since that depends on the driver |
//! | `// rejects words` | The source does not compile, and the error has these words |
//! | `// needs NAME` | The case is left out on a device without this extension, feature or `images` |
//! | `// except NAME` | It is left out on a device whose name has this word |
//! | `// unless WORDS` | It is left out where a launch gives an error with these words |
//! | `// options WORDS` | It is built with these options |
//!
//! No launch may write outside its buffers.

use std::path::{Path, PathBuf};

use clhpp::info::device;
use clhpp::{Device, ErrorKind, SafeProgram};
use clhpp_front::Module;

use crate::Result;
use crate::launch::Launch;
use crate::runner::{Outcome, Runner};
use crate::source::Source;

/// What became of the cases of a file.
#[derive(Default)]
pub struct Report {
    /// How many comments were tried.
    pub count: usize,
    /// Those that did not hold.
    pub failures: Vec<String>,
    /// What the device lacks, for each case that was left out.
    pub lacking: Vec<String>,
}

/// The file of cases that has this name.
pub fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../support/kernels/safe").join(name)
}

/// The cases in the file at `path`.
pub fn read(path: &Path) -> Result<Vec<String>> {
    let text: String = std::fs::read_to_string(path)?.replace('\r', "");
    Ok(text.split("\n\n").filter(|case| case.contains("kernel ")).map(String::from).collect())
}

/// Tries `cases` on the default device.
pub fn try_all(cases: &[String]) -> Result<Report> {
    let (mut runner, mut report) = (Runner::new()?, Report::default());
    let own: String = Device::get_default()?.get_info::<device::Name>()?;
    for case in cases {
        let claims: Vec<(&str, &str)> = comments(case, &CLAIMS).collect();
        if let Some((_, name)) = comments(case, &["needs"]).find(|(_, name)| !device_has(name)) {
            report.lacking.push(name.to_string());
            continue;
        }
        if let Some((_, name)) = comments(case, &["except"]).find(|(_, name)| own.contains(name)) {
            report.lacking.push(format!("another device than {name}"));
            continue;
        }
        if claims.is_empty() {
            return Err(format!("nothing is said of this case:\n{case}").into());
        }
        let options = comments(case, &["options"]).flat_map(|(_, words)| words.split_whitespace());
        let source = Source { text: case.clone(), options: options.map(String::from).collect() };
        let program: clhpp::Result<SafeProgram> = runner.build(&source);
        for (verb, rest) in claims {
            let outcome: Result<()> = match (&program, verb) {
                (Err(error), "rejects") if is_rejection(error, rest) => Ok(()),
                (Err(error), _) => Err(error.to_string().into()),
                (Ok(_), "rejects") => Err("it compiles".into()),
                (Ok(program), _) => {
                    Built { runner: &mut runner, module: source.scan()?, program }.check(verb, rest)
                }
            };
            let is_excuse =
                |words: &str| outcome.as_ref().is_err_and(|it| it.to_string().contains(words));
            if let Some((_, words)) = comments(case, &["unless"]).find(|it| is_excuse(it.1)) {
                report.lacking.push(format!("a driver that does not say `{words}`"));
                continue;
            }
            report.count += 1;
            let describe = |problem| format!("{case}\n=> {verb} {rest}\n=> {problem}");
            report.failures.extend(outcome.err().map(describe));
        }
    }
    Ok(report)
}

const CLAIMS: [&str; 6] = ["runs", "exactly", "refuses", "faults", "confines", "rejects"];

/// The comments that start with one of `verbs`, each split after it.
fn comments<'a>(case: &'a str, verbs: &'a [&str]) -> impl Iterator<Item = (&'a str, &'a str)> {
    let all = case.lines().filter_map(|line| line.strip_prefix("// ")?.split_once(' '));
    all.filter(|(verb, _)| verbs.contains(verb))
}

/// A driver's own build error has a status, and would mean that the printed text is wrong.
fn is_rejection(error: &clhpp::Error, words: &str) -> bool {
    error.kind() == ErrorKind::InvalidInput && error.to_string().contains(words)
}

fn device_has(name: &str) -> bool {
    let Ok(device) = Device::get_default() else { return false };
    let features = device.get_info::<device::OpenclCFeatures>().unwrap_or_default();
    match name {
        "images" => device.get_info::<device::ImageSupport>().unwrap_or(false),
        _ => {
            device.has_extension(name).unwrap_or(false)
                || features.iter().any(|it| it.name() == name)
        }
    }
}

struct Built<'a> {
    runner: &'a mut Runner,
    module: Module,
    program: &'a SafeProgram,
}

impl Built<'_> {
    fn kernel(&self) -> Result<&str> {
        Ok(&self.module.kernels.last().ok_or("there is no kernel")?.name)
    }

    fn run(&mut self, text: &str) -> Result<Outcome> {
        let launch = Launch::parse(&self.module, self.kernel()?, text)?;
        self.runner.run(&self.program.kernel(self.kernel()?)?, &launch)
    }

    fn check(&mut self, verb: &str, rest: &str) -> Result<()> {
        let (text, after) =
            rest.split_once(" ! ").or(rest.split_once(" -> ")).unwrap_or((rest, ""));
        match (verb, self.run(text)?) {
            ("runs", Outcome::Ran(contents)) => self.compare(text, after, &contents),
            ("confines", _) => Ok(()),
            ("exactly", Outcome::Ran(_)) => self.fails_when_short(text),
            ("refuses", Outcome::Refused(message)) | ("faults", Outcome::Faulted(message))
                if !after.is_empty() && message.contains(after) =>
            {
                Ok(())
            }
            (_, Outcome::Ran(_)) => Err("it runs".into()),
            (_, Outcome::Refused(message)) => Err(format!("it is refused: {message}").into()),
            (_, Outcome::Faulted(message)) => Err(format!("it faults: {message}").into()),
        }
    }

    fn compare(&self, text: &str, results: &str, contents: &[Vec<u8>]) -> Result<()> {
        let launch = Launch::parse(&self.module, self.kernel()?, text)?;
        for result in results.split_whitespace() {
            let (name, pattern) = result.split_once('=').ok_or(format!("`{result}` has no `=`"))?;
            let (index, layout) = launch.buffer(name).ok_or(format!("`{name}` is no buffer"))?;
            let found: &[u8] = &contents[index];
            let len: usize = found.len() / layout.size;
            let wanted: Vec<u8> = layout.fill(len, pattern, &mut harness::Random::new(0))?;
            let mut pairs = found.chunks(layout.size).zip(wanted.chunks(layout.size)).enumerate();
            if let Some((at, (found, wanted))) = pairs.find(|(_, (found, wanted))| found != wanted)
            {
                return Err(
                    format!("`{name}[{at}]` has the bytes {found:?}, not {wanted:?}").into()
                );
            }
        }
        Ok(())
    }

    fn fails_when_short(&mut self, text: &str) -> Result<()> {
        for (at, _) in text.match_indices(']') {
            let short = format!("{}+-1{}", &text[..at], &text[at..]);
            match self.run(&short)? {
                Outcome::Refused(message) | Outcome::Faulted(message)
                    if message.contains(" has ") => {}
                Outcome::Ran(_) => return Err(format!("`{short}` runs too").into()),
                other => return Err(format!("`{short}` gives {other:?}").into()),
            }
        }
        Ok(())
    }
}
