//! All entries, side by side.

use crate::contender::{Entry, LENGTH, Objects, Outcome, timed};
use crate::{with_clhpp, with_native, with_ocl, with_opencl3};

pub const LIBRARIES: [&str; 5] = ["C", "clhpp", "opencl.hpp", "opencl3", "ocl"];

pub struct Field {
    pub objects: Objects,
    /// By operation, then by library. So the first of each operation is C.
    pub entries: Vec<Entry>,
    ocl_queue: ocl::Queue,
}

impl Field {
    pub fn new() -> Outcome<Self> {
        let objects = Objects::new()?;
        let (mut entries, ocl_queue) = with_ocl::entries(&objects)?;
        entries.extend(with_native::entries(&objects));
        entries.extend(with_clhpp::entries(&objects)?);
        entries.extend(with_opencl3::entries(&objects)?);
        let column = |entry: &Entry| LIBRARIES.iter().position(|&library| library == entry.library);
        entries.sort_by_key(|entry| (entry.operation as usize, column(entry)));
        Ok(Self { objects, entries, ocl_queue })
    }

    /// Waits for what `entry` has enqueued.
    pub fn drain(&self, entry: &Entry) -> Outcome {
        match entry.library {
            "ocl" => Ok(self.ocl_queue.finish()?),
            _ => Ok(self.objects.queue.finish()?),
        }
    }

    /// Checks that each launch on the shared buffers computes `2 * 1 + 3`.
    pub fn check_launches(&self) -> Outcome {
        let Objects { queue, out, .. } = &self.objects;
        let is_axpy = |entry: &&Entry| entry.operation.enqueues() && !entry.operation.is_safe();
        for entry in self.entries.iter().filter(is_axpy).filter(|entry| entry.library != "ocl") {
            out.fill(queue, .., 0.0)?;
            (entry.run)(1)?;
            if out.read_to_vec(queue)? != [5.0; LENGTH] {
                return Err(
                    format!("{} {} computed something else", entry.library, entry.variant).into()
                );
            }
        }
        Ok(())
    }
}

/// One entry's measurement.
pub struct Cell {
    pub operation: usize,
    pub library: String,
    pub variant: String,
    pub value: f64,
    pub note: String,
}

/// The value of C's plain way for the same operation.
pub fn baseline(cells: &[Cell], operation: usize) -> f64 {
    cells.iter().find(|cell| cell.operation == operation).map_or(f64::NAN, |cell| cell.value)
}

/// Prints C's values in `unit`, and the others' as multiples of them.
pub fn print_table(cells: &[Cell], unit: &str) {
    println!("| Operation | C, {unit} | {} |\n|{}", LIBRARIES[1..].join(" | "), "---|".repeat(6));
    for (operation, (_, title, _)) in timed() {
        let columns = LIBRARIES.map(|library| {
            let own =
                cells.iter().filter(|cell| cell.operation == operation && cell.library == library);
            let texts = own.map(|Cell { variant, value, note, .. }| {
                let label = if variant.is_empty() { String::new() } else { format!("{variant}: ") };
                match library {
                    "C" => format!("{label}{value:.0}{note}"),
                    _ => format!("{label}{:.2}{note}", value / baseline(cells, operation)),
                }
            });
            Some(texts.collect::<Vec<_>>().join("<br>"))
                .filter(|text| !text.is_empty())
                .unwrap_or("none".into())
        });
        println!("| {title} | {} |", columns.join(" | "));
    }
}
