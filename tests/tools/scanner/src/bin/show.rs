//! `show WHAT FILE [-DNAME=VALUE] [-UNAME] [-IFOLDER]`: prints what the front end makes of a kernel file.
//!
//! `WHAT` is `signatures`, `source`, `expanded`, `plain`, `safe`, `checked` or `checks`.

use std::process::ExitCode;

use clhpp_front::{Diagnostic, Module};

const USAGE: &str =
    "usage: show signatures|source|expanded|plain|safe|checked|checks FILE [OPTION...]";

fn signatures(module: &Module) -> String {
    let kernels =
        module.kernels.iter().map(|it| format!("{}\n{};\n", it.comment, it.prototype(true)));
    kernels.chain(module.records.iter().map(|record| format!("{record:?}\n"))).collect()
}

fn show(what: &str, module: &Module) -> Result<String, Vec<Diagnostic>> {
    module.warnings.iter().for_each(|warning| eprintln!("{warning}"));
    Ok(match what {
        "signatures" => signatures(module),
        "source" => module.source.clone(),
        "expanded" => clhpp_front::expand(module)?.join("\n"),
        "plain" => clhpp_front::print(module, &scanner::all_kernels(module))?,
        "safe" => scanner::compile_all(module)?.compiled.text.into(),
        "checked" => scanner::compile_all(module)?.compiled.checked_text.into(),
        "checks" => scanner::summary(&scanner::compile_all(module)?),
        _ => panic!("{USAGE}"),
    })
}

fn main() -> ExitCode {
    let mut arguments = std::env::args().skip(1);
    let (what, path) = arguments.next().zip(arguments.next()).expect(USAGE);
    let module = clhpp_front::scan(&scanner::with_options(path.into(), arguments));
    match module.and_then(|module| show(&what, &module)) {
        Ok(text) => println!("{text}"),
        Err(refusals) => {
            refusals.iter().for_each(|refusal| eprintln!("{refusal}"));
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
