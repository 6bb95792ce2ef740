//! Random expressions. None has a side effect, and each gives the same bits on every device.

use super::writer::{Feature, Writer};

pub const TYPES: [&str; 10] =
    ["int", "int", "int", "int", "uint", "uint", "long", "ulong", "short", "uchar"];
const SMALL: [&str; 11] = ["0", "1", "1", "2", "3", "4", "7", "1u", "2u", "-1", "3L"];
const LARGE: [&str; 8] =
    ["255", "32", "65536", "INT_MAX", "INT_MIN", "0x80000000", "UINT_MAX", "LONG_MAX"];
const COMPARISONS: [&str; 9] = ["<", "<", "<", "<=", ">", ">=", ">=", "==", "!="];

impl Writer {
    /// An integer that is the same in a whole group.
    pub fn uniform(&mut self) -> String {
        match self.random.range(0..8) {
            0 => self.pick(&["get_group_id(0)", "get_local_size(0)", "get_num_groups(0)"]).into(),
            // A prover cannot tell that this one is.
            1 if self.has(Feature::Loads) => "data[0]".into(),
            _ => self.random.pick(&self.scope.uniforms).clone(),
        }
    }

    pub fn uniform_condition(&mut self) -> String {
        format!("{} {} {}", self.uniform(), self.pick(&COMPARISONS), self.pick(&SMALL))
    }

    pub fn leaf(&mut self) -> String {
        match self.random.range(0..16) {
            0..7 => self.variable(),
            7..9 => self.uniform(),
            9..12 => format!("({})", self.pick(&SMALL)),
            12 => self.pick(&LARGE).into(),
            _ => self.pick(&["i", "i", "me", "get_global_id(0)", "get_local_id(0)"]).into(),
        }
    }

    /// Of any integer type.
    pub fn integer(&mut self, depth: usize) -> String {
        if depth == 0 || self.random.one_in(5) {
            return self.leaf();
        }
        let (a, b) = (self.integer(depth - 1), self.integer(depth - 1));
        match self.random.range(0..28) {
            0..3 if self.has(Feature::Division) => self.quotient(&a, &b),
            3..7 if self.has(Feature::Loads) => self.load(depth - 1),
            7..10 if self.has(Feature::Floats) => self.conversion(depth - 1),
            10..12 if self.has(Feature::Vectors) => {
                format!("({}).{}", self.vector(depth - 1), self.pick(&["x", "y", "s2", "w"]))
            }
            12 if self.has(Feature::Helpers) => format!("{}({a}, {b})", self.pure_helper()),
            13 => format!("({}){a}", self.pick(&TYPES)),
            14..16 => {
                let ty = self.pick(&["int", "int", "uint", "long", "uchar"]);
                let name = self.pick(&["min", "min", "max", "abs_diff", "add_sat", "hadd"]);
                format!("{name}(({ty}){a}, ({ty}){b})")
            }
            16 => format!("mul_hi((uint){a}, (uint){b})"),
            17 => format!("({} ? {a} : {b})", self.condition(depth - 1)),
            18 => format!("({}({a}))", self.pick(&["-", "~", "!", "abs", "convert_uchar_sat"])),
            19..22 => format!("({a} {} {b})", self.pick(&["&", "|", "^", ">>", "<<"])),
            _ => format!("({a} {} {b})", self.pick(&["+", "+", "-", "*"])),
        }
    }

    fn quotient(&mut self, a: &str, b: &str) -> String {
        let operator = self.pick(&["/", "%"]);
        match self.random.range(0..6) {
            _ if self.is_defined() => format!("({a} {operator} (({b} & 7) + 1))"),
            0 => format!("({a} {operator} {})", self.pick(&["-1", "0", "(n - n)"])),
            1 => format!("((i < n ? {a} : INT_MIN) {operator} -1)"),
            2 => format!("({a} {operator} (uchar)(({b} | 255) + 1))"),
            _ => format!("({a} {operator} {b})"),
        }
    }

    /// It divides only by 0 and 1 and multiplies only by powers of two, so that neither a device's
    /// precision nor a fused operation changes it.
    fn real(&mut self, depth: usize) -> String {
        match self.random.range(0..if depth == 0 { 4 } else { 9 }) {
            0 | 1 if self.has(Feature::Loads) => format!("reals[{}]", self.index(depth, "n")),
            2 => self.pick(&["0.5f", "-2.5f", "3e9f", "1e30f", "INFINITY", "NAN"]).into(),
            0..4 => format!("(float)(short){}", self.leaf()),
            4 => format!("({} {} {})", self.real(depth - 1), self.pick(&["+", "-"]), self.real(0)),
            5 => format!("({} * {})", self.real(depth - 1), self.pick(&["256.0f", "-0.5f"])),
            6 => format!("({} / (i < n ? 1.0f : 0.0f))", self.real(depth - 1)),
            7 => format!("{}({})", self.pick(&["floor", "rint", "fabs"]), self.real(depth - 1)),
            _ => format!("((i < n ? {} : 0.0f) / (float)(i < n))", self.real(depth - 1)),
        }
    }

    /// A float that is to become an integer.
    fn convertible(&mut self, depth: usize) -> String {
        let real = self.real(depth);
        if self.is_defined() {
            format!("({real} > 0 && {real} < 99 ? {real} : 1.5f)")
        } else {
            real
        }
    }

    fn conversion(&mut self, depth: usize) -> String {
        let (real, ty) = (self.convertible(depth), self.pick(&TYPES));
        match self.random.range(0..4) {
            0 => format!("convert_{ty}{}({real})", self.pick(&["", "_sat", "_rte", "_sat_rtn"])),
            1 => format!("convert_{ty}4((float4)({real}, {}, 1, 2)).x", self.convertible(0)),
            _ => format!("({ty}){real}"),
        }
    }

    /// An `int4`.
    pub fn vector(&mut self, depth: usize) -> String {
        match self.random.range(0..if depth == 0 { 3 } else { 10 }) {
            0 | 1 if !self.scope.vectors.is_empty() => {
                self.random.pick(&self.scope.vectors).clone()
            }
            0..3 => format!("((int4)((int){}, (int){}, i, m))", self.leaf(), self.leaf()),
            3 if self.has(Feature::Loads) => {
                format!("vload4(0, data + {})", self.index(depth - 1, "(n - 3)"))
            }
            4 if self.has(Feature::Floats) => {
                let (real, ty) =
                    (self.convertible(depth - 1), self.pick(&["uchar", "int", "short"]));
                format!("convert_int4(convert_{ty}4((float4)({real})))")
            }
            5 if self.has(Feature::Division) => {
                let mask = if self.is_defined() { " & 7 | 1" } else { "" };
                let (a, b) = (self.vector(depth - 1), self.vector(depth - 1));
                format!("({a} {} ({b}{mask}))", self.pick(&["/", "%"]))
            }
            6 => format!("({}).{}", self.vector(depth - 1), self.pick(&["wzyx", "xxyy"])),
            _ => {
                let (a, b) = (self.vector(depth - 1), self.vector(depth - 1));
                format!("({a} {} {b})", self.pick(&["+", "-", "*", "<", "&", "<<"]))
            }
        }
    }

    pub fn comparison(&mut self, left: &str) -> String {
        format!("{left} {} {}", self.pick(&COMPARISONS), self.integer(1))
    }

    pub fn condition(&mut self, depth: usize) -> String {
        match self.random.range(0..if depth == 0 { 5 } else { 8 }) {
            0 => self.pick(&["i < n", "i >= n", "get_global_id(0) >= wide", "me == 0"]).into(),
            1..5 => format!("{} {} {}", self.variable(), self.pick(&COMPARISONS), self.leaf()),
            5 => {
                let left = self.integer(depth);
                self.comparison(&left)
            }
            _ => {
                let (a, b) = (self.condition(depth - 1), self.condition(depth - 1));
                format!("(({a}) {} ({b}))", self.pick(&["&&", "&&", "||", "&", "|"]))
            }
        }
    }
}
