//! The structs that queries return.

use super::device::QueueProperties;
use super::dynamic::{ToValue, Value};
use super::vendor::{QueueCapabilitiesIntel, UsmType};
use super::wire::{FromWire, name_text};
use std::ffi::c_void;
use std::ptr::NonNull;

/// A struct, and how to read it from its C layout.
macro_rules! record {
    (
        $(#[$meta:meta])*
        $name:ident = $c_type:ident;
        |$wire:ident: $wire_type:ty| { $($(#[$doc:meta])* $field:ident: $ty:ty = $read:expr,)* }
    ) => {
        paste::paste! {
            $(#[$meta])*
            #[doc = "\nIts C type is `" $c_type "`."]
            #[doc(alias = "" $c_type)]
            #[derive(Clone, Debug, PartialEq, Eq, Hash)]
            #[non_exhaustive]
            pub struct $name {
                $($(#[$doc])* pub $field: $ty,)*
            }
        }

        impl FromWire for $name {
            type Wire = $wire_type;

            #[inline]
            fn from_wire($wire: $wire_type) -> Self {
                Self { $($field: $read,)* }
            }
        }

        impl ToValue for $name {
            #[inline]
            fn to_value(&self) -> Value {
                Value::Record(vec![$((stringify!($field), self.$field.to_value()),)*])
            }
        }
    };
}

type Pointer = Option<NonNull<c_void>>;

record! {
    /// Which integer dot products the hardware speeds up.
    #[derive(Copy)]
    DotProductAcceleration = cl_device_integer_dot_product_acceleration_properties;
    |wire: [u32; 6]| {
        /// Whether it is accelerated when both inputs are signed.
        signed: bool = wire[0] != 0,
        /// Whether it is accelerated when both inputs are unsigned.
        unsigned: bool = wire[1] != 0,
        /// Whether it is accelerated when one input is signed and the other is unsigned.
        mixed: bool = wire[2] != 0,
        /// Whether it is accelerated for signed inputs with a saturating sum.
        saturating_signed: bool = wire[3] != 0,
        /// Whether it is accelerated for unsigned inputs with a saturating sum.
        saturating_unsigned: bool = wire[4] != 0,
        /// Whether it is accelerated for mixed inputs with a saturating sum.
        saturating_mixed: bool = wire[5] != 0,
    }
}

record! {
    /// Where a device sits on the PCI bus.
    #[derive(Copy)]
    PciBusInfo = cl_device_pci_bus_info_khr;
    |wire: [u32; 4]| {
        /// The PCI domain.
        domain: u32 = wire[0],
        /// The bus.
        bus: u32 = wire[1],
        /// The device on that bus.
        device: u32 = wire[2],
        /// The function of that device.
        function: u32 = wire[3],
    }
}

record! {
    /// Where an AMD device sits on the PCI bus.
    #[derive(Copy)]
    TopologyAmd = cl_device_topology_amd;
    |wire: [u8; 24]| {
        /// The type of topology. The other fields are valid if it is 1, which means PCI Express.
        kind: u32 = bytemuck::pod_read_unaligned(&wire[..4]),
        /// The bus.
        bus: u8 = wire[21],
        /// The device on that bus.
        device: u8 = wire[22],
        /// The function of that device.
        function: u8 = wire[23],
    }
}

record! {
    /// A group of hardware queues of an Intel device.
    QueueFamilyIntel = cl_queue_family_properties_intel;
    |wire: [u32; (84_usize.next_multiple_of(align_of::<u64>())) / 4]| {
        /// The properties that its queues may have.
        properties: QueueProperties = FromWire::from_wire(bytemuck::cast([wire[0], wire[1]])),
        /// The commands that its queues accept.
        capabilities: QueueCapabilitiesIntel =
            FromWire::from_wire(bytemuck::cast([wire[2], wire[3]])),
        /// The number of queues in the family.
        count: u32 = wire[4],
        /// The family's name.
        name: String = name_text(bytemuck::cast_slice(&wire[5..21])),
    }
}

record! {
    /// Memory that a kernel uses on an Intel device.
    #[derive(Copy)]
    KernelAllocationIntel = cl_kernel_allocation_info_intel;
    |wire: [usize; 2 + 8 / size_of::<usize>()]| {
        /// Its address.
        base: Pointer = FromWire::from_wire(wire[0]),
        /// Its size in bytes.
        size: usize = wire[1],
        /// Where it lives.
        kind: UsmType = UsmType::from_raw(bytemuck::cast_slice(&wire[2..])[0]),
        /// The index of the argument that refers to it, or -1 if the driver allocated it for
        /// itself.
        arg_index: i32 = bytemuck::cast_slice(&wire[2..])[1],
    }
}

record! {
    /// The DirectX 9 surface behind an image.
    #[derive(Copy)]
    Dx9SurfaceInfo = cl_dx9_surface_info_khr;
    |wire: [usize; 2]| {
        /// The `IDirect3DSurface9`.
        resource: Pointer = FromWire::from_wire(wire[0]),
        /// Its shared handle.
        shared_handle: Pointer = FromWire::from_wire(wire[1]),
    }
}
