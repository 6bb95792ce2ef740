//! Platforms and devices that answer queries from stored replies, with no driver behind them.
//!
//! The three getters here stand in for the library's. Every other call that takes a platform or a
//! device passes [`refuse`] first, or finds that the device is of another platform.

use super::call::{Function, Raw};
use super::table::functions as library;
use crate::error::{Result, ensure, error};
use opencl_sys::*;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::{CString, c_void};
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, PoisonError, RwLock};

/// The answer to one query, as a driver writes it.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Reply {
    pub(crate) bytes: Vec<u8>,
    /// The strings that `bytes` points to.
    pub(crate) strings: Vec<CString>,
}

/// The reply to each query, or the status that it fails with.
pub(crate) type Replies = BTreeMap<u32, Result<Arc<Reply>, i32>>;

struct Object {
    replies: Replies,
    /// The handles of a platform's devices.
    devices: Vec<usize>,
}

/// By handle. Nothing is removed, because a platform has no reference count that says when to.
static OBJECTS: RwLock<BTreeMap<usize, Object>> = RwLock::new(BTreeMap::new());
static ANY_OBJECT: AtomicBool = AtomicBool::new(false);

/// Makes a platform with these devices, and returns its handle.
pub(crate) fn add_platform(platform: Replies, devices: impl Iterator<Item = Replies>) -> usize {
    // An allocation that is never freed cannot have the address of a driver's object.
    let new_handle = || Box::into_raw(Box::new(0_usize)).expose_provenance();
    let (handle, mut objects) =
        (new_handle(), OBJECTS.write().unwrap_or_else(PoisonError::into_inner));
    let owner = Arc::new(Reply { bytes: handle.to_ne_bytes().into(), strings: Vec::new() });
    let devices = Vec::from_iter(devices.map(|mut replies| {
        let device = new_handle();
        replies.insert(CL_DEVICE_PLATFORM, Ok(Arc::clone(&owner)));
        objects.insert(device, Object { replies, devices: Vec::new() });
        device
    }));
    objects.insert(handle, Object { replies: platform, devices });
    ANY_OBJECT.store(true, Relaxed);
    handle
}

/// Whether a simulated handle may exist. A relaxed load is enough: the flag is set before any thread gets one.
#[inline]
pub(crate) fn in_use() -> bool {
    ANY_OBJECT.load(Relaxed)
}

/// Calls `read` with the object of `handle` and all objects. `None` for a real handle.
fn with_object<T>(
    handle: Raw,
    read: impl FnOnce(&Object, &BTreeMap<usize, Object>) -> T,
) -> Option<T> {
    let objects = in_use().then(|| OBJECTS.read().unwrap_or_else(PoisonError::into_inner))?;
    objects.get(&handle.addr()).map(|object| read(object, &objects))
}

#[inline]
pub(crate) fn is_simulated(handle: Raw) -> bool {
    in_use() && with_object(handle, |_, _| ()).is_some()
}

/// Fails if `handle` is simulated, since `call` would hand it to a driver.
pub(crate) fn refuse(handle: Raw, call: &'static str) -> Result<()> {
    if !is_simulated(handle) {
        return Ok(());
    }
    Err(error!(
        Unsupported,
        "a simulated machine only answers queries: it cannot make a context or do other work ({call})"
    )
    .in_call(call))
}

/// Fails unless `platform` belongs to the machine that this thread sees, real or simulated.
pub(crate) fn ensure_visible(platform: Raw) -> Result<()> {
    let visible = match Run::current() {
        Some(run) => run.platforms.contains(&platform.addr()),
        None => !is_simulated(platform),
    };
    ensure!(visible, InvalidInput, "it belongs to another machine than the one this thread sees");
    Ok(())
}

/// One call of `Machine::run`.
#[derive(Clone)]
pub(crate) struct Run {
    /// Differs from that of every other run.
    pub serial: u64,
    platforms: Arc<[usize]>,
}

thread_local! {
    // A pointer into the frame of `run`, so that the variable needs no destructor.
    static CURRENT: Cell<*const Run> = const { Cell::new(ptr::null()) };
}

impl Run {
    /// The innermost run of this thread.
    pub fn current() -> Option<Self> {
        // SAFETY: `run` removes the pointer before the value that it points to is dropped.
        unsafe { CURRENT.get().as_ref() }.cloned()
    }

    pub fn platforms(&self) -> impl Iterator<Item = NonNull<c_void>> {
        self.platforms
            .iter()
            .filter_map(|&handle| NonNull::new(ptr::with_exposed_provenance_mut(handle)))
    }
}

/// Calls `body` with these platforms in place of the real ones, on this thread.
pub(crate) fn run<T>(platforms: Arc<[usize]>, body: impl FnOnce() -> T) -> T {
    struct Restore(*const Run);
    impl Drop for Restore {
        fn drop(&mut self) {
            CURRENT.set(self.0);
        }
    }
    static RUNS: AtomicU64 = AtomicU64::new(0);
    let run = Run { serial: RUNS.fetch_add(1, Relaxed), platforms };
    let _restore = Restore(CURRENT.replace(&run));
    body()
}

/// Writes `items` and their number as the getters of OpenCL do, and returns whether they fitted.
///
/// # Safety
/// `to` must be null or have room for `room` items.
unsafe fn deliver<T: Copy>(items: &[T], room: usize, to: *mut T) -> bool {
    let fits = to.is_null() || items.len() <= room;
    if fits && !to.is_null() {
        // SAFETY: the caller provides the room.
        unsafe { to.copy_from_nonoverlapping(items.as_ptr(), items.len()) };
    }
    fits
}

type GetInfo = unsafe extern "system" fn(Raw, u32, usize, Raw, *mut usize) -> i32;
type GetDevices = unsafe extern "system" fn(Raw, u64, u32, *mut Raw, *mut u32) -> i32;

macro_rules! getter {
    ($name:ident) => {
        /// # Safety
        /// The function must be called as the library's would be.
        #[allow(non_snake_case)]
        pub(crate) unsafe fn $name() -> Function<GetInfo> {
            unsafe extern "system" fn get(
                handle: Raw,
                id: u32,
                room: usize,
                value: Raw,
                size: *mut usize,
            ) -> i32 {
                // SAFETY: the caller passes valid pointers, and a real handle exists only once the
                // library is loaded.
                unsafe {
                    with_object(handle, |object, _| answer(object, id, room, value, size))
                        .unwrap_or_else(|| {
                            (library::$name().pointer)(handle, id, room, value, size)
                        })
                }
            }
            Function { name: stringify!($name), pointer: get }
        }
    };
}

getter!(clGetPlatformInfo);
getter!(clGetDeviceInfo);

/// # Safety
/// `value` must be null or have `room` bytes, and `size` must be null or writable.
unsafe fn answer(object: &Object, id: u32, room: usize, value: Raw, size: *mut usize) -> i32 {
    // SAFETY: the caller provides both places.
    unsafe {
        match object.replies.get(&id) {
            Some(Ok(reply)) if deliver(&reply.bytes, room, value.cast()) => {
                deliver(&[reply.bytes.len()], 1, size);
                CL_SUCCESS
            }
            Some(Err(status)) => *status,
            _ => CL_INVALID_VALUE,
        }
    }
}

/// # Safety
/// The function must be called as the library's would be.
#[allow(non_snake_case)]
pub(crate) unsafe fn clGetDeviceIDs() -> Function<GetDevices> {
    unsafe extern "system" fn get(
        platform: Raw,
        types: u64,
        room: u32,
        devices: *mut Raw,
        count: *mut u32,
    ) -> i32 {
        // SAFETY: the caller passes valid pointers, and a real handle exists only once the library is
        // loaded.
        unsafe {
            match with_object(platform, |platform, all| devices_of_type(platform, all, types)) {
                None => (library::clGetDeviceIDs().pointer)(platform, types, room, devices, count),
                Some(Err(status)) => status,
                Some(Ok(found)) => {
                    deliver(
                        &found[..found.len().min(room as usize)],
                        room as usize,
                        devices.cast(),
                    );
                    deliver(&[found.len() as u32], 1, count);
                    CL_SUCCESS
                }
            }
        }
    }
    Function { name: "clGetDeviceIDs", pointer: get }
}

fn devices_of_type(
    platform: &Object,
    all: &BTreeMap<usize, Object>,
    types: u64,
) -> Result<Vec<usize>, i32> {
    if types != CL_DEVICE_TYPE_ALL && !(1..CL_DEVICE_TYPE_CUSTOM << 1).contains(&types) {
        return Err(CL_INVALID_DEVICE_TYPE);
    }
    let has_type = |device: &usize, types: u64| match all[device].replies.get(&CL_DEVICE_TYPE) {
        Some(Ok(reply)) => bytemuck::try_pod_read_unaligned(&reply.bytes).unwrap_or(0) & types != 0,
        _ => false,
    };
    // Most drivers mark no device as the default, and give their first.
    let marked = platform.devices.iter().find(|device| has_type(device, CL_DEVICE_TYPE_DEFAULT));
    let default =
        marked.or(platform.devices.first()).filter(|_| types & CL_DEVICE_TYPE_DEFAULT != 0);
    let wanted = |device: &&usize| {
        types == CL_DEVICE_TYPE_ALL
            || Some(*device) == default
            || has_type(device, types & !CL_DEVICE_TYPE_DEFAULT)
    };
    let found = Vec::from_iter(platform.devices.iter().filter(wanted).copied());
    if found.is_empty() { Err(CL_DEVICE_NOT_FOUND) } else { Ok(found) }
}
