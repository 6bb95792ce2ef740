//! Pipes.

use super::typed_memory;
use crate::error::{Error, Result, ensure};
use crate::handle::{Context, Memory};
use crate::info::{Param, PipeInfo, Value, device, get, pipe, subject};
use crate::loader::{api, create, getter};
use crate::values::MemObjectType;
use bytemuck::Pod;
use std::marker::PhantomData;

/// A pipe, which carries packets of type `T` between kernels. The host cannot read it. It owns a
/// `cl_mem` from [`clCreatePipe`].
///
/// ```
/// use clhpp::{Context, ErrorKind, Pipe, info::pipe};
///
/// match Pipe::<f32>::new(Context::get_default()?, 64) {
///     Ok(pipe) => assert_eq!(pipe.get_pipe_info::<pipe::PacketSize>()?, 4),
///     Err(error) => assert_eq!(error.kind(), ErrorKind::Unsupported),
/// }
/// # Ok::<(), clhpp::Error>(())
/// ```
///
/// [`clCreatePipe`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreatePipe
#[doc(alias = "clCreatePipe")]
pub struct Pipe<T> {
    memory: Memory,
    packet: PhantomData<fn() -> T>,
}

typed_memory!(Pipe<T: Pod>);

impl<T: Pod> Pipe<T> {
    /// Creates a pipe that holds up to `max_packets` packets. Calls [`clCreatePipe`].
    ///
    /// [`clCreatePipe`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreatePipe
    pub fn new(context: &Context, max_packets: u32) -> Result<Self> {
        let new = api::clCreatePipe().on(context)?;
        context.device_with("pipes (CL_DEVICE_PIPE_SUPPORT)", |device| {
            Ok(device.capability::<device::MaxPipeArgs>()? > 0)
        })?;
        // Drivers multiply the two in 32 bits, and add a header.
        let packet = u32::try_from(size_of::<T>()).unwrap_or(u32::MAX);
        let size = u64::from(packet) * u64::from(max_packets);
        ensure!((1..1 << 31).contains(&size), InvalidInput, "a pipe cannot hold {size} bytes");
        // SAFETY: the context has pipes, and the pipe comes with one reference.
        let memory = unsafe {
            Memory::adopt(create!(new, context.as_raw(), 0, packet, max_packets, std::ptr::null())?)
        };
        Ok(Self { memory, packet: PhantomData })
    }

    /// Returns the result of the query `P`, one of those in [`info::pipe`](crate::info::pipe).
    /// Calls [`clGetPipeInfo`].
    ///
    /// [`clGetPipeInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetPipeInfo
    #[doc(alias = "clGetPipeInfo")]
    #[inline]
    pub fn get_pipe_info<P: Param<subject::Pipe>>(&self) -> Result<P::Value> {
        // SAFETY: this is the query's getter, and the borrows keep its objects alive.
        unsafe { get::<_, P>(getter!(api::clGetPipeInfo().on(&self.memory)?, self.as_raw())) }
    }

    /// Works like [`get_pipe_info`](Self::get_pipe_info), but for a query that is chosen at run
    /// time.
    #[inline]
    pub fn query_pipe(&self, info: PipeInfo) -> Result<Value> {
        // SAFETY: as above.
        unsafe { info.row().get(&getter!(api::clGetPipeInfo().on(&self.memory)?, self.as_raw())) }
    }
}

/// Fails unless the object is a pipe whose packets have the size of `T`.
impl<T: Pod> TryFrom<Memory> for Pipe<T> {
    type Error = Error;

    fn try_from(memory: Memory) -> Result<Self> {
        memory.ensure_type(MemObjectType::PIPE)?;
        let pipe = Self { memory, packet: PhantomData };
        let (found, expected) = (pipe.get_pipe_info::<pipe::PacketSize>()?, size_of::<T>());
        let valid = found as usize == expected;
        ensure!(valid, InvalidInput, "packets have {found} bytes, not {expected}");
        Ok(pipe)
    }
}
