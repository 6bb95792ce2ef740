//! Steps through the Rust tokens given to a macro.

use std::collections::VecDeque;

use proc_macro2::{Delimiter, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::quote_spanned;

pub struct Error {
    span: Span,
    message: String,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into() }
    }

    pub fn into_compile_error(self) -> TokenStream {
        let Self { span, message } = self;
        quote_spanned!(span=> ::core::compile_error!(#message);)
    }
}

pub struct Reader {
    tokens: VecDeque<TokenTree>,
    last: Span,
}

impl Reader {
    pub fn new(stream: TokenStream) -> Self {
        let mut tokens = VecDeque::new();
        for token in stream {
            match token {
                // `macro_rules!` wraps each fragment that it passes on in an invisible group.
                TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                    tokens.extend(Self::new(group.stream()).tokens);
                }
                token => tokens.push_back(token),
            }
        }
        Self { tokens, last: Span::call_site() }
    }

    pub fn is_empty(&self) -> bool {
        self.tokens.is_empty()
    }

    /// The span of the next token, or else of the last.
    pub fn span(&self) -> Span {
        self.tokens.front().map_or(self.last, TokenTree::span)
    }

    pub fn expected(&self, what: &str) -> Error {
        Error::new(self.span(), format!("expected {what}"))
    }

    pub fn take_if(&mut self, wanted: impl FnOnce(&TokenTree) -> bool) -> Option<TokenTree> {
        self.tokens.front().filter(|token| wanted(token))?;
        self.last = self.span();
        self.tokens.pop_front()
    }

    /// Takes the keyword or punctuation `text` if it comes next.
    pub fn eat(&mut self, text: &str) -> Option<TokenTree> {
        self.take_if(|token| {
            matches!(token, TokenTree::Ident(_) | TokenTree::Punct(_)) && token.to_string() == text
        })
    }

    pub fn expect(&mut self, text: &str) -> Result<TokenTree> {
        self.eat(text).ok_or_else(|| self.expected(&format!("`{text}`")))
    }

    pub fn ident(&mut self) -> Result<Ident> {
        match self.take_if(|token| matches!(token, TokenTree::Ident(_))) {
            Some(TokenTree::Ident(ident)) => Ok(ident),
            _ => Err(self.expected("a name")),
        }
    }

    fn group_token(&mut self, delimiter: Delimiter) -> Option<TokenTree> {
        self.take_if(
            |token| matches!(token, TokenTree::Group(group) if group.delimiter() == delimiter),
        )
    }

    pub fn group(&mut self, delimiter: Delimiter) -> Option<Self> {
        let TokenTree::Group(group) = self.group_token(delimiter)? else { return None };
        Some(Self { last: group.span(), ..Self::new(group.stream()) })
    }

    /// Takes a string literal if one comes next.
    pub fn string(&mut self) -> Option<String> {
        let TokenTree::Literal(literal) = self.tokens.front()? else { return None };
        let text = litrs::StringLit::parse(literal.to_string()).ok()?.value().to_owned();
        self.take_if(|_| true).map(|_| text)
    }

    /// The contents of each `#[...]` that comes next.
    pub fn attributes(&mut self) -> Result<Vec<TokenStream>> {
        let mut attributes = Vec::new();
        while self.eat("#").is_some() {
            let attribute = self.group(Delimiter::Bracket).ok_or_else(|| self.expected("`[`"))?;
            attributes.push(attribute.tokens.into_iter().collect());
        }
        Ok(attributes)
    }

    pub fn visibility(&mut self) -> TokenStream {
        let Some(keyword) = self.eat("pub") else { return TokenStream::new() };
        [keyword].into_iter().chain(self.group_token(Delimiter::Parenthesis)).collect()
    }

    /// Takes a type, which ends at `end` outside angle brackets.
    pub fn rust_type(&mut self, end: char) -> Result<TokenStream> {
        let (mut depth, mut in_arrow, mut tokens) = (0, false, TokenStream::new());
        while let Some(token) = self.take_if(|token| {
            depth > 0 || !matches!(token, TokenTree::Punct(punct) if punct.as_char() == end)
        }) {
            if let TokenTree::Punct(punct) = &token {
                depth += i32::from(punct.as_char() == '<')
                    - i32::from(punct.as_char() == '>' && !in_arrow);
                in_arrow = punct.as_char() == '-' && punct.spacing() == Spacing::Joint;
            }
            tokens.extend([token]);
        }
        if tokens.is_empty() { Err(self.expected("a type")) } else { Ok(tokens) }
    }
}

/// The text of `ident`, without any `r#`.
pub fn plain(ident: &Ident) -> String {
    ident.to_string().trim_start_matches("r#").to_owned()
}
