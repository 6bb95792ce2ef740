//! Works out what a launch must check for a kernel to stay in bounds. `README.md` says why that is
//! enough.
//!
//! The stages are `syntax`, `trace`, `bound` and `check`. Like the scanner, this module uses the
//! standard library alone, so that the tools in `tests/tools` can compile it as ordinary code.

mod bound;
mod check;
mod integer;
pub mod limits;
mod model;
mod syntax;
mod term;
mod trace;
mod types;

pub use check::{Check, Use};

use crate::scan::fault::{Cause, Fault, Result};
use crate::scan::files::Files;
use crate::scan::readings::Readings;
use crate::scan::words::Space;
use check::Draft;
use model::{Demand, Trace, Verb};
use syntax::Unit;

/// The check of each of `kernels`, or the message of a compile error.
pub fn prove(readings: &Readings, kernels: &[&str]) -> Vec<std::result::Result<Check, String>> {
    let files = &readings.files;
    let units: Result<Vec<Unit>> =
        readings.readings.iter().map(|reading| Unit::parse(reading, &files.symbols)).collect();
    let prove = |kernel: &&str| {
        units.as_ref().map_err(Fault::clone).and_then(|units| check(units, files, kernel)).map_err(|fault| {
            let reason = if let Cause::Other(reason) = &fault.cause { reason } else { "a declaration is not understood" };
            format!(
                "{}: cannot prove that kernel `{kernel}` is safe: {reason}\nadd a guard or rewrite this line, or give the \
                 kernel an `unsafe` launcher, in braces after the source:\n    unchecked {kernel};",
                files.describe(fault.place)
            )
        })
    };
    kernels.iter().map(prove).collect()
}

/// One check that covers every reading in which the kernel exists.
fn check(units: &[Unit], files: &Files, kernel: &str) -> Result<Check> {
    let (mut draft, mut check, mut traces) = (Draft::new(), Check::default(), Vec::new());
    let mut place = crate::scan::token::Place { file: 0, line: 0 };
    for unit in units {
        let name = files.symbols.find(kernel);
        let Some((name, function)) = name.and_then(|name| unit.functions.get_key_value(&name))
        else {
            continue;
        };
        let trace = trace::follow(unit, *name, function)?;
        place = function.result.place;
        if traces.contains(&trace) {
            continue;
        }
        if !traces.is_empty() && check.required_size != trace.required_size {
            return Err(Fault::new(place, "its `reqd_work_group_size` depends on the driver"));
        }
        if traces.first().is_some_and(|first: &Trace| first.parameters != trace.parameters) {
            return Err(Fault::new(place, "its parameters depend on the driver"));
        }
        bound::require_claims(&trace, &mut draft, |place| files.describe(place))?;
        check.uses.resize(check.uses.len().max(function.parameters.len()), Use::default());
        add_needs(&trace, &mut check);
        traces.push(trace);
    }
    if traces.is_empty() {
        return Err(Fault::new(place, "the source does not define it"));
    }
    draft
        .encode(&mut check)
        .ok_or_else(|| Fault::new(place, "the check of a launch would be too long"))?;
    Ok(check)
}

/// Adds what the kernel needs of its arguments and of the device.
fn add_needs(trace: &Trace, check: &mut Check) {
    check.required_size = trace.required_size;
    check.local_bytes = check.local_bytes.max(trace.local_bytes);
    check.private_bytes = check.private_bytes.max(trace.private_bytes);
    for (object, parameter) in
        trace.objects.iter().filter_map(|object| Some((object, object.parameter?)))
    {
        let used = &mut check.uses[parameter];
        used.name.clone_from(&object.name);
        used.is_constant |= object.space == Space::Constant;
        used.align = used.align.max(object.align);
    }
    for claim in &trace.claims {
        let (verb, object, align) = match claim.that {
            Demand::Access { verb, object, align, .. } => (verb, object, align),
            Demand::Uses(verb, object) => (verb, object, 1),
            _ => continue,
        };
        if let Some(used) =
            trace.objects[object].parameter.map(|parameter| &mut check.uses[parameter])
        {
            (used.reads, used.writes) =
                (used.reads || verb == Verb::Read, used.writes || verb == Verb::Write);
            used.align = used.align.max(align);
        }
    }
}
