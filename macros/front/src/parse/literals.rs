//! Numbers, characters, strings, and the constants that OpenCL C predefines.

use super::attributes::lists;
use crate::error::{Error, Result, Span};
use crate::lex::keywords::driver_may_define;
use crate::tree::builtin::{FENCE_FLAGS, SAMPLER_FLAGS};
use crate::tree::node::{Expression, Kind};
use crate::tree::numeric::Scalar::{self, *};
use crate::tree::operator::Operator;

/// The value and the type of an integer constant.
pub fn integer(text: &str) -> Option<(i128, Scalar)> {
    let text = text.to_ascii_lowercase();
    let digits = text.trim_end_matches(['u', 'l']);
    let (radix, number) = match digits.split_at_checked(2) {
        Some(("0x", hex)) => (16, hex),
        Some(("0b", binary)) => (2, binary),
        _ => (if digits.starts_with('0') { 8 } else { 10 }, digits),
    };
    let value: i128 =
        u64::from_str_radix(number, radix).ok().filter(|_| !number.starts_with('+'))?.into();
    let types: &[Scalar] = match (&text[digits.len()..], radix) {
        ("", 10) => &[Int, Long, ULong],
        ("", _) => &[Int, UInt, Long, ULong],
        ("u", _) => &[UInt, ULong],
        ("l" | "ll", _) => &[Long, ULong],
        ("ul" | "lu" | "ull" | "llu", _) => &[ULong],
        _ => return None,
    };
    types.iter().find(|ty| ty.holds(value)).map(|&ty| (value, ty))
}

/// The type of a floating-point constant.
pub fn float(text: &str) -> Option<Scalar> {
    let text = text.to_ascii_lowercase();
    let (number, ty) = match text.split_at(text.len() - 1) {
        (number, "f") => (number, Float),
        (number, "h") => (number, Half),
        _ => (text.as_str(), Unsuffixed),
    };
    let is_valid = match number.strip_prefix("0x").map(|hex| hex.split_once('p')) {
        Some(parts) => parts.is_some_and(|(digits, power)| {
            power.parse::<i32>().is_ok()
                && digits.replacen('.', "", 1).chars().all(|c| c.is_ascii_hexdigit())
        }),
        None => number.contains(['.', 'e']) && number.parse::<f64>().is_ok(),
    };
    is_valid.then_some(ty)
}

/// The value of a floating-point expression of decimal and predefined constants. A constant without a
/// suffix has the type `unsuffixed`, which depends on the device and the options.
pub fn float_value(expression: &Expression, unsuffixed: Scalar) -> Option<f64> {
    let scalar: Scalar = match expression.ty.numeric().filter(|it| it.lanes == 1)?.scalar {
        Unsuffixed => unsuffixed,
        scalar => scalar,
    };
    let of = |operand: &Expression| float_value(operand, unsuffixed);
    let value: f64 = match &expression.kind {
        Kind::Integer(value) => return Some(*value as f64),
        Kind::Literal(text) => {
            let number = || text.trim_end_matches(['f', 'F']).parse().ok();
            mathematical(text).or_else(number).filter(|it: &f64| it.is_finite())?
        }
        Kind::Load(place) if !place.qualified().is_volatile => match &place.kind {
            Kind::Variable(variable) => of(variable.constant.get()?)?,
            _ => return None,
        },
        // By way of `f64`, a long integer would be rounded twice.
        Kind::Convert(operand) => match (operand.integer(), scalar) {
            (Some(integer), Float) => (integer as f32).into(),
            _ => of(operand)?,
        },
        Kind::Negate(operand) => -of(operand)?,
        Kind::Binary(operator, operands) => {
            match (operator, of(&operands[0])?, of(&operands[1])?) {
                (Operator::Add, a, b) => a + b,
                (Operator::Subtract, a, b) => a - b,
                (Operator::Multiply, a, b) => a * b,
                (Operator::Divide, a, b) => a / b,
                _ => return None,
            }
        }
        _ => return None,
    };
    match scalar {
        Float => Some((value as f32).into()),
        Double => Some(value),
        _ => None,
    }
}

/// The value of `M_PI`, `M_PI_F` and their like.
fn mathematical(name: &str) -> Option<f64> {
    use std::f64::consts::*;
    Some(match name.strip_prefix("M_")?.trim_end_matches("_F") {
        "E" => E,
        "LOG2E" => LOG2_E,
        "LOG10E" => LOG10_E,
        "LN2" => LN_2,
        "LN10" => LN_10,
        "PI" => PI,
        "PI_2" => FRAC_PI_2,
        "PI_4" => FRAC_PI_4,
        "1_PI" => FRAC_1_PI,
        "2_PI" => FRAC_2_PI,
        "2_SQRTPI" => FRAC_2_SQRT_PI,
        "SQRT2" => SQRT_2,
        "SQRT1_2" => FRAC_1_SQRT_2,
        _ => return None,
    })
}

/// The bytes of a string or a character in its quotes.
pub fn decode_string(quoted: &str, span: Span) -> Result<Vec<u8>> {
    let (quote, rest) = quoted.split_at(1);
    let mut rest: &[u8] = rest.as_bytes();
    let mut bytes: Vec<u8> = Vec::new();
    loop {
        let (byte, length): (u8, usize) = match *rest {
            [last] if [last] == quote.as_bytes() => return Ok(bytes),
            [b'\\', first @ (b'x' | b'0'..=b'7'), ..] => {
                let (radix, start, most) = if first == b'x' { (16, 2, 7) } else { (8, 1, 3) };
                let digits = rest[start..]
                    .iter()
                    .take(most)
                    .map_while(|&digit| char::from(digit).to_digit(radix));
                let (value, end) =
                    digits.fold((0, start), |(value, end), digit| (value * radix + digit, end + 1));
                (value as u8, end)
            }
            [b'\\', b'e', ..] => (27, 2),
            [b'\\', letter, ..] => {
                let control = b"abtnvfr".iter().position(|&known| known == letter);
                (control.map_or(letter, |index| 7 + index as u8), 2)
            }
            [byte, ..] => (byte, 1),
            [] => return Err(Error::new(span, "this quote is never closed")),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// `bytes` as a string of C that every compiler reads alike.
pub fn encode_string(bytes: &[u8]) -> String {
    let each = bytes.iter().map(|&byte| match byte {
        b'\n' => "\\n".to_owned(),
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", each.collect::<String>())
}

/// The type of a predefined constant, with its value if that is an integer that no driver changes.
pub fn predefined(name: &str) -> Option<(Scalar, Option<i128>)> {
    const LIMITS: [(&str, Scalar); 9] = [
        ("CHAR", Char),
        ("SCHAR", Char),
        ("UCHAR", UChar),
        ("SHRT", Short),
        ("USHRT", UShort),
        ("INT", Int),
        ("UINT", UInt),
        ("LONG", Long),
        ("ULONG", ULong),
    ];
    const ORDERS: &str = "relaxed acquire release acq_rel seq_cst";
    const SCOPES: &str = "work_item sub_group work_group device all_svm_devices all_devices";
    // Of `float`, `double` and `half`.
    const PROPERTIES: [(&str, [i128; 3]); 7] = [
        ("DIG", [6, 15, 3]),
        ("MANT_DIG", [24, 53, 11]),
        ("MAX_10_EXP", [38, 308, 4]),
        ("MAX_EXP", [128, 1024, 16]),
        ("MIN_10_EXP", [-37, -307, -4]),
        ("MIN_EXP", [-125, -1021, -13]),
        ("RADIX", [2; 3]),
    ];
    let flag = SAMPLER_FLAGS.iter().chain(&FENCE_FLAGS).find(|flag| flag.0 == name);
    let (stem, rest) = name.split_once('_').unwrap_or((name, ""));
    let limited = LIMITS.iter().find(|row| row.0 == stem).map(|row| row.1);
    let float: Option<usize> = ["FLT", "DBL", "HALF"].iter().position(|it| *it == stem);
    let property = PROPERTIES.iter().find(|row| row.0 == rest);
    let is_listed =
        |prefix: &str, names: &str| name.strip_prefix(prefix).is_some_and(|it| lists(names, it));
    Some(match (name, limited, float) {
        ("true" | "false", ..) => (Bool, Some((name == "true").into())),
        ("CHAR_BIT", ..) => (Int, Some(8)),
        (_, Some(ty), _) if rest == "MIN" && ty.is_signed() => (ty.promoted(), Some(ty.range().0)),
        (_, Some(ty), _) if rest == "MAX" => (ty.promoted(), Some(ty.range().1)),
        (.., Some(at)) if matches!(rest, "MAX" | "MIN" | "EPSILON") => {
            ([Float, Double, Half][at], None)
        }
        (.., Some(at)) if property.is_some() => (Int, property.map(|row| row.1[at])),
        ("MAXFLOAT" | "INFINITY" | "NAN" | "HUGE_VALF", ..) => (Float, None),
        ("HUGE_VAL", ..) => (Double, None),
        _ if stem == "M" && driver_may_define(name) => (
            if name.ends_with("_F") {
                Float
            } else if name.ends_with("_H") {
                Half
            } else {
                Unsuffixed
            },
            None,
        ),
        _ if flag.is_some() => (Int, flag.map(|flag| flag.1)),
        ("__OPENCL_VERSION__" | "__OPENCL_C_VERSION__" | "FP_ILOGB0" | "FP_ILOGBNAN", ..) => {
            (Int, None)
        }
        _ if is_listed("memory_order_", ORDERS) || is_listed("memory_scope_", SCOPES) => {
            (Int, None)
        }
        _ if stem == "CLK" || name.starts_with("CL_VERSION_") => (Int, None),
        _ => return None,
    })
}
