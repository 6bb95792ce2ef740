//! What a report becomes, and which texts are refused.

use super::*;
use crate::rig::{assert_fails, assert_says};
use clhpp::engine::{DeviceIdentity, DeviceSelector};
use clhpp::info::{DeviceInfo as D, platform};
use clhpp::{ErrorKind, Platform, Status, Version};

#[test]
fn each_form_of_value_is_read() -> Result<()> {
    let devices = devices(&vendors());
    let families = "3:67108880:4:ccs 0:0:1:linked bcs";
    for (index, query, expected) in [
        (0, D::VendorId, "4318"),
        (0, D::Uuid, "00112233445566778899aabbccddeeff"),
        (0, D::LuidKhr, "6d69637300000000"),
        (0, D::OpenclCAllVersions, "OpenCL C:4194304 OpenCL C:4202496 OpenCL C:12582912"),
        (0, D::PciBusInfoKhr, "1:27:0:2"),
        (0, D::PartitionProperties, ""),
        (0, D::MaxWorkItemSizes, "1024 1024 64"),
        (0, D::ExternalMemoryImportHandleTypesKhr, "8288 8293 8304"),
        (0, D::QueueOnDeviceMaxSize, "262144"),
        (0, D::IlVersion, ""),
        (2, D::Type, "5"),
        (2, D::BoardNameAmd, "Red™ RX [Édition: 2]"),
        (2, D::TopologyAmd, "1:193:0:0"),
        (2, D::PartitionTypesExt, "16464 16466 16537"),
        (2, D::AffinityDomainsExt, "16 119"),
        (2, D::GlobalFreeMemoryAmd, "4000000 3900000"),
        (2, D::SingleFpAtomicCapabilitiesExt, "6"),
        (2, D::TerminateCapabilityKhr, "1"),
        (3, D::TopologyAmd, "1:3:31:1"),
        (3, D::PartitionProperties, "4230 16466"),
        (3, D::QueueOnHostProperties, "2147483650"),
        (3, D::QueueFamilyPropertiesIntel, families),
        (3, D::SimultaneousInteropsIntel, "8200 8201 0 16413 0"),
        (3, D::SupportedRegisterAllocationsArm, "32 -64"),
    ] {
        assert_eq!(format!("{:#}", devices[index].query(query)?), expected, "{query:?}");
    }
    assert_eq!(devices[0].extension_version("cl_khr_pci_bus_info")?, Some(Version::new(0, 9, 5)));
    assert_eq!(DeviceIdentity::of(&devices[2])?[0].to_string(), "0000:c1:00.0");
    Ok(())
}

/// The output of clinfo 3.0.23 for PoCL beside NVIDIA's driver 580, with the UUID replaced.
#[test]
fn a_real_report_of_a_gpu() -> Result<()> {
    let devices = devices(&Machine::from_clinfo(include_str!("../../support/reports/h200.txt"))?);
    let gpu = &devices[1];
    assert_eq!(gpu.get_info::<device::Name>()?, "NVIDIA H200");
    assert_eq!(gpu.get_info::<device::GlobalMemSize>()?, 150_109_880_320);
    let nvidia = gpu.get_info::<device::Platform>()?;
    // The report has an error for both, but the driver answers the first with an empty list.
    assert!(nvidia.get_info::<platform::SemaphoreExportHandleTypesKhr>()?.is_empty());
    assert_fails(
        nvidia.get_info::<platform::SemaphoreTypesKhr>(),
        ErrorKind::Driver,
        "INVALID_VALUE",
    );
    Ok(())
}

#[test]
fn json_has_forms_of_its_own() -> Result<()> {
    let machine = Machine::from_clinfo(
        r#"{ "devices" : [ { "online" : [ { "CL_DEVICE_NAME" : " a \"b\" \\\t\u00e9\ud83d\ude80 ",
            "CL_DEVICE_NUMERIC_VERSION" : { " raw " : 12582912, "version" : "3.0.0" },
            "CL_DEVICE_ILS_WITH_VERSION" : { }, "CL_DEVICE_TOPOLOGY_AMD" : "<unknown (7): 0 0 0 0 512>",
            "CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL" : {"ccs" : { "count" : 4, "proprerties" :
                { "raw" : 3, "properties" : [ ] }, "capabilities" : { "raw" : 256 }} }
        } ], "offline" : [ { "CL_DEVICE_NAME" : "gfx803" } ] } ], "platforms" : [ { } ] }"#,
    )?;
    let [device] = &devices(&machine)[..] else { panic!("not one device") };
    let queries = [
        D::Name,
        D::NumericVersion,
        D::IlsWithVersion,
        D::TopologyAmd,
        D::QueueFamilyPropertiesIntel,
    ];
    let answers = queries.map(|query| format!("{:#}", device.query(query).unwrap()));
    assert_eq!(answers, ["a \"b\" \\\té🚀", "12582912", "", "7:2:0:0", "3:256:4:ccs"]);
    Ok(())
}

#[test]
fn a_query_that_is_lacking_or_failed_fails_as_on_a_driver() {
    let devices = devices(&vendors());
    let lacking = devices[2].get_info::<device::WarpSizeNv>().unwrap_err();
    assert_eq!(
        (lacking.kind(), lacking.status()),
        (ErrorKind::Driver, Some(Status::INVALID_VALUE))
    );
    assert_says(lacking, "cl_nv_device_attribute_query");
    let failed = devices[0].get_info::<device::IlsWithVersion>().unwrap_err();
    assert_eq!(failed.status(), Some(Status::OUT_OF_RESOURCES));
    assert_fails(
        devices[2].get_info::<device::ParentDevice>(),
        ErrorKind::Driver,
        "CL_INVALID_VALUE",
    );
}

#[test]
fn a_query_that_the_program_declares_is_answered() -> Result<()> {
    clhpp::param_traits! {
        // SAFETY: NVIDIA answers this id with a `cl_uint`.
        unsafe impl Param<Device> {
            CL_DEVICE_PCI_BUS_ID_NV = 0x4008 => PciBusId: u32, "cl_nv_device_attribute_query";
        }
    }
    assert_eq!(devices(&vendors())[0].get_info::<PciBusId>()?, 27);
    assert_eq!(devices(vendors().set::<PciBusId>(3))[0].get_info::<PciBusId>()?, 3);
    Ok(())
}

#[test]
fn platforms_list_their_devices_by_type() -> Result<()> {
    harness::isolated(&[("CLHPP_DEVICE", None)], || {
        vendors().run(|| {
            let platforms = Platform::all().unwrap();
            let named = platforms.iter().map(|found| found.get_info::<platform::Name>().unwrap());
            assert_eq!(Vec::from_iter(named), ["Green", "Red", "Empty", "Blue"]);
            assert_eq!(
                names(Device::all(DeviceType::GPU)),
                ["Green Small", "Green Large", "gfx1030"]
            );
            assert_eq!(names(Device::all(DeviceType::CPU | DeviceType::CUSTOM)), ["Blue CPU"]);
            assert_eq!(names(platforms[0].devices(DeviceType::DEFAULT)), ["Green Small"]);
            assert_eq!(names(platforms[2].devices(DeviceType::ALL)), [""; 0]);
            assert_fails(
                platforms[0].devices(DeviceType::empty()),
                ErrorKind::Driver,
                "DEVICE_TYPE",
            );
            assert_eq!(names(DeviceSelector::new().min_memory(16 << 30).ranked()), ["Green Large"]);
        });
    });
    Ok(())
}

#[test]
fn other_text_is_refused_with_its_line() {
    let line_of = |part| VENDORS[..VENDORS.find(part).unwrap()].lines().count();
    let changed = |old, new, words| (VENDORS.replacen(old, new, 1), line_of(old), words);
    let json = "$ clinfo --json\n{ \"platforms\": [{}],\n\"devices\": [{ \"online\": [{\n";
    for (text, line, words) in [
        (String::new(), 1, "the output of `clinfo`"),
        ("\n\nDear support,\nit is slow".into(), 3, "\"Dear support,\""),
        changed("49152", "48 KiB", "\"48 KiB\" is no value of CL_DEVICE_LOCAL_MEM_SIZE"),
        changed("0x10de", "0x10de00000", "CL_DEVICE_VENDOR_ID"),
        changed("0x10de", "-1", "CL_DEVICE_VENDOR_ID"),
        changed("CL_TRUE", "Yes", "CL_DEVICE_AVAILABLE"),
        changed("CL_DEVICE_TYPE_CPU", "CL_DEVICE_TYPE_QPU", "CL_DEVICE_TYPE"),
        changed("ccddeeff", "ccddee", "CL_DEVICE_UUID_KHR"),
        changed("C:0xc00000", "C", "CL_DEVICE_OPENCL_C_ALL_VERSIONS"),
        (format!("{json}\"CL_DEVICE_AVAILABLE\": 7 }}] }}] }}"), 4, "CL_DEVICE_AVAILABLE"),
        (format!("{json}\"CL_DEVICE_NAME\": \"cut"), 4, "bad JSON"),
        (format!("{{\"platforms\":{}", "[".repeat(100_000)), 1, "bad JSON"),
        (r#"{ "name": "clhpp" }"#.into(), 1, "does not start the output"),
        (r#"{ "platforms": [{}] }"#.into(), 1, "no list \"devices\""),
    ] {
        let error = Machine::from_clinfo(&text).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
        assert_says(&error, words);
        assert_says(error.to_string().replace(',', " "), &format!("line {line} "));
    }
}
