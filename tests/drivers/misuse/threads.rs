//! Handles that threads share.

use super::case::cases;
use crate::rig::{RGBA8, Rig};
use clhpp::info::{BuildInfo, ProgramInfo, kernel, work_group};
use clhpp::*;

const SOURCE: &str = "kernel void k(global int *x) { *x = N; }";

/// Runs `work` on four threads, each with its number.
fn together(work: impl Fn(u32) -> Result<()> + Sync) -> Result<()> {
    std::thread::scope(|scope| {
        let work = &work;
        let threads = [0, 1, 2, 3].map(|number| scope.spawn(move || work(number)));
        threads.into_iter().try_for_each(|thread| thread.join().unwrap())
    })
}

/// Repeats `disturb` for as long as `work` runs.
fn disturbed(work: impl FnOnce() -> Result<()> + Send, disturb: impl Fn()) -> Result<()> {
    std::thread::scope(|scope| {
        let worker = scope.spawn(work);
        while !worker.is_finished() {
            disturb();
            std::thread::sleep(std::time::Duration::from_micros(100));
        }
        worker.join().unwrap()
    })
}

fn rebuild(program: &Program) -> Result<()> {
    for options in ["-DN=1", "-DN=2", "-DN=3", ""] {
        assert_eq!(program.build(options).is_ok(), !options.is_empty());
    }
    Ok(())
}

fn churn(rig: &Rig, queue: &CommandQueue, shared: &Buffer<u32>, number: u32) -> Result<()> {
    for _ in 0..100 {
        let own = Buffer::builder(&rig.context).owning(vec![number; 64])?;
        let copied = own.copy_to(queue.with_event(), .., shared, 64 * number as usize)?;
        copied.on_complete(drop)?;
        own.sub_buffer(..8, MemFlags::empty())?.read_to_vec(queue)?;
        assert_eq!(own.read_to_vec(queue.after(&copied))?, [number; 64]);
    }
    Ok(())
}

cases! { |rig|
    builds_against_queries => {
        let program = Program::from_source(&rig.context, SOURCE)?;
        disturbed(|| rebuild(&program), || {
            ProgramInfo::ALL.iter().for_each(|&info| drop(program.query(info)));
            BuildInfo::ALL.iter().for_each(|&info| drop(program.query_build(&rig.device, info)));
        })?
    };
    builds_against_numbers => {
        let program = Program::from_source(&rig.context, SOURCE)?;
        disturbed(|| rebuild(&program), || {
            drop(program.query(ProgramInfo::NumKernels));
            drop(program.query_build(&rig.device, BuildInfo::Status));
            drop(program.query_build(&rig.device, BuildInfo::BinaryType));
            drop(program.query_build(&rig.device, BuildInfo::GlobalVariableTotalSize));
        })?
    };
    builds_against_kernels => {
        let program = rig.build(SOURCE, "-DN=0")?;
        together(|number| {
            for _ in 0..3 {
                drop(program.build(&format!("-DN={number}")));
                for kernel in Kernel::all(&program).unwrap_or_default() {
                    assert_eq!(kernel.get_info::<kernel::FunctionName>()?, "k");
                    kernel.get_work_group_info::<work_group::WorkGroupSize>(&rig.device)?;
                }
            }
            Ok(())
        })?
    };
    builds_against_unloading => {
        let (program, platform) = (Program::from_source(&rig.context, SOURCE)?, Platform::get_default()?);
        disturbed(|| rebuild(&program), || drop(platform.unload_compiler()))?
    };
    builds_in_contexts_that_come_and_go => together(|number| {
        Kernel::new(&Rig::on(&rig.device)?.build(SOURCE, &format!("-DN={number}"))?, "k").map(drop)
    })?;
    contexts_that_come_and_go => together(|_| {
        (0..20).try_for_each(|_| Rig::on(&rig.device).and_then(|own| own.counting(1)?.fill(&own.queue, .., 1)))
    })?;
    one_queue_for_all => {
        let shared = rig.counting(256)?;
        together(|number| churn(rig, &rig.queue, &shared, number))?
    };
    one_buffer_on_many_queues => {
        let shared = rig.counting(256)?;
        together(|number| churn(rig, &CommandQueue::new(&rig.context, &rig.device)?, &shared, number))?
    };
    one_image_on_many_queues => {
        let image = Image2D::zeroed(&rig.context, RGBA8, [8, 8])?;
        together(|number| {
            let queue = CommandQueue::new(&rig.context, &rig.device)?;
            (0..100).try_for_each(|_| {
                image.fill(&queue, image.whole(), [number; 4])?;
                image.read(&queue, image.whole(), &mut [0_u32; 64])
            })
        })?
    };
}
