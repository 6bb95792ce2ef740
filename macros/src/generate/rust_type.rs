//! A Rust type that the generated code can name.

use clhpp_front::Numeric;

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Numeric(Numeric),
    Enum,
    /// A type of the user's, by the number of its alias.
    Mapped(usize),
    /// An index into `Types::structs`.
    Struct(usize),
    /// A parameter of the module.
    Parameter(usize),
    /// A type that each instance names for itself, as an index into `Types::associated`.
    Associated(usize),
}
