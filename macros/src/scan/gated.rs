//! Decides which types that stand under the driver's conditions can be trusted.
//!
//! A type that is declared only once is either that type or missing, and without it no kernel that
//! takes it can be built. One that is declared twice depends on the condition.

use std::collections::HashMap;

use super::parse::Parser;
use super::split::{Placed, Statement};
use super::syntax::Scope;
use super::token::{Symbol, Symbols, Token};

/// For each of `statements` that stands in an undecided branch and declares a name that another
/// declares too, a copy that carries the branch's doubt.
pub fn with_doubt_on_rivals(statements: &[Placed], symbols: &Symbols) -> Vec<Option<Statement>> {
    let is_gated_type = |(statement, branch): &Placed| !statement.is_kernel && branch.is_some();
    let any_is_gated = statements.iter().any(is_gated_type);
    let declared = |(statement, _): &Placed| {
        if any_is_gated && !statement.is_kernel { names(statement, symbols) } else { Vec::new() }
    };
    let names: Vec<_> = statements.iter().map(declared).collect();
    let mut counts: HashMap<_, usize> = HashMap::new();
    names.iter().flatten().for_each(|name| *counts.entry(name).or_default() += 1);
    let copies = statements.iter().zip(&names).map(|((statement, branch), names)| {
        let doubt = Some(branch.filter(|_| names.iter().any(|name| counts[name] > 1))?.condition);
        let tokens = statement.tokens.iter().map(|&token| Token { doubt, ..token }).collect();
        Some(Statement { tokens, ..*statement })
    });
    copies.collect()
}

/// The names that `statement` declares, each with whether it is a tag.
fn names(statement: &Statement, symbols: &Symbols) -> Vec<(Symbol, bool)> {
    let mut scope = Scope::default();
    let _ = Parser::new(statement, false, &mut scope, symbols).types();
    let ordinary = scope.typedefs.names().chain(scope.constants.names());
    ordinary.map(|name| (name, false)).chain(scope.tags.names().map(|tag| (tag, true))).collect()
}
