//! Finding the library, version gates and callbacks.

mod callbacks;
mod library;
mod old_drivers;
pub mod stand_in;
