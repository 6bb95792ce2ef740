//! The bytes of one entry. `README.md` has the layout; any change to it needs a new version.

use super::key::Key;
use hmac_sha256::Hash as Sha256;

const MAGIC: &[u8] = b"CLHPPBIN";
const VERSION: u32 = 1;

#[inline]
fn header(key: &Key) -> Vec<u8> {
    [MAGIC, &VERSION.to_le_bytes(), key].concat()
}

#[inline]
pub(super) fn encode(key: &Key, binary: &[u8]) -> Vec<u8> {
    let mut entry = [&header(key)[..], &(binary.len() as u64).to_le_bytes(), binary].concat();
    entry.extend(Sha256::hash(&entry));
    entry
}

/// The binary, if `entry` is whole, of this version and for `key`.
#[inline]
pub(super) fn decode<'a>(key: &Key, entry: &'a [u8]) -> Option<&'a [u8]> {
    let (content, checksum) = entry.split_last_chunk::<32>()?;
    let (length, binary) = content.strip_prefix(&header(key)[..])?.split_first_chunk()?;
    let whole = u64::from_le_bytes(*length) == binary.len() as u64;
    (whole && Sha256::hash(content) == *checksum).then_some(binary)
}
