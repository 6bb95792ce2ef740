//! Making samplers.

use crate::error::{Result, ensure};
use crate::handle::{Context, Sampler};
use crate::info::{Param, SamplerInfo, Value, get};
use crate::loader::{api, create, getter, if_supported};
use crate::values::{AddressingMode, FilterMode};
use opencl_sys::{
    CL_SAMPLER_ADDRESSING_MODE, CL_SAMPLER_FILTER_MODE, CL_SAMPLER_NORMALIZED_COORDS,
};

impl Sampler {
    /// Creates a sampler. If `normalized` is true, coordinates run from 0 to 1 instead of counting
    /// pixels. Calls [`clCreateSamplerWithProperties`], or [`clCreateSampler`] before OpenCL 2.0.
    ///
    /// [`clCreateSamplerWithProperties`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateSamplerWithProperties
    /// [`clCreateSampler`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateSampler
    #[doc(alias = "clCreateSampler")]
    #[inline]
    pub fn new(
        context: &Context,
        normalized: bool,
        addressing: AddressingMode,
        filter: FilterMode,
    ) -> Result<Self> {
        ensure!(addressing.name().is_some(), InvalidInput, "{addressing} is no addressing mode");
        ensure!(filter.name().is_some(), InvalidInput, "{filter} is no filter mode");
        let (normalized, addressing, filter) =
            (normalized.into(), addressing.as_raw(), filter.as_raw());
        if if_supported(api::clCreateSamplerWithProperties().on(context))?.is_some() {
            let list = [
                [CL_SAMPLER_NORMALIZED_COORDS, normalized],
                [CL_SAMPLER_ADDRESSING_MODE, addressing],
                [CL_SAMPLER_FILTER_MODE, filter],
            ];
            // SAFETY: these are the core properties, with known values.
            return unsafe {
                Self::with_property_list(
                    context,
                    list.map(|pair| pair.map(u64::from)).as_flattened(),
                )
            };
        }
        context.ensure_images()?;
        let new = api::clCreateSampler().on(context)?;
        // SAFETY: the context is alive, and the sampler comes with one reference.
        unsafe { Ok(Self::adopt(create!(new, context.as_raw(), normalized, addressing, filter)?)) }
    }

    /// Creates a sampler from a list of keys and values, such as those of `cl_khr_mipmap_image`.
    /// Leave out the terminating zero. Calls [`clCreateSamplerWithProperties`].
    ///
    /// # Safety
    /// The list must be well formed, and the context's devices must support each property.
    ///
    /// [`clCreateSamplerWithProperties`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateSamplerWithProperties
    #[doc(alias = "clCreateSamplerWithProperties")]
    #[inline]
    pub unsafe fn with_property_list(context: &Context, properties: &[u64]) -> Result<Self> {
        let new = api::clCreateSamplerWithProperties().on(context)?;
        context.ensure_images()?;
        let list = [properties, &[0]].concat();
        // SAFETY: the list is terminated, and the sampler comes with one reference.
        unsafe { Ok(Self::adopt(create!(new, context.as_raw(), list.as_ptr())?)) }
    }

    /// Returns the result of the query `P`, one of those in
    /// [`info::sampler`](crate::info::sampler). Calls [`clGetSamplerInfo`].
    ///
    /// [`clGetSamplerInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetSamplerInfo
    #[doc(alias = "clGetSamplerInfo")]
    #[inline]
    pub fn get_info<P: Param<Sampler>>(&self) -> Result<P::Value> {
        // SAFETY: this is the query's getter, and the borrows keep its objects alive.
        unsafe { get::<_, P>(getter!(api::clGetSamplerInfo(), self.as_raw())) }
    }

    /// Works like [`get_info`](Self::get_info), but for a query that is chosen at run time.
    #[inline]
    pub fn query(&self, info: SamplerInfo) -> Result<Value> {
        // SAFETY: as above.
        unsafe { info.row().get(&getter!(api::clGetSamplerInfo(), self.as_raw())) }
    }
}
