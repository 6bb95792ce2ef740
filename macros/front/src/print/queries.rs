//! The work-item functions, such as `get_global_id`.
//!
//! PoCL replaces each direct use of one with its value. If its optimiser has merged two uses, as in
//! `c ? get_global_id(1) : get_global_id(0)`, the result is read from memory that does not exist. So each has a
//! constant axis, and each function starts with a use of those that it reaches, which then cannot move.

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

impl Printer<'_> {
    pub(super) fn query(&mut self, name: &str, axis: Option<&Expression>) -> Fragment {
        let Some(axis) = axis else { return self.pinned(name, "") };
        if let Some(known @ 0..3) = axis.integer() {
            // `size_t` has 64 bits in the tree.
            return self.pinned(name, &known.to_string()).cast("ulong");
        }
        let mut terms = String::new();
        for known in ["0", "1", "2"] {
            terms += &format!("(axis == {known}) * (ulong){} + ", self.pinned(name, known));
        }
        // Old PoCL gives a size of 0 past the third axis.
        let body: String = format!("return {terms}(axis > 2) * {}UL;", u8::from(counts(name)));
        call!("{}({})", self.helper("axis", "ulong", "uint axis", &body), self.expression(axis))
    }

    fn pinned(&mut self, name: &str, axis: &str) -> Fragment {
        let never: i32 = if counts(name) { 0 } else { -1 };
        self.body.pins.insert(format!("CLHPP_PIN({name}({axis}), {never}) "));
        call!("{name}({axis})")
    }
}
