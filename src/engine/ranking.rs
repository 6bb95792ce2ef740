//! The order in which a user would pick devices.

use super::identity::DeviceIdentity;
use crate::handle::{Device, Platform};
use crate::info::{device, platform};
use crate::values::DeviceType;
use std::cmp::Reverse;

/// Parts of the names of devices that a processor only imitates. Some call themselves GPUs.
const EMULATORS: [&str; 5] =
    ["emulat", "simulator", "llvmpipe", "swiftshader", "basic render driver"];

/// Who wrote a driver. Later ones are preferred.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Driver {
    /// Mesa's Clover or Intel's Beignet, which are no longer developed.
    Retired,
    /// One that serves the devices of many vendors.
    Portable,
    Vendor,
}

/// Later ones are preferred.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    NoCompiler,
    Emulator,
    Other,
    Cpu,
    Accelerator,
    /// A GPU that a preferred driver offers too.
    RepeatedGpu,
    IntegratedGpu,
    DiscreteGpu,
}

/// What the order depends on. What a device will not say counts as nothing.
struct Facts {
    kind: Kind,
    driver: Driver,
    platform: Option<Platform>,
    vendor: Option<u32>,
    /// The PCI bus, device and function. AMD's driver reports no domain.
    address: Option<[u32; 3]>,
    memory: u64,
    /// Compute units times clock.
    speed: u64,
}

/// Puts the best device first. Equal ones keep their order.
#[inline]
pub(super) fn sorted(devices: Vec<Device>) -> Vec<Device> {
    if devices.len() < 2 {
        return devices;
    }
    let mut all: Vec<Facts> = devices.iter().map(Facts::of).collect();
    for index in 0..all.len() {
        if all.iter().any(|other| all[index].repeats(other)) {
            all[index].kind = Kind::RepeatedGpu;
        }
    }
    // Drivers count compute units differently, even for one GPU. So memory decides between
    // platforms, and speed only within one.
    let key = |own: &Facts| {
        let is_peer = |other: &Facts| other.kind == own.kind && other.platform == own.platform;
        let most_memory = all.iter().filter(|it| is_peer(it)).map(|peer| peer.memory).max();
        let first_peer = all.iter().position(is_peer);
        Reverse((own.kind, own.driver, most_memory, Reverse(first_peer), own.speed, own.memory))
    };
    let mut ranked: Vec<(&Facts, Device)> = all.iter().zip(devices).collect();
    ranked.sort_by_cached_key(|(facts, _)| key(facts));
    ranked.into_iter().map(|(_, device)| device).collect()
}

impl Facts {
    #[inline]
    fn of(device: &Device) -> Self {
        let platform = device.get_info::<device::Platform>().ok();
        let name = platform.as_ref().and_then(|it| it.get_info::<platform::Name>().ok());
        let driver = match name.as_deref().unwrap_or_default() {
            "Clover" | "Intel Gen OCL Driver" => Driver::Retired,
            "rusticl" | "Portable Computing Language" | "OpenCLOn12" | "clvk" => Driver::Portable,
            _ => Driver::Vendor,
        };
        let identities = DeviceIdentity::of(device).unwrap_or_default();
        let address = identities.iter().find_map(|identity| match *identity {
            DeviceIdentity::Pci { bus, device, function, .. } => Some([bus, device, function]),
            DeviceIdentity::Uuid(_) => None,
        });
        let units = device.get_info::<device::MaxComputeUnits>().unwrap_or(0);
        let clock = device.get_info::<device::MaxClockFrequency>().unwrap_or(0).max(1);
        Self {
            kind: kind(device),
            driver,
            platform,
            vendor: device.get_info::<device::VendorId>().ok(),
            address,
            memory: device.get_info::<device::GlobalMemSize>().unwrap_or(0),
            speed: u64::from(units) * u64::from(clock),
        }
    }

    /// Whether `other` may be the same GPU under a preferred driver. Drivers make up UUIDs of their
    /// own, so only addresses can tell two GPUs of one vendor apart.
    #[inline]
    fn repeats(&self, other: &Self) -> bool {
        self.kind.min(other.kind) >= Kind::RepeatedGpu
            && self.driver < other.driver
            && match (self.address, other.address) {
                (Some(own), Some(others)) => own == others,
                _ => self.vendor.is_some() && self.vendor == other.vendor,
            }
    }
}

#[inline]
fn kind(device: &Device) -> Kind {
    let types = device.get_info::<device::Type>().unwrap_or(DeviceType::empty());
    let name = device.get_info::<device::Name>().unwrap_or_default().to_lowercase();
    if !device.get_info::<device::CompilerAvailable>().unwrap_or(true) {
        Kind::NoCompiler
    } else if EMULATORS.iter().any(|part| name.contains(part)) {
        Kind::Emulator
    } else if types.contains(DeviceType::GPU) {
        match device.get_info::<device::HostUnifiedMemory>().unwrap_or(false) {
            true => Kind::IntegratedGpu,
            false => Kind::DiscreteGpu,
        }
    } else if types.contains(DeviceType::ACCELERATOR) {
        Kind::Accelerator
    } else if types.contains(DeviceType::CPU) {
        Kind::Cpu
    } else {
        Kind::Other
    }
}
