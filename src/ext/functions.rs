//! Tables of an extension's functions, one for each platform.

use crate::error::{Result, ensure};
use crate::handle::Device;
use crate::loader::RawPlatform;
use crate::object::ListsExtensions;
use crate::state::OnPlatform;
use crate::values::Version;

/// The table of the device's platform, once the device is known to have `extension` in the version
/// `oldest` or a later one.
pub(super) fn table_for<T: Send + Sync>(
    device: &Device,
    (extension, oldest): (&str, Option<Version>),
    look_up: fn(RawPlatform) -> Result<T>,
) -> Result<&'static T> {
    device.ensure_extension(extension)?;
    if let Some(oldest) = oldest {
        let found = device.extension_version(extension)?;
        ensure!(
            found >= Some(oldest),
            Unsupported,
            "the device {} has {extension} {}, but its functions differ before {oldest}",
            device.label(),
            found.map_or("in no stated version".into(), |version| version.to_string())
        );
    }
    device.platform_state()?.functions(look_up)
}

/// Declares a table with a `Function` for each row, and `Table::of(device)` to get one. The author
/// guarantees that the signatures are those of every version from `oldest` on.
macro_rules! functions {
    (
        $table:ident for $extension:expr, oldest $oldest:expr;
        $($name:ident($($argument:ty),*) -> $result:ty;)*
    ) => {
        #[allow(non_snake_case, clippy::type_complexity)]
        pub(crate) struct $table {
            $(pub $name:
                $crate::loader::call::Function<unsafe extern "system" fn($($argument),*) -> $result>,)*
        }

        impl $table {
            pub fn of(device: &$crate::Device) -> $crate::Result<&'static Self> {
                                $crate::ext::functions::table_for(device, ($extension, $oldest), |platform| {
                    // SAFETY: the extension is listed, in a version that has these signatures.
                    Ok(unsafe { Self { $($name: platform.function(stringify!($name))?,)* } })
                })
            }
        }
    };
}

pub(super) use functions;
