//! The `multi_device` example on two PoCL-Remote servers.

use super::engine::{COLLATZ_RESULT, run};
use super::run::example;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

/// The folder in which `bin/pocld` and `etc/OpenCL/vendors` are.
const PREFIX: &str = "CLHPP_TEST_POCL_REMOTE";
const INSIDE: &str = "CLHPP_TEST_OWN_NETWORK";
const PORTS: [u16; 2] = [11000, 11010];

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// A server opens one of its ports on every interface, so the test runs again in a network namespace
/// that has only the loopback.
#[test]
fn multi_device_runs_unchanged_on_two_servers() {
    let Some(prefix) = env::var_os(PREFIX).map(PathBuf::from) else {
        return harness::skip(format_args!("{PREFIX} names no installation of PoCL-Remote"));
    };
    let mut client = example("multi_device");
    if env::var_os(INSIDE).is_none() {
        let mut again = Command::new("unshare");
        again.args(["--map-root-user", "--net"]).arg(env::current_exe().unwrap()).env(INSIDE, "1");
        again.args([thread::current().name().unwrap(), "--exact"]);
        // A race in PoCL-Remote's writer thread aborts about one client in twenty.
        for attempt in 1..=5 {
            let printed = String::from_utf8(again.output().unwrap().stdout).unwrap();
            if !printed.contains("pthread_mutex_lock") {
                return assert!(printed.contains("1 passed"), "{printed}");
            }
            harness::announce(&format!("REPEATED: PoCL-Remote aborted in attempt {attempt} of 5"));
        }
        panic!("PoCL-Remote aborted five times");
    }

    run(Command::new("ip").args(["link", "set", "lo", "up"]));
    let vendors = prefix.join("etc/OpenCL/vendors");
    let _servers = PORTS.map(|port| {
        let mut server = Command::new(prefix.join("bin/pocld"));
        server.args(["-a", "127.0.0.1", "-p", &port.to_string()]);
        server.env("OCL_ICD_VENDORS", &vendors).env("POCL_DEVICES", "cpu");
        Server(server.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
    });
    client.env("OCL_ICD_VENDORS", &vendors).env("POCL_DEVICES", "remote remote");
    for (index, port) in PORTS.into_iter().enumerate() {
        await_listener(port + 1);
        client.env(format!("POCL_REMOTE{index}_PARAMETERS"), format!("127.0.0.1:{port}/0"));
    }

    let printed = run(client.env_remove("CLHPP_DEVICE")).0;
    let share = |line: &str| line.split_once(" pieces on ")?.0.parse().ok();
    let shares: Vec<u32> = printed.lines().filter_map(share).collect();
    assert!(matches!(shares[..], [a, b] if a.min(b) > 0 && a + b == 32), "{printed}");
    assert!(printed.ends_with(COLLATZ_RESULT), "{printed}");
}

/// Reads the table of sockets, since a server would take a probing connection for a client.
fn await_listener(port: u16) {
    let (listening, start) = (format!(":{port:04X} 00000000:0000 0A"), Instant::now());
    while !fs::read_to_string("/proc/self/net/tcp").unwrap().contains(&listening) {
        assert!(start.elapsed() < Duration::from_secs(60), "nothing listens on port {port}");
        thread::sleep(Duration::from_millis(20));
    }
}
