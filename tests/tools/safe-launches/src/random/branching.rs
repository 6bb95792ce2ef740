//! Kernels of nested branches whose values do not depend on the work-item, except through the way that it
//! took. A vectoriser must then notice each place where ways join.
//!
//! Each kernel repeats only a few of the patterns, so that those meet in many ways.

use harness::Random;

use super::kernel::PARAMETERS;
use super::patterns::{ARGUMENTS, EXCHANGE, RESULT, START, STATEMENTS, TESTS};

struct Writer {
    random: Random,
    tests: Vec<&'static str>,
    statements: Vec<&'static str>,
    has_loops: bool,
    variables: Vec<String>,
    /// The jumps that may stand here.
    jumps: Vec<String>,
    /// A statement that calls the helper, once there is one.
    call: Option<String>,
}

impl Writer {
    fn fill(&mut self, pattern: &str) -> String {
        let variable: &str = self.random.pick::<String>(&self.variables);
        pattern
            .replace('@', variable)
            .replace("(?)", &format!("({})", self.random.pick(&self.tests)))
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
        let meeting: String = if self.random.one_in(4) {
            self.fill(EXCHANGE)
        } else {
            "barrier(CLK_LOCAL_MEM_FENCE);".into()
        };
        format!("{frame}{{\n{before}\n{meeting}\n{after}\n}}\n")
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
            8..11 if self.has_loops => self.repeat(depth - 1),
            11 => self.switch(depth - 1),
            12 | 13 if self.call.is_some() => self.call.clone().unwrap_or_default(),
            _ => {
                let pattern: &str = self.random.pick::<&str>(&self.statements);
                self.fill(pattern)
            }
        }
    }
}

/// The text of a kernel with this name, and of its helper.
pub fn kernel(name: &str, mut random: Random) -> String {
    let mut writer = Writer {
        tests: (0..random.range(2..9)).map(|_| *random.pick(TESTS)).collect(),
        statements: (0..random.range(3..14)).map(|_| *random.pick(STATEMENTS)).collect(),
        has_loops: !random.one_in(3),
        variables: vec!["a".into(), "b".into()],
        jumps: Vec::new(),
        call: None,
        random,
    };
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
