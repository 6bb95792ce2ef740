//! Extensions that are other forms of core functions, and image requirements.

use super::*;
use crate::rig::*;
use clhpp::ErrorKind::{InvalidInput, Unsupported};
use clhpp::ext::FissionDomain;
use clhpp::ext::fission::Fission;
use clhpp::ext::image_requirements::ImageRequirements;
use clhpp::info::{image_requirements, sub_group};
use clhpp::*;
use harness::Reply;

const KHR_FORMS: [&str; 4] = [
    "cl_khr_il_program",
    "cl_khr_subgroups",
    "cl_khr_create_command_queue",
    "cl_khr_suggested_local_work_size",
];

/// Uses each function that has a KHR form, in the order of `KHR_FORMS`.
fn use_each(rig: &Rig, kernel: &Kernel) -> [Result<()>; 4] {
    let (context, device) = (&rig.context, &rig.devices[0]);
    // SAFETY: the fake driver takes text as IL and any property, and runs no kernel.
    unsafe {
        [
            Program::from_il(context, b"kernel void il() {}").map(drop),
            kernel
                .get_sub_group_info::<sub_group::MaxSubGroupSizeForNdrangeKhr>(
                    device,
                    [8, 2].into(),
                )
                .map(drop),
            CommandQueue::with_property_list(context, device, &[0x1093, 2]).map(drop),
            kernel
                .suggested_local_size(EnqueueArgs::new(&rig.queue, [64, 4]).offset([1, 2]))
                .map(drop),
        ]
    }
}

#[test]
fn an_old_platform_gets_the_khr_forms() {
    with_rig_on(
        only(harness::Platform::version("OpenCL 1.2").extensions(KHR_FORMS)),
        |rig @ Rig { driver, .. }| {
            let kernel = rig.kernel(KERNEL)?;
            use_each(rig, &kernel).into_iter().collect::<Result<()>>()?;
            let [c, d, q, k] = [
                rig.context.as_raw(),
                rig.devices[0].as_raw(),
                rig.queue.as_raw(),
                kernel.as_raw(),
            ]
            .map(word);
            let il = driver.last_call("clCreateProgramWithILKHR");
            assert_eq!(
                (il[0].int(), il["il"].bytes(), il["length"].int()),
                (c, &b"kernel void il() {}"[..], 19)
            );
            let size = size_of::<usize>() as u64;
            assert_called(
                driver,
                "clGetKernelSubGroupInfoKHR",
                &[k, d, 0x2033, 2 * size, 8, 2, size],
            );
            assert_called(driver, "clCreateCommandQueueWithPropertiesKHR", &[c, d, 0x1093, 2, 0]);
            assert_called(driver, "clGetKernelSuggestedLocalWorkSizeKHR", &[q, k, 2, 1, 2, 64, 4]);
            Ok(())
        },
    );
}

#[test]
fn a_new_platform_gets_the_core_forms_and_a_bare_one_an_error() {
    with_rig(|rig @ Rig { driver, .. }| {
        use_each(rig, &rig.kernel(KERNEL)?).into_iter().collect::<Result<()>>()?;
        // Not the suggested size, which needs a loader of OpenCL 3.1.
        for function in [
            "clCreateProgramWithIL",
            "clGetKernelSubGroupInfo",
            "clCreateCommandQueueWithProperties",
        ] {
            assert!(
                driver.calls(function) > 0 && driver.calls(&format!("{function}KHR")) == 0,
                "{function}"
            );
        }
        Ok(())
    });
    with_rig_on(only(harness::Platform::version("OpenCL 1.2")), |rig| {
        for (result, extension) in use_each(rig, &rig.kernel(KERNEL)?).into_iter().zip(KHR_FORMS) {
            assert_fails(result, Unsupported, extension);
        }
        Ok(())
    });
}

#[test]
fn fission_splits_and_counts_devices_on_opencl_1_1() {
    let platform = harness::Platform::version("OpenCL 1.1").extensions(["cl_ext_device_fission"]);
    with_rig_on(only(platform), |Rig { driver, devices, .. }| {
        let cases: [(_, &[u64], _); 4] = [
            (Fission::Equally(2), &[0x4050, 2, 0], 4),
            (Fission::ByCounts(vec![1, 3]), &[0x4051, 1, 3, 0, 0], 2),
            (Fission::ByNames(vec![0, 5]), &[0x4052, 0, 5, u64::MAX, 0], 1),
            (Fission::ByAffinityDomain(FissionDomain::NUMA), &[0x4053, 0x10, 0], 2),
        ];
        for (how, list, count) in cases {
            driver.clear_calls();
            assert_eq!(devices[0].fission(&how)?.clone().len(), count);
            assert_eq!(driver.last_call("clCreateSubDevicesEXT")["properties"].ints(), list);
            let counted = (driver.calls("clRetainDeviceEXT"), driver.calls("clReleaseDeviceEXT"));
            assert_eq!(counted, (count as u64, 2 * count as u64));
        }
        for bad in [Fission::Equally(0), Fission::ByCounts(vec![1, 0]), Fission::ByNames(vec![8])] {
            assert_fails(devices[0].fission(&bad), InvalidInput, "compute unit");
        }
        driver.reply("CL_DEVICE_PARTITION_TYPES_EXT", Reply::u64(0));
        assert_fails(devices[0].fission(&Fission::Equally(1)), Unsupported, "EQUALLY_EXT");
        Ok(())
    });
}

#[test]
fn image_requirements_pass_what_is_set() {
    with_rig(|rig @ Rig { driver, .. }| {
        let (any, c) = (ImageRequirements::new(&rig.context)?, word(rig.context.as_raw()));
        any.get_info::<image_requirements::MaxWidthExt>()?;
        assert_called(driver, "clGetImageRequirementsInfoEXT", &[c, 0, 0, 0, 0, 0x12B3, 4]);
        let image = any.flags(MemFlags::READ_ONLY).format(RGBA8).size::<image_kind::D2>([5, 3])?;
        // SAFETY: the property refers to nothing.
        let image = unsafe { image.property_list(&[0x5000, 1]) };
        assert_eq!(image.get_info::<image_requirements::SizeExt>()?, 60);
        let expected = [c, 0x5000, 1, 0, 4, 0x10B5, 0x10DA, 0x10F1, 5, 3, 0, 0];
        assert_called(driver, "clGetImageRequirementsInfoEXT", &expected);
        Ok(())
    });
}
