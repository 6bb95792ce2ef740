//! The work-item functions, such as `get_global_id`.
//!
//! PoCL replaces each direct use of one with its value. If its optimiser has merged two uses, as in
//! `c ? get_global_id(1) : get_global_id(0)`, the result is read from memory that does not exist. So each has a
//! constant axis, and a function makes and uses all that it reaches at its start, from where they cannot move.

use super::fragment::{Fragment, call};
use super::printer::Printer;
use crate::tree::node::Expression;

/// Whether `name` is such a function with this many arguments. Those for sub-groups and linear ids only compute.
pub fn is_query(name: &str, arguments: &[Expression]) -> bool {
    name == "get_work_dim"
        || name.starts_with("get_") && arguments.len() == 1 && arguments[0].ty.integer().is_some()
}

/// Whether it gives a number of things, which is never 0, and not a position.
fn counts(name: &str) -> bool {
    !(name.ends_with("id") || name.ends_with("offset"))
}

/// What makes a query at the start of a function, and the text of its value there.
fn pinned(name: &str, axis: &str) -> (String, Fragment) {
    let query: String = format!("clhpp_{name}{axis}, {name}({axis})");
    let never: i32 = if counts(name) { 0 } else { -1 };
    // `size_t` has 64 bits in the tree.
    let ty: &str = if axis.is_empty() { "uint" } else { "ulong" };
    (format!("CLHPP_PIN({query}, {never}) "), call!("CLHPP_PINNED({query})").cast(ty))
}

impl Printer<'_> {
    pub(super) fn query(&mut self, name: &str, axis: Option<&Expression>) -> Fragment {
        let known: String = match axis.map(|axis| (axis, axis.integer())) {
            None => String::new(),
            Some((_, Some(known @ 0..3))) => known.to_string(),
            Some((axis, _)) => return self.query_any_axis(name, axis),
        };
        let (pin, value) = pinned(name, &known);
        self.body.pins.insert(pin);
        value
    }

    fn query_any_axis(&mut self, name: &str, axis: &Expression) -> Fragment {
        let (mut pins, mut terms) = (String::new(), String::new());
        for known in ["0", "1", "2"] {
            let (pin, value) = pinned(name, known);
            pins += &pin;
            terms += &format!("(axis == {known}) * {value} + ");
        }
        // Old PoCL gives a size of 0 past the third axis.
        let body: String =
            format!("{pins}return {terms}(axis > 2) * {}UL;", u8::from(counts(name)));
        call!("{}({})", self.helper("axis", "ulong", "uint axis", &body), self.expression(axis))
    }
}
