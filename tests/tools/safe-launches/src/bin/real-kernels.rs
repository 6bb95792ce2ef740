//! `real-kernels FOLDER LIST` runs the launches in a [list] on the default device,
//! between margins, and shows each one that does not run to its end. The list's files are under `FOLDER`.

use safe_launches::launch::Launch;
use safe_launches::runner::{Outcome, Runner};
use safe_launches::{Result, list};

fn main() -> Result<()> {
    let [_, folder, list] = &std::env::args().collect::<Vec<String>>()[..] else {
        return Err("usage: FOLDER LIST".into());
    };
    let (mut runner, list) = (Runner::new()?, std::fs::read_to_string(list)?);
    let (mut ran, mut count): (usize, usize) = (0, 0);
    for entry in list::entries(&list)? {
        count += entry.launches.len();
        let source = entry.read(folder.as_ref())?;
        let (module, program) = match source.scan().and_then(|it| Ok((it, runner.build(&source)?)))
        {
            Ok(both) => both,
            Err(error) => {
                println!("{} does not compile: {error}", entry.files);
                continue;
            }
        };
        for (name, text) in entry.launches {
            let launch = Launch::parse(&module, name, text);
            match launch.and_then(|launch| runner.run(&program.kernel(name)?, &launch)) {
                Ok(Outcome::Ran(_)) => ran += 1,
                Ok(Outcome::Refused(message)) => println!("refused: {message}"),
                Ok(Outcome::Faulted(message)) => println!("fault: {message}"),
                Err(error) => println!("`{name}` failed: {error}"),
            }
        }
    }
    println!("{ran} of {count} launches ran to their end");
    Ok(())
}
