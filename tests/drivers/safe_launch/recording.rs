//! Safe launches in command buffers.

use clhpp::ext::command_buffer::Recorder;
use clhpp::{Buffer, EnqueueArgs, Result, Target};

use super::faults::Scene;
use crate::rig::*;

clhpp::kernels! {
    safe mod steps = inline "
        kernel void add(global uint *x, global const uint *y, uint n) {
            if (get_global_id(0) < n) x[get_global_id(0)] += y[get_global_id(0)];
        }
        kernel void idle() {}" { unchecked idle; }
}

/// One function serves for running and for recording.
fn add_fives<Q: Target + Copy>(
    queue: Q,
    kernels: &steps::Kernels,
    x: &Buffer<u32>,
    y: Buffer<u32>,
) -> Result<()> {
    y.fill(queue, .., 5)?;
    kernels.add(EnqueueArgs::new(queue, 8), x, &y, x.len() as u32).map(drop)
}

#[test]
fn a_recording_keeps_its_arguments_and_replays_from_safe_code() -> Result<()> {
    let rig = Rig::new()?;
    let Some(recorder) = supported(Recorder::new(&rig.queue)) else { return Ok(()) };
    let (kernels, x) = (steps::Kernels::build(&rig.context)?, rig.counting(3)?);
    add_fives(&rig.queue, &kernels, &x, rig.counting(3)?)?;
    add_fives(&recorder, &kernels, &x, rig.counting(3)?)?;
    refused(kernels.add(EnqueueArgs::new(&recorder, 4), &x, &x, 4), "has 3 elements");
    let (commands, other) = (recorder.finalize()?, rig.another_queue());
    drop(kernels);
    assert_eq!(x.read_to_vec(&rig.queue)?, [5, 6, 7]);
    for queue in [&rig.queue, &rig.queue, &other, &rig.queue] {
        commands.replay(queue)?;
    }
    drop(commands);
    assert_eq!(x.read_to_vec(&rig.queue)?, [25, 26, 27]);
    Ok(())
}

#[cfg(feature = "engine")]
#[test]
fn a_pool_does_not_lend_what_a_recording_uses() -> Result<()> {
    let rig = Rig::new()?;
    let Some(recorder) = supported(Recorder::new(&rig.queue)) else { return Ok(()) };
    let (kernels, x) = (steps::Kernels::build(&rig.context)?, rig.counting(3)?);
    let pool = clhpp::engine::BufferPool::new(&rig.context, 1024)?;
    let y = pool.take::<u32>(&rig.queue, 3)?;
    y.fill(&rig.queue, .., 1)?;
    kernels.add(EnqueueArgs::new(&recorder, 3), &x, &y, 3)?;
    drop(y);
    let commands = recorder.finalize()?;
    rig.queue.finish()?;
    pool.take::<u32>(&rig.queue, 3)?.fill(&rig.queue, .., 100)?;
    commands.replay(&rig.queue)?;
    assert_eq!(x.read_to_vec(&rig.queue)?, [1, 2, 3]);
    Ok(())
}

#[test]
fn each_run_reports_its_own_fault() -> Result<()> {
    let scene = Scene::new()?;
    let (queue, at) = (&scene.rig.queue, Buffer::<i32>::zeroed(&scene.rig.context, 2)?);
    let Some(recorder) = supported(Recorder::new(queue)) else { return Ok(()) };
    scene.scatter(&recorder, &at)?;
    let commands = recorder.finalize()?;
    for _ in 0..2 {
        scene.bad.copy_to(queue, .., &at, 0)?;
        scene.reported(commands.replay(queue.with_event())?.wait())?;
        // SAFETY: the launch is a safe one, and no other run is pending.
        unsafe { commands.enqueue(queue) }?;
        scene.good.copy_to(queue, .., &at, 0)?;
        commands.replay(queue)?;
        scene.reported(scene.x.read_to_vec(queue))?;
        commands.replay(queue)?;
        queue.finish()?;
    }
    Ok(())
}

#[test]
fn one_unsafe_launch_rules_a_safe_replay_out() -> Result<()> {
    let rig = Rig::new()?;
    let Some(recorder) = supported(Recorder::new(&rig.queue)) else { return Ok(()) };
    let (kernels, x) = (steps::Kernels::build(&rig.context)?, rig.counting(3)?);
    // SAFETY: the kernel does nothing.
    unsafe { kernels.idle(EnqueueArgs::new(&recorder, 1)) }?;
    kernels.add(EnqueueArgs::new(&recorder, 3), &x, &x, 3)?;
    refused(recorder.finalize()?.replay(&rig.queue), "holds an `unsafe` launch");
    Ok(())
}
