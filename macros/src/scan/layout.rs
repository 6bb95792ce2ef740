//! Works out sizes, alignments and offsets by the rules of OpenCL C.

use std::collections::HashMap;

use super::expression::{Integer, Term, Value, evaluate};
use super::fault::{Fault, Result, check_decided, check_nesting};
use super::limits;
use super::model::{Element, Field, Record};
use super::resolve::{Core, Resolved, resolve, unknown_type};
use super::syntax::{Attributes, Compound, Declaration, Derivation, Members, Scope};
use super::token::{Kind, Place, Symbol, Symbols, Token};
use super::words::{Builtin, Numeric};

pub struct Layouts<'a> {
    pub scope: &'a Scope,
    pub symbols: &'a Symbols,
    pub records: Vec<Record>,
    /// Whether a member that is a pointer or a `size_t` is taken to have 64 bits, and not refused.
    pub assumes_wide_addresses: bool,
    /// How many such members have been met.
    addresses: usize,
    compounds: HashMap<usize, Result<Element>>,
    /// The values of enums' initialisers, by the address of their tokens.
    starts: HashMap<*const Token, Result<Value>>,
    tokens_evaluated: usize,
}

/// An element, or an array of them.
pub struct Extent {
    pub element: Element,
    pub count: u64,
    /// The length of each dimension, outermost first.
    pub lengths: Vec<u64>,
    pub size: u64,
    pub align: u64,
}

fn too_large(place: Place) -> Fault {
    Fault::new(place, format!("this type is larger than {} GiB", limits::STRUCT_BYTES >> 30))
}

impl<'a> Layouts<'a> {
    pub fn new(scope: &'a Scope, symbols: &'a Symbols) -> Self {
        Self {
            scope,
            symbols,
            records: Vec::new(),
            assumes_wide_addresses: false,
            addresses: 0,
            compounds: HashMap::new(),
            starts: HashMap::new(),
            tokens_evaluated: 0,
        }
    }

    pub fn extent(&mut self, resolved: &Resolved, place: Place, depth: usize) -> Result<Extent> {
        let mut lengths = Vec::new();
        for derivation in &resolved.derivations {
            let Derivation::Array(length) = derivation else {
                return Err(Fault::new(place, "the size of a pointer depends on the device"));
            };
            lengths.insert(0, self.positive(length, place, depth)?);
        }
        let count = lengths.iter().fold(1u64, |count, &length| count.saturating_mul(length));
        let element = match resolved.core {
            Core::Builtin(Builtin::Numeric(numeric)) => Element::Numeric(numeric),
            Core::Builtin(_) => return Err(Fault::new(place, "this type has no size")),
            // Compilers give it one byte, which the assertions on the struct confirm.
            Core::Unknown(name) if self.symbols.text(name) == "bool" => {
                Element::Numeric(Numeric::BYTE)
            }
            Core::Unknown(name) => {
                return Err(Fault::new(place, unknown_type(self.symbols.text(name))));
            }
            Core::Compound(index) => {
                self.compound(index, resolved.spelling.as_deref(), depth + 1)?
            }
        };
        let (size, mut align) = match element {
            Element::Numeric(numeric) => (numeric.size(), numeric.size()),
            Element::Enum => (4, 4),
            Element::Record(index) => (self.records[index].size, self.records[index].align),
        };
        if let Some(attributes) = resolved.aligned_by {
            align = self.alignment(attributes, place, depth)?;
        }
        let size = size.checked_mul(count).filter(|&size| size <= limits::STRUCT_BYTES);
        Ok(Extent { element, count, lengths, size: size.ok_or_else(|| too_large(place))?, align })
    }

    pub fn compound(
        &mut self,
        index: usize,
        spelling: Option<&str>,
        depth: usize,
    ) -> Result<Element> {
        if let Some(known) = self.compounds.get(&index) {
            return known.clone();
        }
        let compound = &self.scope.compounds[index];
        check_nesting(depth, "structs", compound.place)?;
        self.compounds.insert(index, Err(Fault::new(compound.place, "this type contains itself")));
        let element = check_decided(compound.doubt.or(compound.attributes.doubt), compound.place)
            .and_then(|()| match &compound.members {
                Members::Enum(names) => self.enumeration(compound, names, depth),
                Members::Struct(fields) | Members::Union(fields) => {
                    let record =
                        self.record(compound, fields.as_ref().map_err(Fault::clone)?, depth)?;
                    self.records.push(Record { spelling: spelling.map(str::to_owned), ..record });
                    Ok(Element::Record(self.records.len() - 1))
                }
            });
        self.compounds.insert(index, element.clone());
        element
    }

    /// C makes an enum an `int`. Compilers also allow other sizes, which are refused.
    fn enumeration(
        &mut self,
        compound: &Compound,
        names: &[Symbol],
        depth: usize,
    ) -> Result<Element> {
        let mut values = names
            .iter()
            .filter_map(|&name| self.constant(name, compound.place, depth).ok().flatten());
        let wide = values.any(|value| !(i32::MIN.into()..=u32::MAX.into()).contains(&value.get()));
        if wide || compound.attributes.packed || !compound.attributes.alignments.is_empty() {
            return Err(Fault::new(compound.place, "this enum is not laid out as an `int`"));
        }
        Ok(Element::Enum)
    }

    fn record(
        &mut self,
        compound: &Compound,
        members: &[Declaration],
        depth: usize,
    ) -> Result<Record> {
        check_decided(compound.packing.doubt, compound.place)?;
        let addresses_before = self.addresses;
        let is_union = matches!(compound.members, Members::Union(_));
        let (mut size, mut align, mut fields) =
            (0u64, self.alignment(&compound.attributes, compound.place, depth)?, Vec::new());
        for member in members {
            let resolved = resolve(member, self.scope, self.symbols, 0)?;
            // Without a name, only a struct or union that has no tag is a member.
            if member.name.is_none() && resolved.spelling.is_some() {
                continue;
            }
            let resolved = self.with_wide_address(resolved);
            let extent = self.extent(&resolved, member.place, depth)?;
            let natural = if compound.attributes.packed || member.attributes.packed {
                1
            } else {
                extent.align
            };
            let wanted = natural.max(self.alignment(&member.attributes, member.place, depth)?);
            let field_align = wanted.min(compound.packing.most_alignment.unwrap_or(u64::MAX));
            let offset = if is_union { 0 } else { size.next_multiple_of(field_align) };
            (size, align) = (size.max(offset + extent.size), align.max(field_align));
            if size > limits::STRUCT_BYTES {
                return Err(too_large(compound.place));
            }
            let name = member.name.map_or("", |name| self.symbols.text(name)).to_owned();
            fields.push(Field {
                name,
                offset,
                element: extent.element,
                count: extent.count,
                lengths: extent.lengths,
            });
        }
        Ok(Record {
            spelling: None,
            needs_wide_addresses: self.addresses > addresses_before,
            size: size.next_multiple_of(align),
            align,
            fields: (!is_union).then_some(fields),
        })
    }

    /// `member`, with a number of 64 bits in place of a type that is as wide as an address.
    fn with_wide_address<'b>(&mut self, mut member: Resolved<'b>) -> Resolved<'b> {
        let pointer =
            member.derivations.iter().rposition(|each| matches!(each, Derivation::Pointer));
        let name = if let Core::Unknown(name) = member.core { self.symbols.text(name) } else { "" };
        let number = match (pointer, name) {
            (Some(_), _) | (None, "size_t" | "uintptr_t") => Numeric::named("ulong"),
            (None, "ptrdiff_t" | "intptr_t") => Numeric::named("long"),
            _ => None,
        };
        if let Some(number) = number.filter(|_| self.assumes_wide_addresses) {
            self.addresses += 1;
            member.derivations.drain(..pointer.map_or(0, |at| at + 1));
            (member.core, member.aligned_by) = (Core::Builtin(Builtin::Numeric(number)), None);
        }
        member
    }

    fn alignment(&mut self, attributes: &Attributes, place: Place, depth: usize) -> Result<u64> {
        attributes.alignments.iter().try_fold(1, |most: u64, operand| {
            match self.positive(operand, place, depth)? {
                bytes if bytes.is_power_of_two() => Ok(most.max(bytes)),
                bytes => {
                    Err(Fault::new(place, format!("the alignment {bytes} is no power of two")))
                }
            }
        })
    }

    /// The value of an array's length or of an alignment.
    pub fn positive(&mut self, tokens: &[Token], place: Place, depth: usize) -> Result<u64> {
        match self.value(tokens, place, depth + 1)?.map(Integer::get) {
            Some(value) if value > limits::STRUCT_BYTES.into() => Err(too_large(place)),
            Some(value @ 1..) => Ok(value as u64),
            _ if tokens.is_empty() => {
                Err(Fault::new(place, "a length or an alignment is left open"))
            }
            _ => Err(Fault::new(
                place,
                format!("`{}` is not a known positive number", self.symbols.spell(tokens)),
            )),
        }
    }

    fn value(&mut self, mut tokens: &[Token], place: Place, depth: usize) -> Result<Value> {
        check_nesting(depth, "constants", place)?;
        self.tokens_evaluated += tokens.len();
        if self.tokens_evaluated > limits::EVALUATION {
            return Err(Fault::new(place, "the constant expressions hold too many tokens"));
        }
        check_decided(tokens.iter().find_map(|token| token.doubt), place)?;
        let mut terms = Vec::new();
        while let [token, rest @ ..] = tokens {
            tokens = rest;
            terms.push(match (token.kind, rest) {
                (Kind::Word(_), [open, name, close, rest @ ..])
                    if self.symbols.text(token.symbol) == "sizeof"
                        && open.is(b'(')
                        && close.is(b')') =>
                {
                    tokens = rest;
                    let size = Numeric::named(self.symbols.word(Some(name))).map(Numeric::size);
                    Term::Value(size.map(|size| Integer::signed(size as i64)))
                }
                (Kind::Word(_), _) => Term::Value(self.constant(token.symbol, place, depth)?),
                (Kind::Number | Kind::Quoted, _) => {
                    Term::Value(Integer::parse(self.symbols.text(token.symbol)))
                }
                (operator, _) => Term::Operator(operator),
            });
        }
        evaluate(&terms, place)
    }

    fn constant(&mut self, name: Symbol, place: Place, depth: usize) -> Result<Value> {
        let constant = match self.scope.constants.get(name) {
            Some(Ok(constant)) => constant,
            Some(&Err(condition)) => return check_decided(Some(condition), place).map(|()| None),
            None => return Ok(None),
        };
        let key = constant.start.as_ptr();
        let start = match self.starts.get(&key) {
            _ if constant.start.is_empty() => Some(Integer::signed(0)),
            Some(known) => known.clone()?,
            None => {
                self.starts.insert(key, Ok(None));
                let start = self.value(&constant.start, place, depth + 1);
                self.starts.insert(key, start.clone());
                start?
            }
        };
        let value =
            start.and_then(|start| i64::try_from(start.get() + i128::from(constant.steps)).ok());
        Ok(value.map(Integer::signed))
    }
}
