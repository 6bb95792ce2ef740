//! Random statements that hold no others.

use super::Class;
use super::expressions::TYPES;
use super::writer::{Feature, Writer};

const UNDEFINED: [&str; 7] = [
    "i / 0",
    "INT_MIN / (m - m - 1)",
    "(int)(0.0f / 0.0f)",
    "convert_uchar4((float4)(1e9f)).x",
    "(int)floor(NAN)",
    "convert_int_rte(NAN)",
    "(int)exp(NAN)",
];

impl Writer {
    pub fn declaration(&mut self, value: &str) -> String {
        let name = self.name("v");
        self.scope.variables.push(name.clone());
        format!("{} {name} = {value};\n", self.pick(&TYPES))
    }

    /// An expression that changes `variable`.
    pub fn change(&mut self, variable: &str) -> String {
        match self.random.range(0..8) {
            0 | 1 => format!("{variable}++"),
            2 => format!("{variable}--"),
            3 => format!("{variable} {} 2", self.pick(&["*=", "/=", ">>=", "<<="])),
            4 | 5 => format!("{variable} = {}", self.integer(2)),
            _ => format!("{variable} {} {}", self.pick(&["+=", "+=", "-=", "*="]), self.leaf()),
        }
    }

    /// A variable that only some work-items set.
    fn unset(&mut self) -> String {
        let (name, ty) = (self.name("u") + "_unset", self.pick(&TYPES));
        let (value, store) = (self.integer(1), self.pick(&["own[i]++;", "marks[i] = -1;"]));
        self.scope.variables.push(name.clone());
        format!("{ty} {name};\nif (i < n) {{ {name} = {value}; {store} }}\n")
    }

    /// A guard whose other side is undefined, which invites an optimiser to drop it.
    fn tempting_guard(&mut self) -> String {
        let undefined = match self.class == Class::Racy && self.random.one_in(2) {
            true => "unwritten[0]",
            false => self.pick(&UNDEFINED),
        };
        let name = self.name("v");
        self.scope.variables.push(name.clone());
        format!(
            "int {name} = {undefined};\nif (i < n) {{ {name} = own[i]; marks[i] = -1; }}\n\
             hash += min({name}, 255);\n"
        )
    }

    /// A barrier that some launches reach with only a part of a group.
    fn doubtful_barrier(&mut self) -> String {
        let test = self.pick(&["i < n", "me < m", "data[(uint)me % n] > 3", "i + m > 2"]);
        format!("if ({test}) {{\n{}}}\n", self.barrier())
    }

    fn vector_statement(&mut self) -> String {
        let value = self.vector(2);
        if self.scope.vectors.is_empty() || self.random.one_in(2) {
            let name = self.name("w");
            self.scope.vectors.push(name.clone());
            return format!("int4 {name} = {value};\n");
        }
        let (name, lanes) =
            (self.random.pick(&self.scope.vectors).clone(), self.pick(&["xz", "hi", "wy"]));
        format!("{name}.{lanes} {} ({value}).lo;\n", self.pick(&["=", "+="]))
    }

    fn pointer_statement(&mut self) -> String {
        let index = self.index(1, "n");
        if self.scope.pointers.is_empty() || self.random.one_in(2) {
            let name = self.name("p");
            self.scope.pointers.push(name.clone());
            return format!("global const int *{name} = &data[{index}];\nhash += *{name};\n");
        }
        let name = self.random.pick(&self.scope.pointers).clone();
        match self.random.range(0..3) {
            0 if self.has(Feature::Unguarded) => format!("hash += *{name}++;\n"),
            1 => format!("if ({name} + 1 < data + n) {name}++;\n"),
            _ => format!("{name} = data + {index};\n"),
        }
    }

    /// A loop that C lets a compiler take to end.
    fn endless_loop(&mut self) -> String {
        if self.has(Feature::Unguarded) && !self.is_defined() && self.random.one_in(2) {
            // Only its fault ends this one, if no element is 1.
            let at = self.name("at");
            return format!("int {at} = 0;\nwhile (data[{at}] != 1) {at}++;\nhash += {at};\n");
        }
        // No launch has such an `m`.
        format!("while (m > 9 && {});\n", self.condition(0))
    }

    /// Whether a barrier may stand here.
    pub fn may_meet(&mut self) -> bool {
        let is_together = !self.position.is_divergent && !self.has_parted;
        self.has(Feature::Barriers)
            && (is_together || self.has(Feature::Divergence) && self.random.one_in(4))
    }

    pub fn barrier(&mut self) -> String {
        let (barrier, value) = ("barrier(CLK_LOCAL_MEM_FENCE);\n", self.name("shared"));
        let start = format!("int {value} = {};\n", self.integer(2));
        match self.random.range(0..5) {
            0 => barrier.into(),
            1 if self.has(Feature::Helpers) => {
                format!("{start}hash += share{}(tile, me, {value});\n", self.seed)
            }
            2 if self.has(Feature::Pointers) => format!(
                "{start}{barrier}back[me] = {value};\n{barrier}\
                 {{ local int *old = front; front = back; back = old; }}\nhash += front[0];\n"
            ),
            _ => {
                let index = self.index(0, &self.group.size().to_string());
                format!("{start}{barrier}tile[me] = {value};\n{barrier}hash += tile[{index}];\n")
            }
        }
    }

    pub fn simple_statement(&mut self) -> String {
        let variable = self.variable();
        match self.random.range(0..29) {
            0 | 1 if self.has(Feature::Unset) => self.unset(),
            2 | 3 if self.has(Feature::Vectors) => self.vector_statement(),
            4 | 5 if self.has(Feature::Pointers) => self.pointer_statement(),
            6 if self.has(Feature::OpenLoops) => self.endless_loop(),
            7..10 if self.may_meet() => self.barrier(),
            // The index must be evaluated once.
            10 if self.has(Feature::Arrays) => format!("list[{variable}++ & 3] += i;\n"),
            11 if self.has(Feature::Helpers) => {
                let value = self.integer(2);
                format!("stir{}(&hash, {value});\n", self.seed)
            }
            12..15 => {
                let value = self.integer(2);
                self.declaration(&value)
            }
            15..17 => format!("{};\n", self.change(&variable)),
            17..20 => format!("hash = hash * 31 + {};\n", self.integer(3)),
            20 | 21 if !self.is_defined() => self.tempting_guard(),
            22 if self.has(Feature::Barriers) && self.has(Feature::Divergence) => {
                self.doubtful_barrier()
            }
            23 | 24 if self.has(Feature::Structs) => self.struct_statement(),
            _ => self.store(),
        }
    }
}
