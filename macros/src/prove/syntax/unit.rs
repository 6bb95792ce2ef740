//! Everything at file scope, in one reading of the source.

use std::collections::HashMap;

use super::expressions::Grammar;
use super::screen::{REQUIRED_SIZE, attributes, refuse_named_types, screen};
use super::{Expression, Statement, Variable};
use crate::scan::fault::{Fault, Result};
use crate::scan::parse::Parser;
use crate::scan::readings::Reading;
use crate::scan::split::Packing;
use crate::scan::syntax::{Base, Declaration, Derivation, Rank, Scope};
use crate::scan::token::{Kind, Place, Symbol, Symbols, Token};
use crate::scan::words::Word;

/// How the names of the functions and variables start that drivers link with a program.
const DRIVERS_SYMBOLS: &str = "__ _Z _cl_ _pocl pocl_ _global_offset_ _group_id_ _local_id_ _local_size_ \
    _num_groups_ _printf_buffer _work_dim";

pub struct Function {
    /// The name, and the type of the result.
    pub result: Declaration,
    pub parameters: Vec<Declaration>,
    /// Whether its parameters, and whether its variables, may be `restrict`.
    pub restricts: [bool; 2],
    /// The operands of `reqd_work_group_size`.
    pub required_size: Option<Expression>,
    /// A fault matters only if a proved kernel reaches the function.
    pub body: Result<Vec<Statement>>,
}

pub struct Unit<'a> {
    pub symbols: &'a Symbols,
    pub scope: Scope,
    pub functions: HashMap<Symbol, Function>,
    pub variables: HashMap<Symbol, Variable>,
    /// The places of the structs under `#pragma pack`.
    pub packed: Vec<Place>,
    /// Whether a `char` may be a `signed char`, which is another type to the compiler.
    pub spells_signed: bool,
    has_restrict_typedef: bool,
}

impl<'a> Unit<'a> {
    pub fn parse(reading: &Reading, symbols: &'a Symbols) -> Result<Self> {
        let starts = reading.tokens.iter().enumerate();
        let starts = starts
            .filter(|(_, token)| matches!(token.kind, Kind::Word(Word::Struct | Word::Union)));
        let is_packed = |at| {
            matches!(
                reading.packing_at(at),
                Packing { most_alignment: Some(_), .. } | Packing { doubt: Some(_), .. }
            )
        };
        let packed = starts.filter(|start| is_packed(start.0)).map(|start| start.1.place).collect();
        let tokens = screen(&reading.tokens, symbols)?;
        let (scope, functions, variables) = Default::default();
        let spells_signed = tokens.iter().any(|token| token.kind == Kind::Word(Word::Signed));
        let mut unit = Self {
            symbols,
            scope,
            functions,
            variables,
            packed,
            spells_signed,
            has_restrict_typedef: false,
        };
        let mut rest = &tokens[..];
        while let [first, after @ ..] = rest {
            rest = if first.is(b';') { after } else { &rest[rest.len() - unit.item(rest)?..] };
        }
        Ok(unit)
    }

    /// Parses the length of an array, or another expression that the scanner keeps as tokens.
    pub fn constant_expression(&self, tokens: &[Token], place: Place) -> Result<Expression> {
        if tokens.is_empty() {
            return Err(Fault::new(place, "a length or an alignment is left open"));
        }
        // The parser adds to a scope, so it gets one that holds just the names of types.
        let mut scope = Scope::default();
        for token in tokens.iter().filter(|token| token.is_word()) {
            if let Some(typedef) = self.scope.typedefs.get(token.symbol) {
                scope.typedefs.declare(token.symbol, Rank::Read, typedef.clone());
            }
        }
        let mut grammar =
            Grammar { parser: Parser::over(tokens, &mut scope, self.symbols), depth: 0 };
        let expression = grammar.conditional()?;
        if !grammar.parser.cursor.rest.is_empty() || !grammar.parser.scope.compounds.is_empty() {
            return Err(Fault::new(place, "this constant expression is not understood"));
        }
        Ok(expression)
    }

    /// Reads one declaration or function, and says how many tokens are left.
    fn item(&mut self, tokens: &[Token]) -> Result<usize> {
        let symbols = self.symbols;
        let mut grammar =
            Grammar { parser: Parser::over(tokens, &mut self.scope, symbols), depth: 0 };
        let specified = grammar.parser.specifiers(0)?;
        let specifiers = &tokens[..tokens.len() - grammar.parser.cursor.rest.len()];
        let is_typedef = specifiers.iter().any(|token| token.kind == Kind::Word(Word::Typedef));
        if matches!(specified.base, Base::Tag(_)) && grammar.is_at(b';') && specifiers.len() > 2 {
            return Err(Fault::new(specified.place, "a forward declaration can have no attribute"));
        }
        let restricts = |tokens: &[Token]| {
            tokens.iter().any(|token| {
                token.kind == Kind::Word(Word::Inert)
                    && symbols.text(token.symbol).contains("restrict")
            })
        };
        while !grammar.parser.cursor.eat(b';') {
            let mut declaration = grammar.parser.declarator(specified.clone(), 0)?;
            let place = declaration.place;
            let name = declaration.name.ok_or_else(|| grammar.parser.cursor.expected("a name"))?;
            let text = symbols.text(name);
            let twice = || Fault::new(place, format!("`{text}` is defined twice"));
            if is_typedef {
                self.has_restrict_typedef |=
                    restricts(&tokens[..tokens.len() - grammar.parser.cursor.rest.len()]);
                // C allows a second typedef only of the same type.
                grammar.parser.scope.typedefs.declare(name, Rank::Read, declaration);
            } else if text.starts_with('_') && !text.contains(char::is_lowercase)
                || DRIVERS_SYMBOLS.split(' ').any(|prefix| text.starts_with(prefix))
            {
                // The linker could take it for one of the driver's own functions or variables.
                return Err(Fault::new(
                    place,
                    format!("the name `{text}` is reserved for the driver"),
                ));
            } else if let Some(Derivation::Function(parameters)) = declaration.derivations.last() {
                let parameters = parameters.clone();
                declaration.derivations.pop();
                let header = &tokens[..tokens.len() - grammar.parser.cursor.rest.len()];
                let required_size = required_size(header, grammar.parser.scope, symbols)?;
                if grammar.is_at(b'{') {
                    let start = grammar.parser.cursor.rest;
                    let inside = grammar.parser.cursor.skip_group()?;
                    let (left, body) =
                        (grammar.parser.cursor.rest.len(), &start[..inside.len() + 2]);
                    grammar.parser.cursor.rest = body;
                    let restricts =
                        [header, body].map(|part| self.has_restrict_typedef || restricts(part));
                    let body = refuse_named_types(body).and_then(|()| grammar.block());
                    let function = Function {
                        result: declaration,
                        parameters,
                        restricts,
                        required_size,
                        body,
                    };
                    return self
                        .functions
                        .insert(name, function)
                        .map_or(Ok(left), |_| Err(twice()));
                }
                if required_size.is_some() {
                    return Err(Fault::new(
                        place,
                        format!("`{REQUIRED_SIZE}` must stand on the kernel's definition only"),
                    ));
                }
            } else if self.variables.insert(name, grammar.variable(declaration)?).is_some() {
                return Err(twice());
            }
            if !grammar.is_at(b';') {
                grammar.parser.cursor.expect(b',')?;
            }
        }
        Ok(grammar.parser.cursor.rest.len())
    }
}

fn required_size(
    header: &[Token],
    scope: &mut Scope,
    symbols: &Symbols,
) -> Result<Option<Expression>> {
    let mut sizes = Vec::new();
    for start in (0..header.len()).filter(|&at| header[at].kind == Kind::Word(Word::Attribute)) {
        let found = attributes(&header[start..], symbols)?.0;
        sizes.extend(
            found.into_iter().filter(|found| found.0 == REQUIRED_SIZE).map(|found| found.1),
        );
    }
    match sizes[..] {
        [] => Ok(None),
        [operands @ [_, ..]] => {
            Grammar { parser: Parser::over(operands, scope, symbols), depth: 0 }
                .expression()
                .map(Some)
        }
        _ => Err(Fault::new(header[0].place, format!("this `{REQUIRED_SIZE}` is not understood"))),
    }
}
