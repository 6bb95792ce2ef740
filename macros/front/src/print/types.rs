//! Types, and their zeros. Each array and struct gets a name, so that every declaration is `T name`.

use std::rc::Rc;

use super::items::{OWN_NAME, numbered};
use super::printer::Printer;
use crate::tree::numeric::Scalar;
use crate::tree::types::{Layout, Object, Qualified, Record, Space, Type};

/// What goes before a type in this space. Nothing stands for the generic space too, where there is one.
pub fn keyword(space: Space) -> &'static str {
    ["global ", "constant ", "local ", ""][space as usize]
}

/// The prelude's type for pointers to this space, which also starts the names of their functions.
pub fn bounded(space: Space) -> String {
    format!("clhpp_{}", space.name())
}

pub fn aligned(bytes: u64) -> String {
    format!(" __attribute__((aligned({bytes})))")
}

pub fn member_name(layout: &Layout, index: usize) -> String {
    numbered('m', index, layout.members[index].name.as_deref().unwrap_or_default())
}

/// Whether the defended text lays the type out in another way than the tree, as its pointers carry bounds.
pub fn is_widened(ty: &Type, space: Space) -> bool {
    space == Space::Private && ty.has_pointers()
}

impl Printer<'_> {
    /// The type of a value.
    pub(super) fn type_name(&mut self, ty: &Type) -> String {
        self.stored_type(ty, Space::Private)
    }

    /// The type of a place in `space`.
    pub(super) fn stored_type(&mut self, ty: &Type, space: Space) -> String {
        match ty {
            Type::Void | Type::Invalid(_) => "void".into(),
            // A `bool` that holds 2 is undefined.
            _ if *ty == Type::BOOL && !self.is_plain() => "uchar".into(),
            Type::Number(numeric) if numeric.scalar == Scalar::Unsuffixed && !self.is_plain() => {
                self.item("real", format!("typedef __typeof__(1.0) {OWN_NAME};"))
            }
            Type::Number(numeric) => numeric.name(),
            Type::Pointer(to) if self.is_plain() => self.native_pointer(to),
            Type::Pointer(to) if space == Space::Private => bounded(to.space),
            Type::Pointer(_) => "ulong".into(),
            Type::Array(element, length) => {
                let element = self.stored_type(element, space);
                self.item("array", format!("typedef {element} {OWN_NAME}[{length}];"))
            }
            Type::Record(record) => self.record(record, ty.layout(), space),
            Type::Object(Object::Sampler) => "sampler_t".into(),
            Type::Object(image) => {
                let kind = format!("{image:?}").replace('D', "d_").to_lowercase();
                format!("{}_t", kind.trim_end_matches('_'))
            }
        }
    }

    /// PoCL 7 crashes on a `volatile` pointer with bounds, which only its own work-item can see anyway.
    pub(super) fn volatile(&self, declared: &Qualified) -> &'static str {
        let is_bounded: bool = !self.is_plain() && declared.ty.innermost().pointee().is_some();
        if declared.is_volatile && !is_bounded { " volatile" } else { "" }
    }

    pub(super) fn native_pointer(&mut self, to: &Qualified) -> String {
        let (name, volatile) =
            (self.stored_type(&to.ty, to.space), if to.is_volatile { " volatile" } else { "" });
        format!("{}{name}{volatile} *", keyword(to.space))
    }

    /// The type, for memory that may hold another one, or be aligned to no more than `align`.
    pub(super) fn loose_type(&mut self, ty: &Type, space: Space, align: u64) -> String {
        let (name, align) = (self.stored_type(ty, space), align.min(ty.align()));
        self.item(
            "loose",
            format!("typedef {name} __attribute__((may_alias, aligned({align}))) {OWN_NAME};"),
        )
    }

    /// A struct around the type, since only in a struct can an array be assigned.
    pub(super) fn boxed(&mut self, ty: &Type) -> String {
        let inner = self.type_name(ty);
        self.item(
            "box",
            format!("typedef struct __attribute__((may_alias)) {{ {inner} inner; }} {OWN_NAME};"),
        )
    }

    pub(super) fn size_of(&mut self, ty: &Type, space: Space) -> String {
        if is_widened(ty, space) {
            format!("sizeof({})", self.type_name(ty))
        } else {
            ty.size().to_string()
        }
    }

    fn record(&mut self, record: &Rc<Record>, layout: Option<Rc<Layout>>, space: Space) -> String {
        let Some(layout) = layout else { return "void".into() };
        let key = (
            Rc::as_ptr(record),
            space == Space::Private && layout.has_pointers && !self.is_plain(),
        );
        let kind = if record.is_union { "union" } else { "struct" };
        if let Some(known) = self.records.get(&key) {
            return known.clone().unwrap_or(format!("{kind} {OWN_NAME}"));
        }
        self.records.insert(key, None);
        // A union is zeroed through its first member.
        let has_bytes = record.is_union && !self.is_plain();
        let mut members =
            if has_bytes { format!("uchar bytes[{}]; ", layout.size) } else { String::new() };
        for (index, member) in layout.members.iter().enumerate() {
            let ty = &member.declared.ty;
            let packed = if member.align < ty.align() { " __attribute__((packed))" } else { "" };
            let align =
                if member.align == ty.align() { String::new() } else { aligned(member.align) };
            let volatile: &str = self.volatile(&member.declared);
            let (name, stored) = (member_name(&layout, index), self.stored_type(ty, space));
            let declaration = format!("{stored}{volatile} {name}{packed}{align};");
            let is_first_byte: bool = index == 0 && ty.numeric().is_some() && ty.size() == 1;
            members += &match is_first_byte && layout.align < 4 && !self.is_plain() {
                true => format!("CLHPP_FIRST_BYTE({declaration}) "),
                false => declaration + " ",
            };
        }
        let text = format!("{kind} {OWN_NAME} {{ {members}}}{};", aligned(layout.align));
        let name = format!("{kind} {}", self.item(record.tag.as_deref().unwrap_or_default(), text));
        self.records.insert(key, Some(name.clone()));
        name
    }

    /// An initialiser that sets all of a variable to zero.
    pub(super) fn zero_initialiser(&mut self, ty: &Type) -> String {
        self.zeros(ty, false)
    }

    /// Clang copies a list from a constant if its values have more than 16 bytes, so such a list `is_long`.
    fn zeros(&mut self, ty: &Type, is_long: bool) -> String {
        let is_marked: bool = is_long && !self.is_plain() && !self.is_in_constant;
        let first = |zero: String| if is_marked { format!("CLHPP_FIRST({zero})") } else { zero };
        match ty {
            Type::Array(_, 0) => "{}".into(),
            Type::Array(element, _) => {
                format!("{{{}}}", self.zeros(element, is_long || element.size() > 16))
            }
            Type::Record(record) if record.is_union && !self.is_plain() => {
                format!("{{{{{}}}}}", first("0".into()))
            }
            Type::Record(_) => {
                let member = ty
                    .layout()
                    .and_then(|layout| Some(layout.members.first()?.declared.ty.clone()));
                format!("{{{}}}", member.map_or_else(String::new, |it| self.zeros(&it, is_long)))
            }
            Type::Pointer(to) if !self.is_plain() => format!("{}_new(0, 0, 0)", bounded(to.space)),
            Type::Number(numeric) if numeric.lanes > 1 => first(format!("({})(0)", numeric.name())),
            _ => first(format!("({})0", self.type_name(ty))),
        }
    }
}
