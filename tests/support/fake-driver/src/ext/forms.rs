//! Extensions that are other forms of core functions, and those of a single function.

use crate::api::{device, image, kernel, program, queue};
use crate::entry::prelude::*;
use crate::raw::Block;

counted!(clRetainDeviceEXT, clReleaseDeviceEXT, device: Device);

creators! { d;
    fn clCreateProgramWithILKHR(context: Context, il: In<u8>[length], length: usize) {
        program::create_with_il(d, context, &il)
    }

    fn clCreateCommandQueueWithPropertiesKHR(context: Context, device: Device, properties: Props) {
        queue::create_with_properties(d, context, device, properties)
    }
}

getters! { d;
    fn clGetImageRequirementsInfoEXT(
        context: Context, properties: Props, flags: u64, image_format: In<u32>[2], image_desc: In<ImageDesc>,
        param_name: u32
    ) {
        d.answer(context, param_name, |_, name| Ok(match name.trim_start_matches("CL_IMAGE_REQUIREMENTS_") {
            "SIZE_EXT" => {
                let pixels = image::layout(&image_format, &image_desc.ok_or(INVALID_IMAGE_DESCRIPTOR)?)?;
                Some((pixels.pitches[1] * pixels.counts[2]).into())
            }
            "BASE_ADDRESS_ALIGNMENT_EXT" => Some(Block::ALIGNMENT.into()),
            "MAX_WIDTH_EXT" | "MAX_HEIGHT_EXT" => Some(device::MAX_IMAGE_SIDE.into()),
            "MAX_DEPTH_EXT" | "MAX_ARRAY_SIZE_EXT" => Some(device::MAX_IMAGE_LAYERS.into()),
            _ => None,
        }))
    }
}

calls! { d;
    fn clCreateSubDevicesEXT(
        in_device: Device, properties: Props, num_entries: u32, out_devices: Out<usize>, num_devices: Out<u32>
    ) {
        device::partition(d, in_device, properties, num_entries, out_devices, num_devices)
    }

    fn clGetKernelSubGroupInfoKHR(
        in_kernel: Kernel, in_device: Device<OR_NULL>, param_name: u32,
        input_value_size: usize, input_value: In<usize>[input_value_size / size_of::<usize>()],
        param_value_size: usize, param_value: Out<u8>, param_value_size_ret: Out<usize>
    ) {
        let answer = kernel::sub_group_info(d, in_kernel, param_name, &input_value, param_value_size);
        d.deliver(answer, param_value_size, param_value, param_value_size_ret)
    }

    fn clGetKernelSuggestedLocalWorkSizeKHR(
        command_queue: Queue, kernel: Kernel, work_dim: u32, global_work_offset: In<usize>[work_dim],
        global_work_size: In<usize>[work_dim], suggested_local_work_size: Out<usize>
    ) {
        kernel::suggest_local_size(&global_work_size, suggested_local_work_size)
    }

    fn clSetKernelArgDevicePointerEXT(kernel: Kernel, arg_index: u32, arg_value: u64) {
        kernel::set_pointer(d, kernel, arg_index, arg_value as usize)
    }
}
