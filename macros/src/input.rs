//! The syntax of `kernels!`.

use std::path::PathBuf;

use clhpp_front::{Numeric, Request, Source};
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};

use crate::reader::{Error, Reader, Result, plain};

/// One `mod` item.
pub struct ModuleInput {
    pub attributes: Vec<TokenStream>,
    pub visibility: TokenStream,
    pub name: Ident,
    /// Each parameter's name, and the types that it may be.
    pub generics: Vec<(Ident, Vec<TokenStream>)>,
    /// The path or the inline source, at which errors in the source point.
    pub source_span: Span,
    /// Whether it is a `safe mod`.
    pub is_safe: bool,
    /// The source and its settings.
    pub request: Request,
    /// The kernels of a safe module that get an `unsafe` launcher.
    pub unchecked: Vec<Ident>,
    /// Each `define` that has a counterpart in Rust.
    pub constants: Vec<(Ident, Constant)>,
    /// The C name and the Rust type of each of `request.mapped`.
    pub types: Vec<(Ident, TokenStream)>,
    /// The types of `type uchar = _;`. A pointer to one takes a buffer of any element.
    pub untyped: Vec<Numeric>,
}

/// The value of a `define`.
pub enum Constant {
    Flag,
    Integer(i128),
    Text(String),
}

/// Reads the `$crate` that `clhpp::kernels!` puts first, and then the user's modules.
pub fn parse(stream: TokenStream) -> Result<(Ident, Vec<ModuleInput>)> {
    let mut reader = Reader::new(stream);
    let root = reader.ident()?;
    let mut modules = Vec::new();
    while !reader.is_empty() {
        modules.push(module(&mut reader)?);
    }
    Ok((root, modules))
}

fn module(reader: &mut Reader) -> Result<ModuleInput> {
    let (attributes, visibility) = (reader.attributes()?, reader.visibility());
    let is_safe = reader.eat("safe").is_some();
    reader.expect("mod")?;
    let name = reader.ident()?;
    let generics = if reader.eat("<").is_some() { generics(reader)? } else { Vec::new() };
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
    let request = Request { takes_options: !is_safe, ..Request::new(root, source) };
    let (unchecked, constants, types, untyped) = Default::default();
    let mut module = ModuleInput {
        attributes,
        visibility,
        name,
        generics,
        source_span,
        is_safe,
        request,
        unchecked,
        constants,
        types,
        untyped,
    };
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

/// Reads `T: [f32, f64], U: [i32]>`.
fn generics(reader: &mut Reader) -> Result<Vec<(Ident, Vec<TokenStream>)>> {
    let mut generics: Vec<(Ident, _)> = Vec::new();
    while generics.is_empty() || reader.eat(">").is_none() {
        let name = reader.ident()?;
        if generics.iter().any(|earlier| earlier.0 == name) {
            return Err(Error::new(name.span(), "there is a parameter of this name already"));
        }
        let list = reader.eat(":").and_then(|_| reader.group(Delimiter::Bracket));
        let mut list =
            list.ok_or_else(|| reader.expected("the types that it may be, as in `T: [f32, f64]`"))?;
        let mut choices = vec![list.rust_type(',')?];
        while list.eat(",").is_some() && !list.is_empty() {
            choices.push(list.rust_type(',')?);
        }
        generics.push((name, choices));
        if reader.eat(",").is_none() {
            reader.expect(">")?;
            break;
        }
    }
    Ok(generics)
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
        let name = reader.ident()?;
        let parameters = reader.group(Delimiter::Parenthesis).map(macro_parameters).transpose()?;
        let value = reader.eat("=").map(|_| define_value(reader)).transpose()?;
        let head = plain(&name) + parameters.as_deref().unwrap_or_default();
        request.defines.push((head, value.clone().unwrap_or_else(|| "1".to_owned())));
        module.constants.retain(|earlier| earlier.0 != name);
        if parameters.is_none() {
            module.constants.push((name, value.map_or(Constant::Flag, constant)));
        }
    } else if reader.eat("undef").is_some() {
        request.undefined.push(plain(&reader.ident()?));
    } else if reader.eat("include").is_some() {
        request.include_directories.push(string(reader)?.into());
    } else if reader.eat("type").is_some() {
        let name = reader.ident()?;
        reader.expect("=")?;
        if reader.eat("_").is_some() {
            let message = "`= _` is for a built-in type, as in `type uchar = _;`";
            module
                .untyped
                .push(Numeric::named(&plain(&name)).ok_or(Error::new(name.span(), message))?);
        } else {
            request.mapped.push(plain(&name));
            module.types.push((name, reader.rust_type(';')?));
        }
    } else if reader.eat("declare").is_some() {
        request.declared.push(string(reader)?);
    } else if reader.eat("skip").is_some() {
        request.skipped.push(plain(&reader.ident()?));
    } else if let Some(keyword) = reader.eat("unchecked") {
        if !module.is_safe {
            return Err(Error::new(keyword.span(), "only a `safe mod` checks its kernels"));
        }
        module.unchecked.push(reader.ident()?);
    } else {
        return Err(reader
            .expected("`define`, `undef`, `include`, `type`, `declare`, `skip` or `unchecked`"));
    }
    Ok(())
}

/// The `(a,b)` of a function-like `define`.
fn macro_parameters(mut list: Reader) -> Result<String> {
    let mut names = Vec::new();
    while !list.is_empty() {
        names.push(plain(&list.ident()?));
        if !list.is_empty() {
            list.expect(",")?;
        }
    }
    Ok(format!("({})", names.join(",")))
}

fn constant(text: String) -> Constant {
    let range = i128::from(i64::MIN)..=u64::MAX.into();
    let number = text
        .parse()
        .ok()
        .filter(|number: &i128| range.contains(number) && number.to_string() == text);
    number.map_or(Constant::Text(text), Constant::Integer)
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
