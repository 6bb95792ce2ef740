//! Works out how each parameter of a kernel is passed.

use std::collections::HashMap;

use super::fault::{Cause, Fault, Result, check_decided};
use super::layout::Layouts;
use super::model::{Data, Element, Mapping, Parameter, Passing};
use super::resolve::{Core, Resolved, resolve};
use super::syntax::{Attributes, Base, Declaration, Derivation, Qualifiers, Spelling};
use super::token::{Place, Symbol};
use super::words::{Access, Builtin, Numeric, Space};

pub struct Signatures<'a> {
    pub layouts: Layouts<'a>,
    pub mappings: Vec<Mapping>,
    /// The index of the mapping of each record, and of each supplied name.
    by_record: HashMap<usize, usize>,
    by_name: HashMap<Symbol, usize>,
}

impl<'a> Signatures<'a> {
    pub fn new(layouts: Layouts<'a>) -> Self {
        Self { layouts, mappings: Vec::new(), by_record: HashMap::new(), by_name: HashMap::new() }
    }

    /// Notes that the type `name` has the next Rust type. `place` stands for the macro's input.
    pub fn map(&mut self, name: &str, place: Place) -> Result<()> {
        let (scope, symbols) = (self.layouts.scope, self.layouts.symbols);
        let symbol =
            symbols.find(name).ok_or_else(|| Fault::new(place, "the source never mentions it"))?;
        let is_tag = scope.typedefs.get(symbol).is_none() && scope.tags.get(symbol).is_some();
        let declaration = Declaration {
            name: None,
            place,
            base: if is_tag { Base::Tag(symbol) } else { Base::Typedef(symbol) },
            qualifiers: Qualifiers::default(),
            derivations: Vec::new(),
            attributes: Attributes::default(),
            doubt: None,
        };
        let resolved = resolve(&declaration, scope, symbols, 0)?;
        let not_a_struct =
            || Fault::new(place, "it is not a struct or union; other types need no Rust type");
        let index = self.mappings.len();
        let (mapping, earlier) = match resolved.core {
            Core::Unknown(unknown) if unknown == symbol => {
                (Mapping::Supplied, self.by_name.insert(symbol, index))
            }
            _ => {
                let extent = self.layouts.extent(&resolved, place, 0)?;
                let (Element::Record(record), []) = (extent.element, &resolved.derivations[..])
                else {
                    return Err(not_a_struct());
                };
                (
                    Mapping::Declared { record, align: extent.align },
                    self.by_record.insert(record, index),
                )
            }
        };
        self.mappings.push(mapping);
        earlier.map_or(Ok(()), |_| Err(Fault::new(place, "it has a Rust type already")))
    }

    pub fn parameters(&mut self, function: &Declaration) -> Result<Vec<Parameter>> {
        check_decided(function.doubt, function.place)?;
        match &function.derivations[..] {
            [Derivation::Function(parameters)] => {
                parameters.iter().map(|parameter| self.parameter(parameter)).collect()
            }
            _ => Err(Fault::new(function.place, "a kernel must be a function that returns `void`")),
        }
    }

    fn parameter(&mut self, declaration: &Declaration) -> Result<Parameter> {
        let place = declaration.place;
        let implicit = self.with_implicit_int(declaration);
        let declaration = implicit.as_ref().unwrap_or(declaration);
        let resolved = resolve(declaration, self.layouts.scope, self.layouts.symbols, 0)?;
        let spelling = resolved
            .spelling
            .as_deref()
            .ok_or_else(|| Fault::new(place, "a parameter's type has no name"))?;
        let Qualifiers { is_const, is_volatile, is_pipe, space, access } = resolved.qualifiers;
        let access = match access {
            Some(Access::ReadOnly) => "read_only ",
            Some(Access::WriteOnly) => "write_only ",
            Some(Access::ReadWrite) => "read_write ",
            None => "",
        };
        let mut after_name = String::new();
        let (passing, before_name) = match (resolved.derivations.split_last(), resolved.core) {
            (None, _) if is_pipe => {
                (Passing::Pipe(self.data(&resolved, place)?), format!("{access}pipe {spelling} "))
            }
            (None, Core::Builtin(Builtin::Object(object))) => {
                (Passing::Object(object), format!("{access}{spelling} "))
            }
            (None, _) if space.is_none_or(|space| space == Space::Private) => {
                (Passing::Value(self.data(&resolved, place)?), format!("{spelling} "))
            }
            (None, _) => {
                return Err(Fault::new(
                    place,
                    "only a pointer can be `global`, `constant` or `local`",
                ));
            }
            // A parameter that is an array is a pointer to its first element.
            (Some((_, rows)), core) => {
                let (space, space_word) = match space {
                    Some(space @ Space::Global) => (space, "global"),
                    Some(space @ Space::Constant) => (space, "constant"),
                    Some(space @ Space::Local) => (space, "local"),
                    _ => {
                        return Err(Fault::new(
                            place,
                            "a kernel's pointer must be `global`, `constant` or `local`",
                        ));
                    }
                };
                for row in rows.iter().rev() {
                    let Derivation::Array(length) = row else {
                        return Err(Fault::new(place, "a pointer to pointers has no Rust type"));
                    };
                    after_name += &format!("[{}]", self.layouts.positive(length, place, 0)?);
                }
                let star = if rows.is_empty() { "*" } else { "(*" };
                after_name.insert_str(0, if rows.is_empty() { "" } else { ")" });
                let data = (core != Core::Builtin(Builtin::Void))
                    .then(|| self.data(&resolved, place))
                    .transpose()?;
                let (constness, volatility) = (
                    if is_const { "const " } else { "" },
                    if is_volatile { "volatile " } else { "" },
                );
                (
                    Passing::Pointer(space, data),
                    format!("{space_word} {constness}{volatility}{spelling} {star}"),
                )
            }
        };
        let name = declaration.name.map(|name| self.layouts.symbols.text(name).to_owned());
        Ok(Parameter { name, passing, before_name, after_name })
    }

    /// `const name` as C89 reads it, which is as `const int name`.
    fn with_implicit_int(&self, declaration: &Declaration) -> Option<Declaration> {
        let Base::Typedef(name) = declaration.base else { return None };
        let is_type =
            self.layouts.scope.typedefs.get(name).is_some() || self.by_name.contains_key(&name);
        let is_bare = declaration.name.is_none() && declaration.derivations.is_empty();
        let int = Base::Builtin(Builtin::Numeric(Numeric::named("int")?), Spelling::Phrase("int"));
        (is_bare && declaration.qualifiers.is_const && !is_type).then(|| Declaration {
            name: Some(name),
            base: int,
            ..declaration.clone()
        })
    }

    fn data(&mut self, resolved: &Resolved, place: Place) -> Result<Data> {
        let spelling = resolved.spelling.as_deref().unwrap_or_default();
        match resolved.core {
            Core::Builtin(Builtin::Numeric(numeric)) => Ok(Data::Numeric(numeric)),
            Core::Builtin(_) => {
                Err(Fault::new(place, format!("`{spelling}` cannot be passed in this way")))
            }
            Core::Unknown(name) => match self.by_name.get(&name) {
                Some(&index) => Ok(Data::Mapped(index)),
                None if spelling == "bool" && !resolved.derivations.is_empty() => {
                    Ok(Data::Numeric(Numeric::BYTE))
                }
                None => Err(Fault {
                    place,
                    cause: Cause::Undeclared(self.layouts.symbols.text(name).to_owned()),
                }),
            },
            Core::Compound(index) => match self.layouts.compound(index, Some(spelling), 0)? {
                Element::Record(record) => Ok(self
                    .by_record
                    .get(&record)
                    .map_or(Data::Record(record), |&index| Data::Mapped(index))),
                _ => Ok(Data::Enum),
            },
        }
    }
}
