//! From text to tokens.

pub mod item;
pub mod keywords;
pub mod lexer;
pub mod token;
