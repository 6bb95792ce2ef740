//! Counting a thread's allocations.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local!(static COUNT: Cell<u64> = const { Cell::new(0) });

/// The system's allocator, counting each thread's allocations and reallocations. A driver's are not counted.
///
/// ```standalone_crate
/// #[global_allocator]
/// static ALLOCATOR: harness::CountingAllocator = harness::CountingAllocator;
///
/// let (count, text) = harness::count_allocations(|| String::from("one"));
/// assert_eq!((count, text.len()), (1, 3));
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct CountingAllocator;

// SAFETY: every request goes to `System` unchanged; the provided methods are built on these two.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        COUNT.set(COUNT.get() + 1);
        // SAFETY: the caller meets the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the block came from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// Runs `work`, and gives the number of allocations that it made on this thread, with its result.
///
/// Panics unless [`CountingAllocator`] is the global allocator.
pub fn count_allocations<T>(work: impl FnOnce() -> T) -> (u64, T) {
    let before_probe = COUNT.get();
    drop(std::hint::black_box(Box::new(0u8)));
    let start = COUNT.get();
    assert!(start > before_probe, "CountingAllocator is not the #[global_allocator]");
    let result = work();
    (COUNT.get() - start, result)
}
