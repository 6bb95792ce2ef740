//! Stand-ins for entry points, which pass each call to a [`Hook`].

use super::call::Raw;
use std::any::TypeId;
use std::mem::{transmute, transmute_copy};
use std::ptr;

/// Decides whether and how the entry points that have a shim are called.
pub(crate) trait Hook {
    /// `index` is the function's place in the table. `call` passes the arguments to the function at an
    /// address, and returns its result as a word. If it is not used, the result is the returned status.
    ///
    /// # Safety
    /// `arguments` and `call` must be those of a valid call of that function.
    unsafe fn around(index: usize, arguments: &[Raw], call: &mut dyn FnMut(Raw) -> Raw) -> i32;
}

/// The type of an entry point.
pub(crate) trait Signature {
    /// The address of a function of this type that calls `H`, or null if there is none.
    fn shim<H: Hook, const INDEX: usize>() -> Raw;
}

/// What an entry point returns.
trait Returned: Copy {
    /// Whether it is the status. Any other result is null if the driver is not called.
    const IS_STATUS: bool = false;

    fn from_word(word: Raw) -> Self;
}

impl Returned for i32 {
    const IS_STATUS: bool = true;

    fn from_word(word: Raw) -> i32 {
        word.addr() as i32
    }
}

impl Returned for Raw {
    fn from_word(word: Raw) -> Raw {
        word
    }
}

impl Returned for () {
    fn from_word(_: Raw) {}
}

/// A pointer as it is, and a number as an address. Anything wider than a pointer is null.
fn word<T: Copy>(value: T) -> Raw {
    // SAFETY: the sizes match, and no argument or result of an entry point has padding.
    unsafe {
        match size_of::<T>() {
            size if size == size_of::<Raw>() => transmute_copy(&value),
            4 => ptr::without_provenance_mut(transmute_copy::<T, u32>(&value) as usize),
            _ => ptr::null_mut(),
        }
    }
}

/// What all shims share. It is out of line, since every program compiles a shim for each entry point.
///
/// # Safety
/// As for [`Hook::around`]. If `has_errcode` is set, the last argument must point to a status.
#[inline(never)]
unsafe fn through<H: Hook>(
    index: usize,
    arguments: &[Raw],
    call: &dyn Fn(Raw) -> Raw,
    returns_status: bool,
    has_errcode: bool,
) -> Raw {
    let mut result = None;
    // SAFETY: the caller's promise is passed on.
    let status = unsafe { H::around(index, arguments, &mut |real| *result.insert(call(real))) };
    result.unwrap_or_else(|| {
        if let (true, Some(errcode)) = (has_errcode, arguments.last()) {
            // SAFETY: the caller guarantees the pointer.
            unsafe { errcode.cast::<i32>().write(status) };
        }
        ptr::without_provenance_mut(if returns_status { status as usize } else { 0 })
    })
}

/// Only the long-deprecated `clUnloadCompiler` has no parameter.
impl Signature for unsafe extern "system" fn() -> i32 {
    fn shim<H: Hook, const INDEX: usize>() -> Raw {
        ptr::null_mut()
    }
}

/// Implements [`Signature`] for the parameters that are listed and a last one, and for each shorter list.
macro_rules! signatures {
    () => { signatures!(@one); };
    ($first:ident $($rest:ident)*) => { signatures!(@one $first $($rest)*); signatures!($($rest)*); };
    (@one $($a:ident)*) => {
        impl<$($a: Copy,)* Z: Copy + 'static, R: Returned> Signature
            for unsafe extern "system" fn($($a,)* Z) -> R
        {
            fn shim<T: Hook, const INDEX: usize>() -> Raw {
                /// # Safety
                /// The arguments must be valid for the entry point at `INDEX`.
                #[allow(non_snake_case)]
                unsafe extern "system" fn shim<
                    T: Hook, const INDEX: usize, $($a: Copy,)* Z: Copy + 'static, R: Returned
                >($($a: $a,)* last: Z) -> R {
                    // SAFETY: the hook passes the address of this entry point, whose call is valid.
                    let call = |address| unsafe {
                        word(transmute::<Raw, unsafe extern "system" fn($($a,)* Z) -> R>(address)($($a,)* last))
                    };
                    let has_errcode = TypeId::of::<Z>() == TypeId::of::<*mut i32>();
                    let arguments = [$(word($a),)* word(last)];
                    // SAFETY: a last parameter of type `*mut i32` is `errcode_ret`, which is never null here.
                    R::from_word(unsafe { through::<T>(INDEX, &arguments, &call, R::IS_STATUS, has_errcode) })
                }
                shim::<T, INDEX, $($a,)* Z, R> as Raw
            }
        }
    };
}

signatures!(A B C D E F G H I J K L M);
