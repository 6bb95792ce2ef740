//! The queries of objects, against what the objects were made from. Queries that need an optional
//! feature are with that feature's tests.

use crate::rig::{RGBA8, Rig};
use clhpp::info::{
    arg, build, context, event, image, kernel, mem, program, queue, sampler, work_group,
};
use clhpp::*;

const SOURCE: &str = "kernel __attribute__((reqd_work_group_size(2, 1, 1)))
void k(global const float *restrict input, local int *scratch, uint count) {}\n";

/// Asserts that another handle raises the count that `$query` reports by one.
macro_rules! assert_counted {
    ($object:expr, $query:ty) => {
        assert_counted!($object, $query, $object.clone())
    };
    ($object:expr, $query:ty, $another:expr) => {{
        let before = $object.get_info::<$query>()?;
        let another = $another;
        assert_eq!($object.get_info::<$query>()?, before + 1);
        drop(another);
        assert_eq!($object.get_info::<$query>()?, before);
    }};
}

#[test]
fn of_contexts_and_queues() -> Result<()> {
    let Rig { context, device, queue } = &Rig::new()?;
    assert_eq!(context.get_info::<context::NumDevices>()?, 1);
    assert_eq!(context.get_info::<context::Devices>()?, std::slice::from_ref(device));
    assert_counted!(context, context::ReferenceCount, queue.get_info::<queue::Context>()?);
    assert_eq!(&queue.get_info::<queue::Device>()?, device);
    assert_eq!(queue.get_info::<queue::Properties>()?, QueueProperties::empty());
    assert_eq!(queue.get_info::<queue::PropertiesArray>()?, [0_u64; 0]);
    assert_counted!(queue, queue::ReferenceCount);
    Ok(())
}

#[test]
fn of_buffers() -> Result<()> {
    let rig = Rig::new()?;
    let buffer = rig.counting(3)?;
    assert_eq!(buffer.get_info::<mem::Type>()?, MemObjectType::BUFFER);
    assert_eq!((buffer.get_info::<mem::Size>()?, buffer.get_info::<mem::Offset>()?), (12, 0));
    assert_eq!(buffer.get_info::<mem::HostPtr>()?, None);
    assert_eq!(buffer.get_info::<mem::Context>()?, rig.context);
    assert_eq!(buffer.get_info::<mem::AssociatedMemobject>()?, None);
    assert!(!buffer.get_info::<mem::UsesSvmPointer>()?);
    assert_counted!(buffer, mem::ReferenceCount);
    Ok(())
}

#[test]
fn of_images_and_samplers() -> Result<()> {
    let Some(Rig { context, .. }) = &Rig::with_images()? else { return Ok(()) };
    let image = Image3D::zeroed(context, RGBA8, [5, 4, 3])?;
    let row = image.get_image_info::<image::RowPitch>()?;
    assert!(row >= 20 && image.get_image_info::<image::SlicePitch>()? >= 4 * row);
    assert_eq!(image.get_image_info::<image::ArraySize>()?, 0);
    assert_eq!(image.get_image_info::<image::Buffer>()?, None);
    assert_eq!(image.get_image_info::<image::NumMipLevels>()?, 0);
    assert_eq!(image.get_image_info::<image::NumSamples>()?, 0);

    let linear = [0x1154, FilterMode::LINEAR.as_raw().into()];
    // SAFETY: the filter mode is a core property.
    let sampler = unsafe { Sampler::with_property_list(context, &linear) }?;
    assert_eq!(sampler.get_info::<sampler::Properties>()?[..2], linear);
    assert_eq!(&sampler.get_info::<sampler::Context>()?, context);
    assert_counted!(sampler, sampler::ReferenceCount);
    Ok(())
}

#[test]
fn of_programs() -> Result<()> {
    let Rig { context, device, .. } = &Rig::new()?;
    let program = Program::from_source(context, SOURCE)?;
    assert_eq!(program.get_build_info::<build::Status>(device)?, BuildStatus::NONE);
    program.build("-DUNUSED=1")?;
    assert_eq!(program.get_build_info::<build::Status>(device)?, BuildStatus::SUCCESS);
    assert_eq!(program.get_build_info::<build::Options>(device)?, "-DUNUSED=1");
    assert!(!program.get_build_info::<build::Log>(device)?.contains("error:"));
    assert_eq!(program.get_build_info::<build::GlobalVariableTotalSize>(device)?, 0);
    assert_eq!(&program.get_info::<program::Context>()?, context);
    assert_eq!(program.get_info::<program::NumDevices>()?, 1);
    assert_eq!(program.get_info::<program::Devices>()?, std::slice::from_ref(device));
    assert_eq!(program.get_info::<program::Source>()?, SOURCE);
    assert_eq!(program.get_info::<program::NumKernels>()?, 1);
    assert!(program.get_info::<program::KernelNames>()?.iter().eq(["k"]));
    assert_counted!(program, program::ReferenceCount);
    let constructors = program.get_info::<program::ScopeGlobalCtorsPresent>();
    for present in [constructors, program.get_info::<program::ScopeGlobalDtorsPresent>()] {
        present.map_or_else(harness::skip, |present| assert!(!present));
    }
    Ok(())
}

#[test]
fn of_kernels() -> Result<()> {
    let rig @ Rig { device, .. } = &Rig::new()?;
    let program = rig.build(SOURCE, "-cl-kernel-arg-info")?;
    let kernel = Kernel::new(&program, "k")?;
    assert_eq!(kernel.get_info::<kernel::NumArgs>()?, 3);
    assert_eq!(kernel.get_info::<kernel::Context>()?, rig.context);
    assert_eq!(kernel.get_info::<kernel::Program>()?, program);
    let attributes = kernel.get_info::<kernel::Attributes>()?;
    assert!(attributes.is_empty() || attributes.contains("reqd_work_group_size"), "{attributes}");
    // SAFETY: the kernel is alive, and stays on this thread.
    assert_counted!(kernel, kernel::ReferenceCount, unsafe { Kernel::retain(kernel.as_raw()) }?);

    assert_eq!(kernel.get_arg_info::<arg::Name>(2)?, "count");
    assert_eq!(kernel.get_arg_info::<arg::TypeName>(0)?, "float*");
    assert_eq!(kernel.get_arg_info::<arg::AddressQualifier>(1)?, AddressQualifier::LOCAL);
    assert_eq!(kernel.get_arg_info::<arg::AccessQualifier>(2)?, AccessQualifier::NONE);
    let qualifiers = TypeQualifier::CONST | TypeQualifier::RESTRICT;
    assert_eq!(kernel.get_arg_info::<arg::TypeQualifier>(0)?, qualifiers);

    let most = rig.ask::<info::device::MaxWorkGroupSize>();
    assert!((2..=most).contains(&kernel.get_work_group_info::<work_group::WorkGroupSize>(device)?));
    assert_eq!(kernel.get_work_group_info::<work_group::CompileWorkGroupSize>(device)?, [2, 1, 1]);
    let multiple =
        kernel.get_work_group_info::<work_group::PreferredWorkGroupSizeMultiple>(device)?;
    assert!((1..=most).contains(&multiple));
    assert!(kernel.get_work_group_info::<work_group::LocalMemSize>(device)? < 1 << 16);
    assert!(kernel.get_work_group_info::<work_group::PrivateMemSize>(device)? < 1 << 16);
    // Only built-in kernels and custom devices have one.
    let global = kernel.get_work_group_info::<work_group::GlobalWorkSize>(device);
    assert_eq!(global.unwrap_err().status(), Some(Status::INVALID_VALUE));
    Ok(())
}

#[test]
fn of_events() -> Result<()> {
    let rig = Rig::new()?;
    let event = rig.counting(1)?.write(rig.queue.with_event(), 0, &[1])?;
    rig.queue.finish()?;
    assert_eq!(event.get_info::<event::CommandQueue>()?, Some(rig.queue.id()));
    assert_eq!(event.get_info::<event::Context>()?, rig.context);
    assert_eq!(event.get_info::<event::CommandType>()?, CommandType::WRITE_BUFFER);
    assert_eq!(event.get_info::<event::CommandExecutionStatus>()?, ExecutionStatus::COMPLETE);
    // The driver drops references of its own at any time.
    let clones = [(); 3].map(|()| event.clone());
    assert!(clones[0].get_info::<event::ReferenceCount>()? >= 4);
    Ok(())
}
