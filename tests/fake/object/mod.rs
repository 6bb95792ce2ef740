//! Making objects, and their methods other than commands.

mod initial_content;
mod programs;
