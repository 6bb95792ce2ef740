//! Queries of a platform. They are answered by [`clGetPlatformInfo`].
//!
//! [`clGetPlatformInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetPlatformInfo

use crate::info::param::table;
use crate::values::ext;

table! {
    PlatformInfo for clhpp::Platform {
        /// The platform's profile, which is `FULL_PROFILE` or `EMBEDDED_PROFILE`.
        CL_PLATFORM_PROFILE = 0x0900 => Profile: String, "1.0";
        /// The platform's OpenCL version, which decides which functions exist.
        CL_PLATFORM_VERSION = 0x0901 => Version: clhpp::VersionString, "1.0";
        CL_PLATFORM_NAME = 0x0902 => Name: String, "1.0";
        CL_PLATFORM_VENDOR = 0x0903 => Vendor: String, "1.0";
        CL_PLATFORM_EXTENSIONS = 0x0904 => Extensions: clhpp::NameList, "1.0";
        /// The resolution of the host timer in nanoseconds, or 0 if the platform has no timers.
        CL_PLATFORM_HOST_TIMER_RESOLUTION = 0x0905 => HostTimerResolution: u64, "2.1";
        CL_PLATFORM_NUMERIC_VERSION = 0x0906 => NumericVersion: clhpp::Version, "3.0";
        CL_PLATFORM_EXTENSIONS_WITH_VERSION = 0x0907 => ExtensionsWithVersion: Vec<clhpp::NameVersion>, "3.0";
        CL_PLATFORM_NUMERIC_VERSION_KHR = 0x0906 => NumericVersionKhr: clhpp::Version, "cl_khr_extended_versioning";
        CL_PLATFORM_EXTENSIONS_WITH_VERSION_KHR = 0x0907 => ExtensionsWithVersionKhr: Vec<clhpp::NameVersion>, "cl_khr_extended_versioning";
        CL_PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR = 0x0908 => CommandBufferCapabilitiesKhr: ext::PlatformCommandBufferCapabilities, "cl_khr_command_buffer_multi_device";
        CL_PLATFORM_ICD_SUFFIX_KHR = 0x0920 => IcdSuffixKhr: String, "cl_khr_icd";
        CL_PLATFORM_UNLOADABLE_KHR = 0x0921 => UnloadableKhr: bool, "cl_khr_icd_unloadable";
        CL_PLATFORM_SEMAPHORE_TYPES_KHR = 0x2036 => SemaphoreTypesKhr: Vec<ext::SemaphoreType>, "cl_khr_semaphore";
        CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR = 0x2037 => SemaphoreImportHandleTypesKhr: Vec<ext::SemaphoreHandleType>, "cl_khr_external_semaphore";
        CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR = 0x2038 => SemaphoreExportHandleTypesKhr: Vec<ext::SemaphoreHandleType>, "cl_khr_external_semaphore";
        CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR = 0x2044 => ExternalMemoryImportHandleTypesKhr: Vec<ext::MemoryHandleType>, "cl_khr_external_memory";
    }
}
