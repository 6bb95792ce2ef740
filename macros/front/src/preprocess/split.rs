//! Cuts expanded tokens into the declarations at file scope, so that an error in one spares the others.

use super::expand::Sink;
use crate::lex::item::{Branch, Item};
use crate::lex::keywords::Word;
use crate::lex::token::{Kind, Token};

/// How many braces are open.
#[derive(Clone, Copy, Default)]
pub struct Depth {
    /// In a function's body.
    body: usize,
    /// In a struct, union, enum or initialiser.
    declaration: usize,
}

/// By default it keeps only what signatures need: the headers of kernels, and types.
#[derive(Default)]
pub struct Splitter {
    pub depth: Depth,
    /// The undecided branch that the tokens now arriving stand in.
    pub branch: Option<Branch>,
    /// How many times the keyword `kernel` has come.
    pub kernels_seen: usize,
    keeps_all: bool,
    items: Vec<Item>,
    current: Vec<Token>,
    /// The branch of each of `current`, and that of its keyword.
    branches: Vec<Option<Branch>>,
    home: Option<Branch>,
    is_kernel: bool,
    declares_type: bool,
}

impl Splitter {
    pub fn split(tokens: &[Token], keeps_all: bool) -> Vec<Item> {
        let mut splitter = Self { keeps_all, ..Self::default() };
        tokens.iter().for_each(|&token| splitter.accept(token));
        splitter.finish()
    }

    pub fn finish(mut self) -> Vec<Item> {
        self.end_item(self.is_kernel);
        self.items
    }

    fn end_item(&mut self, has_body: bool) {
        let mut tokens = std::mem::take(&mut self.current);
        if self.is_kernel
            || self.declares_type
            || (self.keeps_all && (has_body || !tokens.is_empty()))
        {
            for (token, &branch) in tokens.iter_mut().zip(&self.branches) {
                let other = branch.or(self.home).filter(|_| branch != self.home);
                token.undecided = other.map(|branch| branch.condition).or(token.undecided);
            }
            let body = has_body.then(Vec::new);
            self.items.push(Item { tokens, body, is_kernel: self.is_kernel, branch: self.home });
        }
        self.branches.clear();
        (self.is_kernel, self.declares_type) = (false, false);
    }

    fn add_to_body(&mut self, token: Token) {
        self.depth.body =
            self.depth.body + usize::from(token.is(b'{')) - usize::from(token.is(b'}'));
        if self.keeps_all
            && let Some(Item { body: Some(body), .. }) = self.items.last_mut()
        {
            body.push(token);
        }
    }

    /// Whether a brace here would open the members of a struct, union or enum, or an initialiser.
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
                Kind::Word(Word::Struct | Word::Union | Word::Enum) | Kind::Punct(b'=') => {
                    return true;
                }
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
            // This keyword cannot occur in a body, so it also resets a brace count that undecided
            // conditions have made wrong.
            Kind::Word(Word::Kernel | Word::KernelExec) => {
                if self.is_kernel && self.current.last().is_some_and(|last| last.is(b')')) {
                    self.end_item(true);
                }
                (self.depth, self.is_kernel) = (Depth::default(), true);
                (self.home, self.kernels_seen) = (self.branch, self.kernels_seen + 1);
            }
            _ if self.depth.body > 0 => return self.add_to_body(token),
            Kind::Punct(b'{') if self.depth.declaration > 0 || self.expects_members() => {
                self.depth.declaration += 1
            }
            Kind::Punct(b'{') => {
                self.end_item(true);
                return self.add_to_body(token);
            }
            Kind::Punct(b'}') if self.depth.declaration > 0 => self.depth.declaration -= 1,
            Kind::Punct(b';' | b'}') if self.depth.declaration == 0 => return self.end_item(false),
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
        self.depth.body > 0
    }
}
