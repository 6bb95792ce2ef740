//! Polynomials over terms, with whole coefficients. An operation that outgrows the limits gives `None`.

use std::rc::Rc;

use crate::prove::term::{FALSE, Term};

const DEGREE: usize = 6;
const SUMMANDS: usize = 48;
const COEFFICIENT: u128 = 1 << 66;

/// A product of atoms, in descending order. [`FALSE`], which is the least term, fills it up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Monomial([Term; DEGREE]);

impl Monomial {
    pub const ONE: Self = Self([FALSE; DEGREE]);

    pub fn of(atom: Term) -> Self {
        let mut atoms = Self::ONE.0;
        atoms[0] = atom;
        Self(atoms)
    }

    pub fn atoms(&self) -> &[Term] {
        let mut degree = 0;
        while degree < DEGREE && self.0[degree].0 != FALSE.0 {
            degree += 1;
        }
        &self.0[..degree]
    }

    fn times(self, other: Self) -> Option<Self> {
        let (mut atoms, degree, added) = (self.0, self.atoms().len(), other.atoms());
        atoms.get_mut(degree..degree + added.len())?.copy_from_slice(added);
        if degree > 0 && !added.is_empty() {
            atoms.sort_unstable_by(|a, b| b.cmp(a));
        }
        Some(Self(atoms))
    }

    /// The factors that pass `test`, and the others.
    pub fn partition(self, mut test: impl FnMut(Term) -> bool) -> (Self, Self) {
        let (mut parts, mut counts) = ([Self::ONE; 2], [0; 2]);
        for &atom in self.atoms() {
            let side = usize::from(!test(atom));
            parts[side].0[counts[side]] = atom;
            counts[side] += 1;
        }
        (parts[0], parts[1])
    }

    fn over(self, divisor: Self) -> Option<Self> {
        let mut wanted = divisor.atoms();
        let (_, rest) = self
            .partition(|atom| wanted.first() == Some(&atom) && wanted.split_off_first().is_some());
        wanted.is_empty().then_some(rest)
    }
}

/// Its summands are sorted, and none is zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Polynomial(pub Rc<[(Monomial, i128)]>);

impl Polynomial {
    pub fn constant(value: i128) -> Self {
        Self::sorted(if value == 0 { Vec::new() } else { vec![(Monomial::ONE, value)] })
    }

    pub fn atom(atom: Term) -> Self {
        Self::sorted(vec![(Monomial::of(atom), 1)])
    }

    pub fn sorted(summands: Vec<(Monomial, i128)>) -> Self {
        Self(summands.into())
    }

    pub fn new(mut summands: Vec<(Monomial, i128)>) -> Option<Self> {
        summands.sort_unstable_by_key(|summand| summand.0);
        summands.dedup_by(|next, kept| {
            kept.1 = kept.1.saturating_add(if next.0 == kept.0 { next.1 } else { 0 });
            next.0 == kept.0
        });
        summands.retain(|summand| summand.1 != 0);
        let is_small = summands.len() <= SUMMANDS
            && summands.iter().all(|summand| summand.1.unsigned_abs() <= COEFFICIENT);
        is_small.then(|| Self::sorted(summands))
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    /// `self + sign * other`
    pub fn plus(&self, sign: i128, other: &Self) -> Option<Self> {
        let added = other.0.iter().map(|&(monomial, coefficient)| (monomial, sign * coefficient));
        Self::new(self.0.iter().copied().chain(added).collect())
    }

    pub fn times(&self, other: &Self) -> Option<Self> {
        let mut summands = Vec::new();
        for (one, a) in self.0.iter() {
            for (two, b) in other.0.iter() {
                summands.push((
                    one.times(*two)?,
                    a.checked_mul(*b).filter(|product| product.unsigned_abs() <= COEFFICIENT)?,
                ));
            }
        }
        Self::new(summands)
    }

    /// The summands that `divisor` divides, each divided by it.
    pub fn part_over(&self, (divisor, by): (Monomial, i128)) -> Self {
        let divisible = self.0.iter().filter(|summand| summand.1 % by == 0);
        let mut summands: Vec<_> = divisible
            .filter_map(|(monomial, coefficient)| Some((monomial.over(divisor)?, coefficient / by)))
            .collect();
        summands.sort_unstable_by_key(|summand| summand.0);
        Self::sorted(summands)
    }

    /// A factor, and the polynomial that it leaves, which has coprime coefficients and starts positive.
    pub fn primitive(&self) -> (i128, Self) {
        let mut factor = 0;
        for &(_, mut other) in self.0.iter() {
            while other != 0 {
                (factor, other) = (other, factor % other);
            }
        }
        match self.0.first().map_or(1, |first| factor.abs() * first.1.signum()) {
            1 => (1, self.clone()),
            factor => (
                factor,
                Self::sorted(
                    self.0.iter().map(|summand| (summand.0, summand.1 / factor)).collect(),
                ),
            ),
        }
    }

    /// Each atom, once.
    pub fn atoms(&self) -> Vec<Term> {
        let mut atoms: Vec<Term> =
            self.0.iter().flat_map(|summand| summand.0.atoms()).copied().collect();
        atoms.sort_unstable();
        atoms.dedup();
        atoms
    }
}
