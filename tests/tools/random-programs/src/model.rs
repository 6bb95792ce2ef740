//! The objects of a program, each with what the model knows of it.

use clhpp::{Buffer, CommandQueue, Event};
use std::cell::RefCell;
use std::fmt;
use std::ops::{Deref, Range};
use std::rc::{Rc, Weak};

/// An object, named after the step that made it.
pub struct Named<T> {
    pub kind: &'static str,
    pub id: usize,
    /// The name of its context.
    pub context: usize,
    pub value: T,
}

/// Choosing an object clones only this pointer, so the driver's reference counts stay as they are.
pub type Object<T> = Rc<Named<T>>;

impl<T> Deref for Named<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> fmt::Display for Named<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.kind, self.id)
    }
}

pub struct Queue {
    pub handle: CommandQueue,
    pub in_order: bool,
}

/// One allocation, which buffers, sub-buffers and images may share.
pub struct Allocation {
    /// What it holds once all commands so far have ended.
    pub words: RefCell<Vec<u32>>,
    pub last: RefCell<Option<Command>>,
    /// Memory from a pool may be used only on the queue that it was taken for.
    pub only_on: Option<usize>,
}

/// A command that later ones on the same memory must come after.
#[derive(Clone)]
pub struct Command {
    pub queue: Weak<Named<Queue>>,
    pub event: Option<Event>,
}

/// The part of an allocation that an object covers.
#[derive(Clone)]
pub struct Part {
    pub allocation: Rc<Allocation>,
    pub start: usize,
}

impl Part {
    pub fn new(words: Vec<u32>, only_on: Option<usize>) -> Self {
        let allocation = Allocation { words: words.into(), last: None.into(), only_on };
        Self { allocation: allocation.into(), start: 0 }
    }

    pub fn get(&self, range: Range<usize>) -> Vec<u32> {
        self.allocation.words.borrow()[self.start..][range].to_vec()
    }

    pub fn set(&self, offset: usize, words: &[u32]) {
        self.allocation.words.borrow_mut()[self.start + offset..][..words.len()]
            .copy_from_slice(words);
    }

    pub fn get_rows(&self, rows: &[Range<usize>]) -> Vec<u32> {
        rows.iter().map(|row| self.get(row.clone())).collect::<Vec<_>>().concat()
    }

    pub fn set_rows(&self, rows: &[Range<usize>], words: &[u32]) {
        rows.iter().zip(words.chunks(rows[0].len())).for_each(|(row, it)| self.set(row.start, it));
    }

    pub fn shares_with(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.allocation, &other.allocation)
    }
}

/// The rows of a box of `size` at `origin`, in an array with these row and slice pitches.
pub fn rows(origin: [usize; 3], size: [usize; 3], [row, slice]: [usize; 2]) -> Vec<Range<usize>> {
    let start = |y, z| origin[0] + (origin[1] + y) * row + (origin[2] + z) * slice;
    let starts = (0..size[2]).flat_map(|z| (0..size[1]).map(move |y| start(y, z)));
    starts.map(|start| start..start + size[0]).collect()
}

pub struct Words {
    pub handle: Buffer<u32>,
    pub part: Part,
    pub is_sub_buffer: bool,
}

#[track_caller]
pub fn assert_holds(found: &[u32], expected: &[u32]) {
    if found != expected {
        assert_eq!(found.len(), expected.len(), "the length is wrong");
        let at = found.iter().zip(expected).take_while(|(one, other)| one == other).count();
        panic!("word {at} of {} is {:#x}, not {:#x}", found.len(), found[at], expected[at]);
    }
}
