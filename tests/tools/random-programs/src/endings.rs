//! What happens to the process while a program runs.

use crate::plan::{Plan, Process};
use crate::world::{self, STEPS_BEGUN};
use harness::{Plugin, Random};
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{sleep, spawn};
use std::time::Duration;

pub fn run(plan: Plan) {
    std::panic::set_hook(Box::new(|panic| {
        println!("failed: {}", panic.to_string().replace('\n', " "));
        std::process::abort();
    }));
    let (process, step) = (plan.process, Random::new(plan.seed).range(0..plan.steps.len() + 1));
    println!("the process: {process:?}, after {step} steps");
    let wait_for_the_step = move || {
        while STEPS_BEGUN.load(Relaxed) < step {
            sleep(Duration::from_micros(200));
        }
    };
    match process {
        Process::Plain => world::run(&plan),
        Process::ReturnEarly => {
            spawn(move || world::run(&plan));
            wait_for_the_step();
        }
        Process::ExitEarly => {
            let exiting = spawn(move || {
                // The crate cannot always notice the exit of a thread that has never used it.
                clhpp::Device::all(clhpp::DeviceType::ALL).expect("the devices");
                wait_for_the_step();
                println!("leaving main from another thread");
                std::process::exit(0)
            });
            world::run(&plan);
            let _: Result<(), _> = exiting.join();
        }
        Process::Plugin | Process::Fork => {
            let program = spawn(move || world::run(&plan));
            if process == Process::Plugin {
                // The first use meets the program's own.
                use_the_plugin();
                wait_for_the_step();
                use_the_plugin();
            } else {
                wait_for_the_step();
                fork();
            }
            program.join().expect("the program");
        }
    }
    println!("leaving main");
}

fn use_the_plugin() {
    assert_eq!(Plugin::load().call("round_trip"), 7);
}

/// The child must be refused at once, whatever locks the other threads held.
#[cfg(target_os = "linux")]
fn fork() {
    use clhpp::{Buffer, CommandQueue, Context, Device, ErrorKind, MemFlags};
    let device = Device::get_default().expect("a device");
    let context = Context::from_device(device).expect("a context");
    let buffer = Buffer::<u32>::zeroed(&context, 4).expect("a buffer");
    let mut queue = Some(CommandQueue::new(&context, device).expect("a queue"));
    harness::in_forked_child(|| {
        crate::allocator::stop_checking();
        let queue = queue.take().expect("the queue");
        let outcomes = [
            buffer.read_to_vec(&queue).map(drop),
            buffer.sub_buffer(.., MemFlags::empty()).map(drop),
            queue.finish(),
        ];
        assert_eq!(
            outcomes.map(|it| it.map_err(|error| error.kind())),
            [Err(ErrorKind::System); 3]
        );
    });
    assert_eq!(buffer.read_to_vec(&queue.expect("the queue")).expect("a read"), [0; 4]);
}

#[cfg(not(target_os = "linux"))]
fn fork() {
    println!("refused: this system does not fork");
}
