//! Chooses the kernels that get launchers, and explains those that cannot.

use std::collections::{HashMap, HashSet};

use super::definitions::Branch;
use super::fault::{Cause, Fault, Result, check_decided};
use super::files::Files;
use super::gated::with_doubt_on_rivals;
use super::layout::Layouts;
use super::model::{Gate, Kernel, Mapping, Record};
use super::parse::Parser;
use super::request::{Refusal, Remedy, Request};
use super::signature::Signatures;
use super::split::Placed;
use super::syntax::{Declaration, Scope};
use super::token::{Kind, Place, Symbol, Token};
use super::words::Word;
use super::wrapper::stringifier_around;

/// A kernel's header, in the source or declared by hand.
struct Header {
    name: Option<Symbol>,
    /// Where the statement starts, which is where its comment ends.
    start: Place,
    function: Result<Declaration>,
    branch: Option<Branch>,
}

pub struct Found {
    pub kernels: Vec<Kernel>,
    pub mappings: Vec<Mapping>,
    pub records: Vec<Record>,
    /// One for each kernel that is not among `kernels`.
    pub refusals: Vec<Refusal>,
}

pub fn refusal(files: &Files, subject: &str, fault: &Fault, remedy: Option<Remedy>) -> Refusal {
    let cause = files.explain(fault);
    Refusal { message: format!("{}: {subject}{cause}", files.describe(fault.place)), remedy }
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

fn header((statement, branch): &Placed, by_hand: bool, scope: &mut Scope, files: &Files) -> Header {
    let mut parser = Parser::new(statement, by_hand, scope, &files.symbols);
    let parsed = parser.function();
    let name =
        parsed.as_ref().map_or_else(|_| apparent_name(&statement.tokens), |function| function.name);
    // Branches laid end to end need not parse, and then the condition is the real cause.
    let function = parsed.or_else(|fault| {
        check_decided(
            parser.cursor.doubt.or(parser.cursor.rest.first().and_then(|next| next.doubt)),
            fault.place,
        )?;
        Err(stringifier_around(&statement.tokens, &files.symbols).unwrap_or(fault))
    });
    Header { name, start: statement.tokens[0].place, function, branch: *branch }
}

/// Reads the `statements` of the source and those `declared` by hand. `origin` stands for the
/// macro's input.
pub fn find(
    statements: &[Placed],
    declared: &[Placed],
    request: &Request,
    files: &Files,
    origin: Place,
) -> std::result::Result<Found, Vec<Refusal>> {
    let mut scope = Scope::default();
    let (mut headers, mut by_hand, mut refusals) = (Vec::new(), HashMap::new(), Vec::new());
    for (placed @ (statement, _), doubted) in
        statements.iter().zip(with_doubt_on_rivals(statements, &files.symbols))
    {
        if !statement.is_kernel {
            let statement = doubted.as_ref().unwrap_or(statement);
            // A declaration that does not parse is missed only if a kernel needs it.
            let _ = Parser::new(statement, false, &mut scope, &files.symbols).types();
        } else if statement.has_body {
            headers.push(header(placed, false, &mut scope, files));
        }
    }
    let defined: HashSet<Symbol> = headers.iter().filter_map(|header| header.name).collect();
    for placed @ (statement, _) in declared {
        if statement.is_kernel {
            let header = header(placed, true, &mut scope, files);
            match header.name {
                Some(name) if defined.contains(&name) => drop(by_hand.insert(name, header)),
                _ => headers.push(header),
            }
        } else if let Err(fault) = Parser::new(statement, true, &mut scope, &files.symbols).types()
        {
            refusals.push(refusal(files, "", &fault, None));
        }
    }

    let mut signatures = Signatures::new(Layouts::new(&scope, &files.symbols));
    signatures.layouts.assumes_wide_addresses = !request.is_safe;
    for name in &request.mapped {
        if let Err(fault) = signatures.map(name, origin) {
            let remedy = (fault.place != origin).then(|| Remedy::DeclareType(name.clone()));
            refusals.push(refusal(files, &format!("cannot map `{name}`: "), &fault, remedy));
        }
    }
    let mut done = HashSet::new();
    for name in &request.skipped {
        match files.symbols.find(name).filter(|symbol| defined.contains(symbol)) {
            Some(symbol) => drop(done.insert(symbol)),
            None => refusals.push(refusal(
                files,
                "",
                &Fault::new(origin, format!("there is no kernel `{name}` to skip")),
                None,
            )),
        }
    }
    if !refusals.is_empty() {
        return Err(refusals);
    }

    let mut namesakes: HashMap<Option<Symbol>, Vec<&Header>> = HashMap::new();
    headers.iter().for_each(|header| namesakes.entry(header.name).or_default().push(header));
    let mut kernels = Vec::new();
    for first in headers.iter().filter(|header| header.name.is_none_or(|name| done.insert(name))) {
        let written = if first.name.is_some() { &namesakes[&first.name][..] } else { &[first] };
        let certain = first.name.and_then(|name| by_hand.get(&name));
        let certain = certain.or(written.iter().copied().find(|header| header.branch.is_none()));
        let comment = files.comment_above(first.start);
        let read = match certain {
            Some(header) => kernel(header, comment, &mut signatures, files),
            None => gated_kernel(written, comment, &mut signatures, files),
        };
        match read {
            Ok(kernel) => kernels.push(kernel),
            Err(refusal) => refusals.push(refusal),
        }
    }
    Ok(Found {
        kernels,
        mappings: signatures.mappings,
        records: signatures.layouts.records,
        refusals,
    })
}

/// A kernel whose `headers` all stand in undecided branches, and must agree.
fn gated_kernel(
    headers: &[&Header],
    comment: &str,
    signatures: &mut Signatures,
    files: &Files,
) -> std::result::Result<Kernel, Refusal> {
    let first = kernel(headers[0], comment, signatures, files)?;
    let branches: Vec<Branch> = headers.iter().filter_map(|header| header.branch).collect();
    let condition = branches[0].condition;
    for header in &headers[1..] {
        if kernel(header, "", signatures, files)?.prototype(false) != first.prototype(false) {
            let fault = Fault { place: header.start, cause: Cause::Undecided(condition) };
            return Err(unreadable(header, &first.name, &fault, files));
        }
    }
    let branches = branches.iter().map(|branch| branch.number).collect();
    let gate = Gate { branches, condition: files.describe(condition), needs_option: false };
    Ok(Kernel { gate: Some(gate), ..first })
}

fn kernel(
    header: &Header,
    comment: &str,
    signatures: &mut Signatures,
    files: &Files,
) -> std::result::Result<Kernel, Refusal> {
    let Some(name) = header.name.map(|name| files.symbols.text(name)) else {
        let fault =
            Fault::new(header.start, "`kernel` is a keyword, but no kernel's name follows it");
        return Err(refusal(files, "", &fault, None));
    };
    let parameters = header
        .function
        .as_ref()
        .map_err(Fault::clone)
        .and_then(|function| signatures.parameters(function));
    let parameters = parameters.map_err(|fault| unreadable(header, name, &fault, files))?;
    Ok(Kernel { name: name.to_owned(), comment: comment.to_owned(), parameters, gate: None })
}

fn unreadable(header: &Header, name: &str, fault: &Fault, files: &Files) -> Refusal {
    let kernel = name.to_owned();
    let remedy = match &fault.cause {
        Cause::Undeclared(name) if !name.ends_with("_t") && name != "bool" => {
            Remedy::Define { name: name.clone(), kernel }
        }
        Cause::Undecided(_) => Remedy::Decide { kernel },
        _ => Remedy::Declare { kernel },
    };
    let is_near =
        |place: Place| header.function.as_ref().is_ok_and(|function| function.place == place);
    let elsewhere = if fault.place == header.start || is_near(fault.place) {
        String::new()
    } else {
        format!(" ({})", files.describe(header.start))
    };
    let subject = format!("cannot read the signature of `{name}`{elsewhere}: ");
    refusal(files, &subject, fault, Some(remedy))
}
