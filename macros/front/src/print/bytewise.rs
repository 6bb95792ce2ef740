//! Accesses that a driver would move to an aligned address. llvmpipe does that in local memory, and its
//! old versions also in private memory, so there they are made byte by byte.

use super::fragment::{Fragment, call};
use super::places::{Place, lanes_of, lanes_suffix, with_lanes};
use super::printer::Printer;
use super::types::keyword;
use crate::tree::node::Expression;
use crate::tree::types::{Member, Space, Type};

/// Such a driver copies a struct in words of this many bytes.
const WORD: u64 = 4;

/// The most bytes whose copy is unrolled. The rounds of a loop count towards llvmpipe's limit.
const UNROLLED_BYTES: u64 = 256;

/// Whether it has a member, at any depth, that is less aligned than its type.
fn is_packed(ty: &Type) -> bool {
    let is_odd = |it: &Member| it.align < it.declared.ty.align() || is_packed(&it.declared.ty);
    ty.innermost().layout().is_some_and(|layout| layout.members.iter().any(is_odd))
}

/// Whether a place with this alignment needs it.
pub fn is_bytewise(ty: &Type, space: Space, align: u64) -> bool {
    let unit: u64 = ty.numeric().map_or(ty.size().min(WORD), |number| number.scalar.size());
    let is_concerned: bool = space == Space::Local || space == Space::Private && align < ty.align();
    is_concerned && (align < unit || is_packed(ty)) && !ty.has_pointers()
}

/// Whether a variable of this type may start between two words, and is a struct that reaches into both.
fn may_straddle(ty: &Type) -> bool {
    ty.innermost().layout().is_some_and(|it| it.align < it.size.min(WORD))
}

/// Whether it is or holds an array of such structs, which the old versions clear in words.
pub fn is_cleared_askew(ty: &Type) -> bool {
    let holds_one = |it: &Member| is_cleared_askew(&it.declared.ty);
    ty.is_array() && may_straddle(ty)
        || ty.innermost().layout().is_some_and(|layout| layout.members.iter().any(holds_one))
}

/// Whether they garble it as a private value. They copy a struct with gaps in words too.
pub fn is_copied_askew(ty: &Type) -> bool {
    may_straddle(ty) && (ty.has_padding() || ty.has_union())
        || is_packed(ty)
        || is_cleared_askew(ty)
}

/// The statement that copies these bytes of `*from` to `*to`. Each comes with its address space. No range
/// has four dimensions, but a compiler that knew the offsets would join the bytes again.
fn copy(to: (&str, Space), from: (&str, Space), start: u64, len: u64) -> String {
    let [to, from] = [("to", to), ("from", from)].map(|(name, (it, space))| {
        let ty = format!("{}volatile uchar *", keyword(space));
        format!("{ty}{name} = ({ty}){it} + {start} + (get_work_dim() >> 2);")
    });
    let bytes: String = match len {
        ..=UNROLLED_BYTES => (0..len).map(|at| format!("to[{at}] = from[{at}]; ")).collect(),
        _ => format!("for (uint at = 0; at < {len}; at++) to[at] = from[at]; "),
    };
    format!("{{ {to} {from} {bytes}}} ")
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
