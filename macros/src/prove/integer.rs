//! The integer types of OpenCL C, and its rules for mixing them.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Integer {
    Bool,
    Char,
    UChar,
    Short,
    UShort,
    Int,
    /// `ptrdiff_t`, which has 32 or 64 bits.
    Difference,
    UInt,
    /// An enum, or a `ptrdiff_t` mixed with a `uint`. The compiler or the device decides its sign,
    /// so only values that mean the same either way count as defined.
    Natural,
    /// `size_t`, which has 32 or 64 bits.
    Size,
    Long,
    /// As `Natural`, for a `size_t` mixed with a `long`.
    LongNatural,
    ULong,
    /// No type of C: a whole number without limits, such as a pointer's offset.
    Exact,
}

use Integer::*;

impl Integer {
    pub fn named(name: &str) -> Option<Self> {
        let fixed = [Char, UChar, Short, UShort, Int, UInt, Long, ULong];
        let names = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"];
        names.iter().position(|known| *known == name).map(|row| fixed[row])
    }

    /// The fewest bits that it has on any device.
    pub fn bits(self) -> u32 {
        match self {
            Bool => 1,
            Char | UChar => 8,
            Short | UShort => 16,
            Int | UInt | Natural | Size | Difference => 32,
            Long | ULong | LongNatural => 64,
            Exact => 72,
        }
    }

    /// The most bits that it has on any device.
    pub fn most_bits(self) -> u32 {
        if matches!(self, Size | Difference) { 64 } else { self.bits() }
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Char | Short | Int | Long | Difference | Exact)
    }

    /// Whether its arithmetic wraps. In the other types, overflow is undefined.
    pub fn wraps(self) -> bool {
        matches!(self, UChar | UShort | UInt | ULong | Size)
    }

    /// Whether converting a value that does not fit is undefined. In the other types, it wraps.
    pub fn is_strict(self) -> bool {
        matches!(self, Natural | LongNatural | Exact)
    }

    fn range(self, bits: u32) -> (i128, i128) {
        match self {
            Natural | LongNatural => (0, (1 << (bits - 1)) - 1),
            _ if self.is_signed() => (-(1 << (bits - 1)), (1 << (bits - 1)) - 1),
            _ => (0, (1 << bits) - 1),
        }
    }

    /// The values that it holds on every device.
    pub fn narrowest(self) -> (i128, i128) {
        self.range(self.bits())
    }

    /// The values that it holds on some device.
    pub fn widest(self) -> (i128, i128) {
        self.range(self.most_bits())
    }

    pub fn holds(self, value: i128) -> bool {
        (self.narrowest().0..=self.narrowest().1).contains(&value)
    }

    /// Whether every value of `other` keeps its value as this type.
    pub fn contains(self, other: Self) -> bool {
        self == other || (self.holds(other.widest().0) && self.holds(other.widest().1))
    }

    /// `value` modulo this type's size, if that is the same on every device.
    pub fn wrap(self, value: i128) -> Option<i128> {
        let least = self.narrowest().0;
        let is_fixed = !self.is_strict() && self.bits() == self.most_bits();
        match self.holds(value) {
            true => Some(value),
            false => is_fixed.then(|| (value - least).rem_euclid(1 << self.bits()) + least),
        }
    }

    pub fn unsigned(self) -> Option<Self> {
        match self {
            Char | UChar => Some(UChar),
            Short | UShort => Some(UShort),
            Int | UInt => Some(UInt),
            Long | ULong => Some(ULong),
            Size | Difference => Some(Size),
            _ => None,
        }
    }

    /// The signed type of `bytes` bytes.
    pub fn signed(bytes: u64) -> Self {
        [Char, Short, Int, Long][bytes.ilog2().min(3) as usize]
    }

    pub fn promoted(self) -> Self {
        self.max(Int)
    }

    /// The usual arithmetic conversions.
    pub fn common(self, other: Self) -> Self {
        let (left, right) = (self.promoted(), other.promoted());
        match (left.min(right), left.max(right)) {
            (Difference, UInt) => Natural,
            (Size, Long) => LongNatural,
            (_, wider) => wider,
        }
    }
}

/// The value and the type of an integer or character constant.
pub fn literal(text: &str) -> Option<(i128, Integer)> {
    if let [b'\'', character @ b' '..=b'~', b'\''] = text.as_bytes() {
        return Some((i128::from(*character), Int));
    }
    let text = text.to_ascii_lowercase();
    let digits = text.trim_end_matches(['u', 'l']);
    let (radix, number) = match digits.strip_prefix("0x") {
        Some(hex) => (16, hex),
        None => (if digits.starts_with('0') { 8 } else { 10 }, digits),
    };
    let value =
        u64::from_str_radix(number, radix).ok().filter(|_| !number.starts_with('+'))?.into();
    let types: &[Integer] = match (&text[digits.len()..], radix) {
        ("", 10) => &[Int, Long],
        ("", _) => &[Int, UInt, Long, ULong],
        ("u", _) => &[UInt, ULong],
        ("l", 10) => &[Long],
        ("l", _) => &[Long, ULong],
        ("ul" | "lu", _) => &[ULong],
        _ => return None,
    };
    types.iter().find(|ty| ty.holds(value)).map(|&ty| (value, ty))
}

pub fn is_float_literal(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let marks: &[char] = if text.starts_with("0x") { &['p'] } else { &['.', 'e'] };
    text.starts_with(|first: char| first.is_ascii_digit() || first == '.') && text.contains(marks)
}
