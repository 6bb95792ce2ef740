//! An allocator that shows when a driver uses host memory after the program has freed it.
//!
//! A freed block is overwritten, so a late read gives wrong data. It is then kept for a while and
//! checked, so a late write ends the process. `child` makes glibc overwrite the driver's own blocks.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

const FREED: u8 = 0xDD;
const SLOTS: usize = 512;

/// The next slot to use, and the freed blocks by their exposed address.
type Quarantine = (usize, [Option<(usize, Layout)>; SLOTS]);
static QUARANTINE: Mutex<Quarantine> = Mutex::new((0, [None; SLOTS]));

/// The size of the blocks that Rust code has allocated and not freed.
pub static LIVE_BYTES: AtomicUsize = AtomicUsize::new(0);
static IS_CHECKING: AtomicBool = AtomicBool::new(true);

/// For a forked child, in which the quarantine may stay locked.
#[cfg(target_os = "linux")]
pub fn stop_checking() {
    IS_CHECKING.store(false, Relaxed);
}

pub struct Perturbing;

// SAFETY: every block comes from `System`, and goes back to it once, with its own layout.
unsafe impl GlobalAlloc for Perturbing {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.fetch_add(layout.size(), Relaxed);
        // SAFETY: the caller's guarantee is passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        LIVE_BYTES.fetch_sub(layout.size(), Relaxed);
        if !IS_CHECKING.load(Relaxed) {
            return;
        }
        // SAFETY: the block is allocated, and is now this allocator's.
        unsafe { block.write_bytes(FREED, layout.size()) };
        let mut quarantine = QUARANTINE.lock().unwrap_or_else(PoisonError::into_inner);
        let (next, slots) = &mut *quarantine;
        *next = (*next + 1) % SLOTS;
        if let Some((address, layout)) = slots[*next].replace((block.expose_provenance(), layout)) {
            // SAFETY: the block was in quarantine, and has just left it.
            unsafe {
                ensure_untouched(address, layout);
                System.dealloc(std::ptr::with_exposed_provenance_mut(address), layout);
            }
        }
    }
}

/// Checks the blocks that are still in quarantine.
pub fn check() {
    let quarantine = QUARANTINE.lock().unwrap_or_else(PoisonError::into_inner);
    for &(address, layout) in quarantine.1.iter().flatten() {
        // SAFETY: the lock keeps the block in quarantine.
        unsafe { ensure_untouched(address, layout) };
    }
}

/// # Safety
/// The block must still be allocated.
unsafe fn ensure_untouched(address: usize, layout: Layout) {
    let start = std::ptr::with_exposed_provenance(address);
    // SAFETY: the block is allocated, and was overwritten whole.
    let bytes: &[u8] = unsafe { std::slice::from_raw_parts(start, layout.size()) };
    // All bytes are equal if the block equals itself shifted by one. That is fast in a debug build.
    if bytes[0] != FREED || bytes[1..] != bytes[..bytes.len() - 1] {
        let _ = std::io::stderr().write_all(b"freed host memory was written\n");
        std::process::abort();
    }
}
