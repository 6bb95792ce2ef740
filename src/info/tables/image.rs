//! Queries of an image. They are answered by [`clGetImageInfo`].
//!
//! [`clGetImageInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetImageInfo

use crate::info::param::table;
use crate::info::subject;

table! {
    ImageInfo for subject::Image {
        CL_IMAGE_FORMAT = 0x1110 => Format: clhpp::ImageFormat, "1.0";
        /// The size of a pixel, in bytes.
        CL_IMAGE_ELEMENT_SIZE = 0x1111 => ElementSize: usize, "1.0";
        /// The distance between rows, in bytes.
        CL_IMAGE_ROW_PITCH = 0x1112 => RowPitch: usize, "1.0";
        /// The distance between slices, in bytes.
        CL_IMAGE_SLICE_PITCH = 0x1113 => SlicePitch: usize, "1.0";
        CL_IMAGE_WIDTH = 0x1114 => Width: usize, "1.0";
        /// The height in pixels, or 0 for a 1D image.
        CL_IMAGE_HEIGHT = 0x1115 => Height: usize, "1.0";
        /// The depth in pixels, or 0 unless the image is 3D.
        CL_IMAGE_DEPTH = 0x1116 => Depth: usize, "1.0";
        /// The number of images in the array, or 0 unless the image is an array.
        CL_IMAGE_ARRAY_SIZE = 0x1117 => ArraySize: usize, "1.2";
        CL_IMAGE_BUFFER = 0x1118 => Buffer: Option<clhpp::Memory>, "1.2", deprecated "2.0";
        CL_IMAGE_NUM_MIP_LEVELS = 0x1119 => NumMipLevels: u32, "1.2";
        CL_IMAGE_NUM_SAMPLES = 0x111A => NumSamples: u32, "1.2";
        CL_IMAGE_DX9_MEDIA_PLANE_KHR = 0x202A => Dx9MediaPlaneKhr: u32, "cl_khr_dx9_media_sharing";
        CL_IMAGE_D3D10_SUBRESOURCE_KHR = 0x4016 => D3d10SubresourceKhr: u32, "cl_khr_d3d10_sharing";
        CL_IMAGE_D3D11_SUBRESOURCE_KHR = 0x401F => D3d11SubresourceKhr: u32, "cl_khr_d3d11_sharing";
        CL_IMAGE_DX9_PLANE_INTEL = 0x4075 => Dx9PlaneIntel: u32, "cl_intel_dx9_media_sharing";
        CL_IMAGE_VA_API_PLANE_INTEL = 0x4099 => VaApiPlaneIntel: u32, "cl_intel_va_api_media_sharing";
    }
}
