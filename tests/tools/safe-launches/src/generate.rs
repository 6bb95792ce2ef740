//! Random kernels, and launches of them, that lean towards the edges of what is safe.

use harness::Random;

const TYPES: [&str; 12] = [
    "int", "int", "int", "int", "uint", "uint", "size_t", "long", "ulong", "short", "uchar", "char",
];
const SIGNATURE: &str = "kernel void k(global int *a, global int *b, local int *l, global const int *data, int n, int m, uint u)";

/// Writes one kernel.
pub struct Generator<'a> {
    random: &'a mut Random,
    /// The integer variables in scope.
    variables: Vec<String>,
    pointers: Vec<String>,
    helpers: String,
    names: usize,
    loops: usize,
}

impl<'a> Generator<'a> {
    /// A kernel called `k`. It ends soon for any arguments, in a way that a proof cannot see.
    pub fn kernel(random: &'a mut Random) -> String {
        let variables = ["n", "m", "u"].map(String::from).to_vec();
        let mut this = Self {
            random,
            variables,
            pointers: Vec::new(),
            helpers: String::new(),
            names: 0,
            loops: 0,
        };
        let (ty, body) = (this.pick(&TYPES), this.expression(2));
        this.helpers = format!(
            "{ty} helper(int n, int m, uint u) {{ if ({}) return {}; return {body}; }}\n",
            this.condition(1),
            this.expression(1)
        );
        this.pointers = ["a", "a", "b", "l"].map(String::from).to_vec();
        let first = this.declaration("get_global_id(0)".into());
        let body = this.statements(3, 4);
        format!(
            "{}{SIGNATURE} {{\nfloat fuel = 0; int t[5] = {{0, 3, 1, 2, 4}}; local int s[8];\n{first}{body}}}\n",
            this.helpers
        )
    }

    fn pick(&mut self, items: &[&'static str]) -> &'static str {
        self.random.pick::<&str>(items)
    }

    fn variable(&mut self) -> String {
        // The newest are the likeliest, so that statements build on each other.
        let back = self
            .random
            .range(0..self.variables.len())
            .min(self.random.range(0..self.variables.len()));
        self.variables[self.variables.len() - 1 - back].clone()
    }

    fn leaf(&mut self) -> String {
        match self.random.range(0..20) {
            0..11 => self.variable(),
            11..15 => {
                self.pick(&["0", "1", "1", "2", "3", "4", "7", "8", "1u", "2u", "-1", "3L"]).into()
            }
            15 if self.random.one_in(3) => self
                .pick(&["255", "256", "31", "32", "INT_MAX", "0x80000000", "UINT_MAX", "65535"])
                .into(),
            _ => {
                let query = self.pick(&[
                    "global_id",
                    "global_id",
                    "local_id",
                    "local_id",
                    "group_id",
                    "local_size",
                    "global_size",
                    "num_groups",
                    "global_offset",
                ]);
                format!(
                    "{}get_{query}({})",
                    self.pick(&["", "(int)"]),
                    self.pick(&["0", "0", "0", "1"])
                )
            }
        }
    }

    fn expression(&mut self, depth: usize) -> String {
        if depth == 0 || self.random.one_in(4) {
            return self.leaf();
        }
        let (a, b, is_in_kernel) =
            (self.expression(depth - 1), self.expression(depth - 1), !self.pointers.is_empty());
        match self.random.range(0..26) {
            0..11 => format!("({a} {} {b})", self.pick(&["+", "+", "+", "-", "-", "*", "*"])),
            11..14 => {
                format!("({a} {} {b})", self.pick(&["/", "%", "%", "&", "|", "^", ">>", "<<"]))
            }
            14..16 => format!(
                "({a} {} {})",
                self.pick(&["/", "%", "&", ">>", "<<"]),
                self.pick(&["1", "2", "3", "4", "33"])
            ),
            16 => format!("({}){a}", self.pick(&TYPES)),
            17 | 18 => {
                let ty = self.pick(&["int", "int", "uint", "long", "uchar"]);
                let name = self.pick(&[
                    "min", "min", "max", "abs_diff", "add_sat", "sub_sat", "hadd", "rhadd",
                ]);
                format!("{name}(({ty}){a}, ({ty}){b})")
            }
            19 => format!(
                "{}((int){a}, (int){b}, (int){})",
                self.pick(&["clamp", "mad24", "select"]),
                self.leaf()
            ),
            20 => format!("({} ? {a} : {b})", self.condition(depth - 1)),
            21 => format!("{}({a})", self.pick(&["-", "~", "!", "abs", "convert_uchar_sat"])),
            22 => format!(
                "(((int2)((int){a}, (int){b}) {} (int2)(1, m)).{})",
                self.pick(&["+", "*", "<", "-"]),
                self.pick(&["x", "y"])
            ),
            23 if is_in_kernel => format!("helper({a}, {b}, u)"),
            24 if is_in_kernel => format!("t[{a} % 5u]"),
            _ if is_in_kernel => format!(
                "(data[0] {} {})",
                self.pick(&["&", "%", "&"]),
                self.pick(&["7", "5u", "m"])
            ),
            _ => a,
        }
    }

    fn comparison(&mut self, left: &str) -> String {
        let operator = self.pick(&["<", "<", "<", "<=", ">", ">=", ">=", "==", "!="]);
        format!("{left} {operator} {}", self.expression(1))
    }

    fn condition(&mut self, depth: usize) -> String {
        match self.random.range(0..if depth == 0 { 5 } else { 9 }) {
            0..4 => {
                let left = self.variable();
                self.comparison(&left)
            }
            4 => {
                let left = self.expression(1);
                self.comparison(&left)
            }
            5..8 => format!(
                "(({}) {} ({}))",
                self.condition(depth - 1),
                self.pick(&["&&", "&&", "||", "||", "&", "|"]),
                self.condition(depth - 1)
            ),
            _ => format!("!({})", self.condition(depth - 1)),
        }
    }

    fn name(&mut self, letter: char) -> String {
        self.names += 1;
        format!("{letter}{}", self.names)
    }

    fn declaration(&mut self, value: String) -> String {
        let name = self.name('v');
        self.variables.push(name.clone());
        format!("{} {name} = {value};\n", self.pick(&TYPES))
    }

    fn access(&mut self, index: &str) -> String {
        let pointer = self.random.pick(&self.pointers).clone();
        let space = if pointer.starts_with('l') { "local" } else { "global" };
        match self.random.range(0..24) {
            0 => format!("vstore2((int2)(1), {index}, {pointer});\n"),
            1 => format!("fuel += vload3({index}, {pointer}).z & 1;\n"),
            2 => format!("atomic_inc({pointer} + ({index}));\n"),
            3 => format!("(({space} char *){pointer})[{index}] = 1;\n"),
            4 => format!(
                "*({space} short *)(({space} char *){pointer} + ({index}) * {}) = 1;\n",
                self.pick(&["2", "m", "4"])
            ),
            5 => format!("s[{index}] = 1;\n"),
            6 => format!("t[{index}] = {};\n", self.pick(&["1", "6", "m"])),
            _ => format!("{pointer}[{index}] = 1;\n"),
        }
    }

    fn block(&mut self, depth: usize) -> String {
        let (variables, pointers) = (self.variables.len(), self.pointers.len());
        let text = self.statements(depth, 3);
        self.variables.truncate(variables);
        self.pointers.truncate(pointers);
        text
    }

    fn statements(&mut self, depth: usize, most: usize) -> String {
        let mut text: String =
            (0..self.random.range(0..most)).map(|_| self.statement(depth)).collect();
        let index = self.expression(1);
        text += &if self.random.one_in(2) { self.access(&index) } else { self.guarded(&index) };
        text
    }

    /// An access under a guard that is right, or nearly.
    fn guarded(&mut self, index: &str) -> String {
        let lower =
            format!("{index} {}", self.pick(&[">= 0", ">= 0", "> 0", "!= 0", ">= -1", "+ 1 > 0"]));
        let upper = format!(
            "{}{index} {} {}",
            self.pick(&["", "", "", "(uint)"]),
            self.pick(&["<", "<", "<="]),
            self.pick(&["n", "m", "u", "5"])
        );
        let guard = if self.random.one_in(4) { upper } else { format!("{lower} && {upper}") };
        let index = format!("{index}{}", self.pick(&["", "", "", " + 1", " - 1", " * m", " / 2"]));
        format!("if ({guard}) {}", self.access(&index))
    }

    fn change(&mut self, variable: &str) -> String {
        match self.random.range(0..8) {
            0..3 => format!("{variable}++"),
            3 => format!("{variable}--"),
            4 => format!("{variable} {} 2", self.pick(&["*=", "/=", ">>=", "+=", "-="])),
            5 => format!("{variable} = {}", self.expression(2)),
            6 if self.random.one_in(2) => format!(
                "{variable} = {}((int){variable}, (int){})",
                self.pick(&["min", "max"]),
                self.leaf()
            ),
            _ => format!("{variable} {} {}", self.pick(&["+=", "+=", "-="]), self.leaf()),
        }
    }

    fn repeat(&mut self, depth: usize) -> String {
        let start = if self.random.one_in(2) { "0".into() } else { self.expression(1) };
        let declaration = self.declaration(start);
        let counter = self.variables[self.variables.len() - 1].clone();
        let (test, change) = (self.comparison(&counter), self.change(&counter));
        self.loops += 1;
        let body = format!("if ((fuel += 1.0f) > 24.0f) break;\n{}", self.block(depth - 1));
        self.loops -= 1;
        declaration
            + &match self.random.range(0..5) {
                0 => format!("do {{\n{body}{change};\n}} while ({test});\n"),
                1 => format!("while ({counter}-- > 0) {{\n{body}}}\n"),
                _ => format!("for (; {test}; {change}) {{\n{body}}}\n"),
            }
    }

    fn statement(&mut self, depth: usize) -> String {
        let variable = self.variable();
        match self.random.range(0..if depth == 0 { 12 } else { 23 }) {
            0..4 => {
                let value = self.expression(2);
                self.declaration(value)
            }
            4 => {
                let declaration = self.declaration("data[1]".into());
                declaration + &self.guarded(&self.variables[self.variables.len() - 1].clone())
            }
            5 | 6 => format!("{};\n", self.change(&variable)),
            7 | 8 => {
                let jump = self.pick(if self.loops > 0 {
                    &["return", "break", "continue"]
                } else {
                    &["return"]
                });
                format!("if ({}) {jump};\n", self.condition(1))
            }
            9 => {
                let (from, name) = (self.pick(&["a", "b", "(n > 2 ? a : b)"]), self.name('p'));
                let text = format!("global int *{name} = {from} + {};\n", self.expression(1));
                self.pointers.extend([name.clone(), name]);
                text
            }
            10 => {
                format!("{} += {};\n", self.pointers[self.pointers.len() - 1].clone(), self.leaf())
            }
            11 if self.random.one_in(2) => "barrier(CLK_LOCAL_MEM_FENCE);\n".into(),
            11 => self.guarded(&variable),
            12..14 => format!("if ({}) {{\n{}}}\n", self.condition(2), self.block(depth - 1)),
            14 | 15 => format!(
                "if ({}) {{\n{}}} else {{\n{}}}\n",
                self.condition(1),
                self.block(depth - 1),
                self.block(depth - 1)
            ),
            16 => {
                let [one, two, other] = [(); 3]
                    .map(|()| format!("{{\n{}}} {}", self.block(0), self.pick(&["break;", ""])));
                format!(
                    "switch ({variable}) {{\ncase 1: {one}\ndefault: {other}\ncase 2: {two}\n}}\n"
                )
            }
            // A loop that some launches never enter, whose result then decides a jump.
            17 | 18 => {
                let (entry, other, known) =
                    (self.condition(0), self.variable(), self.variables.len());
                let start = self.declaration(other.clone());
                let own = self.variables[known].clone();
                let change = self.change(&own);
                self.variables.truncate(known);
                format!(
                    "if ({entry}) {{\n{start}for (int r = 0; r < n % 8; r++) {change};\nif ({own} {} {other}) return;\n}}\n",
                    self.pick(&["<=", "<", ">", "=="])
                )
            }
            _ => self.repeat(depth),
        }
    }
}

/// A launch of such a kernel, with `{0}`, `{1}` and `{2}` for the lengths of `a`, `b` and `l`.
pub fn launch(random: &mut Random) -> String {
    let scalar = |random: &mut Random| match random.range(0..16) {
        0 => *random.pick(&[i32::MAX, i32::MIN, i32::MAX - 1, 255, 256, 1 << 23, 65536]),
        1 => -(random.range(1..4) as i32),
        _ => random.range(0..10) as i32,
    };
    let [n, m, u, first] = [(); 4].map(|()| scalar(random));
    let (mut global, mut local, mut offset) = (Vec::new(), Vec::new(), Vec::new());
    for most in [5, 3].into_iter().take(if random.one_in(4) { 2 } else { 1 }) {
        let size = random.range(1..most);
        local.push(size.to_string());
        global.push((size * random.range(1..most - 1)).to_string());
        offset.push(
            if random.one_in(30) { i32::MAX as usize - 2 } else { random.range(0..4) }.to_string(),
        );
    }
    let local = if random.one_in(4) { String::new() } else { format!("/{}", local.join("x")) };
    let offset = if random.one_in(3) { format!("+{}", offset.join("x")) } else { String::new() };
    format!(
        "{}{local}{offset} : [{{0}}] [{{1}}] [{{2}}] [2]={first} {n} {m} {}",
        global.join("x"),
        u as u32
    )
}
