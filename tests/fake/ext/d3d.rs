use super::*;
use crate::rig::*;
use clhpp::ext::d3d::{DeviceSet, Direct3D, Source};
use clhpp::*;

#[test]
fn each_version_has_its_own_functions_and_numbers() {
    for (version, n, first) in [(Direct3D::V10, 10, 0x4010), (Direct3D::V11, 11, 0x4019)] {
        // SAFETY: the fake driver takes any pointer but null.
        with_rig(|Rig { driver, platform, devices, queue, context, .. }| unsafe {
            let (p, list) = (word(platform.as_raw()), format!("clGetDeviceIDsFromD3D{n}KHR"));
            assert_eq!(
                version.devices(platform, Source::Device(foreign(0xD0)), DeviceSet::Preferred)?,
                *devices
            );
            assert_called(driver, &list, &[p, first, 0xD0, first + 2]);
            driver.fail(&list, harness::spec::status("CL_DEVICE_NOT_FOUND"));
            assert_eq!(
                version.devices(platform, Source::DxgiAdapter(foreign(0xA0)), DeviceSet::All)?,
                []
            );
            assert_called(driver, &list, &[p, first + 1, 0xA0, first + 3]);

            Context::builder()
                .interop_user_sync(true)
                .share_direct3d(version, foreign(0xD0))
                .build(devices)?;
            assert_called(driver, "clCreateContext", &[0x1084, p, 0x1085, 1, first + 4, 0xD0, 0]);

            let c = word(context.as_raw());
            let buffer = version.buffer::<f32>(context, MemFlags::READ_WRITE, foreign(0x10))?;
            assert_called(driver, &format!("clCreateFromD3D{n}BufferKHR"), &[c, 1, 0x10]);
            let flat = version.texture_2d(context, MemFlags::READ_ONLY, foreign(0x20), 2)?;
            assert_called(driver, &format!("clCreateFromD3D{n}Texture2DKHR"), &[c, 4, 0x20, 2]);
            let deep = version.texture_3d(context, MemFlags::WRITE_ONLY, foreign(0x30), 3)?;
            assert_called(driver, &format!("clCreateFromD3D{n}Texture3DKHR"), &[c, 2, 0x30, 3]);
            assert_eq!((buffer.len(), flat.size(), deep.size()), (256, [16, 16], [16, 16, 4]));

            version.acquire(queue, &[&buffer, &flat])?.release(queue)?;
            let expected =
                [word(queue.as_raw()), 2, word(buffer.as_raw()), word(flat.as_raw()), 0, 0, 0];
            assert_called(driver, &format!("clEnqueueAcquireD3D{n}ObjectsKHR"), &expected);
            assert_called(driver, &format!("clEnqueueReleaseD3D{n}ObjectsKHR"), &expected);
            Ok(())
        });
    }
}
