//! Replies that are odd: first the kinds, then what particular drivers do.

use crate::rig::*;
use clhpp::ErrorKind::{BadReply, Driver, InvalidInput, Unsupported};
use clhpp::info::{build, device, kernel, platform, program, queue, sampler, sub_group};
use clhpp::*;
use harness::Reply;

/// What `P` of the device gives for `reply`.
fn device_says<P: info::Param<Device>>(rig: &Rig, reply: Reply) -> Result<P::Value> {
    rig.driver.reply(P::QUERY.name(), reply);
    rig.driver.clear_calls();
    rig.device.get_info::<P>()
}

#[test]
fn strings_always_decode_and_names_are_trimmed() {
    with_rig(|rig| {
        let long = "x".repeat(1000);
        let cases: [(&[u8], &str); 7] = [
            (b"no NUL", "no NUL"),
            (b"many\0\0\0\0", "many"),
            (b"junk\0after", "junk"),
            (b"", ""),
            (b"caf\xE9\0", "caf\u{FFFD}"),
            (b"   padded  name \t\0", "padded  name"),
            (long.as_bytes(), &long),
        ];
        for (bytes, text) in cases {
            assert_eq!(device_says::<device::Name>(rig, Reply::bytes(bytes))?, text);
        }
        Ok(())
    });
}

#[test]
fn strings_of_source_and_logs_keep_their_blanks_and_inner_nuls() {
    with_rig(|rig| {
        let program = rig.program("\r\n  // é \r\n")?;
        assert_eq!(program.get_info::<program::Source>()?, "\r\n  // é \r\n");
        rig.driver.reply("CL_PROGRAM_BUILD_LOG", Reply::bytes(b" first\0second\n\0\0"));
        assert_eq!(program.get_build_info::<build::Log>(&rig.device)?, " first\0second\n");
        Ok(())
    });
}

#[test]
fn strings_of_extensions_match_as_whole_words() {
    with_rig(|Rig { driver, device, .. }| {
        driver.reply("CL_DEVICE_EXTENSIONS", Reply::text("cl_khr_fp64_plus cl_khr_fp16"));
        assert!(device.has_extension("cl_khr_fp16")?);
        for part in ["cl_khr_fp64", "fp16", "", "cl_khr_fp64_plus cl_khr_fp16"] {
            assert!(!device.has_extension(part)?, "{part}");
        }
        Ok(())
    });
}

#[test]
fn odd_sizes_a_short_reply_is_padded_with_zeros() {
    with_rig(|rig| {
        assert_eq!(device_says::<device::GlobalMemSize>(rig, Reply::bytes([7]))?, 7);
        assert_eq!(device_says::<device::GlobalMemSize>(rig, Reply::bytes([]))?, 0);
        let overstated = Reply::words(&[5]).claiming_size(16);
        assert_eq!(device_says::<device::MaxWorkItemSizes>(rig, overstated)?, [5, 0]);
        assert_eq!(
            device_says::<device::MaxWorkItemSizes>(rig, Reply::bytes([1; 7]))?,
            [0_usize; 0]
        );
        // Half of a handle must not be retained.
        assert_fails(
            device_says::<device::ParentDevice>(rig, Reply::u32(64)),
            BadReply,
            "wrong size",
        );
        assert_fails(
            device_says::<device::Platform>(rig, Reply::words(&[0])),
            BadReply,
            "with null",
        );
        Ok(())
    });
}

#[test]
fn odd_sizes_a_reply_that_grows_is_retried_a_few_times() {
    with_rig(|rig| {
        let [first, second] = [300, 400].map(|length| "x".repeat(length));
        let once = Reply::text(&first).then(Reply::text(&first)).then(Reply::text(&second));
        assert_eq!(device_says::<device::Name>(rig, once)?, second);

        let for_ever = device_says::<device::Name>(rig, Reply::text(&first).growing(8));
        assert_fails(for_ever, BadReply, "CL_DEVICE_NAME with a size that changed 4 times");
        assert_eq!(rig.driver.total_calls(), 9);
        Ok(())
    });
}

#[test]
fn odd_sizes_a_claim_of_terabytes_is_refused_with_the_limit() {
    with_rig(|rig| {
        for size in [(256 << 20) + 1, 1 << 42, usize::MAX - 1] {
            let name = device_says::<device::Name>(rig, Reply::text("x").claiming_size(size));
            assert_fails(name, BadReply, &format!("{size} bytes; the limit is 268435456"));
            assert_eq!(rig.driver.total_calls(), 2);
        }
        rig.driver.reply("CL_PROGRAM_BINARY_SIZES", Reply::words(&[1 << 42]));
        assert_fails(rig.program(SAXPY)?.get_info::<program::Binaries>(), BadReply, "the limit");
        rig.driver.reply("CL_PROGRAM_BINARY_SIZES", Reply::words(&[]));
        assert_fails(rig.program(SAXPY)?.get_info::<program::Binaries>(), BadReply, "each device");
        Ok(())
    });
}

#[test]
fn unknown_values_are_kept_compared_and_printed() {
    with_rig(|rig @ Rig { driver, context, queue, .. }| {
        driver.image_formats(&[[0x410E, 0x10D2], [0x10B5, 0x10DA]]);
        let formats =
            context.supported_image_formats(MemFlags::READ_ONLY, MemObjectType::IMAGE2D)?;
        let vendors = ImageFormat::new(ChannelOrder::from_raw(0x410E), ChannelType::UNORM_INT8);
        assert_eq!(formats, [vendors, RGBA8]);
        assert_eq!((vendors.order.to_string(), vendors.pixel_size()), ("16654".into(), None));

        let config = device_says::<device::SingleFpConfig>(rig, Reply::u64(1 << 40 | 1))?;
        assert_eq!(
            (config.bits(), config.to_string()),
            (1 << 40 | 1, "DENORM | 0x10000000000".into())
        );
        assert_ne!(config, FpConfig::DENORM);

        driver.fail("clFinish", -9999);
        assert_eq!(queue.finish().unwrap_err().status(), Some(Status::from_raw(-9999)));
        assert_fails(queue.finish(), Driver, "clFinish failed with an unknown status (-9999)");
        Ok(())
    });
}

#[test]
fn nvidia_succeeds_into_a_short_buffer_while_pocl_fails_and_leaves_the_size_unwritten() {
    with_rig(|Rig { driver, platform, .. }| {
        let list = Reply::name_versions(&[("cl_khr_icd", [1, 2, 3]); 20]);
        for reply in [list.clone().short_buffer_succeeds(), list] {
            driver.reply("CL_PLATFORM_EXTENSIONS_WITH_VERSION", reply);
            let found = platform.get_info::<platform::ExtensionsWithVersion>()?;
            assert_eq!(
                Vec::from_iter(found.iter().map(ToString::to_string)),
                ["cl_khr_icd 1.2.3"; 20]
            );
        }
        Ok(())
    });
}

#[test]
fn pocl_and_nvidia_send_4_bytes_in_place_of_8() {
    with_rig(|rig @ Rig { driver, device, queue, .. }| {
        let capabilities = device_says::<device::DeviceEnqueueCapabilities>(rig, Reply::u32(1))?;
        assert_eq!(capabilities, DeviceEnqueueCapabilities::SUPPORTED);
        driver.reply("CL_QUEUE_DEVICE_DEFAULT", Reply::u32(0));
        assert_eq!(queue.get_info::<queue::DeviceDefault>()?, None);
        driver.reply("CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE", Reply::u32(48));
        assert_eq!(
            rig.program(SAXPY)?.get_build_info::<build::GlobalVariableTotalSize>(device)?,
            48
        );
        Ok(())
    });
}

#[test]
fn nvidia_sends_14_bytes_for_a_version_and_an_error_for_an_empty_list() {
    with_rig(|rig| {
        let version = device_says::<device::OpenclCNumericVersionKhr>(rig, Reply::bytes([1; 14]));
        assert_fails(version, Driver, "CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR");

        let list = device_says::<device::ExtensionsWithVersion>(rig, Reply::status(INVALID_VALUE));
        assert_fails(list, Driver, "CL_INVALID_VALUE");
        assert_eq!(rig.device.extension_version("cl_khr_icd")?, None);
        Ok(())
    });
}

#[test]
fn pocl_reports_a_size_without_writing_and_writes_without_a_size() {
    with_rig(|rig| {
        rig.driver.reply("CL_PROGRAM_KERNEL_NAMES", Reply::bytes([]).claiming_size(1));
        assert_eq!(rig.program(SAXPY)?.get_info::<program::KernelNames>()?.iter().count(), 0);

        let unsized_reply = Reply::default().size_unwritten();
        let devices = device_says::<device::CommandBufferSyncDevicesKhr>(rig, unsized_reply)?;
        assert_eq!(devices, std::slice::from_ref(&rig.device));
        let too_long = Reply::text(&"x".repeat(300)).size_unwritten();
        assert_fails(device_says::<device::Name>(rig, too_long), BadReply, "without a size");
        Ok(())
    });
}

#[test]
fn pocl_and_intel_give_size_0_for_the_local_size_of_a_sub_group_count() {
    with_rig(|rig| {
        let reply = Reply::default().claiming_size_without_buffer(0);
        rig.driver.reply("CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT", reply);
        let kernel = rig.kernel(SAXPY)?;
        let size =
            kernel.get_sub_group_info::<sub_group::LocalSizeForSubGroupCount>(&rig.device, 2)?;
        assert_eq!(size, [64, 1, 1]);
        Ok(())
    });
}

#[test]
fn pocl_refuses_the_log_before_a_build_and_sends_a_junk_byte_for_a_property_array() {
    with_rig(|Rig { driver, device, context, queue, .. }| {
        driver.reply("CL_PROGRAM_BUILD_LOG", Reply::status(-44));
        let log = Program::from_source(context, SAXPY)?.get_build_info::<build::Log>(device);
        assert_fails(log, Driver, "CL_INVALID_PROGRAM (-44): CL_PROGRAM_BUILD_LOG");
        // A command buffer's array has the same decoder.
        driver.reply("CL_QUEUE_PROPERTIES_ARRAY", Reply::bytes([0xA7]));
        assert_eq!(queue.get_info::<queue::PropertiesArray>()?, [0_u64; 0]);
        Ok(())
    });
}

#[test]
fn intel_and_nvidia_give_size_0_for_the_source_of_a_binary() {
    with_rig(|rig| {
        rig.driver.reply("CL_PROGRAM_SOURCE", Reply::bytes([]));
        assert_eq!(rig.program(SAXPY)?.get_info::<program::Source>()?, "");
        Ok(())
    });
}

#[test]
fn intel_leaves_junk_after_the_name_of_a_name_version() {
    with_rig(|rig| {
        let read = |name| {
            device_says::<device::IlsWithVersion>(rig, Reply::name_versions(&[(name, [1, 4, 0])]))
        };
        let (dirty, clean) = (read("SPIR-V\0junk")?, read("SPIR-V")?);
        assert_eq!((dirty[0].name(), dirty[0].version()), ("SPIR-V", Version::new(1, 4, 0)));
        assert_eq!(dirty, clean);
        Ok(())
    });
}

#[test]
fn oclgrind_sends_junk_attributes_four_device_types_and_a_sampler_count_of_0() {
    with_rig(|rig @ Rig { driver, context, .. }| {
        driver.reply("CL_KERNEL_ATTRIBUTES", Reply::bytes(b"a\xFF\0\xFE\0"));
        assert_eq!(rig.kernel(SAXPY)?.get_info::<kernel::Attributes>()?, "a\u{FFFD}");
        let kinds = device_says::<device::Type>(rig, Reply::u64(0xF))?;
        assert_eq!(kinds.to_string(), "DEFAULT | CPU | GPU | ACCELERATOR");

        driver.reply("CL_SAMPLER_REFERENCE_COUNT", Reply::u32(0));
        let sampler = Sampler::new(context, false, AddressingMode::NONE, FilterMode::NEAREST)?;
        assert_eq!(sampler.clone().get_info::<sampler::ReferenceCount>()?, 0);
        assert_eq!(driver.entry(sampler.as_raw()).references, 1);
        Ok(())
    });
}

#[test]
fn several_send_an_empty_list_as_size_0_or_one_zero_and_pad_their_separators() {
    with_rig(|rig| {
        for empty in [Reply::words(&[]), Reply::words(&[0])] {
            assert_eq!(device_says::<device::PartitionProperties>(rig, empty.clone())?, []);
            assert_eq!(device_says::<device::PartitionType>(rig, empty.clone())?, None);
            assert_eq!(device_says::<device::CommandBufferSyncDevicesKhr>(rig, empty.clone())?, []);
            assert_eq!(device_says::<device::SpirvExtensions>(rig, empty)?, [""; 0]);
        }
        for text in ["a  b ", "a;b;", " a; b"] {
            let names = device_says::<device::BuiltInKernels>(rig, Reply::text(text))?;
            assert_eq!(Vec::from_iter(names.iter()), ["a", "b"]);
        }
        Ok(())
    });
}

#[test]
fn rusticl_is_never_asked_for_a_binary_that_it_lacks() {
    for (version, faulty) in [("22.3.6", true), ("26.1.0", false)] {
        with_driver(two_devices(), |driver| {
            driver.reply("CL_PLATFORM_NAME", Reply::text("rusticl"));
            driver.reply("CL_DRIVER_VERSION", Reply::text(version));
            let Rig { device, context, .. } = &Rig::new(driver, 0)?;
            let (program, failed) =
                (Program::from_source(context, SAXPY)?, Program::from_source(context, "#error")?);
            failed.build("").unwrap_err();
            for unbuilt in [&program, &failed] {
                assert_fails(
                    unbuilt.get_info::<program::Binaries>(),
                    InvalidInput,
                    "has been built",
                );
            }
            program.build_for(std::slice::from_ref(device), "")?;
            let binaries = program.get_info::<program::Binaries>();
            match faulty {
                true => assert_fails(binaries, Unsupported, "every device"),
                false => {
                    assert_eq!(Vec::from_iter(binaries?.iter().map(Vec::is_empty)), [false, true])
                }
            }
            Ok(())
        });
    }
}
