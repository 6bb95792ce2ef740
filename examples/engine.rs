//! Streams a long signal through a device and sums its energy, with upload and compute overlapped.
//!
//! With a path as its argument, it also writes a trace there for Perfetto. A second argument sets
//! the number of samples in each of the 16 chunks.

#![forbid(unsafe_code)]

use clhpp::engine::{BufferPool, DeviceSelector, Pinned, ProgramCache, Trace};
use clhpp::info::device;
use clhpp::{Buffer, CommandQueue, Context, EnqueueArgs, Event, Local, Pending};
use clhpp::{QueueProperties, Version};
use std::collections::VecDeque;

clhpp::kernels! { safe mod energy = "examples/kernels/energy.cl"; }

const CHUNKS: usize = 16;
const GROUPS: usize = 256;

/// Noise that is the same on every run.
fn sample(index: usize) -> i16 {
    let mixed = (index as u32).wrapping_mul(0x9E37_79B9);
    ((mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B) >> 16) as i16
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let chunk_len = match std::env::args_os().nth(2).map(|text| text.to_string_lossy().parse()) {
        None => 1 << 20,
        Some(Ok(len @ 1..=0x100_0000)) => len,
        Some(_) => return Err("a chunk has from 1 to 16777216 samples".into()),
    };
    let device = DeviceSelector::new().min_version(Version::V1_2).min_memory(64 << 20).best()?;
    let context = Context::new(std::slice::from_ref(&device))?;
    let (kernels, outcome) = energy::Kernels::build_cached(&context, &ProgramCache::new(), "")?;
    eprintln!("device: {}\nprogram: {outcome:?}", device.get_info::<device::Name>()?);

    let new_queue = || CommandQueue::with_properties(&context, &device, QueueProperties::PROFILING);
    let (uploads, compute, trace) = (new_queue()?, new_queue()?, Trace::new());
    trace.add_queue("uploads", &uploads)?;
    trace.add_queue("compute", &compute)?;

    let pool = BufferPool::new(&context, 4 * chunk_len * size_of::<i16>())?;
    let sums = Buffer::<u64>::zeroed(&context, GROUPS)?;
    let group = 1 << device.get_info::<device::MaxWorkGroupSize>()?.min(64).ilog2();
    let mut in_flight: VecDeque<(Pending<Pinned<i16>>, Event)> = VecDeque::new();
    let mut expected = 0;

    for chunk in 0..CHUNKS {
        // The host fills one staging area while the device works on the other.
        let oldest = if in_flight.len() == 2 { in_flight.pop_front() } else { None };
        let mut staging = match oldest {
            Some((upload, summed)) => {
                summed.wait()?;
                upload.wait()?
            }
            None => Pinned::zeroed_on(&uploads, chunk_len)?,
        };
        for (slot, index) in staging.iter_mut().zip(chunk * chunk_len..) {
            *slot = sample(index);
            expected += u64::from(slot.unsigned_abs()).pow(2);
        }

        // It goes back to the pool by itself, once the upload and the kernel are over.
        let samples = pool.take_for(&[&uploads, &compute], chunk_len)?;
        let upload = samples.write_owned(&uploads, 0, staging)?;
        trace.record(&format!("upload {chunk}"), &upload.events()[0])?;
        uploads.flush()?;

        let range = EnqueueArgs::new(compute.after(&upload).with_event(), GROUPS * group);
        let (count, scratch) = (chunk_len as u32, Local::new(group));
        let summed = kernels.add_squares(range.local(group), &samples, count, &sums, scratch)?;
        trace.record(&format!("add squares {chunk}"), &summed)?;
        compute.flush()?;
        in_flight.push_back((upload, summed));
    }

    let total: u64 = sums.read_to_vec(&compute)?.iter().sum();
    if total != expected {
        return Err(format!("the device got {total}, and the CPU {expected}").into());
    }
    if let Some(path) = std::env::args_os().nth(1) {
        std::fs::write(&path, trace.to_json()?)
            .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    }
    println!("result: {} samples have the energy {total}", CHUNKS * chunk_len);
    Ok(())
}
