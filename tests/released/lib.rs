//! The examples of the last release's docs, as doctests, which rustdoc links into one program.
//! `update` writes `examples.md`, and `CONTRIBUTING.md` says when it may change.

#[cfg(doctest)]
#[doc = include_str!("examples.md")]
mod examples {}
