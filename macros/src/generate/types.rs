//! The Rust types of kernels' data, among them the structs that are generated.

use std::collections::HashMap;

use clhpp_front::{Data, Element, Mapping};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::generics::Generics;
use super::instance::Instance;
use super::mapped;
use super::rust_type::Type;
use super::structs::Struct;
use crate::names::{rust_idents, type_name};
use crate::numbers::{RustName, rust_name};

struct Associated {
    wanted_name: String,
    by_instance: Vec<Type>,
}

pub struct Types {
    /// Each with the first instance that has it. Instances share a struct that is the same in both.
    structs: Vec<(Struct, usize)>,
    associated: Vec<Associated>,
    /// By instance and record.
    known: HashMap<(usize, usize), Type>,
    by_name: HashMap<String, Vec<usize>>,
    /// What tells the structs of one instance from those of the others.
    suffixes: Vec<String>,
    /// Those of the structs, then those of the associated types.
    names: Vec<Ident>,
}

impl Types {
    pub fn new(instances: &[Instance]) -> Self {
        let mut known = HashMap::new();
        for (index, instance) in instances.iter().enumerate() {
            for (mapping, &alias) in instance.module.mappings.iter().zip(&instance.aliases) {
                if let Mapping::Declared { record, .. } = *mapping {
                    known.insert((index, record), Type::Mapped(alias));
                }
            }
        }
        let suffix = |instance: &Instance| {
            instance.arguments.iter().map(|each| type_name(&each.spelling)).collect()
        };
        let (structs, associated, by_name, names) = Default::default();
        Self {
            structs,
            associated,
            known,
            by_name,
            suffixes: instances.iter().map(suffix).collect(),
            names,
        }
    }

    /// The type of `data` in `instance`, which is number `index`.
    pub fn of_data(&mut self, data: Data, index: usize, instance: &Instance) -> Type {
        match data {
            Data::Numeric(numeric) => Type::Numeric(numeric),
            Data::Enum => Type::Enum,
            Data::Mapped(mapping) => Type::Mapped(instance.aliases[mapping]),
            Data::Record(record) => self.of_record(record, "", index, instance),
        }
    }

    /// `fallback` names a struct that has no name in C.
    fn of_record(
        &mut self,
        record: usize,
        fallback: &str,
        index: usize,
        instance: &Instance,
    ) -> Type {
        if let Some(&known) = self.known.get(&(index, record)) {
            return known;
        }
        let records = &instance.module.records;
        let c_name = records[record]
            .spelling
            .as_deref()
            .and_then(|name| name.rsplit(' ').next())
            .unwrap_or(fallback);
        let field_types =
            records[record].fields.iter().flatten().map(|field| match field.element {
                Element::Numeric(numeric) => (Type::Numeric(numeric), None),
                Element::Enum => (Type::Enum, None),
                Element::Record(inner) => {
                    let name = if field.name.is_empty() { "anonymous" } else { &field.name };
                    let rust_type =
                        self.of_record(inner, &format!("{c_name}_{name}"), index, instance);
                    let generated = if let Type::Struct(at) = rust_type {
                        Some(self.structs[at].0.alignment)
                    } else {
                        None
                    };
                    (rust_type, Some((&records[inner], generated)))
                }
            });
        let made = Struct::new(c_name, &records[record], field_types.collect());
        let namesakes = self.by_name.entry(type_name(c_name)).or_default();
        let at =
            namesakes.iter().copied().find(|&at| self.structs[at].0 == made).unwrap_or_else(|| {
                namesakes.push(self.structs.len());
                self.structs.push((made, index));
                self.structs.len() - 1
            });
        self.known.insert((index, record), Type::Struct(at));
        Type::Struct(at)
    }

    /// A single Rust type that resolves to `by_instance[i]` in each instance `i` that has one.
    pub fn common(
        &mut self,
        by_instance: &[Option<Type>],
        instances: &[Instance],
        name: impl Fn() -> String,
    ) -> Option<Type> {
        let first = by_instance.iter().find_map(|&each| each)?;
        let is_always = |wanted: &dyn Fn(&Instance) -> Type| {
            by_instance
                .iter()
                .zip(instances)
                .all(|(each, instance)| each.is_none_or(|each| each == wanted(instance)))
        };
        let is_parameter =
            |&position: &usize| is_always(&|instance| instance.arguments[position].rust_type);
        let parameter = (0..instances[0].arguments.len()).find(is_parameter).map(Type::Parameter);
        // A kernel that one instance alone has keeps that instance's own types.
        if is_always(&|_| first) {
            return parameter.filter(|_| by_instance.iter().all(Option::is_some)).or(Some(first));
        } else if parameter.is_some() {
            return parameter;
        }
        let by_instance: Vec<Type> = by_instance.iter().map(|each| each.unwrap_or(first)).collect();
        let known = self.associated.iter().position(|known| known.by_instance == by_instance);
        Some(Type::Associated(known.unwrap_or_else(|| {
            let wanted_name = if let Type::Struct(at) = first {
                type_name(&self.structs[at].0.c_name)
            } else {
                name()
            };
            self.associated.push(Associated { wanted_name, by_instance });
            self.associated.len() - 1
        })))
    }

    pub fn holds_half(&self, rust_type: Type) -> bool {
        let is_half = |each: Type| matches!(each, Type::Numeric(numeric) if numeric.is_half());
        match rust_type {
            // The structs inside one come before it.
            Type::Struct(at) => {
                self.structs[..=at].iter().flat_map(|each| each.0.field_types()).any(is_half)
            }
            Type::Associated(at) => {
                self.associated[at].by_instance.iter().any(|&each| self.holds_half(each))
            }
            _ => is_half(rust_type),
        }
    }

    pub fn has_associated(&self) -> bool {
        !self.associated.is_empty()
    }

    /// Names every type, and gives a name like `extra` that none of them has.
    pub fn assign_names(&mut self, taken: &[&str], extra: &str) -> Ident {
        let structs = self.structs.iter().map(|(made, instance)| {
            let name = type_name(&made.c_name);
            let varies = self.by_name[&name].iter().any(|&at| self.structs[at].1 != *instance);
            if varies { name + &self.suffixes[*instance] } else { name }
        });
        let associated = self.associated.iter().map(|each| each.wanted_name.clone());
        let wanted: Vec<String> = structs.chain(associated).chain([extra.to_owned()]).collect();
        self.names = rust_idents(&wanted, taken);
        self.names[wanted.len() - 1].clone()
    }

    fn associated_names(&self) -> &[Ident] {
        &self.names[self.structs.len()..][..self.associated.len()]
    }

    pub fn spell(&self, rust_type: Type, generics: &Generics) -> TokenStream {
        let (path, name) = match rust_type {
            Type::Numeric(numeric) => match rust_name(numeric) {
                RustName::Primitive(name) => (quote!(), format_ident!("{name}")),
                RustName::Vector(name) => (quote!(clhpp::vector::), format_ident!("{name}")),
            },
            Type::Enum => (quote!(), format_ident!("i32")),
            Type::Mapped(alias) => (quote!(types::), mapped::alias(alias)),
            Type::Struct(at) => (quote!(), self.names[at].clone()),
            Type::Parameter(position) => (quote!(), generics.names[position].clone()),
            Type::Associated(at) => {
                let key = generics.key();
                (quote!(<#key as Instance>::), self.associated_names()[at].clone())
            }
        };
        quote!(#path #name)
    }

    /// The structs, and an alias for each associated type.
    pub fn definitions(&self, generics: &Generics) -> TokenStream {
        let spell = |rust_type| self.spell(rust_type, generics);
        let structs = self
            .structs
            .iter()
            .zip(&self.names)
            .map(|((made, _), name)| made.definition(name, spell));
        let aliases = self.associated_names().iter().enumerate().map(|(at, name)| {
            let (list, target) = (generics.list(), spell(Type::Associated(at)));
            quote! {
                /// A type of the source that depends on the module's parameters.
                pub type #name #list = #target;
            }
        });
        structs.chain(aliases).collect()
    }

    pub fn associated_declarations(&self) -> TokenStream {
        let each = self.associated_names().iter().zip(&self.associated).map(|(name, associated)| {
            let is_ours = !associated.by_instance.iter().any(|each| matches!(each, Type::Mapped(_)));
            let more = is_ours.then(|| quote!(+ ::core::default::Default + ::core::fmt::Debug + ::core::cmp::PartialEq));
            quote! {
                /// A type of the source that depends on the module's parameters.
                type #name: clhpp::KernelValue #more;
            }
        });
        each.collect()
    }

    pub fn associated_definitions(&self, instance: usize, generics: &Generics) -> TokenStream {
        let names = self.associated_names();
        let types =
            self.associated.iter().map(|each| self.spell(each.by_instance[instance], generics));
        quote!(#(type #names = #types;)*)
    }
}
