//! Printed expressions, which get parentheses only where they need them: Clang limits their depth.

use std::fmt;

use crate::tree::operator::Operator;

// These precedences extend the scale of `Operator::precedence`.
pub const POSTFIX: u8 = 15;
pub const PREFIX: u8 = 14;
pub const CONDITIONAL: u8 = 3;
pub const ASSIGNMENT: u8 = 2;
pub const COMMA: u8 = 1;

/// A printed expression. `Display` adds the parentheses that it needs as a function's argument.
#[derive(Clone)]
pub struct Fragment {
    text: String,
    precedence: u8,
    /// The unsigned operation that it converts back to a signed type, if it does.
    pub unsigned: Option<Box<Fragment>>,
}

impl Fragment {
    pub fn new(precedence: u8, text: String) -> Self {
        Self { text, precedence, unsigned: None }
    }

    pub fn postfix(text: impl Into<String>) -> Self {
        Self::new(POSTFIX, text.into())
    }

    /// Its text as the operand of something with this precedence.
    pub fn under(&self, precedence: u8) -> String {
        if self.precedence >= precedence { self.text.clone() } else { format!("({})", self.text) }
    }

    pub fn after(&self, prefix: &str) -> Self {
        Self::new(PREFIX, format!("{prefix}{}", self.under(PREFIX)))
    }

    pub fn before(&self, suffix: &str) -> Self {
        Self::postfix(self.under(POSTFIX) + suffix)
    }

    pub fn cast(&self, ty: &str) -> Self {
        self.after(&format!("({ty})"))
    }

    pub fn binary(&self, operator: Operator, right: &Self) -> Self {
        let level = operator.precedence();
        Self::new(
            level,
            format!("{} {} {}", self.under(level), operator.spelling(), right.under(level + 1)),
        )
    }
}

impl fmt::Display for Fragment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.under(ASSIGNMENT))
    }
}

pub fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<String>>().join(", ")
}

/// Formats a call, or anything else that never needs parentheses.
macro_rules! call {
    ($($format:tt)*) => { $crate::print::fragment::Fragment::postfix(format!($($format)*)) };
}
pub(super) use call;
