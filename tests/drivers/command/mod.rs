//! Transfers, maps and launches.

mod buffers;
mod functors;
mod images;
mod launches;
mod svm;
mod transfers;
