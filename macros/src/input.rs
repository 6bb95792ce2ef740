//! The syntax of `kernels!`.

use std::path::PathBuf;

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};

use crate::reader::{Error, Reader, Result, plain};
use crate::scan::request::{Request, Source};

/// One `mod` item.
pub struct ModuleInput {
    pub attributes: Vec<TokenStream>,
    pub visibility: TokenStream,
    pub name: Ident,
    /// The path or the inline source, at which errors in the source point.
    pub source_span: Span,
    pub request: Request,
    /// The C name and the Rust type of each of `request.mapped`.
    pub types: Vec<(Ident, TokenStream)>,
}

pub fn parse(stream: TokenStream) -> Result<Vec<ModuleInput>> {
    let mut reader = Reader::new(stream);
    let mut modules = Vec::new();
    while !reader.is_empty() {
        modules.push(module(&mut reader)?);
    }
    Ok(modules)
}

fn module(reader: &mut Reader) -> Result<ModuleInput> {
    let (attributes, visibility) = (reader.attributes()?, reader.visibility());
    reader.expect("mod")?;
    let name = reader.ident()?;
    reader.expect("=")?;
    let is_inline = reader.eat("inline").is_some();
    let source_span = reader.span();
    let text = reader
        .string()
        .ok_or_else(|| reader.expected("a path in quotes, or `inline` and the source in quotes"))?;
    let source = match text {
        text if is_inline => inline_source(text, &name, source_span),
        text if text.contains(['\n', '{']) => {
            return Err(Error::new(
                source_span,
                "this is not a path; write `inline` before source text",
            ));
        }
        path => Source::File(path.into()),
    };
    let root = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).unwrap_or_default();
    let request = Request::new(root, source);
    let mut module =
        ModuleInput { attributes, visibility, name, source_span, request, types: Vec::new() };
    if let Some(mut settings) = reader.group(Delimiter::Brace) {
        while !settings.is_empty() {
            setting(&mut settings, &mut module)?;
            settings.expect(";")?;
        }
        reader.eat(";");
    } else {
        reader.expect(";")?;
    }
    Ok(module)
}

/// Numbers the lines as those of the Rust file, unless escapes keep the two from matching.
fn inline_source(text: String, module: &Ident, span: Span) -> Source {
    let span = span.unwrap();
    if span.line() + text.matches('\n').count() == span.end().line() {
        Source::Inline { text, name: span.file(), line: span.line().max(1) as u32 }
    } else {
        Source::Inline { text, name: format!("the source of mod {module}"), line: 1 }
    }
}

fn setting(reader: &mut Reader, module: &mut ModuleInput) -> Result<()> {
    let string = |reader: &mut Reader| reader.string().ok_or_else(|| reader.expected("a string"));
    let request = &mut module.request;
    if reader.eat("define").is_some() {
        let name = plain(&reader.ident()?);
        let value = if reader.eat("=").is_some() { define_value(reader)? } else { "1".to_owned() };
        request.defines.push((name, value));
    } else if reader.eat("undef").is_some() {
        request.undefined.push(plain(&reader.ident()?));
    } else if reader.eat("include").is_some() {
        request.include_directories.push(string(reader)?.into());
    } else if reader.eat("type").is_some() {
        let name = reader.ident()?;
        reader.expect("=")?;
        request.mapped.push(plain(&name));
        module.types.push((name, reader.rust_type(';')?));
    } else if reader.eat("declare").is_some() {
        request.declared.push(string(reader)?);
    } else if reader.eat("skip").is_some() {
        request.skipped.push(plain(&reader.ident()?));
    } else {
        return Err(reader.expected("`define`, `undef`, `include`, `type`, `declare` or `skip`"));
    }
    Ok(())
}

/// A string, or a whole number that Rust and C read alike.
fn define_value(reader: &mut Reader) -> Result<String> {
    if let Some(text) = reader.string() {
        return Ok(text);
    }
    let sign = if reader.eat("-").is_some() { "-" } else { "" };
    let is_decimal =
        |text: String| text.parse::<u64>().is_ok_and(|number| number.to_string() == text);
    let number = reader
        .take_if(|token| matches!(token, TokenTree::Literal(_)) && is_decimal(token.to_string()));
    number
        .map(|number| format!("{sign}{number}"))
        .ok_or_else(|| reader.expected("OpenCL C in quotes, or a decimal integer"))
}
