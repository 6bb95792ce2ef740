//! Loops. C lets a compiler assume that a loop ends unless its test is a constant, so the defended
//! text tests inside the body.

use super::expressions::has_effects;
use super::fragment::{COMMA, Fragment, call};
use super::jumps::Exit;
use super::printer::Printer;
use super::shortcuts::may_call;
use crate::tree::builtin::{Builtin, Team};
use crate::tree::node::{Expression, Jump, Kind, Loop, Statement};
use crate::tree::operator::Operator::{And, LogicalAnd};
use crate::tree::types::Type;

/// Whether it may see what another work-item does meanwhile.
fn may_wait(node: &Expression) -> bool {
    match &node.kind {
        Kind::Load(place) => place.qualified().is_volatile,
        _ => matches!(node.kind, Kind::Builtin(Builtin::Atomic, ..) | Kind::Call(..)),
    }
}

fn reads_image(node: &Expression) -> bool {
    matches!(node.kind, Kind::Builtin(Builtin::ReadImage, ..))
}

impl Printer<'_> {
    pub(super) fn repeat(&mut self, statement: &Statement, repeated: &Loop) {
        let outer: bool = self.body.is_between_barriers;
        if self.has_barrier(statement) {
            self.body.is_between_barriers = true;
            self.write("CLHPP_MEET");
        }
        self.rounds(statement, repeated);
        self.body.is_between_barriers = outer;
    }

    fn rounds(&mut self, statement: &Statement, repeated: &Loop) {
        let unroll: String = match repeated.unroll {
            None => String::new(),
            Some(0) => "_Pragma(\"unroll\") ".into(),
            Some(count) => format!("_Pragma(\"unroll {count}\") "),
        };
        let mut test: Fragment = self.condition(&repeated.test);
        let mut step: Vec<String> =
            repeated.step.iter().map(|step| self.effect(step).under(COMMA)).collect();
        let Some(facts) = self.facts() else {
            return self.plain_loop(repeated, &unroll, &test, &step.concat());
        };
        let is_alone = facts.team(statement.id) == Team::Alone;
        let hides: bool = is_alone && !self.body.is_hidden;
        if hides && repeated.test.integer() != Some(0) {
            self.body.is_hidden = true;
            self.write("CLHPP_LOOP");
        }
        // Without this branch, Intel's vectoriser gives up on some loops that have checks, and recurses without
        // end on nested loops whose tests call a function. A loop that reads an image is quicker if it gives up.
        let invites_vectoriser: bool = hides && self.has_checks() && !statement.any(&reads_image);
        let may_nest: bool = !hides || self.body.function != self.unit.functions[facts.kernel].name;
        if invites_vectoriser || is_alone && may_nest && repeated.test.any(&may_call) {
            self.write("CLHPP_BYPASS");
        }
        if self.kernel_has_barrier()
            && repeated.step.is_none()
            && repeated.test.integer() != Some(0)
        {
            test = self.through("CLHPP_TESTED", &Type::BOOL, &test);
        }
        // After a fault, the data that would end the loop may never come.
        let mut start = String::new();
        if self.has_checks() && facts.open_ended.contains(&statement.id) {
            if self.voters(&repeated.test).is_some() {
                // The team may be waiting for another one that has stopped after a fault.
                if statement.any(&may_wait) {
                    test = call!("(clhpp->has_failed |= clhpp_is_recorded(clhpp), {test})");
                }
                test = test.binary(LogicalAnd, &call!("!clhpp->has_stopped"));
            } else if is_alone
                && repeated.step.is_some()
                && !has_effects(&repeated.test)
                && repeated.test.integer().is_none()
            {
                let round = self.label("round");
                let strip = format!("{round}, {}", statement.any(&may_wait));
                self.write(&format!("CLHPP_STRIPS({strip})"));
                (start, test) =
                    (format!("{round} = 0"), call!("CLHPP_IN_STRIP({strip})").binary(And, &test));
                step.push(match self.kernel_has_barrier() {
                    true => format!("CLHPP_COUNT({round}, {round}++)"),
                    false => format!("{round}++"),
                });
            } else if is_alone {
                // This loop may be waiting for a work-item that has stopped after a fault, so it must see
                // that fault too.
                let others =
                    if statement.any(&may_wait) { " && !clhpp_is_recorded(clhpp)" } else { "" };
                // The prover expects this exit at the top of a round.
                let goes_on = call!("(!clhpp->has_failed{others})");
                test = match repeated.tests_last {
                    true => test.binary(LogicalAnd, &goes_on),
                    false => goes_on.binary(LogicalAnd, &test),
                };
            }
        }
        let (leave, again) = (
            format!("if ({}) break;", test.after("!")),
            repeated.tests_last.then(|| self.label("next")),
        );
        self.write(&format!("{unroll}for ({start};; {}) {{", step.join(", ")));
        // On the driver that needs this, every launch of a kernel with loops has checks.
        if self.has_checks() {
            self.write("CLHPP_ROUND");
        }
        if again.is_none() {
            self.write(&leave);
        }
        if is_alone && facts.splittable.contains(&statement.id) {
            self.write("CLHPP_UNSPLIT");
        }
        self.loop_body(repeated, again.clone());
        self.write(&again.map_or("}".into(), |label| format!("{label}: {leave} }}")));
        self.body.is_hidden &= !hides;
    }

    fn plain_loop(&mut self, repeated: &Loop, unroll: &str, test: &Fragment, step: &str) {
        self.write(&if repeated.tests_last {
            format!("{unroll}do")
        } else {
            format!("{unroll}for (; {test}; {step})")
        });
        self.loop_body(repeated, None);
        if repeated.tests_last {
            self.write(&format!("while ({test});"));
        }
    }

    fn loop_body(&mut self, repeated: &Loop, again: Option<String>) {
        self.body.exits.push(Exit::Loop(again));
        self.whole_body(&repeated.body, Jump::Continue);
        self.body.exits.pop();
    }
}
