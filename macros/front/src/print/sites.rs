//! The lines from which the host builds a fault's message. A fault records their numbers.

use std::collections::HashMap;

use clhpp_check::protocol::{FIRST_VARIABLE, SITE_BITS};

#[derive(Default)]
pub struct Sites {
    pub text: String,
    numbers: HashMap<String, u32>,
}

/// The user's text, without the characters that stand for something in a line.
pub fn literal(text: &str) -> String {
    text.replace(char::is_control, " ")
}

impl Sites {
    /// The first line has the number 1.
    pub fn number(&mut self, line: String) -> u32 {
        let next = self.numbers.len() as u32 + 1;
        *self.numbers.entry(line).or_insert_with_key(|line| {
            self.text.extend([line, "\n"]);
            next
        })
    }

    /// Whether a record has room for every number.
    pub fn fit(&self) -> bool {
        self.numbers.len() < (1 << SITE_BITS) - FIRST_VARIABLE as usize
    }
}
