//! `clhpp::engine` on the fake driver.

#[cfg(feature = "cache")]
mod cache;
mod choice;
mod pinned;
mod pool;
mod staging;
mod trace;
