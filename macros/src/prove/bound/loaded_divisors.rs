//! Divisors that come straight from a buffer, and so may be zero if a compiler cannot find that out.
//!
//! It can find out from a store, or from any test of a value from that buffer. The test need not be on
//! the way to the division: a compiler copies the division into the arms of a test before or after it.

use std::collections::{BTreeMap, HashSet};

use super::Prover;
use super::divisors::{rules_out_zero, tests_of_path, unconverted};
use super::traits::UNSET;
use crate::prove::model::{Claim, Demand, Trace};
use crate::prove::term::{Node, Operation, Term, Terms};

/// The load, if `term` is one that at most was converted or combined with constants.
fn load_in(terms: &Terms, mut term: Term) -> Option<(Term, usize)> {
    loop {
        term = match *terms.node(term) {
            Node::Load(object, _) => return Some((term, object)),
            Node::Convert(inner) => inner,
            Node::Binary(Operation::Add | Operation::Subtract | Operation::Or, a, b) => {
                terms.value(b).map(|_| a).or(terms.value(a).map(|_| b))?
            }
            _ => return None,
        };
    }
}

/// The claims about divisors that are loads from a buffer, with that buffer, where the kernel has
/// neither stored to it nor tested the loaded value. In return, no load from it bounds anything.
pub fn untested_loads(trace: &Trace) -> Vec<(&Claim, usize)> {
    let terms = &trace.terms;
    let mut stored_since = vec![terms.next(); trace.objects.len()];
    for store in &trace.stores {
        stored_since[store.object] = stored_since[store.object].min(store.since);
    }
    let buffer_of = |claim: &Claim| {
        let Demand::Divisor(divisor) = claim.that else { return None };
        let (load, object) = load_in(terms, divisor)?;
        let mut tested = tests_of_path(terms, claim).into_iter().flat_map(|(test, _)| {
            terms.node(test).operands().into_iter().filter_map(|it| load_in(terms, it))
        });
        let is_unknown = trace.objects[object].is_memory_object() && load < stored_since[object];
        (is_unknown && tested.all(|other| other.0 != load)).then_some(object)
    };
    trace.claims.iter().filter_map(|claim| Some((claim, buffer_of(claim)?))).collect()
}

/// The tests on the way to a division which show that a load from the divisor's address is not zero.
fn guards(terms: &Terms, claim: &Claim) -> Vec<Term> {
    let Demand::Divisor(divisor) = claim.that else { return Vec::new() };
    let load = |term| {
        let term = unconverted(terms, term);
        let node = terms.node(term);
        matches!(node, Node::Load(_, Some(_))).then(|| (node, terms.ty(term)))
    };
    let is_divisor = |term| load(term).is_some() && load(term) == load(divisor);
    let tests = tests_of_path(terms, claim).into_iter();
    tests.filter(|&test| rules_out_zero(terms, test, is_divisor)).map(|test| test.0).collect()
}

/// Every comparison that decides a path, a stored value or a divisor.
fn comparisons(trace: &Trace) -> Vec<Term> {
    let (mut open, mut seen) = (Vec::<Term>::new(), HashSet::new());
    for claim in &trace.claims {
        open.extend(&claim.path);
        open.extend(if let Demand::Divisor(divisor) = claim.that { Some(divisor) } else { None });
    }
    trace.stores.iter().for_each(|store| open.extend(store.path.iter().chain([&store.value])));
    trace.loops.iter().for_each(|repeated| open.extend(&repeated.back));
    trace.carried.iter().for_each(|carried| open.extend([carried.first, carried.next]));
    while let Some(term) = open.pop() {
        if seen.insert(term) {
            open.extend(trace.terms.node(term).operands());
        }
    }
    let compares =
        |&term: &Term| matches!(trace.terms.node(term), Node::Less(..) | Node::Equal(..));
    seen.into_iter().filter(compares).collect()
}

/// For each term, whether its value can tell something about a value in `buffer`.
fn telling_terms(trace: &Trace, buffer: usize) -> Vec<bool> {
    let terms = &trace.terms;
    let (mut tells, mut holds) = (vec![false; terms.next().0 as usize], HashSet::from([buffer]));
    // A loop or a store feeds earlier terms, so this goes on until nothing changes.
    loop {
        let before = tells.clone();
        for index in 0..tells.len() {
            let any = |operands: &[Term]| operands.iter().any(|it| tells[it.0 as usize]);
            tells[index] = match *terms.node(Term(index as u32)) {
                Node::Load(object, _) => holds.contains(&object),
                Node::Carried(at) => {
                    trace.carried.get(at).is_some_and(|it| any(&[it.first, it.next]))
                }
                // A test of a quotient becomes one of the divisor only if the dividend is a constant.
                Node::Binary(Operation::Divide | Operation::Remainder, a, _)
                    if terms.value(a).is_none() =>
                {
                    any(&[a])
                }
                ref node => any(&node.operands()),
            };
        }
        let spreading = trace.stores.iter().filter(|store| tells[store.value.0 as usize]);
        holds.extend(spreading.map(|store| store.object));
        if tells == before {
            return tells;
        }
    }
}

impl<'a> Prover<'a> {
    /// Those of the [`untested_loads`] whose value no test in the kernel can tell a compiler. If the
    /// kernel tests their buffer at all, each test must guard a division, and each division be guarded.
    pub(super) fn unknown_divisors(&self) -> Vec<&'a Claim> {
        let (trace, terms) = (self.trace, &self.trace.terms);
        let mut by_buffer = BTreeMap::<_, Vec<_>>::new();
        for (claim, buffer) in untested_loads(trace) {
            by_buffer.entry(buffer).or_default().push(claim);
        }
        if by_buffer.is_empty() {
            return Vec::new();
        }
        let all_guards =
            HashSet::<_>::from_iter(trace.claims.iter().flat_map(|it| guards(terms, it)));
        let (comparisons, mut unknown) = (comparisons(trace), Vec::new());
        for (buffer, claims) in by_buffer {
            let tells = telling_terms(trace, buffer);
            let tests = Vec::from_iter(comparisons.iter().filter(|it| tells[it.0 as usize]));
            if tests.iter().all(|test| all_guards.contains(test)) {
                let is_covered =
                    |claim: &&Claim| tests.is_empty() || !guards(terms, claim).is_empty();
                unknown.extend(claims.into_iter().filter(is_covered));
            }
        }
        // Nothing is known of a path that an undefined value decides.
        let is_defined =
            |test: &(Term, bool)| !self.traits.has(test.0, UNSET) || all_guards.contains(&test.0);
        unknown.retain(|claim| tests_of_path(terms, claim).iter().all(is_defined));
        unknown
    }
}
