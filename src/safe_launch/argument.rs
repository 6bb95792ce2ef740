//! Which arguments a safe launch takes, and what it asks of each.

use super::limits::Limits;
use crate::error::{Result, ensure};
use crate::handle::{Memory, Sampler};
use crate::info::{mem, sampler};
use crate::object::InContext;
use crate::object::image::image_kind::ImageKind;
use crate::object::kernel::arg::Seal;
use crate::object::kernel::safe_arg::{Argument, Kind};
use crate::object::memory::rights::Rights;
use crate::values::{AddressingMode, ChannelType, MemFlags};
use crate::{AsArg, Buffer, Image, KernelValue, Local, Void};
use bytemuck::Pod;
use clhpp_check::{Parameter, Passing, protocol};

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

/// The [flags](protocol) of an image or a sampler.
pub(super) fn flags(argument: &Argument<'_>) -> Result<u64> {
    use ChannelType as T;
    Ok(match argument.0 {
        Kind::Image { format, .. } => match format.channel_type {
            T::SIGNED_INT8 | T::SIGNED_INT16 | T::SIGNED_INT32 => protocol::SIGNED_CHANNELS,
            T::UNSIGNED_INT8 | T::UNSIGNED_INT16 | T::UNSIGNED_INT32 => protocol::UNSIGNED_CHANNELS,
            _ => protocol::FLOAT_CHANNELS,
        },
        Kind::Sampler(sampler) => {
            let is_normalized: bool = sampler.get_info::<sampler::NormalizedCoords>()?;
            let clamps: bool = match sampler.get_info::<sampler::AddressingMode>()? {
                AddressingMode::CLAMP | AddressingMode::CLAMP_TO_EDGE => true,
                AddressingMode::REPEAT | AddressingMode::MIRRORED_REPEAT => is_normalized,
                _ => false,
            };
            (u64::from(is_normalized) * protocol::NORMALIZED)
                | (u64::from(!clamps) * protocol::UNCLAMPED)
        }
        _ => 0,
    })
}

/// Returns `given` if it keeps every read inside the image. Otherwise it returns a clamping sampler with
/// the same other modes, which is cached in `stand_ins`.
pub(super) fn clamping<'a>(
    given: &'a Sampler,
    stand_ins: &'a mut Vec<Sampler>,
) -> Result<&'a Sampler> {
    if flags(&Argument(Kind::Sampler(given)))? & protocol::UNCLAMPED == 0 {
        return Ok(given);
    }
    let modes = |it: &Sampler| -> Result<_> {
        Ok((it.get_info::<sampler::NormalizedCoords>()?, it.get_info::<sampler::FilterMode>()?))
    };
    let wanted @ (is_normalized, filter) = modes(given)?;
    let known = stand_ins.iter().position(|it| modes(it).is_ok_and(|modes| modes == wanted));
    if known.is_none() {
        let context = given.get_info::<sampler::Context>()?;
        stand_ins.push(Sampler::new(
            &context,
            is_normalized,
            AddressingMode::CLAMP_TO_EDGE,
            filter,
        )?);
    }
    Ok(&stand_ins[known.unwrap_or(stand_ins.len() - 1)])
}

/// Checks that `argument` is of the kernel's context, and may be used as the kernel uses it.
pub(super) fn admit(
    argument: &Argument<'_>,
    kernel: &str,
    used: &Parameter,
    context: usize,
    limits: &Limits,
) -> Result<()> {
    if let Kind::Sampler(sampler) = argument.0 {
        let own: usize = sampler.get_info::<sampler::Context>()?.as_raw().addr();
        ensure!(
            own == context,
            InvalidInput,
            "kernel `{kernel}` was given a sampler of another context"
        );
    }
    let Some(memory) = argument.memory() else { return Ok(()) };
    let (bytes, most) = (argument.size() as u64, limits.constant_bytes);
    ensure!(
        used.passing != Passing::Constant || bytes <= most,
        InvalidInput,
        "kernel `{kernel}` takes `{}` in constant memory, which holds {most} bytes, but it has {bytes}",
        used.name
    );
    admit_memory(memory, kernel, used, context, limits.align)
}

fn admit_memory(
    memory: &Memory,
    kernel: &str,
    used: &Parameter,
    context: usize,
    align: usize,
) -> Result<()> {
    let name: &str = &used.name;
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
    // A device may use the host's memory in place, so that address must be aligned too.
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
    [T: KernelValue] Option<&Buffer<T>> => Buffer<T>: |buffer| Argument::optional(*buffer);
    [T: Pod] Option<&Buffer<T>> => Buffer<Void>: |buffer| Argument::optional(*buffer);
    [T: KernelValue] Local<T> => Local<T>: |local| Argument::local::<T>(local.len);
    [T: Pod] Local<T> => Local<Void>: |local| Argument::local::<T>(local.len);
    [K: ImageKind] &Image<K> => Image<K>: |image| Argument::image(image);
    [] &Sampler => Sampler: |sampler| Argument(Kind::Sampler(sampler));
}
