//! Memory and semaphores from Vulkan. Vulkan fills a buffer and signals, OpenCL changes each
//! element and signals, and Vulkan copies the result out. Only the semaphores order the three.

use crate::rig::{Rig, alone};
use ash::prelude::VkResult;
use ash::{khr, vk};
use clhpp::ext::external_memory::{self, Import};
use clhpp::ext::semaphore::Semaphore;
use clhpp::ext::{ExternalHandle, MemoryHandleType, SemaphoreHandleType};
use clhpp::info::device;
use clhpp::{EnqueueArgs, Result};
use std::os::fd::{FromRawFd, OwnedFd};

const LEN: usize = 1 << 20;
const BYTES: u64 = LEN as u64 * 4;
const MEMORY_FD: vk::ExternalMemoryHandleTypeFlags = vk::ExternalMemoryHandleTypeFlags::OPAQUE_FD;
const SEMAPHORE_FD: vk::ExternalSemaphoreHandleTypeFlags =
    vk::ExternalSemaphoreHandleTypeFlags::OPAQUE_FD;

/// A Vulkan device. Its objects are never destroyed, since the test has a process of its own.
struct Vulkan {
    instance: ash::Instance,
    device: ash::Device,
    memory_types: vk::PhysicalDeviceMemoryProperties,
}

impl Vulkan {
    /// The device that has `uuid`, or why there is none.
    fn open(uuid: [u8; 16]) -> std::result::Result<Self, Box<dyn std::error::Error>> {
        // SAFETY: the system's Vulkan loader is safe to load, and stays loaded. Each structure is
        // complete, and outlives its call.
        unsafe {
            let entry = std::mem::ManuallyDrop::new(ash::Entry::load()?);
            let version = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
            let info = vk::InstanceCreateInfo::default().application_info(&version);
            let instance = entry.create_instance(&info, None)?;
            let is_ours = |&physical: &vk::PhysicalDevice| {
                let mut ids = vk::PhysicalDeviceIDProperties::default();
                let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut ids);
                instance.get_physical_device_properties2(physical, &mut all);
                ids.device_uuid == uuid
            };
            let physical = instance.enumerate_physical_devices()?.into_iter().find(is_ours);
            let physical = physical.ok_or("none has the OpenCL device's UUID")?;
            let names = [khr::external_memory_fd::NAME, khr::external_semaphore_fd::NAME];
            let names = names.map(|name| name.as_ptr());
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
            Ok(Self {
                device: instance.create_device(
                    physical,
                    &info.enabled_extension_names(&names),
                    None,
                )?,
                memory_types: instance.get_physical_device_memory_properties(physical),
                instance,
            })
        }
    }

    fn buffer(
        &self,
        wanted: vk::MemoryPropertyFlags,
        handles: vk::ExternalMemoryHandleTypeFlags,
    ) -> VkResult<(vk::Buffer, vk::DeviceMemory)> {
        let mut external = vk::ExternalMemoryBufferCreateInfo::default().handle_types(handles);
        let mut export = vk::ExportMemoryAllocateInfo::default().handle_types(handles);
        let usage = vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default().size(BYTES).usage(usage);
        // SAFETY: the memory has the size and a type that the buffer asks for.
        unsafe {
            let buffer = self.device.create_buffer(&info.push_next(&mut external), None)?;
            let needs = self.device.get_buffer_memory_requirements(buffer);
            let fits = |&index: &u32| {
                let flags = self.memory_types.memory_types[index as usize].property_flags;
                needs.memory_type_bits >> index & 1 == 1 && flags.contains(wanted)
            };
            let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size);
            let info = info.memory_type_index((0..32).find(fits).expect("a memory type"));
            let memory = self.device.allocate_memory(&info.push_next(&mut export), None)?;
            self.device.bind_buffer_memory(buffer, memory, 0).map(|()| (buffer, memory))
        }
    }

    fn shared_buffer(&self) -> VkResult<(vk::Buffer, ExternalHandle)> {
        let (buffer, memory) = self.buffer(vk::MemoryPropertyFlags::DEVICE_LOCAL, MEMORY_FD)?;
        let info = vk::MemoryGetFdInfoKHR::default().memory(memory).handle_type(MEMORY_FD);
        let extension = khr::external_memory_fd::Device::new(&self.instance, &self.device);
        // SAFETY: the memory was made for export, and the descriptor is new.
        let descriptor = unsafe { OwnedFd::from_raw_fd(extension.get_memory_fd(&info)?) };
        Ok((buffer, ExternalHandle::Fd(descriptor)))
    }

    fn shared_semaphore(&self) -> VkResult<(vk::Semaphore, ExternalHandle)> {
        let mut export = vk::ExportSemaphoreCreateInfo::default().handle_types(SEMAPHORE_FD);
        let info = vk::SemaphoreCreateInfo::default().push_next(&mut export);
        let extension = khr::external_semaphore_fd::Device::new(&self.instance, &self.device);
        // SAFETY: the semaphore is made for export, and the descriptor is new.
        unsafe {
            let semaphore = self.device.create_semaphore(&info, None)?;
            let info = vk::SemaphoreGetFdInfoKHR::default().semaphore(semaphore);
            let descriptor = extension.get_semaphore_fd(&info.handle_type(SEMAPHORE_FD))?;
            Ok((semaphore, ExternalHandle::Fd(OwnedFd::from_raw_fd(descriptor))))
        }
    }

    /// Submits what `record` records, with the semaphores of `order`.
    ///
    /// # Safety
    /// The commands and the semaphores must be valid, and belong to this device.
    unsafe fn submit(
        &self,
        order: vk::SubmitInfo,
        record: impl FnOnce(vk::CommandBuffer),
    ) -> VkResult<()> {
        let device = &self.device;
        // SAFETY: the command buffer is new, and the caller guarantees the rest.
        unsafe {
            let pool = device.create_command_pool(&Default::default(), None)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool);
            let commands = device.allocate_command_buffers(&info.command_buffer_count(1))?;
            device.begin_command_buffer(commands[0], &Default::default())?;
            record(commands[0]);
            device.end_command_buffer(commands[0])?;
            let work = [order.command_buffers(&commands)];
            device.queue_submit(device.get_device_queue(0, 0), &work, vk::Fence::null())
        }
    }

    /// The elements of `buffer` once `ready` is signalled.
    fn read_after(&self, ready: vk::Semaphore, buffer: vk::Buffer) -> VkResult<Vec<u32>> {
        let visible =
            vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let ((copy, memory), ready) = (self.buffer(visible, Default::default())?, [ready]);
        let order = vk::SubmitInfo::default().wait_semaphores(&ready);
        let all = [vk::BufferCopy::default().size(BYTES)];
        // SAFETY: both buffers have `BYTES` bytes, and the copy is over before it is read.
        unsafe {
            self.submit(
                order.wait_dst_stage_mask(&[vk::PipelineStageFlags::TRANSFER]),
                |commands| self.device.cmd_copy_buffer(commands, buffer, copy, &all),
            )?;
            self.device.device_wait_idle()?;
            let start = self.device.map_memory(memory, 0, BYTES, Default::default())?;
            Ok(std::slice::from_raw_parts(start.cast(), LEN).to_vec())
        }
    }
}

fn round_trip(rig: &Rig, vulkan: &Vulkan) -> Result<()> {
    let Rig { context, device, queue } = rig;
    let (their_buffer, memory) = vulkan.shared_buffer().unwrap();
    let [(their_filled, filled), (their_changed, changed)] =
        [(); 2].map(|()| vulkan.shared_semaphore().unwrap());
    // SAFETY: the same device exported each as an opaque descriptor, and the memory has this size.
    let (buffer, filled, changed) = unsafe {
        (
            Import::new(context, MemoryHandleType::OPAQUE_FD, &memory).buffer::<u32>(LEN)?,
            Semaphore::import(context, device, SemaphoreHandleType::OPAQUE_FD, &filled)?,
            Semaphore::import(context, device, SemaphoreHandleType::OPAQUE_FD, &changed)?,
        )
    };
    let kernel = rig.kernel(
        "kernel void k(global uint *x) { x[get_global_id(0)] = 2 * x[get_global_id(0)] + get_global_id(0); }",
    )?;

    // SAFETY: each side uses the buffer's `LEN` elements only between its semaphores, and each
    // semaphore is signalled once and awaited once.
    unsafe {
        let fill = |commands| vulkan.device.cmd_fill_buffer(commands, their_buffer, 0, BYTES, 21);
        vulkan.submit(vk::SubmitInfo::default().signal_semaphores(&[their_filled]), fill).unwrap();
        filled.wait(queue)?;
        let held = external_memory::acquire(queue, &[&buffer])?;
        kernel.set_arg(0, &buffer)?;
        kernel.launch(EnqueueArgs::new(queue, LEN))?;
        held.release(queue)?;
        changed.signal(queue)?;
    }
    queue.flush()?;
    let result = vulkan.read_after(their_changed, their_buffer).unwrap();
    assert_eq!(result.into_iter().zip(42..).position(|(found, expected)| found != expected), None);
    queue.finish()
}

#[test]
fn a_buffer_goes_from_vulkan_to_opencl_and_back() {
    alone(|| {
        let rig = Rig::new()?;
        let needed = [
            "cl_khr_external_memory_opaque_fd",
            "cl_khr_external_semaphore_opaque_fd",
            "cl_khr_device_uuid",
        ];
        if let Some(lacking) = needed.iter().find(|extension| !rig.lists(extension)) {
            harness::skip(format_args!("the device lacks {lacking}"));
            return Ok(());
        }
        match Vulkan::open(rig.device.get_info::<device::UuidKhr>()?) {
            Ok(vulkan) => round_trip(&rig, &vulkan)?,
            Err(cause) => harness::skip(format_args!("there is no Vulkan device: {cause}")),
        }
        Ok(())
    });
}
