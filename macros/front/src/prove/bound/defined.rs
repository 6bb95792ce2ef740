//! Whether a term's value is known to the prover, and whether that is its form's.

use super::dependence::DIVERGES;
use super::polynomial::Polynomial;
use super::prover::{Context, Prover, Question};
use crate::prove::code::{NO, Number, YES};
use crate::prove::integer::Integer;
use crate::prove::term::{Node, Operation, Term};

impl Prover<'_> {
    /// Whether it is computed with no signed overflow, and from nothing unknown.
    pub(super) fn defined(&mut self, term: Term, context: Context) -> Number {
        self.ask(Question::Defined, term, context)
    }

    /// Whether it is defined and equals its form.
    pub(super) fn exact(&mut self, term: Term, context: Context) -> Number {
        self.ask(Question::Exact, term, context)
    }

    /// Whether it is defined and equals its form modulo the size of its type.
    pub(super) fn congruent(&mut self, term: Term, context: Context) -> Number {
        self.ask(Question::Congruent, term, context)
    }

    pub(super) fn atoms_defined(&mut self, form: &Polynomial, context: Context) -> Number {
        self.ask_all(Question::Defined, &form.atoms(), context)
    }

    pub(super) fn ask_all(
        &mut self,
        question: Question,
        terms: &[Term],
        context: Context,
    ) -> Number {
        let mut all = YES;
        for &term in terms {
            if all != NO {
                let answer = self.ask(question, term, context);
                all = self.code.min(all, answer);
            }
        }
        all
    }

    pub(super) fn ask(&mut self, question: Question, term: Term, context: Context) -> Number {
        if !matches!(question, Question::Uniform | Question::Is(_)) {
            if self.trace.terms.is_data(term) {
                return NO;
            } else if matches!(
                self.node(term),
                Node::Constant(_) | Node::Input(_) | Node::Query(..)
            ) {
                return YES;
            }
        }
        let context = self.focus(context, self.dependence.unknowns(term));
        if self.is_guessing(context) {
            return YES;
        }
        if let Some(&known) = self.answers.get(&(question, term, context)) {
            return known;
        }
        let answer = self.nested(NO, |this| match question {
            Question::Defined => this.is_defined(term, context),
            Question::Exact => this.is_exact(term, context),
            Question::Congruent => this.is_congruent(term, context),
            Question::Uniform => this.is_uniform(term, context),
            Question::Is(truth) => this.is_always(term, truth, context),
        });
        self.answers.insert((question, term, context), answer);
        answer
    }

    /// Asks about `term` for the work-items in which `condition` came out as `truth`.
    fn ask_where(
        &mut self,
        question: Question,
        term: Term,
        (condition, truth): (Term, bool),
        context: Context,
    ) -> Number {
        let (context, is_impossible) = self.assume(condition, truth, context);
        let answer = self.ask(question, term, context);
        self.code.max(is_impossible, answer)
    }

    /// Asks about the operands that are evaluated.
    fn ask_operands(&mut self, question: Question, term: Term, context: Context) -> Number {
        let answers = match *self.node(term) {
            Node::Select(condition, a, b) => [
                self.ask(question, condition, context),
                self.ask_where(question, a, (condition, true), context),
                self.ask_where(question, b, (condition, false), context),
            ],
            Node::Both(a, b) => [
                self.ask(question, a, context),
                self.ask_where(question, b, (a, true), context),
                YES,
            ],
            ref node => return self.ask_all(question, &node.operands(), context),
        };
        self.code.all(answers)
    }

    fn form_fits(&mut self, term: Term, context: Context) -> Number {
        let ty = self.trace.terms.ty(term);
        if ty == Integer::Exact {
            return YES;
        }
        let form = self.form(term);
        let range = self.range(&form, context);
        self.fits(range, ty)
    }

    /// Whether a signed operation does not overflow.
    fn stays_in_type(&mut self, term: Term, context: Context) -> Number {
        let is_atom = self.is_atom(term);
        let operands = self.ask_operands(
            if is_atom { Question::Defined } else { Question::Exact },
            term,
            context,
        );
        let fits = match operands {
            NO => NO,
            _ if is_atom => self.unwrapped_range(term, context).1,
            _ => self.form_fits(term, context),
        };
        self.code.min(operands, fits)
    }

    fn is_defined(&mut self, term: Term, context: Context) -> Number {
        let ty = self.trace.terms.ty(term);
        let own = match *self.node(term) {
            Node::Carried(_) | Node::Iteration(_) => {
                return self.invariant(term, context).is_defined;
            }
            Node::Binary(Operation::Add | Operation::Subtract | Operation::Multiply, ..)
                if !ty.wraps() =>
            {
                return self.stays_in_type(term, context);
            }
            Node::Convert(_) if ty == Integer::Exact => return self.stays_in_type(term, context),
            Node::Given(proviso, inner) => {
                let both = [self.holds(proviso, context), self.defined(inner, context)];
                return self.code.all(both);
            }
            _ => YES,
        };
        let operands = self.ask_operands(Question::Defined, term, context);
        self.code.min(own, operands)
    }

    fn is_exact(&mut self, term: Term, context: Context) -> Number {
        let ty = self.trace.terms.ty(term);
        let both = match *self.node(term) {
            _ if self.is_atom(term) => return self.defined(term, context),
            Node::Given(proviso, inner) => {
                [self.holds(proviso, context), self.exact(inner, context)]
            }
            Node::Convert(inner) if ty.contains(self.trace.terms.ty(inner)) => {
                return self.exact(inner, context);
            }
            Node::Convert(_) if ty != Integer::Exact => {
                [self.congruent(term, context), self.form_fits(term, context)]
            }
            Node::Binary(..) if ty.wraps() => {
                [self.congruent(term, context), self.form_fits(term, context)]
            }
            _ => return self.defined(term, context),
        };
        self.code.all(both)
    }

    fn is_congruent(&mut self, term: Term, context: Context) -> Number {
        let ty = self.trace.terms.ty(term);
        match *self.node(term) {
            _ if self.is_atom(term) => self.defined(term, context),
            Node::Binary(..) if ty.wraps() => self.ask_operands(Question::Congruent, term, context),
            Node::Convert(inner) if ty != Integer::Exact => {
                let from = self.trace.terms.ty(inner);
                let drops_bits = ty.bits() <= from.bits();
                self.ask(
                    if drops_bits { Question::Congruent } else { Question::Exact },
                    inner,
                    context,
                )
            }
            _ => self.exact(term, context),
        }
    }

    /// Whether it is the same in all work-items of a group.
    fn is_uniform(&mut self, term: Term, context: Context) -> Number {
        if !self.dependence.has(term, DIVERGES) {
            return YES;
        }
        if self.trace.terms.ty(term) != Integer::BOOL {
            return NO;
        }
        let [always, never] = [false, true].map(|truth| self.assume(term, truth, context).1);
        let by_parts = match self.node(term) {
            Node::Not(_) | Node::Both(..) | Node::Select(..) => {
                self.ask_operands(Question::Uniform, term, context)
            }
            _ => NO,
        };
        let is_decided = self.code.max(always, never);
        self.code.max(is_decided, by_parts)
    }
}
