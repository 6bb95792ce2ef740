//! The results of the analyses, for one kernel.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::tree::builtin::Team;
use crate::tree::node::{Id, Variable};

/// What is known of the pointer behind an access, in every call that reaches it.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    /// What the address is a multiple of.
    pub align: u64,
    /// Whether the pointer may be other than the start of its object.
    pub is_moved: bool,
    /// Whether it may see the memory as another type than the object's.
    pub is_cast: bool,
    /// Whether the address may differ among the work-items of a group.
    pub is_varying: bool,
    /// Whether it may read padding, which a compiler takes for undefined unless the load is `volatile`.
    pub may_read_padding: bool,
}

/// What a kernel does with the memory of one argument.
#[derive(Clone, Copy, Debug, Default)]
pub struct Use {
    pub reads: bool,
    pub writes: bool,
    pub align: u64,
}

#[derive(Default)]
pub struct Facts {
    /// An index into the unit's functions.
    pub kernel: usize,
    /// By the id of a place without its lanes, or of a pointer that is lent.
    pub accesses: HashMap<Id, Access>,
    pub uses: Vec<Use>,
    /// The conditions, indices, indexed pointers and assigned values that may differ among the work-items of a group.
    pub varying: HashSet<Id>,
    /// The products and left shifts of such a value and a constant.
    pub varying_products: HashSet<Id>,
    /// The indices, and the numbers added to pointers, that an optimiser may compute with `^` from such a value.
    pub flipped_indices: HashSet<Id>,
    /// The loops that might not end after a fault, unless they are made to.
    pub open_ended: HashSet<Id>,
    /// The loops that an optimiser might copy for each outcome of a test that differs among work-items.
    pub splittable: HashSet<Id>,
    /// The variables that must live as long as their function.
    pub hoisted: HashSet<Id>,
    /// The variables that are accessed as another type.
    pub punned: HashSet<Id>,
    /// For each statement and expression that holds a collective call, the widest team of any.
    pub teams: HashMap<Id, Team>,
    /// The conditions on which a team must agree, because they decide whether it makes such a call.
    pub votes: HashMap<Id, Team>,
    /// The statements after which a team must agree on the jump that they took, if any.
    pub jump_votes: HashMap<Id, Team>,
    /// The kernel's own `local` variables.
    pub locals: Vec<Rc<Variable>>,
    pub has_loops: bool,
    /// Whether it calls a built-in function that may hold a loop or a barrier.
    pub may_call_loops: bool,
    /// Whether it counts the output of `printf` in the record, or may take an image's format from its flags.
    pub needs_hidden_arguments: bool,
    /// Whether it makes a collective call other than a barrier.
    pub shares_values: bool,
    /// Whether the work-items of a group may take different branches.
    pub has_guards: bool,
    pub branch_depth: usize,
    pub private_bytes: u64,
}

impl Facts {
    pub fn team(&self, id: Id) -> Team {
        self.teams.get(&id).copied().unwrap_or_default()
    }
}
