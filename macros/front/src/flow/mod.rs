//! What the printer must know of a kernel to make it safe. None of this needs the prover, which only
//! finds checks that a launch can do without.

mod control;
mod expressions;
pub mod facts;
mod memory;
mod nesting;
mod pointers;
mod value;
mod votes;

use crate::error::Result;
use crate::tree::node::Unit;
use facts::Facts;

/// `functions` are those that the kernel reaches, callees first, so that the kernel is the last.
/// `steps` counts the work for all kernels of a source.
pub fn analyse(unit: &Unit, functions: &[usize], steps: &mut usize) -> Result<Facts> {
    let mut facts = Facts { kernel: functions[functions.len() - 1], ..Facts::default() };
    votes::find_teams(unit, functions, &mut facts);
    pointers::follow(unit, &mut facts, steps)?;
    votes::place(unit, functions, &mut facts);
    memory::measure(unit, functions, &mut facts)?;
    facts.branch_depth = nesting::depth(unit, functions);
    Ok(facts)
}
