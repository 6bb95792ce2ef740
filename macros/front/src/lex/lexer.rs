//! Cuts the text of one file into tokens, directives and comments.

use std::ops::Range;

use super::keywords::Word;
use super::token::{Kind, Symbol, Symbols, Token};
use crate::error::{Error, Result, Span};

/// A line that starts with `#`.
pub struct Directive {
    /// Its tokens, from the `#` on.
    pub tokens: Range<usize>,
    /// Its bytes in the text, up to the line's end.
    pub bytes: Range<usize>,
    pub last_line: u32,
}

#[derive(Default)]
pub struct Lexed {
    pub tokens: Vec<Token>,
    pub directives: Vec<Directive>,
    /// Each block of comments that stands directly above a token, with that token's line.
    pub comments: Vec<(u32, String)>,
}

impl Lexed {
    /// The tokens of the directive that follows number `index` with no text between, if one does.
    pub fn directive_after(&self, index: usize) -> &[Token] {
        match self.directives.get(index..) {
            Some([this, next, ..]) if this.tokens.end == next.tokens.start => {
                &self.tokens[next.tokens.clone()]
            }
            _ => &[],
        }
    }
}

/// A continued line's join: its offset in the joined text, and the bytes removed up to and at it.
struct Splice {
    offset: usize,
    removed: usize,
}

fn join_continued_lines(text: &str) -> (String, Vec<Splice>) {
    let mut joined = String::with_capacity(text.len() + 2);
    let mut splices = Vec::new();
    let mut copied = 0;
    for (backslash, _) in text.match_indices('\\') {
        // Compilers let blanks, which nobody can see, follow the backslash.
        if let Some(rest) = text[backslash + 1..].trim_start_matches([' ', '\t']).strip_prefix('\n')
        {
            joined.push_str(&text[copied..backslash]);
            copied = text.len() - rest.len();
            splices.push(Splice { offset: joined.len(), removed: copied - joined.len() });
        }
    }
    joined.push_str(&text[copied..]);
    // Every loop below stops at a line's end, and may look one byte past it.
    joined.push_str("\n\n");
    (joined, splices)
}

struct Lexer<'a> {
    text: &'a str,
    splices: &'a [Splice],
    symbols: &'a mut Symbols,
    lexed: Lexed,
    span: Span,
    line_start: usize,
    splices_passed: usize,
    line_has_token: bool,
    line_has_comment: bool,
    /// The first token and first byte of the directive being read.
    directive: Option<(usize, usize)>,
    comment: Option<Range<usize>>,
}

/// Reads `text`, whose lines end in `\n` alone.
pub fn lex(text: &str, start: Span, symbols: &mut Symbols) -> Result<Lexed> {
    let (joined, splices) = join_continued_lines(text);
    let mut lexer = Lexer {
        text: &joined,
        splices: &splices,
        symbols,
        lexed: Lexed::default(),
        span: start,
        line_start: 0,
        splices_passed: 0,
        line_has_token: false,
        line_has_comment: false,
        directive: None,
        comment: None,
    };
    lexer.run()?;
    Ok(lexer.lexed)
}

impl Lexer<'_> {
    fn run(&mut self) -> Result<()> {
        let bytes = self.text.as_bytes();
        let (end, splice_count) = (bytes.len() - 1, self.splices.len());
        let (mut at, mut token_end) = (0, 0);
        while at < end {
            while self.splices_passed < splice_count
                && self.splices[self.splices_passed].offset <= at
            {
                self.line_start = self.splices[self.splices_passed].offset;
                self.splices_passed += 1;
                self.span.line += 1;
            }
            match bytes[at] {
                b' ' | b'\t' | 0x0b | 0x0c => at += 1,
                b'\n' => {
                    self.end_line(at);
                    at += 1;
                }
                b'/' if matches!(bytes[at + 1], b'/' | b'*') => at = self.comment(at)?,
                0x80.. if blank_width(self.text, at) > 0 => at += blank_width(self.text, at),
                _ => {
                    at = self.token(at, at != token_end);
                    token_end = at;
                }
            }
        }
        Ok(())
    }

    fn original_offset(&self, at: usize) -> usize {
        at + self.splices[..self.splices_passed].last().map_or(0, |splice| splice.removed)
    }

    fn end_line(&mut self, at: usize) {
        if let Some((token, byte)) = self.directive.take() {
            let (tokens, bytes) = (token..self.lexed.tokens.len(), byte..self.original_offset(at));
            self.lexed.directives.push(Directive { tokens, bytes, last_line: self.span.line });
        }
        if !self.line_has_comment {
            self.comment = None;
        }
        (self.line_has_token, self.line_has_comment) = (false, false);
        self.line_start = at + 1;
        self.span.line += 1;
    }

    fn comment(&mut self, start: usize) -> Result<usize> {
        let rest = &self.text[start + 2..];
        let end = if self.text.as_bytes()[start + 1] == b'/' {
            start + 2 + rest.find('\n').unwrap_or(0)
        } else {
            let length =
                rest.find("*/").ok_or_else(|| Error::new(self.span, "this comment never ends"))?;
            self.span.line += rest[..length].matches('\n').count() as u32;
            self.line_start =
                rest[..length].rfind('\n').map_or(self.line_start, |at| start + at + 3);
            start + length + 4
        };
        if !self.line_has_token {
            self.comment = Some(self.comment.take().map_or(start, |earlier| earlier.start)..end);
            self.line_has_comment = true;
        }
        Ok(end)
    }

    fn token(&mut self, start: usize, follows_space: bool) -> usize {
        let bytes = self.text.as_bytes();
        let (mut kind, end) = match (bytes[start], bytes[start + 1]) {
            (b'0'..=b'9', _) | (b'.', b'0'..=b'9') => (Kind::Number, number_end(bytes, start)),
            (b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' | 0x80.., _) => {
                (Kind::Word(Word::Name), word_end(self.text, start))
            }
            (b'"' | b'\'', _) => (Kind::Quoted, quoted_end(bytes, start)),
            _ => punctuator(bytes, start),
        };
        let mut symbol = Symbol(0);
        if matches!(kind, Kind::Word(_) | Kind::Number | Kind::Quoted) {
            let (interned, meaning) = self.symbols.intern(&self.text[start..end]);
            symbol = interned;
            if let Kind::Word(word) = &mut kind {
                *word = meaning;
            }
        }
        if !self.line_has_token {
            self.line_has_token = true;
            if matches!(kind, Kind::Punct(b'#')) {
                self.directive = Some((self.lexed.tokens.len(), self.original_offset(start)));
            }
            if let Some(comment) = self.comment.take() {
                self.lexed.comments.push((self.span.line, self.text[comment].to_owned()));
            }
        }
        let span = Span { column: (start - self.line_start + 1) as u32, ..self.span };
        self.lexed.tokens.push(Token {
            kind,
            symbol,
            span,
            undecided: None,
            follows_space,
            painted: false,
        });
        end
    }
}

/// The longest punctuator at `start`, and its end. Digraphs are not read.
fn punctuator(bytes: &[u8], start: usize) -> (Kind, usize) {
    match (bytes[start], bytes[start + 1], bytes[start + 2]) {
        (a @ b'<', b @ b'<', c @ b'=')
        | (a @ b'>', b @ b'>', c @ b'=')
        | (a @ b'.', b @ b'.', c @ b'.') => (Kind::Triple(a, b, c), start + 3),
        (
            a @ (b'<' | b'>' | b'=' | b'!' | b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^'),
            b @ b'=',
            _,
        )
        | (a @ b'-', b @ b'>', _) => (Kind::Pair(a, b), start + 2),
        (a @ (b'<' | b'>' | b'&' | b'|' | b'+' | b'-' | b'#'), b, _) if a == b => {
            (Kind::Pair(a, b), start + 2)
        }
        (byte, ..) => (Kind::Punct(byte), start + 1),
    }
}

/// The length of the character at `at` if it is a blank, such as the no-break space of pasted code.
fn blank_width(text: &str, at: usize) -> usize {
    let character = text.get(at..).and_then(|rest| rest.chars().next());
    character.filter(|c| c.is_whitespace()).map_or(0, char::len_utf8)
}

fn word_end(text: &str, mut at: usize) -> usize {
    let bytes = text.as_bytes();
    loop {
        match bytes[at] {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$' => at += 1,
            0x80.. if blank_width(text, at) == 0 => at += 1,
            _ => return at,
        }
    }
}

fn number_end(bytes: &[u8], mut at: usize) -> usize {
    loop {
        match (bytes[at], bytes[at + 1]) {
            (b'e' | b'E' | b'p' | b'P', b'+' | b'-') => at += 2,
            (b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.', _) => at += 1,
            _ => return at,
        }
    }
}

/// A quote that is never closed ends with its line: skipped text may hold an apostrophe.
fn quoted_end(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    loop {
        match bytes[at] {
            b'\n' => return at,
            b'\\' if bytes[at + 1] != b'\n' => at += 2,
            byte if byte == bytes[start] => return at + 1,
            _ => at += 1,
        }
    }
}
