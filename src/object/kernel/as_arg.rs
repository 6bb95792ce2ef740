//! Types of other crates as kernel arguments.

use crate::object::Buffer;
use crate::vector::KernelValue;
use bytemuck::Pod;

/// Lets a type of your own that wraps a [`Buffer`], such as a tensor, be passed to kernels. Implement
/// it for a reference to that type. It then fits wherever a `&Buffer<T>` does.
///
/// ```
/// use clhpp::{AsArg, Buffer, CommandQueue, EnqueueArgs, KernelFunctor, Program};
///
/// struct Tensor<T> {
///     shape: [usize; 2],
///     data: Buffer<T>,
/// }
///
/// impl<T> AsArg for &Tensor<T> {
///     type Target = Buffer<T>;
///
///     fn as_arg(&self) -> &Buffer<T> {
///         &self.data
///     }
/// }
///
/// let queue = CommandQueue::get_default()?;
/// let source = "kernel void negate(global int *x) { x[get_global_id(0)] *= -1; }";
/// let program = Program::from_source(queue.context()?, source)?;
/// program.build("")?;
/// let negate = KernelFunctor::<(Buffer<i32>,)>::new(&program, "negate")?;
/// let x = Tensor { shape: [2, 1], data: Buffer::from_slice(queue.context()?, &[1, 2])? };
/// // SAFETY: there is one element for each work-item.
/// unsafe { negate.call(EnqueueArgs::new(queue, x.shape[0] * x.shape[1]), (&x,)) }?;
/// assert_eq!(x.data.read_to_vec(queue)?, [-1, -2]);
/// # Ok::<(), clhpp::Error>(())
/// ```
// `Copy` rules out a destructor, which could free the buffer between setting it and the launch.
pub trait AsArg: Copy {
    /// The type that the kernel receives, which is a `Buffer<T>`. A [`KernelValue`] is its own
    /// target.
    type Target;

    /// Returns the buffer to pass. Each launch calls this once.
    fn as_arg(&self) -> &Self::Target;
}

#[diagnostic::do_not_recommend]
impl<T: KernelValue> AsArg for T {
    type Target = T;

    #[inline(always)]
    fn as_arg(&self) -> &T {
        self
    }
}

impl<T: Pod> AsArg for &Buffer<T> {
    type Target = Buffer<T>;

    #[inline(always)]
    fn as_arg(&self) -> &Buffer<T> {
        self
    }
}
