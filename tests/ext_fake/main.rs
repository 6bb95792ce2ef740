//! Extensions on the fake driver, down to the arguments and property lists that it gets.

mod command_buffer;
mod d3d;
mod external;
mod failures;
mod forms;
mod gl;
mod look_up;
mod queries;
mod rig;
mod semaphore;
mod usm;
