//! The types that declarations give.

use std::rc::Rc;

use super::constants::is_reserved;
use super::{Tracer, Value};
use crate::prove::integer::Integer;
use crate::prove::syntax::Expression;
use crate::prove::types::{Record, Type, device_type};
use crate::scan::fault::{Fault, Result};
use crate::scan::limits::STRUCT_BYTES;
use crate::scan::syntax::{Attributes, Base, Declaration, Derivation, Members, Spelling};
use crate::scan::token::{Symbol, Token};
use crate::scan::words::{Builtin, Object, Space};

const PACKED: &str = "a packed struct is not understood";

/// A type, with what is said of the variable that has it.
pub struct Declared {
    pub ty: Type,
    pub space: Option<Space>,
    pub is_const: bool,
    /// From the attribute `aligned`.
    pub align: Option<u64>,
}

impl Declared {
    pub fn private(ty: Type) -> Self {
        Self { ty, space: None, is_const: false, align: None }
    }
}

impl Tracer<'_> {
    /// Runs `step` where only the names at file scope are seen.
    pub(super) fn at_file_scope<T>(
        &mut self,
        step: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (names, place) = (std::mem::take(&mut self.names), self.place);
        let result = self.nested(step)?;
        (self.names, self.place) = (names, place);
        Ok(result)
    }

    pub(super) fn declared(&mut self, declaration: &Declaration) -> Result<Declared> {
        self.declared_with_length(declaration, None)
    }

    /// A parameter that is an array is a pointer to its first element.
    pub(super) fn parameter(&mut self, declaration: &Declaration) -> Result<Declared> {
        let declared = self.declared_with_length(declaration, Some(1))?;
        match declared.ty {
            Type::Array(element, _) => {
                Ok(Declared::private(Type::Pointer(element, declared.space)))
            }
            // An image is in global memory, and may say so.
            Type::Image(_) => Ok(Declared::private(declared.ty)),
            _ if declared.space.is_none_or(|space| space == Space::Private) => Ok(declared),
            _ => self.refuse("a parameter must itself be a private variable"),
        }
    }

    /// `length` stands in for an outermost `[]`.
    pub(super) fn declared_with_length(
        &mut self,
        declaration: &Declaration,
        length: Option<u64>,
    ) -> Result<Declared> {
        self.place = declaration.place;
        let mut declared = self.base(declaration.base)?;
        if declaration.qualifiers.is_pipe {
            return self.refuse("pipes are not understood");
        }
        declared.space = declaration.qualifiers.space.or(declared.space);
        declared.is_const |= declaration.qualifiers.is_const;
        self.frame.spills |=
            declaration.qualifiers.is_volatile && declaration.derivations.is_empty();
        for (at, derivation) in declaration.derivations.iter().enumerate() {
            if matches!(declared.ty, Type::Pointer(..) | Type::Image(_) | Type::Sampler) {
                return self.refuse(
                    "an array of pointers, images or samplers, or a pointer to one, is not understood",
                );
            }
            let element = Rc::new(declared.ty);
            declared = match (derivation, length) {
                (Derivation::Pointer, _) => {
                    Declared::private(Type::Pointer(element, declared.space))
                }
                (Derivation::Array(tokens), Some(length))
                    if tokens.is_empty() && at + 1 == declaration.derivations.len() =>
                {
                    Declared { ty: Type::Array(element, length), ..declared }
                }
                (Derivation::Array(tokens), _) => {
                    Declared { ty: Type::Array(element, self.count(tokens)?), ..declared }
                }
                (Derivation::Function(_), _) => {
                    return self.refuse("a function cannot be declared here");
                }
            };
            if declared.ty.size() > STRUCT_BYTES || at > 8 {
                return self.refuse("this array is too large");
            }
        }
        declared.align = self.alignment(&declaration.attributes)?;
        Ok(declared)
    }

    fn base(&mut self, base: Base) -> Result<Declared> {
        let unit = self.unit;
        let ty = match base {
            Base::Builtin(Builtin::Void, _) => Type::Void,
            Base::Builtin(Builtin::Numeric(numeric), _) => Type::numeric(numeric),
            Base::Builtin(Builtin::Object(Object::Sampler), _) => Type::Sampler,
            Base::Builtin(Builtin::Object(object), spelling) => match spelling {
                Spelling::Word(word)
                    if ["depth", "msaa", "queue"]
                        .iter()
                        .any(|kind| self.text(word).contains(kind)) =>
                {
                    return self.refuse(format!("`{}` is not understood", self.text(word)));
                }
                _ => Type::Image(object),
            },
            Base::Compound(index) => self.nested(|this| this.compound(index))?,
            Base::Tag(tag) => match unit.scope.tags.get(tag) {
                Some(&index) => self.at_file_scope(|this| this.compound(index))?,
                None => return self.unknown_type(tag),
            },
            Base::Typedef(name) => {
                match (unit.scope.typedefs.get(name), device_type(self.text(name))) {
                    (None, Some(ty)) => ty,
                    (Some(typedef), None)
                        if typedef.attributes.alignments.is_empty()
                            && !is_reserved(self.text(name)) =>
                    {
                        return self.at_file_scope(|this| this.declared(typedef));
                    }
                    (Some(_), _) => {
                        return self.refuse(format!(
                            "the typedef `{}` is not understood",
                            self.text(name)
                        ));
                    }
                    (None, None) => return self.unknown_type(name),
                }
            }
        };
        let is_stand_in = match base {
            Base::Builtin(_, Spelling::Word(word)) => self.text(word).starts_with("atomic_"),
            Base::Compound(_) | Base::Tag(_) => matches!(ty, Type::Number(..)),
            _ => false,
        };
        if is_stand_in && !self.stand_ins.contains(&ty) {
            self.stand_ins.push(ty.clone());
        }
        Ok(Declared::private(ty))
    }

    fn unknown_type<T>(&self, name: Symbol) -> Result<T> {
        self.refuse(format!("the type `{}` is not declared in the source", self.text(name)))
    }

    fn compound(&mut self, index: usize) -> Result<Type> {
        if let Some(record) = self.records.get(&index) {
            return Ok(Type::Record(record.clone()));
        }
        let compound = &self.unit.scope.compounds[index];
        if self.unit.packed.contains(&compound.place) {
            return self.refuse(PACKED);
        }
        let mut align = self.alignment(&compound.attributes)?.unwrap_or(1);
        let (fields, is_union) = match &compound.members {
            Members::Struct(fields) => (fields, false),
            Members::Union(fields) => (fields, true),
            Members::Enum(names) if align == 1 => return self.enumeration(names),
            Members::Enum(_) => return self.refuse("an aligned enum is not understood"),
        };
        let (mut members, mut size, mut scalars) = (Vec::new(), 0_u64, 0_u64);
        for field in fields.as_ref().map_err(Fault::clone)? {
            let member = self.declared(field)?;
            let (Some(name), true) = (field.name, member.ty.is_portable() && !member.is_const)
            else {
                return self.refuse(
                    "a member must have a name, a size that no device changes, and no `const`",
                );
            };
            if is_reserved(self.text(name)) {
                return self.refuse(format!(
                    "`{}` cannot name a member, since a type or the driver may have that name",
                    self.text(name)
                ));
            }
            let wanted = member.ty.align().max(member.align.unwrap_or(1));
            let offset = if is_union { 0 } else { size.next_multiple_of(wanted) };
            (size, align) = (size.max(offset + member.ty.size()), align.max(wanted));
            scalars = scalars.saturating_add(member.ty.scalars());
            members.push((name, offset, member.ty));
        }
        if !(1..=STRUCT_BYTES).contains(&size) {
            return self.refuse("this struct is empty, or too large");
        }
        let record = Rc::new(Record {
            is_union,
            has_union: is_union || members.iter().any(|member| member.2.has_union()),
            members,
            size: size.next_multiple_of(align),
            align,
            scalars,
        });
        self.records.insert(index, record.clone());
        Ok(Type::Record(record))
    }

    /// Without a negative constant, the compiler may make it an `int` or a `uint`.
    fn enumeration(&mut self, names: &[Symbol]) -> Result<Type> {
        let mut values = Vec::new();
        for &name in names {
            values.extend(self.enumerator(name)?);
        }
        let types = [Integer::Natural, Integer::Int, Integer::UInt];
        match types.into_iter().find(|ty| values.iter().all(|&value| ty.holds(value))) {
            Some(ty) => Ok(Type::integer(ty)),
            None => self.refuse("this enum fits neither an `int` nor a `uint`"),
        }
    }

    fn enumerator(&mut self, name: Symbol) -> Result<Option<i128>> {
        let Some(Ok(constant)) = self.unit.scope.constants.get(name) else { return Ok(None) };
        let mut value = i128::from(constant.steps);
        if !constant.start.is_empty() {
            let start = self.unit.constant_expression(&constant.start, self.place)?;
            value += self.at_file_scope(|this| this.constant(&start))?;
        }
        match Integer::Int.holds(value) || Integer::UInt.holds(value) {
            true => Ok(Some(value)),
            false => self.refuse(format!("`{}` does not fit 32 bits", self.text(name))),
        }
    }

    /// The value of an enum's constant. One that is too large for an `int` has its enum's type.
    pub(super) fn enum_constant(&mut self, name: Symbol) -> Result<Option<Value>> {
        let Some(value) = self.enumerator(name)? else { return Ok(None) };
        if is_reserved(self.text(name)) {
            return self
                .refuse(format!("the name `{}` is reserved for the driver", self.text(name)));
        }
        let own = self.unit.scope.compounds.iter().find_map(|compound| match &compound.members {
            Members::Enum(names) if !Integer::Int.holds(value) && names.contains(&name) => {
                Some(names)
            }
            _ => None,
        });
        let ty = own.map_or(Ok(Type::INT), |names| self.nested(|this| this.enumeration(names)))?;
        let value =
            Value::one(Type::integer(Integer::Long), self.terms().constant(value, Integer::Long));
        self.convert(value, &ty).map(Some)
    }

    fn alignment(&mut self, attributes: &Attributes) -> Result<Option<u64>> {
        match &attributes.alignments[..] {
            _ if attributes.packed => self.refuse(PACKED),
            [] => Ok(None),
            [operand] => self.count(operand).map(Some),
            _ => self.refuse("more than one `aligned` is not understood"),
        }
    }

    fn count(&mut self, tokens: &[Token]) -> Result<u64> {
        let expression = self.unit.constant_expression(tokens, self.place)?;
        self.positive(&expression)
    }

    pub(super) fn positive(&mut self, expression: &Expression) -> Result<u64> {
        match u64::try_from(self.constant(expression)?) {
            Ok(value @ 1..=STRUCT_BYTES) => Ok(value),
            _ => self.refuse("this size is not positive, or is too large"),
        }
    }

    fn constant(&mut self, expression: &Expression) -> Result<i128> {
        let (writes, term) = (self.writes.len(), self.integer(expression)?);
        let value = self.trace.terms.value(term).filter(|_| self.writes.len() == writes);
        value.map_or_else(|| self.refuse("this is not the same constant on every device"), Ok)
    }
}
