//! `fuzz-prover SECONDS SEED` mutates the listed cases and random kernels, and compiles the results. It
//! fails on a panic, and reports the slowest input.

use std::time::{Duration, Instant};

use harness::Random;
use safe_launches::cases;
use safe_launches::random::{Case, FIRST_BRANCHING_SEED};
use safe_launches::source::Source;

/// `text` with a few of its words replaced, doubled or dropped, so that much of it still parses.
fn respell(text: &str, other: &str, random: &mut Random) -> String {
    let split = |text: &'_ str| {
        Vec::from_iter(
            text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_').map(String::from),
        )
    };
    let (mut words, others) = (split(text), split(other));
    for _ in 0..random.range(1..4) {
        let (at, word) = (random.range(0..words.len()), random.pick(&others).clone());
        words[at] = match random.range(0..4) {
            0 => String::new(),
            1 => word + &words[at],
            // The same punctuation, after another word.
            _ => {
                word.trim_end_matches(|c: char| !c.is_alphanumeric()).to_owned()
                    + words[at].trim_start_matches(|c: char| c.is_alphanumeric() || c == '_')
            }
        };
    }
    words.concat()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, seconds, seed] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: SECONDS SEED".into());
    };
    let (end, mut random) =
        (Instant::now() + Duration::from_secs(seconds.parse()?), Random::new(seed.parse()?));
    let code =
        |case: &str| Vec::from_iter(case.lines().filter(|line| !line.starts_with("//"))).join("\n");
    let mut seeds: Vec<String> =
        (0..40).map(|_| Case::new(random.u64() % FIRST_BRANCHING_SEED).text).collect();
    for name in ["holes.cl", "idioms.cl", "shapes.cl", "traps.cl"] {
        let listed: Vec<String> = cases::read(&cases::file(name))?;
        // That one is slow on purpose.
        seeds.extend(listed.iter().filter(|case| !case.contains("TWICE(m")).map(|case| code(case)));
    }
    let (mut count, mut compiled, mut slowest) = (0, 0, Duration::ZERO);
    while Instant::now() < end {
        let (one, other) = (random.pick(&seeds).clone(), random.pick(&seeds).clone());
        let text = match random.one_in(8) {
            true => scanner::mutate::mutant(&[one.into_bytes(), other.into_bytes()], &mut random),
            false => respell(&one, &other, &mut random),
        };
        let start = Instant::now();
        let outcome = std::panic::catch_unwind(|| Source::new(&text).compile().is_ok());
        compiled += usize::from(outcome.map_err(|_| format!("a panic on:\n{text}"))?);
        (count, slowest) = (count + 1, slowest.max(start.elapsed()));
    }
    println!("{count} inputs, of which {compiled} compiled; the slowest took {slowest:.2?}");
    Ok(())
}
