//! Asking the ICD loader about itself.

use crate::error::{Result, error};
use crate::info::{LoaderInfo, Param, Value, get, subject};
use crate::loader::{Function, Raw, api, getter, start};

type GetInfo = unsafe extern "system" fn(u32, usize, Raw, *mut usize) -> i32;

/// The ICD loader, which is the library that passes a program's calls to the drivers. Querying it
/// needs the extension `cl_loader_info`.
///
/// ```
/// use clhpp::{ext::IcdLoader, info::loader};
///
/// if let Ok(found) = IcdLoader::get() {
///     assert!(found.get_info::<loader::OclVersion>()?.starts_with("OpenCL"));
/// }
/// # Ok::<(), clhpp::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct IcdLoader(Function<GetInfo>);

impl IcdLoader {
    /// Returns the loader in use. It fails if the loader lacks the extension, or if the loaded
    /// library is itself a driver.
    pub fn get() -> Result<Self> {
        start::ensure_loaded()?;
        let name = "clGetICDLoaderInfoOCLICD";
        // No platform lists this extension; a loader that has it answers the look-up itself.
        // SAFETY: the name is terminated, and the address is null or that of this function.
        let pointer = api::clGetExtensionFunctionAddress().pointer.and_then(|find| unsafe {
            std::mem::transmute::<Raw, Option<GetInfo>>(find(c"clGetICDLoaderInfoOCLICD".as_ptr()))
        });
        let lacking =
            || error!(Unsupported, "the OpenCL library lacks cl_loader_info").in_call(name);
        pointer.map(|pointer| Self(Function { name, pointer })).ok_or_else(lacking)
    }

    /// Returns the result of the query `P`, one of those in [`info::loader`](crate::info::loader).
    /// Calls [`clGetICDLoaderInfoOCLICD`].
    ///
    /// [`clGetICDLoaderInfoOCLICD`]: https://registry.khronos.org/OpenCL/extensions/loader/cl_loader_info.html
    #[doc(alias = "clGetICDLoaderInfoOCLICD")]
    #[inline]
    pub fn get_info<P: Param<subject::Loader>>(&self) -> Result<P::Value> {
        // SAFETY: this is the query's getter, and the borrows keep its objects alive.
        unsafe { get::<_, P>(getter!(self.0)) }
    }

    /// Works like [`get_info`](Self::get_info), but for a query that is chosen at run time.
    #[inline]
    pub fn query(&self, info: LoaderInfo) -> Result<Value> {
        // SAFETY: as above.
        unsafe { info.row().get(&getter!(self.0)) }
    }
}
