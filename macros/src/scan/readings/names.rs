//! Which names are the driver's, and what is assumed of the others.

use std::collections::BTreeSet;

use crate::scan::words::{Word, driver_may_define, is_other_keyword};

/// Whether `name` may be a macro that the driver needs. Any other name can be undefined at will.
pub fn is_the_drivers(name: &str) -> bool {
    driver_may_define(name)
        || may_be_built_on(name)
        || Word::of(name) != Word::Name
        || is_other_keyword(name)
}

/// Whether the driver's macros may expand to `name` although it is no macro itself, as `as_int`
/// does to `int` and PoCL's `min` to `_cl_min`. A definition would change them unseen.
pub fn is_never_definable(name: &str) -> bool {
    !matches!(Word::of(name), Word::Name | Word::Inert)
        || is_other_keyword(name)
        || ["__builtin", "_cl_", "__spirv"].iter().any(|prefix| name.starts_with(prefix))
        || ["defined", "__LINE__", "__FILE__", "__VA_ARGS__", "__VA_OPT__", "size_t", "event_t"]
            .contains(&name)
}

/// Whether `name` may be a macro on which others of the driver's are built, as `CHAR_MAX` is on
/// `SCHAR_MAX` and `NAN` on `as_float`. The constants of floating-point types do not count, since they
/// decide no address.
pub fn may_be_built_on(name: &str) -> bool {
    let starts_with = |stems: &[&str]| stems.iter().any(|stem| name.starts_with(stem));
    let is_integer_limit = (name.ends_with("_MAX") || name.ends_with("_MIN"))
        && starts_with(&[
            "CHAR", "SCHAR", "UCHAR", "SHRT", "USHRT", "INT", "UINT", "LONG", "ULONG",
        ]);
    let is_reserved =
        starts_with(&["__", "_CL", "CLK_", "POCL_"]) || matches!(name, "CHAR_BIT" | "NULL");
    (driver_may_define(name) && (is_integer_limit || is_reserved)) || name == "as_float"
}

/// With these options, Clang takes a branch on a sum with `INFINITY` as unreachable, and removes the
/// guards that lead there.
const FINITE_MATH: &str = "#if defined __FAST_RELAXED_MATH__ || __FINITE_MATH_ONLY__\n\
    #error \"a safe module that names INFINITY, NAN or HUGE_VAL cannot be built with \
    -cl-finite-math-only or -cl-fast-relaxed-math\"\n#endif\n";

/// The names that were taken to be no macros of the driver's.
#[derive(Default)]
pub struct Assumptions {
    undefined: BTreeSet<String>,
    /// Include guards that are named like the driver's macros.
    guards: BTreeSet<String>,
    /// Whether the text names a float that is not finite.
    names_infinity: bool,
}

impl Assumptions {
    pub fn take_as_undefined(&mut self, name: &str) {
        if !self.undefined.contains(name) && !self.is_guard(name) && name != "defined" {
            self.undefined.insert(name.to_owned());
        }
    }

    /// Notes a word that some reading holds.
    pub fn note_word(&mut self, name: &str) {
        self.names_infinity |= matches!(name, "INFINITY" | "NAN" | "HUGE_VAL" | "HUGE_VALF");
        self.take_as_own(name);
    }

    /// Drivers leave macros with ordinary names behind, such as PoCL's `INTTYPE`. No built-in function
    /// or type starts with a capital, so such a name in the text is the source's own.
    fn take_as_own(&mut self, name: &str) {
        if name.starts_with(|first: char| first.is_ascii_uppercase()) && !is_the_drivers(name) {
            self.take_as_undefined(name);
        }
    }

    pub fn take_as_guard(&mut self, name: &str) {
        self.guards.insert(name.to_owned());
    }

    pub fn is_guard(&self, name: &str) -> bool {
        self.guards.contains(name)
    }

    /// The directives after which the assumptions hold, or the build has failed.
    pub fn preamble(&self) -> String {
        let undefined = self.undefined.iter().map(|name| format!("#undef {name}\n"));
        let guards = self.guards.iter().map(|name| {
            format!("#ifdef {name}\n#error \"the include guard {name} is a macro of this driver\"\n#endif\n")
        });
        undefined.chain(guards).chain(self.names_infinity.then(|| FINITE_MATH.into())).collect()
    }
}
