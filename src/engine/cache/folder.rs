//! The files of a cache. There are no locks: an entry appears by a rename, whole or not at all.

use super::key::Key;
use crate::error::{Error, Result, ensure, error};
use crate::loader::lock;
use std::fs::{self, File, Metadata};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

/// Marks the cache's files, finished or not. It leaves all others alone.
const EXTENSION: &str = ".clhpp-bin";

/// Starts the name of an entry that is still being written.
const DRAFT: &str = "draft-";

/// A draft that has not changed for this long was left by a writer that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(60);

/// A folder of `n` files is listed again after `n / FILES_PER_WRITE` writes, which keeps a write's mean
/// cost constant.
const FILES_PER_WRITE: usize = 64;

pub(super) struct Folder<'a> {
    pub path: &'a Path,
    pub max_bytes: u64,
}

impl Folder<'_> {
    #[inline]
    fn path_of(&self, key: &Key) -> PathBuf {
        self.path.join(key.map(|byte| format!("{byte:02x}")).concat() + EXTENSION)
    }

    #[inline]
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

    #[inline]
    pub fn ensure_writable(&self) -> Result<()> {
        self.write_draft(&[]).map(|draft| drop(fs::remove_file(draft))).map_err(|e| self.refusal(e))
    }

    /// Nothing is synced: after a power cut, the checksum tells.
    #[inline]
    pub fn write(&self, key: &Key, entry: &[u8]) -> Result<()> {
        let (size, bound) = (entry.len() as u64, self.max_bytes);
        ensure!(size <= bound, InvalidInput, "{size} bytes are more than the cache's {bound}");
        let (path, draft) =
            (self.path_of(key), self.write_draft(entry).map_err(|e| self.refusal(e))?);
        let renamed = fs::rename(&draft, &path).inspect_err(|_| drop(fs::remove_file(&draft)));
        renamed.and_then(|()| self.make_room(&path, size)).map_err(|cause| self.refusal(cause))
    }

    /// Writes a new file whose name nobody can predict, and which no other user can ever open.
    #[inline]
    fn write_draft(&self, content: &[u8]) -> io::Result<PathBuf> {
        fs::create_dir_all(self.path)?;
        // The hasher's key is secret. A forked child has the same key, but another process id.
        let random: u64 = RandomState::new().hash_one(std::process::id());
        let path = self.path.join(format!("{DRAFT}{random:016x}{EXTENSION}"));
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let written = options.write(true).create_new(true).open(&path)?.write_all(content);
        written.inspect_err(|_| drop(fs::remove_file(&path)))?;
        Ok(path)
    }

    /// Evicts after a write of `size` bytes to `kept`, unless a recent listing showed room for it.
    #[inline]
    fn make_room(&self, kept: &Path, size: u64) -> io::Result<()> {
        /// For each folder, how many more entries this process may write unchecked, and its size.
        static LISTED: Mutex<Vec<(PathBuf, usize, u128)>> = Mutex::new(Vec::new());
        if let Some((_, writes @ 1.., total)) =
            lock(&LISTED).iter_mut().find(|it| it.0 == self.path)
        {
            (*writes, *total) = (*writes - 1, *total + u128::from(size));
            if *total <= self.max_bytes.into() {
                return Ok(());
            }
        }
        let (writes, total) = self.evict(kept)?;
        let mut listed = lock(&LISTED);
        listed.retain(|it| it.0 != self.path);
        listed.extend((writes > 0).then(|| (self.path.into(), writes, total)));
        Ok(())
    }

    /// Removes the oldest files but `kept`, until the rest fit. Abandoned drafts count, and others
    /// are left to their writers. It gives the number of writes that one listing serves, and the size that remains.
    #[inline]
    fn evict(&self, kept: &Path) -> io::Result<(usize, u128)> {
        let describe = |item: io::Result<fs::DirEntry>| {
            let item = item.ok()?;
            let is_draft = item.file_name().to_str()?.strip_suffix(EXTENSION)?.starts_with(DRAFT);
            let metadata = item.metadata().ok()?;
            let modified = metadata.modified().ok()?;
            let is_in_use = is_draft && !modified.elapsed().is_ok_and(|age| age > ABANDONED_AFTER);
            (!is_in_use).then(|| (modified, metadata.len(), item.path()))
        };
        let mut files: Vec<_> = fs::read_dir(self.path)?.filter_map(describe).collect();
        files.sort_unstable();
        let mut total: u128 = files.iter().map(|file| u128::from(file.1)).sum();
        let writes = files.len() / FILES_PER_WRITE;
        // A full folder gets room for those writes too.
        let spare = if total > self.max_bytes.into() {
            total * writes as u128 / files.len() as u128
        } else {
            0
        };
        for (_, size, path) in files {
            // Another process may have removed it first.
            if total + spare > self.max_bytes.into()
                && path != kept
                && (fs::remove_file(&path).is_ok() || !path.exists())
            {
                total -= u128::from(size);
            }
        }
        Ok((writes, total))
    }

    #[inline]
    fn refusal(&self, cause: io::Error) -> Error {
        error!(System, "cannot write to {}: {cause}", self.path.display())
    }
}

/// Whether only this user or root can have written the file.
#[cfg(unix)]
#[inline]
fn is_trusted(file: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    // SAFETY: the call takes nothing and cannot fail.
    [0, unsafe { libc::geteuid() }].contains(&file.uid()) && file.mode() & 0o022 == 0
}

/// The folder's access list decides.
#[cfg(not(unix))]
#[inline]
fn is_trusted(_: &Metadata) -> bool {
    true
}
