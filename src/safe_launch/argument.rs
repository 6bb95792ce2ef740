//! The arguments of a safe launch.

use super::description::{Check, Use};
use super::limits::Limits;
use crate::error::{Result, ensure};
use crate::handle::{Memory, Sampler};
use crate::info::{mem, sampler};
use crate::object::InContext;
use crate::object::image::image_kind::ImageKind;
use crate::object::kernel::arg::{ArgValue, Seal};
use crate::object::memory::rights::Rights;
use crate::values::{AddressingMode, FilterMode, MemFlags, padded};
use crate::{AsArg, Buffer, Image, KernelValue, Local, Void};
use bytemuck::Pod;

/// An argument that fits the parameter `P` of a kernel in a `safe mod`. Only this crate implements it.
///
/// These are the pairs of [`ArgFor`](crate::ArgFor) without SVM, USM and device addresses, which a
/// kernel could write while Rust code holds a reference into them, and without pipes and device queues.
///
/// ```
/// use clhpp::{Buffer, CommandQueue, Context, EnqueueArgs, SafeArgFor};
///
/// clhpp::kernels! {
///     safe mod fill = inline "kernel void clear(global int *x) { x[get_global_id(0)] = 0; }";
/// }
///
/// fn clear(kernels: &fill::Kernels, x: impl SafeArgFor<Buffer<i32>>, len: usize) -> clhpp::Result<()> {
///     kernels.clear(EnqueueArgs::new(CommandQueue::get_default()?, len), x)
/// }
///
/// fn main() -> clhpp::Result<()> {
///     let context = Context::get_default()?;
///     let (kernels, x) = (fill::Kernels::build(context)?, Buffer::from_slice(context, &[1, 2])?);
///     clear(&kernels, &x, 2)?;
///     assert!(clear(&kernels, &x, 3).is_err());
///     Ok(())
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not fit a parameter of type `{P}` in a safe launch",
    label = "the kernel takes `{P}` here",
    note = "memory objects are passed by reference, and their element types must match",
    note = "SVM and USM need an `unsafe` launcher: add `unchecked` and the kernel's name to `kernels!`"
)]
pub trait SafeArgFor<P> {
    #[doc(hidden)]
    const SEAL: Seal;

    #[doc(hidden)]
    fn argument(&self) -> Argument<'_>;
}

/// An argument, with what a check needs to know of it. Only this crate can make one.
#[derive(Clone, Copy, Debug)]
pub struct Argument<'a>(pub(super) Kind<'a>);

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind<'a> {
    Value(&'a [u8]),
    Buffer { memory: &'a Memory, rights: Rights, len: usize, unit: usize },
    Null,
    Local { len: usize, unit: usize },
    Image { memory: &'a Memory, size: [usize; 3] },
    Sampler(&'a Sampler),
}

impl<'a> Argument<'a> {
    /// A value that is passed as it is.
    #[inline(always)]
    pub fn value(value: &'a impl Pod) -> Self {
        Self(Kind::Value(bytemuck::bytes_of(value)))
    }

    /// As [`value`](Self::value), for a type that is known only at run time.
    pub fn bytes(bytes: &'a [u8]) -> Self {
        Self(Kind::Value(bytes))
    }

    #[inline(always)]
    fn buffer<T: Pod>(buffer: &'a Buffer<T>) -> Self {
        Self(Kind::Buffer {
            memory: buffer,
            rights: buffer.rights(),
            len: buffer.len(),
            unit: size_of::<T>(),
        })
    }

    /// The size of a buffer or of local memory.
    #[inline(always)]
    pub(super) fn size(self) -> usize {
        match self.0 {
            // SAFETY: the buffer was made with this many bytes.
            Kind::Buffer { len, unit, .. } => unsafe { len.unchecked_mul(unit) },
            Kind::Local { len, unit } => len.saturating_mul(unit),
            _ => 0,
        }
    }

    #[inline(always)]
    pub(super) fn for_driver(self) -> ArgValue<'a> {
        match self.0 {
            Kind::Value(bytes) => ArgValue::Bytes(bytes),
            Kind::Buffer { memory, .. } | Kind::Image { memory, .. } => {
                ArgValue::Handle(memory.raw_ref())
            }
            Kind::Null => ArgValue::Handle(&std::ptr::null_mut()),
            Kind::Local { .. } => ArgValue::Local(self.size()),
            Kind::Sampler(sampler) => ArgValue::Handle(sampler.raw_ref()),
        }
    }

    /// Whether [`admit`](Self::admit) would pass, as far as can be told without asking the driver.
    #[inline(always)]
    pub(super) fn is_known_to_suit(self, used: &Use, context: usize, limits: &Limits) -> bool {
        match self.0 {
            Kind::Buffer { rights, .. } => {
                rights.allow(context, used.reads, used.writes)
                    && (!used.is_constant || self.size() as u64 <= limits.constant_bytes)
            }
            Kind::Image { .. } | Kind::Sampler(_) => false,
            Kind::Value(_) | Kind::Null | Kind::Local { .. } => true,
        }
    }

    /// Checks that it is of the kernel's context, and may be used as the kernel uses it.
    pub(super) fn admit(
        self,
        check: &Check,
        used: &Use,
        context: usize,
        limits: &Limits,
    ) -> Result<()> {
        match self.0 {
            Kind::Buffer { memory, .. } => {
                let bytes = self.size();
                admit_memory(memory, check, used, context, limits.align)?;
                ensure!(
                    !used.is_constant || bytes as u64 <= limits.constant_bytes,
                    InvalidInput,
                    "kernel `{}` takes `{}` in constant memory, which holds {} bytes, but it has {bytes}",
                    check.kernel,
                    used.name,
                    limits.constant_bytes
                );
                Ok(())
            }
            Kind::Image { memory, .. } => admit_memory(memory, check, used, context, limits.align),
            Kind::Sampler(sampler) => {
                let own = sampler.get_info::<sampler::Context>()?.as_raw().addr();
                ensure!(
                    own == context,
                    InvalidInput,
                    "kernel `{}` was given a sampler of another context",
                    check.kernel
                );
                Ok(())
            }
            Kind::Value(_) | Kind::Null | Kind::Local { .. } => Ok(()),
        }
    }

    /// Where a sampler may read: 2 for anywhere, as it clamps or wraps; 1 for just the pixel that
    /// integer coordinates name; and 0 otherwise.
    #[inline]
    pub(super) fn sampling(self) -> Option<i128> {
        let Kind::Sampler(sampler) = self.0 else { return None };
        let is_normalized = sampler.get_info::<sampler::NormalizedCoords>().ok()?;
        Some(match sampler.get_info::<sampler::AddressingMode>().ok()? {
            AddressingMode::CLAMP | AddressingMode::CLAMP_TO_EDGE => 2,
            AddressingMode::REPEAT | AddressingMode::MIRRORED_REPEAT if is_normalized => 2,
            AddressingMode::NONE if !is_normalized => {
                (sampler.get_info::<sampler::FilterMode>().ok()? == FilterMode::NEAREST).into()
            }
            _ => 0,
        })
    }
}

fn admit_memory(
    memory: &Memory,
    check: &Check,
    used: &Use,
    context: usize,
    align: usize,
) -> Result<()> {
    let (kernel, name) = (check.kernel, used.name);
    ensure!(
        memory.context_address()? == context,
        InvalidInput,
        "kernel `{kernel}` was given `{name}` from another context"
    );
    let flags = memory.get_info::<mem::Flags>()?;
    let rights = Rights::new(context, flags);
    ensure!(
        !used.writes || !rights.is_read_only(),
        InvalidInput,
        "kernel `{kernel}` could write `{name}`, which is `READ_ONLY`"
    );
    ensure!(
        !used.reads || !flags.contains(MemFlags::WRITE_ONLY),
        InvalidInput,
        "kernel `{kernel}` could read `{name}`, which is `WRITE_ONLY`"
    );
    // A device may work right in the host's memory.
    let host = if flags.contains(MemFlags::USE_HOST_PTR) {
        memory.get_info::<mem::HostPtr>()?.map_or(0, |host| host.addr().get())
    } else {
        0
    };
    let offset = if used.align > 1 { memory.parent_and_offset()?.1 } else { 0 };
    let align = 1 << (host | offset | align).trailing_zeros().min(16);
    ensure!(
        used.align <= align,
        InvalidInput,
        "kernel `{kernel}` needs `{name}` to be aligned to {} bytes, but it is aligned to {align}",
        used.align
    );
    Ok(())
}

/// `safe_arguments! { [generics] Argument => Parameter: |this| argument; }`
macro_rules! safe_arguments {
    ($([$($generics:tt)*] $argument:ty => $parameter:ty: |$this:ident| $value:expr;)*) => {$(
        // The list of all pairs would bury the message.
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> SafeArgFor<$parameter> for $argument {
            const SEAL: Seal = Seal;

            #[inline(always)]
            fn argument(&self) -> Argument<'_> {
                let $this = self;
                $value
            }
        }
    )*};
}

safe_arguments! {
    [T: KernelValue, A: AsArg<Target = Buffer<T>>] A => Buffer<T>: |own| Argument::buffer(own.as_arg());
    [T: Pod, A: AsArg<Target = Buffer<T>>] A => Buffer<Void>: |own| Argument::buffer(own.as_arg());
    [T: KernelValue] Option<&Buffer<T>> => Buffer<T>: |buffer| buffer.map_or(Argument(Kind::Null), Argument::buffer);
    [T: Pod] Option<&Buffer<T>> => Buffer<Void>: |buffer| buffer.map_or(Argument(Kind::Null), Argument::buffer);
    [T: KernelValue] Local<T> => Local<T>: |local| Argument(Kind::Local { len: local.len, unit: size_of::<T>() });
    [T: Pod] Local<T> => Local<Void>: |local| Argument(Kind::Local { len: local.len, unit: size_of::<T>() });
    [K: ImageKind] &Image<K> => Image<K>: |image| Argument(Kind::Image { memory: image, size: padded(image.size().as_ref(), 1) });
    [] &Sampler => Sampler: |sampler| Argument(Kind::Sampler(sampler));
}
