//! Shares memory with Direct3D, through `cl_khr_d3d10_sharing` and `cl_khr_d3d11_sharing`. This
//! module needs the feature `d3d`.
//!
//! COM interfaces are passed as raw pointers, so you can use any Direct3D bindings, and the module
//! builds on every system.

use super::acquire::{self, AcquireOrRelease, Acquired};
use super::sharing::{access, typed};
use crate::command::Enqueue;
use crate::error::{Error, Result};
use crate::handle::{Context, Device, Memory, Platform};
use crate::loader::{Raw, create, list_handles};
use crate::object::{Buffer, ContextBuilder, Image2D, Image3D, ListsExtensions};
use crate::values::MemFlags;
use bytemuck::Pod;
use std::ffi::c_void;

/// A version of Direct3D, with the calls that share its resources.
///
/// ```
/// use clhpp::ext::d3d::{DeviceSet, Direct3D, Source};
/// use clhpp::{Context, Platform};
///
/// /// # Safety
/// /// `d3d` must be an `ID3D11Device` that outlives the context.
/// unsafe fn sharing_with(platform: &Platform, d3d: *mut std::ffi::c_void) -> clhpp::Result<Context> {
///     unsafe {
///         let devices = Direct3D::V11.devices(platform, Source::Device(d3d), DeviceSet::Preferred)?;
///         Context::builder().share_direct3d(Direct3D::V11, d3d).build(&devices)
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Direct3D {
    /// Direct3D 10.
    V10,
    /// Direct3D 11.
    V11,
}

/// The Direct3D object to find OpenCL devices for. Its C types are `cl_d3d10_device_source_khr` and
/// `cl_d3d11_device_source_khr`.
#[doc(alias("cl_d3d10_device_source_khr", "cl_d3d11_device_source_khr"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Source {
    /// An `ID3D10Device` or `ID3D11Device`.
    Device(*mut c_void),
    /// An `IDXGIAdapter`.
    DxgiAdapter(*mut c_void),
}

/// Which OpenCL devices to list. Its C types are `cl_d3d10_device_set_khr` and
/// `cl_d3d11_device_set_khr`.
#[doc(alias("cl_d3d10_device_set_khr", "cl_d3d11_device_set_khr"))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DeviceSet {
    /// The devices that are the same hardware as the Direct3D object.
    #[default]
    Preferred,
    /// All devices that can share with it, including those for which sharing is slower.
    All,
}

/// The two extensions differ only in names and numbers.
struct Names {
    extension: &'static str,
    devices: &'static str,
    buffer: &'static str,
    textures: [&'static str; 2],
    acquire_and_release: [&'static str; 2],
    /// A device and an adapter.
    sources: [u32; 2],
    /// Preferred and all.
    sets: [u32; 2],
    context_property: isize,
}

macro_rules! names {
    ($version:literal, $sources:expr, $sets:expr, $context_property:expr) => {
        Names {
            extension: concat!("cl_khr_d3d", $version, "_sharing"),
            devices: concat!("clGetDeviceIDsFromD3D", $version, "KHR"),
            buffer: concat!("clCreateFromD3D", $version, "BufferKHR"),
            textures: [
                concat!("clCreateFromD3D", $version, "Texture2DKHR"),
                concat!("clCreateFromD3D", $version, "Texture3DKHR"),
            ],
            acquire_and_release: [
                concat!("clEnqueueAcquireD3D", $version, "ObjectsKHR"),
                concat!("clEnqueueReleaseD3D", $version, "ObjectsKHR"),
            ],
            sources: $sources,
            sets: $sets,
            context_property: $context_property,
        }
    };
}

impl Direct3D {
    /// Returns the OpenCL devices that can share with `source`. The list may be empty. Calls
    /// [`clGetDeviceIDsFromD3D10KHR`] or [`clGetDeviceIDsFromD3D11KHR`].
    ///
    /// # Safety
    /// `source` must point to a live object that has the interface its variant names, in this
    /// version of Direct3D.
    ///
    /// [`clGetDeviceIDsFromD3D10KHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetDeviceIDsFromD3D10KHR
    /// [`clGetDeviceIDsFromD3D11KHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetDeviceIDsFromD3D11KHR
    #[doc(alias("clGetDeviceIDsFromD3D10KHR", "clGetDeviceIDsFromD3D11KHR"))]
    pub unsafe fn devices(
        self,
        platform: &Platform,
        source: Source,
        set: DeviceSet,
    ) -> Result<Vec<Device>> {
        type List = unsafe extern "system" fn(Raw, u32, Raw, u32, u32, *mut Raw, *mut u32) -> i32;
        let names = self.names();
        let (kind, object) = match source {
            Source::Device(object) => (names.sources[0], object),
            Source::DxgiAdapter(object) => (names.sources[1], object),
        };
        // SAFETY: that is the signature, the caller guarantees the object, `list_handles` passes
        // room for what it asks for, and root devices stay alive.
        unsafe {
            let list = platform.look_up::<List>(names.extension, names.devices)?;
            let (platform, set) = (platform.as_raw(), names.sets[set as usize]);
            let get = |room, items, count| {
                (list.pointer)(platform, kind, object, set, room, items, count)
            };
            let found = list_handles(list.name, opencl_sys::CL_DEVICE_NOT_FOUND, get)?;
            found.into_iter().map(|raw| Device::share(raw)).collect()
        }
    }

    /// Shares an `ID3D10Buffer` or `ID3D11Buffer`, which must hold a whole number of elements.
    /// Calls [`clCreateFromD3D10BufferKHR`] or [`clCreateFromD3D11BufferKHR`].
    ///
    /// # Safety
    /// - `resource` must be a live object with that interface. It must belong to the Direct3D
    ///   device that `context` [shares](ContextBuilder::share_direct3d) with.
    /// - Commands may use the result and its clones only while it is [acquired](Self::acquire).
    /// - The host must not read contents that have never been written, and must not transfer or map
    ///   a planar texture.
    ///
    /// [`clCreateFromD3D10BufferKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateFromD3D10BufferKHR
    /// [`clCreateFromD3D11BufferKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateFromD3D11BufferKHR
    #[doc(alias("clCreateFromD3D10BufferKHR", "clCreateFromD3D11BufferKHR", "BufferD3D10"))]
    pub unsafe fn buffer<T: Pod>(
        self,
        context: &Context,
        flags: MemFlags,
        resource: *mut c_void,
    ) -> Result<Buffer<T>> {
        type New = unsafe extern "system" fn(Raw, u64, Raw, *mut i32) -> Raw;
        // SAFETY: that is the signature, the caller guarantees the resource, and the result comes
        // with one reference.
        unsafe {
            let new = context.look_up::<New>(self.names().extension, self.names().buffer)?;
            typed(create!(new, context.as_raw(), access(flags)?, resource)?)
        }
    }

    /// Shares a subresource of an `ID3D10Texture2D` or `ID3D11Texture2D`. Calls
    /// [`clCreateFromD3D10Texture2DKHR`] or [`clCreateFromD3D11Texture2DKHR`].
    ///
    /// # Safety
    /// Meet the requirements of [`buffer`](Self::buffer).
    ///
    /// [`clCreateFromD3D10Texture2DKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateFromD3D10Texture2DKHR
    /// [`clCreateFromD3D11Texture2DKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateFromD3D11Texture2DKHR
    #[doc(alias("clCreateFromD3D10Texture2DKHR", "clCreateFromD3D11Texture2DKHR"))]
    pub unsafe fn texture_2d(
        self,
        context: &Context,
        flags: MemFlags,
        resource: *mut c_void,
        subresource: u32,
    ) -> Result<Image2D> {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.texture(self.names().textures[0], context, flags, (resource, subresource)) }
    }

    /// Shares a subresource of an `ID3D10Texture3D` or `ID3D11Texture3D`. Calls
    /// [`clCreateFromD3D10Texture3DKHR`] or [`clCreateFromD3D11Texture3DKHR`].
    ///
    /// # Safety
    /// Meet the requirements of [`buffer`](Self::buffer).
    ///
    /// [`clCreateFromD3D10Texture3DKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateFromD3D10Texture3DKHR
    /// [`clCreateFromD3D11Texture3DKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateFromD3D11Texture3DKHR
    #[doc(alias("clCreateFromD3D10Texture3DKHR", "clCreateFromD3D11Texture3DKHR"))]
    pub unsafe fn texture_3d(
        self,
        context: &Context,
        flags: MemFlags,
        resource: *mut c_void,
        subresource: u32,
    ) -> Result<Image3D> {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.texture(self.names().textures[1], context, flags, (resource, subresource)) }
    }

    /// Acquires shared resources from Direct3D, so that commands can use them. Calls
    /// [`clEnqueueAcquireD3D10ObjectsKHR`] or [`clEnqueueAcquireD3D11ObjectsKHR`]. Releasing the
    /// result calls [`clEnqueueReleaseD3D10ObjectsKHR`] or [`clEnqueueReleaseD3D11ObjectsKHR`].
    ///
    /// # Safety
    /// Each object must be a resource shared from this version of Direct3D. Direct3D must not use
    /// the objects until they are released. If the context has
    /// [`interop_user_sync`](ContextBuilder::interop_user_sync), Direct3D's earlier work on them
    /// must have completed.
    ///
    /// [`clEnqueueAcquireD3D10ObjectsKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueAcquireD3D10ObjectsKHR
    /// [`clEnqueueAcquireD3D11ObjectsKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueAcquireD3D11ObjectsKHR
    /// [`clEnqueueReleaseD3D10ObjectsKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueReleaseD3D10ObjectsKHR
    /// [`clEnqueueReleaseD3D11ObjectsKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueReleaseD3D11ObjectsKHR
    #[doc(alias("clEnqueueAcquireD3D10ObjectsKHR", "clEnqueueReleaseD3D10ObjectsKHR"))]
    #[doc(alias("clEnqueueAcquireD3D11ObjectsKHR", "clEnqueueReleaseD3D11ObjectsKHR"))]
    pub unsafe fn acquire<Q: Enqueue>(
        self,
        queue: Q,
        objects: &[&Memory],
    ) -> Result<Acquired<Q::Output>> {
        let find: acquire::Find = match self {
            Self::V10 => |device| Self::V10.acquire_and_release(device),
            Self::V11 => |device| Self::V11.acquire_and_release(device),
        };
        // SAFETY: the caller's promise is passed on.
        unsafe { acquire::acquire(queue, objects, find) }
    }

    fn names(self) -> &'static Names {
        match self {
            Self::V10 => &names!(10, [0x4010, 0x4011], [0x4012, 0x4013], 0x4014),
            Self::V11 => &names!(11, [0x4019, 0x401A], [0x401B, 0x401C], 0x401D),
        }
    }

    fn acquire_and_release(self, device: &Device) -> Result<[AcquireOrRelease; 2]> {
        let Names { extension, acquire_and_release: [acquire, release], .. } = *self.names();
        // SAFETY: both functions have the signature of `AcquireOrRelease`.
        unsafe { Ok([device.look_up(extension, acquire)?, device.look_up(extension, release)?]) }
    }

    /// # Safety
    /// As for [`buffer`](Self::buffer), and `name` must be the function for the resource's kind.
    unsafe fn texture<M: TryFrom<Memory, Error = Error>>(
        self,
        name: &'static str,
        context: &Context,
        flags: MemFlags,
        (resource, subresource): (Raw, u32),
    ) -> Result<M> {
        type New = unsafe extern "system" fn(Raw, u64, Raw, u32, *mut i32) -> Raw;
        // SAFETY: that is the signature, the caller guarantees the resource, and the result comes
        // with one reference.
        unsafe {
            let new = context.look_up::<New>(self.names().extension, name)?;
            typed(create!(new, context.as_raw(), access(flags)?, resource, subresource)?)
        }
    }
}

impl ContextBuilder {
    /// Makes the context share resources with a Direct3D device. It needs the feature `d3d`. It
    /// sets the property `CL_CONTEXT_D3D10_DEVICE_KHR` or `CL_CONTEXT_D3D11_DEVICE_KHR`.
    ///
    /// # Safety
    /// `device` must be an `ID3D10Device` or an `ID3D11Device`, matching `version`. Keep it alive
    /// for longer than every context that is built with it.
    #[doc(alias("CL_CONTEXT_D3D10_DEVICE_KHR", "CL_CONTEXT_D3D11_DEVICE_KHR"))]
    pub unsafe fn share_direct3d(mut self, version: Direct3D, device: *mut c_void) -> Self {
        self.extensions.push(version.names().extension);
        // SAFETY: the caller's promise is passed on.
        unsafe {
            self.property(version.names().context_property, device.expose_provenance() as isize)
        }
    }
}
