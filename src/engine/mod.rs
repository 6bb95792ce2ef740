//! The parts that an engine needs around its kernels. Each can be used alone, and [the
//! manual](crate::manual::engines) describes them all.
//!
//! | Part | Job |
//! |---|---|
//! | [`DeviceSelector`], [`DeviceIdentity`] | Choose a device, and find it again |
//! | `ProgramCache` (feature `cache`) | Keep built programs on disk |
//! | `Pinned` (feature `engine`) | Host memory that transfers at the speed of the bus |
//! | `Staging` (feature `engine`) | Faster transfers of large slices of ordinary memory |
//! | `BufferPool` (feature `engine`) | Device memory without an allocation for each launch |
//! | `Trace` (feature `engine`) | A timeline of commands, for Perfetto |

#[cfg(feature = "cache")]
mod cache;
mod device_override;
mod identity;
#[cfg(feature = "engine")]
mod pinned;
#[cfg(feature = "engine")]
mod pool;
#[cfg(feature = "engine")]
mod pool_block;
#[cfg(feature = "engine")]
mod pool_index;
mod ranking;
mod selector;
#[cfg(feature = "engine")]
mod staging;
#[cfg(feature = "engine")]
mod trace;

#[cfg(feature = "cache")]
pub use cache::{CacheOutcome, ProgramCache};
pub use identity::DeviceIdentity;
#[cfg(feature = "engine")]
pub use pinned::Pinned;
#[cfg(feature = "engine")]
pub use pool::BufferPool;
pub use selector::DeviceSelector;
#[cfg(feature = "engine")]
pub use staging::Staging;
#[cfg(feature = "engine")]
pub use trace::{Trace, Traced};
