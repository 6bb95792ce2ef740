//! Transfers, maps and launches.

mod arguments;
mod buffers;
mod functors;
mod images;
mod launches;
mod svm;
mod transfers;
