use crate::rig::*;
use clhpp::engine::{DeviceIdentity, DeviceSelector};
use clhpp::info::device;
use clhpp::{Device, DeviceType, ErrorKind, Version};
use harness::{Driver, Fake, Platform, Reply};

const UUID: &str = "00010203-0405-0607-0809-0a0b0c0d0e0f";

/// An empty platform, a failing one, an old CPU, and then an accelerator and three GPUs.
fn machine() -> Fake {
    let [cpu, gpu, accelerator] =
        [DeviceType::CPU, DeviceType::GPU, DeviceType::ACCELERATOR].map(|kind| kind.bits());
    Fake::new()
        .platform(Platform::default().devices(0))
        .platform(Platform::default().failing(OUT_OF_RESOURCES))
        .platform(Platform::version("OpenCL 1.2 old").device_types(&[cpu]))
        .platform(Platform::default().device_types(&[accelerator, gpu, gpu, gpu]))
        .env("CLHPP_DEVICE", "")
}

fn describe(driver: &Driver) {
    driver.reply("CL_DEVICE_UUID", Reply::bytes([0; 16]));
    driver.reply("CL_DEVICE_HOST_UNIFIED_MEMORY", Reply::u32(0));
    let devices = [
        ("Processor", (2, 0), 500, 64),
        ("Card", (3, 0), 400, 4),
        ("Intégré", (3, 1), 300, 2),
        ("Small 4090", (3, 2), 10, 16),
        ("Big", (3, 3), 100, 8),
    ];
    for (name, (platform, index), units, gibibytes) in devices {
        let set = |query, reply| driver.reply_for(driver.device(platform, index), query, reply);
        set("CL_DEVICE_NAME", Reply::text(name));
        set("CL_DEVICE_MAX_COMPUTE_UNITS", Reply::u32(units));
        set("CL_DEVICE_GLOBAL_MEM_SIZE", Reply::u64(gibibytes << 30));
        let address = [0, 0x1a + index as u32, 0, 0];
        set("CL_DEVICE_PCI_BUS_INFO_KHR", Reply::bytes(bytemuck::bytes_of(&address)));
    }
    driver.reply_for(driver.device(3, 1), "CL_DEVICE_HOST_UNIFIED_MEMORY", Reply::u32(1));
    driver.reply_for(driver.device(3, 2), "CL_DEVICE_UUID", Reply::bytes(Vec::from_iter(0..16)));
    driver.reply_for(driver.platform(2), "CL_PLATFORM_NAME", Reply::text("Elder Driver"));
}

fn name(device: &Device) -> String {
    device.get_info::<device::Name>().unwrap()
}

fn names(selector: DeviceSelector) -> Vec<String> {
    selector.ranked().unwrap().iter().map(name).collect()
}

#[test]
fn ranks_and_filters() {
    machine().run(|driver| {
        describe(driver);
        let any = DeviceSelector::new;
        assert_eq!(names(any()), ["Big", "Small 4090", "Intégré", "Card", "Processor"]);
        let others = DeviceType::CPU | DeviceType::ACCELERATOR;
        assert_eq!(names(any().device_type(others)), ["Card", "Processor"]);
        assert_eq!(names(any().device_type(others).min_version(Version::V2_0)), ["Card"]);
        assert_eq!(names(any().device_type(others).extension("cl_khr_fp64")), ["Card"]);
        assert_eq!(names(any().min_memory(16 << 30)), ["Small 4090", "Processor"]);
        assert_eq!(names(any().identity(UUID.parse().unwrap())), ["Small 4090"]);

        driver.reply_for(driver.device(3, 3), "CL_DEVICE_AVAILABLE", Reply::u32(0));
        driver.reply_for(driver.device(3, 2), "CL_DEVICE_AVAILABLE", Reply::status(-5));
        assert_eq!(names(any()), ["Intégré", "Card", "Processor"]);
    });
}

#[test]
fn the_error_has_every_device_and_every_reason() {
    machine().run(|driver| {
        describe(driver);
        let selector = DeviceSelector::new().device_type(DeviceType::GPU).min_memory(32 << 30);
        let error =
            selector.min_version(Version::V2_0).extension("cl_khr_fp64").ranked().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::NoDevice);
        assert_eq!(error.to_string().lines().count(), 8, "{error}");
        assert_says(&error, ": no device");
        assert_says(&error, "CL_OUT_OF_RESOURCES");
        assert_says(&error, "0: Processor (Elder Driver): its type is ");
        assert_says(&error, "; it has OpenCL 1.2 old, not 2.0; it lacks cl_khr_fp64\n");
        let memory = "it has 17179869184 bytes of memory, not 34359738368";
        assert_says(&error, &format!("{UUID}, 0000:1c:00.0): {memory}"));
    });
    Fake::new()
        .no_platform()
        .run(|_| assert_fails(Device::get_default(), ErrorKind::NoDevice, "no driver"));
}

#[test]
fn the_variable_steers_the_selector_and_the_default_device() {
    let nvidia_uuid = format!("GPU-{UUID}");
    for (value, expected) in [
        ("", "Big"),
        (" CPU\r\n", "Processor"),
        ("accelerator", "Card"),
        ("2", "Intégré"),
        ("4090", "Small 4090"),
        ("INTÉGRÉ", "Intégré"),
        ("elder", "Processor"),
        (&nvidia_uuid, "Small 4090"),
        ("00000000:1C:00.0", "Small 4090"),
        ("1a:00.0", "Card"),
    ] {
        machine().env("CLHPP_DEVICE", value).run(|driver| {
            describe(driver);
            assert_eq!(name(&DeviceSelector::new().best().unwrap()), expected);
            assert_eq!(name(Device::get_default().unwrap()), expected);
        });
    }
}

#[test]
fn the_variable_neither_falls_back_nor_beats_a_filter() {
    machine().env("CLHPP_DEVICE", "typo").run(|_| {
        assert_fails(Device::get_default(), ErrorKind::NoDevice, "CLHPP_DEVICE is \"typo\"");
    });
    machine().env("CLHPP_DEVICE", "cpu").run(|_| {
        let error = DeviceSelector::new().extension("cl_khr_fp64").best().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::NoDevice);
        assert_says(error, "): it lacks cl_khr_fp64\n");
    });
}

#[test]
fn a_default_platform_confines_the_default_device() {
    machine().run(|driver| {
        describe(driver);
        clhpp::Platform::all().unwrap()[2].set_default().unwrap();
        assert_eq!(name(Device::get_default().unwrap()), "Processor");
    });
}

#[test]
fn amd_gives_its_address_in_a_query_of_its_own() {
    let amd = Platform::version("OpenCL 2.1 AMD").extensions(["cl_amd_device_attribute_query"]);
    Fake::new().platform(amd).run(|driver| {
        let topology = [&1_u32.to_ne_bytes()[..], &[0; 17], &[0xc3, 2, 1]].concat();
        driver.reply("CL_DEVICE_TOPOLOGY_AMD", Reply::bytes(topology));
        let identities = DeviceIdentity::of(&Device::all(DeviceType::ALL).unwrap()[0]).unwrap();
        assert_eq!(identities, ["c3:02.1".parse().unwrap()]);
    });
}

#[test]
fn other_text_is_no_identity() {
    for text in ["", "gpu-", "1b:00", "1:2:3:4.5", "zz:00.0", &UUID[1..]] {
        assert_fails(text.parse::<DeviceIdentity>(), ErrorKind::InvalidInput, "neither a UUID nor");
    }
}
