//! The files of a cache. There are no locks: an entry appears by a rename, whole or not at all.

use super::key::Key;
use crate::error::{Error, Result, ensure, error};
use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use tempfile::NamedTempFile;

/// Marks the cache's files, finished or not. It leaves all others alone.
const EXTENSION: &str = ".clhpp-bin";

pub(super) struct Folder<'a> {
    pub path: &'a Path,
    pub max_bytes: u64,
}

impl Folder<'_> {
    fn path_of(&self, key: &Key) -> PathBuf {
        self.path.join(format!("{key:x}{EXTENSION}"))
    }

    pub fn read(&self, key: &Key) -> io::Result<Vec<u8>> {
        let path = self.path_of(key);
        // Opening a named pipe would block.
        if !fs::metadata(&path)?.is_file() {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let mut file = File::open(path)?;
        let metadata = file.metadata()?;
        if metadata.len() > self.max_bytes || !is_trusted(&metadata) {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let mut entry = Vec::new();
        file.read_to_end(&mut entry)?;
        // The time says when it was last used. A read-only cache evicts nothing, and needs none.
        let _ = file.set_modified(SystemTime::now());
        Ok(entry)
    }

    pub fn ensure_writable(&self) -> Result<()> {
        self.temp_file().map(drop).map_err(|cause| self.refusal(cause))
    }

    /// Nothing is synced: after a power cut, the checksum tells.
    pub fn write(&self, key: &Key, entry: &[u8]) -> Result<()> {
        let (size, bound) = (entry.len() as u64, self.max_bytes);
        ensure!(size <= bound, InvalidInput, "{size} bytes are more than the cache's {bound}");
        let (path, mut temp) = (self.path_of(key), self.temp_file().map_err(|e| self.refusal(e))?);
        let written = temp.write_all(entry).and_then(|()| Ok(temp.persist(&path)?));
        written.and_then(|_| self.evict(&path)).map_err(|cause| self.refusal(cause))
    }

    fn temp_file(&self) -> io::Result<NamedTempFile> {
        fs::create_dir_all(self.path)?;
        tempfile::Builder::new().prefix("draft-").suffix(EXTENSION).tempfile_in(self.path)
    }

    /// Removes the oldest files but `kept`, until the rest fit. The temporary files of killed writers count.
    fn evict(&self, kept: &Path) -> io::Result<()> {
        let describe = |item: io::Result<fs::DirEntry>| {
            let item = item.ok()?;
            item.file_name().to_str()?.strip_suffix(EXTENSION)?;
            let metadata = item.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len(), item.path()))
        };
        let mut files: Vec<_> = fs::read_dir(self.path)?.filter_map(describe).collect();
        files.sort_unstable();
        let mut total: u128 = files.iter().map(|file| u128::from(file.1)).sum();
        for (_, size, path) in files {
            // Another process may have removed it first.
            if total > self.max_bytes.into()
                && path != kept
                && (fs::remove_file(&path).is_ok() || !path.exists())
            {
                total -= u128::from(size);
            }
        }
        Ok(())
    }

    fn refusal(&self, cause: io::Error) -> Error {
        error!(System, "cannot write to {}: {cause}", self.path.display())
    }
}

/// Whether only this user or root can have written the file.
#[cfg(unix)]
fn is_trusted(file: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    [0, rustix::process::geteuid().as_raw()].contains(&file.uid()) && file.mode() & 0o022 == 0
}

/// The folder's access list decides.
#[cfg(not(unix))]
fn is_trusted(_: &Metadata) -> bool {
    true
}
