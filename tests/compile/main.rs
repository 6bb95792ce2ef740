//! What happens while a user's crate compiles. No test here needs a driver.

mod faults;
mod imports;
mod kernels;
mod manual;
mod mistakes;
