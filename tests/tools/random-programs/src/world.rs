//! One thread of a program: its objects, its random choices, and the order of its commands.

use crate::calls::{self, images::Pixels, programs::Kernels, svm::Shared, waiting::InFlight};
use crate::model::{Command, Named, Object, Part, Queue, Words};
use crate::plan::{Ending, Plan};
use clhpp::engine::BufferPool;
use clhpp::{CommandQueue, Context, Device, ErrorKind, Event, Status};
use harness::Random;
use std::any::Any;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::Receiver;

/// Why a step did not run to its end.
pub enum Stop {
    /// An object that it needs does not exist.
    Skip,
    Error(clhpp::Error),
}

impl From<clhpp::Error> for Stop {
    fn from(error: clhpp::Error) -> Self {
        Self::Error(error)
    }
}

impl<T> From<clhpp::Failed<T>> for Stop {
    fn from(failed: clhpp::Failed<T>) -> Self {
        Self::Error(failed.into())
    }
}

pub type Outcome<T = ()> = Result<T, Stop>;

/// Skips the step unless `condition` holds.
pub fn require(condition: bool) -> Outcome {
    if condition { Ok(()) } else { Err(Stop::Skip) }
}

/// Prints the call that comes next.
macro_rules! say {
    ($world:expr, $($text:tt)*) => {
        println!("step {} on thread {}: {}", $world.step, $world.thread, format_args!($($text)*))
    };
}

/// Enqueues `command` on `queue` after all earlier commands on `parts`, with or without an event.
macro_rules! submit {
    ($world:expr, $queue:expr, $parts:expr, |$on:ident| $command:expr) => {{
        let wait = $world.events_before(&$queue, &$parts)?;
        let $on = $queue.handle.after(&wait);
        let event = if $world.random.one_in(2) {
            let $on = $on.with_event();
            Some($command?)
        } else {
            $command.map(|()| None)?
        };
        $world.record(&$queue, &$parts, event);
    }};
}

pub(crate) use {say, submit};

pub struct World {
    pub step: usize,
    pub thread: usize,
    pub random: Random,
    pub root: Device,
    /// Every `Named` object that the program holds, with its name.
    objects: Vec<(usize, Rc<dyn Any>)>,
    /// One for each callback that must still run.
    pub callbacks: Vec<Receiver<clhpp::Result<()>>>,
}

/// How many steps all threads have begun.
pub static STEPS_BEGUN: AtomicUsize = AtomicUsize::new(0);

/// Runs a program. It panics if a call fails or memory differs from the model.
pub fn run(plan: &Plan) {
    let device = Device::get_default().expect("a device");
    let context = Context::new(std::slice::from_ref(device)).expect("a context");
    let queue = CommandQueue::new(&context, device).expect("a queue");
    // All threads start with the same context and queue.
    std::thread::scope(|threads| {
        for thread in 1..plan.threads {
            let (context, queue) = (context.clone(), queue.clone());
            threads.spawn(move || World::new(thread, device, context, queue).run(plan));
        }
        World::new(0, device, context, queue).run(plan);
    });
    crate::allocator::check();
}

impl World {
    fn new(thread: usize, device: &Device, context: Context, handle: CommandQueue) -> Self {
        let (random, root) = (Random::new(0), device.clone());
        let mut world = Self { step: 0, thread, random, root, objects: vec![], callbacks: vec![] };
        world.add("context", 0, context);
        world.add("queue", 0, Queue { handle, in_order: true });
        world
    }

    fn run(mut self, plan: &Plan) {
        for step in plan.steps.iter().filter(|step| step.thread == self.thread).collect::<Vec<_>>()
        {
            (self.step, self.random) = (step.id, Random::new(step.seed));
            STEPS_BEGUN.fetch_add(1, Relaxed);
            expect_success((step.call)(&mut self));
        }
        println!("thread {} ends with {:?}", self.thread, plan.ending);
        self.random = Random::new(plan.seed);
        if plan.ending == Ending::Check {
            self.check();
        }
        let mut objects = std::mem::take(&mut self.objects);
        objects.sort_by_key(|(id, _)| Random::new(plan.seed ^ *id as u64).u64());
        match plan.ending {
            Ending::Check | Ending::Drop => drop(objects),
            Ending::Forget => std::mem::forget(objects),
            Ending::Unwind => unwind(move || {
                let _alive = objects;
                start_unwinding()
            }),
        }
    }

    fn check(&mut self) {
        for transfer in self.all::<InFlight>() {
            expect_success(transfer.end(calls::waiting::How::Wait));
        }
        for buffer in self.all::<Words>() {
            expect_success(calls::buffers::check(self, &buffer));
        }
        for image in self.all::<Pixels>() {
            expect_success(calls::images::check(self, &image));
        }
        for callback in &self.callbacks {
            callback.recv().expect("a callback was lost").expect("a callback got an error");
        }
    }

    /// Adds an object that is named after the current step.
    pub fn add<T: 'static>(&mut self, kind: &'static str, context: usize, value: T) -> Object<T> {
        let object = Rc::new(Named { kind, id: self.step, context, value });
        self.objects.push((self.step, object.clone()));
        object
    }

    pub fn remove<T>(&mut self, object: &Object<T>) {
        self.objects.retain(|(_, held)| !std::ptr::addr_eq(Rc::as_ptr(held), Rc::as_ptr(object)));
    }

    pub fn all<T: 'static>(&self) -> Vec<Object<T>> {
        let of_type = self.objects.iter().filter(|(_, object)| object.is::<Named<T>>());
        of_type.filter_map(|(_, object)| object.clone().downcast().ok()).collect()
    }

    /// One of the objects that pass `test`. The choice stays the same when shrinking removes others.
    pub fn pick_if<T: 'static>(&mut self, test: impl Fn(&Named<T>) -> bool) -> Outcome<Object<T>> {
        let salt = self.random.u64();
        let fitting = self.all::<T>().into_iter().filter(|object| test(object));
        fitting.min_by_key(|object| Random::new(salt ^ object.id as u64).u64()).ok_or(Stop::Skip)
    }

    pub fn pick<T: 'static>(&mut self) -> Outcome<Object<T>> {
        self.pick_if(|_| true)
    }

    /// A queue that may use all of `parts`.
    pub fn queue_for(&mut self, context: usize, parts: &[&Part]) -> Outcome<Object<Queue>> {
        let allowed =
            |id| parts.iter().all(|it| it.allocation.only_on.is_none_or(|only| only == id));
        self.pick_if(|queue| queue.context == context && allowed(queue.id))
    }

    /// A length that is mostly small, and now and then large enough to keep the device busy.
    pub fn length(&mut self) -> usize {
        let most = *self.random.pick(&[8, 300, 300, 5000, 5000, 5000, 5000, 200_000]);
        self.random.range(1..most)
    }

    /// A range within `0..len` that is not empty.
    pub fn range(&mut self, len: usize) -> Range<usize> {
        let start = self.random.range(0..len);
        let end = self.random.range(start..len) + 1;
        if self.random.one_in(3) { 0..len } else { start..end }
    }

    /// Random words. They repeat after a prime number, which is quick to make in a debug build.
    pub fn words(&mut self, len: usize) -> Vec<u32> {
        let pattern: Vec<_> = (0..61).map(|_| self.random.u64() as u32).collect();
        let mut words = pattern.repeat(len.div_ceil(pattern.len()));
        words.truncate(len);
        words
    }

    /// The wait list that puts a command on `queue` after all earlier ones on `parts`.
    pub fn events_before(&self, queue: &Object<Queue>, parts: &[&Part]) -> Outcome<Vec<Event>> {
        let mut events = Vec::new();
        for last in parts.iter().filter_map(|part| part.allocation.last.borrow().clone()) {
            match last.queue.upgrade() {
                Some(earlier) if earlier.id == queue.id && queue.in_order => {}
                Some(earlier) => {
                    events.push(last.event.map_or_else(|| earlier.handle.marker(), Ok)?);
                    earlier.handle.flush()?;
                }
                // Releasing a queue flushes it.
                None => events.push(last.event.expect("a dropped queue leaves a marker")),
            }
        }
        Ok(events)
    }

    /// Notes the latest command on `parts`.
    pub fn record(&mut self, queue: &Object<Queue>, parts: &[&Part], event: Option<Event>) {
        let command = Command { queue: Rc::downgrade(queue), event };
        parts.iter().for_each(|part| drop(part.allocation.last.replace(Some(command.clone()))));
        if command.event.is_some() && self.random.one_in(4) {
            self.add("event", queue.context, command);
        }
    }

    /// Drops or forgets one object of any type.
    pub fn end_an_object(&mut self) -> Outcome {
        match self.random.range(0..16) {
            0 => self.end::<Context>(),
            1 => self.end_a_queue(),
            2 | 3 => self.end::<Device>(),
            4 => self.end::<BufferPool>(),
            5 => self.end::<Kernels>(),
            6 => self.end::<Shared>(),
            7 | 8 => self.end::<Command>(),
            9 | 10 => self.end::<Pixels>(),
            _ => self.end::<Words>(),
        }
    }

    fn end<T: 'static>(&mut self) -> Outcome {
        let object = self.pick::<T>()?;
        self.remove(&object);
        let forget = self.random.one_in(20);
        say!(self, "{}({object})", if forget { "forget" } else { "drop" });
        if forget {
            std::mem::forget(object);
        }
        Ok(())
    }

    fn end_a_queue(&mut self) -> Outcome {
        let queue = self.pick::<Queue>()?;
        say!(self, "drop({queue})");
        let (buffers, images) = (self.all::<Words>(), self.all::<Pixels>());
        for part in buffers.iter().map(|it| &it.part).chain(images.iter().map(|it| &it.part)) {
            if let Some(last) = &mut *part.allocation.last.borrow_mut()
                && last.event.is_none()
                && last.queue.ptr_eq(&Rc::downgrade(&queue))
            {
                last.event = Some(queue.handle.marker()?);
            }
        }
        self.remove(&queue);
        Ok(())
    }
}

/// A driver may lack a feature, or refuse a sub-buffer of host memory that is not aligned. Any other
/// error fails the program.
fn expect_success(outcome: Outcome) {
    match outcome {
        Ok(()) | Err(Stop::Skip) => {}
        Err(Stop::Error(error))
            if error.kind() == ErrorKind::Unsupported
                || error.status() == Some(Status::MISALIGNED_SUB_BUFFER_OFFSET) =>
        {
            println!("refused: {error}");
        }
        Err(Stop::Error(error)) => panic!("{error}"),
    }
}

/// Unwinds as a panic does, but without the panic hook.
pub fn start_unwinding() -> ! {
    resume_unwind(Box::new(()))
}

/// Runs `body`, which may call [`start_unwinding`].
pub fn unwind(body: impl FnOnce()) {
    drop(catch_unwind(AssertUnwindSafe(body)));
}
