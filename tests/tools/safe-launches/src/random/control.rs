//! Random blocks, branches, loops and jumps.

use super::writer::{Feature, Position, Writer};

impl Writer {
    /// The last one lets the newest variable show in the result.
    pub fn statements(&mut self, depth: usize, most: usize) -> String {
        let count = self.random.range(1..most + 1);
        let text: String = (0..count).map(|_| self.statement(depth)).collect();
        format!("{text}hash = hash * 33 + {};\n", self.variable())
    }

    fn block(&mut self, depth: usize, position: Position) -> String {
        let outer = (self.scope.clone(), std::mem::replace(&mut self.position, position));
        let text = self.statements(depth, 2);
        (self.scope, self.position) = outer;
        format!("{{\n{text}}}\n")
    }

    fn statement(&mut self, depth: usize) -> String {
        let apart = Position { is_divergent: true, ..self.position };
        match self.random.range(0..if depth == 0 { 10 } else { 22 }) {
            0 => self.jump(),
            1..10 => self.simple_statement(),
            10 | 11 => format!("if ({}) {}", self.condition(1), self.block(depth - 1, apart)),
            12 => {
                let test = self.condition(1);
                format!("if ({test}) {}else {}", self.block(depth - 1, apart), self.block(0, apart))
            }
            13 => format!(
                "if ({}) {}",
                self.uniform_condition(),
                self.block(depth - 1, self.position)
            ),
            14 => {
                let subject = self.variable();
                let [one, other, two] = [(); 3]
                    .map(|()| self.block(0, apart) + self.pick(&["break;\n", "break;\n", ""]));
                format!("switch ({subject} & 3) {{\ncase 1: {one}default: {other}case 2: {two}}}\n")
            }
            15 | 16 if self.has(Feature::OpenLoops) => self.open_loop(depth - 1),
            17 => self.own_loop(depth - 1),
            18 if self.may_meet() => self.parting_branch(),
            19 if self.may_meet() => self.parting_switch(),
            _ => self.uniform_loop(depth - 1),
        }
    }

    fn jump(&mut self) -> String {
        let Position { is_divergent, is_in_loop, is_in_group_loop } = self.position;
        let jump = if is_in_loop { self.pick(&["break", "continue", "return"]) } else { "return" };
        let test = match is_in_group_loop {
            true if is_divergent => return self.store(),
            true => self.uniform_condition(),
            false if self.random.one_in(2) => "i >= n".into(),
            false => self.condition(1),
        };
        self.has_parted |= !is_in_group_loop && jump == "return";
        // What follows this guard needs no other.
        let after = if test == "i >= n" { "own[i] += hash;\n" } else { "" };
        format!("if ({test}) {jump};\n{after}")
    }

    /// A barrier, after which only some work-items make the `jump`.
    fn parting(&mut self, jump: &str) -> String {
        let (barrier, test) = (self.barrier(), self.condition(1));
        let (store, is_last) = (self.store(), self.random.one_in(3));
        let tail: String =
            if is_last { format!("{{\n{store}}}\n") } else { format!("{jump};\n{store}") };
        self.has_parted |= jump == "return";
        format!("{{\n{barrier}if ({test}) {tail}}}\n")
    }

    fn parting_branch(&mut self) -> String {
        if self.position.is_in_group_loop || self.random.one_in(2) {
            let (round, skipped) = (self.name("r"), self.random.range(0..4));
            let (body, after) = (self.parting("continue"), self.store());
            return format!(
                "for (int {round} = 0; {round} < m + 1; {round}++) {{\nif ({round} != {skipped}) {body}{after}}}\n"
            );
        }
        format!("if ({}) {}", self.uniform_condition(), self.parting("return"))
    }

    fn parting_switch(&mut self) -> String {
        let (subject, first, second) = (self.uniform(), self.parting("break"), self.store());
        let end: &str = self.pick(&["break;\n", ""]);
        format!("switch ({subject} & 1) {{\ncase 1: {first}{end}default: {{\n{second}}}\n}}\n")
    }

    /// Statements in which all work-items of a group take the same way.
    pub fn without_guards(&mut self) -> String {
        let mut text = String::new();
        for _ in 0..self.random.range(1..4) {
            let (round, limit) = (self.name("r"), self.pick(&["m", "m + 3", "3", "n / 4"]));
            let step: &str = self.pick(&["hash = hash * 31 + @", "out[i] += @", "hash += data[@]"]);
            let repeated =
                format!("for (int @ = 0; @ < {limit}; @++) {step};\n").replace('@', &round);
            if self.random.one_in(2) {
                text += &format!("if ({}) ", self.uniform_condition());
            }
            text += &(repeated + self.pick(&["", "out[i] ^= hash;\n"]));
        }
        text + "out[i] += hash;\n"
    }

    /// The body of a loop that work-items may leave at different times.
    fn divergent_body(&mut self, depth: usize) -> String {
        self.block(depth, Position { is_divergent: true, is_in_loop: true, ..self.position })
    }

    /// All work-items make the same number of rounds, which some drivers make use of.
    fn uniform_loop(&mut self, depth: usize) -> String {
        let (round, limit) = (self.name("r"), self.pick(&["m", "m", "m + 3", "3", "n / 4"]));
        let body = if self.may_meet() {
            self.scope.uniforms.push(round.clone());
            let position = Position { is_in_loop: true, is_in_group_loop: true, ..self.position };
            let body = self.block(depth, position);
            self.scope.uniforms.pop();
            body
        } else {
            self.counted_body(&round, depth)
        };
        format!("for (int {round} = 0; {round} < {limit}; {round}++) {body}")
    }

    /// The body gets a copy of the counter, so that the loop still ends.
    fn counted_body(&mut self, counter: &str, depth: usize) -> String {
        let (copy, body) = (self.declaration(counter), self.divergent_body(depth));
        self.scope.variables.pop();
        format!("{{\n{copy}{body}}}\n")
    }

    /// Its bounds differ among the work-items, and keep its counter below `n`.
    fn own_loop(&mut self, depth: usize) -> String {
        let (at, first) = (self.name("at"), self.index(1, "n"));
        let header = match self.random.range(0..3) {
            0 => format!("int {at} = i; {at} < n; {at} += 8"),
            1 => format!("int {at} = min(i, n - 1); {at} >= 0; {at} -= 5"),
            _ => format!("uint {at} = {first}; {at} < n; {at} += 4"),
        };
        let access = self.pick(&["marks[@] = -1;", "hash += data[@];", "atomic_inc(sums + @);"]);
        format!(
            "for ({header}) {{\n{}\n{}}}\n",
            access.replace('@', &at),
            self.counted_body(&at, depth)
        )
    }

    /// It ends soon, in a way that a proof cannot see.
    fn open_loop(&mut self, depth: usize) -> String {
        let start = self.integer(1);
        let declaration = self.declaration(&start);
        let counter = self.scope.variables[self.scope.variables.len() - 1].clone();
        let (test, change) = (self.comparison(&counter), self.change(&counter));
        let body = format!("if ((fuel += 1.0f) > 12.0f) break;\n{}", self.divergent_body(depth));
        match self.random.range(0..4) {
            0 => format!("{declaration}do {{\n{body}{change};\n}} while ({test});\n"),
            1 => format!("{declaration}while ({counter}-- > 0) {{\n{body}}}\n"),
            _ => format!("{declaration}for (; {test}; {change}) {{\n{body}}}\n"),
        }
    }
}
