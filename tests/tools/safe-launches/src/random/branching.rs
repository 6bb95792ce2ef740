//! Kernels of nested branches whose values do not depend on the work-item, except through the way that it
//! took. A vectoriser must then notice each place where ways join.

use harness::Random;

use super::kernel::PARAMETERS;

const TESTS: [&str; 14] = [
    "i < 3",
    "i < n",
    "i >= edge",
    "get_global_id(0) >= wide",
    "i & 1",
    "i > 2 && i < n",
    "data[i % n] > 4",
    "data[i % n] > 4 && m > 1",
    "i < m || edge > 1",
    "m > 2 || data[i % n] < 3",
    "n > 12",
    "m > 1",
    "edge > m",
    "data[1] > 4",
];

/// `@` stands for a variable, and `(?)` for a test.
const STATEMENTS: [&str; 32] = [
    "@--;",
    "@ = m;",
    "@ += 3;",
    "@ = data[data[m]];",
    "hash = hash * 33 + @;",
    "hash += data[data[2]];",
    "marks[data[0]] = -1;",
    "marks[data[data[i % n]]] = -1;",
    "if (n > 12) marks[1] = -1;",
    "if (i < n) marks[n - 1 - i] = -1;",
    "if (i < n) own[i] = own[i] * 3 + @;",
    "if (i > 0 && i <= n) out[i] += data[i - 1];",
    "from = data + 1;",
    "out[i] = out[i] * 5 + from[data[3] & 3];",
    "to = (global int *)sums;",
    "if (i < n) to[i] = -1;",
    "to[data[i % n]] = -1;",
    "list[@ & 3] = m + 5;",
    "list[i & 3] += edge;",
    "hash += list[data[2] & 3];",
    "@ = list[1];",
    "lanes = (int4)(@, m, 2, edge);",
    "lanes.yw += lanes.zx;",
    "hash += lanes.y ^ lanes.w;",
    "real = real * 0.5f + reals[m];",
    "real = (?) ? 2.5f : (float)(@ & 7);",
    "hash += real > 3;",
    "pair.first = @; other = pair;",
    "pair = (?) ? other : pair; pair.second++;",
    "tile[get_local_id(0)] = @; hash += tile[get_local_id(0)];",
    "@ = (?) ? @ + 1 : edge;",
    "@ = (?) ? data[data[1]] + data[data[4]] : data[data[2]] - data[data[data[5]]];",
];

const ARGUMENTS: &str = "out, own, marks, sums, data, reals, tile, n, m, edge, wide";
const START: &str = "const int i = get_global_id(1) * get_global_size(0) + get_global_id(0);\n\
    uint hash = 1; long a = edge; int b = 0; global const int *from = data; global int *to = marks;\n\
    int list[4] = {1, 2, m, 4}; int4 lanes = 3; float real = 1; struct { long first; int second; } pair = {1, 2}, other = pair;\n";
const RESULT: &str = "hash * 33 + a * 7 + b + *from + list[m & 3] + lanes.x + (real > 2) + pair.second + other.first";

struct Writer {
    random: Random,
    variables: Vec<String>,
    /// The jumps that may stand here.
    jumps: Vec<String>,
    /// A statement that calls the helper, once there is one.
    call: Option<String>,
}

impl Writer {
    fn fill(&mut self, pattern: &str) -> String {
        let variable: &str = self.random.pick::<String>(&self.variables);
        pattern.replace('@', variable).replace("(?)", &format!("({})", self.random.pick(&TESTS)))
    }

    fn block(&mut self, depth: usize) -> String {
        let mut text: String =
            (0..self.random.range(1..4)).map(|_| self.statement(depth) + "\n").collect();
        if !self.jumps.is_empty() && self.random.one_in(6) {
            text += &format!("{}\n", self.random.pick(&self.jumps));
        }
        text
    }

    /// Writes `inside` where these jumps are possible too.
    fn with_jumps(&mut self, jumps: &[&str], inside: impl FnOnce(&mut Self) -> String) -> String {
        let outer: usize = self.jumps.len();
        self.jumps.extend(jumps.iter().map(|it| it.to_string()));
        let text: String = inside(self);
        self.jumps.truncate(outer);
        text
    }

    fn repeat(&mut self, depth: usize) -> String {
        let (round, value) = (format!("r{depth}"), format!("v{depth}"));
        let ty: &str = self.random.pick::<&str>(&["long", "int", "uint", "short"]);
        let limit: &str = self.random.pick::<&str>(&["m", "m", "3", "(i & 3)"]);
        self.variables.push(value.clone());
        let body: String = self.with_jumps(&["break;", "continue;"], |this| this.block(depth));
        self.variables.pop();
        format!(
            "for (int {round} = 0; {round} < {limit}; {round}++) {{\n{ty} {value} = {round};\n\
             {body}hash = hash * 33 + {value};\n}}"
        )
    }

    fn switch(&mut self, depth: usize) -> String {
        let subject: &str = self.random.pick::<&str>(&["i & 3", "i % 5", "data[i % n] & 7", "m"]);
        let labels: &[&str] = &["case 0", "case 1", "default", "case 3"][..self.random.range(2..5)];
        let arms = labels.iter().map(|label| {
            let body: String = self.with_jumps(&["break;"], |this| this.block(depth));
            format!(
                "{label}: {{\n{body}{}}}\n",
                if self.random.one_in(4) { "" } else { "break;\n" }
            )
        });
        format!("switch ({subject}) {{\n{}}}", arms.collect::<String>())
    }

    /// Its statements are short, so that many values are still uniform at the barrier.
    fn around_barrier(&mut self) -> String {
        let [before, after] = [2, 1].map(|depth| self.statement(depth));
        let frames = ["", "", "if (m > 1) ", "for (int round = 0; round < m; round++) "];
        let frame: &str = self.random.pick::<&str>(&frames);
        format!("{frame}{{\n{before}\nbarrier(CLK_LOCAL_MEM_FENCE);\n{after}\n}}\n")
    }

    fn statement(&mut self, depth: usize) -> String {
        match self.random.range(0..if depth > 0 { 24 } else { 1 }) {
            1..3 => format!("{}{}}}", self.fill("if (?) {\n"), self.block(depth - 1)),
            3..8 => {
                // A compiler moves what both arms end with to their join.
                let end: &str = self.random.pick::<&str>(&["", "hash = hash * 33 + @;\n"]);
                let (test, end) = (self.fill("if (?) {\n"), self.fill(end));
                let [chosen, other] = [(); 2].map(|()| self.block(depth - 1));
                format!("{test}{chosen}{end}}}\nelse {{\n{other}{end}}}")
            }
            8..11 => self.repeat(depth - 1),
            11 => self.switch(depth - 1),
            12 | 13 if self.call.is_some() => self.call.clone().unwrap_or_default(),
            _ => {
                let pattern: &str = self.random.pick::<&str>(&STATEMENTS);
                self.fill(pattern)
            }
        }
    }
}

/// The text of a kernel with this name, and of its helper.
pub fn kernel(name: &str, random: Random) -> String {
    let variables: Vec<String> = vec!["a".into(), "b".into()];
    let mut writer = Writer { random, variables, jumps: Vec::new(), call: None };
    let mut text = String::new();
    if writer.random.one_in(3) {
        let leave: String = format!("return {RESULT};");
        let body: String = writer.with_jumps(&[&leave], |this| this.block(2));
        text += &format!("uint help_{name}({PARAMETERS}) {{\n{START}{body}{leave}\n}}\n");
        writer.call = Some(format!("hash += help_{name}({ARGUMENTS});"));
    }
    let end: String = format!("out[i] += {RESULT};");
    let has_barriers: bool = writer.random.one_in(3);
    writer.jumps.extend((!has_barriers).then(|| format!("{end} return;")));
    text += &format!("kernel void {name}({PARAMETERS}) {{\n{START}");
    for _ in 0..3 {
        text += &if has_barriers { writer.around_barrier() } else { writer.statement(3) + "\n" };
    }
    format!("{text}{end}\n}}\n")
}
