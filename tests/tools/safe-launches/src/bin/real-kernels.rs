//! `real-kernels FOLDER [LIST] [--run]` says which of a project's kernels are proved, and which of the
//! launches in `LIST` are accepted. With `--run`, the default device also runs them.
//!
//! In the list, a line `file PATH... [-DNAME=VALUE]...` makes one source of these files under `FOLDER`.
//! Each line after it has a kernel's name and a [launch](safe_launches::launch).

use std::path::PathBuf;
use std::time::Instant;

use safe_launches::Proved;
use safe_launches::launch::Launcher;
use safe_launches::scan::request::{Request, Source};

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

fn prove_all(folder: PathBuf) {
    for path in scanner::kernel_files([folder]) {
        let start = Instant::now();
        match Proved::new(scanner::with_options(path.clone(), [])) {
            Err(message) => println!("refused {}", first_line(&message)),
            Ok(proved) => {
                println!("file {} in {:.2?}", path.display(), start.elapsed());
                for (kernel, check) in proved.module.kernels.iter().zip(&proved.checks) {
                    match check {
                        Ok(check) => println!(
                            "proved {} operations: {}",
                            check.operations.len() / 10,
                            kernel.prototype(true)
                        ),
                        Err(message) => println!("refused {}", first_line(message)),
                    }
                }
            }
        }
    }
}

fn request(folder: &str, words: &str) -> Request {
    let (options, files): (Vec<&str>, Vec<&str>) =
        words.split_whitespace().partition(|word| word.starts_with('-'));
    let text = files.iter().map(|file| format!("#include \"{file}\"\n")).collect();
    let defines =
        scanner::with_options(PathBuf::new(), options.into_iter().map(String::from)).defines;
    Request {
        defines,
        ..Request::new(folder.into(), Source::Inline { text, name: "list".into(), line: 1 })
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (folder, list, runs) = match &arguments[..] {
        [folder] => {
            prove_all(folder.into());
            return Ok(());
        }
        [folder, list] => (folder, list, false),
        [folder, list, run] if run == "--run" => (folder, list, true),
        _ => return Err("usage: FOLDER [LIST] [--run]".into()),
    };
    let (launcher, list) = (Launcher::new()?, std::fs::read_to_string(list)?);
    let (mut proved, mut program, mut accepted, mut count) = (Err(String::new()), None, 0, 0);
    for (name, rest) in
        list.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '))
    {
        if name == "file" {
            proved = Proved::new(request(folder, rest));
            program = proved
                .as_ref()
                .ok()
                .filter(|_| runs)
                .map(|proved| launcher.build(&proved.module))
                .transpose()?;
            continue;
        }
        let outcome = proved.as_ref().map_err(String::clone).and_then(|proved| {
            launcher
                .launch(&proved.module, proved.kernel(name)?, program.as_ref(), rest)
                .map_err(|error| error.to_string())
        });
        (accepted, count) = (accepted + usize::from(outcome.is_ok()), count + 1);
        outcome.unwrap_or_else(|message| println!("refused {}", first_line(&message)));
    }
    println!("{accepted} of {count} launches accepted");
    Ok(())
}
