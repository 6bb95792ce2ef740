//! Sharing with OpenGL: `cl_khr_gl_sharing` and `cl_khr_gl_event`. Feature `gl`.
//!
//! Build the context with [`share_gl`](crate::ContextBuilder::share_gl), wrap OpenGL's objects, and
//! [`acquire`] them around the commands that use them.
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
