//! Shares memory with OpenGL, through `cl_khr_gl_sharing` and `cl_khr_gl_event`. This module needs
//! the feature `gl`.
//!
//! Build the context with [`share_gl`](crate::ContextBuilder::share_gl) and wrap the OpenGL
//! objects. [`acquire`] them before the commands that use them, and release them afterwards.
//!
//! ```
//! use clhpp::ext::gl::{self, BufferGL};
//! use clhpp::{CommandQueue, Context, MemFlags};
//!
//! /// # Safety
//! /// `vertices` must be a buffer of the shared OpenGL context, which has called `glFinish`.
//! unsafe fn clear(context: &Context, queue: &CommandQueue, vertices: u32) -> clhpp::Result<()> {
//!     let buffer = unsafe { BufferGL::<f32>::new(context, MemFlags::WRITE_ONLY, vertices) }?;
//!     let _held = unsafe { gl::acquire(queue, &[&buffer]) }?;
//!     buffer.fill(queue, .., 0.0)
//! }
//! ```

mod context;
mod objects;
mod sync;

pub use context::GlContext;
pub use objects::{BufferGL, BufferRenderGL, Image2DGL, Image3DGL, ImageGL};
pub use sync::{acquire, event_from_sync};
