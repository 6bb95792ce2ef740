//! Times on the default device.

use crate::contender::{Outcome, timed};
use crate::field::{Cell, Field, print_table};
use clhpp::info::device;
use std::time::{Duration, Instant};

/// Operations in one timing. It ends when the queue has drained.
const BATCH: usize = 200;
const TIME_PER_OPERATION: Duration = Duration::from_secs(4);

/// The contenders take turns, in an order that changes, because a driver's speed drifts.
pub fn measure() -> Outcome {
    let field = Field::new()?;
    field.check_launches()?;
    let (mut cells, mut seed) = (Vec::new(), 1_u64);
    for (index, &(operation, ..)) in timed() {
        let entries: Vec<_> =
            field.entries.iter().filter(|entry| entry.operation == operation).collect();
        let mut samples = vec![Vec::new(); entries.len()];
        let (mut order, began): (Vec<_>, _) = ((0..entries.len()).collect(), Instant::now());
        while began.elapsed() < TIME_PER_OPERATION {
            for last in 1..order.len() {
                seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                order.swap(last, (seed >> 33) as usize % (last + 1));
            }
            for &turn in &order {
                let start = Instant::now();
                (entries[turn].run)(BATCH)?;
                if operation.enqueues() {
                    field.drain(entries[turn])?;
                }
                samples[turn].push(start.elapsed());
            }
        }
        cells.extend(entries.iter().zip(samples).map(|(entry, mut samples)| {
            samples.sort();
            let value = samples[samples.len() / 2].as_nanos() as f64 / BATCH as f64;
            Cell {
                operation: index,
                library: entry.library.into(),
                variant: entry.variant.into(),
                value,
                note: String::new(),
            }
        }));
    }
    let device = &field.objects.device;
    let (name, driver) =
        (device.get_info::<device::Name>()?, device.get_info::<device::DriverVersion>()?);
    println!("Median times against C on {name}, driver {driver}:\n");
    print_table(&cells, "ns");
    Ok(())
}
