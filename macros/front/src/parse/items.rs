//! Declarations at file scope, and the bodies of the functions that a kernel reaches.

use std::collections::HashSet;

use super::calls::qualifiers;
use super::declarations::Declaration;
use super::parser::Parser;
use super::scope::{Entity, FileScope, Unparsed};
use crate::error::{Error, Result, check_decided, check_nesting};
use crate::lex::item::Item;
use crate::lex::keywords::Word;
use crate::lex::token::{Kind as TokenKind, Symbol, Symbols, Token};
use crate::tree::node::{Function, Kind, Statement, StatementKind};
use crate::tree::types::{Space, Type};

/// The names outside all brackets, among which are those that `tokens` declare.
fn outer_names(tokens: &[Token]) -> impl Iterator<Item = Symbol> {
    let mut depth = 0;
    tokens.iter().take_while(|token| !token.is(b'=')).filter_map(move |token| {
        depth += i32::from(matches!(token.kind, TokenKind::Punct(b'(' | b'[' | b'{')));
        depth -= i32::from(matches!(token.kind, TokenKind::Punct(b')' | b']' | b'}')));
        (depth == 0 && token.kind == TokenKind::Word(Word::Name)).then_some(token.symbol)
    })
}

impl FileScope {
    /// Declares what `item` declares. If that is a function, this gives its index.
    pub fn add(
        &mut self,
        item: &Item,
        is_by_hand: bool,
        symbols: &mut Symbols,
    ) -> Result<Option<usize>> {
        let Some(first) = item.tokens.first() else { return Ok(None) };
        let mut parser = Parser::new(&item.tokens, first.span, self, symbols);
        (parser.gate, parser.is_by_hand) = (item.branch.map(|branch| branch.condition), is_by_hand);
        let outcome = parser.item(item.body.as_deref()).or_else(|error| {
            // The tokens of several undecided branches need not parse in sequence. The condition is then
            // the real cause.
            let next = parser.rest.first().and_then(|next| next.undecided);
            check_decided(parser.undecided.or(next), error.span).and(Err(error))
        });
        if let Err(error) = &outcome {
            for name in outer_names(&item.tokens) {
                self.failed.insert(name, error.clone());
                // What was not understood may have changed the variable's meaning.
                if let Some(entity @ Entity::Variable(_)) = self.entities.get_mut(&(name, false)) {
                    *entity = Entity::Invalid(error.clone());
                }
            }
        }
        outcome
    }

    /// Parses the body of `function` and of all that it calls, and lists them, callees first.
    pub fn parse_reachable(
        &mut self,
        function: usize,
        symbols: &mut Symbols,
    ) -> Result<Vec<usize>> {
        let mut order: Vec<usize> = Vec::new();
        self.reach(function, &mut Vec::new(), &mut HashSet::new(), &mut order, symbols)
            .map(|()| order)
    }

    fn reach(
        &mut self,
        function: usize,
        callers: &mut Vec<usize>,
        done: &mut HashSet<usize>,
        order: &mut Vec<usize>,
        symbols: &mut Symbols,
    ) -> Result<()> {
        if let Some(unparsed) = self.bodies.remove(&function) {
            let span = self.unit.functions[function].span;
            let mut parser = Parser::new(&unparsed.tokens, span, self, symbols);
            parser.known_functions = unparsed.known_functions;
            let body = parser.body(function, unparsed.contract);
            self.unit.functions[function].body = Some(body);
        }
        let Function { name, span, body, .. } = &self.unit.functions[function];
        check_nesting(callers.len(), "calls", *span)?;
        if callers.contains(&function) {
            return Err(Error::unsupported(
                *span,
                format!("`{name}` calls itself, which OpenCL C does not allow"),
            ));
        }
        let undefined =
            || Error::new(*span, format!("the function `{name}` is declared but not defined"));
        let callees = std::cell::RefCell::new(Vec::new());
        body.as_ref().ok_or_else(undefined)?.as_ref().map_err(Error::clone)?.any(&|node| {
            callees.borrow_mut().extend(if let Kind::Call(callee, _) = node.kind {
                Some(callee)
            } else {
                None
            });
            false
        });
        callers.push(function);
        for callee in callees.into_inner() {
            if !done.contains(&callee) {
                self.reach(callee, callers, done, order, symbols)?;
            }
        }
        callers.pop();
        done.insert(function);
        order.push(function);
        Ok(())
    }
}

impl Parser<'_> {
    fn item(&mut self, body: Option<&[Token]>) -> Result<Option<usize>> {
        let specified = self.specifiers()?;
        let mut function: Option<usize> = None;
        while !self.rest.is_empty() {
            let declaration = self.declarator(specified.clone())?;
            if declaration.is_typedef {
                self.typedef(declaration)?;
            } else if declaration.parameters.is_some() {
                check_decided(self.undecided, declaration.span)?;
                function = Some(self.function(declaration, body)?);
            } else if self.file.is_strict {
                self.variable(declaration)?;
            } else {
                break;
            }
            if !self.eat(b',') {
                self.expect_end()?;
            }
        }
        Ok(function)
    }

    /// Adds a function, or joins it to an earlier declaration of it.
    pub fn function(&mut self, it: Declaration, body: Option<&[Token]>) -> Result<usize> {
        let symbol: Symbol = it.name.ok_or_else(|| self.expected("a name"))?;
        let mut function = Function {
            name: self.symbols.shared(symbol),
            span: it.span,
            is_kernel: it.is_kernel,
            result: it.declared.ty,
            parameters: it.parameters.unwrap_or_default(),
            attributes: it.attributes,
            body: None,
        };
        let mut overloads: Vec<usize> = match self.file.get(symbol, false) {
            Some(Entity::Functions(known)) if self.file.is_strict => known.clone(),
            _ => Vec::new(),
        };
        check_nesting(overloads.len(), "overloads", it.span)?;
        let functions = &mut self.file.unit.functions;
        let is_overload: bool = function.attributes.is_overloadable;
        let types = |function: &Function| {
            let each = function.parameters.iter().map(|it| &it.declared);
            Vec::from_iter(each.map(|it| (it.ty.clone(), is_overload.then(|| qualifiers(it)))))
        };
        let earlier = overloads.iter().copied().find(|&known| {
            !function.attributes.is_overloadable && functions[known].parameters.is_empty()
                || types(&functions[known]) == types(&function)
        });
        let index = earlier.unwrap_or(functions.len());
        match earlier {
            Some(_) if body.is_none() => return Ok(index),
            Some(_) if self.file.bodies.contains_key(&index) => {
                return self.invalid(format!("`{}` is defined twice", function.name));
            }
            Some(_) => {
                let required_size = functions[index].attributes.required_size;
                function.attributes.required_size =
                    function.attributes.required_size.or(required_size);
                functions[index] = function;
            }
            None => {
                functions.push(function);
                overloads.push(index);
            }
        }
        self.file.entities.insert((symbol, false), Entity::Functions(overloads));
        if let Some(tokens) = body {
            let (contract, known_functions) = (self.file.contract, self.file.unit.functions.len());
            self.file
                .bodies
                .insert(index, Unparsed { tokens: tokens.to_vec(), contract, known_functions });
        }
        Ok(index)
    }

    fn body(&mut self, function: usize, contract: Option<&'static str>) -> Result<Statement> {
        let Function { result, parameters, span, .. } = &self.file.unit.functions[function];
        let (parameters, span) = (parameters.clone(), *span);
        self.result = result.clone();
        if self.result != Type::Void {
            self.result.require_complete(span)?;
        }
        self.blocks.push(Default::default());
        for parameter in parameters {
            self.span = parameter.span;
            let (declared, spelling) =
                (&parameter.declared, parameter.declared.spelling.as_deref().unwrap_or_default());
            match declared.ty {
                _ if declared.is_pipe => return self.unsupported("pipes are not supported"),
                Type::Object(_)
                    if ["depth", "msaa", "queue"].iter().any(|kind| spelling.contains(kind)) =>
                {
                    return self.unsupported(format!("`{spelling}` is not supported"));
                }
                Type::Object(_) => {}
                _ if declared.space != Space::Private => {
                    return self.invalid("a parameter must itself be private");
                }
                _ => declared.ty.require_complete(self.span)?,
            }
            let symbol = self.symbols.intern(&parameter.name).0;
            self.declare((symbol, false), Entity::Variable(parameter));
        }
        let mut statements = self.block()?;
        if let Some(state) = contract {
            statements.insert(0, self.statement_at(span, StatementKind::Contract(state)));
        }
        Ok(self.statement_at(span, StatementKind::Block(statements)))
    }
}
