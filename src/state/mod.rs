//! All that the crate remembers about the driver's objects.
//!
//! A handle is one word with no room for more, so the rest is in one [`table`], by address. Commands
//! do not look there unless the summary in [`platform`] says that the process needs a check.

pub(crate) mod extension;
pub(crate) mod gate;
pub(crate) mod platform;
#[cfg(feature = "engine")]
pub(crate) mod releases;
pub(crate) mod svm;
pub(crate) mod table;

pub(crate) use gate::OnPlatform;
