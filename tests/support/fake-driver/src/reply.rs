//! How a reply reaches the caller, faithfully or not.

use crate::raw::Out;
use crate::status::{INVALID_VALUE, Outcome, require};
use crate::value::Value;

/// An answer to put in place of the driver's own. The default changes nothing, and is there to add a quirk to.
///
/// Without a quirk, a short buffer fails with `CL_INVALID_VALUE` and leaves the size unwritten.
#[derive(Clone, Debug, Default)]
pub struct Reply {
    /// The answers to successive calls. The last one repeats.
    answers: Vec<Outcome<Vec<u8>>>,
    growth: usize,
    claimed_size: Option<usize>,
    claimed_size_without_buffer: Option<usize>,
    size_unwritten: bool,
    short_buffer_succeeds: bool,
    asked: usize,
}

impl Reply {
    /// Exactly these bytes.
    pub fn bytes(bytes: impl AsRef<[u8]>) -> Self {
        Self { answers: vec![Ok(bytes.as_ref().into())], ..Self::default() }
    }

    /// This text and a NUL.
    pub fn text(text: &str) -> Self {
        Self::bytes(format!("{text}\0"))
    }

    /// A `cl_uint`, `cl_bool` or enumeration.
    pub fn u32(value: u32) -> Self {
        Self::bytes(value.to_ne_bytes())
    }

    /// A `cl_ulong` or bit field.
    pub fn u64(value: u64) -> Self {
        Self::bytes(value.to_ne_bytes())
    }

    /// One or more `size_t`s or handles.
    pub fn words(values: &[usize]) -> Self {
        Self::bytes(values.iter().flat_map(|value| value.to_ne_bytes()).collect::<Vec<_>>())
    }

    /// An array of `cl_name_version`, from names with their major, minor and patch versions.
    pub fn name_versions(items: &[(&str, [u32; 3])]) -> Self {
        let query = crate::spec::query("CL_DEVICE_EXTENSIONS_WITH_VERSION");
        Self::bytes(Value::name_versions(items.iter().copied()).encode(query))
    }

    /// A failure with this status.
    pub fn status(status: i32) -> Self {
        Self { answers: vec![Err(status)], ..Self::default() }
    }

    /// Gives the bytes or status of `next` from the following call on. Quirks stay those of `self`.
    #[must_use]
    pub fn then(mut self, next: Self) -> Self {
        self.answers.extend(next.answers);
        self
    }

    /// Grows by this many bytes with every call, for ever, by repeating its own start.
    #[must_use]
    pub fn growing(self, bytes: usize) -> Self {
        Self { growth: bytes, ..self }
    }

    /// Reports this size, whatever it writes.
    #[must_use]
    pub fn claiming_size(self, size: usize) -> Self {
        Self { claimed_size: Some(size), ..self }
    }

    /// Reports this size to a call that passes no buffer, and the true size to others.
    #[must_use]
    pub fn claiming_size_without_buffer(self, size: usize) -> Self {
        Self { claimed_size_without_buffer: Some(size), ..self }
    }

    /// Never writes the size.
    #[must_use]
    pub fn size_unwritten(self) -> Self {
        Self { size_unwritten: true, ..self }
    }

    /// Given a short buffer, succeeds, writes nothing and reports the full size.
    #[must_use]
    pub fn short_buffer_succeeds(self) -> Self {
        Self { short_buffer_succeeds: true, ..self }
    }

    /// The first eight bytes as a number, if this reply replaces the answer. A failure counts as 0.
    pub(crate) fn number(&self) -> Option<u64> {
        let bytes = self.answers.last()?.as_deref().unwrap_or_default();
        Some(bytes.iter().take(8).rev().fold(0, |number, &byte| (number << 8) | u64::from(byte)))
    }

    pub(crate) fn deliver(
        &mut self,
        own: Outcome<Vec<u8>>,
        room: usize,
        value: Out<u8>,
        size: Out<usize>,
    ) -> Outcome {
        let asked = self.asked;
        self.asked += 1;
        let mut bytes = self.answers.get(asked).or(self.answers.last()).cloned().unwrap_or(own)?;
        let growth: Vec<u8> = bytes.iter().copied().cycle().take(asked * self.growth).collect();
        bytes.splice(..0, growth);
        if room >= bytes.len() {
            value.set_all(&bytes);
        } else {
            require(value.is_null() || self.short_buffer_succeeds, INVALID_VALUE)?;
        }
        if !self.size_unwritten {
            let claimed =
                self.claimed_size_without_buffer.filter(|_| value.is_null()).or(self.claimed_size);
            size.set(claimed.unwrap_or(bytes.len()));
        }
        Ok(())
    }
}
