//! Looking up an extension's functions. Each platform has addresses of its own.

use super::platform::PlatformState;
use crate::error::{Result, error};
use crate::loader::{Function, RawPlatform, api, c_string, if_supported, lock};
use std::ffi::c_void;
use std::ptr::NonNull;

impl RawPlatform {
    /// The address that the platform gives for `name`. It proves nothing about support.
    #[inline]
    pub fn address_of(self, name: &str) -> Result<NonNull<c_void>> {
        let c_name = c_string("the function's name", name)?;
        let address = match if_supported(api::clGetExtensionFunctionAddressForPlatform().on(&self))?
        {
            // SAFETY: the platform is valid and the name is terminated.
            Some(find) => unsafe { (find.pointer)(self.as_raw(), c_name.as_ptr()) },
            None => {
                let find = api::clGetExtensionFunctionAddress().on(&self)?;
                // SAFETY: the name is terminated.
                unsafe { (find.pointer)(c_name.as_ptr()) }
            }
        };
        NonNull::new(address).ok_or_else(|| error!(Unsupported, "the platform has no {name}"))
    }

    /// # Safety
    /// `F` must be the function pointer type of `name`, and the caller must have checked that the
    /// driver lists its extension.
    pub unsafe fn function<F: Copy>(self, name: &'static str) -> Result<Function<F>> {
        const { assert!(size_of::<F>() == size_of::<usize>()) };
        let address = self.address_of(name).map_err(|error| error.in_call(name))?;
        // SAFETY: `F` is a function pointer, and the address is not null.
        Ok(Function { name, pointer: unsafe { std::mem::transmute_copy(&address) } })
    }
}

impl PlatformState {
    /// The platform's table of functions of type `T`, which `look_up` makes the first time.
    #[cfg_attr(not(feature = "ext"), allow(dead_code))]
    pub fn functions<T: Send + Sync>(
        &self,
        look_up: fn(RawPlatform) -> Result<T>,
    ) -> Result<&'static T> {
        let mut tables = lock(&self.functions);
        if let Some(table) =
            tables.iter().find_map(|&table| (table as &dyn std::any::Any).downcast_ref())
        {
            return Ok(table);
        }
        let table = Box::leak(Box::new(look_up(self.raw)?));
        tables.push(table);
        Ok(table)
    }
}
