//! The state of printing one kernel with all that it uses.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use clhpp_check::Form;

use super::consecutive::Stride;
use super::items::{Items, OWN_NAME, numbered};
use super::jumps::{Exit, Stop};
use super::sites::{Sites, literal};
use crate::error::Span;
use crate::flow::facts::Facts;
use crate::preprocess::files::line_directive;
use crate::prove::verdict::{Defence, Verdict};
use crate::tree::builtin::Team;
use crate::tree::node::{Id, Statement, Unit, Variable};
use crate::tree::types::Record;

/// What the defended text starts with.
pub const PRELUDE: &str = include_str!("prelude.cl");

#[derive(Clone, Copy)]
pub struct Defences<'a> {
    pub facts: &'a Facts,
    pub verdict: &'a Verdict,
    /// Whether this is the proved text, which has only the defences that the verdict keeps.
    pub is_proved: bool,
    /// Whether the kernel takes the hidden arguments of checks.
    pub has_checks: bool,
}

/// A kernel that was printed.
#[derive(Default)]
pub struct Printed {
    /// The items that it needs.
    pub items: BTreeSet<usize>,
    /// The one that is the kernel itself. Equal kernels have the same.
    pub kernel: usize,
    pub form: Form,
    pub checked_accesses: Vec<String>,
    /// With what its checks need.
    pub local_bytes: u64,
    pub private_bytes: u64,
    pub copies_askew: bool,
}

/// The function that is being printed.
#[derive(Default)]
pub struct Body {
    /// Its name in the source.
    pub function: Rc<str>,
    pub text: String,
    /// The place in the source that the last line of `text` stands for.
    pub position: Option<Span>,
    pub depth: usize,
    pub names: HashMap<Id, String>,
    /// Of the value that each variable was given last.
    pub strides: HashMap<Id, Stride>,
    pub labels: usize,
    /// Declarations for the start of the function.
    pub hoisted: String,
    /// What keeps each work-item function that it reaches in place.
    pub pins: BTreeSet<String>,
    /// A use of each variable that a pointer may lead to, until a barrier follows its declaration.
    pub uses: String,
    pub exits: Vec<Exit>,
    /// The landings inside the current statement, whose jumps go on after it.
    pub landed: Vec<Stop>,
    /// How many jumps the text has so far.
    pub jumps: usize,
    /// Whether this is inside a `CLHPP_LOOP`.
    pub is_hidden: bool,
    /// Whether this may run in a loop that holds a barrier.
    pub is_between_barriers: bool,
    /// The statement that returns, with the value of `clhpp_result` if there is one.
    pub leave: &'static str,
}

/// The memory to which failed accesses to one address space go.
#[derive(Clone, Copy, Default)]
pub struct Spare {
    pub bytes: u64,
    pub align: u64,
}

pub struct Printer<'a> {
    pub(super) unit: &'a Unit,
    /// The names of the source's files.
    pub(super) files: &'a [String],
    pub(super) items: &'a mut Items,
    pub(super) sites: &'a mut Sites,
    /// `None` for the plain text.
    pub(super) defences: Option<Defences<'a>>,
    pub(super) printed: Printed,
    /// The name of each, and its [`Body::pins`].
    pub(super) functions: HashMap<usize, (String, BTreeSet<String>)>,
    pub(super) constants: HashMap<Id, String>,
    /// By whether its pointers carry bounds. The name is `None` while the members are printed.
    pub(super) records: HashMap<(*const Record, bool), Option<String>>,
    pub(super) body: Body,
    /// By address space.
    pub(super) spares: [Spare; 4],
    pub(super) needs_ballots: bool,
    /// Whether this is the value of a variable in constant memory, which can call no function.
    pub(super) is_in_constant: bool,
}

impl<'a> Printer<'a> {
    pub fn new(
        unit: &'a Unit,
        files: &'a [String],
        items: &'a mut Items,
        sites: &'a mut Sites,
        defences: Option<Defences<'a>>,
    ) -> Self {
        Self {
            unit,
            files,
            items,
            sites,
            defences,
            printed: Printed::default(),
            functions: HashMap::new(),
            constants: HashMap::new(),
            records: HashMap::new(),
            body: Body::default(),
            spares: Default::default(),
            needs_ballots: false,
            is_in_constant: false,
        }
    }

    pub(super) fn facts(&self) -> Option<&'a Facts> {
        self.defences.map(|defences| defences.facts)
    }

    /// Whether the defended text of `statement` passes a barrier.
    pub(super) fn has_barrier(&self, statement: &Statement) -> bool {
        self.facts().is_some_and(|facts| facts.team(statement.id) == Team::WorkGroup)
    }

    pub(super) fn kernel_has_barrier(&self) -> bool {
        self.facts().is_some_and(|facts| self.has_barrier(self.unit.body(facts.kernel)))
    }

    pub(super) fn is_plain(&self) -> bool {
        self.defences.is_none()
    }

    pub(super) fn has_checks(&self) -> bool {
        self.defences.is_some_and(|defences| defences.has_checks)
    }

    pub(super) fn keeps(&self, defence: Defence) -> bool {
        self.defences.is_some_and(|it| !it.is_proved || it.verdict.keeps(defence))
    }

    /// Declares something at file scope, and gives its name.
    pub(super) fn item(&mut self, hint: &str, text: String) -> String {
        let (number, name) = self.items.intern(hint, text);
        self.printed.items.insert(number);
        name.to_owned()
    }

    /// A function lets the text use an operand twice and evaluate it once.
    pub(super) fn helper(
        &mut self,
        hint: &str,
        result: &str,
        parameters: &str,
        body: &str,
    ) -> String {
        self.item(hint, format!("CLHPP_INLINE {result} {OWN_NAME}({parameters}) {{ {body} }}"))
    }

    /// The name of a parameter, or of a variable in private or local memory.
    pub(super) fn name(&mut self, variable: &Variable) -> String {
        let next = self.body.names.len();
        self.body
            .names
            .entry(variable.id)
            .or_insert_with(|| numbered('v', next, &variable.name))
            .clone()
    }

    pub(super) fn label(&mut self, purpose: &str) -> String {
        self.body.labels += 1;
        format!("clhpp_{purpose}_{}", self.body.labels)
    }

    /// `span` in the words of a message.
    pub(super) fn position(&self, span: Span) -> String {
        format!("at {}:{}", literal(&self.files[span.file as usize]), span.line)
    }

    /// Goes on at the line of `span`, so that a driver's log names the user's lines.
    pub(super) fn go_to(&mut self, span: Span) {
        let Body { text, position, depth, .. } = &mut self.body;
        let same_file = position.replace(span).filter(|it| it.file == span.file);
        match same_file.and_then(|it| span.line.checked_sub(it.line)) {
            Some(0) => return,
            Some(gap @ ..=4) => *text += &"\n".repeat(gap as usize),
            _ if same_file.is_some() => *text += &format!("\n#line {}\n", span.line),
            _ => {
                *text +=
                    &format!("\n{}", line_directive(span.line, &self.files[span.file as usize]))
            }
        }
        *text += &"  ".repeat((*depth).min(20));
    }

    pub(super) fn write(&mut self, text: &str) {
        self.body.text.extend([text, " "]);
    }
}
