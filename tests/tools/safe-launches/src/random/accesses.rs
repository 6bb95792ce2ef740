//! Random indices, loads and stores.

use super::Class;
use super::writer::{Feature, Writer};

impl Writer {
    /// Mostly it is below `length`, an `int`.
    pub fn index(&mut self, depth: usize, length: &str) -> String {
        if self.has(Feature::Unguarded) && self.random.one_in(4) {
            return self.unguarded_index(depth, length);
        }
        let value = self.integer(depth);
        match self.random.range(0..5) {
            0 => format!("((uint){value} % (uint)max({length}, 1))"),
            1 => format!("clamp((int){value}, 0, max({length} - 1, 0))"),
            2 => format!("min((uint){value}, (uint){length} - 1)"),
            3 => format!("({value} >= 0 && {value} < {length} ? (int){value} : 0)"),
            _ => format!("(i < {length} ? i : 0)"),
        }
    }

    fn unguarded_index(&mut self, depth: usize, length: &str) -> String {
        match self.random.range(0..8) {
            0..3 => format!("data[{}]", self.index(0, "n")),
            3 => format!("((int){} % max({length}, 1))", self.integer(depth)),
            4 => format!("({} & 7)", self.integer(depth)),
            5 => self.pick(&["edge", "m", "me", "get_group_id(0)"]).into(),
            // In Oclgrind, an index of 64 bits can reach another buffer unseen.
            _ if self.is_defined() => format!("(int){}", self.integer(depth)),
            _ => self.integer(depth),
        }
    }

    /// An integer from memory.
    pub fn load(&mut self, depth: usize) -> String {
        let (size, is_racy) = (self.group.size().to_string(), self.class == Class::Racy);
        match self.random.range(0..14) {
            0 | 1 if is_racy => {
                format!("{}[{}]", self.pick(&["marks", "sums", "own"]), self.index(depth, "n"))
            }
            2 if is_racy => self.pick(&["*sums", "*marks", "tile[0]", "spare[0]"]).into(),
            3 | 4 if self.has(Feature::Barriers) => {
                format!("{}[{}]", self.pick(&["tile", "front"]), self.index(depth, &size))
            }
            5 | 6 if self.has(Feature::Arrays) => self.private_place(depth),
            7 if self.has(Feature::Arrays) => {
                let index = self.index(depth, "5");
                format!("table{}[{index}]", self.seed)
            }
            8 | 9 if !self.scope.pointers.is_empty() => {
                format!("(*{})", self.random.pick(&self.scope.pointers))
            }
            10 if self.has(Feature::Casts) => self.cast_place("data", depth),
            12 if self.has(Feature::Casts) && self.has(Feature::Barriers) && !self.is_defined() => {
                let offset = self.index(depth, &format!("({size} * 4 - 3)"));
                format!("(*(local int *)((local char *)tile + {offset}))")
            }
            11 => "(i < n ? own[i] : 0)".into(),
            _ => format!("data[{}]", self.index(depth, "n")),
        }
    }

    fn private_place(&mut self, depth: usize) -> String {
        match self.random.range(0..8) {
            2 => format!("steps[{}]", self.index(depth, "6")),
            3 => format!("bytes[{}]", self.index(depth, "7")),
            4 if self.has(Feature::Casts) && !self.is_defined() => {
                format!("(*(int *)((char *)steps + {}))", self.index(depth, "21"))
            }
            0 if self.has(Feature::Casts) => {
                format!("((uchar *)list)[{}]", self.index(depth, "20"))
            }
            1 => format!("records[{}].value", self.index(depth, "2")),
            _ => format!("list[{}]", self.index(depth, "5")),
        }
    }

    /// A part of `buffer` as another type.
    fn cast_place(&mut self, buffer: &str, depth: usize) -> String {
        let (ty, size) = *self.random.pick(&[("char", 1), ("short", 2), ("int", 4), ("long", 8)]);
        if self.is_defined() {
            let length = format!("(n * 4 / {size})");
            return format!("((global {ty} *){buffer})[{}]", self.index(depth, &length));
        }
        let offset = self.index(depth, &format!("(n * 4 - {size} + 1)"));
        format!("(*(global {ty} *)((global char *){buffer} + {offset}))")
    }

    /// A statement that writes the element `index` of a buffer.
    fn store_at(&mut self, index: &str) -> String {
        let value = self.integer(1);
        match self.random.range(0..8) {
            0..3 if self.class == Class::Racy => {
                let buffer = self.pick(&["marks", "sums", "own"]);
                format!("{buffer}[{index}] {} {value};\n", self.pick(&["=", "+="]))
            }
            3 | 4 => format!("atomic_add(&sums[{index}], (uint){value});\n"),
            5 if self.has(Feature::Helpers) => format!("mark{}(marks, {index});\n", self.seed),
            6 if self.has(Feature::Pointers) => format!("*(marks + n - 1 - {index}) = -1;\n"),
            _ => format!("marks[{index}] = -1;\n"),
        }
    }

    /// A store whose only defence in the source is a branch.
    fn guarded_store(&mut self) -> String {
        let (at, value) = (self.name("at"), self.integer(2));
        let (ty, guard) = match self.random.range(0..5) {
            0 => ("uint", format!("{at} < n")),
            1 => ("int", format!("(uint){at} < (uint)n")),
            2 => ("long", format!("{at} >= 0 && {at} < n")),
            3 if self.has(Feature::Unguarded) => ("int", format!("{at} >= 0 && {at} <= n")),
            _ => ("int", format!("{at} >= 0 && {at} < n")),
        };
        format!("{ty} {at} = {value};\nif ({guard}) {}", self.store_at(&at))
    }

    /// One or two statements that write memory.
    pub fn store(&mut self) -> String {
        match self.random.range(0..14) {
            0 if self.has(Feature::Vectors) => {
                format!("vstore3((int3)(-1), 0, marks + {});\n", self.index(1, "(n - 2)"))
            }
            1 if self.has(Feature::Casts) => format!("{} = -1;\n", self.cast_place("marks", 1)),
            2 | 3 if self.has(Feature::Arrays) => {
                format!("{} = {};\n", self.private_place(1), self.integer(1))
            }
            4 if self.class == Class::Racy => {
                let index = self.index(1, &self.group.size().to_string());
                format!("{}[{index}] = {};\n", self.pick(&["tile", "spare"]), self.integer(1))
            }
            5 if self.class == Class::Racy => {
                let at = self.name("at");
                format!(
                    "int {at} = *sums;\nif ({at} >= 0 && {at} < n) {{ marks[{at}] = i; atomic_inc(sums); }}\n"
                )
            }
            0..6 => format!("if (i < n) own[i] += own[i] * 2 + {};\n", self.integer(2)),
            6 => format!("if (get_global_id(0) >= wide && i < n) {}", self.store_at("i")),
            7 => format!("if (i < n) {}", self.store_at("i")),
            8..11 => self.guarded_store(),
            _ => {
                let index = self.index(2, "n");
                self.store_at(&index)
            }
        }
    }
}
