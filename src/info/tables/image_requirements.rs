//! Queries of an image that has not been created yet. They are answered by
//! [`clGetImageRequirementsInfoEXT`].
//!
//! [`clGetImageRequirementsInfoEXT`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetImageRequirementsInfoEXT

use crate::info::param::table;
use crate::info::subject;

table! {
    ImageRequirementsInfo for subject::ImageRequirements {
        CL_IMAGE_REQUIREMENTS_ROW_PITCH_ALIGNMENT_EXT = 0x1290 => RowPitchAlignmentExt: usize, "cl_ext_image_requirements_info";
        CL_IMAGE_REQUIREMENTS_SLICE_PITCH_ALIGNMENT_EXT = 0x1291 => SlicePitchAlignmentExt: usize, "cl_ext_image_from_buffer";
        CL_IMAGE_REQUIREMENTS_BASE_ADDRESS_ALIGNMENT_EXT = 0x1292 => BaseAddressAlignmentExt: usize, "cl_ext_image_requirements_info";
        CL_IMAGE_REQUIREMENTS_SIZE_EXT = 0x12B2 => SizeExt: usize, "cl_ext_image_requirements_info";
        CL_IMAGE_REQUIREMENTS_MAX_WIDTH_EXT = 0x12B3 => MaxWidthExt: u32, "cl_ext_image_requirements_info";
        CL_IMAGE_REQUIREMENTS_MAX_HEIGHT_EXT = 0x12B4 => MaxHeightExt: u32, "cl_ext_image_requirements_info";
        CL_IMAGE_REQUIREMENTS_MAX_DEPTH_EXT = 0x12B5 => MaxDepthExt: u32, "cl_ext_image_requirements_info";
        CL_IMAGE_REQUIREMENTS_MAX_ARRAY_SIZE_EXT = 0x12B6 => MaxArraySizeExt: u32, "cl_ext_image_requirements_info";
    }
}
