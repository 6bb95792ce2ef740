//! Unknown values, wrong indices, and features that the driver lacks.

use super::case::{cases, fails_as, invalid, rejected, returns};
use clhpp::ErrorKind::{Driver, InvalidInput, Unsupported};
use clhpp::info::*;
use clhpp::*;

cases! { |rig|
    unknown_device_types => for bits in [0, 1 << 5, 1 << 40, u64::MAX] {
        returns(rig.device.get_info::<device::Platform>()?.devices(DeviceType::from_bits_retain(bits)));
        returns(Context::from_type(DeviceType::from_bits_retain(bits)));
    };
    partitions_that_cannot_be => {
        let domain = |bits| Partition::ByAffinityDomain(AffinityDomain::from_bits_retain(bits));
        let counts = [vec![], vec![0], vec![1, 0, 1], vec![u32::MAX, 2], vec![1; 100_000]];
        let others = [Partition::Equally(0), Partition::Equally(u32::MAX), domain(0), domain(u64::MAX)];
        for partition in counts.map(Partition::ByCounts).iter().chain(&others) {
            fails_as(&[InvalidInput, Unsupported], rig.device.partition(partition));
        }
        for part in rig.device.partition(&Partition::Equally(1)).unwrap_or_default() {
            returns(part.partition(&Partition::Equally(1)));
            DeviceInfo::ALL.iter().for_each(|&info| drop(part.query(info)));
        }
    };
    queue_properties_that_cannot_be => {
        let (context, device) = (&rig.context, &rig.device);
        for bits in [4, 5, 8, 1 << 31, u64::MAX] {
            fails_as(&[InvalidInput, Unsupported], CommandQueue::with_properties(context, device, QueueProperties::from_bits_retain(bits)));
        }
        fails_as(&[Driver, Unsupported], DeviceCommandQueue::new(context, device, QueueProperties::from_bits_retain(1 << 20), None));
        for size in [0, 1, u32::MAX] {
            returns(DeviceCommandQueue::new(context, device, QueueProperties::empty(), Some(size)));
        }
    };
    default_device_queues_that_come_and_go => for _ in 0..3 {
        let new = |properties| DeviceCommandQueue::new(&rig.context, &rig.device, properties, None);
        returns(new(QueueProperties::ON_DEVICE_DEFAULT).and_then(|_first| new(QueueProperties::ON_DEVICE_DEFAULT)));
        returns(rig.queue.get_info::<queue::DeviceDefault>());
        returns(new(QueueProperties::empty()).and_then(|queue| queue.update_default()));
        returns(rig.queue.get_info::<queue::DeviceDefault>());
    };
    samplers_that_cannot_be => {
        let (context, nearest) = (&rig.context, FilterMode::NEAREST);
        invalid(Sampler::new(context, true, AddressingMode::from_raw(0), nearest));
        invalid(Sampler::new(context, true, AddressingMode::NONE, FilterMode::from_raw(7)));
        returns(Sampler::new(context, false, AddressingMode::REPEAT, nearest))
    };
    formats_of_unknown_types_and_flags => {
        for kind in [0, 0x10F0, 0x10F7, u32::MAX] {
            invalid(rig.context.supported_image_formats(MemFlags::empty(), MemObjectType::from_raw(kind)));
        }
        for bits in [0, 7, 1 << 12, u64::MAX] {
            let flags = MemFlags::from_bits_retain(bits);
            returns(rig.context.supported_image_formats(flags, MemObjectType::IMAGE2D));
        }
    };
    every_query_of_objects_that_lack_the_answer => {
        let (buffer, event) = (rig.counting(1)?, rig.queue.marker()?);
        MemInfo::ALL.iter().for_each(|&info| returns(buffer.query(info)));
        QueueInfo::ALL.iter().for_each(|&info| returns(rig.queue.query(info)));
        ContextInfo::ALL.iter().for_each(|&info| returns(rig.context.query(info)));
        EventInfo::ALL.iter().for_each(|&info| returns(event.query(info)));
        ProfilingInfo::ALL.iter().for_each(|&info| returns(event.query_profiling(info)));
        invalid(event.on_status(ExecutionStatus::QUEUED, drop));
        invalid(event.on_status(ExecutionStatus::from_raw(-5), drop));
        invalid(Image2D::try_from(Memory::from(buffer.clone())));
        invalid(Pipe::<u32>::try_from(Memory::from(buffer)))
    };
    arguments_that_do_not_exist => {
        let kernel = rig.kernel("kernel void k(int only) {}")?;
        for (index, &info) in [1, 2, 1 << 31, u32::MAX].into_iter().flat_map(|i| ArgInfo::ALL.iter().map(move |q| (i, q))) {
            rejected(kernel.query_arg(index, info));
        }
        KernelInfo::ALL.iter().for_each(|&info| returns(kernel.query(info)));
        WorkGroupInfo::ALL.iter().for_each(|&info| returns(kernel.query_work_group(&rig.device, info)));
        returns(kernel.set_system_svm(true))
    };
    sub_groups_of_odd_sizes => {
        let kernel = rig.kernel("kernel void k(int only) {}")?;
        let inputs: [&[usize]; 7] = [&[], &[0], &[1], &[7, 1, 3], &[1; 4], &[1 << 30], &[usize::MAX; 2]];
        for &info in SubGroupInfo::ALL {
            for input in inputs {
                eprintln!("{info:?} of {input:?}");
                returns(kernel.query_sub_group(&rig.device, info, input));
            }
        }
    };
}
