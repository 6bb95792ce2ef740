//! The grammar of C declarations.

use std::rc::Rc;

use super::cursor::Cursor;
use super::fault::{Fault, Result, check_nesting};
use super::split::{Packing, Statement};
use super::syntax::{
    Attributes, Base, Compound, Constant, Declaration, Derivation, Members, Qualifiers, Rank,
    Scope, Spelling,
};
use super::token::{Kind, Place, Symbol, Symbols, Token, group_end};
use super::words::{Builtin, Numeric, Word};

pub struct Parser<'a> {
    pub cursor: Cursor<'a>,
    pub scope: &'a mut Scope,
    packing: Packing,
    by_hand: bool,
    is_typedef: bool,
}

impl<'a> Parser<'a> {
    pub fn new(
        statement: &'a Statement,
        by_hand: bool,
        scope: &'a mut Scope,
        symbols: &'a Symbols,
    ) -> Self {
        Self {
            packing: statement.packing,
            by_hand,
            ..Self::over(&statement.tokens, scope, symbols)
        }
    }

    /// `tokens` must not be empty.
    pub fn over(tokens: &'a [Token], scope: &'a mut Scope, symbols: &'a Symbols) -> Self {
        let cursor = Cursor { rest: tokens, symbols, place: tokens[0].place, doubt: None };
        Self { cursor, scope, packing: Packing::default(), by_hand: false, is_typedef: false }
    }

    /// Reads a kernel's header.
    pub fn function(&mut self) -> Result<Declaration> {
        let function = self.parameter(0)?;
        if self.cursor.rest.is_empty() {
            Ok(function)
        } else {
            Err(self.cursor.expected("the kernel's body"))
        }
    }

    /// Adds the types that the statement declares to the scope.
    pub fn types(&mut self) -> Result<()> {
        let specified = self.specifiers(0)?;
        while self.is_typedef {
            let typedef = self.declarator(specified.clone(), 0)?;
            let name = typedef.name.ok_or_else(|| self.cursor.expected("a name"))?;
            self.scope.typedefs.declare(name, self.rank(typedef.doubt), typedef);
            self.is_typedef = self.cursor.eat(b',');
        }
        Ok(())
    }

    fn rank(&self, doubt: Option<Place>) -> Rank {
        match doubt {
            _ if self.by_hand => Rank::ByHand,
            Some(_) => Rank::Undecided,
            None => Rank::Read,
        }
    }

    fn parameter(&mut self, depth: usize) -> Result<Declaration> {
        let specified = self.specifiers(depth)?;
        self.declarator(specified, depth)
    }

    /// Reads the words before a declarator, in any order.
    pub fn specifiers(&mut self, depth: usize) -> Result<Declaration> {
        let (mut qualifiers, mut attributes) = (Qualifiers::default(), Attributes::default());
        let (mut base, mut integer) = (None, Vec::new());
        while let Some(Kind::Word(word)) = self.cursor.peek() {
            let has_type = base.is_some() || !integer.is_empty();
            match word {
                Word::Attribute => self.cursor.attributes(&mut attributes)?,
                Word::Inert => self.cursor.skip(),
                Word::KernelExec => {
                    self.cursor.take();
                    self.cursor.skip_group()?;
                }
                Word::Name
                | Word::Builtin(_)
                | Word::Pipe
                | Word::Struct
                | Word::Union
                | Word::Enum
                    if has_type =>
                {
                    break;
                }
                Word::Name => base = Some(Base::Typedef(self.cursor.take())),
                Word::Builtin(builtin) => {
                    base = Some(Base::Builtin(builtin, Spelling::Word(self.cursor.take())))
                }
                Word::Struct | Word::Union | Word::Enum => {
                    base = Some(self.compound(word, depth + 1)?)
                }
                _ => {
                    self.cursor.take();
                    match word {
                        Word::Kernel => {}
                        Word::Typedef => self.is_typedef = true,
                        Word::Const => qualifiers.is_const = true,
                        Word::Volatile => qualifiers.is_volatile = true,
                        Word::Pipe => qualifiers.is_pipe = true,
                        Word::Space(space) => qualifiers.space = Some(space),
                        Word::Access(access) => qualifiers.access = Some(access),
                        _ => integer.push(word),
                    }
                }
            }
        }
        let place = self.cursor.place;
        let base = match (base, &integer[..]) {
            (Some(base), []) => base,
            (None, []) => return Err(self.cursor.expected("a type")),
            (base, words) => integer_type(words)
                .filter(|_| base.is_none())
                .ok_or_else(|| Fault::new(place, "these words make no type of OpenCL C"))?,
        };
        Ok(Declaration {
            name: None,
            place,
            base,
            qualifiers,
            derivations: Vec::new(),
            attributes,
            doubt: None,
        })
    }

    pub fn declarator(
        &mut self,
        mut declaration: Declaration,
        depth: usize,
    ) -> Result<Declaration> {
        declaration.derivations = self.derivations(&mut declaration, depth)?;
        declaration.doubt = self.cursor.doubt;
        Ok(declaration)
    }

    fn derivations(
        &mut self,
        declaration: &mut Declaration,
        depth: usize,
    ) -> Result<Vec<Derivation>> {
        check_nesting(depth, "declarators", self.cursor.place)?;
        let mut derivations = Vec::new();
        loop {
            match self.cursor.peek() {
                Some(Kind::Punct(b'*')) => {
                    self.cursor.take();
                    derivations.push(Derivation::Pointer);
                }
                Some(Kind::Word(Word::Attribute)) => {
                    self.cursor.attributes(&mut declaration.attributes)?
                }
                // These qualify the pointer itself, not what it points to.
                Some(Kind::Word(Word::Const | Word::Volatile | Word::Inert | Word::Space(_))) => {
                    self.cursor.skip()
                }
                _ => break,
            }
        }
        let mut inner = Vec::new();
        if let Some(Kind::Word(Word::Name | Word::Builtin(_) | Word::Pipe)) = self.cursor.peek() {
            declaration.name = Some(self.cursor.take());
            declaration.place = self.cursor.place;
        } else if self.cursor.eat(b'(') {
            inner = self.derivations(declaration, depth + 1)?;
            self.cursor.expect(b')')?;
        }
        let pointers = derivations.len();
        loop {
            check_nesting(derivations.len(), "declarators", self.cursor.place)?;
            self.cursor.attributes(&mut declaration.attributes)?;
            if let Some(Kind::Punct(b'[')) = self.cursor.peek() {
                self.cursor.doubt = self.cursor.doubt.or(self.cursor.rest[0].doubt);
                derivations.push(Derivation::Array(self.cursor.skip_group()?.to_vec()));
            } else if self.cursor.eat(b'(') {
                derivations.push(Derivation::Function(self.parameters(depth + 1)?));
            } else {
                break;
            }
        }
        derivations[pointers..].reverse();
        derivations.append(&mut inner);
        Ok(derivations)
    }

    fn parameters(&mut self, depth: usize) -> Result<Vec<Declaration>> {
        if matches!(self.cursor.rest, [only, close, ..] if only.kind == Kind::Word(Word::Builtin(Builtin::Void)) && close.is(b')'))
        {
            self.cursor.take();
        }
        let mut parameters = Vec::new();
        while !self.cursor.eat(b')') {
            if !parameters.is_empty() && !self.cursor.eat(b',') {
                return Err(self.cursor.expected("`,` or `)`"));
            }
            parameters.push(self.parameter(depth)?);
        }
        Ok(parameters)
    }

    fn compound(&mut self, keyword: Word, depth: usize) -> Result<Base> {
        self.cursor.take();
        let place = self.cursor.place;
        check_nesting(depth, "structs", place)?;
        let mut attributes = Attributes::default();
        self.cursor.attributes(&mut attributes)?;
        let tag = matches!(self.cursor.peek(), Some(Kind::Word(_))).then(|| self.cursor.take());
        if self.cursor.peek() != Some(Kind::Punct(b'{')) {
            return tag.map(Base::Tag).ok_or_else(|| self.cursor.expected("a name or `{`"));
        }
        let body = self.cursor.skip_group()?;
        let members = if keyword == Word::Enum {
            Members::Enum(self.constants(body))
        } else {
            // A fault among the members matters only if a kernel takes this type.
            let (after, outer_doubt) =
                (std::mem::replace(&mut self.cursor.rest, body), self.cursor.doubt);
            let fields = self.fields(depth);
            (self.cursor.rest, self.cursor.doubt) = (after, outer_doubt);
            if keyword == Word::Struct { Members::Struct(fields) } else { Members::Union(fields) }
        };
        self.cursor.attributes(&mut attributes)?;
        let (index, doubt) = (self.scope.compounds.len(), self.cursor.doubt);
        self.scope.compounds.push(Compound {
            tag,
            place,
            members,
            attributes,
            packing: self.packing,
            doubt,
        });
        if let Some(tag) = tag {
            self.scope.tags.declare(tag, self.rank(doubt), index);
        }
        Ok(Base::Compound(index))
    }

    fn fields(&mut self, depth: usize) -> Result<Vec<Declaration>> {
        let mut fields = Vec::new();
        while !self.cursor.rest.is_empty() {
            if self.cursor.eat(b';') {
                continue;
            }
            let specified = self.specifiers(depth)?;
            loop {
                fields.push(self.declarator(specified.clone(), depth)?);
                if !self.cursor.eat(b',') {
                    break;
                }
            }
            if self.cursor.eat(b':') {
                return Err(Fault::new(self.cursor.place, "OpenCL C has no bit-fields"));
            }
            self.cursor.expect(b';')?;
        }
        Ok(fields)
    }

    fn constants(&mut self, mut body: &[Token]) -> Vec<Symbol> {
        let mut names = Vec::new();
        let (mut start, mut steps, mut doubt): (Rc<[Token]>, _, _) =
            (Rc::new([]), 0, self.cursor.doubt);
        while let [name, ..] = body {
            let mut end = 0;
            while body.get(end).is_some_and(|token| !token.is(b',')) {
                end = if body[end].is(b'(') {
                    group_end(body, end).unwrap_or(body.len())
                } else {
                    end + 1
                };
            }
            doubt = doubt.or(name.doubt);
            if let Some(equals) = body[..end].iter().position(|token| token.is(b'=')) {
                (start, steps) = (body[equals + 1..end].into(), 0);
            }
            if name.is_word() {
                let constant = doubt.map_or(Ok(Constant { start: start.clone(), steps }), Err);
                self.scope.constants.declare(name.symbol, self.rank(doubt), constant);
                names.push(name.symbol);
            }
            steps += 1;
            body = body.get(end + 1..).unwrap_or_default();
        }
        names
    }
}

/// The type that `unsigned`, `long` and their like make together.
fn integer_type(words: &[Word]) -> Option<Base> {
    let count = |word| words.iter().filter(|&&other| other == word).count();
    let (plain, unsigned) =
        match (count(Word::Char), count(Word::Short), count(Word::Long), count(Word::Int)) {
            (1, 0, 0, 0) => ("char", "uchar"),
            (0, 1, 0, 0 | 1) => ("short", "ushort"),
            (0, 0, 1, 0 | 1) => ("long", "ulong"),
            (0, 0, 0, 0 | 1) => ("int", "uint"),
            _ => return None,
        };
    let (name, spelling) = match (count(Word::Signed), count(Word::Unsigned)) {
        // To C, `signed char` is not the same type as `char`.
        (1, 0) if plain == "char" => (plain, "signed char"),
        (0 | 1, 0) => (plain, plain),
        (0, 1) => (unsigned, unsigned),
        _ => return None,
    };
    Some(Base::Builtin(Builtin::Numeric(Numeric::named(name)?), Spelling::Phrase(spelling)))
}
