//! The limits past which input is refused. `docs/kernels.md` states them.

/// Bytes of source, with every include in place.
pub const SOURCE_BYTES: usize = 16 << 20;
/// `#include` lines followed.
pub const INCLUDES: usize = 10_000;
/// Levels of includes, conditionals, macros, parentheses, typedefs or structs.
pub const NESTING: usize = 128;
/// Tokens that macros may handle, beyond one for each byte of source.
pub const EXPANSION: usize = 500_000;
/// Tokens of array lengths, alignments and enum values that may be evaluated.
pub const EVALUATION: usize = 1_000_000;
/// Different texts that the drivers' conditions may make of a safe module.
pub const READINGS: usize = 64;
/// Ways in which those conditions may fall that are followed at one time.
pub const CASES: usize = 1024;
/// Tokens in all the readings of a safe module, with those that their macros handle.
pub const READING_TOKENS: usize = 4_000_000;
/// Bytes in one struct.
pub const STRUCT_BYTES: u64 = 1 << 30;
