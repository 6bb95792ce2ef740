//! Running this executable again, with a time limit.

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{RecvTimeoutError, channel};

pub struct Ended {
    /// How it failed, if it did.
    pub failure: Option<String>,
    /// Standard output and standard error together.
    pub output: String,
}

/// Runs a child in `folder`, which also holds its program cache.
pub fn run(arguments: &[&str], folder: &Path) -> Ended {
    let (mut reader, writer) = std::io::pipe().expect("a pipe");
    let mut child = Command::new(std::env::current_exe().expect("this executable"))
        .args(arguments)
        .current_dir(folder)
        .env("CLHPP_CACHE_DIR", folder.join("cache"))
        // NVIDIA's cache drops the build log, in which the values of macros are compared.
        .env("CUDA_CACHE_DISABLE", "1")
        // glibc overwrites no block that goes to a thread's cache.
        .env("GLIBC_TUNABLES", "glibc.malloc.perturb=165:glibc.malloc.tcache_count=0")
        .stdin(Stdio::null())
        .stdout(writer.try_clone().expect("a second end of the pipe"))
        .stderr(writer)
        .spawn()
        .expect("a child process");
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let mut piece = [0; 4096];
        while let Ok(length @ 1..) = reader.read(&mut piece) {
            let _ = sender.send(piece[..length].to_vec());
        }
    });
    let mut bytes = Vec::new();
    let hung = loop {
        match receiver.recv_timeout(harness::hang_limit()) {
            Ok(piece) => bytes.extend(piece),
            Err(why) => break why == RecvTimeoutError::Timeout,
        }
    };
    if hung {
        child.kill().expect("the child can be killed");
    }
    let status = child.wait().expect("the child's status");
    let failure = match hung {
        true => Some("a hang".into()),
        false => (!status.success()).then(|| status.to_string()),
    };
    Ended { failure, output: String::from_utf8_lossy(&bytes).into_owned() }
}
