//! The macros that are defined, and how sure the scanner is of each.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::fault::{Fault, Result};
use super::token::{Kind, Place, Symbol, Symbols, Token, group_end};
use super::words::Word;

pub struct Definition {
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

impl Definition {
    /// Reads what follows the name in a `#define`.
    pub fn parse(tokens: &[Token], symbols: &mut Symbols) -> Result<Self> {
        let (mut parameters, mut variadic, mut body) = (None, false, tokens);
        if let Some(open) = tokens.first().filter(|open| open.is(b'(') && !open.follows_space) {
            let malformed = || Fault::new(open.place, "this macro's parameters are malformed");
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

    /// Whether C99 says what the body means.
    pub fn is_standard(&self, symbols: &Symbols) -> bool {
        let is_paste =
            |token: Option<&Token>| token.is_none_or(|token| token.kind == Kind::Pair(b'#', b'#'));
        self.body.iter().enumerate().all(|(index, token)| {
            let next = self.body.get(index + 1);
            match (token.kind, &self.parameters) {
                (Kind::Pair(b'#', _), _) => index > 0 && !is_paste(next),
                (Kind::Punct(b'#'), Some(parameters)) => {
                    next.is_some_and(|next| next.is_word() && parameters.contains_key(&next.symbol))
                }
                _ => symbols.word(Some(token)) != "__VA_OPT__",
            }
        })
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

/// A branch of a conditional that only the driver can decide.
#[derive(Clone, Copy, PartialEq)]
pub struct Branch {
    /// Counts every branch of the text, decided or not.
    pub number: usize,
    pub condition: Place,
}

#[derive(Clone)]
struct Entry {
    /// `None` after `#undef`.
    latest: Option<Rc<Definition>>,
    /// Of the definitions that may be in force, the one most likely to show up in a signature.
    weightiest: Option<Rc<Definition>>,
    branch: Option<Branch>,
}

/// What is known of a name that the source has defined or undefined.
pub struct Status<'a> {
    pub definition: Option<&'a Rc<Definition>>,
    pub doubt: Option<Place>,
}

#[derive(Clone, Default)]
pub struct Definitions {
    /// By symbol, because every identifier is looked up.
    entries: Vec<Option<Entry>>,
    closed_branches: HashSet<usize>,
    /// Whether some macro opens or closes a brace, so that function bodies must be expanded too.
    pub hide_braces: bool,
}

impl Definitions {
    /// From here on, what `branch` defined may or may not be in force.
    pub fn close_branch(&mut self, branch: Branch) {
        self.closed_branches.insert(branch.number);
    }

    pub fn set(&mut self, name: Symbol, definition: Option<Definition>, branch: Option<Branch>) {
        if let Some(Definition { body, .. }) = &definition {
            let count = |brace| body.iter().filter(|token| token.is(brace)).count();
            self.hide_braces |= count(b'{') != count(b'}');
        }
        let index = name.0 as usize;
        if index >= self.entries.len() {
            self.entries.resize_with(index + 1, || None);
        }
        let latest = definition.map(Rc::new);
        let earlier = branch.and(self.entries[index].take()).and_then(|entry| entry.weightiest);
        let weight =
            |definition: &Option<Rc<Definition>>| definition.as_ref().map(|known| known.weight);
        let weightiest = if weight(&earlier) >= weight(&latest) { earlier } else { latest.clone() };
        self.entries[index] = Some(Entry { latest, weightiest, branch });
    }

    /// A measure of what a clone costs.
    pub fn size(&self) -> usize {
        self.entries.len()
    }

    pub fn is_function_like(&self, name: Symbol) -> bool {
        self.status(name)
            .and_then(|status| status.definition)
            .is_some_and(|known| known.parameters.is_some())
    }

    pub fn status(&self, name: Symbol) -> Option<Status<'_>> {
        let entry = self.entries.get(name.0 as usize)?.as_ref()?;
        Some(match entry.branch {
            Some(branch) if self.closed_branches.contains(&branch.number) => {
                Status { definition: entry.weightiest.as_ref(), doubt: Some(branch.condition) }
            }
            _ => Status { definition: entry.latest.as_ref(), doubt: None },
        })
    }
}
