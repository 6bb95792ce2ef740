//! Platforms, devices and sub-devices.

use crate::answer::hand_out;
use crate::entry::prelude::*;
use crate::raw::Block;
use crate::value::{Facts, pack_version};

pub const MAX_WORK_GROUP_SIZE: usize = 256;
pub const MAX_IMAGE_SIDE: usize = 8192;
pub const MAX_IMAGE_LAYERS: usize = 2048;
pub const MAX_IMAGE_BUFFER: usize = 65536;
pub const BUILT_IN_KERNELS: &str = "fake.copy;fake.fill";
const SEMAPHORE_HANDLE_TYPES: [u32; 5] = [0x2055, 0x2056, 0x2057, 0x2058, 0x2068];
const MEMORY_HANDLE_TYPES: [u32; 5] = [0x2060, 0x2061, 0x2062, 0x2067, 0x2069];

/// Makes the objects for the script's platforms and their root devices.
pub fn create_roots(d: &mut State) {
    for (index, described) in d.script.platforms.clone().into_iter().flatten().enumerate() {
        d.current.platform = Some(index);
        let names: Vec<&str> = described.extensions.iter().map(|extension| &*extension.0).collect();
        let versioned = Value::name_versions(
            described.extensions.iter().map(|(name, version)| (&**name, *version)),
        );
        let version = pack_version([described.version.0, described.version.1, 0]);
        let platform = create_root(
            d,
            Kind::Platform,
            facts![
                CL_PLATFORM_PROFILE: "FULL_PROFILE",
                CL_PLATFORM_VERSION: &*described.version_text,
                CL_PLATFORM_NUMERIC_VERSION: version,
                CL_PLATFORM_NAME: &*format!("Fake platform {index}"),
                CL_PLATFORM_VENDOR: "Fake vendor",
                CL_PLATFORM_EXTENSIONS: &*names.join(" "),
                CL_PLATFORM_EXTENSIONS_WITH_VERSION: versioned.clone(),
                CL_PLATFORM_ICD_SUFFIX_KHR: &*described.icd_suffix,
                CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR: SEMAPHORE_HANDLE_TYPES,
                CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR: SEMAPHORE_HANDLE_TYPES,
                CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR: MEMORY_HANDLE_TYPES,
            ],
        );
        let devices = described.device_types.iter().enumerate().map(|(position, &device_type)| {
            let device = create_root(d, Kind::Device, capabilities());
            d[device].learn(facts![
                CL_DEVICE_TYPE: device_type,
                CL_DEVICE_NAME: &*format!("Fake device {index}.{position}"),
                CL_DEVICE_PLATFORM: platform,
                CL_DEVICE_VERSION: &*described.version_text,
                CL_DEVICE_NUMERIC_VERSION: version,
                CL_DEVICE_EXTENSIONS: &*names.join(" "),
                CL_DEVICE_EXTENSIONS_WITH_VERSION: versioned.clone(),
                CL_DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR: [device],
            ]);
            device
        });
        let devices = devices.collect();
        d.roots.push((platform, devices));
    }
}

fn create_root(d: &mut State, kind: Kind, facts: Facts) -> usize {
    let root = d.create(kind, &[], facts);
    d.keep_private(root);
    d[root].permanent = true;
    root
}

/// What every device says of itself. Any other number is 1, and any other flag is set.
fn capabilities() -> Facts {
    facts![
        CL_DEVICE_VENDOR: "Fake vendor",
        CL_DRIVER_VERSION: "1.0",
        CL_DEVICE_PROFILE: "FULL_PROFILE",
        CL_DEVICE_OPENCL_C_VERSION: "OpenCL C 1.2 fake",
        CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR: pack_version([1, 2, 0]),
        CL_DEVICE_OPENCL_C_ALL_VERSIONS: Value::name_versions([("OpenCL C", [1, 2, 0]), ("OpenCL C", [3, 0, 0])]),
        CL_DEVICE_IL_VERSION: "SPIR-V_1.2",
        CL_DEVICE_ILS_WITH_VERSION: Value::name_versions([("SPIR-V", [1, 2, 0])]),
        CL_DEVICE_BUILT_IN_KERNELS: BUILT_IN_KERNELS,
        CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION: Value::name_versions(BUILT_IN_KERNELS.split(';').zip([[1, 0, 0]; 2])),
        CL_DEVICE_MAX_COMPUTE_UNITS: 8,
        CL_DEVICE_WARP_SIZE_NV: 32,
        CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS: 3,
        CL_DEVICE_MAX_WORK_GROUP_SIZE: MAX_WORK_GROUP_SIZE,
        CL_DEVICE_MAX_WORK_ITEM_SIZES: [MAX_WORK_GROUP_SIZE; 3],
        CL_DEVICE_MAX_NUM_SUB_GROUPS: 8,
        CL_DEVICE_MAX_PARAMETER_SIZE: 1024,
        CL_DEVICE_ADDRESS_BITS: usize::BITS,
        CL_DEVICE_MAX_MEM_ALLOC_SIZE: Block::MAX_SIZE,
        CL_DEVICE_GLOBAL_MEM_SIZE: 4 * Block::MAX_SIZE,
        CL_DEVICE_LOCAL_MEM_SIZE: 32768,
        CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: 65536,
        CL_DEVICE_MEM_BASE_ADDR_ALIGN: 8 * Block::ALIGNMENT,
        CL_DEVICE_IMAGE2D_MAX_WIDTH: MAX_IMAGE_SIDE,
        CL_DEVICE_IMAGE2D_MAX_HEIGHT: MAX_IMAGE_SIDE,
        CL_DEVICE_IMAGE3D_MAX_WIDTH: MAX_IMAGE_SIDE,
        CL_DEVICE_IMAGE3D_MAX_HEIGHT: MAX_IMAGE_SIDE,
        CL_DEVICE_IMAGE3D_MAX_DEPTH: MAX_IMAGE_LAYERS,
        CL_DEVICE_IMAGE_MAX_ARRAY_SIZE: MAX_IMAGE_LAYERS,
        CL_DEVICE_IMAGE_MAX_BUFFER_SIZE: MAX_IMAGE_BUFFER,
        CL_DEVICE_PIPE_MAX_PACKET_SIZE: 1024,
        CL_DEVICE_SINGLE_FP_CONFIG: 0x3F,
        CL_DEVICE_DOUBLE_FP_CONFIG: 0x3F,
        CL_DEVICE_EXECUTION_CAPABILITIES: 3,
        CL_DEVICE_QUEUE_PROPERTIES: 3,
        CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES: 3,
        CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE: 16384,
        CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE: 262144,
        CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES: 3,
        CL_DEVICE_SVM_CAPABILITIES: 0xF,
        CL_DEVICE_PARTITION_MAX_SUB_DEVICES: 8,
        CL_DEVICE_PARTITION_PROPERTIES: [0x1086, 0x1087, 0x1088],
        CL_DEVICE_PARTITION_AFFINITY_DOMAIN: 0x3F,
        CL_DEVICE_PARTITION_TYPES_EXT: [0x4050, 0x4051, 0x4052, 0x4053],
        CL_DEVICE_AFFINITY_DOMAINS_EXT: [1, 2, 3, 4, 0x10],
        CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR: 7,
        CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR: 3,
        CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR: 0,
        CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR: 0x1F,
        CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR: SEMAPHORE_HANDLE_TYPES,
        CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR: SEMAPHORE_HANDLE_TYPES,
        CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR: MEMORY_HANDLE_TYPES,
    ]
}

/// The current platform's devices of a type. Finding none is an error.
pub fn devices_of_type(d: &State, wanted: u64) -> Outcome<Vec<usize>> {
    d.platform().device_list_status.map_or(Ok(()), Err)?;
    let all = d.roots[d.current.platform.unwrap_or(0)].1.iter().copied().enumerate();
    let matching = all.filter(|&(position, device)| {
        let default = u64::from(position == 0);
        (d[device].number("CL_DEVICE_TYPE") as u64 | default) & wanted != 0
    });
    Some(matching.map(|(_, device)| device).collect::<Vec<_>>())
        .filter(|found| !found.is_empty())
        .ok_or(DEVICE_NOT_FOUND)
}

/// Splits a device, by the properties of core OpenCL or of `cl_ext_device_fission`.
pub fn partition(
    d: &mut State,
    parent: usize,
    how: Properties,
    room: u32,
    out: Out<usize>,
    count: Out<u32>,
) -> Outcome {
    let units = d[parent].number("CL_DEVICE_MAX_COMPUTE_UNITS") as u64;
    let shares = match how.entries.first().map(|(kind, values)| (kind, &values[..])) {
        Some((0x1086 | 0x4050, &[each @ (1..)])) => vec![each; (units / each) as usize],
        Some((0x1087 | 0x4051, counts)) => counts.to_vec(),
        Some((0x1088 | 0x4053, _)) => vec![units / 2; 2],
        Some((0x4052, names)) => vec![names.len() as u64],
        _ => return Err(INVALID_VALUE),
    };
    let total = shares.iter().fold(0, |total, &share| share.saturating_add(total));
    require((1..=units).contains(&total), DEVICE_PARTITION_FAILED)?;
    require(out.is_null() || room as usize >= shares.len(), INVALID_VALUE)?;
    count.set(shares.len() as u32);
    let children = shares.iter().filter(|_| !out.is_null()).map(|&share| {
        let child = d.create(Kind::Device, &[parent], d[parent].contents.facts.clone());
        d[child].learn(facts![
            CL_DEVICE_MAX_COMPUTE_UNITS: share,
            CL_DEVICE_PARTITION_MAX_SUB_DEVICES: share,
            CL_DEVICE_PARENT_DEVICE: parent,
            CL_DEVICE_PARENT_DEVICE_EXT: parent,
            CL_DEVICE_PARTITION_TYPE: &how.words[..],
            CL_DEVICE_PARTITION_STYLE_EXT: &how.words[..],
        ]);
        child
    });
    out.set_all(&children.collect::<Vec<_>>());
    Ok(())
}

pub fn list_platforms(d: &State, room: u32, out: Out<usize>, count: Out<u32>) -> Outcome {
    let platforms: Vec<usize> = d.roots.iter().map(|root| root.0).collect();
    hand_out(&platforms, room, out, count)?;
    require(!platforms.is_empty(), PLATFORM_NOT_FOUND_KHR)
}

counted!(clRetainDevice, clReleaseDevice, device: Device);

getters! { d;
    fn clGetPlatformInfo(platform: Platform, param_name: u32) { d.recall(platform, param_name) }

    fn clGetDeviceInfo(device: Device, param_name: u32) { d.recall(device, param_name) }
}

calls! { d;
    fn clGetPlatformIDs(num_entries: u32, platforms: Out<usize>, num_platforms: Out<u32>) {
        list_platforms(d, num_entries, platforms, num_platforms)
    }

    fn clGetDeviceIDs(platform: Platform, device_type: u64, num_entries: u32, devices: Out<usize>, num_devices: Out<u32>) {
        hand_out(&devices_of_type(d, device_type)?, num_entries, devices, num_devices)
    }

    fn clCreateSubDevices(
        in_device: Device, properties: Props, num_devices: u32, out_devices: Out<usize>, num_devices_ret: Out<u32>
    ) {
        d.demand(in_device, "CL_DEVICE_PARTITION_PROPERTIES", u64::MAX)?;
        partition(d, in_device, properties, num_devices, out_devices, num_devices_ret)
    }

    fn clGetDeviceAndHostTimer(device: Device, device_timestamp: Out<u64>, host_timestamp: Out<u64>) {
        d.clock += 1000;
        device_timestamp.set(d.clock);
        host_timestamp.set(d.clock + 1);
        Ok(())
    }

    fn clGetHostTimer(device: Device, host_timestamp: Out<u64>) {
        d.clock += 1000;
        host_timestamp.set(d.clock + 1);
        Ok(())
    }

    fn clUnloadCompiler() { Ok(()) }

    fn clUnloadPlatformCompiler(platform: Platform) { Ok(()) }
}
