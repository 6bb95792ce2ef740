//! Specifiers and declarators.

use std::rc::Rc;

use super::parser::Parser;
use super::scope::Entity;
use crate::error::{Error, ErrorKind, Result, Span, check_nesting};
use crate::lex::keywords::{TypeName, Word};
use crate::lex::token::{Kind, Symbol, Token};
use crate::tree::layout::check_size;
use crate::tree::node::{Attributes, Variable};
use crate::tree::numeric::Numeric;
use crate::tree::types::{Qualified, Space, Type};

/// One declared name, or the specifiers before it.
#[derive(Clone)]
pub struct Declaration {
    pub name: Option<Symbol>,
    pub span: Span,
    /// For a function, its result. An array whose length is left open has the length 0.
    pub declared: Qualified,
    /// `Some` for a function.
    pub parameters: Option<Vec<Rc<Variable>>>,
    pub attributes: Attributes,
    pub is_typedef: bool,
    pub is_kernel: bool,
    /// Whether it is `static` or `extern`.
    pub is_static: bool,
}

enum Derivation {
    /// The qualifiers of the pointer itself.
    Pointer(Qualified),
    Array(u64),
    Function(Vec<Rc<Variable>>),
}

/// The types that need no declaration but are no keywords.
fn predeclared(name: &str) -> Option<Type> {
    Some(match name {
        "bool" => Type::BOOL,
        "size_t" | "uintptr_t" => Type::ULONG,
        "ptrdiff_t" | "intptr_t" => Type::LONG,
        // An asynchronous copy is printed as a plain loop, so its event holds no information.
        "event_t" => Type::INT,
        "cl_mem_fence_flags" => Type::UINT,
        _ => return None,
    })
}

fn is_typeof(name: &str) -> bool {
    matches!(name, "__typeof__" | "__typeof")
}

pub fn spelled(ty: Type, spelling: impl Into<Rc<str>>) -> Qualified {
    Qualified { spelling: Some(spelling.into()), ..Qualified::new(ty) }
}

pub fn invalid_type(error: Error) -> Type {
    Type::Invalid(Rc::new(error))
}

/// The type that `unsigned`, `long` and their like make together.
fn integer_type(words: &[Word]) -> Option<Qualified> {
    let count = |word: Word| words.iter().filter(|&&other| other == word).count();
    let plain = match (count(Word::Char), count(Word::Short), count(Word::Long), count(Word::Int)) {
        (1, 0, 0, 0) => "char",
        (0, 1, 0, 0 | 1) => "short",
        (0, 0, 1, 0 | 1) => "long",
        (0, 0, 0, 0 | 1) => "int",
        _ => return None,
    };
    let name: String = match (count(Word::Signed), count(Word::Unsigned)) {
        (0 | 1, 0) => plain.into(),
        (0, 1) => format!("u{plain}"),
        _ => return None,
    };
    // To C, `signed char` is not the same type as `char`.
    let spelling = if name == "char" && count(Word::Signed) == 1 { "signed char" } else { &name };
    Some(spelled(Type::Number(Numeric::named(&name)?), spelling))
}

impl Parser<'_> {
    /// Whether the token `ahead` of the next one starts a declaration.
    pub fn starts_type(&self, ahead: usize) -> bool {
        let Some(&Token { kind: Kind::Word(word), symbol, .. }) = self.rest.get(ahead) else {
            return false;
        };
        match (word, self.look_up(symbol, false)) {
            (Word::Name | Word::Type(_) | Word::Pipe, Some(entity)) => {
                matches!(entity, Entity::Type(_))
            }
            (Word::Name, None) => {
                let name: &str = self.symbols.text(symbol);
                predeclared(name).is_some() || is_typeof(name)
            }
            _ => true,
        }
    }

    fn named_type(&self, name: Symbol) -> Qualified {
        let text: Rc<str> = self.symbols.shared(name);
        let error = match (self.look_up(name, false), predeclared(&text), self.file.failure(name)) {
            (Some(Entity::Type(declared)), ..) => return declared.clone(),
            (None, Some(ty), _) => return spelled(ty, text),
            (Some(Entity::Invalid(error)), ..) | (None, _, Some(error)) => error.clone(),
            _ => Error { span: self.span, kind: ErrorKind::UndeclaredType(text.to_string()) },
        };
        spelled(invalid_type(error), text)
    }

    /// Takes a qualifier, if one is next.
    fn qualifier(&mut self, into: &mut Qualified) -> bool {
        match self.peek() {
            Some(Kind::Word(Word::Const)) => into.is_const = true,
            Some(Kind::Word(Word::Volatile)) => into.is_volatile = true,
            Some(Kind::Word(Word::Space(space))) => into.space = space,
            Some(Kind::Word(Word::Access(access))) => into.access = Some(access),
            Some(Kind::Word(Word::Inert)) => {
                into.is_restrict |= self.word().contains("restrict");
                self.skip();
                return true;
            }
            _ => return false,
        }
        self.take();
        true
    }

    /// Reads the words before a declarator, in any order.
    pub fn specifiers(&mut self) -> Result<Declaration> {
        let mut it = Declaration {
            name: None,
            span: self.next_span(),
            declared: Qualified::new(Type::Void),
            parameters: None,
            attributes: Attributes::default(),
            is_typedef: false,
            is_kernel: false,
            is_static: false,
        };
        let (mut base, mut integer): (Option<Qualified>, Vec<Word>) = (None, Vec::new());
        while let Some(Kind::Word(word)) = self.peek() {
            it.is_static |= word == Word::Inert && matches!(self.word(), "static" | "extern");
            let has_type = base.is_some() || !integer.is_empty();
            match word {
                _ if self.qualifier(&mut it.declared) => {}
                Word::Attribute => self.attributes(&mut it.attributes)?,
                Word::Name
                | Word::Type(_)
                | Word::Pipe
                | Word::Struct
                | Word::Union
                | Word::Enum
                    if has_type =>
                {
                    break;
                }
                Word::Name if is_typeof(self.word()) => base = Some(self.type_of()?),
                Word::Struct | Word::Union | Word::Enum => base = Some(self.tagged_type(word)?),
                _ => {
                    let symbol = self.take();
                    let named = |ty: Type| Some(spelled(ty, self.symbols.shared(symbol)));
                    match word {
                        Word::Name => base = Some(self.named_type(symbol)),
                        Word::Type(TypeName::Void) => base = named(Type::Void),
                        Word::Type(TypeName::Numeric(numeric)) => {
                            base = named(Type::Number(numeric))
                        }
                        Word::Type(TypeName::Object(object)) => base = named(Type::Object(object)),
                        Word::Kernel => it.is_kernel = true,
                        Word::KernelExec => it.is_kernel = self.skip_group().map(|_| true)?,
                        Word::Typedef => it.is_typedef = true,
                        Word::Pipe => it.declared.is_pipe = true,
                        _ => integer.push(word),
                    }
                }
            }
        }
        let base: Qualified = match (base, &integer[..]) {
            (Some(base), []) => base,
            (None, []) => return Err(self.expected("a type")),
            (base, words) => match integer_type(words).filter(|_| base.is_none()) {
                Some(integer) => integer,
                None => return self.invalid("these words make no type of OpenCL C"),
            },
        };
        let own = &it.declared;
        it.declared = Qualified {
            space: if own.space == Space::Private { base.space } else { own.space },
            is_const: base.is_const || own.is_const,
            is_volatile: base.is_volatile || own.is_volatile,
            is_restrict: base.is_restrict || own.is_restrict,
            is_pipe: base.is_pipe || own.is_pipe,
            access: own.access.or(base.access),
            ..base
        };
        self.file.contract =
            it.attributes.contract.filter(|_| self.blocks.is_empty()).or(self.file.contract);
        Ok(it)
    }

    pub fn declarator(&mut self, mut it: Declaration) -> Result<Declaration> {
        let derivations = self.derivations(&mut it, 0)?;
        for derivation in derivations {
            if it.parameters.is_some() {
                return self.invalid("OpenCL C has no pointers to functions");
            }
            let inner: Qualified = it.declared.clone();
            match derivation {
                Derivation::Pointer(own) => {
                    it.declared = Qualified { ty: Type::pointer_to(inner), ..own }
                }
                Derivation::Array(length) => {
                    if matches!(inner.ty, Type::Array(_, 0)) {
                        return self.invalid("a length or an alignment is left open");
                    }
                    it.declared.ty = Type::Array(Rc::new(inner.ty), length);
                    check_size(it.declared.ty.size(), it.span)?;
                }
                Derivation::Function(parameters) => it.parameters = Some(parameters),
            }
            check_nesting(it.declared.ty.depth(), "declarators", it.span)?;
        }
        Ok(it)
    }

    /// From the base outwards: `int (*p)[6]` is an array, and then a pointer.
    fn derivations(&mut self, it: &mut Declaration, depth: usize) -> Result<Vec<Derivation>> {
        check_nesting(depth, "declarators", self.span)?;
        let mut derivations: Vec<Derivation> = Vec::new();
        loop {
            self.attributes(&mut it.attributes)?;
            if self.eat(b'*') {
                derivations.push(Derivation::Pointer(Qualified::new(Type::Void)));
                continue;
            }
            let Some(Derivation::Pointer(own)) = derivations.last_mut() else { break };
            if !self.qualifier(own) {
                break;
            }
        }
        let mut inner: Vec<Derivation> = Vec::new();
        if let Some(Kind::Word(Word::Name | Word::Type(_) | Word::Pipe)) = self.peek() {
            it.name = Some(self.take());
            it.span = self.span;
        } else if self.eat(b'(') {
            inner = self.derivations(it, depth + 1)?;
            self.expect(b')')?;
        }
        let pointers = derivations.len();
        loop {
            check_nesting(derivations.len(), "declarators", self.span)?;
            self.attributes(&mut it.attributes)?;
            if self.eat(b'[') {
                while self.qualifier(&mut Qualified::new(Type::Void)) {}
                derivations.push(Derivation::Array(if self.is_at(b']') {
                    0
                } else {
                    self.positive_constant()?
                }));
                self.expect(b']')?;
            } else if self.eat(b'(') {
                derivations.push(Derivation::Function(self.nested(Self::parameters)?));
            } else {
                break;
            }
        }
        derivations[pointers..].reverse();
        derivations.append(&mut inner);
        Ok(derivations)
    }

    fn parameters(&mut self) -> Result<Vec<Rc<Variable>>> {
        if matches!(self.rest, [only, close, ..] if only.kind == Kind::Word(Word::Type(TypeName::Void)) && close.is(b')'))
        {
            self.take();
        }
        let mut parameters: Vec<Rc<Variable>> = Vec::new();
        while !self.eat(b')') {
            if !parameters.is_empty() && !self.eat(b',') {
                return Err(self.expected("`,` or `)`"));
            }
            let specified = self.specifiers()?;
            let Declaration { name, span, mut declared, .. } = self.declarator(specified)?;
            let mut name: Option<Rc<str>> = name.map(|name| self.symbols.shared(name));
            match &declared.ty {
                Type::Array(element, _) => {
                    let target = Qualified { ty: (**element).clone(), ..declared };
                    declared = Qualified::new(Type::pointer_to(target));
                }
                // C89 reads `const name` as `const int name`.
                Type::Invalid(error)
                    if name.is_none()
                        && declared.is_const
                        && matches!(error.kind, ErrorKind::UndeclaredType(_)) =>
                {
                    name = declared.spelling;
                    declared = spelled(Type::INT, "int");
                }
                _ => {}
            }
            parameters.push(self.new_variable(name.unwrap_or_default(), declared, span));
        }
        Ok(parameters)
    }

    /// Declares the name of a `typedef`.
    pub fn typedef(&mut self, it: Declaration) -> Result<()> {
        let name: Symbol = it.name.ok_or_else(|| self.expected("a name"))?;
        let mut declared = it.declared;
        declared.align = it.attributes.packing.least_align.or(declared.align);
        // A signature names a struct or an enum by its typedef, which it may have in place of a tag.
        let is_tagged =
            declared.spelling.as_ref().is_none_or(|it| it.contains(' ') && &**it != "signed char");
        if is_tagged && (declared.is_enum || matches!(declared.ty, Type::Record(_))) {
            declared.spelling = Some(self.symbols.shared(name));
        }
        if let Some(condition) = self.undecided {
            declared.ty = invalid_type(Error::undecided(it.span, condition));
        }
        self.declare((name, false), Entity::Type(declared));
        Ok(())
    }

    /// A type in parentheses, if one is next.
    pub fn type_name(&mut self) -> Result<Option<Qualified>> {
        if !(self.is_at(b'(') && self.starts_type(1)) {
            return Ok(None);
        }
        self.take();
        let specified = self.specifiers()?;
        let declaration = self.declarator(specified)?;
        // The last word of `long double` or `unsigned __int128` was taken for a name.
        if declaration.name.is_some() || declaration.parameters.is_some() {
            return self.unsupported("this type is not supported");
        }
        self.expect(b')')?;
        Ok(Some(declaration.declared))
    }
}
