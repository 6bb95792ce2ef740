//! Jumps among barriers.
//!
//! Work-items vote on a jump that only some might take past a barrier. Any other jump *lands* first: it
//! notes its kind, goes to the end of its statement, and goes on from there. After the last barrier of a
//! block, that is the end of the block and then of the statement that holds it.
//!
//! Old PoCL copies shared code once for each edge that leads there from a barrier, and then sends all
//! work-items along the edge of the first. With a landing there is only one edge.

use std::collections::BTreeSet;

use super::fragment::call;
use super::printer::Printer;
use crate::prove::verdict::Defence;
use crate::tree::builtin::Team;
use crate::tree::node::{Jump, Statement, StatementKind};

/// A statement that jumps can leave.
pub enum Exit {
    /// With the label that `continue` must go to, if it needs one.
    Loop(Option<String>),
    Switch,
    Stop(Stop),
}

/// Where jumps stop on their way, for a vote or a landing.
pub struct Stop {
    /// The label, and also the variable that holds the kind of jump.
    name: String,
    jumps: BTreeSet<Jump>,
}

/// The statements of a block, or any other statement.
pub fn listed(statement: &Statement) -> &[Statement] {
    match &statement.kind {
        StatementKind::Block(statements) => statements,
        _ => std::slice::from_ref(statement),
    }
}

/// The last statement that is no block.
pub fn last(statements: &[Statement]) -> Option<&StatementKind> {
    match &statements.last()?.kind {
        StatementKind::Block(inner) => last(inner),
        kind => Some(kind),
    }
}

impl Printer<'_> {
    /// The statement that makes a jump from here.
    pub(super) fn jump(&mut self, jump: Jump) -> String {
        self.body.jumps += 1;
        for exit in self.body.exits.iter_mut().rev() {
            match (exit, jump) {
                (Exit::Stop(Stop { name, jumps }), _) => {
                    jumps.insert(jump);
                    return format!("{{ {name} = {}; goto {name}; }}", jump as u8);
                }
                (_, Jump::Break) => return "break;".into(),
                (Exit::Loop(None), Jump::Continue) => return "continue;".into(),
                (Exit::Loop(Some(label)), Jump::Continue) => return format!("goto {label};"),
                _ => {}
            }
        }
        self.body.leave.into()
    }

    fn open_stop(&mut self, purpose: &str) {
        let name: String = self.label(purpose);
        self.body.exits.push(Exit::Stop(Stop { name, jumps: BTreeSet::new() }));
    }

    fn close_stop(&mut self) -> Stop {
        let Some(Exit::Stop(stop)) = self.body.exits.pop() else { unreachable!("exits nest") };
        stop
    }

    /// Lets the jumps that have stopped go on from here.
    fn go_on(&mut self, Stop { name, jumps }: Stop) {
        for jump in jumps {
            let taken: String = self.jump(jump);
            self.write(&format!("if ({name} == {}) {taken}", jump as u8));
        }
    }

    /// Likewise, in a block that declares the stop's variable at `start` of the text.
    fn resume(&mut self, stop: Stop, qualifier: &str, start: usize) {
        self.body.text.insert_str(start, &format!("{{ {qualifier}uint {} = 0; ", stop.name));
        self.go_on(stop);
        self.write("}");
    }

    fn jump_voters(&self, statement: &Statement) -> Option<Team> {
        self.facts().filter(|_| self.keeps(Defence::Vote))?.jump_votes.get(&statement.id).copied()
    }

    /// A statement, and the vote on its jumps if it has one.
    pub(super) fn statement(&mut self, statement: &Statement) {
        let Some(team) = self.jump_voters(statement) else { return self.unvoted(statement) };
        let start: usize = self.body.text.len();
        self.open_stop("vote");
        self.unvoted(statement);
        let stop: Stop = self.close_stop();
        let vote = self.vote(team, &call!("{}", stop.name), statement.span);
        self.write(&format!("{0}: {0} = {vote};", stop.name));
        self.resume(stop, "", start);
    }

    /// Whether the text of `statement` has a barrier, if only that of a vote.
    fn meets(&self, statement: &Statement) -> bool {
        self.has_barrier(statement)
            || self.jump_voters(statement) == Some(Team::WorkGroup)
            || matches!(&statement.kind, StatementKind::Block(all) if all.iter().any(|it| self.meets(it)))
    }

    /// With `opens_tail`, the statements after the last barrier share a landing, which is left open.
    pub(super) fn sequence(&mut self, statements: &[Statement], opens_tail: bool) {
        let last_meeting: Option<usize> = statements.iter().rposition(|it| self.meets(it));
        if opens_tail && last_meeting.is_none() {
            self.open_stop("landing");
        }
        self.body.depth += 1;
        let outer_uses: String = self.body.uses.clone();
        for (index, statement) in statements.iter().enumerate() {
            let uses: String = if self.meets(statement) {
                std::mem::take(&mut self.body.uses)
            } else {
                String::new()
            };
            self.body.text += &uses;
            let tail_follows: bool = opens_tail && last_meeting == Some(index);
            if tail_follows && let StatementKind::Block(inner) = &statement.kind {
                self.write("{");
                self.sequence(inner, true);
                self.write(&format!("}} {uses}"));
                continue;
            }
            let (start, outer) = (self.body.text.len(), std::mem::take(&mut self.body.landed));
            if last_meeting.is_some_and(|last| index < last || !opens_tail)
                && !self.meets(statement)
            {
                self.open_stop("landing");
                self.statement(statement);
                self.land(None);
            } else {
                self.statement(statement);
                self.body.text += &uses;
            }
            if tail_follows {
                self.open_stop("landing");
            }
            self.leave_landings(start);
            self.body.landed = outer;
        }
        self.body.uses = outer_uses;
        self.body.depth -= 1;
    }

    fn leave_landings(&mut self, start: usize) {
        while let Some(stop) = self.body.landed.pop() {
            self.resume(stop, "CLHPP_TESTED ", start);
        }
    }

    /// Ends the open landing here, and gives it if a jump lands. A jump of the kind `arrived` needs to go no
    /// further.
    pub(super) fn land(&mut self, arrived: Option<Jump>) -> Option<&mut Stop> {
        let mut stop: Stop = self.close_stop();
        if stop.jumps.is_empty() {
            return None;
        }
        self.write(&format!("{}: ;", stop.name));
        stop.jumps.retain(|&jump| Some(jump) != arrived);
        self.body.landed.push(stop);
        self.body.landed.last_mut()
    }

    /// An arm of a `switch` that holds a barrier. If it falls through, so do the jumps that land at its end.
    /// This gives those, and takes the ones that have `fallen` from the arm before.
    pub(super) fn switch_arm(
        &mut self,
        statements: &[Statement],
        fallen: Option<Stop>,
        is_last: bool,
    ) -> Option<Stop> {
        use StatementKind::{Break, Continue, Return};
        let meets: bool = statements.iter().any(|it| self.meets(it));
        if !meets {
            self.open_stop("landing");
        }
        fallen.into_iter().for_each(|stop| self.go_on(stop));
        self.sequence(statements, meets);
        let leaves: bool =
            is_last || matches!(last(statements), Some(Break | Continue | Return(_)));
        let falling = self
            .land(leaves.then_some(Jump::Break))
            .filter(|_| !leaves)
            .map(|stop| Stop { name: stop.name.clone(), jumps: std::mem::take(&mut stop.jumps) });
        self.write(if leaves { "{ CLHPP_PAD } break;" } else { "{ CLHPP_PAD }" });
        falling
    }

    /// The body of a function or of a loop, whose end is where `arrived` goes.
    pub(super) fn whole_body(&mut self, body: &Statement, arrived: Jump) {
        if !self.has_barrier(body) {
            return self.braced(body);
        }
        let (start, jumps): (usize, usize) = (self.body.text.len(), self.body.jumps);
        self.write("{");
        self.sequence(listed(body), true);
        self.land(Some(arrived));
        // Only a jump makes the code that follows shared.
        self.write(if self.body.jumps > jumps { "CLHPP_PAD }" } else { "}" });
        self.leave_landings(start);
    }
}
