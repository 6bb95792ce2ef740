//! Random copies of structs. `Pixel` is aligned to one byte, `Pair` to two, and `Item` has padding.

use super::writer::Writer;

impl Writer {
    /// The types, and a helper that changes its own copy of its argument.
    pub fn struct_types(&self) -> String {
        let seed = self.seed;
        format!(
            "typedef struct {{ uchar a, b, c; }} Pixel{seed};\n\
             typedef struct {{ short a, b, c; }} Pair{seed};\n\
             typedef struct {{ int a; short b; int c; }} Item{seed};\n\
             Item{seed} bump{seed}(Item{seed} item, int by) {{ item.a ^= by; item.b = item.c; return item; }}\n"
        )
    }

    pub fn struct_statement(&mut self) -> String {
        let (stem, size) = *self.random.pick(&[("Pixel", 3), ("Pair", 6), ("Item", 12)]);
        let (ty, name) = (format!("{stem}{}", self.seed), self.name("s"));
        let (at, value) = (self.index(1, &format!("(n * 4 / {size})")), self.integer(1));
        let source: String = match self.random.range(0..3) {
            0 => format!("((global const {ty} *)data)[{at}]"),
            1 => format!("*((global const {ty} *)data + {at})"),
            _ => format!("({ty}){{ 1, {value}, 3 }}"),
        };
        let change: String = match self.random.range(0..3) {
            0 if stem == "Item" => format!("hash += bump{}({name}, {value}).a;\n", self.seed),
            1 if self.may_meet() => {
                let (barrier, count) =
                    ("barrier(CLK_LOCAL_MEM_FENCE);\n", self.group.size() * 4 / size);
                let (all, at) =
                    (format!("((local {ty} *)tile)"), self.index(0, &count.to_string()));
                // No load of `tile` may see the padding.
                format!(
                    "{barrier}if (me < {count}) {all}[me] = {name};\n{barrier}if ({count}) {name} = {all}[{at}];\n\
                     {barrier}tile[me] = m;\n{barrier}"
                )
            }
            _ => {
                let (to, from) = (self.index(0, "3"), self.index(0, "3"));
                format!(
                    "{ty} {name}s[3] = {{ {{ 4, 5, 6 }}, {name} }};\n{name}.b = {value};\n\
                     {name}s[{to}] = {name};\n{name} = {name}s[{from}];\n"
                )
            }
        };
        format!(
            "{ty} {name} = {source};\n{change}hash += {name}.a + 3u * {name}.b + 7u * {name}.c;\n"
        )
    }
}
