//! Making objects, and their methods other than commands.

mod explanations;
mod helpers;
mod initial_content;
mod programs;
