//! The bound on a launcher's arguments.

use crate::{ArgFor, SafeArgFor};

/// The same as [`ArgFor<P>`]. `Name` is the kernel's parameter, so that a compile error can name it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not fit the kernel's parameter `{Name}`, which is a `{P}`",
    label = "the kernel takes `{P}` here",
    note = "pass a buffer or an image by reference, as `&buffer`, and a `local` pointer as `Local::new(length)`",
    note = "the element types must match: `Buffer::from_slice` makes a buffer of host data, and `Buffer::cast` changes a buffer's type"
)]
pub trait ArgForParameter<P, Name>: ArgFor<P> {}

#[diagnostic::do_not_recommend]
impl<A: ArgFor<P>, P, Name> ArgForParameter<P, Name> for A {}

/// Likewise for [`SafeArgFor<P>`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not fit the kernel's parameter `{Name}`, which is a `{P}`, in a safe launch",
    label = "the kernel takes `{P}` here",
    note = "pass a buffer or an image by reference, with the same element type, and a `local` pointer as `Local::new(length)`",
    note = "SVM and USM need an `unsafe` launcher: add `unchecked` and the kernel's name to `kernels!`"
)]
pub trait SafeArgForParameter<P, Name>: SafeArgFor<P> {}

#[diagnostic::do_not_recommend]
impl<A: SafeArgFor<P>, P, Name> SafeArgForParameter<P, Name> for A {}
