//! Kernels with a typed signature.

use super::Target;
use super::launch::EnqueueArgs;
use crate::error::Result;
use crate::handle::{Kernel, Program};
use crate::object::kernel::signature::{self, Checked};
use crate::object::{ArgFor, KernelParam};
use std::marker::PhantomData;

/// A kernel with a typed signature. `S` is a tuple of [parameter types](KernelParam).
///
/// When the functor is created, `S` is compared with the signature that the driver reports. The
/// arguments of each call are checked against `S` at compile time, so a call costs what it does in
/// C.
///
/// ```
/// use clhpp::{Buffer, CommandQueue, Context, EnqueueArgs, KernelFunctor, Program};
///
/// let (context, queue) = (Context::get_default()?, CommandQueue::get_default()?);
/// let source = "kernel void scale(global float *x, float by) { x[get_global_id(0)] *= by; }";
/// let program = Program::from_source(context, source)?;
/// program.build("-cl-kernel-arg-info")?;
///
/// let scale = KernelFunctor::<(Buffer<f32>, f32)>::new(&program, "scale")?;
/// let x = Buffer::from_slice(context, &[1.0, 2.0])?;
/// // SAFETY: there is one element for each work-item.
/// unsafe { scale.call(EnqueueArgs::new(queue, x.len()), (&x, 10.0)) }?;
/// assert_eq!(x.read_to_vec(queue)?, [10.0, 20.0]);
///
/// let error = KernelFunctor::<(Buffer<f32>, i32)>::new(&program, "scale").unwrap_err();
/// assert_eq!(error.to_string(), "argument 1 (`by`) of kernel `scale` is `float`, not `int`");
/// # Ok::<(), clhpp::Error>(())
/// ```
#[doc(alias = "make_kernel")]
pub struct KernelFunctor<S> {
    kernel: Kernel,
    checked: Box<[Checked]>,
    signature: PhantomData<fn(S)>,
}

// With the bound on the method, rustc names the parameter that is wrong.
impl<S> KernelFunctor<S> {
    /// Creates a functor for the kernel `name` of a built program. It fails if the driver reports a
    /// signature that cannot match `S`. Calls [`clCreateKernel`].
    ///
    /// [`clCreateKernel`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateKernel
    pub fn new(program: &Program, name: &str) -> Result<Self>
    where
        S: KernelParam,
    {
        Kernel::new(program, name)?.try_into()
    }
}

impl<S: KernelParam> KernelFunctor<S> {
    /// Returns, for each parameter, how much of it could be checked against the driver's signature.
    pub fn checked(&self) -> &[Checked] {
        &self.checked
    }

    /// Returns the kernel, so that you can query it or set its execution info.
    pub fn kernel(&self) -> &Kernel {
        &self.kernel
    }

    /// Sets every argument and launches the kernel. Calls [`clSetKernelArg`] and
    /// [`clEnqueueNDRangeKernel`].
    ///
    /// # Safety
    /// Meet the requirements of [`Kernel::launch`]. Also, if [`checked`](Self::checked) reports
    /// less than [`Type`](Checked::Type) for a parameter, make sure yourself that `S` has the right
    /// type for it.
    ///
    /// [`clSetKernelArg`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clSetKernelArg
    /// [`clEnqueueNDRangeKernel`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueNDRangeKernel
    #[inline(always)]
    pub unsafe fn call<Q: Target, A: ArgFor<S>>(
        &self,
        range: EnqueueArgs<Q>,
        arguments: A,
    ) -> Result<Q::Output> {
        // SAFETY: the arguments fit the signature and are borrowed across the launch, and the caller
        // guarantees the rest.
        unsafe {
            self.kernel.set_arg(0, arguments)?;
            self.kernel.launch(range)
        }
    }
}

/// Fails if the driver reports a signature that cannot match `S`.
impl<S: KernelParam> TryFrom<Kernel> for KernelFunctor<S> {
    type Error = crate::Error;

    fn try_from(kernel: Kernel) -> Result<Self> {
        let mut shapes = Vec::new();
        S::describe(&mut shapes);
        let checked = signature::check(&kernel, &shapes)?.into();
        Ok(Self { kernel, checked, signature: PhantomData })
    }
}

impl<S> From<KernelFunctor<S>> for Kernel {
    fn from(functor: KernelFunctor<S>) -> Self {
        functor.kernel
    }
}

impl<S> std::fmt::Debug for KernelFunctor<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("KernelFunctor").field(&self.kernel).field(&self.checked).finish()
    }
}
