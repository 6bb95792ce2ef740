//! Every object, with its references.

use crate::memory::Memory;
use crate::scan::Signature;
use crate::status::*;
use crate::value::{Facts, Value};
use crate::work::{Callback, Work};
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

/// The kinds of object in the ledger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `cl_platform_id`
    Platform,
    /// `cl_device_id`
    Device,
    /// `cl_context`
    Context,
    /// `cl_command_queue`
    Queue,
    /// `cl_mem`
    Mem,
    /// `cl_sampler`
    Sampler,
    /// `cl_program`
    Program,
    /// `cl_kernel`
    Kernel,
    /// `cl_event`
    Event,
    /// `cl_command_buffer_khr`
    CommandBuffer,
    /// `cl_mutable_command_khr`
    MutableCommand,
    /// `cl_semaphore_khr`
    Semaphore,
    /// An SVM or USM allocation, whose handle is its address.
    Allocation,
}

impl Kind {
    pub(crate) fn invalid(self) -> i32 {
        match self {
            Self::Platform => INVALID_PLATFORM,
            Self::Device => INVALID_DEVICE,
            Self::Context => INVALID_CONTEXT,
            Self::Queue => INVALID_COMMAND_QUEUE,
            Self::Mem => INVALID_MEM_OBJECT,
            Self::Sampler => INVALID_SAMPLER,
            Self::Program => INVALID_PROGRAM,
            Self::Kernel => INVALID_KERNEL,
            Self::Event => INVALID_EVENT,
            Self::CommandBuffer => INVALID_COMMAND_BUFFER_KHR,
            Self::MutableCommand => INVALID_MUTABLE_COMMAND_KHR,
            Self::Semaphore => INVALID_SEMAPHORE_KHR,
            Self::Allocation => INVALID_VALUE,
        }
    }
}

/// One object's line in the ledger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The handle's address.
    pub handle: usize,
    /// What the object is.
    pub kind: Kind,
    /// The function that created it.
    pub made_by: &'static str,
    /// The references that the application holds. Always 0 for platforms and root devices, which are not counted.
    pub references: u64,
    /// The references that children, pending commands and the driver itself hold.
    pub holds: u64,
    /// Successful retains.
    pub retains: u64,
    /// Successful releases.
    pub releases: u64,
    /// Releases that the driver was told to fail. Their references remain, but are no leak.
    pub refused_releases: u64,
}

impl Entry {
    /// Whether the object still exists.
    pub fn is_alive(&self) -> bool {
        self.references + self.holds > 0
    }

    /// Whether the application holds a reference that it has not tried to release.
    pub fn is_leaked(&self) -> bool {
        self.references > self.refused_releases
    }
}

type Listener = Arc<dyn Fn(i32) + Send + Sync>;

/// What an object loses when it dies. Each kind uses the fields that concern it.
#[derive(Default)]
pub struct Contents {
    pub facts: Facts,
    pub parents: Vec<usize>,
    pub destructors: Vec<Callback>,
    pub memory: Memory,
    pub source: String,
    /// A program's answers to `clGetProgramBuildInfo`, by device.
    pub builds: BTreeMap<usize, Facts>,
    pub signature: Signature,
    /// A kernel's arguments: `None` while unset, else the object passed, or 0.
    pub arguments: Vec<Option<usize>>,
    /// An event's callbacks, each with the status that it waits for.
    pub listeners: Vec<(i32, Listener)>,
    pub recorded: Vec<Work>,
}

pub struct Object {
    pub entry: Entry,
    pub platform: usize,
    /// The context that the object belongs to, or 0.
    pub context: usize,
    /// Whether it is a platform or root device.
    pub permanent: bool,
    pub contents: Contents,
}

impl Object {
    pub fn fact(&self, name: &str) -> Option<&Value> {
        self.contents.facts.iter().find(|fact| fact.0 == name).map(|fact| &fact.1)
    }

    pub fn numbers(&self, name: &str) -> Vec<usize> {
        self.fact(name)
            .map_or(&[][..], Value::numbers)
            .iter()
            .map(|&number| number as usize)
            .collect()
    }

    pub fn number(&self, name: &str) -> usize {
        self.fact(name)
            .and_then(|value| value.numbers().first())
            .map_or(0, |&number| number as usize)
    }

    pub fn learn(&mut self, facts: Facts) {
        self.contents.facts.retain(|old| facts.iter().all(|new| new.0 != old.0));
        self.contents.facts.extend(facts);
    }
}

#[derive(Default)]
pub struct Ledger {
    pub objects: BTreeMap<usize, Object>,
    /// The address of each platform's dispatch table, which the loader expects as the first word behind a handle.
    pub dispatch: Vec<usize>,
    /// How many zeroed words follow that one.
    pub spare_words: usize,
    /// Handles of dead objects that may be used again, oldest first.
    pub recyclable: VecDeque<usize>,
}

impl Ledger {
    pub fn new_handle(&mut self, platform: usize) -> usize {
        let dispatch = self.dispatch[platform];
        // The backlog keeps the latest dead objects, so that most uses after release still show.
        if self.recyclable.len() > 256 && self.spare_words == 0 {
            let handle = self.recyclable.pop_front().expect("the length was checked");
            crate::raw::copy((&raw const dispatch) as usize, handle, size_of::<usize>());
            return handle;
        }
        let words = (0..=self.spare_words)
            .map(|index| AtomicUsize::new(if index == 0 { dispatch } else { 0 }));
        words.collect::<Vec<_>>().leak().as_ptr() as usize
    }
}
