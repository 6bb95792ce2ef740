//! Expressions, and the order in which their operands may be evaluated.

use super::memory::{Extent, Location};
use super::tracer::{Tracer, Value, leaves};
use crate::prove::model::{Defence, Demand};
use crate::prove::term::{FALSE, TRUE, Term};
use crate::tree::node::{Assignment, Expression, Kind, Verb};
use crate::tree::operator::Operator;
use crate::tree::types::Type;

impl Tracer<'_> {
    /// Evaluates `count` operands, and gives up if their order could matter.
    pub fn in_any_order<T>(
        &mut self,
        count: usize,
        mut evaluate: impl FnMut(&mut Self, usize) -> Option<T>,
    ) -> Option<Vec<T>> {
        let (first_read, first_write) = (self.reads.len(), self.writes.len());
        let mut results: Vec<T> = Vec::with_capacity(count);
        for index in 0..count {
            let (read, write) = (self.reads.len(), self.writes.len());
            results.push(evaluate(self, index)?);
            let (earlier, own) = self.writes[first_write..].split_at(write - first_write);
            self.steps +=
                (earlier.len() + own.len()) * (self.reads.len() - first_read + own.len()) / 256;
            let is_touched = |cell: &usize| {
                earlier.contains(cell) || self.reads[first_read..read].contains(cell)
            };
            if own.iter().any(is_touched)
                || earlier.iter().any(|cell| self.reads[read..].contains(cell))
            {
                return None;
            }
        }
        Some(results)
    }

    pub fn values(&mut self, expressions: &[&Expression]) -> Option<Vec<Value>> {
        self.in_any_order(expressions.len(), |this, index| this.value(expressions[index]))
    }

    /// The value of what decides a branch.
    pub fn condition(&mut self, expression: &Expression) -> Option<Term> {
        let term = *self.value(expression)?.first()?;
        if let Some(&team) = self.facts.votes.get(&expression.id) {
            self.span = expression.span;
            self.claim(Defence::Vote, Demand::Uniform(term, team));
        }
        Some(term)
    }

    pub fn value(&mut self, expression: &Expression) -> Option<Value> {
        self.nested(|this| this.evaluate(expression))
    }

    fn evaluate(&mut self, expression: &Expression) -> Option<Value> {
        let ty = &expression.ty;
        Some(match &expression.kind {
            Kind::Integer(value) => vec![self.terms().constant(*value, leaves(ty).first()?.1?)],
            Kind::Literal(_) => self.unknown(ty),
            Kind::Zero => self.zero(ty),
            Kind::Sampler(sampler) => vec![self.terms().exact(sampler.flags())],
            Kind::Load(place) => self
                .reach_place(Verb::Read, place)
                .map(|targets| self.read(&targets, &Self::leaves_of(place)))?,
            Kind::Address(place) if place.root().ty.has_pointers() => return None,
            Kind::Address(place) => vec![self.place(place)?.pointer],
            &Kind::Lend { ref pointer, verb, bytes, align } => {
                let (location, site) = (
                    Location { pointer: *self.value(pointer)?.first()?, subscripts: Vec::new() },
                    expression.id,
                );
                let extent = Extent {
                    site,
                    space: ty.pointee()?.space,
                    bytes,
                    alignment: (Defence::Check(site), align),
                    is_in_variable: false,
                };
                self.span = expression.span;
                let targets = self.reach(verb, &location, &extent)?;
                if verb != Verb::Read {
                    self.write(&targets, None);
                }
                vec![location.pointer]
            }
            Kind::Assign(assignment) => self.assign(expression, assignment)?,
            Kind::Binary(operator @ (Operator::LogicalAnd | Operator::LogicalOr), operands) => {
                let (left, is_and) =
                    (self.condition(&operands[0])?, *operator == Operator::LogicalAnd);
                let goes_on = if is_and { left } else { self.terms().not(left) };
                let right = *self.arms(goes_on, [Some(&operands[1]), None])?[0].first()?;
                let holds = if is_and {
                    self.terms().both(left, right)
                } else {
                    self.terms().either(left, right)
                };
                self.outcome(ty, vec![holds])
            }
            Kind::Conditional(operands) => {
                let condition = self.condition(&operands[0])?;
                let [chosen, other] =
                    self.arms(condition, [Some(&operands[1]), Some(&operands[2])])?;
                chosen
                    .into_iter()
                    .zip(other)
                    .map(|(a, b)| self.trace.terms.select(condition, a, b))
                    .collect()
            }
            Kind::Comma(items) => items.iter().try_fold(Vec::new(), |_, item| self.value(item))?,
            _ => self
                .values(&expression.operands())
                .and_then(|operands| self.combine(expression, operands))?,
        })
    }

    /// The value of an expression whose operands are all evaluated.
    fn combine(&mut self, expression: &Expression, mut operands: Vec<Value>) -> Option<Value> {
        let ty = &expression.ty;
        Some(match &expression.kind {
            Kind::Call(function, _) => self.call(*function, operands)?,
            Kind::Builtin(builtin, name, arguments) => {
                self.builtin(expression, *builtin, name, arguments, operands)?
            }
            Kind::Binary(operator, both) => self.binary(
                expression,
                *operator,
                &both[0].ty,
                [operands.remove(0), operands.remove(0)],
            )?,
            Kind::Convert(operand) => self.convert(operands.remove(0), &operand.ty, ty),
            Kind::Complement(_) => operands[0].iter().map(|&lane| self.complement(lane)).collect(),
            Kind::Vector(_) => operands.concat(),
            Kind::Lanes(_, lanes) if !operands[0].is_empty() => {
                lanes.iter().map(|&lane| operands[0][lane]).collect()
            }
            Kind::Member(whole, index) if !operands[0].is_empty() => {
                let start = whole.ty.layout()?.members[*index].offset;
                let parts = leaves(&whole.ty).into_iter().zip(operands.remove(0));
                parts
                    .filter(|(leaf, _)| (start..start + ty.size()).contains(&leaf.0))
                    .map(|part| part.1)
                    .collect()
            }
            Kind::Aggregate(items) => {
                let (mut value, all) = (self.zero(ty), leaves(ty));
                for ((index, item), parts) in items.iter().zip(operands).filter(|_| !all.is_empty())
                {
                    let start = ty.layout().map_or(*index as u64 * item.ty.size(), |layout| {
                        layout.members[*index].offset
                    });
                    value[all.partition_point(|leaf| leaf.0 < start)..][..parts.len()]
                        .copy_from_slice(&parts);
                }
                value
            }
            _ => self.unknown(ty),
        })
    }

    /// Follows the two alternatives of an expression.
    fn arms(
        &mut self,
        condition: Term,
        [chosen, other]: [Option<&Expression>; 2],
    ) -> Option<[Value; 2]> {
        let before = self.state.clone();
        self.state.path.push(condition);
        let first = chosen.map_or(Some(Vec::new()), |chosen| self.value(chosen))?;
        let (after_first, otherwise) =
            (std::mem::replace(&mut self.state, before.clone()), self.terms().not(condition));
        self.state.path.push(otherwise);
        let second = other.map_or(Some(Vec::new()), |other| self.value(other))?;
        self.is_reached = condition != TRUE;
        self.join((condition != FALSE).then_some(after_first), Some(&before.path));
        Some([first, second])
    }

    fn assign(
        &mut self,
        expression: &Expression,
        Assignment { target, update, value, yields_old }: &Assignment,
    ) -> Option<Value> {
        let (first_write, mut targets) = (self.writes.len(), Vec::new());
        let verb = if update.is_some() { Verb::Update } else { Verb::Write };
        let mut both: Vec<Value> = self.in_any_order(2, |this, index| match index {
            0 => this.value(value),
            _ => this.reach_place(verb, target).map(|found| targets = found).map(|()| Vec::new()),
        })?;
        let (own_write, leaves, mut new, mut old) =
            (self.writes.len(), Self::leaves_of(target), both.remove(0), Vec::new());
        if let Some((operator, operation)) = update {
            old = self.read(&targets, &leaves);
            let left = self.convert(old.clone(), &target.ty, operation);
            let result = self.binary(expression, *operator, operation, [left, new])?;
            new = self.convert(result, operation, &target.ty);
        }
        // A float has no cells, but storing one through a pointer may overwrite those of another variable.
        let is_named = matches!(target.root().kind, Kind::Variable(_));
        let is_followed = !leaves.is_empty() || (is_named && matches!(target.ty, Type::Number(_)));
        self.write(&targets, is_followed.then_some((&leaves, &new)));
        let (earlier, own) = self.writes[first_write..].split_at(own_write - first_write);
        (!own.iter().any(|cell| earlier.contains(cell))).then_some(if *yields_old {
            old
        } else {
            new
        })
    }
}
