//! Buffers and images that are OpenGL's.

use super::context::{EXTENSION, shares_gl};
use crate::error::Result;
use crate::ext::sharing::{access, typed};
use crate::ext::values::GlObjectType;
use crate::handle::{Context, Memory};
use crate::info::{GlTextureInfo, Param, Value, get, subject};
use crate::loader::{api, call, create, getter, if_supported};
use crate::object::{ArgValue, Buffer, D2, D3, Image, Image2D, ImageKind, Void, arguments, fits};
use crate::values::{MemFlags, MemObjectType};
use crate::vector::KernelValue;
use bytemuck::Pod;

/// A shared OpenGL buffer object, which dereferences to a [`Buffer`]. It is created by
/// [`clCreateFromGLBuffer`].
///
/// [`clCreateFromGLBuffer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateFromGLBuffer
#[doc(alias = "clCreateFromGLBuffer")]
pub struct BufferGL<T: Pod>(Buffer<T>);

/// A shared OpenGL renderbuffer, which dereferences to an [`Image2D`]. It is created by
/// [`clCreateFromGLRenderbuffer`].
///
/// [`clCreateFromGLRenderbuffer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateFromGLRenderbuffer
#[doc(alias = "clCreateFromGLRenderbuffer")]
pub struct BufferRenderGL(Image2D);

/// One mipmap level of a shared OpenGL texture, which dereferences to an [`Image`]. It is created
/// by [`clCreateFromGLTexture`].
///
/// [`clCreateFromGLTexture`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateFromGLTexture
#[doc(alias = "clCreateFromGLTexture")]
pub struct ImageGL<K: ImageKind>(Image<K>);

/// A shared 2D texture, or one face of a cube map. Before OpenCL 1.2, it is created by
/// [`clCreateFromGLTexture2D`].
///
/// [`clCreateFromGLTexture2D`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateFromGLTexture
#[doc(alias = "clCreateFromGLTexture2D")]
pub type Image2DGL = ImageGL<D2>;
/// A shared 3D texture. Before OpenCL 1.2, it is created by [`clCreateFromGLTexture3D`].
///
/// [`clCreateFromGLTexture3D`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateFromGLTexture
#[doc(alias = "clCreateFromGLTexture3D")]
pub type Image3DGL = ImageGL<D3>;

/// The bits of `flags`, once `context` is known to have the extension.
fn checked_flags(context: &Context, flags: MemFlags) -> Result<u64> {
    context.device_with(EXTENSION, shares_gl).and_then(|_| access(flags))
}

impl<T: Pod> BufferGL<T> {
    /// Shares the OpenGL buffer object `name`, which must hold a whole number of elements. Calls
    /// [`clCreateFromGLBuffer`].
    ///
    /// # Safety
    /// - `context` must [share](crate::ContextBuilder::share_gl) with the object's OpenGL context.
    /// - While the result or a clone of it is alive, OpenGL must not delete the object or replace
    ///   its storage.
    /// - Commands may use the result only while it is [acquired](super::acquire).
    /// - The host must not read contents that have never been written.
    ///
    /// [`clCreateFromGLBuffer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateFromGLBuffer
    pub unsafe fn new(context: &Context, flags: MemFlags, name: u32) -> Result<Self> {
        let (flags, new) =
            (checked_flags(context, flags)?, api::clCreateFromGLBuffer().on(context)?);
        // SAFETY: the caller guarantees the object, and the result comes with one reference.
        unsafe { typed(create!(new, context.as_raw(), flags, name)?) }.map(Self)
    }
}

impl BufferRenderGL {
    /// Shares the OpenGL renderbuffer `name`. Calls [`clCreateFromGLRenderbuffer`].
    ///
    /// # Safety
    /// Meet the requirements of [`BufferGL::new`].
    ///
    /// [`clCreateFromGLRenderbuffer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateFromGLRenderbuffer
    pub unsafe fn new(context: &Context, flags: MemFlags, name: u32) -> Result<Self> {
        let (flags, new) =
            (checked_flags(context, flags)?, api::clCreateFromGLRenderbuffer().on(context)?);
        // SAFETY: the caller guarantees the object, and the result comes with one reference.
        unsafe { typed(create!(new, context.as_raw(), flags, name)?) }.map(Self)
    }
}

impl<K: ImageKind> ImageGL<K> {
    /// Shares a mipmap level of the OpenGL texture `name`. `target` is an OpenGL texture target,
    /// such as `GL_TEXTURE_2D`, and must correspond to the image kind `K`. Before OpenCL 1.2, only
    /// 2D and 3D textures can be shared. Calls [`clCreateFromGLTexture`].
    ///
    /// # Safety
    /// Meet the requirements of [`BufferGL::new`].
    ///
    /// [`clCreateFromGLTexture`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateFromGLTexture
    pub unsafe fn new(
        context: &Context,
        flags: MemFlags,
        target: u32,
        level: i32,
        name: u32,
    ) -> Result<Self> {
        let (flags, current) =
            (checked_flags(context, flags)?, || api::clCreateFromGLTexture().on(context));
        let new = match (if_supported(current())?, K::TYPE) {
            (None, MemObjectType::IMAGE2D) => api::clCreateFromGLTexture2D().on(context),
            (None, MemObjectType::IMAGE3D) => api::clCreateFromGLTexture3D().on(context),
            _ => current(),
        }?;
        // SAFETY: the caller guarantees the object, and the result comes with one reference.
        unsafe { typed(create!(new, context.as_raw(), flags, target, level, name)?) }.map(Self)
    }

    /// Returns the result of the query `P`, one of those in
    /// [`info::gl_texture`](crate::info::gl_texture). Calls [`clGetGLTextureInfo`].
    ///
    /// [`clGetGLTextureInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetGLTextureInfo
    #[doc(alias = "clGetGLTextureInfo")]
    #[inline]
    pub fn get_texture_info<P: Param<subject::GlTexture>>(&self) -> Result<P::Value> {
        // SAFETY: this is the query's getter, and the borrows keep its objects alive.
        unsafe { get::<_, P>(getter!(api::clGetGLTextureInfo().on(&*self.0)?, self.as_raw())) }
    }

    /// Works like [`get_texture_info`](Self::get_texture_info), but for a query that is chosen at
    /// run time.
    #[inline]
    pub fn query_texture(&self, info: GlTextureInfo) -> Result<Value> {
        // SAFETY: as above.
        unsafe { info.row().get(&getter!(api::clGetGLTextureInfo().on(&*self.0)?, self.as_raw())) }
    }
}

fn object_info(memory: &Memory) -> Result<(GlObjectType, u32)> {
    let (mut kind, mut name) = (0, 0);
    // SAFETY: the object is alive, and its driver made it through this extension.
    unsafe { call!(api::clGetGLObjectInfo().on(memory)?, memory.as_raw(), &mut kind, &mut name) }?;
    Ok((GlObjectType::from_raw(kind), name))
}

/// Lets each stand in for the object that it wraps.
macro_rules! shared {
    ($([$($generics:tt)*] $name:ty => $inner:ty;)*) => {$(
        impl<$($generics)*> $name {
            /// Returns the type and the name of the OpenGL object. Calls [`clGetGLObjectInfo`].
            ///
            /// [`clGetGLObjectInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetGLObjectInfo
            #[doc(alias("clGetGLObjectInfo", "getObjectInfo"))]
            pub fn object_info(&self) -> Result<(GlObjectType, u32)> {
                object_info(self)
            }

            /// Works like `clone`, but returns an error instead of panicking if the driver refuses
            /// to retain the object.
            pub fn try_clone(&self) -> Result<Self> {
                self.0.try_clone().map(Self)
            }
        }

        impl<$($generics)*> Clone for $name {
            fn clone(&self) -> Self {
                Self(self.0.clone())
            }
        }

        impl<$($generics)*> PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                self.0 == other.0
            }
        }

        impl<$($generics)*> Eq for $name {}

        impl<$($generics)*> std::hash::Hash for $name {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.0.hash(state);
            }
        }

        impl<$($generics)*> std::ops::Deref for $name {
            type Target = $inner;

            fn deref(&self) -> &$inner {
                &self.0
            }
        }

        impl<$($generics)*> From<$name> for $inner {
            fn from(shared: $name) -> Self {
                shared.0
            }
        }

        impl<$($generics)*> std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "OpenGL's {:?}", self.0)
            }
        }

        arguments! {
            [$($generics)*] &$name: |shared| ArgValue::Handle(crate::workarounds::arguments::lasting(shared.raw_ref()));
        }
    )*};
}

shared! {
    [T: Pod] BufferGL<T> => Buffer<T>;
    [] BufferRenderGL => Image2D;
    [K: ImageKind] ImageGL<K> => Image<K>;
}

fits! {
    [T: KernelValue] &BufferGL<T> => Buffer<T>;
    [T: Pod] &BufferGL<T> => Buffer<Void>;
    [] &BufferRenderGL => Image2D;
    [K: ImageKind] &ImageGL<K> => Image<K>;
}
