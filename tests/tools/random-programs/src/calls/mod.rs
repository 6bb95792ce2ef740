//! The calls that programs are made of. Each prints itself, calls the crate, and updates the model.

pub mod buffers;
pub mod images;
mod places;
pub mod programs;
pub mod svm;
pub mod waiting;

use crate::world::{Outcome, World};

pub type Call = fn(&mut World) -> Outcome;

/// Each call with its weight.
pub const CALLS: &[(Call, usize)] = &[
    (World::end_an_object, 24),
    (places::partition, 1),
    (places::context, 1),
    (places::queue, 4),
    (places::synchronize, 6),
    (places::flush_from_other_threads, 2),
    (buffers::create, 8),
    (buffers::create, 2),
    (buffers::sub_buffer, 8),
    (buffers::take_from_pool, 4),
    (buffers::fill, 12),
    (buffers::write, 6),
    (buffers::read, 10),
    (buffers::copy, 8),
    (buffers::rectangle, 6),
    (buffers::map, 4),
    (buffers::migrate, 2),
    (images::create, 4),
    (images::over_buffer, 2),
    (images::view, 1),
    (images::command, 12),
    (svm::create, 2),
    (svm::command, 5),
    (waiting::start_transfer, 8),
    (waiting::end_transfer, 8),
    (waiting::scope, 3),
    (waiting::use_event, 6),
    (programs::build, 1),
    (programs::launch, 10),
];
