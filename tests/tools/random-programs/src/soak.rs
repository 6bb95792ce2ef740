//! Loops that make and drop objects for a long time. Memory and threads must not grow with the rounds.

use crate::allocator::LIVE_BYTES;
use crate::child;
use clhpp::engine::BufferPool;
use clhpp::*;
use std::sync::atomic::Ordering::Relaxed;

const MIB: usize = 1 << 20;

/// How far the lowest value in the last quarter of the rounds may be above the highest in the first. Later
/// peaks only show how far the driver was behind. The crate's table of records can grow by 3 MiB before it
/// has a spare record in each bucket.
const LIMITS: [(&str, usize); 3] =
    [("bytes of Rust", 4 * MIB), ("resident bytes", 64 * MIB), ("threads", 64)];

struct Rig {
    context: Context,
    device: &'static Device,
    queue: CommandQueue,
    _idle: Vec<CommandQueue>,
    program: Program,
    buffer: Buffer<u32>,
    pool: BufferPool,
}

type Round = fn(&Rig) -> Result<()>;

const LOOPS: &[(&str, Round)] = &[
    ("queues", |rig| rig.buffer.fill(&CommandQueue::new(&rig.context, rig.device)?, ..1, 1)),
    ("out-of-order-queues", |rig| {
        let queue =
            CommandQueue::with_properties(&rig.context, rig.device, QueueProperties::OUT_OF_ORDER)?;
        rig.buffer.fill(queue.with_event(), ..1, 1)?.wait()
    }),
    ("owning-buffers", |rig| {
        let frame = Buffer::builder(&rig.context).owning(vec![1_u32; 4 << 10])?;
        frame.read(&rig.queue, 0, &mut [0])
    }),
    ("kernels", |rig| {
        let frame = Buffer::builder(&rig.context).owning(vec![1_u32; 4 << 10])?;
        let kernel = Kernel::new(&rig.program, "k")?;
        // SAFETY: one work-item writes one element.
        unsafe { kernel.set_arg(0, &frame).and_then(|()| kernel.launch_task(&rig.queue)) }?;
        drop((kernel, frame));
        rig.queue.finish()
    }),
    ("sub-buffers", |rig| {
        let part = rig.buffer.sub_buffer(..1024, MemFlags::empty())?;
        rig.buffer.fill(&rig.queue, .., 1)?;
        drop(part);
        rig.buffer.read(&rig.queue, 0, &mut [0])
    }),
    ("callbacks", |rig| {
        let event = rig.buffer.fill(rig.queue.with_event(), ..1, 1)?;
        event.on_complete(drop).and_then(|()| event.wait())
    }),
    ("abandoned-futures", |rig| {
        drop(rig.buffer.read_owned(&rig.queue, 0, vec![0; 1024])?.into_future());
        rig.queue.finish()
    }),
    ("pool", |rig| {
        let scratch = rig.pool.take::<u32>(&rig.queue, 4096)?;
        scratch.sub_buffer(..8, MemFlags::empty())?.fill(&rig.queue, .., 1)?;
        rig.queue.finish()
    }),
    ("sub-devices", |rig| rig.device.partition(&Partition::Equally(1)).map(drop)),
    ("threads", |rig| {
        std::thread::scope(|scope| scope.spawn(|| rig.queue.finish()).join().expect("a thread"))
    }),
];

/// Runs each loop in a process of its own, and says whether all passed.
pub fn run_all(rounds: &str) -> bool {
    let passes = |(name, _): &&(&str, Round)| {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let ended = child::run(&["soak", rounds, name], folder.path());
        println!("{name}: {}", ended.output.lines().last().unwrap_or_default());
        ended.failure.inspect(|failure| println!("{name} failed with {failure}")).is_none()
    };
    let passed = LOOPS.iter().filter(passes).count();
    println!("{} loops, {} failed", LOOPS.len(), LOOPS.len() - passed);
    passed == LOOPS.len()
}

pub fn run(rounds: u64, name: &str) -> bool {
    let (_, round) = LOOPS.iter().find(|(known, _)| *known == name).expect("the name of a loop");
    let rig = Rig::new().expect("a context with a program");
    if name.ends_with("queues") {
        rig.reach_peak_of_queues().expect("many queues");
    }
    let (mut early, mut late) = ([0; 3], [usize::MAX; 3]);
    for done in 0..rounds {
        match round(&rig) {
            Err(error) if error.kind() == ErrorKind::Unsupported => {
                println!("skipped: {error}");
                return true;
            }
            outcome => outcome.expect("a round"),
        }
        if done % 100 == 0 || done + 1 == rounds {
            let now =
                [LIVE_BYTES.load(Relaxed), harness::resident_bytes(), harness::thread_count()];
            if done <= rounds / 4 {
                early = std::array::from_fn(|at| early[at].max(now[at]));
            } else if done >= rounds / 4 * 3 {
                late = std::array::from_fn(|at| late[at].min(now[at]));
            }
            println!("round {done}: {now:?}");
        }
    }
    let described = (0..3).map(|at| format!("{} -> {} {}", early[at], late[at], LIMITS[at].0));
    println!("{}", Vec::from_iter(described).join(", "));
    (0..3).all(|at| late[at] <= early[at] + LIMITS[at].1)
}

impl Rig {
    fn new() -> Result<Self> {
        let device = Device::get_default()?;
        let context = Context::from_device(device)?;
        let new_queue = || CommandQueue::new(&context, device);
        let (queue, _idle) = (new_queue()?, (0..16).map(|_| new_queue()).collect::<Result<_>>()?);
        let program =
            Program::from_source(&context, "kernel void k(global uint *x) { x[0] = 7; }")?;
        program.build("")?;
        let (buffer, pool) = (Buffer::zeroed(&context, 4096)?, BufferPool::new(&context, MIB)?);
        Ok(Self { context, device, queue, _idle, program, buffer, pool })
    }

    /// Mesa 25 keeps 27 MiB for each of the most queues that it has had at once. A loop reaches its own
    /// peak in any round, which would look like growth.
    fn reach_peak_of_queues(&self) -> Result<()> {
        let queues = (0..40).map(|_| CommandQueue::new(&self.context, self.device));
        let queues: Vec<CommandQueue> = queues.collect::<Result<_>>()?;
        queues.iter().try_for_each(|it| self.buffer.fill(it, ..1, 1).and_then(|()| it.finish()))
    }
}
