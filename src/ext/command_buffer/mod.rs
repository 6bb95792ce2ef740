//! Command buffers, which record commands once and replay them. This module needs the feature
//! `command-buffer`.
//!
//! Pass a [`Recorder`] in place of a queue to record a copy, a fill or a launch. Finalizing the
//! recorder returns the [`CommandBuffer`] to enqueue. The driver must have `cl_khr_command_buffer`
//! 0.9.5 or later. To change a recorded launch, it must also have
//! `cl_khr_command_buffer_mutable_dispatch` 0.9.2 or later.
//!
//! ```
//! use clhpp::ext::command_buffer::Recorder;
//! use clhpp::{Buffer, CommandQueue, Context};
//!
//! let (context, queue) = (Context::get_default()?, CommandQueue::get_default()?);
//! let (a, b) = (Buffer::<u32>::zeroed(context, 4)?, Buffer::<u32>::zeroed(context, 4)?);
//! let Ok(recorder) = Recorder::new(queue) else { return Ok(()) };
//! let filled = a.fill(recorder.with_sync_point(), .., 7)?;
//! a.copy_to(recorder.after(&[filled]), .., &b, 0)?;
//! let commands = recorder.finalize()?;
//! commands.replay(queue)?;
//! assert_eq!(b.read_to_vec(queue)?, [7; 4]);
//! # Ok::<(), clhpp::Error>(())
//! ```

mod change;
mod functions;
mod handle;
mod record;
mod recorder;
mod replay;

pub use change::{Change, MutableCommand};
pub use handle::SyncPoint;
pub use recorder::{Recorder, Recording};
pub use replay::CommandBuffer;
