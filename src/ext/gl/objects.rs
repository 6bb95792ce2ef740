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

/// An OpenGL buffer object. It dereferences to a [`Buffer`]. C: `clCreateFromGLBuffer`.
#[doc(alias = "clCreateFromGLBuffer")]
pub struct BufferGL<T: Pod>(Buffer<T>);

/// An OpenGL renderbuffer. It dereferences to an [`Image2D`]. C: `clCreateFromGLRenderbuffer`.
#[doc(alias = "clCreateFromGLRenderbuffer")]
pub struct BufferRenderGL(Image2D);

/// One level of an OpenGL texture. It dereferences to an [`Image`]. C: `clCreateFromGLTexture`.
#[doc(alias = "clCreateFromGLTexture")]
pub struct ImageGL<K: ImageKind>(Image<K>);

/// A 2D texture or a face of a cube map. C: `clCreateFromGLTexture2D` before 1.2.
#[doc(alias = "clCreateFromGLTexture2D")]
pub type Image2DGL = ImageGL<D2>;
/// A 3D texture. C: `clCreateFromGLTexture3D` before 1.2.
#[doc(alias = "clCreateFromGLTexture3D")]
pub type Image3DGL = ImageGL<D3>;

/// The bits of `flags`, once `context` is known to have the extension.
fn checked_flags(context: &Context, flags: MemFlags) -> Result<u64> {
    context.device_with(EXTENSION, shares_gl).and_then(|_| access(flags))
}

impl<T: Pod> BufferGL<T> {
    /// Shares the buffer object `name`, which must hold a whole number of elements.
    ///
    /// # Safety
    /// `context` must [share](crate::ContextBuilder::share_gl) with the object's OpenGL context.
    /// While the result or a clone of it lives, OpenGL must not delete the object or replace its
    /// storage, and commands may use it only while it is [acquired](super::acquire). The host must
    /// not read content that nothing has written.
    pub unsafe fn new(context: &Context, flags: MemFlags, name: u32) -> Result<Self> {
        let (flags, new) =
            (checked_flags(context, flags)?, api::clCreateFromGLBuffer().on(context)?);
        // SAFETY: the caller guarantees the object, and the result comes with one reference.
        unsafe { typed(create!(new, context.as_raw(), flags, name)?) }.map(Self)
    }
}

impl BufferRenderGL {
    /// Shares the renderbuffer `name`.
    ///
    /// # Safety
    /// As for [`BufferGL::new`].
    pub unsafe fn new(context: &Context, flags: MemFlags, name: u32) -> Result<Self> {
        let (flags, new) =
            (checked_flags(context, flags)?, api::clCreateFromGLRenderbuffer().on(context)?);
        // SAFETY: the caller guarantees the object, and the result comes with one reference.
        unsafe { typed(create!(new, context.as_raw(), flags, name)?) }.map(Self)
    }
}

impl<K: ImageKind> ImageGL<K> {
    /// Shares a mipmap level of the texture `name`. `target` is OpenGL's, such as `GL_TEXTURE_2D`,
    /// and must give an image of kind `K`. Before OpenCL 1.2 there are only 2D and 3D ones.
    ///
    /// # Safety
    /// As for [`BufferGL::new`].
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

    /// Asks a query of [`info::gl_texture`](crate::info::gl_texture). C: `clGetGLTextureInfo`.
    #[doc(alias = "clGetGLTextureInfo")]
    #[inline]
    pub fn get_texture_info<P: Param<subject::GlTexture>>(&self) -> Result<P::Value> {
        // SAFETY: this is the query's getter, and the borrows keep its objects alive.
        unsafe { get::<_, P>(getter!(api::clGetGLTextureInfo().on(&*self.0)?, self.as_raw())) }
    }

    /// Like [`get_texture_info`](Self::get_texture_info), for a query that is chosen at run time.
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
            /// The kind and name of the OpenGL object. C: `clGetGLObjectInfo`.
            #[doc(alias("clGetGLObjectInfo", "getObjectInfo"))]
            pub fn object_info(&self) -> Result<(GlObjectType, u32)> {
                object_info(self)
            }

            /// Like `clone`, but a retain that the driver refuses is an error instead of a panic.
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
            [$($generics)*] &$name: |shared| ArgValue::Handle(shared.as_raw());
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
