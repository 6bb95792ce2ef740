//! The fake driver, called in plain C style through the real loader.

#[macro_use]
mod ffi;
mod commands;
mod extensions;
mod ledger;
mod queries;
