//! Sixteen threads on shared objects.

use crate::rig::*;
use clhpp::info::{device, mem, queue};
use clhpp::*;
use harness::{Fake, Kind, Random};
use std::sync::{Barrier, mpsc};
use std::time::Duration;

const THREADS: usize = 16;
const PHASES: usize = 10;

/// One operation. Element `own` of `shared` is this thread's alone, and holds `value`.
fn operate(
    rig: &Rig,
    shared: &Buffer<u64>,
    kernel: &Kernel,
    own: usize,
    value: &mut u64,
    random: &mut Random,
) -> Result<()> {
    let Rig { context, queue, .. } = rig;
    let (mut read, next) = ([0], random.u64());
    match random.range(0..16) {
        0 | 1 => shared.write(queue, own, &[next]).map(|()| *value = next)?,
        2 | 3 => shared.read(queue, own, &mut read).map(|()| assert_eq!(read, [*value]))?,
        4 => shared.fill(queue, own..=own, next).map(|()| *value = next)?,
        5 => assert_eq!(shared.read_owned(queue, own, vec![0])?.wait()?, [*value]),
        6 => assert_eq!(shared.clone(), *shared),
        7 => assert_eq!(queue.clone(), *queue),
        8 => assert_eq!(shared.get_info::<mem::Context>()?, *context),
        9 => assert_eq!(queue.get_info::<queue::Device>()?, rig.device),
        10 => assert_eq!(Buffer::from_slice(context, &[next])?.len(), 1),
        // SAFETY: the kernel does nothing.
        11 => unsafe { kernel.launch(EnqueueArgs::new(queue, 1)) }?,
        12 if random.one_in(8) => block_on(CommandQueue::new(context, &rig.device)?.marker()?)?,
        13 if random.one_in(8) => {
            let (sender, receiver) = mpsc::channel();
            queue.marker()?.on_complete(move |outcome| sender.send(outcome).unwrap())?;
            receive(&receiver)?;
        }
        _ => assert_eq!(rig.device.get_info::<device::Name>()?, "Fake device 0.0"),
    }
    Ok(())
}

fn resident_kilobytes() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    status.split("RssAnon:").nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap()
}

#[test]
fn a_million_operations_on_16_threads_leave_no_reference_and_no_memory_behind() {
    with_driver(Fake::new().time_limit(Duration::from_secs(900)), |driver| {
        driver.stop_recording();
        let rigs = [Rig::new(driver, 0)?, Rig::new(driver, 0)?];
        let shared =
            |rig: &Rig| Ok((Buffer::zeroed(&rig.context, THREADS)?, rig.program(EMPTY_KERNEL)?));
        let objects: Vec<_> = rigs.iter().map(shared).collect::<Result<_>>()?;
        let (phase_ended, each) =
            (Barrier::new(THREADS), rounds(1_000_000).div_ceil(THREADS * PHASES));

        let work = |own: usize| -> Result<Vec<usize>> {
            let (rig, (buffer, program)) = (&rigs[own % 2], &objects[own % 2]);
            let (kernel, mut random, mut value) =
                (Kernel::new(program, "empty")?, Random::new(own as u64), 0);
            let phase = |_| {
                (0..each).for_each(|_| {
                    operate(rig, buffer, &kernel, own, &mut value, &mut random).unwrap()
                });
                phase_ended.wait();
                resident_kilobytes()
            };
            Ok((0..PHASES).map(phase).collect())
        };
        // A thread that panicked would leave the others at the barrier.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            report(panic);
            std::process::exit(101)
        }));
        let resident = std::thread::scope(|scope| {
            (1..THREADS).for_each(|own| drop(scope.spawn(move || work(own).unwrap())));
            work(0)
        })?;

        drop((objects, rigs));
        let alive = driver.ledger().into_iter().filter(|entry| entry.is_alive());
        assert_eq!(
            (alive.count(), driver.live(Kind::Platform), driver.live(Kind::Device)),
            (2, 1, 1)
        );
        let device = driver.entry(driver.device(0, 0));
        assert_eq!(device.retains, device.releases);

        println!(
            "{} operations, {} calls; kB by phase: {resident:?}",
            each * THREADS * PHASES,
            driver.total_calls()
        );
        // One small block lost in every 25 operations would be more. Valgrind holds freed ones back.
        assert!(under_valgrind() || resident[PHASES - 1] < resident[1] + 1024);
        Ok(())
    });
}
