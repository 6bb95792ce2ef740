//! Cuts expanded tokens into the declarations at file scope, dropping function bodies.

use super::definitions::Branch;
use super::expand::Sink;
use super::token::{Kind, Place, Token};
use super::words::Word;

/// The effect of `#pragma pack`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Packing {
    pub most_alignment: Option<u64>,
    pub doubt: Option<Place>,
}

/// A declaration of a kernel or a type.
pub struct Statement {
    pub tokens: Vec<Token>,
    pub is_kernel: bool,
    pub has_body: bool,
    pub packing: Packing,
}

/// A statement, and the undecided branch that holds its keyword. Its tokens carry no doubt for that
/// branch, only for others.
pub type Placed = (Statement, Option<Branch>);

/// How many braces are open.
#[derive(Clone, Copy, Default)]
pub struct Depth {
    /// In a function's body or an initialiser.
    skipped: usize,
    /// In a struct, union or enum.
    kept: usize,
}

#[derive(Default)]
pub struct Splitter {
    pub depth: Depth,
    /// The undecided branch that the tokens now arriving stand in.
    pub branch: Option<Branch>,
    /// How many times the keyword `kernel` has come.
    pub kernels_seen: usize,
    pub packing: Packing,
    statements: Vec<Placed>,
    current: Vec<Token>,
    /// The branch of each of `current`, and that of its keyword.
    branches: Vec<Option<Branch>>,
    home: Option<Branch>,
    is_kernel: bool,
    declares_type: bool,
}

impl Splitter {
    pub fn finish(mut self) -> Vec<Placed> {
        self.end_statement(true);
        self.statements
    }

    fn end_statement(&mut self, has_body: bool) {
        if self.is_kernel || self.declares_type {
            let mut tokens = std::mem::take(&mut self.current);
            for (token, &branch) in tokens.iter_mut().zip(&self.branches) {
                let other = branch.or(self.home).filter(|_| branch != self.home);
                token.doubt = other.map(|branch| branch.condition).or(token.doubt);
            }
            let (is_kernel, packing) = (self.is_kernel, self.packing);
            self.statements.push((Statement { tokens, is_kernel, has_body, packing }, self.home));
        }
        self.current.clear();
        self.branches.clear();
        (self.is_kernel, self.declares_type) = (false, false);
    }

    /// Whether a brace here would open the members of a struct, union or enum.
    fn expects_members(&self) -> bool {
        let (mut parentheses, mut names) = (0usize, 0);
        let mut after_group = false;
        for token in self.current.iter().rev() {
            match token.kind {
                Kind::Punct(b'}') => return false,
                Kind::Punct(b')') => parentheses += 1,
                Kind::Punct(b'(') if parentheses > 0 => {
                    (parentheses, after_group) = (parentheses - 1, true)
                }
                _ if parentheses > 0 => {}
                Kind::Word(Word::Attribute) => after_group = false,
                Kind::Word(Word::Struct | Word::Union | Word::Enum) => return true,
                Kind::Word(_) if names == 0 && !after_group => names += 1,
                _ => return false,
            }
        }
        false
    }
}

impl Sink for Splitter {
    fn accept(&mut self, token: Token) {
        match token.kind {
            // No body can hold this keyword, so it also puts right a count of braces that
            // undecided conditions have upset.
            Kind::Word(Word::Kernel | Word::KernelExec) => {
                if self.is_kernel && self.current.last().is_some_and(|last| last.is(b')')) {
                    self.end_statement(true);
                }
                (self.depth, self.is_kernel) = (Depth::default(), true);
                (self.home, self.kernels_seen) = (self.branch, self.kernels_seen + 1);
            }
            Kind::Punct(b'{') if self.depth.skipped > 0 => return self.depth.skipped += 1,
            Kind::Punct(b'}') if self.depth.skipped > 0 => return self.depth.skipped -= 1,
            _ if self.depth.skipped > 0 => return,
            Kind::Punct(b'{') if self.depth.kept > 0 || self.expects_members() => {
                self.depth.kept += 1
            }
            Kind::Punct(b'{') => {
                self.depth.skipped = 1;
                return self.end_statement(true);
            }
            Kind::Punct(b'}') if self.depth.kept > 0 => self.depth.kept -= 1,
            Kind::Punct(b';' | b'}') if self.depth.kept == 0 => return self.end_statement(false),
            Kind::Word(Word::Typedef | Word::Struct | Word::Union | Word::Enum) => {
                if !self.is_kernel && !self.declares_type {
                    self.home = self.branch;
                }
                self.declares_type = true;
            }
            _ => {}
        }
        self.branches.push(self.branch);
        self.current.push(token);
    }

    fn is_skipping(&self) -> bool {
        self.depth.skipped > 0
    }
}
