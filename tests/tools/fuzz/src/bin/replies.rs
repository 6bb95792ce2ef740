//! Any reply, from a driver that may lie differently in each call.
//!
//! The driver is the few functions below. The crate takes symbols in the process first.

#![no_main]

#[allow(dead_code, reason = "each target uses a part")]
#[path = "../../../../fake/info/model.rs"]
mod model;

use clhpp::info::{DeviceInfo, device};
use clhpp::{Device, DeviceType};
use std::cell::RefCell;
use std::sync::LazyLock;

/// Queries with every decoder but those that follow pointers, whose content must be trusted.
const QUERIES: [DeviceInfo; 12] = {
    use DeviceInfo::*;
    [
        Name,
        Version,
        Extensions,
        GlobalMemSize,
        Type,
        Uuid,
        MaxWorkItemSizes,
        IlsWithVersion,
        PartitionType,
        PartitionProperties,
        ParentDevice,
        CommandBufferSyncDevicesKhr,
    ]
};

/// `param_value_size_ret`
type Size<'a> = Option<&'a mut usize>;

#[derive(Default)]
struct Script {
    reply: Vec<u8>,
    /// For each call, how to lie and with which number. Calls past the end are honest.
    lies: Vec<[u8; 3]>,
    calls: usize,
}

thread_local!(static SCRIPT: RefCell<Script> = RefCell::default());

static DEVICE: LazyLock<Device> = LazyLock::new(|| Device::all(DeviceType::ALL).unwrap().remove(0));

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [query, count, rest @ ..] = input else { return };
    let Some((lies, reply)) = rest.split_at_checked(3 * usize::from(count % 10)) else { return };
    SCRIPT.set(Script { reply: reply.into(), lies: lies.as_chunks().0.into(), calls: 0 });

    match DEVICE.query(QUERIES[usize::from(*query) % QUERIES.len()]) {
        Ok(value) => drop(format!("{value} {value:#}")),
        Err(error) => assert_eq!(error.call(), Some("clGetDeviceInfo")),
    }
    assert!(SCRIPT.with_borrow(|script| script.calls) <= 9);

    SCRIPT.with_borrow_mut(|script| script.lies.clear());
    assert_eq!(DEVICE.get_info::<device::Name>().unwrap(), model::name(reply));
    assert_eq!(DEVICE.get_info::<device::MaxWorkItemSizes>().unwrap(), model::words(reply));
    let listed = DEVICE.get_info::<device::IlsWithVersion>().unwrap();
    let listed = listed.iter().map(|it| (it.name().to_owned(), it.version().as_raw()));
    assert_eq!(Vec::from_iter(listed), model::name_versions(reply));
});

/// Writes as much of `reply` as there is room for, and the size if there is one to claim.
fn answer(reply: &[u8], claim: Option<usize>, room: usize, value: *mut u8, size: Size) {
    if !value.is_null() {
        // SAFETY: the crate promises `room` bytes, and the sanitizer holds it to that.
        unsafe { value.copy_from(reply.as_ptr(), reply.len().min(room)) };
    }
    size.into_iter().zip(claim).for_each(|(size, claim)| *size = claim);
}

#[unsafe(no_mangle)]
extern "system" fn clGetDeviceInfo(
    _: usize,
    _: u32,
    room: usize,
    value: *mut u8,
    size: Size,
) -> i32 {
    SCRIPT.with_borrow_mut(|Script { reply, lies, calls }| {
        let [lie, low, high] = lies.get(*calls).copied().unwrap_or_default();
        let number = usize::from(u16::from_le_bytes([low, high]));
        *calls += 1;
        let (claim, status) = match lie % 8 {
            0 if value.is_null() || room >= reply.len() => (Some(reply.len()), 0),
            0 => (None, -30),
            1 => (None, 0),
            2 => (Some(number), 0),
            3 => (Some(number << 32), 0),
            4 => (Some(usize::MAX - number), 0),
            5 => (Some(room + number % 3), 0),
            6 => (Some(number), -30),
            _ => (None, i32::from(low as i8)),
        };
        answer(reply, claim, room, value, size);
        status
    })
}

#[unsafe(no_mangle)]
extern "system" fn clGetPlatformInfo(
    _: usize,
    _: u32,
    room: usize,
    value: *mut u8,
    size: Size,
) -> i32 {
    answer(b"OpenCL 3.1\0", Some(11), room, value, size);
    0
}

#[unsafe(no_mangle)]
extern "system" fn clGetPlatformIDs(_: u32, first: Option<&mut usize>, count: &mut u32) -> i32 {
    first.into_iter().for_each(|handle| *handle = 1);
    *count = 1;
    0
}

#[unsafe(no_mangle)]
extern "system" fn clGetDeviceIDs(
    _: usize,
    _: u64,
    room: u32,
    first: Option<&mut usize>,
    count: &mut u32,
) -> i32 {
    clGetPlatformIDs(room, first, count)
}

#[unsafe(no_mangle)]
extern "system" fn clRetainDevice(_: usize) -> i32 {
    0
}

#[unsafe(no_mangle)]
extern "system" fn clReleaseDevice(_: usize) -> i32 {
    0
}
