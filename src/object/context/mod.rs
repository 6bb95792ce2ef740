//! What a context holds and can do.

pub(crate) mod builder;
pub(crate) mod membership;

use crate::error::{Result, ensure, error};
use crate::handle::{Context, Device};
use crate::info::{ContextInfo, Param, Value, context, device, get};
use crate::loader::{api, call, callback, getter, list};
use crate::values::{FromWire, ImageFormat, MemFlags, MemObjectType};

impl Context {
    /// Returns the result of the query `P`, one of those in
    /// [`info::context`](crate::info::context). Calls [`clGetContextInfo`].
    ///
    /// [`clGetContextInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetContextInfo
    #[doc(alias = "clGetContextInfo")]
    #[inline]
    pub fn get_info<P: Param<Context>>(&self) -> Result<P::Value> {
        // SAFETY: this is the query's getter, and the borrows keep its objects alive.
        unsafe { get::<_, P>(getter!(api::clGetContextInfo(), self.as_raw())) }
    }

    /// Works like [`get_info`](Self::get_info), but for a query that is chosen at run time.
    #[inline]
    pub fn query(&self, info: ContextInfo) -> Result<Value> {
        // SAFETY: as above.
        unsafe { info.row().get(&getter!(api::clGetContextInfo(), self.as_raw())) }
    }

    /// Returns the formats that are supported for images of this type with these access flags.
    /// Calls [`clGetSupportedImageFormats`].
    ///
    /// [`clGetSupportedImageFormats`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetSupportedImageFormats
    #[doc(alias = "clGetSupportedImageFormats")]
    #[inline]
    pub fn supported_image_formats(
        &self,
        flags: MemFlags,
        image_type: MemObjectType,
    ) -> Result<Vec<ImageFormat>> {
        use MemObjectType as T;
        let images = T::IMAGE2D.as_raw()..=T::IMAGE1D_BUFFER.as_raw();
        ensure!(
            images.contains(&image_type.as_raw()),
            InvalidInput,
            "{image_type} is no image type"
        );
        self.ensure_images()?;
        // SAFETY: the context is alive, and `list` passes room for what it asks for.
        let formats =
            list("clGetSupportedImageFormats", 0, |room, items: *mut [u32; 2], count| unsafe {
                let get = api::clGetSupportedImageFormats().pointer;
                get(self.as_raw(), flags.bits(), image_type.as_raw(), room, items.cast(), count)
            })?;
        Ok(formats.into_iter().map(ImageFormat::from_wire).collect())
    }

    /// Runs `callback` on this crate's callback thread once the driver has destroyed the context.
    /// Calls [`clSetContextDestructorCallback`].
    ///
    /// [`clSetContextDestructorCallback`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clSetContextDestructorCallback
    #[doc(alias = "clSetContextDestructorCallback")]
    pub fn on_destroy(&self, callback: impl FnOnce() + Send + 'static) -> Result<()> {
        let register = api::clSetContextDestructorCallback().on(self)?;
        // SAFETY: the context is alive, and the callback only looks its key up.
        callback::once(
            &callback::CLOSURES,
            |_| callback(),
            |key| unsafe { call!(register, self.as_raw(), callback::object_gone, key) },
        )
    }

    /// At least one.
    pub(crate) fn devices(&self) -> Result<Vec<Device>> {
        let devices = self.get_info::<context::Devices>()?;
        ensure!(!devices.is_empty(), BadReply, "the driver lists no device for {self:?}");
        Ok(devices)
    }

    /// The first device that passes `test`. The error says that all lack `what`.
    pub(crate) fn device_with(
        &self,
        what: &str,
        test: impl Fn(&Device) -> Result<bool>,
    ) -> Result<Device> {
        for device in self.devices()? {
            if test(&device)? {
                return Ok(device);
            }
        }
        Err(error!(Unsupported, "no device of the context has {what}"))
    }

    #[inline]
    pub(crate) fn ensure_images(&self) -> Result<()> {
        let what = "images (CL_DEVICE_IMAGE_SUPPORT)";
        self.device_with(what, Device::get_info::<device::ImageSupport>).map(drop)
    }
}
