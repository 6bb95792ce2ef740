//! Statements, and the variables that they declare.

use std::rc::Rc;

use super::declarations::Declaration;
use super::parser::Parser;
use super::scope::Entity;
use crate::error::{Error, ErrorKind, Result, Span};
use crate::lex::keywords::Word;
use crate::lex::token::{Kind as TokenKind, Symbol, Token};
use crate::limits;
use crate::tree::node::{Arm, Attributes, Expression, Kind, Loop, Statement, StatementKind};
use crate::tree::operator::Operator;
use crate::tree::types::{Space, Type};

/// Whether a compiler can work the value out, and gets the same as the printed text would.
fn is_static_value(value: &Expression) -> bool {
    let is_whole =
        |node: &Expression| node.ty.numeric().is_none_or(|numeric| numeric.scalar.is_integer());
    !value.any(&|node| match &node.kind {
        Kind::Variable(variable) => variable.constant.get().is_none(),
        Kind::Binary(Operator::Divide | Operator::Remainder, _) => is_whole(node),
        Kind::Convert(operand) => is_whole(node) && operand.integer().is_none(),
        Kind::Address(_) | Kind::Assign(_) | Kind::Call(..) | Kind::Index(_) => true,
        Kind::Builtin(_, name, _) => !name.starts_with("as_"),
        _ => false,
    })
}

impl Parser<'_> {
    pub fn statement_at(&mut self, span: Span, kind: StatementKind) -> Statement {
        Statement { id: self.new_id(), span, kind }
    }

    fn in_scope<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.blocks.push(Default::default());
        let result = read(self);
        self.blocks.pop();
        result
    }

    pub fn block(&mut self) -> Result<Vec<Statement>> {
        self.expect(b'{')?;
        self.in_scope(|this| {
            let mut statements: Vec<Statement> = Vec::new();
            while !this.eat(b'}') {
                this.block_item(&mut statements)?;
            }
            Ok(statements)
        })
    }

    fn block_item(&mut self, into: &mut Vec<Statement>) -> Result<()> {
        let (start, mut attributes) = (self.rest, Attributes::default());
        self.attributes(&mut attributes)?;
        if let Some(state) = attributes.contract {
            into.push(self.statement_at(self.span, StatementKind::Contract(state)));
        }
        let is_declaration = self.starts_type(0);
        if !self.is_at(b'}') || self.rest.is_empty() {
            self.rest = start;
            if is_declaration {
                self.local_declaration(into)?
            } else {
                into.push(self.statement()?)
            }
        }
        Ok(())
    }

    fn local_declaration(&mut self, into: &mut Vec<Statement>) -> Result<()> {
        let specified = self.specifiers()?;
        while !self.is_at(b';') {
            let declaration = self.declarator(specified.clone())?;
            if declaration.is_typedef {
                self.typedef(declaration)?;
            } else if declaration.parameters.is_none() {
                into.extend(self.variable(declaration)?);
            }
            if !self.eat(b',') {
                break;
            }
        }
        self.expect(b';')
    }

    /// Declares a variable with its initialiser. Only one in private or local memory needs a statement.
    pub fn variable(&mut self, it: Declaration) -> Result<Option<Statement>> {
        let symbol: Symbol = it.name.ok_or_else(|| self.expected("a name"))?;
        let (name, mut declared): (Rc<str>, _) = (self.symbols.shared(symbol), it.declared);
        declared.align = declared.align.max(it.attributes.packing.least_align);
        if declared.ty == Type::SAMPLER {
            self.expect(b'=')?;
            let sampler = self.initialiser(&mut declared.ty)?;
            self.declare((symbol, false), Entity::Constant(sampler));
            return Ok(None);
        }
        declared.ty.require_complete(it.span)?;
        if (it.is_static || self.blocks.is_empty()) && declared.space != Space::Local {
            if !declared.is_const && declared.space != Space::Constant {
                return self
                    .unsupported(format!("`{name}` outlives a launch, so it must be `constant`"));
            }
            declared.space = Space::Constant;
        }
        // The length of an open array is known only after its initialiser, so the initialiser cannot use the array.
        let is_open = matches!(declared.ty, Type::Array(_, 0));
        let early = if is_open && self.eat(b'=') {
            Some(self.initialiser(&mut declared.ty)?)
        } else {
            None
        };
        let variable = self.new_variable(name.clone(), declared, it.span);
        let (declared, mut ty) = (&variable.declared, variable.declared.ty.clone());
        self.declare((symbol, false), Entity::Variable(variable.clone()));
        self.initialising = Some(variable.id);
        let value = if early.is_none() && self.eat(b'=') {
            self.initialiser(&mut ty).map(Some)
        } else {
            Ok(early)
        };
        self.initialising = None;
        let outcome = value.and_then(|value| match (declared.space, value) {
            _ if ty.size() == 0 => self.invalid(format!("`{name}` has no size")),
            (Space::Private, _)
                if ty.size().max(declared.align.unwrap_or(0)) > limits::PRIVATE_BYTES =>
            {
                self.unsupported(format!(
                    "`{name}` takes more than {} KiB of private memory",
                    limits::PRIVATE_BYTES >> 10
                ))
            }
            (Space::Constant, Some(value)) if is_static_value(&value) && !ty.has_pointers() => {
                Ok(Some(value))
            }
            (Space::Constant, _) => {
                self.unsupported(format!("the value of `{name}` is not a plain constant"))
            }
            (Space::Local, Some(_)) => {
                self.invalid("a `local` variable cannot have an initialiser")
            }
            (Space::Global, _) => {
                self.unsupported("a variable in `global` memory is not supported")
            }
            (_, value) => Ok(value),
        });
        let value = outcome
            .inspect_err(|error| self.declare((symbol, false), Entity::Invalid(error.clone())))?;
        if (declared.is_const || declared.space == Space::Constant) && !declared.is_volatile {
            variable.known.set(value.as_ref().and_then(Expression::integer));
        }
        match value {
            Some(value) if declared.space == Space::Constant => {
                variable.constant.get_or_init(|| value);
                Ok(None)
            }
            value => Ok(Some(self.statement_at(it.span, StatementKind::Declare(variable, value)))),
        }
    }

    fn condition(&mut self) -> Result<Expression> {
        let value = self.expression()?;
        self.convert(value, &Type::BOOL)
    }

    fn parenthesised<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(b'(')?;
        let value = read(self)?;
        self.expect(b')').map(|()| value)
    }

    /// An expression, if there is one before `end`.
    fn until(&mut self, end: u8) -> Result<Option<Expression>> {
        let expression = (!self.is_at(end)).then(|| self.expression()).transpose()?;
        self.expect(end).map(|()| expression)
    }

    fn statement(&mut self) -> Result<Statement> {
        let mut attributes = Attributes::default();
        self.attributes(&mut attributes)?;
        let span = self.next_span();
        let kind = self.nested(|this| this.statement_kind(span, attributes.unroll))?;
        Ok(self.statement_at(span, kind))
    }

    fn statement_kind(&mut self, span: Span, unroll: Option<u64>) -> Result<StatementKind> {
        let rest = self.rest;
        Ok(match rest {
            [open, ..] if open.is(b'{') => StatementKind::Block(self.block()?),
            // Macros produce GNU's statement expressions. One that is a whole statement is just a block.
            [open, brace, ..] if open.is(b'(') && brace.is(b'{') => {
                let statements = self.parenthesised(Self::block)?;
                self.expect(b';').map(|()| StatementKind::Block(statements))?
            }
            _ if self.eat_word("if") => {
                let (condition, chosen) = (self.parenthesised(Self::condition)?, self.statement()?);
                let other = match self.eat_word("else") {
                    true => self.statement()?,
                    false => self.statement_at(span, StatementKind::Block(Vec::new())),
                };
                StatementKind::If(condition, Box::new([chosen, other]))
            }
            _ if self.eat_word("while") => {
                let (test, body) = (self.parenthesised(Self::condition)?, self.loop_body()?);
                StatementKind::Loop(Box::new(Loop {
                    test,
                    tests_last: false,
                    body,
                    step: None,
                    unroll,
                }))
            }
            _ if self.eat_word("do") => {
                let body = self.loop_body()?;
                if !self.eat_word("while") {
                    return Err(self.expected("`while`"));
                }
                let test = self.parenthesised(Self::condition)?;
                self.expect(b';')?;
                StatementKind::Loop(Box::new(Loop {
                    test,
                    tests_last: true,
                    body,
                    step: None,
                    unroll,
                }))
            }
            _ if self.eat_word("for") => self.in_scope(|this| this.for_loop(span, unroll))?,
            _ if self.eat_word("switch") => self.in_scope(Self::switch)?,
            _ if self.can_jump[0] && self.eat_word("break") => {
                self.expect(b';').map(|()| StatementKind::Break)?
            }
            _ if self.can_jump[1] && self.eat_word("continue") => {
                self.expect(b';').map(|()| StatementKind::Continue)?
            }
            _ if self.eat_word("_Static_assert") => self.static_assertion()?,
            _ if self.eat_word("return") => self.return_statement(span)?,
            _ => {
                self.refuse_other_statements(span)?;
                self.until(b';')?.map_or(StatementKind::Block(Vec::new()), StatementKind::Evaluate)
            }
        })
    }

    fn static_assertion(&mut self) -> Result<StatementKind> {
        let (holds, message) = self.parenthesised(|this| {
            let holds: bool = this.constant()? != 0;
            this.eat(b',');
            Ok((holds, this.quoted_bytes()?))
        })?;
        if !holds {
            return self
                .invalid(format!("this assertion fails: {}", String::from_utf8_lossy(&message)));
        }
        self.expect(b';').map(|()| StatementKind::Block(Vec::new()))
    }

    fn refuse_other_statements(&mut self, span: Span) -> Result<()> {
        let is_name = |token: &Token| token.kind == TokenKind::Word(Word::Name);
        self.span = span;
        match (self.word(), self.rest) {
            ("break" | "continue", _) => self.invalid("this jump is outside any loop"),
            ("case" | "default", _) => {
                self.unsupported("a label of a `switch` must stand directly in its braces")
            }
            ("asm" | "__asm" | "__asm__", _) => {
                self.unsupported("inline assembly is not supported")
            }
            (word, [first, next, ..]) if word == "goto" || (is_name(first) && next.is(b':')) => {
                self.unsupported("`goto` and labels are not supported")
            }
            (word, [first, next, ..]) if is_name(first) && is_name(next) => {
                let undeclared = Error { span, kind: ErrorKind::UndeclaredType(word.to_owned()) };
                Err(self.file.failure(first.symbol).cloned().unwrap_or(undeclared))
            }
            _ => Ok(()),
        }
    }

    fn return_statement(&mut self, span: Span) -> Result<StatementKind> {
        Ok(match (self.until(b';')?, self.result.clone()) {
            (None, Type::Void) => StatementKind::Return(None),
            (Some(value), Type::Void) => {
                let both = [StatementKind::Evaluate(value), StatementKind::Return(None)];
                StatementKind::Block(both.map(|kind| self.statement_at(span, kind)).into())
            }
            (None, ty) => StatementKind::Return(Some(self.zero(ty))),
            (Some(value), ty) => StatementKind::Return(Some(self.convert_assigned(value, &ty)?)),
        })
    }

    fn loop_body(&mut self) -> Result<Statement> {
        let outer = std::mem::replace(&mut self.can_jump, [true; 2]);
        let body = self.statement();
        self.can_jump = outer;
        body
    }

    fn for_loop(&mut self, span: Span, unroll: Option<u64>) -> Result<StatementKind> {
        let mut statements: Vec<Statement> = Vec::new();
        self.expect(b'(')?;
        if self.starts_type(0) {
            self.local_declaration(&mut statements)?;
        } else if let Some(start) = self.until(b';')? {
            statements.push(self.statement_at(span, StatementKind::Evaluate(start)));
        }
        let test = if self.is_at(b';') { self.integer(1, Type::BOOL) } else { self.condition()? };
        self.expect(b';')?;
        let (step, body) = (self.until(b')')?, self.loop_body()?);
        let repeated =
            StatementKind::Loop(Box::new(Loop { test, tests_last: false, body, step, unroll }));
        if statements.is_empty() {
            return Ok(repeated);
        }
        statements.push(self.statement_at(span, repeated));
        Ok(StatementKind::Block(statements))
    }

    fn switch(&mut self) -> Result<StatementKind> {
        let subject = self.parenthesised(Self::expression)?;
        let Some(ty) = subject.ty.integer().map(|ty| ty.promoted()) else {
            return self.invalid("`switch` needs an integer");
        };
        let (subject, mut arms) = (self.convert(subject, &Type::scalar(ty))?, Vec::<Arm>::new());
        let outer = std::mem::replace(&mut self.can_jump[0], true);
        self.expect(b'{')?;
        while !self.eat(b'}') {
            let is_case = self.eat_word("case");
            if is_case || self.eat_word("default") {
                let case =
                    is_case.then(|| self.constant()).transpose()?.map(|value| ty.wrap(value));
                self.expect(b':')?;
                arms.push(Arm { case, statements: Vec::new() });
                continue;
            }
            let Some(Arm { statements, .. }) = arms.last_mut() else {
                return self.unsupported("a `switch` must start with a label");
            };
            let known = statements.len();
            self.block_item(statements)?;
            for statement in &statements[known..] {
                // A later label jumps past the declaration.
                if let StatementKind::Declare(variable, _) = &statement.kind {
                    variable.is_used_early.set(true);
                }
            }
        }
        self.can_jump[0] = outer;
        Ok(StatementKind::Switch(subject, arms))
    }
}
