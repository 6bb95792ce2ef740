//! Every extension query, through its getter.

use super::{KERNEL, foreign};
use crate::rig::*;
use clhpp::ext::command_buffer::Recorder;
use clhpp::ext::gl::{GlContext, Image2DGL};
use clhpp::ext::image_requirements::ImageRequirements;
use clhpp::ext::usm::{OnDevice, Usm};
use clhpp::ext::{CommandBufferFlags, IcdLoader, MutableDispatchFields, semaphore::Semaphore};
use clhpp::info::*;
use clhpp::{Buffer, EnqueueArgs, Local, MemFlags, Result, Sampler};
use harness::{Driver, Reply, spec};
use std::collections::BTreeSet;

/// Has the driver answer `query` with something particular, and checks what `ask` makes of it.
fn check(driver: &Driver, rig: &Rig, query: &Query, ask: &dyn Fn() -> Result<Value>) {
    let (name, row) = (query.name(), spec::query(query.name()));
    if query.extension() == Some("cl_loader_info") {
        assert!(matches!(ask().unwrap(), Value::Text(text) if !text.is_empty()), "{name}");
        return;
    }
    let handle = |raw: *mut std::ffi::c_void| (Reply::words(&[raw.addr()]), raw.addr().to_string());
    let (unit, count) =
        (row.element_size(), row.size().map_or(2, |size| size / row.element_size()));
    let (reply, expected) = match row.c_type.split('[').next().unwrap() {
        "char" if name == "CL_PROGRAM_IL_KHR" => (Reply::bytes([7, 0, 3]), "070003".into()),
        "char" => (Reply::text("some words"), "some words".into()),
        "const char*" => (Reply::words(&[c"a name".as_ptr().addr()]), "a name".into()),
        "cl_bool" => (Reply::u32(1), "1".into()),
        "cl_uchar" => (Reply::bytes(vec![0xAB; count]), "ab".repeat(count)),
        "cl_name_version" => (Reply::name_versions(&[("thing", [0, 0, 7])]), "thing:7".into()),
        "cl_device_id" => handle(rig.devices[0].as_raw()),
        "cl_context" => handle(rig.context.as_raw()),
        "cl_command_queue" => handle(rig.queue.as_raw()),
        other if unit > 8 => record(other),
        _ => {
            // The top byte shows a type that is too narrow.
            let number = (0x21_u64 << (8 * unit - 8)) + 3;
            let bytes = number.to_le_bytes()[..unit].repeat(count);
            (Reply::bytes(bytes), vec![number.to_string(); count].join(" "))
        }
    };
    driver.clear_calls();
    driver.reply(name, reply.clone());
    // Where core OpenCL has the getter too, that one is called.
    let getter = if row.getter == "clGetKernelSubGroupInfoKHR" {
        "clGetKernelSubGroupInfo"
    } else {
        row.getter
    };
    driver.reply_to_id(getter, row.id, reply);
    let value = ask().unwrap_or_else(|error| panic!("{name}: {error}"));
    assert_eq!(format!("{value:#}"), expected, "{name}");
    assert!(
        driver.calls_of(getter).iter().any(|call| call["param_name"].int() == u64::from(row.id)),
        "{name}"
    );
    driver.clear_replies();
}

/// A struct in its C layout on a 64-bit machine, and its fields.
fn record(c_type: &str) -> (Reply, String) {
    let (words, fields): (&[u32], _) = match c_type {
        "cl_device_pci_bus_info_khr" => (&[1, 2, 3, 4], "1:2:3:4"),
        "cl_device_topology_amd" => (&[1, 0, 0, 0, 0, 0x0403_0200], "1:2:3:4"),
        "cl_device_integer_dot_product_acceleration_properties" => {
            (&[1, 0, 0, 1, 1, 0], "1:0:0:1:1:0")
        }
        "cl_kernel_allocation_info_intel" => (&[1, 0, 2, 0, 3, u32::MAX], "1:2:3:-1"),
        "cl_dx9_surface_info_khr" => (&[1, 0, 2, 0], "1:2"),
        "cl_queue_family_properties_intel" => {
            (&[&[1, 0, 2, 0, 3, u32::from(b'q')], &[0; 16][..]].concat(), "1:2:3:q")
        }
        other => panic!("no example of {other}"),
    };
    (Reply::bytes(clhpp::bytemuck::cast_slice(words)), fields.into())
}

#[test]
fn every_extension_query_is_asked_and_decoded() {
    // SAFETY: the fake driver takes any handle of OpenGL, and runs no kernel.
    with_rig(|rig @ Rig { driver, platform, devices, context, queue, .. }| unsafe {
        let (device, kernel, event) = (&devices[0], rig.kernel(KERNEL)?, queue.marker()?);
        let (buffer, program) =
            (Buffer::<u32>::zeroed(context, 1)?, kernel.get_info::<kernel::Program>()?);
        let texture = Image2DGL::new(context, MemFlags::READ_ONLY, 0x0DE1, 0, 1)?;
        let sampler =
            Sampler::new(context, true, clhpp::AddressingMode::REPEAT, clhpp::FilterMode::LINEAR)?;
        let recorder = Recorder::with_flags(&[queue], CommandBufferFlags::MUTABLE)?;
        kernel.set_arg(0, (&buffer, 1_u32, Local::<u32>::new(1)))?;
        let launch = kernel
            .launch(EnqueueArgs::new(recorder.mutable(MutableDispatchFields::ARGUMENTS), 1))?;
        let (commands, semaphore) = (recorder.finalize()?, Semaphore::new(context, device)?);
        let (usm, gl) = (Usm::<u8, OnDevice>::zeroed_on(queue, 1)?, GlContext::cgl(foreign(1)));
        let (image, loader) = (ImageRequirements::new(context)?, IcdLoader::get()?);

        let mut asked = BTreeSet::new();
        macro_rules! tables {
            ($($table:ident: $ask:expr;)*) => {$(
                for &info in $table::ALL.iter().filter(|info| info.describe().extension().is_some()) {
                    check(driver, rig, info.describe(), &|| $ask(info));
                    asked.insert(info.describe().name());
                }
            )*};
        }
        tables! {
            PlatformInfo: |info| platform.query(info);
            DeviceInfo: |info| device.query(info);
            ContextInfo: |info| context.query(info);
            QueueInfo: |info| queue.query(info);
            MemInfo: |info| buffer.query(info);
            ImageInfo: |info| texture.query_image(info);
            SamplerInfo: |info| sampler.query(info);
            ProgramInfo: |info| program.query(info);
            KernelInfo: |info| kernel.query(info);
            WorkGroupInfo: |info| kernel.query_work_group(device, info);
            SubGroupInfo: |info| kernel.query_sub_group(device, info, &[4]);
            EventInfo: |info| event.query(info);
            GlTextureInfo: |info| texture.query_texture(info);
            GlContextInfo: |info| gl.query(platform, info);
            SemaphoreInfo: |info| semaphore.query(info);
            CommandBufferInfo: |info| commands.query(info);
            MutableCommandInfo: |info| commands.query_command(&launch, info);
            ImageRequirementsInfo: |info| image.query(info);
            UsmInfo: |info| usm.query(info);
            LoaderInfo: |info| loader.query(info);
        }
        let unwrapped = ["clGetLayerInfo", "clGetAcceleratorInfoINTEL", "clGetDeviceImageInfoQCOM"];
        let rows = spec::queries()
            .iter()
            .filter(|row| !row.since.is_core() && !unwrapped.contains(&row.getter));
        let missed = Vec::from_iter(rows.map(|row| row.name).filter(|name| !asked.contains(name)));
        assert_eq!((asked.len(), missed), (191, vec![]));

        #[cfg(feature = "exceptions")]
        {
            use clhpp::exceptions::*;
            assert_eq!(texture.texture_info::<gl_texture::TextureTarget>(), 0x0DE1);
            assert_eq!(gl.info::<gl_context::DevicesForGlContextKhr>(platform), *devices);
            assert_eq!(semaphore.info::<semaphore::ContextKhr>(), *context);
            assert_eq!(commands.info::<command_buffer::NumQueuesKhr>(), 1);
            assert_eq!(
                commands.command_info::<mutable_command::DispatchGlobalWorkSizeKhr>(&launch),
                [1]
            );
            assert_eq!(usm.info::<usm::SizeIntel>(), 1);
            assert!(loader.info::<loader::OclVersion>().starts_with("OpenCL"));
            let thrown = catch(|| image.info::<image_requirements::SizeExt>()).unwrap_err();
            assert_eq!(thrown.call(), Some("clGetImageRequirementsInfoEXT"));
        }
        Ok(())
    });
}
