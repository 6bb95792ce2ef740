//! From tokens to the typed tree, in one pass: C cannot be parsed without knowing its names and types.

mod attributes;
mod builtins;
mod calls;
mod conversions;
mod declarations;
mod expressions;
mod initialisers;
mod items;
pub mod literals;
mod operators;
mod parser;
mod places;
mod records;
mod scope;
mod statements;

pub use attributes::lists;
pub use expressions::directive_value;
pub use literals::float_value;
pub use scope::{Entity, FileScope};
