//! Queries, their tables and the decoding of replies.

mod model;
mod properties;
mod queries;
mod replies;
mod tables;
