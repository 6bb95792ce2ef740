//! Refuses text that compilers cut into tokens in different ways.
//!
//! Skipped branches count too, since a comment or a directive that only some compilers see there
//! would move the branch's end.

use crate::scan::ORIGIN;
use crate::scan::fault::{Fault, Result};
use crate::scan::lexer::Lexed;
use crate::scan::token::{Kind, Place, Symbols, Token};

fn refused(place: Place, what: &str) -> Result<()> {
    Err(Fault::new(
        place,
        format!("a safe module cannot hold {what}, because compilers differ on it"),
    ))
}

/// The place of a fault is a line of `source`.
pub fn check(source: &str, lexed: &Lexed, symbols: &Symbols) -> Result<()> {
    for (line, text) in (1..).zip(source.split('\n')) {
        let place = Place { line, ..ORIGIN };
        if text.contains("??/") {
            return refused(place, "the trigraph `??/`");
        } else if text.trim_end().ends_with('\\') && !text.ends_with('\\') {
            return refused(place, "a space after the backslash that ends a line");
        } else if text.bytes().any(|byte| byte.is_ascii_control() && !matches!(byte, b'\t' | 0x0c))
        {
            return refused(place, "a control character");
        }
    }
    if let Some(place) = lexed.wide_space {
        return refused(place, "a space that is not ASCII");
    }
    for (index, token) in lexed.tokens.iter().enumerate() {
        let next = lexed.tokens.get(index + 1).filter(|next| !next.follows_space);
        if token.is(b'\\') && symbols.word(next).starts_with(['u', 'U']) {
            let message = "`\\` cannot stand here, where a compiler reads it as a part of a name";
            return Err(Fault::new(token.place, message));
        }
        hazard(token, next, symbols).map_or(Ok(()), |what| refused(token.place, what))?;
    }
    for directive in &lexed.directives {
        let tokens = &lexed.tokens[directive.tokens.clone()];
        let (place, text) =
            (tokens[0].place, source.get(directive.bytes.clone()).unwrap_or_default());
        match symbols.word(tokens.get(1)) {
            _ if text.contains('\x0c') => return refused(place, "a form feed in a directive"),
            "elifdef" | "elifndef" => return refused(place, "`#elifdef` or `#elifndef`"),
            "line" if directive.last_line != place.line => {
                return refused(place, "a `#line` that takes more than one line");
            }
            "if" | "ifdef" | "ifndef" | "elif" | "else" | "endif" | "define" | "undef" => {}
            // Some compilers take the rest of such a line as it is, and see no comment in it.
            _ if directive.last_line != place.line && text.contains('*') => {
                return refused(place, "a comment that runs on from this directive");
            }
            _ => {}
        }
    }
    Ok(())
}

/// `next` is the token that follows with no space between.
fn hazard(token: &Token, next: Option<&Token>, symbols: &Symbols) -> Option<&'static str> {
    let following = match next.map(|next| next.kind) {
        Some(Kind::Punct(first) | Kind::Pair(first, _) | Kind::Triple(first, ..)) => first,
        Some(Kind::Quoted) => b'"',
        _ => 0,
    };
    let text = || symbols.text(token.symbol);
    Some(match (token.kind, following) {
        (Kind::Punct(b'?'), b'?') => "`??`, which may start a trigraph",
        (Kind::Punct(b'<'), b':' | b'%')
        | (Kind::Punct(b'%'), b':' | b'>')
        | (Kind::Punct(b':'), b'>') => "a digraph such as `<:`",
        (Kind::Word(_), _) if !text().is_ascii() || text().contains('$') => {
            "a name with `$` or a character that is not ASCII"
        }
        (Kind::Word(_), b'"')
            if matches!(text(), "L" | "u" | "U" | "u8" | "R" | "LR" | "uR" | "UR" | "u8R") =>
        {
            "a wide or raw string"
        }
        (Kind::Number, b'"') => "a quote directly after a number",
        (Kind::Quoted, _) if has_trigraph(text()) => "a trigraph",
        (Kind::Quoted, _) if !is_closed(text()) && text().contains("/*") => {
            "a comment after an open quote"
        }
        _ => return None,
    })
}

fn has_trigraph(text: &str) -> bool {
    text.as_bytes()
        .windows(3)
        .any(|three| three.starts_with(b"??") && b"=/'()!<>-".contains(&three[2]))
}

/// Whether a string or character has its closing quote.
pub fn is_closed(quoted: &str) -> bool {
    let (quote, rest) = quoted.split_at(1);
    rest.strip_suffix(quote)
        .is_some_and(|inside| (inside.len() - inside.trim_end_matches('\\').len()) % 2 == 0)
}
