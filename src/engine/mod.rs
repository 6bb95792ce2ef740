//! What an engine needs around its kernels. Each part works alone; `docs/engines.md` is the manual.
//!
//! | Part | Job |
//! |---|---|
//! | [`DeviceSelector`], [`DeviceIdentity`] | Choose a device, and find it again |
//! | `ProgramCache` (feature `cache`) | Keep built programs on disk |
//! | [`Pinned`] | Host memory that transfers at the speed of the bus |
//! | [`BufferPool`] | Device memory without an allocation for each launch |
//! | [`Trace`] | A timeline of commands, for Perfetto |

#[cfg(feature = "cache")]
mod cache;
mod device_override;
mod identity;
mod pinned;
mod pool;
mod pool_block;
mod selector;
mod trace;

#[cfg(feature = "cache")]
pub use cache::{CacheOutcome, ProgramCache};
pub use identity::DeviceIdentity;
pub use pinned::Pinned;
pub use pool::BufferPool;
pub use selector::DeviceSelector;
pub use trace::Trace;
