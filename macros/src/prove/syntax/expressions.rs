//! The grammar of expressions.

use super::{Expression, Form, Operator};
use crate::prove::limits;
use crate::prove::types::is_device_type;
use crate::scan::fault::{Fault, Result};
use crate::scan::parse::Parser;
use crate::scan::syntax::Declaration;
use crate::scan::token::{Kind, Token};
use crate::scan::words::Word;

/// From the loosest to the tightest.
const BINARY: [&[Operator]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
const COMPOUND: [Operator; 10] = ["+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^"];
const PREFIX: [Operator; 8] = ["++", "--", "+", "-", "!", "~", "*", "&"];

pub struct Grammar<'a> {
    pub parser: Parser<'a>,
    /// How deep the tree is above what is being read.
    pub depth: usize,
}

impl Grammar<'_> {
    /// The next token if it is a word, and otherwise nothing.
    pub fn word(&self) -> &str {
        self.parser.cursor.symbols.word(self.parser.cursor.rest.first())
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.word() == word;
        if found {
            self.parser.cursor.take();
        }
        found
    }

    pub fn is_at(&self, punctuation: u8) -> bool {
        self.parser.cursor.rest.first().is_some_and(|next| next.is(punctuation))
    }

    /// The next token if it could be an operator, and otherwise nothing.
    fn operator(&self) -> String {
        match self.parser.cursor.rest {
            [Token { kind: Kind::Word(_) | Kind::Number | Kind::Quoted, .. }, ..] | [] => {
                String::new()
            }
            [next, ..] if next.is(b';') || next.is(b')') || next.is(b',') => String::new(),
            [next, ..] => self.parser.cursor.symbols.spell(&[*next]),
        }
    }

    /// Goes one level down the tree, whose depth every later stage follows by recursion.
    pub fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth <= limits::TREE_DEPTH {
            return Ok(());
        }
        let message =
            format!("statements and operators nest more than {} deep", limits::TREE_DEPTH);
        Err(Fault::new(self.parser.cursor.place, message))
    }

    /// Whether the token `ahead` of the next one starts a declaration.
    pub fn starts_type(&self, ahead: usize) -> bool {
        match self.parser.cursor.rest.get(ahead) {
            Some(Token { kind: Kind::Word(Word::Name), symbol, .. }) => {
                self.parser.scope.typedefs.get(*symbol).is_some()
                    || is_device_type(self.parser.cursor.symbols.text(*symbol))
            }
            other => other.is_some_and(Token::is_word),
        }
    }

    fn node(&self, form: Form) -> Expression {
        Expression { place: self.parser.cursor.place, form }
    }

    pub fn expression(&mut self) -> Result<Expression> {
        let mut items = vec![self.assignment()?];
        while self.parser.cursor.eat(b',') {
            items.push(self.assignment()?);
        }
        Ok(if items.len() == 1 { items.remove(0) } else { self.node(Form::Group(items)) })
    }

    pub fn initialiser(&mut self) -> Result<Expression> {
        if !self.parser.cursor.eat(b'{') {
            return self.assignment();
        }
        self.descend()?;
        let mut items = Vec::new();
        while !self.parser.cursor.eat(b'}') {
            items.push(self.initialiser()?);
            if !self.is_at(b'}') {
                self.parser.cursor.expect(b',')?;
            }
        }
        self.depth -= 1;
        Ok(self.node(Form::Braces(items)))
    }

    /// Assignments, until `close`.
    fn list(&mut self, close: u8) -> Result<Vec<Expression>> {
        let mut items = Vec::new();
        while !self.parser.cursor.eat(close) {
            if !items.is_empty() {
                self.parser.cursor.expect(b',')?;
            }
            items.push(self.assignment()?);
        }
        Ok(items)
    }

    pub fn assignment(&mut self) -> Result<Expression> {
        self.descend()?;
        let target = self.conditional()?;
        let operator = match self.operator().strip_suffix('=') {
            Some("") => Some(None),
            Some(first) => COMPOUND.into_iter().find(|known| *known == first).map(Some),
            None => None,
        };
        let whole = match operator {
            Some(operator) => {
                self.parser.cursor.take();
                let place = self.parser.cursor.place;
                Expression {
                    place,
                    form: Form::Assign(operator, Box::new([target, self.assignment()?])),
                }
            }
            None => target,
        };
        self.depth -= 1;
        Ok(whole)
    }

    pub fn conditional(&mut self) -> Result<Expression> {
        let condition = self.binary(0)?;
        if !self.parser.cursor.eat(b'?') {
            return Ok(condition);
        }
        self.descend()?;
        let chosen = self.expression()?;
        self.parser.cursor.expect(b':')?;
        let other = self.conditional()?;
        self.depth -= 1;
        Ok(self.node(Form::Conditional(Box::new([condition, chosen, other]))))
    }

    /// Operators that bind at least as tightly as row `loosest` of [`BINARY`].
    fn binary(&mut self, loosest: usize) -> Result<Expression> {
        let (depth, mut left) = (self.depth, self.unary()?);
        loop {
            let next = self.operator();
            let mut rows = BINARY.iter().enumerate().skip(loosest).take_while(|_| !next.is_empty());
            let found = rows.find_map(|(row, operators)| {
                operators.iter().find(|known| **known == next).map(|operator| (row, *operator))
            });
            let Some((row, operator)) = found else { break };
            self.parser.cursor.take();
            self.descend()?;
            let right = self.binary(row + 1)?;
            left = self.node(Form::Binary(operator, Box::new([left, right])));
        }
        self.depth = depth;
        Ok(left)
    }

    /// A type in parentheses, if one is next.
    fn type_name(&mut self) -> Result<Option<Box<Declaration>>> {
        if !(self.is_at(b'(') && self.starts_type(1)) {
            return Ok(None);
        }
        self.parser.cursor.take();
        let specified = self.local_specifiers()?;
        let declaration = self.parser.declarator(specified, 0)?;
        // The parser takes the last word of `long double` or `unsigned __int128` for a name.
        if declaration.name.is_some() {
            return Err(Fault::new(declaration.place, "this type is not understood"));
        }
        self.parser.cursor.expect(b')')?;
        Ok(Some(Box::new(declaration)))
    }

    fn unary(&mut self) -> Result<Expression> {
        let (depth, next) = (self.depth, self.operator());
        self.descend()?;
        let form = if let Some(operator) = PREFIX.into_iter().find(|known| *known == next) {
            self.parser.cursor.take();
            Form::Prefix(operator, Box::new(self.unary()?))
        } else if self.eat_word("sizeof") {
            match self.type_name()? {
                Some(declaration) => Form::SizeOfType(declaration),
                None => Form::SizeOf(Box::new(self.unary()?)),
            }
        } else if let Some(declaration) = self.type_name()? {
            let operand = if self.is_at(b'{') { self.initialiser() } else { self.unary() };
            Form::Cast(declaration, Box::new(operand?))
        } else {
            self.postfix()?.form
        };
        self.depth = depth;
        Ok(self.node(form))
    }

    fn postfix(&mut self) -> Result<Expression> {
        let mut operand = self.primary()?;
        loop {
            let next = self.operator();
            if !matches!(&*next, "[" | "." | "->" | "++" | "--") {
                return Ok(operand);
            }
            self.parser.cursor.take();
            self.descend()?;
            let form = match &*next {
                "[" => {
                    let index = self.expression()?;
                    self.parser.cursor.expect(b']')?;
                    Form::Index(Box::new([operand, index]))
                }
                "++" => Form::Postfix("++", Box::new(operand)),
                "--" => Form::Postfix("--", Box::new(operand)),
                _ if self.word().is_empty() => return Err(self.parser.cursor.expected("a member")),
                "." => Form::Member(Box::new(operand), self.parser.cursor.take()),
                _ => {
                    let target = self.node(Form::Prefix("*", Box::new(operand)));
                    Form::Member(Box::new(target), self.parser.cursor.take())
                }
            };
            operand = self.node(form);
        }
    }

    fn primary(&mut self) -> Result<Expression> {
        let form = match self.parser.cursor.peek() {
            Some(Kind::Number | Kind::Quoted) => Form::Literal(self.parser.cursor.take()),
            Some(Kind::Word(Word::Name)) if !self.starts_type(0) => {
                let name = self.parser.cursor.take();
                match self.parser.cursor.eat(b'(') {
                    true => Form::Call(name, self.list(b')')?),
                    false => Form::Name(name),
                }
            }
            Some(Kind::Punct(b'(')) => {
                self.parser.cursor.take();
                if self.is_at(b')') {
                    return Err(self.parser.cursor.expected("an expression"));
                }
                Form::Group(self.list(b')')?)
            }
            _ => return Err(self.parser.cursor.expected("an expression")),
        };
        Ok(self.node(form))
    }
}
