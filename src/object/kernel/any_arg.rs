//! Arguments whose number and types are known only at run time.

use super::arg::{ArgFor, ArgSlot, KernelArg, KernelParam, Local};
use super::signature::{self, Checked, Shape};
use crate::error::Result;
use crate::handle::{DeviceCommandQueue, Kernel, Sampler};
use crate::object::{Buffer, Grain, Image, ImageKind, Pipe, Svm};
use crate::vector::KernelValue;
use std::fmt;
use std::mem::MaybeUninit;

/// A kernel argument of any type, which remembers that type for [`Kernel::set_args`] or a
/// `SafeKernel`. Make one with `into()`, or with [`new`](Self::new) for a type that has no `From`.
pub struct AnyArg<'a> {
    pub(crate) describe: fn(&mut Vec<Shape>),
    held: Held<'a>,
}

/// Room for a reference, a number or a short vector.
type Room = MaybeUninit<[u64; 2]>;

/// Programs make their arguments anew for each launch, so the usual ones are not allocated.
enum Held<'a> {
    /// The function gives the room's address the type of its content.
    InPlace(Room, fn(*const Room) -> *const (dyn KernelArg + 'a)),
    Boxed(Box<dyn KernelArg + 'a>),
}

impl<'a> AnyArg<'a> {
    /// Wraps any argument that fits the parameter `P`, as in `AnyArg::new::<Buffer<f32>>(&tensor)`.
    /// With `Buffer<Void>`, the element type is not checked.
    pub fn new<P: KernelParam>(argument: impl ArgFor<P> + 'a) -> Self {
        Self { describe: P::describe, held: Held::Boxed(Box::new(argument)) }
    }

    #[inline]
    fn copied<P: KernelParam, A: ArgFor<P> + Copy + 'a>(argument: A) -> Self {
        if size_of::<A>() > size_of::<Room>() || align_of::<A>() > align_of::<Room>() {
            return Self::new::<P>(argument);
        }
        let mut room = Room::uninit();
        // SAFETY: the room is large and aligned enough.
        unsafe { room.as_mut_ptr().cast::<A>().write(argument) };
        Self { describe: P::describe, held: Held::InPlace(room, |room| room.cast::<A>()) }
    }

    #[inline]
    pub(crate) fn argument(&self) -> &(dyn KernelArg + 'a) {
        match &self.held {
            // SAFETY: `copied` wrote a value of that type there. It is `Copy`, so it holds no cell.
            Held::InPlace(room, typed) => unsafe { &*typed(room) },
            Held::Boxed(argument) => &**argument,
        }
    }

    #[inline]
    fn shapes(&self) -> Vec<Shape> {
        let mut shapes = Vec::new();
        (self.describe)(&mut shapes);
        shapes
    }
}

/// `conversions! { [generics] Argument => Parameter; }`
macro_rules! conversions {
    ($([$($generics:tt)*] $argument:ty => $parameter:ty;)*) => {$(
        impl<'a, $($generics)*> From<$argument> for AnyArg<'a> {
            #[inline]
            fn from(argument: $argument) -> Self {
                Self::copied::<$parameter, _>(argument)
            }
        }
    )*};
}

conversions! {
    [T: KernelValue] T => T;
    [T: KernelValue] &'a Buffer<T> => Buffer<T>;
    [T: KernelValue, G: Grain] &'a Svm<T, G> => Buffer<T>;
    [T: KernelValue] Local<T> => Local<T>;
    [K: ImageKind] &'a Image<K> => Image<K>;
    [T: KernelValue] &'a Pipe<T> => Pipe<T>;
    [] &'a Sampler => Sampler;
    [] &'a DeviceCommandQueue => DeviceCommandQueue;
}

impl fmt::Debug for AnyArg<'_> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "AnyArg({})",
            Vec::from_iter(self.shapes().iter().map(Shape::to_string)).join(", ")
        )
    }
}

impl Kernel {
    /// Checks `arguments` against the kernel's parameters, as
    /// [`KernelFunctor`](crate::KernelFunctor) does, and sets them all. If their number is wrong or
    /// one cannot match, it fails and sets none. It returns how much of each parameter could be
    /// checked. Calls [`clSetKernelArg`], and makes a few [`clGetKernelArgInfo`] queries each time.
    ///
    /// ```
    /// use clhpp::{AnyArg, Buffer, CommandQueue, EnqueueArgs, Kernel, Program};
    ///
    /// let queue = CommandQueue::get_default()?;
    /// let source = "kernel void scale(global float *x, float by) { x[get_global_id(0)] *= by; }";
    /// let program = Program::from_source(queue.context()?, source)?;
    /// program.build("-cl-kernel-arg-info")?;
    /// let kernel = Kernel::new(&program, "scale")?;
    /// let x = Buffer::from_slice(queue.context()?, &[1.0_f32])?;
    ///
    /// let mut arguments = vec![AnyArg::from(&x), AnyArg::from(3_u32)];
    /// // SAFETY: the types are checked, and there is one element for each work-item.
    /// unsafe {
    ///     let error = kernel.set_args(&arguments).unwrap_err();
    ///     assert_eq!(error.to_string(), "argument 1 (`by`) of kernel `scale` is `float`, not `uint`");
    ///     arguments[1] = 3.0_f32.into();
    ///     kernel.set_args(&arguments)?;
    ///     kernel.launch(EnqueueArgs::new(queue, 1))?;
    /// }
    /// assert_eq!(x.read_to_vec(queue)?, [3.0]);
    /// # Ok::<(), clhpp::Error>(())
    /// ```
    ///
    /// # Safety
    /// Meet the requirements of [`set_arg`](Self::set_arg). You need not verify the type of an
    /// argument for which the result is [`Checked::Type`].
    ///
    /// [`clSetKernelArg`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clSetKernelArg
    /// [`clGetKernelArgInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetKernelArgInfo
    #[inline]
    pub unsafe fn set_args(&self, arguments: &[AnyArg<'_>]) -> Result<Vec<Checked>> {
        let shapes = Vec::from_iter(arguments.iter().flat_map(AnyArg::shapes));
        let (checked, mut index) = (signature::check(self, &shapes)?, 0);
        for argument in arguments.iter().map(AnyArg::argument) {
            // SAFETY: the caller's promise is passed on.
            unsafe { argument.set(ArgSlot { kernel: self, index }) }?;
            index += argument.parameter_count();
        }
        Ok(checked)
    }
}
