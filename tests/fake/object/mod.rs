//! Making objects, and their methods other than commands.

mod programs;
