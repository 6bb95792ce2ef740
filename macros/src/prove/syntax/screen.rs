//! Refuses the words that the scanner's parser would pass over, but that change what a program does.

use crate::scan::fault::{Fault, Result};
use crate::scan::token::{Kind, Symbols, Token, group_end};
use crate::scan::words::{Space, Word};

/// Attributes that are advice to the compiler.
const HINTS: [&str; 9] = [
    "always_inline",
    "intel_reqd_sub_group_size",
    "noinline",
    "nosvm",
    "opencl_unroll_hint",
    "unused",
    "used",
    "vec_type_hint",
    "work_group_size_hint",
];
pub const REQUIRED_SIZE: &str = "reqd_work_group_size";

/// A name, and its operands.
type Attribute<'a> = (&'a str, &'a [Token]);

/// The attributes in the `__attribute__((..))` that starts `tokens`, and its length.
pub fn attributes<'a>(
    tokens: &'a [Token],
    symbols: &'a Symbols,
) -> Result<(Vec<Attribute<'a>>, usize)> {
    let malformed = || Fault::new(tokens[0].place, "this attribute is not understood");
    let end = group_end(tokens, 1).filter(|&end| group_end(tokens, 2) == Some(end - 1));
    let (end, mut found) = (end.ok_or_else(malformed)?, Vec::new());
    let mut list = &tokens[3..end - 2];
    while let [name, rest @ ..] = list {
        let (operands, rest) = rest.split_at(group_end(rest, 0).unwrap_or(0));
        // Braces would declare a type, or an enum's constants, in the scope around the attribute.
        if operands.iter().any(|token| token.is(b'{')) {
            return Err(malformed());
        }
        let name = symbols.word(Some(name));
        let bare = name.strip_prefix("__").and_then(|name| name.strip_suffix("__"));
        found.push((bare.unwrap_or(name), operands));
        list = match rest {
            [comma, rest @ ..] if comma.is(b',') => rest,
            [] => rest,
            _ => return Err(malformed()),
        };
    }
    Ok((found, end))
}

/// `tokens` without the attributes that are only advice.
pub fn screen(mut tokens: &[Token], symbols: &Symbols) -> Result<Vec<Token>> {
    let (mut kept, mut follows_star) = (Vec::with_capacity(tokens.len()), false);
    while let [token, rest @ ..] = tokens {
        match token.kind {
            Kind::Word(Word::Attribute) => {
                let (found, end) = attributes(tokens, symbols)?;
                let mut binding =
                    found.iter().map(|found| found.0).filter(|name| !HINTS.contains(name));
                if let Some(name) = binding
                    .clone()
                    .find(|name| !["aligned", "packed", REQUIRED_SIZE].contains(name))
                {
                    return Err(Fault::new(
                        token.place,
                        format!("the attribute `{name}` is not understood"),
                    ));
                }
                if binding.next().is_some() {
                    kept.extend(&tokens[..end]);
                }
                tokens = &tokens[end..];
                continue;
            }
            Kind::Word(Word::Space(space)) if follows_star && space != Space::Private => {
                return Err(Fault::new(token.place, "a pointer must itself be a private variable"));
            }
            Kind::Word(Word::Const | Word::Volatile | Word::Inert | Word::Space(_)) => {}
            _ => follows_star = token.is(b'*'),
        }
        kept.push(*token);
        tokens = rest;
    }
    refuse_stray_tags(&kept).map(|()| kept)
}

/// Refuses a tag or an enum that is defined in parentheses, where it has a scope of its own, and an
/// attribute on a tag that is not defined there, which the scanner's parser would drop.
fn refuse_stray_tags(tokens: &[Token]) -> Result<()> {
    let mut depth = 0_usize;
    for (at, token) in tokens.iter().enumerate() {
        depth = (depth + usize::from(token.is(b'('))).saturating_sub(token.is(b')').into());
        let Kind::Word(keyword @ (Word::Struct | Word::Union | Word::Enum)) = token.kind else {
            continue;
        };
        let mut rest = &tokens[at + 1..];
        let has_attribute =
            rest.first().is_some_and(|next| next.kind == Kind::Word(Word::Attribute));
        while rest.first().is_some_and(|next| next.kind == Kind::Word(Word::Attribute)) {
            rest = &rest[group_end(rest, 1).unwrap_or(1)..];
        }
        let has_tag = rest.first().is_some_and(Token::is_word);
        let is_defined = rest.get(usize::from(has_tag)).is_some_and(|next| next.is(b'{'));
        if if is_defined { depth > 0 && (has_tag || keyword == Word::Enum) } else { has_attribute }
        {
            return Err(Fault::new(
                token.place,
                "a type must be defined, with its attributes, in a declaration of its own",
            ));
        }
    }
    Ok(())
}

/// Refuses a function's body that declares a name for a type. Whether a name is a type's decides how
/// the text after it is parsed, and the table of those names has one scope.
pub fn refuse_named_types(body: &[Token]) -> Result<()> {
    let named = body.windows(3).find(|words| match words[0].kind {
        Kind::Word(Word::Typedef) => true,
        Kind::Word(Word::Struct | Word::Union) => {
            !words[1].is(b'{')
                && (words[2].is(b'{')
                    || words[2].is(b';')
                    || words[1].kind != Kind::Word(Word::Name))
        }
        Kind::Word(Word::Enum) => words[1].kind != Kind::Word(Word::Name) || words[2].is(b'{'),
        _ => false,
    });
    named.map_or(Ok(()), |words| {
        Err(Fault::new(words[0].place, "a type is named inside a function; declare it outside"))
    })
}
