//! The workarounds that concern whole families of calls.
//!
//! While the library loads, the entry points that an installed driver needs watched are replaced by
//! shims, which come here. The others stay direct calls, and no caller has to test for a fault.

use super::table::Driver;
use super::{Fault, arguments, compiler, exit, memory_uses, process, sub_buffers};
use crate::error::{Error, FORKED, Result};
use crate::loader::shim::Hook;
use crate::loader::{NAMES, Raw, RawPlatform, SLOTS, lock, shims};
use crate::state::OnPlatform;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    ListDevices,
    CreateContext,
    Compile,
    Enqueue,
    CreateSubBuffer,
    RetainMemory,
    ReleaseMemory,
    SetDestructor,
    SetArgument,
    Retain,
    Release,
    /// It only reads or writes a field, or lets a waiting thread go on. That is harmless at the exit.
    Light,
    Other,
}

impl Role {
    fn of(name: &str) -> Self {
        match name {
            "clGetDeviceIDs" => Self::ListDevices,
            "clCreateContext" | "clCreateContextFromType" => Self::CreateContext,
            "clBuildProgram" | "clCompileProgram" | "clLinkProgram" => Self::Compile,
            "clCreateSubBuffer" => Self::CreateSubBuffer,
            "clRetainMemObject" => Self::RetainMemory,
            "clReleaseMemObject" => Self::ReleaseMemory,
            "clSetMemObjectDestructorCallback" => Self::SetDestructor,
            "clSetKernelArg" => Self::SetArgument,
            "clSetKernelArgSVMPointer" | "clSetUserEventStatus" => Self::Light,
            // A query for binaries can compile.
            "clGetProgramInfo" => Self::Other,
            _ if name.starts_with("clEnqueue") => Self::Enqueue,
            _ if name.starts_with("clRetain") => Self::Retain,
            _ if name.starts_with("clRelease") => Self::Release,
            _ if name.starts_with("clGet") => Self::Light,
            _ => Self::Other,
        }
    }

    /// Whether it needs a shim, if the installed drivers may have the `faults`.
    fn is_watched(self, faults: u128) -> bool {
        let has = |fault: Fault| faults & fault.bit() != 0;
        match self {
            Self::ListDevices | Self::CreateContext | Self::Compile => true,
            Self::Retain | Self::Light => false,
            Self::RetainMemory => has(Fault::SubBufferListRace),
            Self::SetArgument => {
                has(Fault::MemoryDestroyedEarly) || has(Fault::LocalArgumentsUncounted)
            }
            // Every driver with one of the faults above also has this one, so testing it covers them all.
            _ => has(Fault::CommandsAtExit),
        }
    }
}

/// The role and the library's address of each entry point.
static REAL: OnceLock<Vec<(Role, usize)>> = OnceLock::new();

/// Whether this process was forked after the library had been loaded.
static IS_CHILD: AtomicBool = AtomicBool::new(false);

/// Sets the shims up for the drivers of `platforms`.
///
/// # Safety
/// The table must be filled, and no other thread may use it yet.
pub(crate) unsafe fn install(platforms: &[RawPlatform]) {
    let possible = platforms.iter().map(|platform| {
        let driver = Driver::named(&platform.name().unwrap_or_default());
        // Drivers other than PoCL report their version only through devices, and listing those would start them.
        let version = platform.pocl_version().ok().flatten();
        version.map_or_else(|| driver.faults_of_any_version(), |version| driver.faults(version))
    });
    let faults = possible.fold(0, |all, faults| all | faults);
    let real =
        NAMES.iter().zip(&SLOTS).map(|(name, it)| (Role::of(name), it.get().expose_provenance()));
    REAL.get_or_init(|| real.collect());
    // SAFETY: the caller keeps other threads away.
    unsafe { replace(&|role| role.is_watched(faults)) };
    exit::watch_process();
    #[cfg(unix)]
    // SAFETY: the handler only writes to memory, as one in a forked child must.
    unsafe {
        libc::pthread_atfork(None, None, Some(in_forked_child))
    };
}

/// # Safety
/// No other thread may use the table.
unsafe fn replace(is_wanted: &dyn Fn(Role) -> bool) {
    let roles = REAL.get().into_iter().flatten();
    for ((slot, shim), &(role, real)) in SLOTS.iter().zip(shims::<Calls>()).zip(roles) {
        if real != 0 && !shim.is_null() && is_wanted(role) {
            // SAFETY: the caller's promise, and the shim has the function's signature.
            unsafe { slot.set(shim) };
        }
    }
    #[cfg(feature = "engine")]
    // SAFETY: the table was filled before the first shim.
    unsafe {
        crate::state::releases::follow_the_table()
    };
}

/// The child has none of the driver's threads, and none of the crate's, whose locks stay locked. So if
/// the parent had a context, no call may reach the driver.
#[cfg(unix)]
extern "C" fn in_forked_child() {
    let had_context = crate::state::platform::any_in_use();
    IS_CHILD.store(true, Relaxed);
    process::note_fork(had_context);
    if had_context {
        // SAFETY: the child has one thread.
        unsafe { replace(&|_| true) };
    }
}

/// Refuses a first context of a driver that the parent process has already started.
#[inline]
pub(crate) fn ensure_not_inherited(platform: &impl OnPlatform) -> Result<()> {
    let is_inherited = IS_CHILD.load(Relaxed) && Fault::ForkedChild.affects(platform)?;
    if is_inherited { Err(Error::driver("clCreateContext", FORKED)) } else { Ok(()) }
}

struct Calls;

impl Hook for Calls {
    unsafe fn around(index: usize, given: &[Raw], call: &mut dyn FnMut(Raw) -> Raw) -> i32 {
        let (role, real) = REAL.wait()[index];
        let call = &mut || call(std::ptr::with_exposed_provenance_mut(real));
        let is_guarded = match role {
            Role::ListDevices | Role::CreateContext | Role::Compile => true,
            Role::RetainMemory | Role::SetArgument => false,
            _ => Fault::CommandsAtExit.is_in_use(),
        };
        let entered = (is_guarded || process::is_forked()).then(process::enter).transpose();
        let _inside = match (entered, role) {
            (Ok(inside), _) => inside.inspect(|_| exit::watch_thread()),
            // Handles can still be cloned and dropped.
            (Err(_), Role::Retain | Role::Release | Role::RetainMemory | Role::ReleaseMemory) => {
                return opencl_sys::CL_SUCCESS;
            }
            (Err(status), _) => return status,
        };
        // SAFETY: `given` are the arguments of a valid call of a function with this role, and OpenCL
        // lets any thread make such a call.
        unsafe {
            match role {
                Role::ListDevices => list_devices(given[0], call),
                Role::CreateContext => {
                    call();
                    exit::watch_process();
                }
                Role::Compile => compiler::run(&mut || _ = call()),
                Role::Enqueue => {
                    memory_uses::note_command(given);
                    sub_buffers::in_turn(given[0], call);
                }
                Role::CreateSubBuffer => sub_buffers::create(given[0], call),
                Role::RetainMemory => sub_buffers::retain(given[0], call),
                Role::ReleaseMemory => sub_buffers::release(given[0], call),
                Role::SetDestructor => sub_buffers::set_destructor(given, call),
                Role::SetArgument => arguments::set(given, call),
                _ => _ = call(),
            }
        }
        opencl_sys::CL_SUCCESS
    }
}

/// While PoCL sets up its devices for one thread, it tells the others that it has none. So the first
/// listing of each platform keeps other threads out, also those of another copy of this crate.
fn list_devices(platform: Raw, list: &mut dyn FnMut() -> Raw) {
    static LISTED: Mutex<Vec<usize>> = Mutex::new(Vec::new());
    let mut listed = lock(&LISTED);
    if listed.contains(&platform.addr()) {
        drop(listed);
        list();
    } else {
        among_all_copies(|| _ = list());
        listed.push(platform.addr());
        exit::watch_process();
    }
}

/// Runs `work` under a lock on the process's own folder, which every copy of the crate can find.
#[cfg(target_os = "linux")]
fn among_all_copies(work: impl FnOnce()) {
    use std::os::fd::AsRawFd;
    let Ok(folder) = std::fs::File::open("/proc/self") else { return work() };
    // SAFETY: the file is open.
    let set = |operation| unsafe { libc::flock(folder.as_raw_fd(), operation) };
    let is_interrupted =
        || std::io::Error::last_os_error().kind() == std::io::ErrorKind::Interrupted;
    while set(libc::LOCK_EX) != 0 && is_interrupted() {}
    work();
    // Unlock explicitly: closing the file would not, while a forked child also has it open.
    set(libc::LOCK_UN);
}

#[cfg(not(target_os = "linux"))]
fn among_all_copies(work: impl FnOnce()) {
    work();
}
