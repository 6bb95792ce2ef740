//! What a driver may answer to the questions that a text asks of it.

use crate::lex::token::{Symbol, Symbols};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Question {
    /// Whether the driver defines the name with this symbol.
    IsDefined(Symbol),
    /// Whether the condition that is spelled as this symbol holds.
    Holds(Symbol),
}

/// The drivers that give these answers, in the order of asking, and any answers to the rest.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Case(Vec<(Question, bool)>);

impl Case {
    pub fn answer(&self, question: Question) -> Option<bool> {
        self.0.iter().find(|known| known.0 == question).map(|known| known.1)
    }

    pub fn answers(&self) -> usize {
        self.0.len()
    }

    /// Each question as a condition for `#if`, with its answer.
    pub fn spelled(&self, symbols: &Symbols) -> Vec<(String, bool)> {
        let spelling = |question: Question| match question {
            Question::IsDefined(name) => format!("defined({})", symbols.text(name)),
            Question::Holds(condition) => symbols.text(condition).to_owned(),
        };
        self.0.iter().map(|&(question, answer)| (spelling(question), answer)).collect()
    }

    pub fn split(&self, question: Question) -> [Self; 2] {
        [false, true].map(|answer| Self([&self.0[..], &[(question, answer)]].concat()))
    }
}

/// Merges cases that differ only in their last answer. The result covers the same drivers.
pub fn simplify(cases: &mut Vec<Case>) {
    cases.sort();
    for mut case in std::mem::take(cases) {
        while let Some(([earlier @ .., (question, false)], [same @ .., (twin, true)])) =
            cases.last().map(|last| (&last.0[..], &case.0[..]))
            && (earlier, question) == (same, twin)
        {
            cases.pop();
            case.0.pop();
        }
        cases.push(case);
    }
}
