//! Plugins, forks and exits. For an exit, the check is the status of the child.

use crate::rig::*;
use clhpp::*;
use harness::Plugin;
use std::sync::mpsc::channel;
use std::thread::{sleep, spawn};
use std::time::Duration;

#[test]
fn a_plugin_is_unloaded_as_soon_as_it_returns() {
    alone(|| {
        for _ in 0..3 {
            // As a video host does: load, work on another thread, unload.
            let plugin = Plugin::load();
            let work = || plugin.call("round_trip");
            assert_eq!(std::thread::scope(|scope| scope.spawn(work).join().unwrap()), 7);
            drop(plugin);
            sleep(Duration::from_millis(150));
        }
        Ok(())
    });
}

#[test]
fn a_program_and_its_plugin_start_at_the_same_time() {
    for _ in 0..4 {
        alone(|| {
            let plugin = Plugin::load();
            let other = spawn(move || plugin.call("round_trip"));
            let rig = Rig::new()?;
            assert_eq!(rig.counting(2)?.read_to_vec(&rig.queue)?, [0, 1]);
            assert_eq!(other.join().unwrap(), 7);
            Ok(())
        });
    }
}

#[test]
fn the_process_exits_while_a_plugin_has_its_first_launch_in_flight() {
    for (pause, on_another_thread) in [(0, false), (30, false), (10, true)] {
        alone(|| {
            // The thread that loads a plugin need not be the one that uses it.
            let plugin = Plugin::load();
            let start = move || assert_eq!(plugin.call("start_a_launch"), 1);
            if on_another_thread {
                spawn(start).join().unwrap()
            } else {
                start()
            }
            sleep(Duration::from_millis(pause));
            Ok(())
        });
    }
}

unsafe extern "C" {
    safe fn atexit(function: extern "C" fn()) -> i32;
}

/// The thread that exits never uses the driver, as one that handles a signal.
#[cfg(unix)]
#[test]
fn the_exit_waits_ahead_of_a_destructor_that_is_registered_during_a_first_launch() {
    static LAUNCH: std::sync::OnceLock<Event> = std::sync::OnceLock::new();
    extern "C" fn destructor() {
        assert!(LAUNCH.wait().is_complete().unwrap(), "it ran before the launch had ended");
    }
    alone(|| {
        let (started, is_started) = channel();
        spawn(move || -> Result<()> {
            let rig = Rig::new()?;
            if !["Portable Computing Language", "rusticl"].contains(&&*super::platform_name(&rig)?)
            {
                return started.send(false).map(Ok).unwrap();
            }
            let kernel = rig.kernel("kernel void k() {}")?;
            // SAFETY: the kernel does nothing, and nothing is dropped before the event is set.
            let gate = unsafe { UserEvent::new(&rig.context) }?;
            // SAFETY: as above.
            let launch = unsafe { kernel.launch_task(rig.queue.after(&gate).with_event()) }?;
            LAUNCH.set(launch).unwrap();
            atexit(destructor);
            started.send(true).unwrap();
            sleep(Duration::from_millis(900));
            gate.complete()
        });
        if received(&is_started) {
            sleep(Duration::from_millis(500));
        } else {
            harness::skip("the driver compiles nothing at a launch");
        }
        Ok(())
    });
}

#[test]
fn the_process_exits_while_another_thread_builds() {
    extern "C" fn skip_the_other_handlers() {
        std::process::exit(0);
    }
    for (round, pause) in [5, 40, 120, 20, 70, 200].into_iter().enumerate() {
        alone(|| {
            let rig = Rig::new()?;
            // On Windows that function runs no handler, and ends the other threads at once.
            if cfg!(windows) && round >= 2 {
                atexit(skip_the_other_handlers);
            }
            spawn(move || -> Result<()> {
                (std::process::id()..).try_for_each(|number| {
                    let source = format!(
                        "kernel void k(global float *x) {{ x[0] = sin(x[1]) + {number}; }}"
                    );
                    rig.build(&source, "").map(drop)
                })
            });
            sleep(Duration::from_millis(pause));
            Ok(())
        });
    }
}

#[test]
fn the_process_exits_beside_threads_that_launch_and_read() {
    for _ in 0..3 {
        alone(|| {
            let (rig, (ran, has_run)) = (Rig::new()?, channel());
            let program = rig.build("kernel void k(global uint *x) { x[0] = 7; }", "")?;
            for _ in 0..3 {
                let (kernel, ran) = (Kernel::new(&program, "k")?, ran.clone());
                let (context, device) = (rig.context.clone(), rig.device.clone());
                spawn(move || -> Result<()> {
                    loop {
                        let queue = CommandQueue::new(&context, &device)?;
                        let own = Rig { queue, context: context.clone(), device: device.clone() };
                        // SAFETY: the kernel writes one element.
                        let _ = ran.send(unsafe { own.output_of(&kernel, 1) }?);
                    }
                });
            }
            (0..30).for_each(|_| assert_eq!(received(&has_run), [7]));
            Ok(())
        });
    }
}

/// It stands for the destructor of a C++ host's thread pool.
#[cfg(unix)]
#[test]
fn a_later_exit_handler_can_use_the_driver_and_join_a_thread_that_does() {
    use std::sync::Mutex;
    static LEFT: Mutex<Option<(Rig, std::thread::JoinHandle<Error>)>> = Mutex::new(None);
    extern "C" fn join() {
        let (rig, worker) = LEFT.lock().unwrap().take().unwrap();
        assert_eq!(rig.queue.get_info::<info::queue::Context>().unwrap(), rig.context);
        assert!(worker.join().unwrap().to_string().contains("the process is exiting"));
        std::mem::forget(rig);
    }
    alone(|| {
        atexit(join);
        let rig = Rig::new()?;
        let platform = rig.device.get_info::<info::device::Platform>()?;
        let until_refused = move || loop {
            // Every driver is kept from listing its devices by then.
            if let Err(error) = platform.devices(DeviceType::ALL) {
                return error;
            }
            sleep(Duration::from_millis(1));
        };
        *LEFT.lock().unwrap() = Some((rig, spawn(until_refused)));
        Ok(())
    });
}

#[cfg(target_os = "linux")]
#[track_caller]
fn assert_refused_for_the_fork<T>(result: Result<T>) {
    let error = result.err().expect("a refusal");
    assert_eq!(error.kind(), ErrorKind::System, "{error}");
    assert!(error.to_string().contains("forked after OpenCL had started"), "{error}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_forked_child_gets_errors_and_can_drop_its_handles() {
    alone(|| {
        let rig = Rig::new()?;
        let (buffer, mut spare) = (rig.counting(2)?, Some((rig.another_queue(), rig.counting(2)?)));
        let event = buffer.fill(rig.queue.with_event(), ..1, 9)?;
        harness::in_forked_child(|| {
            assert_refused_for_the_fork(buffer.clone().read_to_vec(&rig.queue));
            assert_refused_for_the_fork(event.wait());
            assert_refused_for_the_fork(rig.queue.finish());
            assert_refused_for_the_fork(rig.counting(1));
            assert_refused_for_the_fork(Rig::new());
            spare = None;
        });
        assert_eq!(buffer.read_to_vec(&rig.queue)?, [9, 1]);
        Ok(())
    });
}

#[cfg(target_os = "linux")]
#[test]
fn a_child_that_is_forked_before_any_context_works_or_is_told_why_not() {
    let round_trip = || Rig::new().and_then(|rig| rig.counting(2)?.read_to_vec(&rig.queue));
    alone(|| {
        harness::in_forked_child(|| assert_eq!(round_trip().unwrap(), [0, 1]));
        let is_gpu = Device::get_default()?.get_info::<info::device::Type>()? != DeviceType::CPU;
        harness::in_forked_child(|| match round_trip() {
            Ok(values) => assert_eq!(values, [0, 1]),
            // A GPU's driver has an error of its own.
            Err(error) if is_gpu && error.status().is_some() => {}
            refused => assert_refused_for_the_fork(refused),
        });
        Ok(())
    });
}
