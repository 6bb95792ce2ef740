//! Kernel parameters, and the arguments that fit them.

use super::as_arg::AsArg;
use super::safe_arg::{Argument, Kind};
use super::signature::{Shape, is_built_in};
use crate::error::{Error, Result};
use crate::handle::{DeviceCommandQueue, Kernel, Memory, Sampler};
use crate::loader::{Raw, api};
use crate::object::explain::{self, Given};
use crate::object::{Buffer, Image, ImageKind, Pipe};
use crate::values::bytes;
use crate::vector::KernelValue;
use crate::workarounds::{alignment, arguments::lasting};
use bytemuck::Pod;
use std::ffi::c_void;
use std::marker::PhantomData;

/// A type that stands for a kernel parameter in a signature, or a tuple of up to 16 such types. For
/// a longer signature, nest tuples. Only this crate implements it.
///
/// | OpenCL C | Parameter | Argument |
/// |---|---|---|
/// | `float`, `int4`, a struct | a [`KernelValue`] | that value |
/// | `global T *`, `constant T *` | [`Buffer<T>`] | `&Buffer<T>`, `Option` of it, `&`[`Svm<T, _>`](crate::Svm), an [`AsArg`] |
/// | `local T *` | [`Local<T>`] | `Local<T>` |
/// | `global void *`, `local void *` | `Buffer<`[`Void`]`>`, `Local<Void>` | any element type |
/// | images, `pipe T`, `sampler_t`, `queue_t` | [`Image`], [`Pipe<T>`], [`Sampler`], [`DeviceCommandQueue`] | a reference |
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a kernel parameter",
    note = "a signature is a tuple of `KernelValue`s, `Buffer<T>`, `Local<T>`, images, pipes and samplers",
    note = "write `Buffer<T>` without `&` for `global T *`, and `u32` or `u64` in place of `usize`"
)]
pub trait KernelParam {
    #[doc(hidden)]
    fn describe(shapes: &mut Vec<Shape>);
}

/// A value that can be set as a kernel argument, or a tuple of such values. Only this crate
/// implements it, and [`KernelParam`] lists the types.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a kernel argument",
    note = "numbers must have a fixed size, 3-vectors are in `clhpp::vector`, and memory objects go by reference",
    note = "write `n as u32` for a `usize`, `u32::from(b)` for a `bool`, and implement `AsArg` for a type that wraps a buffer"
)]
pub trait KernelArg {
    /// How many parameters it fills.
    #[doc(hidden)]
    #[inline(always)]
    fn parameter_count(&self) -> u32 {
        1
    }

    /// # Safety
    /// As for [`Kernel::set_arg`].
    #[doc(hidden)]
    unsafe fn set(&self, slot: ArgSlot<'_>) -> Result<()>;

    /// Appends what a recorded launch needs in order to change to this argument.
    #[doc(hidden)]
    fn push_values<'a>(&'a self, values: &mut Vec<ArgValue<'a>>) -> Result<()>;

    /// `None` if a safe launch does not take it.
    #[doc(hidden)]
    #[inline]
    fn for_safe_launch(&self) -> Option<Argument<'_>> {
        None
    }
}

/// An argument that fits the parameter `P`. Only this crate implements it; [`KernelParam`] lists the
/// pairs.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not fit a kernel parameter of type `{P}`",
    label = "the kernel takes `{P}` here",
    note = "memory objects are passed by reference, as in `&buffer`, and their element types must match",
    note = "a type of your own that wraps a buffer must implement `AsArg`",
    note = "a number needs its exact type, as in `n as u32`, and `local` memory is `Local::new(len)`",
    note = "`KernelFunctor::call` takes one tuple with an item for each parameter: `(a, b)`, or `(a,)` for one"
)]
pub trait ArgFor<P>: KernelArg {
    #[doc(hidden)]
    const SEAL: Seal;
}

/// What an [`AsArg`] can lead to, for the parameter `P`. As a bound, it gives a clearer error than
/// `Target = P`.
pub trait ArgTarget<P = Self> {
    fn value(&self) -> Result<ArgValue<'_>>;

    fn argument(&self) -> Argument<'_>;
}

impl<T: KernelValue> ArgTarget for T {
    #[inline(always)]
    fn value(&self) -> Result<ArgValue<'_>> {
        alignment::ensure_passes_by_value::<T>(T::CL_NAME, is_built_in)?;
        Ok(ArgValue::Bytes(bytemuck::bytes_of(self)))
    }

    #[inline]
    fn argument(&self) -> Argument<'_> {
        Argument::value(self)
    }
}

impl<T: Pod> ArgTarget for Buffer<T> {
    #[inline(always)]
    fn value(&self) -> Result<ArgValue<'_>> {
        alignment::ensure_suits_kernels(self).map(|()| ArgValue::Handle(self.raw_ref()))
    }

    #[inline]
    fn argument(&self) -> Argument<'_> {
        Argument::buffer(self)
    }
}

impl<T: Pod> ArgTarget<Buffer<Void>> for Buffer<T> {
    #[inline(always)]
    fn value(&self) -> Result<ArgValue<'_>> {
        <Self as ArgTarget>::value(self)
    }

    #[inline]
    fn argument(&self) -> Argument<'_> {
        Argument::buffer(self)
    }
}

/// Other crates cannot name it, and so cannot implement [`ArgFor`].
pub struct Seal;

/// One parameter of one kernel.
#[derive(Clone, Copy)]
pub struct ArgSlot<'a> {
    pub(crate) kernel: &'a Kernel,
    pub(crate) index: u32,
}

/// An argument as the driver gets it.
#[derive(Clone, Copy, Debug)]
pub enum ArgValue<'a> {
    Bytes(&'a [u8]),
    Handle(&'a Raw),
    Local(usize),
    Pointer(*const c_void),
}

impl ArgSlot<'_> {
    /// # Safety
    /// As for [`Kernel::set_arg`].
    #[inline(always)]
    pub(crate) unsafe fn set(self, value: ArgValue<'_>) -> Result<()> {
        let (kernel, index) = (self.kernel.as_raw(), self.index);
        // SAFETY: the kernel is alive and on this thread only, and the caller guarantees the value.
        let (name, status) = unsafe {
            let set = api::clSetKernelArg();
            let call = |size, value| (set.name, (set.pointer)(kernel, index, size, value));
            match value {
                ArgValue::Bytes(bytes) => call(bytes.len(), bytes.as_ptr().cast()),
                ArgValue::Handle(raw) => call(size_of::<Raw>(), std::ptr::from_ref(raw).cast()),
                ArgValue::Local(size) => call(size, std::ptr::null()),
                ArgValue::Pointer(pointer) => {
                    let set = api::clSetKernelArgSVMPointer().on(self.kernel)?;
                    (set.name, (set.pointer)(kernel, index, pointer))
                }
            }
        };
        let given = || match value {
            ArgValue::Bytes(bytes) => Given::Bytes(bytes.len()),
            ArgValue::Handle(_) => Given::Object,
            ArgValue::Local(_) => Given::Local,
            ArgValue::Pointer(_) => Given::Pointer,
        };
        self.outcome(name, status, given)
    }

    /// The result of `call`, which was to set this argument.
    #[inline(always)]
    pub(crate) fn outcome(
        self,
        call: &'static str,
        status: i32,
        given: impl FnOnce() -> Given,
    ) -> Result<()> {
        if status != 0 {
            return Err(self.refused(call, status, given()));
        }
        explain::unset_arguments::note_set(self.kernel, self.index);
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn refused(self, call: &'static str, status: i32, given: Given) -> Error {
        explain::argument(Error::driver(call, status), self.kernel, self.index, given)
    }
}

impl Kernel {
    /// Sets the argument at `index`. A tuple sets consecutive arguments, starting at `index`. Calls
    /// [`clSetKernelArg`], or [`clSetKernelArgSVMPointer`] for SVM.
    ///
    /// # Safety
    /// The argument must have the kind and size that the kernel declares, and must belong to the
    /// kernel's context. The kernel does not keep it alive. Keep the argument alive until every
    /// launch that uses it is enqueued, and keep SVM alive until those launches finish.
    ///
    /// [`clSetKernelArg`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clSetKernelArg
    /// [`clSetKernelArgSVMPointer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clSetKernelArgSVMPointer
    #[doc(alias("clSetKernelArg", "clSetKernelArgSVMPointer"))]
    #[inline(always)]
    pub unsafe fn set_arg(&self, index: u32, argument: impl KernelArg) -> Result<()> {
        // SAFETY: the caller's promise is passed on.
        unsafe { argument.set(ArgSlot { kernel: self, index }) }
    }

    /// Sets the argument at `index` to `bytes`, for a value whose type is known only at run time.
    /// Calls [`clSetKernelArg`].
    ///
    /// # Safety
    /// Meet the requirements of [`set_arg`](Self::set_arg).
    ///
    /// [`clSetKernelArg`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clSetKernelArg
    #[inline]
    pub unsafe fn set_arg_bytes(&self, index: u32, bytes: &[u8]) -> Result<()> {
        // SAFETY: the caller's promise is passed on.
        unsafe { ArgSlot { kernel: self, index }.set(ArgValue::Bytes(bytes)) }
    }

    /// Sets the argument at `index` to any address in shared virtual memory. With system SVM, it
    /// can be any address in host memory. Calls [`clSetKernelArgSVMPointer`].
    ///
    /// # Safety
    /// Meet the requirements of [`set_arg`](Self::set_arg). The devices must also be able to access
    /// the address.
    ///
    /// [`clSetKernelArgSVMPointer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clSetKernelArgSVMPointer
    #[inline]
    pub unsafe fn set_arg_svm_pointer(&self, index: u32, pointer: *const c_void) -> Result<()> {
        // SAFETY: the caller's promise is passed on.
        unsafe { ArgSlot { kernel: self, index }.set(ArgValue::Pointer(pointer)) }
    }
}

/// Stands for the `void` of a `void *` parameter, which accepts memory of any element type.
#[derive(Debug)]
pub enum Void {}

/// The argument for a `local T *` parameter, which says how much local memory to allocate.
#[doc(alias = "LocalSpaceArg")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Local<T> {
    pub(crate) len: usize,
    element: PhantomData<fn() -> T>,
}

impl<T: Pod> Local<T> {
    /// Asks for `len` elements of local memory in each work-group.
    #[inline]
    pub const fn new(len: usize) -> Self {
        Self { len, element: PhantomData }
    }
}

/// `arguments! { [generics] Type: |this| value; }` implements [`KernelArg`]. If a safe launch takes the
/// type, `, safely argument` comes before the semicolon.
macro_rules! arguments {
    ($([$($generics:tt)*] $argument:ty: |$this:ident| $value:expr $(, safely $safe:expr)?;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> $crate::KernelArg for $argument {
            #[inline(always)]
            unsafe fn set(&self, slot: $crate::object::kernel::arg::ArgSlot<'_>) -> Result<()> {
                // Copy the value. Passing its own address to C would force its whole tuple onto the stack.
                let $this = &{ *self };
                let value = $value;
                // SAFETY: the caller's promise is passed on.
                unsafe { slot.set(value) }
            }

            #[inline]
            fn push_values<'a>(&'a self, values: &mut Vec<ArgValue<'a>>) -> Result<()> {
                let $this = self;
                values.push($value);
                Ok(())
            }

            $(#[inline]
            fn for_safe_launch(&self) -> Option<Argument<'_>> {
                let $this = self;
                Some($safe)
            })?
        }
    )*};
}

pub(crate) use arguments;

arguments! {
    [A: AsArg<Target: ArgTarget>] A: |argument| argument.as_arg().value()?, safely argument.as_arg().argument();
    [T: Pod] Local<T>: |local| ArgValue::Local(bytes(local.len, size_of::<T>())?),
        safely Argument::local::<T>(local.len);
    [T: Pod] Option<&Buffer<T>>: |buffer| {
        buffer.map_or(Ok(ArgValue::Handle(&std::ptr::null_mut())), <Buffer<T> as ArgTarget>::value)?
    }, safely Argument::optional(*buffer);
    [K: ImageKind] &Image<K>: |image| ArgValue::Handle(lasting(image.raw_ref())), safely Argument::image(image);
    [T: Pod] &Pipe<T>: |pipe| ArgValue::Handle(pipe.raw_ref());
    [] &Memory: |memory| ArgValue::Handle(lasting(memory.raw_ref()));
    [] &Sampler: |sampler| ArgValue::Handle(lasting(sampler.raw_ref())), safely Argument(Kind::Sampler(sampler));
    [] &DeviceCommandQueue: |queue| ArgValue::Handle(lasting(queue.raw_ref()));
}

/// `parameters! { [generics] Parameter = shape; }`
macro_rules! parameters {
    ($([$($generics:tt)*] $parameter:ty = $shape:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> KernelParam for $parameter {
            fn describe(shapes: &mut Vec<Shape>) {
                shapes.push($shape);
            }
        }
    )*};
}

parameters! {
    [T: KernelValue] T = Shape::Value(T::CL_NAME);
    [T: KernelValue] Buffer<T> = Shape::Global(Some(T::CL_NAME));
    [] Buffer<Void> = Shape::Global(None);
    [T: KernelValue] Local<T> = Shape::Local(Some(T::CL_NAME));
    [] Local<Void> = Shape::Local(None);
    [K: ImageKind] Image<K> = Shape::Image(K::CL_NAME);
    [T: KernelValue] Pipe<T> = Shape::Pipe(T::CL_NAME);
    [] Sampler = Shape::Value("sampler_t");
    [] DeviceCommandQueue = Shape::Value("queue_t");
}

/// `fits! { [generics] Argument => Parameter; }` implements [`ArgFor`].
macro_rules! fits {
    ($([$($generics:tt)*] $argument:ty => $parameter:ty;)*) => {$(
        // The list of all pairs would bury the message.
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> $crate::ArgFor<$parameter> for $argument {
            const SEAL: $crate::object::kernel::arg::Seal = $crate::object::kernel::arg::Seal;
        }
    )*};
}

pub(crate) use fits;

fits! {
    [T: KernelValue] T => T;
    [T: KernelValue, A: KernelArg + AsArg<Target: ArgTarget<Buffer<T>>>] A => Buffer<T>;
    [A: KernelArg + AsArg<Target: ArgTarget<Buffer<Void>>>] A => Buffer<Void>;
    [T: KernelValue] Option<&Buffer<T>> => Buffer<T>;
    [T: Pod] Option<&Buffer<T>> => Buffer<Void>;
    [T: KernelValue] Local<T> => Local<T>;
    [T: Pod] Local<T> => Local<Void>;
    [K: ImageKind] &Image<K> => Image<K>;
    [T: KernelValue] &Pipe<T> => Pipe<T>;
    [] &Sampler => Sampler;
    [] &DeviceCommandQueue => DeviceCommandQueue;
}

/// Implements the three traits for a tuple and for each of its tails.
macro_rules! tuples {
    () => { tuples!(@one); };
    ($a0:ident $p0:ident $($a:ident $p:ident)*) => {
        tuples!(@one $a0 $p0 $($a $p)*);
        tuples!($($a $p)*);
    };
    (@one $($a:ident $p:ident)*) => {
        impl<$($p: KernelParam),*> KernelParam for ($($p,)*) {
            fn describe(_shapes: &mut Vec<Shape>) {
                $($p::describe(_shapes);)*
            }
        }

        #[allow(non_snake_case)]
        impl<$($a: KernelArg),*> KernelArg for ($($a,)*) {
            #[inline(always)]
            fn parameter_count(&self) -> u32 {
                let ($($a,)*) = self;
                0 $(+ $a.parameter_count())*
            }

            #[inline(always)]
            unsafe fn set(&self, mut _slot: ArgSlot<'_>) -> Result<()> {
                let ($($a,)*) = self;
                $(
                    // SAFETY: the caller's promise is passed on.
                    unsafe { $a.set(_slot) }?;
                    _slot.index = _slot.index.saturating_add($a.parameter_count());
                )*
                Ok(())
            }

            fn push_values<'a>(&'a self, _values: &mut Vec<ArgValue<'a>>) -> Result<()> {
                let ($($a,)*) = self;
                $($a.push_values(_values)?;)*
                Ok(())
            }
        }

        impl<$($p, $a: ArgFor<$p>),*> ArgFor<($($p,)*)> for ($($a,)*) {
            const SEAL: Seal = Seal;
        }
    };
}

tuples!(A0 P0 A1 P1 A2 P2 A3 P3 A4 P4 A5 P5 A6 P6 A7 P7 A8 P8 A9 P9 A10 P10 A11 P11 A12 P12 A13 P13 A14 P14 A15 P15);
