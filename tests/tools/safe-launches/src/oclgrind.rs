//! Oclgrind, which simulates a device and reports each bad access.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::process::Command;

use crate::Result;

/// The `oclgrind` command sets this variable to its `--log`.
const LOG: &str = "OCLGRIND_LOG";

/// What Oclgrind reports of this process.
pub struct Log(File);

impl Log {
    /// `None` unless this process runs under `oclgrind --log`. A context must exist already.
    pub fn open() -> Result<Option<Self>> {
        Ok(std::env::var_os(LOG).map(File::open).transpose()?.map(Self))
    }

    /// The start of what was reported since the last call.
    pub fn news(&mut self) -> Result<Option<String>> {
        let mut text = String::new();
        self.0.read_to_string(&mut text)?;
        let lines: Vec<&str> = text.trim().lines().take(10).collect();
        Ok((!lines.is_empty()).then(|| lines.join("\n")))
    }
}

/// Starts `program` under Oclgrind, where it can open its [`Log`].
pub fn command(program: &Path, log: &Path) -> Command {
    let mut command = Command::new("oclgrind");
    // By default it falls silent after 1,000 reports.
    command
        .args(["--max-errors", "2000000000", "--num-threads", "1", "--log"])
        .args([log, program]);
    command
}
