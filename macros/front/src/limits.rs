//! The limits past which input is refused. `docs/kernels.md` and `docs/safe-launches.md` state them.

/// Bytes of source, with every include in place.
pub const SOURCE_BYTES: usize = 16 << 20;
/// `#include` lines followed.
pub const INCLUDES: usize = 10_000;
/// Levels of includes, conditionals, macros, types or calls.
pub const NESTING: usize = 128;
/// Levels of statements and operators in one function. Each operator of a chain is a level.
pub const TREE_DEPTH: usize = 400;
/// Tokens that macros may handle outside functions, beyond one for each byte of source.
pub const EXPANSION: usize = 500_000;
/// Different texts that the drivers' conditions may make of a source.
pub const VARIANTS: usize = 64;
/// Combinations of answers to those conditions that are followed at one time.
pub const CASES: usize = 1024;
/// Tokens in all the variants of a source, with those that their macros handle.
pub const VARIANT_TOKENS: usize = 8_000_000;
/// Bytes in one struct or array.
pub const TYPE_BYTES: u64 = 1 << 30;
/// Bytes in one private variable.
pub const PRIVATE_BYTES: u64 = 512 << 10;
/// Drivers align local memory for the widest vector, and may ignore a greater alignment.
pub const LOCAL_ALIGN: u64 = 128;
/// Expressions and statements that are visited to find what the pointers of all kernels point to.
pub const FLOW_STEPS: usize = 20_000_000;
/// Bytes of printed text.
pub const PRINTED_BYTES: usize = 64 << 20;
/// Bytes of stack that are reserved for an input at all these limits.
pub const STACK_BYTES: usize = 256 << 20;
