//! Finds each kernel's signature, or explains why it has none.

use std::collections::{HashMap, HashSet};

use super::model::{Gate, Kernel};
use super::parameters::Signatures;
use crate::diagnostic::{Diagnostic, Help};
use crate::error::{Error, ErrorKind, Result, Span};
use crate::lex::item::{Branch, Item};
use crate::lex::keywords::Word;
use crate::lex::token::{Kind, Symbol, Symbols, Token};
use crate::parse::FileScope;
use crate::preprocess::files::Files;
use crate::preprocess::wrapper::stringifier_around;
use crate::request::Request;

/// A kernel's header, in the source or declared by hand.
struct Header {
    name: Option<Symbol>,
    /// Where the item starts, which is where its comment ends.
    start: Span,
    /// An index into the unit's functions.
    function: Result<usize>,
    branch: Option<Branch>,
}

/// The kernels that have signatures, and a diagnostic for each of the others.
pub struct Found {
    pub kernels: Vec<Kernel>,
    pub signatures: Signatures,
    pub refusals: Vec<Diagnostic>,
}

/// The name before the first parenthesis after `kernel`, for a header that does not parse.
fn apparent_name(tokens: &[Token]) -> Option<Symbol> {
    let keyword = tokens
        .iter()
        .position(|token| matches!(token.kind, Kind::Word(Word::Kernel | Word::KernelExec)))?;
    let mut depth = 0;
    tokens[keyword..].windows(2).find_map(|pair| {
        depth += i64::from(pair[0].is(b'(')) - i64::from(pair[0].is(b')'));
        (depth == 0 && pair[0].kind == Kind::Word(Word::Name) && pair[1].is(b'('))
            .then_some(pair[0].symbol)
    })
}

fn header(item: &Item, scope: &mut FileScope, symbols: &mut Symbols) -> Header {
    let start: Span = item.tokens[0].span;
    let not_a_function = || Error::new(start, "a kernel must be a function that returns `void`");
    let function =
        scope.add(item, false, symbols).and_then(|function| function.ok_or_else(not_a_function));
    let name =
        function.as_ref().ok().and_then(|&index| symbols.find(&scope.unit.functions[index].name));
    let function =
        function.map_err(|error| stringifier_around(&item.tokens, symbols).unwrap_or(error));
    Header {
        name: name.or_else(|| apparent_name(&item.tokens)),
        start,
        function,
        branch: item.branch,
    }
}

/// How many of the source's `items` go before a declaration by hand: those up to the last one that
/// first declares a name which it uses or replaces.
fn position(declaration: &Item, items: &[Item], symbols: &mut Symbols) -> usize {
    let words = declaration.tokens.iter().filter(|token| token.kind == Kind::Word(Word::Name));
    let (mut names, mut scope, mut position) =
        (Vec::from_iter(words.map(|it| it.symbol)), FileScope::default(), 0);
    for (index, item) in items.iter().enumerate().filter(|(_, item)| !item.is_kernel) {
        let (count, _) = (names.len(), scope.add(item, false, symbols));
        names.retain(|&name| scope.get(name, false).or(scope.get(name, true)).is_none());
        position = if names.len() < count { index + 1 } else { position };
    }
    position
}

/// Reads the `items` of the source and those `declared` by hand.
pub fn find(
    items: &[Item],
    declared: &[Item],
    request: &Request,
    files: &mut Files,
) -> std::result::Result<Found, Vec<Diagnostic>> {
    let (mut scope, mut headers, mut refusals) =
        (FileScope::default(), Vec::<Header>::new(), Vec::new());
    let types = declared.iter().filter(|item| !item.is_kernel);
    let types: Vec<(usize, &Item)> =
        types.map(|item| (position(item, items, &mut files.symbols), item)).collect();
    for index in 0..=items.len() {
        for (_, item) in types.iter().filter(|(position, _)| *position == index) {
            refusals.extend(
                scope
                    .add(item, true, &mut files.symbols)
                    .err()
                    .map(|error| files.report("", &error)),
            );
        }
        match items.get(index) {
            Some(item) if item.is_kernel && item.body.is_some() => {
                headers.push(header(item, &mut scope, &mut files.symbols))
            }
            // A declaration that does not parse is an error only if a kernel needs it.
            Some(item) if !item.is_kernel => drop(scope.add(item, false, &mut files.symbols)),
            _ => {}
        }
    }
    let defined: HashSet<Symbol> = headers.iter().filter_map(|header| header.name).collect();
    let mut by_hand: HashMap<Symbol, Header> = HashMap::new();
    for item in declared.iter().filter(|item| item.is_kernel) {
        let header = header(item, &mut scope, &mut files.symbols);
        match header.name {
            Some(name) if defined.contains(&name) => drop(by_hand.insert(name, header)),
            _ => headers.push(header),
        }
    }

    let mut reader = Reader { scope: &scope, files, signatures: Signatures::default() };
    for name in &request.mapped {
        if let Err(error) = reader.signatures.map(name, &scope, &files.symbols) {
            let help = (error.span != Span::REQUEST).then(|| Help::DeclareType(name.clone()));
            refusals.push(Diagnostic {
                help,
                ..files.report(&format!("cannot map `{name}`: "), &error)
            });
        }
    }
    let mut done: HashSet<Symbol> = HashSet::new();
    for name in &request.skipped {
        match files.symbols.find(name).filter(|symbol| defined.contains(symbol)) {
            Some(symbol) => drop(done.insert(symbol)),
            None => refusals.push(files.report(
                "",
                &Error::new(Span::REQUEST, format!("there is no kernel `{name}` to skip")),
            )),
        }
    }
    if !refusals.is_empty() {
        return Err(refusals);
    }

    let mut namesakes: HashMap<Option<Symbol>, Vec<&Header>> = HashMap::new();
    headers.iter().for_each(|header| namesakes.entry(header.name).or_default().push(header));
    let mut kernels: Vec<Kernel> = Vec::new();
    for first in headers.iter().filter(|header| header.name.is_none_or(|name| done.insert(name))) {
        let written = if first.name.is_some() { &namesakes[&first.name][..] } else { &[first] };
        let certain = first.name.and_then(|name| by_hand.get(&name));
        let read = match certain.or(written.iter().copied().find(|header| header.branch.is_none()))
        {
            Some(header) => reader.kernel(header),
            None => reader.gated_kernel(written),
        };
        match read {
            Ok(kernel) => kernels
                .push(Kernel { comment: files.comment_above(first.start).to_owned(), ..kernel }),
            Err(refusal) => refusals.push(*refusal),
        }
    }
    Ok(Found { kernels, signatures: reader.signatures, refusals })
}

struct Reader<'a> {
    scope: &'a FileScope,
    files: &'a Files,
    signatures: Signatures,
}

impl Reader<'_> {
    /// A kernel whose `headers` all stand in undecided branches, and must agree.
    fn gated_kernel(
        &mut self,
        headers: &[&Header],
    ) -> std::result::Result<Kernel, Box<Diagnostic>> {
        let first = self.kernel(headers[0])?;
        let branches: Vec<Branch> = headers.iter().filter_map(|header| header.branch).collect();
        let condition = branches[0].condition;
        for header in &headers[1..] {
            if self.kernel(header)?.prototype(false) != first.prototype(false) {
                return Err(self
                    .unreadable(header, &first.name, &Error::undecided(header.start, condition))
                    .into());
            }
        }
        let branches = branches.iter().map(|branch| branch.number).collect();
        let gate = Gate { branches, condition: self.files.describe(condition) };
        Ok(Kernel { gate: Some(gate), ..first })
    }

    fn kernel(&mut self, header: &Header) -> std::result::Result<Kernel, Box<Diagnostic>> {
        let Some(name) = header.name.map(|name| self.files.symbols.text(name)) else {
            let error =
                Error::new(header.start, "`kernel` is a keyword, but no kernel's name follows it");
            return Err(self.files.report("", &error).into());
        };
        let parameters = header
            .function
            .clone()
            .and_then(|index| self.signatures.parameters(&self.scope.unit.functions[index]));
        let parameters = parameters.map_err(|error| self.unreadable(header, name, &error))?;
        Ok(Kernel { name: name.to_owned(), comment: String::new(), parameters, gate: None })
    }

    fn unreadable(&self, header: &Header, name: &str, error: &Error) -> Diagnostic {
        let kernel = name.to_owned();
        let help = match &error.kind {
            ErrorKind::UndeclaredType(name) if !name.ends_with("_t") => {
                Help::Define { name: name.clone(), kernel }
            }
            ErrorKind::Undecided(_) => Help::Decide { kernel },
            _ => Help::Declare { kernel },
        };
        let own = header
            .function
            .as_ref()
            .map_or(header.start, |&index| self.scope.unit.functions[index].span);
        let is_near = error.span.is_on_line_of(header.start) || error.span.is_on_line_of(own);
        let elsewhere = if is_near {
            String::new()
        } else {
            format!(" ({})", self.files.describe(header.start))
        };
        let subject = format!("cannot read the signature of `{name}`{elsewhere}: ");
        Diagnostic { help: Some(help), ..self.files.report(&subject, error) }
    }
}
