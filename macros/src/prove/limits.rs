//! The limits past which a kernel is refused. `docs/safe-launches.md` states them.

/// Levels of statements and operators in one function. Each operator of a chain is a level.
pub const TREE_DEPTH: usize = 400;
/// Levels of statements, operators and calls together, and of values computed from each other.
pub const RECURSION: usize = 600;
/// Expressions followed and values made for one kernel, with calls inlined and short loops unrolled.
pub const TRACE_STEPS: usize = 400_000;
/// Steps of reasoning for one kernel.
pub const PROOF_STEPS: usize = 400_000;
/// Operations in the check of one launch.
pub const OPERATIONS: usize = 60_000;
/// Numbers that the check of one launch holds at once, on the stack.
pub const REGISTERS: usize = 4096;
/// Bytes of private memory in one work-item.
pub const PRIVATE_BYTES: u64 = 64 << 10;
/// Bytes of scalars, vectors, parameters and temporary values that do not count as private memory.
pub const FREE_BYTES: u64 = 1 << 10;
/// Drivers align local memory for the widest vector, and may ignore a greater alignment.
pub const LOCAL_ALIGN: u64 = 128;
