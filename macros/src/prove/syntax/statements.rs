//! The grammar of statements.

use super::expressions::Grammar;
use super::{Arm, Expression, Loop, Statement, Variable};
use crate::scan::fault::{Fault, Result};
use crate::scan::syntax::Declaration;
use crate::scan::token::Kind;
use crate::scan::words::{Space, Word};

const NOTHING: Statement = Statement::Block(Vec::new());

impl Grammar<'_> {
    fn refuse<T>(&self, message: &str) -> Result<T> {
        let cursor = &self.parser.cursor;
        Err(Fault::new(cursor.rest.first().map_or(cursor.place, |next| next.place), message))
    }

    pub fn block(&mut self) -> Result<Vec<Statement>> {
        self.parser.cursor.expect(b'{')?;
        let mut statements = Vec::new();
        while !self.parser.cursor.eat(b'}') {
            statements.push(if self.starts_type(0) { self.declare()? } else { self.statement()? });
        }
        Ok(statements)
    }

    /// The words before a declarator inside a function. The table of types has one scope, so they
    /// may not add a name to it.
    pub fn local_specifiers(&mut self) -> Result<Declaration> {
        let (before, symbols) = (self.parser.cursor.rest, self.parser.cursor.symbols);
        let specified = self.parser.specifiers(0)?;
        let is_constant = specified.qualifiers.space == Some(Space::Constant);
        let taken = &before[..before.len() - self.parser.cursor.rest.len()];
        let is_shared = |word| word == "extern" || (word == "static" && !is_constant);
        match taken.iter().find(|token| is_shared(symbols.word(Some(token)))) {
            Some(token) => {
                Err(Fault::new(token.place, "`static` and `extern` variables are not understood"))
            }
            None => Ok(specified),
        }
    }

    fn declare(&mut self) -> Result<Statement> {
        let specified = self.local_specifiers()?;
        let mut variables = Vec::new();
        loop {
            let declaration = self.parser.declarator(specified.clone(), 0)?;
            variables.push(self.variable(declaration)?);
            if !self.parser.cursor.eat(b',') {
                break;
            }
        }
        self.parser.cursor.expect(b';')?;
        Ok(Statement::Declare(variables))
    }

    pub fn variable(&mut self, declaration: Declaration) -> Result<Variable> {
        let initialiser = self.parser.cursor.eat(b'=').then(|| self.initialiser()).transpose()?;
        Ok(Variable { declaration, initialiser })
    }

    fn condition(&mut self) -> Result<Expression> {
        self.parser.cursor.expect(b'(')?;
        let condition = self.expression()?;
        self.parser.cursor.expect(b')')?;
        Ok(condition)
    }

    /// An expression, if there is one before `end`.
    fn until(&mut self, end: u8) -> Result<Option<Expression>> {
        let expression = (!self.is_at(end)).then(|| self.expression()).transpose()?;
        self.parser.cursor.expect(end)?;
        Ok(expression)
    }

    fn statement(&mut self) -> Result<Statement> {
        self.descend()?;
        let place =
            self.parser.cursor.rest.first().map_or(self.parser.cursor.place, |next| next.place);
        let repeat = |test_before, body, step, test_after| {
            Statement::Loop(Box::new(Loop { place, test_before, body, step, test_after }))
        };
        let statement = if self.is_at(b'{') {
            Statement::Block(self.block()?)
        } else if matches!(self.parser.cursor.rest, [open, brace, ..] if open.is(b'(') && brace.is(b'{'))
        {
            // Macros make these. As a whole statement, GNU's statement expression is just a block.
            self.parser.cursor.take();
            let statements = self.block()?;
            self.parser.cursor.expect(b')')?;
            self.parser.cursor.expect(b';').map(|()| Statement::Block(statements))?
        } else if self.eat_word("if") {
            let (condition, chosen) = (self.condition()?, self.statement()?);
            let other = if self.eat_word("else") { self.statement()? } else { NOTHING };
            Statement::If(condition, Box::new([chosen, other]))
        } else if self.eat_word("while") {
            repeat(Some(self.condition()?), self.statement()?, None, None)
        } else if self.eat_word("do") {
            let body = self.statement()?;
            if !self.eat_word("while") {
                return Err(self.parser.cursor.expected("`while`"));
            }
            let test = self.condition()?;
            self.parser.cursor.expect(b';')?;
            repeat(None, body, None, Some(test))
        } else if self.eat_word("for") {
            self.parser.cursor.expect(b'(')?;
            let start = match self.starts_type(0) {
                true => self.declare()?,
                false => self.until(b';')?.map_or(NOTHING, Statement::Evaluate),
            };
            let (test, step) = (self.until(b';')?, self.until(b')')?);
            Statement::Block(vec![start, repeat(test, self.statement()?, step, None)])
        } else if self.eat_word("switch") {
            Statement::Switch(self.condition()?, self.arms()?)
        } else if self.eat_word("break") {
            self.parser.cursor.expect(b';').map(|()| Statement::Break(place))?
        } else if self.eat_word("continue") {
            self.parser.cursor.expect(b';').map(|()| Statement::Continue(place))?
        } else if self.eat_word("return") {
            Statement::Return(self.until(b';')?)
        } else if matches!(self.word(), "case" | "default") {
            return self.refuse("a label of a `switch` must stand directly in its braces");
        } else if self.word() == "goto"
            || matches!(self.parser.cursor.rest, [name, colon, ..] if name.kind == Kind::Word(Word::Name) && colon.is(b':'))
        {
            return self.refuse("`goto` and labels are not understood");
        } else {
            self.until(b';')?.map_or(NOTHING, Statement::Evaluate)
        };
        self.depth -= 1;
        Ok(statement)
    }

    fn arms(&mut self) -> Result<Vec<Arm>> {
        self.parser.cursor.expect(b'{')?;
        let mut arms: Vec<Arm> = Vec::new();
        while !self.parser.cursor.eat(b'}') {
            let is_case = self.eat_word("case");
            if is_case || self.eat_word("default") {
                let case = is_case.then(|| self.conditional()).transpose()?;
                self.parser.cursor.expect(b':')?;
                arms.push(Arm { case, statements: Vec::new() });
            } else if let (Some(arm), false) = (arms.last_mut(), self.starts_type(0)) {
                arm.statements.push(self.statement()?);
            } else {
                return self
                    .refuse("a `switch` can jump past this; put it in braces after a label");
            }
        }
        Ok(arms)
    }
}
