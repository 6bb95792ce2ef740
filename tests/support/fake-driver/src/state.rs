//! The driver's state, and the life of its objects.

use crate::ledger::{Contents, Entry, Kind, Ledger, Object};
use crate::platform::Platform;
use crate::record::Call;
use crate::reply::Reply;
use crate::status::{Outcome, require};
use crate::value::Facts;
use crate::work::{Callback, Work};
use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

/// When commands complete. A blocking call, a wait or `clFinish` always completes what it needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Progress {
    /// As soon as their wait lists allow.
    #[default]
    AtOnce,
    /// Once their queue is flushed.
    OnFlush,
    /// When the test says so.
    Held,
}

/// How event, build and destructor callbacks fire. They run on the thread whose call made them due.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Callbacks {
    /// Once, when due. For an event that is complete already, that is inside the registration.
    #[default]
    Once,
    /// Registering an event callback completes a pending command, so the callback fires inside the registration.
    InsideRegistration,
    /// Twice in a row.
    Twice,
    /// Never.
    Never,
}

/// A call that is to do nothing and give a status.
#[derive(Clone, Debug)]
pub struct Fault {
    /// The function, or `None` for any.
    pub function: Option<&'static str>,
    /// Which of the coming calls, from 1, or `None` for each.
    pub nth: Option<u64>,
    /// The status to give.
    pub status: i32,
}

/// A reply in place of the driver's own.
#[derive(Clone, Debug)]
pub struct Override {
    /// The function that is asked.
    pub getter: &'static str,
    /// The query's id.
    pub id: u32,
    /// The object that is asked, or `None` for any.
    pub object: Option<usize>,
    /// What to say.
    pub reply: Reply,
}

/// What the driver has been told to do.
#[derive(Debug, Default)]
pub struct Script {
    /// The platforms. They are fixed once the loader has asked for them.
    pub platforms: Option<Vec<Platform>>,
    /// The calls that are to fail.
    pub faults: Vec<Fault>,
    /// The replies to change. A later one hides an earlier one.
    pub overrides: Vec<Override>,
    /// When commands complete.
    pub progress: Progress,
    /// How callbacks fire.
    pub callbacks: Callbacks,
    /// Whether to keep no calls, and to reuse the handles of dead objects.
    pub forgetful: bool,
    /// The status with which the next command is to end.
    pub next_command_status: Option<i32>,
    /// Whether links fail and still return a program.
    pub links_fail: bool,
    /// A function, and an event that its next call waits for before it returns.
    pub held_call: Option<(&'static str, usize)>,
    /// The devices on which every build fails.
    pub failing_compilers: Vec<usize>,
    /// The extension functions whose address is null.
    pub hidden_functions: Vec<&'static str>,
    /// The answer of `clGetSupportedImageFormats`, as channel orders and types.
    pub image_formats: Option<Vec<[u32; 2]>>,
}

/// The call in progress.
#[derive(Default)]
pub(crate) struct Current {
    pub call: Call,
    /// The valid handles among its arguments.
    pub handles: Vec<usize>,
    /// The status that its first invalid handle earned.
    pub invalid: Option<i32>,
    pub platform: Option<usize>,
    pub blocking: bool,
    /// The events that must end before it returns. Each is held.
    pub awaited: Vec<usize>,
}

/// A command that has not ended.
pub(crate) struct Command {
    pub event: usize,
    pub queue: usize,
    /// The events of its wait list, whose failure it shares.
    pub waits: Vec<usize>,
    /// The events that it follows in its queue.
    pub follows: Vec<usize>,
    pub holds: Vec<usize>,
    /// `None` once it has started.
    pub work: Option<Work>,
    pub allowed: bool,
    pub final_status: i32,
}

/// A callback that is due, and what the driver does once it has returned.
pub(crate) struct Due {
    pub callback: Callback,
    pub then: Box<dyn FnOnce(&mut State) + Send>,
}

/// Everything that the driver knows.
#[derive(Default)]
pub struct State {
    /// What it has been told to do.
    pub script: Script,
    /// The number of calls of each function.
    pub counts: BTreeMap<&'static str, u64>,
    /// The calls, in the order in which they returned.
    pub calls: Vec<Call>,
    /// Each misuse, in words.
    pub violations: Vec<String>,
    /// How many calls a [`Fault`] has struck.
    pub faults_struck: u64,
    /// The platforms' handles, each with its root devices.
    pub roots: Vec<(usize, Vec<usize>)>,
    pub(crate) ledger: Ledger,
    pub(crate) current: Current,
    pub(crate) pending: Vec<Command>,
    pub(crate) due: Vec<Due>,
    pub(crate) error_callbacks:
        BTreeMap<usize, (extern "system" fn(usize, usize, usize, usize), usize)>,
    pub(crate) clock: u64,
}

impl Index<usize> for State {
    type Output = Object;

    fn index(&self, handle: usize) -> &Object {
        &self.ledger.objects[&handle]
    }
}

impl IndexMut<usize> for State {
    fn index_mut(&mut self, handle: usize) -> &mut Object {
        self.ledger.objects.get_mut(&handle).expect("handles are checked on entry")
    }
}

impl State {
    /// The ledger's line for every object, dead or alive.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.ledger.objects.values().map(|object| object.entry)
    }

    pub(crate) fn platform(&self) -> &Platform {
        &self.script.platforms.as_ref().expect("the loader lists platforms first")
            [self.current.platform.unwrap_or(0)]
    }

    /// Records a misuse by the current call, and passes on the status that it earns.
    pub(crate) fn violate(&mut self, status: i32, what: impl std::fmt::Display) -> i32 {
        self.violations.push(format!("{}: {what}", self.current.call.function));
        status
    }

    /// Checks a handle that the current call was given.
    pub(crate) fn check(&mut self, kind: Kind, handle: usize) -> Outcome {
        let fault = match self.ledger.objects.get(&handle) {
            None => "is not a handle of this driver",
            Some(object) if object.entry.kind != kind => "is an object of another kind",
            Some(object) if !object.entry.is_alive() => "was already released",
            Some(object)
                if *self.current.platform.get_or_insert(object.platform) != object.platform =>
            {
                "belongs to another platform"
            }
            Some(_) => {
                self.current.handles.push(handle);
                return Ok(());
            }
        };
        Err(self.violate(kind.invalid(), format_args!("{kind:?} {handle:#x} {fault}")))
    }

    /// Makes an object with one reference, which keeps its parents alive.
    pub(crate) fn create(&mut self, kind: Kind, parents: &[usize], facts: Facts) -> usize {
        let handle = self.ledger.new_handle(self.current.platform.unwrap_or(0));
        self.create_at(handle, kind, parents, facts)
    }

    pub(crate) fn create_at(
        &mut self,
        handle: usize,
        kind: Kind,
        parents: &[usize],
        facts: Facts,
    ) -> usize {
        parents.iter().for_each(|&parent| self.hold(parent));
        let made_by = self.current.call.function;
        let object = Object {
            entry: Entry {
                handle,
                kind,
                made_by,
                references: 1,
                holds: 0,
                retains: 0,
                releases: 0,
                refused_releases: 0,
            },
            platform: self.current.platform.unwrap_or(0),
            context: if kind == Kind::Context {
                handle
            } else {
                parents.first().map_or(0, |&first| self[first].context)
            },
            permanent: false,
            contents: Contents { facts, parents: parents.into(), ..Contents::default() },
        };
        self.ledger.objects.insert(handle, object);
        handle
    }

    /// Turns the application's reference to a new object into one of the driver's.
    pub(crate) fn keep_private(&mut self, handle: usize) {
        self[handle].entry.references -= 1;
        self.hold(handle);
    }

    pub(crate) fn retain(&mut self, handle: usize) -> Outcome {
        let object = &mut self[handle];
        object.entry.retains += 1;
        object.entry.references += u64::from(!object.permanent);
        Ok(())
    }

    pub(crate) fn release(&mut self, handle: usize) -> Outcome {
        let Object { entry, permanent, .. } = self[handle];
        require(permanent || entry.references > 0, entry.kind.invalid()).map_err(|status| {
            self.violate(status, format_args!("{:?} {handle:#x} was already released", entry.kind))
        })?;
        self[handle].entry.releases += 1;
        self[handle].entry.references -= u64::from(!permanent);
        self.bury_if_dead(handle);
        Ok(())
    }

    pub(crate) fn hold(&mut self, handle: usize) {
        self[handle].entry.holds += 1;
    }

    pub(crate) fn let_go(&mut self, handle: usize) {
        self[handle].entry.holds -= 1;
        self.bury_if_dead(handle);
    }

    fn bury_if_dead(&mut self, handle: usize) {
        if self[handle].entry.is_alive() {
            return;
        }
        let contents = std::mem::take(&mut self[handle].contents);
        self.error_callbacks.remove(&handle);
        contents.destructors.into_iter().rev().for_each(|destructor| self.fire(destructor, None));
        contents.parents.into_iter().for_each(|parent| self.let_go(parent));
        match self[handle].entry.kind {
            Kind::Allocation if self.script.forgetful => drop(self.ledger.objects.remove(&handle)),
            _ if self.script.forgetful => self.ledger.recyclable.push_back(handle),
            _ => {}
        }
    }

    /// Makes a callback due, as often as the script says. Its `subject` stays alive until it has returned.
    pub(crate) fn fire(&mut self, callback: Callback, subject: Option<usize>) {
        let times = match self.script.callbacks {
            Callbacks::Once | Callbacks::InsideRegistration => 1,
            Callbacks::Twice => 2,
            Callbacks::Never => 0,
        };
        for _ in 0..times {
            subject.into_iter().for_each(|subject| self.hold(subject));
            let then = Box::new(move |state: &mut Self| {
                subject.into_iter().for_each(|subject| state.let_go(subject))
            });
            self.due.push(Due { callback: callback.clone(), then });
        }
    }
}
