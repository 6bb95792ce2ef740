//! The Rust counterparts of OpenCL C's scalars and vectors.

use clhpp_front::{Numeric, Scalar};

pub const BYTE: Numeric = Numeric::of(Scalar::UChar);

/// Each scalar's Rust type, and the stem of its vectors in `clhpp::vector`.
const SCALARS: [(Scalar, &str, &str); 11] = [
    (Scalar::Char, "i8", "Char"),
    (Scalar::UChar, "u8", "UChar"),
    (Scalar::Short, "i16", "Short"),
    (Scalar::UShort, "u16", "UShort"),
    (Scalar::Int, "i32", "Int"),
    (Scalar::UInt, "u32", "UInt"),
    (Scalar::Long, "i64", "Long"),
    (Scalar::ULong, "u64", "ULong"),
    (Scalar::Float, "f32", "Float"),
    (Scalar::Double, "f64", "Double"),
    (Scalar::Half, "f16", "Half"),
];

/// Where the counterpart is declared, and under what name.
pub enum RustName {
    Primitive(&'static str),
    Vector(String),
}

pub fn rust_name(numeric: Numeric) -> RustName {
    // The host holds a `bool` of a struct as a byte.
    let row = SCALARS.iter().find(|row| row.0 == numeric.scalar).unwrap_or(&SCALARS[1]);
    match numeric.lanes {
        1 if numeric.is_half() => RustName::Vector(row.2.to_owned()),
        1 => RustName::Primitive(row.1),
        lanes => RustName::Vector(format!("{}{lanes}", row.2)),
    }
}

/// The type whose counterpart has this name.
pub fn with_rust_name(name: &str) -> Option<Numeric> {
    let is_so_named =
        |it: &Numeric| matches!(rust_name(*it), RustName::Vector(vector) if vector == name);
    let primitive = SCALARS.iter().find(|row| row.1 == name).map(|row| Numeric::of(row.0));
    primitive.or_else(|| Numeric::named(&name.to_lowercase()).filter(is_so_named))
}
