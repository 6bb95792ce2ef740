//! The safe ways to make and read a buffer. Each new one is used once and dropped.

use crate::plain::*;
use crate::race::{Contender, HEADER, Outcome, race, sure};
use clhpp::info::device;
use clhpp::{Buffer, CommandQueue, Context, Device};
use std::ptr::null;

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

pub fn measure(context: &Context, queue: &CommandQueue) -> Outcome {
    let largest = Device::get_default()?.get_info::<device::MaxMemAllocSize>()?;
    let (c_context, c_queue) = (context.as_raw(), queue.as_raw());
    let used = |buffer: Buffer<u8>| Ok(buffer.read(queue, 0, &mut [0; 4])?);
    let time = |task: &str, size: usize, contenders: &mut [Contender]| {
        let size =
            if size < MIB { format!("{} KiB", size / KIB) } else { format!("{} MiB", size / MIB) };
        race(&format!("{task}, {size}"), 1, ("ms", |seconds| seconds * 1e3), contenders)
    };
    println!("{HEADER}");
    // SAFETY: the objects are alive, and each host has the size that is passed.
    unsafe {
        for size in [4 * KIB, 512 * KIB, MIB, 16 * MIB, 2048 * MIB] {
            let contenders: &mut [Contender] = &mut [
                ("C, create and fill", &mut sure(|| c_create_and_fill(c_context, c_queue, size))),
                ("`Buffer::zeroed`", &mut || used(Buffer::zeroed(context, size)?)),
                (
                    "C, `COPY_HOST_PTR`",
                    &mut sure(|| c_create_as_copy(c_context, c_queue, null(), size)),
                ),
            ];
            // A copy of gigabytes would leave the others a handful of turns.
            let racing = if size > 16 * MIB { 2 } else { 3 };
            if size as u64 <= largest {
                time("Zeros", size, &mut contenders[..racing])?;
            }
        }
        for size in [512 * KIB, MIB, 64 * MIB] {
            let data = vec![1; size];
            let host = data.as_ptr();
            let contenders: &mut [Contender] = &mut [
                (
                    "C, create and write",
                    &mut sure(|| c_create_and_write(c_context, c_queue, host, size)),
                ),
                ("`Buffer::from_slice`", &mut || used(Buffer::from_slice(context, &data)?)),
                (
                    "C, `COPY_HOST_PTR`",
                    &mut sure(|| c_create_as_copy(c_context, c_queue, host, size)),
                ),
            ];
            time("A copy", size, contenders)?;
        }
        for size in [16 * MIB, 64 * MIB] {
            let mut kept = vec![1_u8; size];
            let buffer = Buffer::from_slice(context, &kept)?;
            let contenders: &mut [Contender] = &mut [
                (
                    "C, into fresh memory",
                    &mut sure(|| c_read_fresh(c_queue, buffer.as_raw(), size)),
                ),
                ("`read_to_vec`", &mut || Ok(buffer.read_to_vec(queue).map(drop)?)),
                ("`read`, into a kept slice", &mut || Ok(buffer.read(queue, 0, &mut kept)?)),
            ];
            time("A read", size, contenders)?;
        }
    }
    Ok(())
}
