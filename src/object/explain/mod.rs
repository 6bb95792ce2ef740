//! Finding out why a driver refused a call, by asking it afterwards.
//!
//! Each function takes the error of one kind of call and returns it with the cause added. All are
//! cold, and are called only with an error in hand, so a call that succeeds pays nothing. A cause is
//! named only if the driver's own answers show it.

mod event;
mod kernel;
mod launch;
mod memory;
pub(crate) mod unset_arguments;

pub(crate) use event::{profiling, wait_list};
pub(crate) use kernel::{Given, argument, new_kernel, options};
pub(crate) use launch::launch;
pub(crate) use memory::{
    allocation, command, copy_or_fill, new_buffer, new_image, new_queue, sub_buffer,
};
