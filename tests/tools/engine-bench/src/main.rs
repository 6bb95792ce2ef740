//! Pinned memory, the buffer pool and the program cache beside plain C, on the default device.
//!
//! `cargo run --release -p engine-bench` prints a Markdown table. With `-- constructors` it measures
//! making and reading buffers, with `-- staging` transfers through `Staging`, and with `-- threads`
//! threads on their own objects. The binary needs only `libOpenCL.so.1` and a folder for temporary files.

mod constructors;
mod plain;
mod race;
mod staging;
mod threads;

use clhpp::engine::{BufferPool, CacheOutcome, Pinned, ProgramCache};
use clhpp::info::{device, program};
use clhpp::{Buffer, CommandQueue, Context, Device, EnqueueArgs, Kernel, KernelFunctor, Program};
use plain::*;
use race::{Outcome, race, sure};
use std::ffi::CString;
use std::time::{SystemTime, UNIX_EPOCH};

const TRANSFER: usize = 64 << 20;
const SCRATCH: usize = 16 << 20;
const ITEMS: usize = 1024;
const SOURCE: &str = "kernel void touch(global uint *x) { x[get_global_id(0)] = 7; }";

fn main() -> Outcome {
    let (device, context) = (Device::get_default()?, Context::get_default()?);
    let queue = CommandQueue::get_default()?;
    let driver = device.get_info::<device::DriverVersion>()?;
    println!("{}, driver {driver}\n", device.get_info::<device::Name>()?);
    match std::env::args().nth(1).as_deref() {
        None => {
            println!("{}", race::HEADER);
            transfers(context, queue)?;
            launches(context, queue)?;
            builds(context, device)
        }
        Some("constructors") => constructors::measure(context, queue),
        Some("staging") => {
            staging::measure(context, queue, &Vec::from_iter(std::env::args().skip(2)))
        }
        Some("threads") => threads::measure(context, device),
        Some(_) => {
            Err("usage: engine-bench [constructors | staging [COUNTxKIB...] | threads]".into())
        }
    }
}

fn transfers(context: &Context, queue: &CommandQueue) -> Outcome {
    let buffer = Buffer::<u8>::zeroed(context, TRANSFER)?;
    let mut unpinned = vec![1; TRANSFER];
    let mut pinned = Pinned::from_slice_on(queue, &unpinned)?;
    let mut owned = Some(Pinned::from_slice_on(queue, &unpinned)?);
    // SAFETY: both objects are alive.
    let c_host = unsafe { c_pinned(context.as_raw(), queue.as_raw(), TRANSFER) };
    for (task, upload) in [("Upload 64 MiB", true), ("Download 64 MiB", false)] {
        let in_c = |host| {
            // SAFETY: both hosts that are passed have the buffer's size, and the call blocks.
            unsafe { c_transfer(queue.as_raw(), buffer.as_raw(), host, TRANSFER, upload) };
            Ok(())
        };
        let mut blocking = || match upload {
            true => Ok(buffer.write(queue, 0, &pinned)?),
            false => Ok(buffer.read(queue, 0, &mut pinned)?),
        };
        let mut owning = || {
            let host = owned.take().ok_or("the memory was lost")?;
            let pending = match upload {
                true => buffer.write_owned(queue, 0, host),
                false => buffer.read_owned(queue, 0, host),
            };
            owned = Some(pending?.wait()?);
            Ok(())
        };
        let contenders: &mut [race::Contender] = &mut [
            ("C, pinned", &mut || in_c(c_host)),
            ("`Pinned`, blocking", &mut blocking),
            ("`Pinned`, owned and waited for", &mut owning),
            ("C, plain allocation", &mut || in_c(unpinned.as_mut_ptr())),
        ];
        race(task, 2, ("GB/s", |seconds| TRANSFER as f64 / seconds / 1e9), contenders)?;
    }
    Ok(())
}

fn launches(context: &Context, queue: &CommandQueue) -> Outcome {
    let program = Program::from_source(context, SOURCE)?;
    program.build("")?;
    let touch = KernelFunctor::<(Buffer<u32>,)>::new(&program, "touch")?;
    let launch = |buffer: Buffer<u32>| {
        // SAFETY: the buffer has more elements than there are work-items.
        unsafe { touch.call(EnqueueArgs::new(queue, ITEMS), (&buffer,)) }?;
        Ok(queue.finish()?)
    };
    let (pool, len) = (BufferPool::new(context, 8 * SCRATCH)?, SCRATCH / size_of::<u32>());
    let fenced = BufferPool::new(context, 8 * SCRATCH)?;
    let idle = CommandQueue::new(context, Device::get_default()?)?;
    let c_kernel = Kernel::new(&program, "touch")?;
    let [c_context, c_queue, kernel] = [context.as_raw(), queue.as_raw(), c_kernel.as_raw()];
    // SAFETY: the objects are alive, each buffer has more elements than there are work-items, and
    // the host reads none of them.
    unsafe {
        let kept = c_buffer(c_context, SCRATCH);
        let contenders: &mut [race::Contender] = &mut [
            ("C, fresh", &mut sure(|| c_launch_fresh(c_context, c_queue, kernel, SCRATCH, ITEMS))),
            ("`Buffer::uninit`, fresh", &mut || launch(Buffer::uninit(context, len)?)),
            ("C, reused", &mut sure(|| c_launch(c_queue, kernel, kept, ITEMS))),
            ("`BufferPool`", &mut || launch(pool.take(queue, len)?)),
            ("`BufferPool`, for two queues", &mut || {
                launch(fenced.take_for(&[queue, &idle], len)?)
            }),
        ];
        race("Launch and finish, 16 MiB buffer", 50, ("µs", |seconds| seconds * 1e6), contenders)?;
    }
    let reused = pool.take::<u32>(queue, len)?.read_to_vec(queue)?;
    assert_eq!(reused[ITEMS - 1..=ITEMS], [7, 0], "the pool's buffer holds what the kernel wrote");
    Ok(())
}

fn builds(context: &Context, device: &Device) -> Outcome {
    let folder = tempfile::tempdir()?;
    let cache = ProgramCache::in_folder(folder.path());
    // Drivers have caches of their own, which only code that they have never seen gets past.
    let unseen = || {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros();
        SOURCE.replace('7', &format!("{}u", now as u32))
    };
    let cached = |source: &str, expected: CacheOutcome| {
        let (program, outcome) = cache.build_with_outcome(context, source, "")?;
        assert_eq!(outcome, expected);
        Ok(Kernel::new(&program, "touch").map(drop)?)
    };
    // SAFETY: it is only given programs that C has just made, with their one reference.
    let adopt = |raw| Ok(Kernel::new(&unsafe { Program::from_raw(raw) }?, "touch").map(drop)?);
    let (c_context, c_device) = (context.as_raw(), device.as_raw());
    // SAFETY: the context is alive, and the text has this length.
    let from_source = |s: &str| adopt(unsafe { c_build_source(c_context, s.as_ptr(), s.len()) });

    let contenders: &mut [race::Contender] = &mut [
        ("C, from source", &mut || from_source(&unseen())),
        ("`ProgramCache`, built and stored", &mut || cached(&unseen(), CacheOutcome::Stored)),
    ];
    race("Build a new program", 1, ("ms", |seconds| seconds * 1e3), contenders)?;

    let binary = &cache.build(context, SOURCE, "")?.get_info::<program::Binaries>()?[0];
    let (path, size) = (folder.path().join("plain.bin"), binary.len());
    std::fs::write(&path, binary)?;
    let path = CString::new(path.into_os_string().into_encoded_bytes())?;
    // SAFETY: the memory and the file hold the whole of a binary for this device.
    let (mut from_file, mut from_memory) = unsafe {
        (
            || adopt(c_build_file(c_context, c_device, path.as_ptr(), size)),
            || adopt(c_build_binary(c_context, c_device, binary.as_ptr(), size)),
        )
    };
    let contenders: &mut [race::Contender] = &mut [
        ("C, binary from a file", &mut from_file),
        ("C, binary in memory", &mut from_memory),
        ("`ProgramCache`, loaded", &mut || cached(SOURCE, CacheOutcome::Loaded)),
        ("C, from source, with the driver's cache", &mut || from_source(SOURCE)),
    ];
    race("Build a known program", 3, ("µs", |seconds| seconds * 1e6), contenders)
}
