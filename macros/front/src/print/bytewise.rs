//! Accesses that a driver would move to an aligned address. llvmpipe does that in local memory, and its
//! old versions also in private memory, so there they are made byte by byte.

use super::fragment::{Fragment, call};
use super::places::{Place, lanes_of, lanes_suffix, with_lanes};
use super::printer::Printer;
use super::types::keyword;
use crate::tree::node::Expression;
use crate::tree::types::{Space, Type};

/// Such a driver copies a struct in words of this many bytes.
const WORD: u64 = 4;

/// Whether a place with this alignment needs it.
pub fn is_bytewise(ty: &Type, space: Space, align: u64) -> bool {
    let unit: u64 = ty.numeric().map_or(ty.size().min(WORD), |number| number.scalar.size());
    let is_concerned: bool = space == Space::Local || space == Space::Private && align < ty.align();
    is_concerned && align < unit && !ty.has_pointers()
}

/// Whether it is a struct that the old versions copy in words, although a variable of it may start between two.
pub fn is_copied_askew(ty: &Type) -> bool {
    let Some(layout) = ty.innermost().layout().filter(|it| it.align < it.size.min(WORD)) else {
        return false;
    };
    let is_odd = |ty: &Type, align: u64| align < ty.align() || is_copied_askew(ty);
    layout.has_padding
        || layout.has_union
        || layout.members.iter().any(|it| is_odd(&it.declared.ty, it.align))
}

/// The statement that copies these bytes of `*from` to `*to`. Each comes with its address space.
fn copy(to: (&str, Space), from: (&str, Space), start: u64, len: u64) -> String {
    let [to, from] =
        [to, from].map(|(it, space)| format!("(({}volatile uchar *){it})[at]", keyword(space)));
    format!("for (uint at = {start}; at < {}; at++) {to} = {from}; ", start + len)
}

fn is_needed(space: Space) -> String {
    format!("CLHPP_BYTEWISE_{}", space.name().to_uppercase())
}

impl Printer<'_> {
    /// The value of `target`, of which `place` is the text without its lanes.
    pub(super) fn read(&mut self, target: &Expression, place: &Place) -> Fragment {
        if !place.is_bytewise {
            return with_lanes(&place.text, target);
        }
        let (ty, space): (&Type, Space) = (&target.without_lanes().ty, target.space());
        let (name, zero) = (self.type_name(ty), self.zero_initialiser(ty));
        let bytes: String = copy(("&x", Space::Private), ("p", space), 0, ty.size());
        let body =
            format!("if (!{}) return *p; {name} x = {zero}; {bytes}return x;", is_needed(space));
        let function = self.helper("read", &name, &format!("{} *p", place.pointee), &body);
        with_lanes(&call!("{function}({})", place.text.after("&")), target)
    }

    /// The statements that store `updated` in `target`, to which `p` points, or to its vector.
    pub(super) fn write_bytewise(&mut self, target: &Expression) -> String {
        let (ty, space): (&Type, Space) = (&target.without_lanes().ty, target.space());
        let (lanes, suffix) = (lanes_of(target), lanes_suffix(target));
        let (name, zero) = (self.type_name(ty), self.zero_initialiser(ty));
        let part = |start: u64, len: u64| copy(("p", space), ("&x", Space::Private), start, len);
        let bytes: String = match ty.numeric().filter(|_| !lanes.is_empty()) {
            Some(vector) => {
                let size: u64 = vector.scalar.size();
                lanes.iter().map(|&lane| part(lane as u64 * size, size)).collect()
            }
            None => part(0, ty.size()),
        };
        format!(
            "if ({}) {{ {name} x = {zero}; x{suffix} = updated; {bytes}}} else (*p){suffix} = updated;",
            is_needed(space)
        )
    }
}
