//! The constants that OpenCL C predefines.

use super::{Tracer, Value};
use crate::prove::integer::Integer::{self, Int, Long, UInt, ULong};
use crate::prove::term::{SAMPLES_ANYWHERE, SAMPLES_INSIDE, SAMPLES_NOWHERE};
use crate::prove::types::{Type, is_device_type};
use crate::scan::words::{Word, driver_may_define, is_other_keyword};

const INTEGERS: [(&str, i128, Integer); 17] = [
    ("true", 1, Integer::Bool),
    ("false", 0, Integer::Bool),
    ("CHAR_BIT", 8, Int),
    ("CHAR_MIN", i8::MIN as i128, Int),
    ("CHAR_MAX", i8::MAX as i128, Int),
    ("SCHAR_MIN", i8::MIN as i128, Int),
    ("SCHAR_MAX", i8::MAX as i128, Int),
    ("UCHAR_MAX", u8::MAX as i128, Int),
    ("SHRT_MIN", i16::MIN as i128, Int),
    ("SHRT_MAX", i16::MAX as i128, Int),
    ("USHRT_MAX", u16::MAX as i128, Int),
    ("INT_MIN", i32::MIN as i128, Int),
    ("INT_MAX", i32::MAX as i128, Int),
    ("UINT_MAX", u32::MAX as i128, UInt),
    ("LONG_MIN", i64::MIN as i128, Long),
    ("LONG_MAX", i64::MAX as i128, Long),
    ("ULONG_MAX", u64::MAX as i128, ULong),
];

/// Each gets the bit of its position.
const SAMPLER_FLAGS: [&str; 9] = [
    "CLK_ADDRESS_NONE",
    "CLK_ADDRESS_CLAMP",
    "CLK_ADDRESS_CLAMP_TO_EDGE",
    "CLK_ADDRESS_REPEAT",
    "CLK_ADDRESS_MIRRORED_REPEAT",
    "CLK_NORMALIZED_COORDS_TRUE",
    "CLK_FILTER_LINEAR",
    "CLK_NORMALIZED_COORDS_FALSE",
    "CLK_FILTER_NEAREST",
];

/// Where a sampler with these bits of [`SAMPLER_FLAGS`] may read.
pub fn sampling(flags: i128) -> i128 {
    let has = |name| {
        SAMPLER_FLAGS.iter().position(|flag| *flag == name).is_some_and(|bit| flags >> bit & 1 == 1)
    };
    let modes: Vec<&str> = SAMPLER_FLAGS[..5].iter().copied().filter(|mode| has(*mode)).collect();
    let is_normalized = has("CLK_NORMALIZED_COORDS_TRUE");
    match modes[..] {
        ["CLK_ADDRESS_CLAMP" | "CLK_ADDRESS_CLAMP_TO_EDGE"] => SAMPLES_ANYWHERE,
        ["CLK_ADDRESS_REPEAT" | "CLK_ADDRESS_MIRRORED_REPEAT"] if is_normalized => SAMPLES_ANYWHERE,
        [] | ["CLK_ADDRESS_NONE"] if !is_normalized && !has("CLK_FILTER_LINEAR") => SAMPLES_INSIDE,
        _ => SAMPLES_NOWHERE,
    }
}

/// Whether a driver may have a macro, a type or a keyword of this name, so that a declaration of it
/// would not mean what it seems to.
pub fn is_reserved(name: &str) -> bool {
    let is_users = name
        .strip_prefix('_')
        .is_some_and(|rest| !rest.starts_with(|next: char| next == '_' || next.is_uppercase()));
    (driver_may_define(name) && !is_users)
        || name.starts_with("_cl_")
        || Word::of(name) != Word::Name
        || is_device_type(name)
        || (is_other_keyword(name) && name != "uniform")
}

impl Tracer<'_> {
    pub(super) fn predefined(&mut self, name: &str) -> Option<Value> {
        let limit = ["FLT_", "DBL_", "HALF_"].iter().find_map(|prefix| name.strip_prefix(prefix));
        let is_float = matches!(limit, Some("MAX" | "MIN" | "EPSILON"))
            || matches!(name, "MAXFLOAT" | "INFINITY" | "NAN" | "HUGE_VAL" | "HUGE_VALF")
            || (name.starts_with("M_") && driver_may_define(name));
        // Their values differ among drivers.
        let is_flag =
            matches!(name, "CLK_LOCAL_MEM_FENCE" | "CLK_GLOBAL_MEM_FENCE" | "CLK_IMAGE_MEM_FENCE")
                || name.starts_with("memory_order_")
                || name.starts_with("memory_scope_");
        Some(if let Some(&(_, value, ty)) = INTEGERS.iter().find(|known| known.0 == name) {
            Value::one(Type::integer(ty), self.terms().constant(value, ty))
        } else if let Some(bit) = SAMPLER_FLAGS.iter().position(|flag| *flag == name) {
            Value::one(Type::SamplerFlags, self.terms().exact(1 << bit))
        } else if name == "NULL" {
            Value::one(Type::Pointer(Type::Void.into(), None), self.address(super::functions::NULL))
        } else if is_float {
            let is_double = name.starts_with("DBL_")
                || name == "HUGE_VAL"
                || (name.starts_with("M_") && !name.ends_with("_F") && !name.ends_with("_H"));
            let is_huge = name.starts_with("HUGE_VAL")
                || matches!(name, "FLT_MAX" | "DBL_MAX" | "MAXFLOAT" | "INFINITY" | "NAN");
            Value::one(Type::float(!is_double), self.float(&[], is_huge.then_some(f64::INFINITY)))
        } else if is_flag {
            self.unknown(Type::INT, &[])
        } else {
            return None;
        })
    }
}
