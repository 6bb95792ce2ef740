//! What the printed text and the host expect of each other.
//!
//! After the source's arguments, a kernel takes a `ulong` for each sampler, which holds its flags.
//! If it has checks, it takes one for every argument that is not a value: the size in bytes of a
//! buffer or of local memory, or the flags of an image. Then come a `ulong` that is zero, which its
//! compiler cannot know, and the buffer of its record.
//!
//! That buffer starts as zeros. It holds [`RECORD_WORDS`] words, then a region that failed loads
//! read, and then one that failed stores write. The first word of the record is zero or the first
//! fault's site, the second is its index, and three more are its work-item's global id. The last
//! counts what was printed, under [`COUNT_PRINTED`].

/// The prefix of each printed kernel's name, which keeps it from clashing with a function of the C library.
pub const KERNEL_PREFIX: &str = "clhpp_kernel_";

/// With the kernel's name after it, the macro that selects one kernel of the checked text.
pub const WANTED_PREFIX: &str = "CLHPP_WANTS_";
/// The macro to define for the checked text if every launch meets its proof, given that guards are kept.
/// Only the accesses that the proof leaves open are then checked, and those behind a guard are confined.
pub const MEETS_PROOF: &str = "CLHPP_MEETS_PROOF";
/// The macro to define as 1 or 2 for the checked text, if its launches swap that axis with the first.
pub const FIRST_AXIS: &str = "CLHPP_FIRST_AXIS";
/// The macro to define if the driver may run a work-item that a guard excludes.
pub const LOSES_GUARDS: &str = "CLHPP_LOSES_GUARDS";
/// The macro to define if the driver cannot run a kernel into which a function was inlined.
pub const NO_INLINING: &str = "CLHPP_NO_INLINING";
/// The macro to define if the driver miscompiles calls of functions that were not inlined.
pub const ALL_INLINED: &str = "CLHPP_ALL_INLINED";
/// The macro to define if the driver's library is undefined for some constant floats.
pub const HIDE_FLOATS: &str = "CLHPP_HIDE_FLOATS";
/// The macro to define if the driver's vectoriser is wrong about what depends on a work-item's id.
pub const HIDE_IDS: &str = "CLHPP_HIDE_IDS";
/// The macro to define if the driver compiles barriers rightly only beside a loop with two exits.
pub const DECOY_LOOP: &str = "CLHPP_DECOY_LOOP";
/// The macro to define if the driver can take another value for a loop's counter, and so for uniform.
pub const HIDE_COUNTERS: &str = "CLHPP_HIDE_COUNTERS";
/// The macro to define if the driver crashes on nested branches that join at a barrier in a loop.
pub const JOIN_BEFORE_BARRIERS: &str = "CLHPP_JOIN_BEFORE_BARRIERS";
/// The macro to define if the driver compares a `long` that was narrower with a constant wrongly.
pub const HIDE_WIDENING: &str = "CLHPP_HIDE_WIDENING";
/// The macro to define if the driver miscompiles uniform loops, and barriers in branches.
pub const HIDE_UNIFORM_LOOPS: &str = "CLHPP_HIDE_UNIFORM_LOOPS";
/// The macro to define if the driver crashes on copies of structs at byte offsets, and of constant lists.
pub const DISGUISE_COPIES: &str = "CLHPP_DISGUISE_COPIES";
/// The macro to define if the driver drops a store that only a copy of a struct reads.
pub const BRANCH_BEFORE_COPIES: &str = "CLHPP_BRANCH_BEFORE_COPIES";
/// The macro to define if the driver takes a fence for a barrier.
pub const NO_FENCES: &str = "CLHPP_NO_FENCES";
/// The macro to define if the driver moves a misaligned access to local memory to an aligned address.
pub const BYTEWISE_LOCAL: &str = "CLHPP_BYTEWISE_LOCAL";
/// The macro to define if it does that in private memory.
pub const BYTEWISE_PRIVATE: &str = "CLHPP_BYTEWISE_PRIVATE";
/// The macro to define if the driver gives a kernel the wrong format of an image.
pub const FORMAT_FROM_HOST: &str = "CLHPP_FORMAT_FROM_HOST";
/// The macro to define if the driver divides by each side of a choice as it compiles.
pub const MASK_DIVISORS: &str = "CLHPP_MASK_DIVISORS";
/// The macro to define if the driver does not survive more output from `printf` than its buffer holds.
pub const COUNT_PRINTED: &str = "CLHPP_COUNT_PRINTED";
/// The macro to define if the driver loses values that leave a loop by its only exit.
pub const SECOND_EXIT: &str = "CLHPP_SECOND_EXIT";
/// The macro to define if the driver miscompiles a choice between a constant and a float that was a `short`.
pub const WIDEN_INTEGERS: &str = "CLHPP_WIDEN_INTEGERS";
/// The macro to define if the driver ends loops after a number of rounds.
pub const WATCH_LOOPS: &str = "CLHPP_WATCH_LOOPS";

/// The flag of a sampler whose coordinates are normalized.
pub const NORMALIZED: u64 = 1;
/// The flag of a sampler that gives no meaning to coordinates outside the image.
pub const UNCLAMPED: u64 = 2;
/// The flag of an image for `read_imagef` and its like.
pub const FLOAT_CHANNELS: u64 = 1;
/// The flag of an image for `read_imagei`.
pub const SIGNED_CHANNELS: u64 = 2;
/// The flag of an image for `read_imageui`.
pub const UNSIGNED_CHANNELS: u64 = 3;
/// The argument that holds an image's flags has 16 bits of its channel order from this bit on.
pub const ORDER_SHIFT: u32 = 32;
/// Likewise, for its channel type.
pub const TYPE_SHIFT: u32 = 48;

/// The words of 64 bits in a record.
pub const RECORD_WORDS: usize = 6;

/// The bytes before, and in, each region of a record's buffer.
pub fn region_bytes(widest_access: usize) -> usize {
    widest_access.next_power_of_two().max(128)
}

/// The low bits of a record's first word number a site from 1, and the others an object.
pub const SITE_BITS: u32 = 16;
/// Objects below this number are parameters. The others are variables, by their line among the sites.
pub const FIRST_VARIABLE: u32 = 256;

/// In the line of a site, this stands for the recorded index, which is signed.
pub const SIGNED_INDEX: char = '\u{1}';
/// Likewise, but it is unsigned.
pub const UNSIGNED_INDEX: char = '\u{2}';
/// Likewise, but the record holds an offset in bytes.
pub const BYTE_INDEX: char = '\u{3}';
/// This stands for the signed low half of the recorded index.
pub const LOW_HALF: char = '\u{4}';
/// Likewise, but it is unsigned.
pub const UNSIGNED_LOW_HALF: char = '\u{8}';
/// This stands for its high half.
pub const HIGH_HALF: char = '\u{5}';
/// This stands for the name of the object.
pub const NAME: char = '\u{6}';
/// This stands for its number of elements.
pub const LENGTH: char = '\u{7}';

/// The line of a variable among the sites.
pub fn variable_line(name: &str, unit: u64, bytes: u64) -> String {
    format!("{unit} {bytes} {name}")
}

/// The fault in `record`, in words. `parameter` gives an argument's name, unit and size in bytes.
pub fn describe<'a>(
    sites: &'a str,
    record: [u64; RECORD_WORDS],
    parameter: impl Fn(usize) -> Option<(&'a str, u64, u64)>,
) -> String {
    let (word, index) = (record[0] as u32, record[1]);
    let line = |number: u32| sites.lines().nth(number.checked_sub(1)? as usize);
    let variable = |number: u32| {
        let mut fields = line(number)?.splitn(3, ' ');
        let (unit, bytes) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
        Some((fields.next()?, unit, bytes))
    };
    let object = match word >> SITE_BITS {
        0 => None,
        number @ ..FIRST_VARIABLE => parameter(number as usize - 1),
        number => variable(number - FIRST_VARIABLE),
    };
    let (name, unit, bytes): (&str, u64, u64) = object.unwrap_or(("NULL", 1, 0));
    let (length, element) = (bytes / unit.max(1), (index as i64).div_euclid(unit.max(1) as i64));
    let template = line(word & ((1 << SITE_BITS) - 1)).unwrap_or("failed a check");
    let pieces = template.chars().map(|character| match character {
        SIGNED_INDEX => (index as i64).to_string(),
        UNSIGNED_INDEX => index.to_string(),
        // A wide access may start inside the object.
        BYTE_INDEX if element >= 0 => element.max(length as i64).to_string(),
        BYTE_INDEX => element.to_string(),
        LOW_HALF => (index as i32).to_string(),
        UNSIGNED_LOW_HALF => (index as u32).to_string(),
        HIGH_HALF => ((index >> 32) as i32).to_string(),
        NAME => name.to_owned(),
        LENGTH => length.to_string(),
        other => other.to_string(),
    });
    pieces.collect()
}
