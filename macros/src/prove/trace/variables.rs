//! Variables, and their initialisers.

use super::declarations::Declared;
use super::{Slot, Storage, Tracer, Value};
use crate::prove::integer::Integer;
use crate::prove::model::Object;
use crate::prove::syntax::{Expression, Form, Variable};
use crate::prove::term::{Node, Term};
use crate::prove::types::{Content, Type};
use crate::scan::fault::Result;
use crate::scan::token::Symbol;
use crate::scan::words::Space;

impl Tracer<'_> {
    pub(super) fn add_object(
        &mut self,
        name: &str,
        declared: &Declared,
        storage: Storage,
    ) -> usize {
        let Declared { ty, space, is_const, align } = declared;
        self.steps += if ty.is_bytes() { 0 } else { ty.scalars() as usize };
        let (space, unit) = (space.unwrap_or(Space::Private), ty.innermost().size());
        let (length, align) = (self.terms().exact(ty.size() / unit), align.unwrap_or(ty.align()));
        self.trace.objects.push(Object {
            name: name.to_owned(),
            space,
            parameter: None,
            unit,
            length,
            align,
        });
        self.slots.push(Slot {
            ty: ty.clone(),
            leaves: ty.leaves().into(),
            storage,
            is_const: *is_const,
            is_punned: ty.has_union(),
            padding: Vec::new(),
        });
        self.slots.len() - 1
    }

    /// Brings a variable into scope, not yet initialised.
    pub(super) fn add_variable(
        &mut self,
        name: Option<Symbol>,
        declared: &Declared,
    ) -> Result<usize> {
        let text = name.map_or("", |name| self.unit.symbols.text(name));
        if name.is_some_and(|name| self.unit.scope.typedefs.get(name).is_some())
            || super::constants::is_reserved(text)
        {
            return self.refuse(format!(
                "`{text}` cannot name a variable, since a type or the driver may have that name"
            ));
        }
        let storage = match declared.space {
            None | Some(Space::Private) => Storage::Cells(self.state.cells.len()),
            _ if matches!(declared.ty.innermost(), Type::Pointer(..)) => {
                return self.refuse("a pointer must itself be a private variable");
            }
            _ => Storage::Memory,
        };
        let object = self.add_object(text, declared, storage);
        if let Storage::Cells(_) = self.slots[object].storage {
            for leaf in self.slots[object].leaves.clone().iter() {
                let unset = self.terms().make(Node::Unset, leaf.content.integer());
                self.state.cells.push(unset);
            }
        }
        self.names.extend(name.map(|name| (name, object)));
        Ok(object)
    }

    pub(super) fn initialise(&mut self, object: usize, parts: Vec<Term>) {
        match self.slots[object].storage {
            Storage::Cells(first) => {
                self.state.cells[first..][..parts.len()].copy_from_slice(&parts)
            }
            _ => self.slots[object].storage = Storage::Table(parts.into()),
        }
    }

    fn variable_type(&mut self, variable: &Variable) -> Result<Declared> {
        let length = match &variable.initialiser {
            Some(Expression { form: Form::Braces(items), .. }) if !items.is_empty() => {
                Some(items.len() as u64)
            }
            _ => None,
        };
        self.declared_with_length(&variable.declaration, length)
    }

    pub(super) fn declare(&mut self, variable: &Variable) -> Result<()> {
        let declared = self.variable_type(variable)?;
        let object = self.add_variable(variable.declaration.name, &declared)?;
        match (declared.space, &variable.initialiser) {
            (Some(Space::Local), None) if self.callers.len() == 1 => {
                self.trace.local_bytes +=
                    declared.ty.size().next_multiple_of(declared.align.unwrap_or(1));
            }
            (Some(Space::Constant), Some(_)) => {}
            (None | Some(Space::Private), _) => self.frame.add_variable(variable, &declared),
            _ => return self.refuse("a variable in this address space is not understood here"),
        }
        if let Some(initialiser) = &variable.initialiser {
            let writes = self.writes.len();
            let value = self.initial_value(initialiser, &declared.ty)?;
            // The compiler builds the value in place.
            if matches!(self.slots[object].storage, Storage::Cells(first) if self.writes[writes..].iter().any(|cells| cells.end > first))
            {
                return self.refuse("this initialiser writes to its own variable");
            }
            self.initialise(object, value.parts);
        }
        Ok(())
    }

    /// The variable of this name at file scope, if there is one.
    pub(super) fn global(&mut self, name: Symbol) -> Result<Option<usize>> {
        let Some(variable) = self.unit.variables.get(&name) else { return Ok(None) };
        match self.globals.insert(name, None) {
            Some(None) => {
                return self.refuse(format!("`{}` is defined by itself", self.text(name)));
            }
            Some(Some(object)) => drop(self.globals.insert(name, Some(object))),
            None => self.at_file_scope(|this| {
                let mut declared = this.variable_type(variable)?;
                if declared.ty == Type::Sampler {
                    declared.space = Some(Space::Constant);
                }
                let (Some(Space::Constant), Some(initialiser)) =
                    (declared.space, &variable.initialiser)
                else {
                    return this.refuse(
                        "a variable outside a function must be `constant`, with an initialiser",
                    );
                };
                let object = this.add_variable(Some(name), &declared)?;
                this.names.clear();
                let value = this.initial_value(initialiser, &declared.ty)?;
                this.initialise(object, value.parts);
                this.globals.insert(name, Some(object));
                Ok(())
            })?,
        }
        Ok(self.globals[&name])
    }

    pub(super) fn initial_value(&mut self, initialiser: &Expression, ty: &Type) -> Result<Value> {
        let Form::Braces(items) = &initialiser.form else {
            let value = self.value(initialiser)?;
            return self.convert(value, ty);
        };
        self.place = initialiser.place;
        let is_zero = |item: &Expression| matches!(item.form, Form::Literal(text) if matches!(self.text(text), "0" | "0.0f" | "0.f" | "0.0"));
        if matches!(&items[..], [only] if is_zero(only)) || items.is_empty() {
            return self.zero(ty);
        }
        let member = |index: usize| match ty {
            Type::Array(element, length) => ((index as u64) < *length).then(|| (**element).clone()),
            Type::Record(record) if record.is_union && index > 0 => None,
            Type::Record(record) => record.members.get(index).map(|member| member.2.clone()),
            Type::Number(scalar, lanes) if *lanes == items.len() => {
                (index < *lanes).then_some(Type::Number(*scalar, 1))
            }
            _ => None,
        };
        let values =
            self.in_any_order(items.len(), |this, index| match (member(index), &items[index]) {
                (Some(ty), item @ Expression { form: Form::Braces(_), .. }) => {
                    this.nested(|this| this.initial_value(item, &ty))
                }
                (Some(ty), item) => match this.value(item)? {
                    value if value.ty.lanes() == ty.lanes() => this.convert(value, &ty),
                    _ => this.refuse("each vector in an initialiser needs braces, or its own type"),
                },
                (None, _) => this.refuse("these braces do not match the type"),
            })?;
        let mut parts: Vec<Term> = values.into_iter().flat_map(|value| value.parts).collect();
        let zeros = self.zero(ty)?.parts;
        if ty.is_bytes() {
            parts.extend(zeros);
            parts = vec![self.terms().opaque(&parts, Content::Bytes.integer())];
        } else {
            parts.extend(&zeros[parts.len()..]);
        }
        Ok(Value { ty: ty.clone(), parts })
    }

    fn zero(&mut self, ty: &Type) -> Result<Value> {
        let mut parts = Vec::new();
        for leaf in ty.leaves() {
            parts.push(match (leaf.content, leaf.content.integer()) {
                (Content::Handle, _) => self.address(super::functions::NULL),
                // An initialiser sets only the first member of a union.
                (Content::Bytes, _) if !is_filled(ty) => {
                    self.terms().make(Node::Unset, Some(Integer::ULong))
                }
                (_, Some(integer)) => self.terms().constant(0, integer),
                (_, None) => self.terms().opaque(&[], None),
            });
        }
        Ok(Value { ty: ty.clone(), parts })
    }
}

/// Whether an initialiser sets every member's bytes.
fn is_filled(ty: &Type) -> bool {
    match ty.innermost() {
        Type::Record(record) if record.is_union => {
            record.members[0].2.size() == record.size && is_filled(&record.members[0].2)
        }
        Type::Record(record) => {
            record.members.iter().all(|member| !member.2.is_bytes() || is_filled(&member.2))
        }
        _ => true,
    }
}
