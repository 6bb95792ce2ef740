//! The grammar of expressions.

use std::rc::Rc;

use super::literals;
use super::parser::Parser;
use super::scope::{Entity, FileScope};
use crate::error::{Error, Result, Span};
use crate::lex::keywords::Word;
use crate::lex::token::{Kind as TokenKind, Symbol, Symbols, Token};
use crate::tree::layout::check_size;
use crate::tree::node::{Expression, Kind};
use crate::tree::numeric::Scalar;
use crate::tree::operator::Operator;
use crate::tree::types::{Qualified, Type};

/// How many tokens of an access a message quotes.
const QUOTED_TOKENS: usize = 24;

/// The value of an expression in a directive, or `None` if it depends on a name in it.
pub fn directive_value(
    tokens: &[Token],
    span: Span,
    symbols: &mut Symbols,
) -> Result<Option<i128>> {
    let mut file = FileScope::default();
    let mut parser = Parser::new(tokens, span, &mut file, symbols);
    parser.in_directive = true;
    let value = parser.conditional()?;
    parser.expect_end().map(|()| value.integer())
}

impl Parser<'_> {
    pub fn constant(&mut self) -> Result<i128> {
        let value = self.conditional().and_then(|value| self.value(value))?;
        value.integer().map_or_else(|| self.invalid("this must be an integer constant"), Ok)
    }

    /// The value of an array's length or of an alignment.
    pub fn positive_constant(&mut self) -> Result<u64> {
        if self.rest.is_empty() {
            return self.invalid("a length or an alignment is left open");
        }
        match u64::try_from(self.constant()?) {
            Ok(value @ 1..) => check_size(value, self.span).map(|()| value),
            _ => self.invalid("this must be a positive number"),
        }
    }

    /// A whole expression, as a value.
    pub fn expression(&mut self) -> Result<Expression> {
        let expression = self.comma()?;
        self.value(expression)
    }

    /// An operand of the comma operator, as a value.
    pub fn assignment(&mut self) -> Result<Expression> {
        let expression = self.nested(Self::assignment_or_place)?;
        self.value(expression)
    }

    fn comma(&mut self) -> Result<Expression> {
        let first = self.nested(Self::assignment_or_place)?;
        if !self.is_at(b',') {
            return Ok(first);
        }
        let mut items = vec![self.value(first)?];
        while self.eat(b',') {
            items.push(self.assignment()?);
        }
        match items[items.len() - 1].ty.clone() {
            Type::Object(_) => self.unsupported("`,` cannot give an image or a sampler"),
            ty => Ok(self.node(ty, Kind::Comma(items))),
        }
    }

    /// Values with commas between them, up to and with the closing parenthesis.
    pub fn arguments(&mut self) -> Result<Vec<Expression>> {
        let mut items: Vec<Expression> = Vec::new();
        while !self.eat(b')') {
            if !items.is_empty() && !self.eat(b',') {
                return Err(self.expected("`,` or `)`"));
            }
            items.push(self.assignment()?);
        }
        Ok(items)
    }

    fn assignment_or_place(&mut self) -> Result<Expression> {
        let target = self.conditional()?;
        let operator: Option<Operator> = match self.peek() {
            Some(TokenKind::Punct(b'=')) => None,
            Some(TokenKind::Pair(first, b'=')) => Operator::spelled(&[first]),
            Some(TokenKind::Triple(first, second, b'=')) => Operator::spelled(&[first, second]),
            _ => return Ok(target),
        };
        self.take();
        let value = self.assignment()?;
        self.assign(target, operator, value, false)
    }

    fn conditional(&mut self) -> Result<Expression> {
        let condition = self.binary_chain(0)?;
        if !self.eat(b'?') {
            return Ok(condition);
        }
        let (condition, chosen) = (self.value(condition)?, self.expression()?);
        self.expect(b':')?;
        let other = self.nested(Self::conditional).and_then(|other| self.value(other))?;
        self.choose(condition, chosen, other)
    }

    /// Operators whose precedence is at least `loosest`.
    fn binary_chain(&mut self, loosest: u8) -> Result<Expression> {
        let (depth, mut left) = (self.depth, self.unary()?);
        loop {
            let operator: Option<Operator> = match self.peek() {
                Some(TokenKind::Punct(b';' | b')' | b',' | b']')) => None,
                Some(TokenKind::Punct(only)) => Operator::spelled(&[only]),
                Some(TokenKind::Pair(first, second)) => Operator::spelled(&[first, second]),
                _ => None,
            };
            let Some(operator) = operator.filter(|it| it.precedence() >= loosest) else { break };
            self.take();
            // A constant is folded, and adds no level.
            self.depth = if left.integer().is_some() { depth } else { self.depth };
            self.descend()?;
            let (first, second) =
                (self.value(left)?, self.binary_chain(operator.precedence() + 1)?);
            let second = self.value(second)?;
            left = self.binary(operator, first, second)?;
        }
        self.depth = depth;
        Ok(left)
    }

    fn unary_value(&mut self) -> Result<Expression> {
        let operand = self.nested(Self::unary)?;
        self.value(operand)
    }

    fn unary(&mut self) -> Result<Expression> {
        let start = self.rest;
        match self.peek() {
            Some(TokenKind::Pair(sign @ (b'+' | b'-'), same)) if sign == same => {
                self.take();
                let target = self.nested(Self::unary)?;
                self.increment(target, sign, false)
            }
            Some(TokenKind::Punct(sign @ (b'+' | b'-' | b'~' | b'!' | b'*'))) => {
                self.take();
                let operand = self.unary_value()?;
                if sign != b'*' {
                    return self.prefix(sign, operand);
                }
                let zero = self.integer(0, Type::INT);
                self.index(operand, zero).map(|place| self.quoting(start, place))
            }
            _ if self.eat(b'&') => self.nested(Self::unary).and_then(|place| self.address(place)),
            _ if matches!(self.word(), "sizeof" | "vec_step") => self.measure(),
            _ => match self.type_name()? {
                Some(declared) => self.cast(declared, start),
                None => self.primary().and_then(|operand| self.postfix(operand, start)),
            },
        }
    }

    /// `__typeof__(...)`
    pub fn type_of(&mut self) -> Result<Qualified> {
        self.take();
        if let Some(declared) = self.nested(Self::type_name)? {
            return Ok(declared);
        }
        self.expect(b'(')?;
        let operand: Expression = self.comma()?;
        self.expect(b')')?;
        Ok(if operand.is_place() { operand.qualified() } else { Qualified::new(operand.ty) })
    }

    fn measure(&mut self) -> Result<Expression> {
        let is_size = self.word() == "sizeof";
        self.take();
        let ty: Type = match self.type_name()? {
            Some(declared) => declared.ty,
            None => self.nested(Self::unary)?.ty,
        };
        ty.require_complete(self.span)?;
        let lanes = ty.numeric().map_or(1, |numeric| numeric.lanes.next_power_of_two());
        Ok(if is_size {
            self.integer(ty.size().into(), Type::ULONG)
        } else {
            self.integer(lanes as i128, Type::INT)
        })
    }

    fn cast(&mut self, declared: Qualified, start: &[Token]) -> Result<Expression> {
        let mut ty = declared.ty;
        let is_vector = ty.numeric().is_some_and(|numeric| numeric.lanes > 1);
        let literal = if self.is_at(b'{') {
            ty.require_complete(self.span)?;
            self.initialiser(&mut ty)?
        } else if is_vector && self.is_at(b'(') && !self.starts_type(1) {
            self.take();
            let parts = self.arguments()?;
            self.vector(&ty, parts)?
        } else {
            let operand = self.unary_value()?;
            return self.cast_value(operand, &ty);
        };
        self.postfix(literal, start)
    }

    /// Notes the source of an access, which starts at `start` and ends here.
    fn quoting(&self, start: &[Token], expression: Expression) -> Expression {
        let tokens = &start[..start.len() - self.rest.len()];
        let text = match tokens.split_at_checked(QUOTED_TOKENS) {
            Some((first, [_, ..])) => self.symbols.spell(first) + " ...",
            _ => self.symbols.spell(tokens),
        };
        Expression { text: Some(text.into()), span: tokens[0].span, ..expression }
    }

    fn postfix(&mut self, mut operand: Expression, start: &[Token]) -> Result<Expression> {
        let depth = self.depth;
        loop {
            let next = self.peek();
            operand = match next {
                _ if self.eat(b'[') => {
                    let index = self.expression()?;
                    self.expect(b']')?;
                    self.index(operand, index).map(|place| self.quoting(start, place))?
                }
                Some(TokenKind::Pair(sign @ (b'+' | b'-'), same)) if sign == same => {
                    self.take();
                    self.increment(operand, sign, true)?
                }
                Some(TokenKind::Punct(b'.') | TokenKind::Pair(b'-', b'>')) => {
                    self.take();
                    if next != Some(TokenKind::Punct(b'.')) {
                        let zero = self.integer(0, Type::INT);
                        operand = self.index(operand, zero)?;
                    }
                    if self.word().is_empty() {
                        return Err(self.expected("a member"));
                    }
                    let name = self.take();
                    let member = self.member(operand, &self.symbols.shared(name))?;
                    if member.can_stray() { self.quoting(start, member) } else { member }
                }
                _ => break,
            };
            self.descend()?;
        }
        self.depth = depth;
        Ok(operand)
    }

    fn primary(&mut self) -> Result<Expression> {
        let start = self.rest;
        match self.peek() {
            Some(TokenKind::Number) => self.number(),
            Some(TokenKind::Quoted) => self.quoted(),
            Some(TokenKind::Word(_)) if self.in_directive => {
                self.take();
                Ok(self.node(Type::LONG, Kind::Literal("unknown".into())))
            }
            Some(TokenKind::Word(Word::Name | Word::Type(_) | Word::Pipe))
                if !self.starts_type(0) =>
            {
                let name = self.take();
                if !self.eat(b'(') {
                    return self.name(name);
                }
                let (span, arguments) = (self.span, self.arguments()?);
                self.span = span;
                self.call(name, arguments).map(|call| self.quoting(start, call))
            }
            _ if self.eat(b'(') => {
                if self.is_at(b'{') {
                    return self.unsupported("a block inside an expression is not supported");
                }
                let inner = self.comma()?;
                self.expect(b')').map(|()| inner)
            }
            _ => Err(self.expected("an expression")),
        }
    }

    fn number(&mut self) -> Result<Expression> {
        let symbol = self.take();
        let text: Rc<str> = self.symbols.shared(symbol);
        match literals::integer(&text) {
            Some((value, ty)) if self.in_directive => {
                let is_unsigned = ty == Scalar::ULong || text.contains(['u', 'U']);
                Ok(self.integer(value, if is_unsigned { Type::ULONG } else { Type::LONG }))
            }
            Some((value, ty)) => Ok(self.integer(value, Type::scalar(ty))),
            None => match literals::float(&text).filter(|_| !self.in_directive) {
                Some(ty) => Ok(self.node(Type::scalar(ty), Kind::Literal(text))),
                None => self.invalid(format!("`{text}` is no valid number")),
            },
        }
    }

    /// The bytes of all quotes that come next.
    pub fn quoted_bytes(&mut self) -> Result<Vec<u8>> {
        let mut bytes: Vec<u8> = Vec::new();
        while self.peek() == Some(TokenKind::Quoted) {
            let symbol = self.take();
            bytes.extend(literals::decode_string(self.symbols.text(symbol), self.span)?);
        }
        Ok(bytes)
    }

    /// A character, or strings end to end. A string has no type, since only `printf` takes one.
    fn quoted(&mut self) -> Result<Expression> {
        let is_string: bool = self.symbols.text(self.rest[0].symbol).starts_with('"');
        let bytes: Vec<u8> = self.quoted_bytes()?;
        match bytes[..] {
            _ if is_string && !self.in_directive => {
                Ok(self.node(Type::Void, Kind::Literal(literals::encode_string(&bytes).into())))
            }
            [only] if !is_string => Ok(self.integer((only as i8).into(), Type::INT)),
            _ => self.invalid("these quotes must hold one character"),
        }
    }

    fn name(&mut self, name: Symbol) -> Result<Expression> {
        let text: Rc<str> = self.symbols.shared(name);
        match self.look_up(name, false).cloned() {
            Some(Entity::Variable(variable)) => {
                if self.initialising == Some(variable.id) {
                    variable.is_used_early.set(true);
                }
                Ok(self.node(variable.declared.ty.clone(), Kind::Variable(variable)))
            }
            Some(Entity::Constant(value)) => Ok(self.node(value.ty, value.kind)),
            Some(Entity::Invalid(error)) => Err(error),
            Some(_) => self.invalid(format!("`{text}` is not a value")),
            None if &*text == "NULL" => Ok(self.zero(Type::pointer_to(Qualified::new(Type::Void)))),
            None => match literals::predefined(&text) {
                Some((ty, Some(value))) => Ok(self.integer(value, Type::scalar(ty))),
                Some((ty, None)) => Ok(self.node(Type::scalar(ty), Kind::Literal(text))),
                None => Err(self.undeclared(name, "")),
            },
        }
    }

    /// The error for a name that means nothing here. `what` says what it is used as.
    pub fn undeclared(&self, name: Symbol, what: &str) -> Error {
        const EXTENSIONS: &str = "_ amd_ arm_ atomic_ clock_read_ commit_ enqueue_ get_default_queue \
            get_fence get_image_num get_kernel_ get_pipe_ get_sub_group_ img_ intel_ ndrange_ qcom_ \
            read_image read_pipe reserve_ sub_group_ to_global to_local to_private work_group_ write_image write_pipe";
        let text = self.symbols.text(name);
        let is_extension = EXTENSIONS.split(' ').any(|prefix| text.starts_with(prefix));
        self.file.failure(name).cloned().unwrap_or_else(|| match is_extension {
            true => Error::unsupported(
                self.span,
                format!("{what}`{text}` is not declared, or not supported"),
            ),
            false => Error::new(self.span, format!("{what}`{text}` is not declared")),
        })
    }
}
