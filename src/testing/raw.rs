//! The lines of `clinfo --raw`.
//!
//! ```text
//! #PLATFORMS                   1
//!   CL_PLATFORM_NAME           Acme
//! [ACME/*]   CL_PLATFORM_NAME  Acme
//! [ACME/*] #DEVICES            1
//! [ACME/0]   CL_DEVICE_NAME    Rocket
//! ```
//!
//! The tag in brackets is the platform's ICD suffix, and the number of the device.

use super::outline::{Item, Items};
use super::report::{Entry, Line};

/// The tag, which may be empty, the name and the value.
fn split(text: &str) -> Option<(&str, &str, &str)> {
    let (tag, rest) = match text.strip_prefix('[') {
        Some(tagged) => tagged.split_once(']')?,
        None => ("", text),
    };
    let rest = rest.trim_start();
    let (name, value) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    let is_name = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"#_".contains(&byte));
    is_name.then_some((tag, name, value.trim_start()))
}

/// The items of those `lines` that have this form.
pub(super) fn items(lines: &[Line<'_>]) -> Items {
    let mut last_tag = "";
    let mut items = Items::new();
    for line in lines {
        let Some((tag, name, value)) = split(line.text) else { continue };
        let entry = || Entry { line: line.number, name: name.into(), text: value.into() };
        let is_device = tag.rsplit_once('/').is_some_and(|(_, index)| index.parse::<i64>().is_ok());
        let item = match name {
            "#PLATFORMS" => value.parse().ok().map(Item::PlatformCount),
            "#DEVICES" => value.parse().ok().map(Item::DeviceCount),
            "#OFFDEVICES" => Some(Item::Offline),
            "CL_PLATFORM_NAME" if tag.ends_with("/*") => Some(Item::Heading(entry())),
            _ if tag.is_empty() && name.starts_with("CL_PLATFORM_") => {
                Some(Item::Platform { starts: name == "CL_PLATFORM_NAME", entries: vec![entry()] })
            }
            _ if is_device && name.starts_with("CL_") && !name.starts_with("CL_ICDL_") => {
                Some(Item::Device { starts: tag != last_tag, entries: vec![entry()] })
            }
            _ => None,
        };
        if let Some(item) = item {
            last_tag = tag;
            items.push((line.number, item));
        }
    }
    items
}
