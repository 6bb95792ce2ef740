//! Built programs on disk.

mod entry;
mod external_inputs;
mod folder;
mod key;

use crate::error::{Result, ensure, error};
use crate::handle::{Context, Device, Kernel, Program, ProgramParts};
use crate::info::{arg, kernel, program};
use crate::state::table;
use etcetera::BaseStrategy;
use folder::Folder;
use key::Inputs;
use std::path::{Path, PathBuf};

/// A cache on disk that builds each program once and loads its binary afterwards. It needs the
/// feature `cache`.
///
/// An entry's key is made from the source, the options, the device and the driver's version. A
/// program that reads other files is built every time, because the cache cannot see whether they
/// changed. `kernels!` copies included files into its `SOURCE`, so its programs are cached. If the
/// disk or an entry has a problem, the program is simply built from source. Any number of threads
/// and processes may share a folder.
///
/// ```
/// use clhpp::{Context, Kernel, engine::ProgramCache};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # #[cfg(any())]
/// let cache = ProgramCache::new();
/// # let cache = ProgramCache::in_folder(folder.path());
/// let program = cache.build(Context::get_default()?, "kernel void idle() {}", "")?;
/// Kernel::new(&program, "idle")?;
/// # Ok::<(), clhpp::Error>(())
/// ```
///
/// # Argument checks
/// Drivers need not keep argument info in a binary. Without that info, a
/// [`KernelFunctor`](crate::KernelFunctor) can check only the [number](crate::Checked::Count) of
/// arguments. If the options include `-cl-kernel-arg-info`, the cache does not use a binary that
/// has lost the info.
///
/// # Trust
/// An entry is code that will run, so protect the folder as you protect your executable. The cache
/// ignores an entry whose checksum is wrong. On Unix, it also ignores any file that could have been
/// written by a user other than the current one or root.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct ProgramCache {
    folder: Option<PathBuf>,
    max_bytes: u64,
}

/// Where a program from a [`ProgramCache`] came from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CacheOutcome {
    /// The program was loaded from the cache.
    Loaded,
    /// The program was built from source and stored in the cache.
    Stored,
    /// The program was built from source but not stored. The text gives the reason, for people to
    /// read.
    Uncached(String),
}

impl ProgramCache {
    /// Opens the cache in the folder that `CLHPP_CACHE_DIR` names, or else in `clhpp` under the
    /// user's cache folder.
    #[inline]
    pub fn new() -> Self {
        let chosen = std::env::var_os("CLHPP_CACHE_DIR").filter(|path| !path.is_empty());
        let usual = || etcetera::base_strategy::choose_native_strategy().ok();
        let folder = chosen.map(PathBuf::from).or_else(|| Some(usual()?.cache_dir().join("clhpp")));
        Self { folder, max_bytes: 256 << 20 }
    }

    /// Opens the cache in `folder`, which is created when it is first needed.
    #[inline]
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..Self::new() }
    }

    /// Limits the total size of all entries. The default is 256 MiB. The least recently used
    /// entries are removed to make room.
    #[inline]
    pub fn max_bytes(self, max_bytes: u64) -> Self {
        Self { max_bytes, ..self }
    }

    /// Returns the folder that holds the entries, or `None` if the user has no home folder.
    #[inline]
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Returns `source` built with `options` for every device of `context`, from the cache if
    /// possible.
    ///
    /// # Errors
    /// It fails only where [`Program::from_source`] or [`Program::build`] would.
    #[inline]
    pub fn build(&self, context: &Context, source: &str, options: &str) -> Result<Program> {
        Ok(self.build_with_outcome(context, source, options)?.0)
    }

    /// Works like [`build`](Self::build), and also reports what the cache did.
    #[inline]
    pub fn build_with_outcome(
        &self,
        context: &Context,
        source: &str,
        options: &str,
    ) -> Result<(Program, CacheOutcome)> {
        let mut place = self.open().and_then(|folder| Ok((folder, Inputs::new(source, options)?)));
        if let Ok((folder, inputs)) = &place
            && let Some(program) = load(folder, inputs, context, options)
        {
            if let Some(record) = table::find(program.as_raw()) {
                record
                    .with_attached(|it: &mut ProgramParts| it.cached_source = Some(source.into()));
            }
            match ensure_argument_info(&program, options) {
                Ok(()) => return Ok((program, CacheOutcome::Loaded)),
                Err(error) => place = Err(error),
            }
        }
        let program = Program::from_source(context, source)?;
        program.build(options)?;
        let outcome = match place.and_then(|(folder, inputs)| store(&folder, &inputs, &program)) {
            Ok(()) => CacheOutcome::Stored,
            Err(why) => CacheOutcome::Uncached(why.to_string()),
        };
        Ok((program, outcome))
    }

    #[inline]
    fn open(&self) -> Result<Folder<'_>> {
        let path = self.folder().filter(|path| !path.as_os_str().is_empty());
        let path = path.ok_or_else(|| error!(System, "there is no folder; set CLHPP_CACHE_DIR"))?;
        Ok(Folder { path, max_bytes: self.max_bytes })
    }
}

impl Default for ProgramCache {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}

/// `None` unless every device has a sound entry that its driver accepts.
#[inline]
fn load(folder: &Folder, inputs: &Inputs, context: &Context, options: &str) -> Option<Program> {
    let devices = context.devices().ok()?;
    let read = |device| {
        let key = inputs.key(device).ok()?;
        entry::decode(&key, &folder.read(&key).ok()?).map(<[u8]>::to_vec)
    };
    let binaries = devices.iter().map(read).collect::<Option<Vec<_>>>()?;
    let pairs: Vec<(&Device, &[u8])> = devices.iter().zip(binaries.iter().map(|b| &**b)).collect();
    // SAFETY: by its key, each binary came from such a device and driver, and by its checksum it is
    // whole. Only someone who could as well replace this program can have forged the file.
    let program = unsafe { Program::from_binaries(context, &pairs) }.ok()?;
    program.build(options).ok().map(|()| program)
}

#[inline]
fn store(folder: &Folder, inputs: &Inputs, program: &Program) -> Result<()> {
    // First, because PoCL compiles every kernel when it is asked for the binaries.
    folder.ensure_writable()?;
    let devices = program.get_info::<program::Devices>()?;
    for (device, binary) in devices.iter().zip(program.get_info::<program::Binaries>()?) {
        ensure!(!binary.is_empty(), Unsupported, "{} gives no binary", device.label());
        let key = inputs.key(device)?;
        folder.write(&key, &entry::encode(&key, &binary))?;
    }
    Ok(())
}

/// Fails if the options ask for argument info that the loaded program does not have.
#[inline]
fn ensure_argument_info(program: &Program, options: &str) -> Result<()> {
    const OPTION: &str = "-cl-kernel-arg-info";
    if !options.contains(OPTION) {
        return Ok(());
    }
    for kernel in Kernel::all(program)? {
        let kept = kernel.get_info::<kernel::NumArgs>()? == 0
            || kernel.get_arg_info::<arg::TypeName>(0).is_ok_and(|name| !name.is_empty());
        ensure!(kept, Unsupported, "the driver's binaries lose what {OPTION} asks for");
    }
    Ok(())
}
