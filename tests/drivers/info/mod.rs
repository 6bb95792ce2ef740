//! Queries.

mod devices;
mod objects;
