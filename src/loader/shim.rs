//! Stand-ins for entry points, which pass each call to a [`Hook`].

use super::call::Raw;
use std::any::TypeId;
use std::mem::transmute_copy;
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

/// What an entry point returns in place of calling the driver.
trait Returned: Copy {
    fn instead(status: i32) -> Self;
}

impl Returned for i32 {
    fn instead(status: i32) -> i32 {
        status
    }
}

impl Returned for Raw {
    fn instead(_: i32) -> Raw {
        ptr::null_mut()
    }
}

impl Returned for () {
    fn instead(_: i32) {}
}

/// A pointer as it is, and a number as an address. Anything wider than a pointer is null.
#[inline(always)]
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
                    let mut result = None;
                    // SAFETY: the hook passes the address of this entry point, whose call is valid.
                    // A last parameter of type `*mut i32` is `errcode_ret`, which is never null here.
                    unsafe {
                        let status = T::around(INDEX, &[$(word($a),)* word(last)], &mut |address| {
                            let real: unsafe extern "system" fn($($a,)* Z) -> R = transmute_copy(&address);
                            word(*result.insert(real($($a,)* last)))
                        });
                        if result.is_none() && TypeId::of::<Z>() == TypeId::of::<*mut i32>() {
                            word(last).cast::<i32>().write(status);
                        }
                        result.unwrap_or(R::instead(status))
                    }
                }
                shim::<T, INDEX, $($a,)* Z, R> as Raw
            }
        }
    };
}

signatures!(A B C D E F G H I J K L M);
