//! What version texts and replies mean, written plainly. The fuzz targets share it.

use clhpp::{Version, VersionString};

fn version(text: &str) -> Option<(u32, u32)> {
    let blank = |c: char| c.is_ascii_whitespace();
    let rest = text.strip_prefix("OpenCL ")?.trim_start_matches(blank);
    let (major, rest) =
        rest.strip_prefix("C ").unwrap_or(rest).trim_start_matches(blank).split_once('.')?;
    let minor = rest.split(|c: char| !c.is_ascii_digit()).next()?;
    let number = |digits: &str| {
        let plain = digits.len() <= 4 && digits.bytes().all(|byte| byte.is_ascii_digit());
        digits.parse().ok().filter(|&number| plain && number < 1024)
    };
    number(major).zip(number(minor))
}

/// Checks the crate's reading of `text`, and says whether it holds a version.
pub fn check_version(text: &str) -> bool {
    let (parsed, expected) = (VersionString::from(text.to_owned()), version(text));
    assert_eq!(parsed.as_str(), text);
    assert_eq!(parsed.number().map(|it| (it.major(), it.minor())), expected, "{text:?}");
    assert!(parsed.at_least(Version::V1_0));
    assert_eq!(parsed.at_least(Version::V1_2), expected >= Some((1, 2)), "{text:?}");
    expected.is_some()
}

pub fn name(reply: &[u8]) -> String {
    let text = String::from_utf8_lossy(reply);
    text.split('\0').next().unwrap().trim_matches(|c: char| c.is_ascii_whitespace()).into()
}

pub fn words(reply: &[u8]) -> Vec<usize> {
    reply.as_chunks().0.iter().copied().map(usize::from_ne_bytes).collect()
}

/// The names and packed versions in an array of `cl_name_version`.
pub fn name_versions(reply: &[u8]) -> Vec<(String, u32)> {
    let read = |item: &[u8; 68]| {
        let text = item[4..].split(|&byte| byte == 0).next().unwrap().trim_ascii();
        let valid = str::from_utf8(text).map_or_else(|error| error.valid_up_to(), str::len);
        (
            String::from_utf8_lossy(&text[..valid]).into(),
            u32::from_ne_bytes(*item.first_chunk().unwrap()),
        )
    };
    reply.as_chunks().0.iter().map(read).collect()
}
