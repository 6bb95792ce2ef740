//! What an entry is found by: a hash of everything that decides the binary.

use super::external_inputs;
use crate::error::Result;
use crate::handle::Device;
use crate::info::{device, platform};
use hmac_sha256::Hash as Sha256;

pub(super) type Key = [u8; 32];

/// Variables from which drivers take more build options.
const OPTION_VARIABLES: [&str; 5] = [
    "AMD_OCL_BUILD_OPTIONS",
    "AMD_OCL_BUILD_OPTIONS_APPEND",
    "CLOVER_EXTRA_BUILD_OPTIONS",
    "OCLGRIND_BUILD_OPTIONS",
    "POCL_EXTRA_BUILD_FLAGS",
];

/// The part of a key that all devices share.
pub(super) struct Inputs(Sha256);

impl Inputs {
    /// Fails if the build may depend on anything else.
    #[inline]
    pub fn new(source: &str, options: &str) -> Result<Self> {
        external_inputs::ensure_none_in_source(source)?;
        external_inputs::ensure_none_in_options(options)?;
        let mut hash = Sha256::new();
        add(&mut hash, source);
        add(&mut hash, options);
        for name in OPTION_VARIABLES {
            if let Some(value) = std::env::var_os(name) {
                external_inputs::ensure_none_in_options(&value.to_string_lossy())
                    .map_err(|error| error.about(format_args!("it comes from {name}")))?;
                add(&mut hash, name);
                add(&mut hash, value.as_encoded_bytes());
            }
        }
        Ok(Self(hash))
    }

    #[inline]
    pub fn key(&self, device: &Device) -> Result<Key> {
        let (mut hash, platform) = (self.0, device.get_info::<device::Platform>()?);
        add(&mut hash, platform.get_info::<platform::Name>()?);
        add(&mut hash, platform.get_info::<platform::Version>()?.as_str());
        add(&mut hash, device.get_info::<device::Vendor>()?);
        add(&mut hash, device.get_info::<device::Name>()?);
        add(&mut hash, device.get_info::<device::Version>()?.as_str());
        add(&mut hash, device.get_info::<device::DriverVersion>()?);
        add(&mut hash, device.get_info::<device::Extensions>()?.as_str());
        add(&mut hash, device.get_info::<device::AddressBits>()?.to_le_bytes());
        Ok(hash.finalize())
    }
}

/// With its length first, so that bytes cannot pass from one field to the next.
#[inline]
fn add(hash: &mut Sha256, field: impl AsRef<[u8]>) {
    hash.update((field.as_ref().len() as u64).to_le_bytes());
    hash.update(field);
}
