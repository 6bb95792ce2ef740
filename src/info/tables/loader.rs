//! Queries of the ICD loader. They are answered by [`clGetICDLoaderInfoOCLICD`].
//!
//! [`clGetICDLoaderInfoOCLICD`]: https://registry.khronos.org/OpenCL/extensions/loader/cl_loader_info.html

use crate::info::param::table;
use crate::info::subject;

table! {
    LoaderInfo for subject::Loader {
        CL_ICDL_OCL_VERSION = 0x0001 => OclVersion: String, "cl_loader_info";
        CL_ICDL_VERSION = 0x0002 => Version: String, "cl_loader_info";
        CL_ICDL_NAME = 0x0003 => Name: String, "cl_loader_info";
        CL_ICDL_VENDOR = 0x0004 => Vendor: String, "cl_loader_info";
    }
}
