//! What a launcher must know of each kernel.

use std::borrow::Cow;

use crate::formula::Formula;

/// The printed text of a source, and how to launch its kernels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Compiled {
    /// Each kernel with a check on just the accesses that its proof leaves open.
    pub text: Cow<'static, str>,
    /// Each kernel with a check on every access. A macro selects one: see [`crate::protocol`].
    pub checked_text: Cow<'static, str>,
    /// A line for each number that a fault can record: see [`crate::protocol::describe`].
    pub sites: Cow<'static, str>,
    /// One for each kernel that was asked for, in that order.
    pub checks: Cow<'static, [Check]>,
}

/// How to launch one kernel safely.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Check {
    /// The kernel's name in the source.
    pub kernel: Cow<'static, str>,
    /// The source's parameters.
    pub parameters: Cow<'static, [Parameter]>,
    /// If its last step is not zero, the launch may use the kernel of [`Compiled::text`].
    pub proof: Formula,
    /// What single work-items do, for `refusals`.
    pub trial: Formula,
    /// The ways in which a work-item can be seen to fail before the launch.
    pub refusals: Cow<'static, [Refusal]>,
    /// What the kernel needs in [`Compiled::text`].
    pub proved: Form,
    /// What it needs in [`Compiled::checked_text`].
    pub checked: Form,
    /// Whether it has a loop.
    pub has_loops: bool,
    /// Whether it has no loop and no barrier, not even inside a built-in function.
    pub is_straight: bool,
    /// How deeply its branches may nest, if each `switch` is a chain of them and every call is inlined.
    pub branch_depth: usize,
    /// Whether it makes a collective call other than a barrier.
    pub shares_values: bool,
    /// Whether it has a private value of a packed struct. A struct that is aligned to less than four bytes counts
    /// too, if it has padding or a union, or is in an array.
    pub copies_askew: bool,
    /// The size of the kernel's own `local` variables.
    pub local_bytes: u64,
    /// The most private memory that a driver for a CPU may keep for one work-item.
    pub private_bytes: u64,
}

/// What one printed form of a kernel needs beyond the source's arguments.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Form {
    /// Whether it checks anything as it runs, and so takes the [hidden arguments](crate::protocol).
    pub has_checks: bool,
    /// The bytes of the widest checked access to global memory.
    pub widest_global: usize,
    /// Likewise for local memory. The driver is asked for at least this much of each `Local`.
    pub widest_local: usize,
}

/// How a parameter is passed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants are named after address spaces and objects")]
pub enum Passing {
    #[default]
    Value,
    Global,
    Constant,
    Local,
    Image,
    Sampler,
}

/// A parameter, and what the kernel does with the memory that it names.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parameter {
    /// Its name in the source.
    pub name: Cow<'static, str>,
    /// How it is passed.
    pub passing: Passing,
    /// The bytes of one element that it points to.
    pub unit: usize,
    /// Whether any launch may read the memory.
    pub reads: bool,
    /// Whether any launch may write it.
    pub writes: bool,
    /// Whether [`Compiled::text`] takes it to overlap no other argument.
    pub is_restrict: bool,
    /// The greatest alignment that any access relies on, or that of a struct which is passed by value.
    pub align: usize,
}

/// A failure that is certain if the step `fails` of [`Check::trial`] is not zero.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    /// A step's number.
    pub fails: u16,
    /// The steps that the message shows.
    pub shown: [u16; 2],
    /// What the kernel would do. Each NUL stands for one of `shown`.
    pub message: Cow<'static, str>,
}
