//! Ownership of handles, and whose they are.

mod ownership;
mod platforms;
