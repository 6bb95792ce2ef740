//! `fuzz SECONDS SEED [PATH...]`: scans mutants of the sample kernels and of those under each `PATH`,
//! and proves and prints each as for a safe module.
//!
//! Stops at a panic, or at a scan that takes over five seconds, and prints the input.

use std::path::PathBuf;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use harness::Random;
use scanner::mutate::{mutant, seeds};

fn main() {
    let mut arguments = std::env::args().skip(1);
    let mut number = || {
        arguments
            .next()
            .and_then(|text| text.parse().ok())
            .expect("usage: fuzz SECONDS SEED [PATH...]")
    };
    let (duration, mut random) = (Duration::from_secs(number()), Random::new(number()));
    let seeds = seeds(arguments.map(PathBuf::from).chain([scanner::samples()]));
    let ((inputs, received), (outcomes, finished)) = (mpsc::channel::<String>(), mpsc::channel());
    std::thread::spawn(move || {
        for text in received {
            let start = Instant::now();
            let module = clhpp_front::scan(&scanner::inline(&text));
            let is_accepted = module.and_then(|module| scanner::compile_all(&module)).is_ok();
            outcomes.send((is_accepted, start.elapsed())).expect("the main thread");
        }
    });
    let (start, mut count, mut accepted, mut slowest) = (Instant::now(), 0, 0, Duration::ZERO);
    while start.elapsed() < duration {
        let text = mutant(&seeds, &mut random);
        inputs.send(text.clone()).expect("the scanning thread");
        let Ok((is_accepted, time)) = finished.recv_timeout(Duration::from_secs(5)) else {
            println!("{text}");
            eprintln!("the scanner panicked or hung on input {count}, printed above");
            std::process::exit(1);
        };
        (count, accepted, slowest) =
            (count + 1, accepted + u64::from(is_accepted), slowest.max(time));
    }
    println!(
        "{count} inputs from {} seeds, {accepted} accepted; no panic; slowest scan {slowest:.1?}",
        seeds.len()
    );
}
