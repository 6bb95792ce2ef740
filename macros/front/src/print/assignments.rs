//! Assignments.

use super::arithmetic::Operation;
use super::expressions::has_effects;
use super::fragment::{ASSIGNMENT, Fragment, POSTFIX, PREFIX, call};
use super::places::{Place, lanes_suffix, with_lanes};
use super::printer::Printer;
use crate::flow::facts::Facts;
use crate::tree::node::{Assignment, Expression, Kind, Variable, Verb};
use crate::tree::operator::Operator;
use crate::tree::types::{Space, Type};

/// Whether it is the value of a variable, or of a part of one.
fn is_copy(value: &Expression) -> bool {
    match &value.kind {
        Kind::Load(place) => place.space() == Space::Private,
        Kind::Convert(inner) => inner.ty.size() == value.ty.size() && is_copy(inner),
        _ => false,
    }
}

/// The integer variable to which it adds a constant, if it does.
fn counter(Assignment { target, update, value, .. }: &Assignment) -> Option<&Variable> {
    let Kind::Variable(variable) = &target.kind else { return None };
    let is_target =
        |node: &Expression| matches!(&node.kind, Kind::Variable(it) if it.id == variable.id);
    let step: (Operator, &Expression) = match (update, &value.kind) {
        (Some((operator, _)), _) => (*operator, value),
        (None, Kind::Binary(operator, both)) if both[0].any(&is_target) => (*operator, &both[1]),
        _ => return None,
    };
    let is_count: bool = matches!(step.0, Operator::Add | Operator::Subtract)
        && step.1.integer().is_some()
        && target.ty.integer().is_some()
        && target.space() == Space::Private;
    is_count.then_some(variable)
}

impl Printer<'_> {
    /// The `text` of a value that is stored. If the work-items agree on it, and Intel's compiler finds that
    /// they agree on the address too, it makes the store although a guard excludes them all.
    fn varied(&mut self, target: &Expression, value: &Expression, text: Fragment) -> Fragment {
        let is_exposed = |facts: &Facts| facts.has_guards && !facts.varying.contains(&value.id);
        let is_shared_number: bool =
            target.space() != Space::Private && value.ty.numeric().is_some();
        if !is_shared_number || !self.facts().is_some_and(is_exposed) || has_effects(value) {
            return text;
        }
        call!("CLHPP_VARIED({}, ({text}))", self.type_name(&value.ty))
    }

    pub(super) fn assign(
        &mut self,
        expression: &Expression,
        assignment: &Assignment,
        is_used: bool,
    ) -> Fragment {
        let text: Fragment = self.store(expression, assignment, is_used);
        match counter(assignment).filter(|_| self.kernel_has_barrier()) {
            Some(variable) => call!("CLHPP_COUNT({}, ({text}))", self.name(variable)),
            None => text,
        }
    }

    fn store(
        &mut self,
        expression: &Expression,
        assignment: &Assignment,
        is_used: bool,
    ) -> Fragment {
        let Assignment { target, update, value, yields_old } = assignment;
        let store = |place: &Fragment, sign: &str, new: &Fragment| {
            Fragment::new(ASSIGNMENT, format!("{} {sign}= {new}", place.under(PREFIX)))
        };
        let (ty, right): (&Type, Fragment) = (&target.ty, self.expression(value));
        if let (Kind::Variable(variable), None) = (&target.kind, update) {
            self.note_stride(variable.id, value);
        }
        if update.is_none()
            && let Some(access) = self.consecutive(target, Verb::Write)
        {
            return call!("CLHPP_STORE({access}, ({}))", self.varied(target, value, right));
        }
        let verb: Verb = if update.is_some() { Verb::Update } else { Verb::Write };
        let place: Place = self.place(target.without_lanes(), verb);
        let written: Fragment = with_lanes(&place.text, target);
        let Some((operator, wide)) = update else {
            if place.is_bytewise {
                return self.store_by_helper(assignment, &place, &right, "updated = b", "updated");
            }
            let right: Fragment = self.varied(target, value, right);
            let is_carried =
                self.body.is_between_barriers && target.space() == Space::Private && is_copy(value);
            let right =
                if is_carried { self.through("CLHPP_COPIED", &value.ty, &right) } else { right };
            return store(&written, "", &right);
        };
        let (operation, yields_old) = (
            Operation { site: expression.id, operator: *operator, ty: wide, right: value },
            *yields_old && is_used,
        );
        let is_float = |ty: &Type| ty.numeric().is_some_and(|number| !number.scalar.is_integer());
        // C's own operator also keeps the contraction of `sum += a * b`.
        if self.is_plain()
            || (self.is_defined(operation)
                && !self.scales_id(operation)
                && is_float(ty) == is_float(wide)
                && *ty != Type::BOOL
                && !place.is_bytewise)
        {
            let sign: &str = operator.spelling();
            return if yields_old {
                written.before(&sign.repeat(2))
            } else {
                store(&written, sign, &right)
            };
        }
        let updated = |this: &mut Self, old: Fragment, right: &Fragment| {
            let left = this.normalised(old, ty);
            let left = this.convert(left, ty, wide);
            let result = this.operate(operation, &left, right);
            this.convert(result, wide, ty)
        };
        if matches!(target.kind, Kind::Variable(_)) && !yields_old && !has_effects(value) {
            return store(&written, "", &updated(self, written.clone(), &right));
        }
        let pointed = Place { text: call!("(*p)"), pointee: place.pointee.clone(), ..place };
        let (old, new) = (self.read(target, &pointed), updated(self, call!("old"), &call!("b")));
        let result: String = if yields_old {
            self.normalised(call!("old"), ty).under(POSTFIX)
        } else {
            "updated".into()
        };
        self.store_by_helper(
            assignment,
            &place,
            &right,
            &format!("old = {old}, updated = {new}"),
            &result,
        )
    }

    /// A call that evaluates `place` once, and `right` as `b`. It `declares` the value `updated`, stores
    /// that, and returns `result`.
    fn store_by_helper(
        &mut self,
        Assignment { target, value, .. }: &Assignment,
        place: &Place,
        right: &Fragment,
        declares: &str,
        result: &str,
    ) -> Fragment {
        let store: String = match place.is_bytewise {
            true => self.write_bytewise(target),
            false => format!("(*p){} = updated;", lanes_suffix(target)),
        };
        let name: String = self.type_name(&target.ty);
        let body = format!("{name} {declares}; {store} return {result};");
        let (state, given) =
            if self.has_checks() { ("clhpp_state *clhpp, ", "clhpp, ") } else { ("", "") };
        let parameters = format!("{state}{} *p, {} b", place.pointee, self.type_name(&value.ty));
        let function: String = self.helper("update", &name, &parameters, &body);
        call!("{function}({given}{}, {right})", place.text.after("&"))
    }
}
