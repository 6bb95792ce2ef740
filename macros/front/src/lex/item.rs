//! What the preprocessor hands to the parser.

use super::token::Token;
use crate::error::Span;

/// A declaration at file scope, or a function's definition.
pub struct Item {
    /// Without the semicolon or the body. They are marked as undecided only for other branches than
    /// the item's own.
    pub tokens: Vec<Token>,
    /// With its braces. It is empty where bodies are skipped.
    pub body: Option<Vec<Token>>,
    pub is_kernel: bool,
    /// The undecided branch that holds its keyword.
    pub branch: Option<Branch>,
}

/// A branch of a conditional that only the driver can decide.
#[derive(Clone, Copy, PartialEq)]
pub struct Branch {
    /// Counts every branch of the text, decided or not.
    pub number: usize,
    pub condition: Span,
}
