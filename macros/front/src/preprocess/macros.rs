//! The macros that are defined, and which of them depend on the driver.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::error::{Error, Result, Span};
use crate::lex::item::Branch;
use crate::lex::keywords::Word;
use crate::lex::token::{Kind, Symbol, Symbols, Token, group_end};

pub struct Macro {
    /// The position of each parameter. `None` for an object-like macro.
    pub parameters: Option<HashMap<Symbol, usize>>,
    pub variadic: bool,
    pub body: Vec<Token>,
    weight: Weight,
}

/// How much a definition could matter to a signature.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Weight {
    Nothing,
    Layout,
    Anything,
    Kernel,
}

impl Macro {
    /// Reads what follows the name in a `#define`.
    pub fn parse(tokens: &[Token], symbols: &mut Symbols) -> Result<Self> {
        let (mut parameters, mut variadic, mut body) = (None, false, tokens);
        if let Some(open) = tokens.first().filter(|open| open.is(b'(') && !open.follows_space) {
            let malformed = || Error::new(open.span, "this macro's parameters are malformed");
            let end = group_end(tokens, 0).ok_or_else(malformed)?;
            let mut names = HashMap::new();
            for parameter in tokens[1..end - 1].split(|token| token.is(b',')).filter(|_| end > 2) {
                let is_ellipsis = |token: &Token| matches!(token.kind, Kind::Triple(b'.', ..));
                let name;
                (name, variadic) = match parameter {
                    _ if variadic => return Err(malformed()),
                    [name] if name.is_word() => (name.symbol, false),
                    [dots] if is_ellipsis(dots) => (symbols.intern("__VA_ARGS__").0, true),
                    [name, dots] if name.is_word() && is_ellipsis(dots) => (name.symbol, true),
                    _ => return Err(malformed()),
                };
                if names.insert(name, names.len()).is_some() {
                    return Err(malformed());
                }
            }
            (parameters, body) = (Some(names), &tokens[end..]);
        }
        Ok(Self { parameters, variadic, body: body.to_vec(), weight: weigh(body, symbols) })
    }
}

fn weigh(body: &[Token], symbols: &Symbols) -> Weight {
    if body.iter().any(|token| matches!(token.kind, Kind::Word(Word::Kernel | Word::KernelExec))) {
        return Weight::Kernel;
    }
    let mut at = 0;
    while at < body.len() {
        at = match body[at].kind {
            Kind::Word(Word::Inert) => at + 1,
            Kind::Word(Word::Attribute) => group_end(body, at + 1).unwrap_or(body.len()),
            _ => return Weight::Anything,
        };
    }
    let shapes =
        |token| matches!(symbols.word(Some(token)).trim_matches('_'), "aligned" | "packed");
    if body.iter().any(shapes) { Weight::Layout } else { Weight::Nothing }
}

#[derive(Clone)]
struct Entry {
    /// `None` after `#undef`.
    latest: Option<Rc<Macro>>,
    /// Of the macros that may be in force, the one most likely to show up in a signature.
    weightiest: Option<Rc<Macro>>,
    branch: Option<Branch>,
}

/// What is known of a name that the source has defined or undefined.
pub struct Status<'a> {
    pub definition: Option<&'a Rc<Macro>>,
    pub undecided: Option<Span>,
}

#[derive(Clone, Default)]
pub struct Macros {
    /// By symbol, because every identifier is looked up.
    entries: Vec<Option<Entry>>,
    closed_branches: HashSet<usize>,
    /// Whether some macro opens or closes a brace, so that function bodies must be expanded too.
    pub hide_braces: bool,
}

impl Macros {
    /// From here on, what `branch` defined may or may not be in force.
    pub fn close_branch(&mut self, branch: Branch) {
        self.closed_branches.insert(branch.number);
    }

    pub fn set(&mut self, name: Symbol, definition: Option<Macro>, branch: Option<Branch>) {
        if let Some(Macro { body, .. }) = &definition {
            let count = |brace| body.iter().filter(|token| token.is(brace)).count();
            self.hide_braces |= count(b'{') != count(b'}');
        }
        let index = name.0 as usize;
        if index >= self.entries.len() {
            self.entries.resize_with(index + 1, || None);
        }
        let latest = definition.map(Rc::new);
        let earlier = branch.and(self.entries[index].take()).and_then(|entry| entry.weightiest);
        let weight = |definition: &Option<Rc<Macro>>| definition.as_ref().map(|known| known.weight);
        let weightiest = if weight(&earlier) >= weight(&latest) { earlier } else { latest.clone() };
        self.entries[index] = Some(Entry { latest, weightiest, branch });
    }

    /// A measure of what a clone costs.
    pub fn size(&self) -> usize {
        self.entries.len()
    }

    pub fn status(&self, name: Symbol) -> Option<Status<'_>> {
        let entry = self.entries.get(name.0 as usize)?.as_ref()?;
        Some(match entry.branch {
            Some(branch) if self.closed_branches.contains(&branch.number) => {
                Status { definition: entry.weightiest.as_ref(), undecided: Some(branch.condition) }
            }
            _ => Status { definition: entry.latest.as_ref(), undecided: None },
        })
    }
}
