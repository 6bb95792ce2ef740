//! Looks through typedefs to the type beneath.

use super::fault::{Fault, Result, check_decided, check_nesting};
use super::syntax::{
    Attributes, Base, Declaration, Derivation, Members, Qualifiers, Scope, Spelling,
};
use super::token::{Symbol, Symbols};
use super::words::Builtin;

#[derive(Clone, Copy, PartialEq)]
pub enum Core {
    Builtin(Builtin),
    /// An index into [`Scope::compounds`].
    Compound(usize),
    /// A name that the source does not declare.
    Unknown(Symbol),
}

pub struct Resolved<'a> {
    pub core: Core,
    /// How to spell the core type, unless it has no name.
    pub spelling: Option<String>,
    /// The qualifiers of the core type.
    pub qualifiers: Qualifiers,
    pub derivations: Vec<&'a Derivation>,
    /// The attributes of the outermost typedef that sets an alignment.
    pub aligned_by: Option<&'a Attributes>,
}

pub fn resolve<'a>(
    declaration: &'a Declaration,
    scope: &'a Scope,
    symbols: &Symbols,
    depth: usize,
) -> Result<Resolved<'a>> {
    let place = declaration.place;
    check_nesting(depth, "typedefs", place)?;
    check_decided(declaration.doubt.or(declaration.attributes.doubt), place)?;
    if let Some(attribute) = declaration.attributes.retyping {
        return Err(Fault::new(
            place,
            format!("the attribute `{}` is not understood", symbols.text(attribute)),
        ));
    }
    let plain = |core, spelling| Resolved {
        core,
        spelling,
        qualifiers: Qualifiers::default(),
        derivations: Vec::new(),
        aligned_by: None,
    };
    let compound = |index: usize| {
        let compound = &scope.compounds[index];
        let keyword = match compound.members {
            Members::Struct(_) => "struct",
            Members::Union(_) => "union",
            Members::Enum(_) => "enum",
        };
        plain(
            Core::Compound(index),
            compound.tag.map(|tag| format!("{keyword} {}", symbols.text(tag))),
        )
    };
    let mut resolved = match declaration.base {
        Base::Builtin(builtin, Spelling::Word(word)) => {
            plain(Core::Builtin(builtin), Some(symbols.text(word).to_owned()))
        }
        Base::Builtin(builtin, Spelling::Phrase(phrase)) => {
            plain(Core::Builtin(builtin), Some(phrase.to_owned()))
        }
        Base::Compound(index) => compound(index),
        Base::Tag(tag) => match scope.tags.get(tag) {
            Some(&index) => compound(index),
            None => plain(Core::Unknown(tag), Some(format!("struct {}", symbols.text(tag)))),
        },
        Base::Typedef(name) => match scope.typedefs.get(name) {
            Some(typedef) => {
                let mut resolved = resolve(typedef, scope, symbols, depth + 1)?;
                if matches!(typedef.base, Base::Compound(_) | Base::Tag(_))
                    && typedef.derivations.is_empty()
                {
                    resolved.spelling = Some(symbols.text(name).to_owned());
                }
                if !typedef.attributes.alignments.is_empty() {
                    resolved.aligned_by = Some(&typedef.attributes);
                }
                resolved
            }
            None => plain(Core::Unknown(name), Some(symbols.text(name).to_owned())),
        },
    };
    // Beside the name of a pointer type, a qualifier applies to the pointer.
    if !resolved.derivations.iter().any(|derivation| matches!(derivation, Derivation::Pointer)) {
        let (all, own) = (&mut resolved.qualifiers, declaration.qualifiers);
        all.is_const |= own.is_const;
        all.is_volatile |= own.is_volatile;
        all.is_pipe |= own.is_pipe;
        all.space = own.space.or(all.space);
        all.access = own.access.or(all.access);
    }
    resolved.derivations.extend(&declaration.derivations);
    check_nesting(resolved.derivations.len(), "declarators", place)?;
    Ok(resolved)
}

/// Why a type that the source does not declare cannot be used.
pub fn unknown_type(name: &str) -> String {
    match name {
        "bool" | "size_t" | "ptrdiff_t" | "intptr_t" | "uintptr_t" => {
            format!("the size of `{name}` depends on the device")
        }
        _ => format!("the type `{name}` is not declared"),
    }
}
