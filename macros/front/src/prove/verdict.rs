//! Decides, for each defence, whether a launch is to test that it is needless, or the kernel keeps it.

use std::collections::{BTreeMap, HashMap, HashSet};

use clhpp_check::Input;
use clhpp_check::protocol::FLOAT_CHANNELS;

use super::bound::Prover;
use super::code::{Code, NO, Number, YES};
pub use super::model::Defence;
use super::model::{Claim, Demand, Trace};
use super::term::{Node, Term};
use super::trace::follow;
use super::trial::{self, Failure, is_concrete};
use crate::flow::facts::{Facts, Use};
use crate::tree::node::{Id, Unit, Verb};

pub struct Verdict {
    /// The defences that stay, or `None` if all do. A launch that meets `requirement` needs no other.
    pub kept: Option<HashSet<Defence>>,
    /// The checks whose proofs may rest on a guard that differs among work-items.
    guarded: HashSet<Defence>,
    pub requirement: Number,
    pub failures: Vec<Failure>,
    /// Whether the kernel reads and writes each argument, if every pointer was followed.
    pub uses: Option<Vec<Use>>,
}

/// Why an access stays inside its object, in a launch that meets the requirement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cover {
    /// It may take a guard, which a driver could lose.
    Guarded,
    Proved,
}

impl Verdict {
    pub fn keeps(&self, defence: Defence) -> bool {
        self.kept.as_ref().is_none_or(|kept| kept.contains(&defence))
    }

    pub fn cover(&self, access: Id) -> Option<Cover> {
        let check = Defence::Check(access);
        let cover = if self.guarded.contains(&check) { Cover::Guarded } else { Cover::Proved };
        (!self.keeps(check)).then_some(cover)
    }
}

/// Typical launches, with large buffers and a few kinds of arguments. If none of them meets a requirement,
/// real launches would mostly fail it too, and fall back to the fully checked text.
struct Samples([Vec<Option<i128>>; 4]);

impl Samples {
    fn meet(&mut self, code: &Code, requirement: Number) -> bool {
        self.0.iter_mut().enumerate().any(|(sample, values)| {
            code.evaluate(values, |input| match input {
                Input::Value { parameter, offset, bytes, .. } => {
                    let varied = 128 * (1 + (parameter + offset) as i128 % 3);
                    [128, varied, 1, 4][sample].min(if bytes == 1 { 64 } else { varied })
                }
                Input::Length { .. } | Input::Extent { .. } => 1 << 30,
                Input::Flags { .. } => FLOAT_CHANNELS.into(),
                Input::Offset(_) => 0,
                Input::GlobalSize(0) | Input::LeastLocalSize(0) | Input::MostLocalSize(0) => {
                    [1, 64, 1, 4][sample]
                }
                _ => 1,
            });
            values[requirement.0 as usize].is_some_and(|value| value != 0)
        })
    }
}

/// `proof` gets the requirement, and `trial` the failures.
pub fn prove(unit: &Unit, facts: &Facts, proof: &mut Code, trial: &mut Code) -> Verdict {
    let (guarded, failures) = (HashSet::new(), Vec::new());
    let mut verdict = Verdict { kept: None, guarded, requirement: YES, failures, uses: None };
    if let Some(trace) = follow(unit, facts) {
        decide(&trace, proof, &mut verdict);
        (verdict.failures, verdict.uses) =
            (trial::failures(&trace, trial), uses(&trace, facts.uses.len()));
    }
    verdict
}

/// Finds the defences that stay, and what a launch must meet. All stay if the kernel needs its votes.
fn decide(trace: &Trace, proof: &mut Code, verdict: &mut Verdict) {
    let mut by_defence: BTreeMap<Defence, Vec<&Claim>> = BTreeMap::new();
    trace.claims.iter().for_each(|claim| by_defence.entry(claim.defence).or_default().push(claim));
    let (mut prover, mut samples) = (Prover::new(trace, proof), Samples(Default::default()));
    let (mut kept, mut requirement, mut addresses) = (HashSet::new(), YES, HashSet::<Term>::new());
    let mut answers: HashMap<(&[Term], &Demand), Number> = HashMap::new();
    // Votes come first, since nothing else matters without them.
    let votes = by_defence.remove_entry(&Defence::Vote);
    for (defence, claims) in votes.into_iter().chain(by_defence) {
        // Proving that an operation does not overflow pays off only in the arithmetic of addresses.
        let is_wanted = |claim: &&Claim| !matches!(claim.that, Demand::Fits(term) if !addresses.contains(&term));
        let mut all = if claims.iter().any(is_wanted) { YES } else { NO };
        let mut is_likely = true;
        for claim in &claims {
            if all != NO {
                let is_met = *answers
                    .entry((&claim.path, &claim.that))
                    .or_insert_with(|| prover.is_met(claim));
                all = prover.code.min(all, is_met);
                // The samples use only one channel type, so claims about channels are not tested against them.
                is_likely &= is_met == YES
                    || matches!(claim.that, Demand::Channels { .. })
                    || samples.meet(prover.code, is_met);
            }
        }
        let is_tested = || {
            matches!(defence, Defence::Check(_))
                && claims.iter().all(|it| {
                    it.loops.is_empty()
                        && (matches!(it.that, Demand::Holds(_)) || is_concrete(trace, it))
                })
        };
        if all == NO || !(is_likely || is_tested()) {
            kept.insert(defence);
        } else {
            requirement = prover.code.min(requirement, all);
            verdict.guarded.extend(prover.code.needs_guards(all).then_some(defence));
            claims
                .iter()
                .filter(|_| matches!(defence, Defence::Check(_)))
                .for_each(|it| add_terms(trace, it, &mut addresses));
        }
        if kept.contains(&Defence::Vote) {
            return;
        }
    }
    (verdict.kept, verdict.requirement) = (Some(kept), requirement);
}

/// Adds the terms that a claim's address and path are computed from.
fn add_terms(trace: &Trace, claim: &Claim, into: &mut HashSet<Term>) {
    let mut open: Vec<Term> = [&claim.path[..], claim.that.subject().as_slice()].concat();
    while let Some(term) = open.pop() {
        if into.insert(term) {
            match *trace.terms.node(term) {
                Node::Carried(index) => {
                    open.extend([trace.carried[index].first, trace.carried[index].next])
                }
                ref node => open.extend(node.operands()),
            }
        }
    }
}

fn uses(trace: &Trace, parameters: usize) -> Option<Vec<Use>> {
    let mut uses: Vec<Use> = vec![Use::default(); parameters];
    for claim in &trace.claims {
        match (&claim.that, claim.defence) {
            (&Demand::Access { verb, object, .. }, _) => {
                if let Some(used) = trace.objects[object].parameter.map(|index| &mut uses[index]) {
                    (used.reads, used.writes) =
                        (used.reads || verb != Verb::Write, used.writes || verb != Verb::Read);
                }
            }
            (Demand::Hopeless, Defence::Check(_)) => return None,
            _ => {}
        }
    }
    Some(uses)
}
