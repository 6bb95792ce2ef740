//! Lean mode: entry points for counting instructions, with no lock, record or allocation once they are warm.
//!
//! The first call of each kind goes to the full driver, and its result is remembered in the words behind the handle.
//! So a benchmark should run each operation once before it counts. Then:
//!
//! - platform, device, context, queue, memory, kernel and event queries repeat their first answer;
//! - retains, releases, `clWaitForEvents` and `clSetKernelArg` only count, and nothing is ever freed;
//! - `clCreateBuffer` without a host pointer returns the context's latest such buffer, if flags and size are the same;
//! - a launch, a fill or a copy of a buffer does nothing, and hands out one completed event per queue;
//! - `clEnqueueReadBuffer` checks bounds and copies.
//!
//! Each is padded to about 60 instructions, the cost of the driver on which the benchmark's targets were set. The call
//! counter is exact for one thread only.

use crate::api::{buffer, context, device, event, kernel, queue};
use crate::call::{CALLS, lock};
use crate::entry::prelude::*;
use crate::raw;
use std::sync::atomic::{AtomicUsize, Ordering::*};

/// The words behind a handle.
#[repr(C)]
struct Slot {
    dispatch: usize,
    /// A context's latest buffer with its flags and size, a queue's event, or a buffer's address and size.
    notes: [AtomicUsize; 3],
    /// The address of a [`Memo`], by the low bits of the query's id.
    memos: [AtomicUsize; 128],
}

pub const SPARE_WORDS: usize = size_of::<Slot>() / size_of::<usize>() - 1;

struct Memo {
    id: u32,
    bytes: Vec<u8>,
}

fn slot(handle: usize) -> &'static Slot {
    // SAFETY: in lean mode every handle points to `SPARE_WORDS` more words, zeroed at first and never freed.
    unsafe { &*(handle as *const Slot) }
}

#[inline(always)]
fn count<const PADDING: usize>() {
    CALLS.store(CALLS.load(Relaxed) + 1, Relaxed);
    // SAFETY: `nop` does nothing.
    unsafe {
        std::arch::asm!(".rept {}", "nop", ".endr", const PADDING, options(nomem, nostack, preserves_flags))
    }
}

extern "system" fn only_count() -> i32 {
    count::<55>();
    0
}

type Getter = fn(usize, u32, usize, Out<u8>, Out<usize>) -> i32;

#[inline(always)]
fn recall(
    handle: usize,
    id: u32,
    room: usize,
    value: Out<u8>,
    size: Out<usize>,
    full: Getter,
) -> i32 {
    // SAFETY: the word is null, or points to a leaked memo that `learn` published.
    let memo =
        unsafe { (slot(handle).memos[id as usize % 128].load(Acquire) as *const Memo).as_ref() };
    let Some(memo) = memo.filter(|memo| memo.id == id) else {
        return learn(handle, id, room, value, size, full);
    };
    count::<10>();
    if !value.is_null() && room < memo.bytes.len() {
        return INVALID_VALUE;
    }
    size.set(memo.bytes.len());
    value.set_all(&memo.bytes);
    0
}

#[cold]
#[inline(never)]
fn learn(
    handle: usize,
    id: u32,
    room: usize,
    value: Out<u8>,
    size: Out<usize>,
    full: Getter,
) -> i32 {
    let mut len = 0;
    let status = full(handle, id, room, value, Out(&raw mut len));
    if status == 0 {
        size.set(len);
        let word = &slot(handle).memos[id as usize % 128];
        if let (0, Some(bytes)) = (word.load(Relaxed), In::at(value.0 as usize).list(len).0) {
            word.store(Box::into_raw(Box::new(Memo { id, bytes })) as usize, Release);
        }
    }
    status
}

extern "system" fn create_buffer(
    context: usize,
    flags: u64,
    size: usize,
    host: usize,
    status: Out<i32>,
) -> usize {
    let notes = &slot(context).notes;
    let [latest, latest_flags, latest_size] = notes.each_ref().map(|note| note.load(Relaxed));
    if latest != 0 && host == 0 && (latest_flags, latest_size) == (flags as usize, size) {
        count::<36>();
        status.set(0);
        return latest;
    }
    create_first_buffer(context, flags, size, host, status)
}

#[cold]
#[inline(never)]
fn create_first_buffer(
    context: usize,
    flags: u64,
    size: usize,
    host: usize,
    status: Out<i32>,
) -> usize {
    let made = buffer::clCreateBuffer::<0>(Context(context), flags, size, Address(host), status);
    if made != 0 {
        slot(made).notes[0].store(buffer::bytes(&lock(), made).address, Relaxed);
        slot(made).notes[1].store(size, Relaxed);
    }
    if host == 0 {
        slot(context)
            .notes
            .iter()
            .zip([made, flags as usize, size])
            .for_each(|(note, value)| note.store(value, Relaxed));
    }
    made
}

#[inline(always)]
fn hand_out_event(queue: usize, event: Out<usize>) {
    #[cold]
    #[inline(never)]
    fn first_event(queue: usize) -> usize {
        let mut d = lock();
        let context = d[queue].context;
        d.current.platform = Some(d[queue].platform);
        let event = d.new_event(context, queue, 0x11F0, crate::schedule::COMPLETE);
        slot(queue).notes[0].store(event, Relaxed);
        event
    }
    if !event.is_null() {
        let known = slot(queue).notes[0].load(Relaxed);
        event.set(if known == 0 { first_event(queue) } else { known });
    }
}

type Unused = usize;

extern "system" fn launch(
    queue: usize,
    _: Unused,
    _: Unused,
    _: Unused,
    _: Unused,
    _: Unused,
    _: Unused,
    _: Unused,
    event: Out<usize>,
) -> i32 {
    count::<46>();
    hand_out_event(queue, event);
    0
}

extern "system" fn read_buffer(
    queue: Queue,
    mem: Mem,
    blocking: u32,
    offset: usize,
    size: usize,
    to: Address,
    waits: u32,
    list: In<Event>,
    event: Out<usize>,
) -> i32 {
    let [address, len, _] = slot(mem.0).notes.each_ref().map(|note| note.load(Relaxed));
    if offset.checked_add(size).is_none_or(|end| end > len) || to.0 == 0 {
        return buffer::clEnqueueReadBuffer::<0>(
            queue, mem, blocking, offset, size, to, waits, list, event,
        );
    }
    count::<8>();
    raw::copy(address + offset, to.0, size);
    hand_out_event(queue.0, event);
    0
}

/// The lean form of a function of the dispatch table, if it has one.
pub fn replacement(name: &str) -> Option<usize> {
    macro_rules! getter {
        ($full:path, $kind:ident) => {{
            extern "system" fn getter(
                handle: usize,
                id: u32,
                room: usize,
                value: Out<u8>,
                size: Out<usize>,
            ) -> i32 {
                recall(handle, id, room, value, size, |handle, id, room, value, size| {
                    $full($kind(handle), id, room, value, size)
                })
            }
            getter as *const ()
        }};
    }
    let function = match name {
        "clGetPlatformInfo" => getter!(device::clGetPlatformInfo::<0>, Platform),
        "clGetDeviceInfo" => getter!(device::clGetDeviceInfo::<0>, Device),
        "clGetContextInfo" => getter!(context::clGetContextInfo::<0>, Context),
        "clGetCommandQueueInfo" => getter!(queue::clGetCommandQueueInfo::<0>, Queue),
        "clGetMemObjectInfo" => getter!(buffer::clGetMemObjectInfo::<0>, Mem),
        "clGetKernelInfo" => getter!(kernel::clGetKernelInfo::<0>, Kernel),
        "clGetEventInfo" => getter!(event::clGetEventInfo::<0>, Event),
        "clCreateBuffer" => create_buffer as *const (),
        // Each has nine parameters, from the queue to the event.
        "clEnqueueNDRangeKernel" | "clEnqueueFillBuffer" | "clEnqueueCopyBuffer" => {
            launch as *const ()
        }
        "clEnqueueReadBuffer" => read_buffer as *const (),
        _ if name == "clSetKernelArg"
            || name == "clWaitForEvents"
            || name.starts_with("clRetain")
            || name.starts_with("clRelease") =>
        {
            only_count as *const ()
        }
        _ => return None,
    };
    Some(function as usize)
}
