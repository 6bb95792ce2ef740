//! Accesses. A check chooses the address, and so holds even where a driver loses a branch.

use clhpp_check::protocol::{
    BYTE_INDEX, LENGTH, LOW_HALF, NAME, SIGNED_INDEX, UNSIGNED_INDEX, UNSIGNED_LOW_HALF,
};

use super::bytewise::is_bytewise;
use super::fragment::{Fragment, call};
use super::items::OWN_NAME;
use super::printer::{Printer, Spare};
use super::sites::literal;
use super::types::{aligned, bounded, is_widened, keyword, member_name};
use crate::flow::facts::Access;
use crate::prove::verdict::{Cover, Defence};
use crate::tree::builtin::Builtin;
use crate::tree::node::{Expression, Id, Kind, Verb};
use crate::tree::numeric::Scalar;
use crate::tree::types::{Qualified, Space, Type};

/// The most bytes of an element that is checked as a whole for an access to a part of it.
const WHOLE_ELEMENT_BYTES: u64 = 128;

/// What stands for an access that the analysis has not seen.
const UNKNOWN: Access =
    Access { align: 1, is_moved: true, is_cast: true, is_varying: true, may_read_padding: false };

pub struct Place {
    pub text: Fragment,
    /// The type that a pointer to it must point to.
    pub pointee: String,
    pub is_bytewise: bool,
}

/// The lanes of a vector that `place` selects, if it selects any.
pub fn lanes_of(place: &Expression) -> &[usize] {
    if let Kind::Lanes(_, lanes) = &place.kind { lanes } else { &[] }
}

pub fn lanes_suffix(place: &Expression) -> String {
    let digits: String = lanes_of(place).iter().map(|lane| format!("{lane:x}")).collect();
    if digits.is_empty() { digits } else { format!(".s{digits}") }
}

pub fn with_lanes(vector: &Fragment, place: &Expression) -> Fragment {
    if lanes_of(place).is_empty() { vector.clone() } else { vector.before(&lanes_suffix(place)) }
}

fn parts(place: &Expression) -> impl Iterator<Item = &Expression> {
    std::iter::successors(Some(place), |part| part.whole())
}

/// Whether it is a private variable, or a part of one that is known beforehand.
fn is_fixed_private(place: &Expression) -> bool {
    let moves =
        |part: &Expression| matches!(&part.kind, Kind::Index(it) if it[1].integer().is_none());
    let is_variable: bool = matches!(place.root().kind, Kind::Variable(_));
    is_variable && place.space() == Space::Private && !parts(place).any(moves)
}

pub fn index_marker(index: &Expression) -> char {
    match index.ty.integer() {
        Some(Scalar::Int) => LOW_HALF,
        Some(Scalar::UInt) => UNSIGNED_LOW_HALF,
        Some(Scalar::Long) => SIGNED_INDEX,
        _ => UNSIGNED_INDEX,
    }
}

impl Printer<'_> {
    /// The number of the message for a failed check. `why` ends it.
    pub(super) fn site(&mut self, access: &Expression, verb: Verb, why: &str) -> u32 {
        let text = parts(access).find_map(|part| part.text.as_deref());
        // The user has not written the body of an asynchronous copy.
        let function = Some(&*self.body.function).filter(|it| it.starts_with("async_work_group"));
        let text = function.or(text).map(literal);
        let subject = format!(
            "{} {}",
            text.map_or("memory".into(), |text| format!("`{text}`")),
            self.position(access.span)
        );
        let number = self.sites.number(format!(
            "{} {subject}{why}",
            if verb == Verb::Read { "read" } else { "wrote" }
        ));
        self.printed.checked_accesses.push(subject);
        number
    }

    pub(super) fn bounds_site(&mut self, access: &Expression, verb: Verb, marker: char) -> u32 {
        self.site(
            access,
            verb,
            &format!(" with the index {marker}, but `{NAME}` has {LENGTH} elements"),
        )
    }

    /// The prelude's flags for an access. `index` is given if it counts from the start of the object.
    pub(super) fn known(&self, access: Id, is_varying: bool, index: Option<&Expression>) -> String {
        let cover: Option<Cover> = self.defences.and_then(|it| it.verdict.cover(access));
        let flags = [
            (is_varying, "CLHPP_VARIES"),
            (index.is_some_and(|it| it.ty == Type::INT), "CLHPP_INT"),
            (index.is_some_and(|it| it.ty == Type::UINT), "CLHPP_UINT"),
            (cover == Some(Cover::Guarded), "CLHPP_GUARDED"),
            (cover == Some(Cover::Proved), "CLHPP_PROVED"),
        ];
        let names: Vec<&str> = flags.iter().filter(|flag| flag.0).map(|flag| flag.1).collect();
        if names.is_empty() { "0".into() } else { names.join(" | ") }
    }

    /// The memory to which a failed access goes.
    pub(super) fn spare(&mut self, space: Space, verb: Verb, bytes: u64, align: u64) -> String {
        let Spare { bytes: most_bytes, align: most_align } = &mut self.spares[space as usize];
        (*most_bytes, *most_align) = (bytes.max(*most_bytes).max(1), align.max(*most_align));
        match space {
            Space::Constant => self.item(
                "zeros",
                format!("constant uchar {OWN_NAME}[{}]{} = {{0}};", bytes.max(1), aligned(align)),
            ),
            Space::Global | Space::Private if verb == Verb::Read => {
                format!("clhpp->{}_zeros", space.name())
            }
            _ => format!("clhpp->{}_sink", space.name()),
        }
    }

    /// The index into `array`. For an access, it is confined to the array.
    pub(super) fn subscript(
        &mut self,
        array: &Expression,
        index: &Expression,
        access: Option<(&Expression, Verb)>,
    ) -> Fragment {
        let (value, Type::Array(_, length)) = (self.expression(index), &array.ty) else {
            return self.expression(index);
        };
        let is_inside =
            index.integer().is_some_and(|index| (0..i128::from(*length)).contains(&index));
        let Some((access, verb)) =
            access.filter(|it| !is_inside && self.keeps(Defence::Check(it.0.id)))
        else {
            return value;
        };
        let name = if let Kind::Variable(variable) = &array.kind {
            format!("`{}`", variable.name)
        } else {
            "the array".into()
        };
        let site = self.site(
            access,
            verb,
            &format!(" with the index {}, but {name} has {length} elements", index_marker(index)),
        );
        let is_varying = self.facts().is_some_and(|facts| facts.varying.contains(&index.id));
        let known = self.known(access.id, is_varying, Some(index));
        call!("clhpp_subscript(clhpp, {value}, {length}, {site}, {known})")
    }

    /// `place` by C's own members and subscripts, from the text of its root.
    fn path(
        &mut self,
        place: &Expression,
        root: Fragment,
        access: (&Expression, Verb),
    ) -> Fragment {
        let Some(whole) = place.whole() else { return root };
        let start = self.path(whole, root, access);
        match (&place.kind, whole.ty.layout()) {
            (Kind::Index(operands), _) => {
                let index: &Expression = &operands[1];
                let is_hidden: bool = index.integer().is_none()
                    && is_fixed_private(whole)
                    && self.keeps(Defence::Check(access.0.id));
                let start: Fragment = match is_hidden {
                    true => call!(
                        "CLHPP_ANY_VARIABLE({start}, {})",
                        self.known(access.0.id, false, None)
                    ),
                    false => start,
                };
                start.before(&format!("[{}]", self.subscript(whole, index, Some(access))))
            }
            (Kind::Member(_, index), Some(layout)) => {
                start.before(&format!(".{}", member_name(&layout, *index)))
            }
            _ => start,
        }
    }

    /// `site` is a place without its lanes.
    pub(super) fn place(&mut self, site: &Expression, verb: Verb) -> Place {
        let (text, pointee) = self.locate(site, verb);
        let is_bytewise: bool =
            !self.is_plain() && is_bytewise(&site.ty, site.space(), self.alignment(site));
        // Intel may make a store to one address although its guard excludes every work-item.
        let is_guarded_and_shared = self.facts().is_some_and(|facts| {
            facts.has_guards && !facts.accesses.get(&site.id).is_some_and(|it| it.is_varying)
        });
        if verb == Verb::Read || site.space() == Space::Private || !is_guarded_and_shared {
            return Place { text, pointee, is_bytewise };
        }
        Place { text: call!("CLHPP_APART({pointee}, ({text}))"), pointee, is_bytewise }
    }

    /// What the address of `site` is sure to be a multiple of.
    fn alignment(&self, site: &Expression) -> u64 {
        let access =
            self.facts().and_then(|facts| facts.accesses.get(&site.id)).unwrap_or(&UNKNOWN);
        match site.root().kind {
            Kind::Index(_) if self.keeps(Defence::Unaligned(site.id)) => access.align,
            _ if parts(site).any(Expression::is_packed) => 1,
            _ => site.ty.align(),
        }
    }

    /// The place, and the type that a pointer to it must point to.
    fn locate(&mut self, site: &Expression, verb: Verb) -> (Fragment, String) {
        let (root, space) = (site.root(), site.space());
        let known: Option<Access> =
            self.facts().and_then(|facts| facts.accesses.get(&site.id).copied());
        let is_volatile =
            site.qualified().is_volatile || known.is_some_and(|access| access.may_read_padding);
        let qualified = |name: String| {
            format!("{}{name}{}", keyword(space), if is_volatile { " volatile" } else { "" })
        };
        let through = |pointer: Fragment, pointee: String| {
            (pointer.cast(&format!("{pointee} *")).after("*"), pointee)
        };
        let start: Fragment = match &root.kind {
            Kind::Index(operands) if self.is_plain() => self
                .expression(&operands[0])
                .before(&format!("[{}]", self.expression(&operands[1]))),
            Kind::Index(_) if is_widened(&root.ty, space) => {
                self.element_with_pointers(root, site, verb)
            }
            Kind::Index(operands) => {
                let access = known.unwrap_or(UNKNOWN);
                let align = if self.keeps(Defence::Unaligned(site.id)) {
                    access.align
                } else {
                    site.ty.align()
                };
                let is_loose = access.is_cast || align < site.ty.align();
                let pointee = qualified(if is_loose {
                    self.loose_type(&site.ty, space, align)
                } else {
                    self.stored_type(&site.ty, space)
                });
                let is_whole = std::ptr::eq(site, root);
                let is_typed = !is_loose
                    && !root.ty.is_array()
                    && (1..=WHOLE_ELEMENT_BYTES).contains(&root.ty.size());
                let is_checked = self.keeps(Defence::Check(site.id));
                if access.is_moved || !(is_typed || (is_whole && !is_checked)) {
                    let address = self.address(site, Some((site, verb)));
                    return through(
                        self.reach(
                            &address,
                            site,
                            (site, verb),
                            space,
                            [site.ty.size(), site.ty.align()],
                        ),
                        pointee,
                    );
                }
                let element =
                    if is_whole { pointee } else { qualified(self.stored_type(&root.ty, space)) };
                let (pointer, index) =
                    (self.expression(&operands[0]), self.expression(&operands[1]));
                let text: Fragment = if is_checked {
                    let (unit, number) =
                        (root.ty.size(), self.bounds_site(site, verb, index_marker(&operands[1])));
                    let spare = self.spare(space, verb, unit, root.ty.align());
                    let known = self.known(site.id, access.is_varying, Some(&operands[1]));
                    through(
                        call!(
                            "{}_element(clhpp, {pointer}, {index}, {unit}, {spare}, {number}, {known})",
                            bounded(space)
                        ),
                        element.clone(),
                    )
                    .0
                } else {
                    pointer
                        .before(".base")
                        .cast(&format!("{element} *"))
                        .before(&format!("[{index}]"))
                };
                if is_whole {
                    return (text, element);
                }
                text
            }
            Kind::Variable(variable) => Fragment::postfix(self.variable(variable)),
            _ => self.expression(root),
        };
        let text = self.path(site, start, (site, verb));
        if self.is_plain() {
            return (text, String::new());
        }
        let is_packed = parts(site).any(Expression::is_packed);
        let is_loose = is_packed || known.is_some_and(|access| access.is_cast);
        let align = if is_packed { 1 } else { site.ty.align() };
        let pointee = qualified(if is_loose {
            self.loose_type(&site.ty, space, align)
        } else {
            self.stored_type(&site.ty, space)
        });
        if known.is_some_and(|access| access.may_read_padding) {
            through(text.after("&"), pointee)
        } else if space == Space::Constant
            && matches!(site.ty, Type::Record(_))
            && !self.is_in_constant
        {
            // Old rusticl can crash on a copy of a struct from a constant address.
            let start = text.after("&").cast("constant uchar *");
            through(call!("clhpp_constant_unchecked(clhpp_constant_new({start}, 0, 0))"), pointee)
        } else {
            (text, pointee)
        }
    }

    /// An element that holds pointers is checked as a whole, and a failed check gives null pointers.
    fn element_with_pointers(
        &mut self,
        element: &Expression,
        site: &Expression,
        verb: Verb,
    ) -> Fragment {
        let (name, unit) =
            (self.type_name(&element.ty), self.size_of(element.ty.innermost(), Space::Private));
        let (boxed, zero) = (self.boxed(&element.ty), self.zero_initialiser(&element.ty));
        let body = format!(
            "{boxed} empty = {{{zero}}}; *spare = empty; p.size = p.at % {unit} ? 0 : p.size; \
             return ({name} *)clhpp_private_reach(clhpp, p, sizeof *spare, 1, (uchar *)spare, site, CLHPP_VARIES);"
        );
        let parameters = format!("clhpp_state *clhpp, clhpp_private p, {boxed} *spare, uint site");
        let function = self.helper("reach", &format!("{name} *"), &parameters, &body);
        let (address, spare) = (self.address(element, None), self.label("spare"));
        self.body.hoisted += &format!("{boxed} {spare}; ");
        let number = self.site(site, verb, &format!(" outside `{NAME}`"));
        self.printed.private_bytes += element.ty.size() * 4;
        call!("{function}(clhpp, {address}, &{spare}, {number})").after("*")
    }

    /// The address for an access of this size and alignment at `pointer`. The message quotes `shown`.
    fn reach(
        &mut self,
        pointer: &Fragment,
        site: &Expression,
        (shown, verb): (&Expression, Verb),
        space: Space,
        [bytes, align]: [u64; 2],
    ) -> Fragment {
        if !self.keeps(Defence::Check(site.id)) {
            return call!("{}_unchecked({pointer})", bounded(space));
        }
        let (spare, number) =
            (self.spare(space, verb, bytes, align), self.bounds_site(shown, verb, BYTE_INDEX));
        let access: Access =
            self.facts().and_then(|it| it.accesses.get(&site.id).copied()).unwrap_or(UNKNOWN);
        let (known, step) = (self.known(site.id, access.is_varying, None), align.min(access.align));
        call!(
            "{}_reach(clhpp, {pointer}, {bytes}, {step}, {spare}, {number}, {known})",
            bounded(space)
        )
    }

    /// An argument of `call`, which may be a pointer through which that reads or writes.
    pub(super) fn argument(&mut self, argument: &Expression, call: &Expression) -> Fragment {
        let (&Kind::Lend { ref pointer, verb, bytes, align }, Some(to)) =
            (&argument.kind, argument.ty.pointee())
        else {
            return self.expression(argument);
        };
        // No other built-in function takes a pointer to `volatile` memory.
        let is_atomic = matches!(call.kind, Kind::Builtin(Builtin::Atomic, ..));
        let atomic = to.spelling.as_deref().filter(|name| name.starts_with("atomic_") && matches!(&call.kind, Kind::Builtin(_, function, _) if function.starts_with("atomic_")));
        let ty = atomic.map_or_else(
            || {
                self.native_pointer(&Qualified {
                    is_volatile: to.is_volatile && is_atomic,
                    ..to.clone()
                })
            },
            |name| format!("{}volatile {name} *", keyword(to.space)),
        );
        let mut uncast: &Expression = pointer;
        while let Kind::Convert(inner) = &uncast.kind {
            uncast = inner;
        }
        let mut value = self.expression(if self.is_plain() && uncast.ty == pointer.ty {
            uncast
        } else {
            pointer
        });
        let Some(facts) = self.facts() else {
            return if atomic.is_some() { value.cast(&ty) } else { value };
        };
        let access: Access = facts.accesses.get(&argument.id).copied().unwrap_or(UNKNOWN);
        if access.align < align && self.keeps(Defence::Check(argument.id)) {
            let site =
                self.site(call, verb, &format!(" at an address that is no multiple of {align}"));
            value = call!("{}_align(clhpp, {value}, {align}, {site})", bounded(to.space));
        }
        value = self.reach(&value, argument, (call, verb), to.space, [bytes, align]).cast(&ty);
        if !access.may_read_padding {
            return value;
        }
        call!("{}({value})", self.helper("hide", &ty, &format!("{ty}volatile p"), "return p;"))
    }
}
