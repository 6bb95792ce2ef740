//! Writes a Rust struct with the layout of a C struct.
//!
//! Padding is written as fields and the alignment is stated, so that the layout is the device's on
//! every host, also on one that aligns 64-bit numbers to four bytes.

use clhpp_front::Record;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::rust_type::Type;
use crate::derive;
use crate::names::{c_name, rust_idents};
use crate::numbers::BYTE;
use crate::reader::plain;

/// How a Rust type is aligned.
#[derive(Clone, Copy, PartialEq)]
pub struct Alignment {
    /// The most bytes, on any host.
    bytes: u64,
    /// Whether it may hold a `repr(align)`, which Rust does not allow inside a packed struct.
    is_stated: bool,
}

#[derive(PartialEq)]
struct Member {
    name: String,
    element: Type,
    lengths: Vec<u64>,
    offset: u64,
    is_padding: bool,
}

#[derive(PartialEq)]
pub struct Struct {
    pub c_name: String,
    pub alignment: Alignment,
    members: Vec<Member>,
    size: u64,
    is_packed: bool,
    /// The operand of its `repr(align)`, if its fields alone may give it less.
    stated_alignment: Option<u64>,
}

/// The Rust type of a field. For a struct, also its layout, and its alignment if it is generated.
pub type FieldType<'a> = (Type, Option<(&'a Record, Option<Alignment>)>);

fn bytes(name: String, offset: u64, length: u64, is_padding: bool) -> Member {
    Member { name, element: Type::Numeric(BYTE), lengths: vec![length], offset, is_padding }
}

fn size_and_alignment(field_type: &FieldType) -> (u64, Alignment) {
    match *field_type {
        (_, Some((record, generated))) => {
            (record.size, generated.unwrap_or(Alignment { bytes: record.align, is_stated: true }))
        }
        (Type::Numeric(numeric), _) => (
            numeric.size(),
            Alignment { bytes: numeric.size(), is_stated: numeric != numeric.component() },
        ),
        _ => (4, Alignment { bytes: 4, is_stated: false }),
    }
}

impl Struct {
    pub fn new(c_name: &str, record: &Record, field_types: Vec<FieldType>) -> Self {
        let fields = record.fields.as_deref().unwrap_or_default();
        let layouts: Vec<_> = field_types.iter().map(size_and_alignment).collect();
        let is_packed = fields.iter().zip(&layouts).any(|(field, (_, alignment))| {
            !field.offset.is_multiple_of(alignment.bytes)
                || !record.size.is_multiple_of(alignment.bytes)
        });
        let (mut members, mut end) = (Vec::new(), 0);
        let pad = |members: &mut Vec<Member>, from: u64, to: u64| {
            members.extend(
                (from < to).then(|| bytes(format!("_padding_{from}"), from, to - from, true)),
            );
        };
        for ((field, &(mut element, _)), &(size, alignment)) in
            fields.iter().zip(&field_types).zip(&layouts)
        {
            pad(&mut members, end, field.offset);
            let mut lengths = field.lengths.clone();
            if is_packed && alignment.is_stated {
                let part =
                    if let Type::Numeric(vector) = element { vector.component() } else { BYTE };
                element = Type::Numeric(part);
                lengths.push(size / part.size());
            }
            let name = if field.name.is_empty() { "anonymous" } else { &field.name }.to_owned();
            members.push(Member {
                name,
                element,
                lengths,
                offset: field.offset,
                is_padding: false,
            });
            end = field.offset + size * field.count;
        }
        match record.fields {
            Some(_) => pad(&mut members, end, record.size),
            None => members.push(bytes("bytes".into(), 0, record.size, false)),
        }
        let alignments = || layouts.iter().map(|layout| layout.1);
        let on_every_host = alignments()
            .map(|each| if each.is_stated { each.bytes } else { each.bytes.min(4) })
            .max();
        let stated_alignment =
            Some(record.align).filter(|&align| !is_packed && align > on_every_host.unwrap_or(1));
        let alignment = Alignment {
            bytes: if is_packed {
                1
            } else {
                alignments().fold(record.align, |most, each| most.max(each.bytes))
            },
            is_stated: !is_packed
                && (stated_alignment.is_some() || alignments().any(|each| each.is_stated)),
        };
        Self {
            c_name: c_name.to_owned(),
            alignment,
            members,
            size: record.size,
            is_packed,
            stated_alignment,
        }
    }

    pub fn field_types(&self) -> impl Iterator<Item = Type> {
        self.members.iter().map(|member| member.element)
    }

    pub fn definition(&self, name: &Ident, spell: impl Fn(Type) -> TokenStream) -> TokenStream {
        let fields = self.field_names();
        let types = self.members.iter().map(|member| {
            let lengths =
                member.lengths.iter().rev().map(|&length| Literal::u64_unsuffixed(length));
            lengths.fold(spell(member.element), |element, length| quote!([#element; #length]))
        });
        let types: Vec<_> = types.collect();
        let notes = self.members.iter().map(|member| match member.is_padding {
            true => "Padding, which `..Default::default()` fills.".to_owned(),
            false => format!("The field at byte {}.", member.offset),
        });
        let packed = self.is_packed.then(|| quote!(, packed));
        let aligned =
            self.stated_alignment.map(Literal::u64_unsuffixed).map(|bytes| quote!(, align(#bytes)));
        let described = fields.iter().zip(&types).map(|(field, rust_type)| {
            derive::field(&c_name(&plain(field)), &field.clone().into(), rust_type)
        });
        let value = derive::implementation(name, &self.c_name, &Vec::from_iter(described));
        let documentation =
            format!("The source's `{}`, with the layout that it has on the device.", self.c_name);
        let (size, standard) =
            (Literal::u64_unsuffixed(self.size), self.standard_traits(name, &fields));
        // The fields are `Pod`, and the assertion shows that they leave no room between them.
        quote! {
            #[doc = #documentation]
            #[derive(::core::clone::Clone, ::core::marker::Copy)]
            #[repr(C #packed #aligned)]
            pub struct #name { #(#[doc = #notes] pub #fields: #types,)* }

            const _: () = ::core::assert!(
                ::core::mem::size_of::<#name>() == #size && clhpp::macro_support::sum(&[#(::core::mem::size_of::<#types>()),*]) == #size
            );
            unsafe impl clhpp::bytemuck::Zeroable for #name {}
            unsafe impl clhpp::bytemuck::Pod for #name {}
            #value
            #standard
        }
    }

    /// A field of the source keeps its name, even one that padding would have.
    fn field_names(&self) -> Vec<Ident> {
        let mut order: Vec<usize> = (0..self.members.len()).collect();
        order.sort_by_key(|&at| self.members[at].is_padding);
        let wanted: Vec<String> = order.iter().map(|&at| self.members[at].name.clone()).collect();
        let mut named: Vec<_> = order.into_iter().zip(rust_idents(&wanted, &[])).collect();
        named.sort_by_key(|each| each.0);
        named.into_iter().map(|each| each.1).collect()
    }

    /// `Default`, `PartialEq` and `Debug`. They leave out the padding, and take a type of the user's,
    /// which need not have them, as its bytes.
    fn standard_traits(&self, name: &Ident, fields: &[Ident]) -> TokenStream {
        let shown: Vec<_> =
            self.members.iter().zip(fields).filter(|each| !each.0.is_padding).collect();
        let values = |owner: TokenStream| {
            let each = shown.iter().map(|(member, field)| match member.element {
                Type::Mapped(_) => quote!(clhpp::bytemuck::bytes_of(&#owner.#field)),
                _ if self.is_packed => quote!({ #owner.#field }),
                _ => quote!(#owner.#field),
            });
            each.collect::<Vec<_>>()
        };
        let (ours, theirs) = (values(quote!(self)), values(quote!(other)));
        let (label, labels) = (plain(name), shown.iter().map(|each| plain(each.1)));
        quote! {
            impl ::core::default::Default for #name {
                #[inline]
                fn default() -> Self {
                    clhpp::bytemuck::Zeroable::zeroed()
                }
            }

            impl ::core::cmp::PartialEq for #name {
                #[inline]
                fn eq(&self, other: &Self) -> bool {
                    true #(&& #ours == #theirs)*
                }
            }

            impl ::core::fmt::Debug for #name {
                #[inline]
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    let mut fields = f.debug_struct(#label);
                    #(fields.field(#labels, &#ours);)*
                    fields.finish()
                }
            }
        }
    }
}
