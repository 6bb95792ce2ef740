//! The built-in functions. Each gets arguments of exactly its parameters' types, so that a driver cannot
//! choose another overload. Those that OpenCL C leaves partly undefined become fully defined operations.

mod call;
mod images;
mod math;
mod memory;
mod printf;
mod teams;
