//! The frame of a random kernel: its helpers, its signature and its first variables.

use super::writer::{Feature, Writer};
use super::{Class, KERNELS_IN_A_PROGRAM};

pub const PARAMETERS: &str = "global uint *out, global uint *own, global int *marks, global uint *sums, \
    global const int *data, global const float *reals, local int *tile, int n, int m, int edge, ulong wide";

/// Functions of the C library, which a compiler may take these names to mean.
const LIBRARY_NAMES: [(&str, &str); KERNELS_IN_A_PROGRAM as usize / 4] =
    [("memset", "ffs"), ("memcpy", "labs"), ("memmove", "isdigit"), ("free", "toascii")];

impl Writer {
    /// The names of the kernel and of its pure helper.
    fn names(&self) -> (String, String) {
        match LIBRARY_NAMES.get((self.seed % KERNELS_IN_A_PROGRAM) as usize) {
            Some(&(kernel, helper)) if !self.is_defined() => (kernel.into(), helper.into()),
            _ => (format!("k{}", self.seed), format!("choose{}", self.seed)),
        }
    }

    pub fn pure_helper(&self) -> String {
        self.names().1
    }

    fn helpers(&mut self) -> String {
        let (seed, pure, last) = (self.seed, self.pure_helper(), self.group.size() - 1);
        let operator = self.pick(&["+", "-", "*", "<<"]);
        // It may reach its end with no value to return.
        let otherwise = if self.has(Feature::Unset) { "" } else { " return b;" };
        format!(
            "int {pure}(int a, int b) {{ if (a != b) return a {operator} b;{otherwise} }}\n\
             void mark{seed}(global int *to, long at) {{ to += at; *to = -1; }}\n\
             void stir{seed}(uint *hash, uint value) {{ *hash = *hash * 17 + value; }}\n\
             int share{seed}(local int *all, int me, int value) {{ barrier(CLK_LOCAL_MEM_FENCE); \
             all[me] = value; barrier(CLK_LOCAL_MEM_FENCE); return all[{last} - me]; }}\n"
        )
    }

    /// Private arrays, and local memory.
    fn memory(&mut self) -> String {
        let (mut text, size) = (String::new(), self.group.size());
        if self.has(Feature::Arrays) && self.has(Feature::Unset) {
            text += "int list[5];\nstruct { char tag; int value; } records[2];\n";
            // The byte after `tag` is padding.
            text += "records[1].tag = i;\nhash += ((uchar *)records)[8 + (m & 1)];\n";
        } else if self.has(Feature::Arrays) {
            text += "int list[5] = {0, 3, i, 2, m};\n";
            text += "struct { char tag; int value; } records[2] = {{1, 2}, {3, i}};\n";
        }
        if self.has(Feature::Arrays) {
            text += "int steps[6] = {5, 4, 3, 2, 1, 9};\nchar bytes[7] = {1, 2, 3, 4, 5, 6, -7};\n";
        }
        if self.has(Feature::Barriers) || self.class == Class::Racy {
            text += &format!("local int spare[{size}];\nlocal int *front = spare, *back = tile;\n");
        }
        if self.class == Class::Racy {
            text += "local int unwritten[4];\n";
        }
        if self.has(Feature::Barriers) && self.class != Class::Racy {
            text += "tile[me] = i;\nspare[me] = m;\nbarrier(CLK_LOCAL_MEM_FENCE);\n";
        }
        text
    }

    /// The kernel's name, and the whole text.
    pub fn kernel(mut self) -> (String, String) {
        let (name, mut text) = (self.names().0, String::new());
        if self.has(Feature::Arrays) {
            text += &format!("constant int table{}[5] = {{4, 0, -1, 2, 300}};\n", self.seed);
        }
        if self.has(Feature::Helpers) {
            text += &self.helpers();
        }
        if self.has(Feature::Structs) {
            text += &self.struct_types();
        }
        text += &format!("kernel void {name}({PARAMETERS}) {{\n");
        text += match self.group.height {
            1 => "const int i = get_global_id(0), me = get_local_id(0);\n",
            _ => {
                "const int i = get_global_id(1) * get_global_size(0) + get_global_id(0);\n\
                 const int me = get_local_id(1) * get_local_size(0) + get_local_id(0);\n"
            }
        };
        text += "uint hash = 1;\nfloat fuel = 0;\n";
        text += &self.memory();
        self.scope.uniforms = ["n", "m", "m", "edge", "wide"].map(String::from).to_vec();
        text += &self.declaration("i");
        if self.random.one_in(16) {
            return (name, text + &self.without_guards() + "}\n");
        }
        for _ in 0..self.random.range(1..4) {
            text += &self.statements(2, 5);
        }
        text += &self.store();
        (name, text + "out[i] = hash;\n}\n")
    }
}
