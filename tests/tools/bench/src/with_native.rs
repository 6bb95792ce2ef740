//! C and `opencl.hpp`, whose loops are in native/.

use crate::contender::{COMPARED, Entry, OPERATIONS, Objects, Operation, RawObjects};

unsafe extern "C" {
    fn plain_prepare(objects: &RawObjects);
    fn plain_run(objects: &RawObjects, operation: Operation, count: usize);
    fn plain_name_in_two_calls(objects: &RawObjects, count: usize);
    fn hpp_prepare(objects: &RawObjects);
    fn hpp_run(operation: Operation, count: usize);
    fn hpp_functor(count: usize);
}

fn entry(
    library: &'static str,
    variant: &'static str,
    operation: Operation,
    run: impl Fn(usize) + 'static,
) -> Entry {
    let run = move |count| {
        run(count);
        Ok(())
    };
    Entry { library, variant, operation, run: Box::new(run) }
}

pub fn entries(objects: &Objects) -> Vec<Entry> {
    let raw = Box::leak(Box::new(objects.clone())).raw();
    let mut entries = Vec::new();
    // SAFETY: the handles are leaked, so they stay alive, and both sides are prepared before they run.
    unsafe {
        plain_prepare(&raw);
        hpp_prepare(&raw);
        for &(operation, ..) in OPERATIONS {
            entries.push(entry("C", "", operation, move |count| plain_run(&raw, operation, count)));
        }
        for &(operation, ..) in COMPARED {
            entries
                .push(entry("opencl.hpp", "", operation, move |count| hpp_run(operation, count)));
        }
        entries.extend([
            entry("C", "two calls", Operation::Name, move |count| {
                plain_name_in_two_calls(&raw, count)
            }),
            // The same code as "C": how far the two differ is the noise.
            entry("C", "again", Operation::Launch, move |count| {
                plain_run(&raw, Operation::Launch, count)
            }),
            entry("opencl.hpp", "KernelFunctor", Operation::LaunchEvent, |count| {
                hpp_functor(count)
            }),
        ]);
    }
    entries
}
