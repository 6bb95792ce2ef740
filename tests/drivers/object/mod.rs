//! Making objects, and their methods other than commands.

mod contexts;
mod defaults;
mod devices;
mod events;
mod explanations;
mod initial_content;
mod programs;
mod queues;
mod spirv;
