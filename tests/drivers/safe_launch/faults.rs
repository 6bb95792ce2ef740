//! A check that fails as a kernel runs gives an error, once, from the first call that could show a result.

use clhpp::info::device;
use clhpp::{
    Buffer, CommandQueue, EnqueueArgs, Error, ErrorKind, Event, MapFlags, MemFlags,
    QueueProperties, Result, Target, UserEvent,
};
use std::fmt::Debug;

use crate::rig::*;

clhpp::kernels! {
    pub safe mod sparse = inline "
        kernel void scatter(global const int *at, global uint *x) {
            x[at[get_global_id(0)]] = 7;
        }
        kernel void gather(global const int *at, global const uint *x, global uint *y) {
            size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
            y[i] = x[at[i]];
        }
        kernel void walk(global const int *next, global uint *seen) {
            int node = next[get_global_id(0)];
            while (node >= 0) {
                seen[node] = 1;
                node = next[node];
            }
        }";
}

/// Kernels, four elements, and indices of which the second is past them.
pub struct Scene {
    pub rig: Rig,
    pub kernels: sparse::Kernels,
    pub x: Buffer<u32>,
    pub good: Buffer<i32>,
    pub bad: Buffer<i32>,
}

impl Scene {
    pub fn new() -> Result<Self> {
        let rig = Rig::new()?;
        let indices = |at: [i32; 2]| Buffer::from_slice(&rig.context, &at);
        let (good, bad, x) = (indices([0, 3])?, indices([0, 4])?, rig.counting(4)?);
        Ok(Self { kernels: sparse::Kernels::build(&rig.context)?, x, good, bad, rig })
    }

    pub fn scatter<Q: Target>(&self, queue: Q, at: &Buffer<i32>) -> Result<Q::Output> {
        self.kernels.scatter(EnqueueArgs::new(queue, 2), at, &self.x)
    }

    /// Checks that `result` is the fault of `bad`, that it does not come again, and that the next launch works.
    #[track_caller]
    pub fn reported<T: Debug>(&self, result: Result<T, impl Into<Error>>) -> Result<()> {
        faulted(result, "with the index 4, but `x` has 4 elements (work-item 1)");
        self.rig.queue.finish()?;
        self.x.write(&self.rig.queue, 0, &[0; 4])?;
        self.scatter(&self.rig.queue, &self.good)?;
        assert_eq!(self.x.read_to_vec(&self.rig.queue)?, [7, 0, 0, 7]);
        Ok(())
    }
}

#[track_caller]
pub fn faulted<T: Debug>(result: Result<T, impl Into<Error>>, words: &str) {
    let error: Error = result.map_err(Into::into).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::KernelFault, "{error}");
    assert!(error.to_string().contains(words), "{error}");
}

#[test]
fn the_message_names_the_access_the_line_the_index_the_length_and_the_work_item() -> Result<()> {
    let scene @ Scene { rig, kernels, x, .. } = &Scene::new()?;
    scene.scatter(&rig.queue, &scene.bad)?;
    assert_eq!(
        rig.queue.finish().unwrap_err().to_string().replace('\\', "/"),
        "kernel `scatter` wrote `x[at[get_global_id(0)]]` at tests/drivers/safe_launch/faults.rs:15 with the \
         index 4, but `x` has 4 elements (work-item 1)"
    );
    let (at, y) = (Buffer::from_slice(&rig.context, &[0, 1, -9, 2])?, rig.counting(4)?);
    kernels.gather(EnqueueArgs::new(&rig.queue, [2, 2]), &at, x, &y)?;
    faulted(y.read_to_vec(&rig.queue), "the index -9, but `x` has 4 elements (work-item [0, 1])");
    kernels.gather(EnqueueArgs::new(&rig.queue, 1), &at, None::<&Buffer<u32>>, &y)?;
    faulted(y.read_to_vec(&rig.queue), "`x` has 0 elements");
    Ok(())
}

#[test]
fn every_way_to_wait_reports_it() -> Result<()> {
    let scene = Scene::new()?;
    let (queue, x) = (&scene.rig.queue, &scene.x);
    let ways: [&dyn Fn(Event) -> Result<()>; 12] = [
        &|_| queue.finish(),
        &|_| x.read_to_vec(queue).map(drop),
        // SAFETY: the queue is in order, so no command writes the buffer while it is mapped.
        &|_| unsafe { x.map(queue, .., MapFlags::READ) }.map(drop),
        &|end| end.wait(),
        &|end| Event::wait_all(&[queue.marker()?, end]),
        &|_| queue.marker()?.wait(),
        &|end| block_on(end, || ()),
        &|_| Ok(x.read_owned(queue, 0, vec![0; 4])?.wait().map(drop)?),
        &|_| Ok(block_on(x.read_owned(queue, 0, vec![0; 4])?, || ()).map(drop)?),
        &|_| {
            let mut host = [0; 4];
            clhpp::scope(|scope| x.read(scope.on(queue), 0, &mut host))
        },
        &|end| {
            let (sender, receiver) = std::sync::mpsc::channel();
            end.on_complete(move |outcome| drop(sender.send(outcome)))?;
            queue.flush().and_then(|()| received(&receiver))
        },
        &|_| {
            let copy = scene.rig.counting(4)?;
            x.copy_to(queue, .., &copy, 0)?;
            copy.read_to_vec(queue).map(drop)
        },
    ];
    ways.iter()
        .try_for_each(|wait| scene.reported(wait(scene.scatter(queue.with_event(), &scene.bad)?)))
}

#[test]
fn another_queue_reports_it() -> Result<()> {
    let scene = Scene::new()?;
    let (queue, other) = (&scene.rig.queue, scene.rig.another_queue());
    let end = scene.scatter(queue.with_event(), &scene.bad)?;
    queue.flush()?;
    scene.reported(scene.x.read_to_vec(other.after(&end)))?;

    scene.scatter(queue, &scene.bad)?;
    let marker = queue.marker()?;
    queue.flush()?;
    scene.reported(other.after(&marker).marker()?.wait())
}

#[test]
fn an_out_of_order_queue_reports_it() -> Result<()> {
    let (scene, unordered) = (Scene::new()?, QueueProperties::OUT_OF_ORDER);
    let Rig { context, device, .. } = &scene.rig;
    if !scene.rig.ask::<device::QueueOnHostProperties>().contains(unordered) {
        harness::skip("the device has no out-of-order queues");
        return Ok(());
    }
    let queue = CommandQueue::with_properties(context, device, unordered)?;
    let end = scene.scatter(queue.with_event(), &scene.bad)?;
    scene.reported(scene.x.read_to_vec(queue.after(&end)))?;
    scene.scatter(&queue, &scene.bad)?;
    scene.reported(queue.finish())
}

#[test]
fn a_launch_that_has_not_run_holds_up_no_other_wait() -> Result<()> {
    let scene = Scene::new()?;
    // SAFETY: nothing is dropped before the event is completed.
    let (held, gate) = (scene.rig.another_queue(), unsafe { UserEvent::new(&scene.rig.context) }?);
    scene.scatter(held.after(&gate), &scene.bad)?;
    assert_eq!(scene.good.read_to_vec(&scene.rig.queue)?, [0, 3]);
    gate.complete()?;
    scene.reported(held.finish())
}

#[test]
fn another_context_does_not_hear_of_it() -> Result<()> {
    let (scene, other) = (Scene::new()?, Rig::new()?);
    let end = scene.scatter(scene.rig.queue.with_event(), &scene.bad)?;
    until_complete(&scene, &end)?;
    other.queue.marker()?.wait()?;
    other.queue.finish()?;
    scene.reported(end.wait())
}

/// Lets a command end without a wait.
fn until_complete(scene: &Scene, end: &Event) -> Result<()> {
    scene.rig.queue.flush()?;
    while !end.is_complete()? {
        std::thread::yield_now();
    }
    Ok(())
}

#[test]
fn a_wait_that_cannot_return_an_error_leaves_it() -> Result<()> {
    let scene = Scene::new()?;
    let queue = &scene.rig.queue;
    scene.scatter(queue, &scene.bad)?;
    drop(scene.x.read_owned(queue, 0, vec![0; 4])?);
    drop(scene.x.read_owned(queue, 0, vec![0; 4])?.into_future());
    Buffer::<u8>::zeroed(&scene.rig.context, 2 << 20)?;
    scene.reported(queue.finish())
}

#[test]
fn a_transfer_that_outlives_every_other_handle_reports_it() -> Result<()> {
    let scene = Scene::new()?;
    scene.scatter(&scene.rig.queue, &scene.bad)?;
    let pending = scene.x.read_owned(&scene.rig.queue, 0, vec![0; 4])?;
    drop(scene);
    let failed = pending.wait().unwrap_err();
    assert_eq!(failed.error().kind(), ErrorKind::KernelFault);
    assert!(failed.into_data().is_some());
    Ok(())
}

#[test]
fn one_among_many_launches_without_a_wait_is_not_lost() -> Result<()> {
    let scene = Scene::new()?;
    for round in 0..1000 {
        scene.scatter(&scene.rig.queue, if round == 3 { &scene.bad } else { &scene.good })?;
    }
    scene.reported(scene.rig.queue.finish())?;
    (0..5).try_for_each(|_| scene.scatter(&scene.rig.queue, &scene.bad))?;
    faulted(scene.rig.queue.finish(), "(work-item 1); 4 more launches had faults");
    scene.rig.queue.finish()
}

#[test]
fn threads_that_wait_at_once_get_it_once_among_them() -> Result<()> {
    let scene = Scene::new()?;
    for _ in 0..20 {
        let end = scene.scatter(scene.rig.queue.with_event(), &scene.bad)?;
        scene.rig.queue.flush()?;
        let mut errors: Vec<Error> = std::thread::scope(|scope| {
            let read = || scene.x.read_to_vec(scene.rig.another_queue().after(&end));
            let threads = [(); 3].map(|()| scope.spawn(read));
            threads.into_iter().filter_map(|thread| thread.join().unwrap().err()).collect()
        });
        assert_eq!(errors.len(), 1, "{errors:?}");
        scene.reported(Err::<(), Error>(errors.remove(0)))?;
    }
    Ok(())
}

#[test]
fn each_thread_that_launches_gets_its_own_faults() -> Result<()> {
    let scene = Scene::new()?;
    let work = || -> Result<()> {
        let (queue, x) = (scene.rig.another_queue(), scene.rig.counting(4)?);
        for round in 0..40 {
            let at = if round % 4 == 0 { &scene.bad } else { &scene.good };
            scene.kernels.scatter(EnqueueArgs::new(&queue, 2), at, &x)?;
            // This gives the other threads time to wait first.
            std::thread::yield_now();
            let faults: usize = queue.finish().map_or_else(|error| count(&error), |()| 0);
            assert!(faults > 0 || round % 4 != 0, "round {round} came back as `Ok`");
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        [(); 3].map(|()| scope.spawn(work)).into_iter().try_for_each(|it| it.join().unwrap())
    })
}

/// The faults that an error stands for.
fn count(error: &Error) -> usize {
    assert_eq!(error.kind(), ErrorKind::KernelFault, "{error}");
    match error.to_string().split_once("); ").and_then(|(_, more)| more.split(' ').next()) {
        None => 1,
        Some("one") => 2,
        Some(number) => 1 + number.parse::<usize>().unwrap(),
    }
}

#[test]
fn nothing_outside_the_buffer_changes_when_every_index_is_bad() -> Result<()> {
    let Scene { rig, kernels, .. } = Scene::new()?;
    let whole = Buffer::<u32>::zeroed(&rig.context, 3072)?;
    let x = whole.sub_buffer(1024..2048, MemFlags::empty())?;
    let wild = (-1024..0).chain(1024..2046).chain([i32::MIN, i32::MAX]);
    let at = Buffer::from_slice(&rig.context, &Vec::from_iter(wild))?;
    kernels.scatter(EnqueueArgs::new(&rig.queue, at.len()), &at, &x)?;
    faulted(rig.queue.finish(), "`x` has 1024 elements");
    assert_eq!(whole.read_to_vec(&rig.queue)?, [0; 3072]);
    Ok(())
}

#[test]
fn a_walk_that_a_failed_load_would_send_round_for_ever_ends() -> Result<()> {
    let Scene { rig, kernels, x, .. } = Scene::new()?;
    // A failed load gives 0, which closes the cycle 0, 1, 9.
    let next = Buffer::from_slice(&rig.context, &[1, 9])?;
    kernels.walk(EnqueueArgs::new(&rig.queue, 2), &next, &x)?;
    faulted(rig.queue.finish(), "with the index 9");
    Ok(())
}

#[test]
fn a_loop_that_the_driver_cuts_short_is_a_fault() -> Result<()> {
    let Scene { rig, kernels, .. } = Scene::new()?;
    let next = Buffer::from_slice(&rig.context, &Vec::from_iter((1..100_000).chain([-1])))?;
    let seen = Buffer::<u32>::zeroed(&rig.context, next.len())?;
    kernels.walk(EnqueueArgs::new(&rig.queue, 1), &next, &seen)?;
    match seen.read_to_vec(&rig.queue) {
        Ok(seen) => assert_eq!(seen.iter().sum::<u32>(), 99_999),
        cut_short => faulted(cut_short, "more rounds of loops than this driver allows"),
    }
    Ok(())
}

#[cfg(feature = "engine")]
#[test]
fn the_parts_for_engines_keep_it() -> Result<()> {
    use clhpp::engine::{BufferPool, Staging};

    let scene = Scene::new()?;
    let (queue, pool) = (&scene.rig.queue, BufferPool::new(&scene.rig.context, 20)?);
    // The pool's one block is longer than the second buffer that it lends.
    drop(pool.take::<u32>(queue, 5)?);
    let pooled = pool.take::<u32>(queue, 4)?;
    scene.kernels.scatter(EnqueueArgs::new(queue, 2), &scene.bad, &pooled)?;
    drop(pooled);
    // rusticl counts a kernel as a holder of its last arguments.
    scene.scatter(queue, &scene.good)?;
    let again = pool.take::<u32>(queue, 5)?;
    let mut host = [0; 5];
    scene.reported(again.read(queue, 0, &mut host))?;
    assert_eq!(host[4], 0);

    let staging = Staging::with_chunks(queue, 2, 4)?;
    scene.scatter(&staging, &scene.bad)?;
    scene.reported(scene.x.read_to_vec(&staging))
}
