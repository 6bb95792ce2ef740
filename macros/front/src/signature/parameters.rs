//! Works out how each parameter of a kernel is passed.

use std::collections::HashMap;
use std::rc::Rc;

use super::checks::hash;
use super::model::{Data, Element, Field, Mapping, Parameter, Passing, Record};
use crate::error::{Error, ErrorKind, Result, Span};
use crate::lex::token::Symbols;
use crate::parse::{Entity, FileScope};
use crate::tree::node::{Function, Variable};
use crate::tree::numeric::{Numeric, Scalar};
use crate::tree::types::{self, Qualified, Space, Type};

#[derive(Default)]
pub struct Signatures {
    pub mappings: Vec<Mapping>,
    pub records: Vec<Record>,
    is_for_printed_text: bool,
    /// For each of `records`, a hash of its layout.
    shapes: Vec<u64>,
    known: HashMap<*const types::Record, usize>,
    /// The index of the mapping of each record, and of each name that the host supplies.
    by_record: HashMap<usize, usize>,
    by_name: HashMap<String, usize>,
}

/// The name of a type that the source uses and does not define.
fn undefined_name(ty: &Type) -> Option<&str> {
    match ty {
        Type::Invalid(error) => {
            if let ErrorKind::UndeclaredType(name) = &error.kind {
                Some(name)
            } else {
                None
            }
        }
        Type::Record(record) if record.definition.borrow().is_none() => record.tag.as_deref(),
        _ => None,
    }
}

impl Signatures {
    pub fn for_printed_text() -> Self {
        Self { is_for_printed_text: true, ..Self::default() }
    }

    /// Notes that the host has its next type for the struct `name`.
    pub fn map(&mut self, name: &str, scope: &FileScope, symbols: &Symbols) -> Result<()> {
        let refused = |why: &str| Err(Error::new(Span::REQUEST, why));
        let Some(symbol) = symbols.find(name) else {
            return refused("the source never mentions it");
        };
        let index = self.mappings.len();
        let (mapping, earlier) =
            match (scope.get(symbol, false).or(scope.get(symbol, true)), scope.failure(symbol)) {
                (Some(Entity::Invalid(error)), _) | (None, Some(error)) => {
                    return Err(error.clone());
                }
                (Some(Entity::Type(declared)), _) if undefined_name(&declared.ty) != Some(name) => {
                    let Element::Record(record) =
                        self.element(declared, &declared.ty, Span::REQUEST)?
                    else {
                        return refused("it is not a struct or union; other types need no mapping");
                    };
                    let align = declared.align.unwrap_or(self.records[record].align);
                    (Mapping::Declared { record, align }, self.by_record.insert(record, index))
                }
                _ => (Mapping::Supplied, self.by_name.insert(name.to_owned(), index)),
            };
        self.mappings.push(mapping);
        earlier.map_or(Ok(()), |_| refused("it is mapped already"))
    }

    /// What the host stores for `ty`, which is that of `declared` or of its elements.
    fn element(&mut self, declared: &Qualified, ty: &Type, span: Span) -> Result<Element> {
        ty.require_complete(span)?;
        Ok(match ty {
            Type::Number(_) if declared.is_enum => Element::Enum,
            // Compilers give it one byte, which the checks confirm.
            _ if *ty == Type::BOOL => Element::Numeric(Numeric::of(Scalar::UChar)),
            Type::Number(numeric) => Element::Numeric(*numeric),
            Type::Pointer(_) => Element::Numeric(Numeric::of(Scalar::ULong)),
            Type::Record(record) => Element::Record(self.record(record, declared, span)?),
            _ => {
                return Err(Error::new(
                    span,
                    "it is not a struct or union; other types need no mapping",
                ));
            }
        })
    }

    fn record(
        &mut self,
        record: &Rc<types::Record>,
        declared: &Qualified,
        span: Span,
    ) -> Result<usize> {
        if let Some(&index) = self.known.get(&Rc::as_ptr(record)) {
            return Ok(index);
        }
        let (layout, mut fields, mut needs_wide_addresses) =
            (record.layout(span)?, Vec::<Field>::new(), false);
        for member in &layout.members {
            let (mut ty, mut lengths) = (&member.declared.ty, Vec::<u64>::new());
            while let Type::Array(element, length) = ty {
                lengths.push(*length);
                ty = element;
            }
            let element = self.element(&member.declared, ty, span)?;
            needs_wide_addresses |= match element {
                Element::Record(inner) => self.records[inner].needs_wide_addresses,
                _ => ty.pointee().is_some() || member.declared.is_address_sized(),
            };
            let name = member.name.as_deref().unwrap_or_default().to_owned();
            fields.push(Field {
                name,
                offset: member.offset,
                element,
                count: lengths.iter().product(),
                lengths,
            });
        }
        let each = fields
            .iter()
            .map(|it| format!("{} {} {};", it.offset, self.shape(it.element), it.count));
        self.shapes.push(hash(&format!(
            "{} {} {}",
            layout.size,
            layout.align,
            each.collect::<String>()
        )));
        let keyword = if record.is_union { "union" } else { "struct" };
        let tagged = record.tag.as_ref().map(|tag| format!("{keyword} {tag}"));
        self.records.push(Record {
            spelling: declared.spelling.as_deref().map(str::to_owned).or(tagged),
            size: layout.size,
            align: layout.align,
            needs_wide_addresses,
            fields: (!record.is_union).then_some(fields),
        });
        self.known.insert(Rc::as_ptr(record), self.records.len() - 1);
        Ok(self.records.len() - 1)
    }

    fn shape(&self, element: Element) -> String {
        match element {
            Element::Numeric(numeric) => numeric.name(),
            Element::Enum => "enum".into(),
            Element::Record(index) => format!("struct {:x}", self.shapes[index]),
        }
    }

    pub fn parameters(&mut self, kernel: &Function) -> Result<Vec<Parameter>> {
        if kernel.result != Type::Void {
            return Err(Error::new(kernel.span, "a kernel must be a function that returns `void`"));
        }
        kernel.parameters.iter().map(|parameter| self.parameter(parameter)).collect()
    }

    fn parameter(
        &mut self,
        Variable { name, span, declared: own, .. }: &Variable,
    ) -> Result<Parameter> {
        let refused = |why: &str| Error::new(*span, why);
        let declared: &Qualified = own.ty.pointee().unwrap_or(own);
        let (mut ty, mut after_name) = (&declared.ty, String::new());
        while let Type::Array(element, length) = ty {
            after_name += &format!("[{length}]");
            ty = element;
        }
        if ty.pointee().is_some() {
            return Err(refused("the host cannot pass a pointer to pointers"));
        }
        let spelling: &str = declared
            .spelling
            .as_deref()
            .ok_or_else(|| refused("a parameter's type has no name"))?;
        let is_pointer = own.ty.pointee().is_some();
        let (data, shape): (Option<Data>, String) = match ty {
            Type::Void if is_pointer => (None, "void".into()),
            Type::Object(_) if !is_pointer => (None, spelling.into()),
            _ => self.data(declared, ty, *span).map(|(data, shape)| (Some(data), shape))?,
        };
        let access: String =
            declared.access.map_or_else(String::new, |access| format!("{access} "));
        let (passing, before_name) = match (ty, data, declared.space) {
            (_, _, Space::Private) if is_pointer => {
                return Err(refused("a kernel's pointer must be `global`, `constant` or `local`"));
            }
            (_, _, space) if is_pointer => {
                let qualifiers =
                    [(declared.is_const, "const "), (declared.is_volatile, "volatile ")];
                let qualifiers: String =
                    qualifiers.iter().filter(|it| it.0).map(|it| it.1).collect();
                let star = if after_name.is_empty() { "*" } else { "(*" };
                after_name.insert_str(0, if after_name.is_empty() { "" } else { ")" });
                (
                    Passing::Pointer(space, data),
                    format!("{} {qualifiers}{spelling} {star}", space.name()),
                )
            }
            (&Type::Object(object), ..) => {
                (Passing::Object(object), format!("{access}{spelling} "))
            }
            (_, Some(data), _) if declared.is_pipe => {
                (Passing::Pipe(data), format!("{access}pipe {spelling} "))
            }
            _ if *ty == Type::BOOL => {
                return Err(refused("the size of `bool` depends on the device"));
            }
            (_, Some(data), Space::Private) => (Passing::Value(data), format!("{spelling} ")),
            _ => return Err(refused("only a pointer can be `global`, `constant` or `local`")),
        };
        let shape = if is_pointer { format!("{} {shape} *", declared.space.name()) } else { shape };
        Ok(Parameter {
            name: (!name.is_empty()).then(|| name.to_string()),
            passing,
            before_name,
            after_name,
            shape,
        })
    }

    fn data(&mut self, declared: &Qualified, ty: &Type, span: Span) -> Result<(Data, String)> {
        if let Some(name) = undefined_name(ty) {
            let undeclared = || Error { span, kind: ErrorKind::UndeclaredType(name.to_owned()) };
            return Ok((
                Data::Mapped(*self.by_name.get(name).ok_or_else(undeclared)?),
                name.to_owned(),
            ));
        }
        // The printed text makes `size_t` and its like 64 bits wide. In the source, their size depends on
        // the device.
        if declared.is_address_sized() && !self.is_for_printed_text {
            let name = declared.spelling.as_deref().unwrap_or_default();
            return Err(Error::new(
                span,
                format!("the size of `{name}` depends on the device; write `uint` or `ulong`"),
            ));
        }
        let element = self.element(declared, ty, span)?;
        let data = match element {
            Element::Numeric(numeric) => Data::Numeric(numeric),
            Element::Enum => Data::Enum,
            Element::Record(record) => {
                self.by_record.get(&record).map_or(Data::Record(record), |&it| Data::Mapped(it))
            }
        };
        Ok((data, self.shape(element)))
    }
}
