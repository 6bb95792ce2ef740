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
/// Bytes in one struct.
pub const STRUCT_BYTES: u64 = 1 << 30;
