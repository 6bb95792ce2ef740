//! What a build, compile or link is given, checked against what drivers survive.

use crate::error::{Result, ensure};
use crate::faults::Fault;
use crate::handle::{Context, Device};
use crate::info::device;
use crate::loader::{Raw, c_string};
use std::ffi::{CString, c_char};
use std::ptr;

/// The options whose value is the next word.
const BEFORE_A_VALUE: &[&str] = &[
    "-D",
    "-U",
    "-I",
    "-include",
    "-imacros",
    "-isystem",
    "-iquote",
    "-idirafter",
    "-isysroot",
    "-x",
    "-s",
    "-target",
    "-mllvm",
    "-Xclang",
    "-Xptxas",
];

/// Build options, one space apart. None are passed as null: PoCL then keeps the argument info.
///
/// PoCL crashes on a `-D` at the end, and rusticl on a tab, an open quote or a word that is no option.
pub(crate) struct Options(CString);

impl Options {
    #[inline]
    pub fn new(context: &Context, options: &str) -> Result<Self> {
        let (mut quoted, mut words) = (false, Vec::new());
        let ends_word = |c: char| {
            quoted ^= c == '"';
            !quoted && c.is_ascii_whitespace()
        };
        words.extend(
            options.trim_start_matches('\u{feff}').split(ends_word).filter(|word| !word.is_empty()),
        );
        ensure!(!quoted, InvalidInput, "a quotation mark in the options is not closed");
        let mut rest = words.iter();
        while let Some(word) = rest.next().map(|word| word.trim_matches('"')) {
            ensure!(word.len() > 1 && word.starts_with('-'), InvalidInput, "{word:?} is no option");
            let complete = !BEFORE_A_VALUE.contains(&word) || rest.next().is_some();
            ensure!(complete, InvalidInput, "the option {word} lacks its value");
        }
        let mut text = words.join(" ");
        if !text.is_empty() && Fault::OptionSplitting.affects(context)? {
            // It splits at every space, even between quotes, and crashes on a piece of one byte or of a quotation.
            let spaced = |word: &&str| {
                [*word, if matches!(*word, "-D" | "-U" | "-I") { "" } else { " " }].concat()
            };
            text = words.iter().map(spaced).collect::<String>().trim_end().into();
            let whole = words.iter().all(|word| !word.contains(|c: char| c.is_ascii_whitespace()));
            if !whole || text.split(' ').any(|piece| piece.len() < 2) {
                Fault::OptionSplitting.refuse_on(context)?;
            }
        }
        c_string("the options", &text).map(Self)
    }

    #[inline]
    pub fn as_ptr(&self) -> *const c_char {
        if self.0.is_empty() { ptr::null() } else { self.0.as_ptr() }
    }
}

/// PoCL writes a header to a file of its name, in a folder of its cache and a buffer of fixed size.
/// rusticl crashes on an empty or a very long name.
#[inline]
pub(crate) fn header_name(name: &str) -> Result<CString> {
    const MAX_BYTES: usize = 255;
    let length = name.len();
    let valid = length <= MAX_BYTES;
    ensure!(valid, InvalidInput, "a header's name has {length} bytes; the limit is {MAX_BYTES}");
    let mut parts = name.split(['/', '\\']);
    let inside =
        !matches!(parts.clone().next_back(), Some("" | ".")) && parts.all(|part| part != "..");
    ensure!(inside, InvalidInput, "the header {name:?} must name a file, without `..`");
    c_string("a header's name", name)
}

/// The handles of `devices`, each once. Intel's runtime and PoCL 7.1 fail or hang on a repeat.
#[inline]
pub(crate) fn distinct(devices: &[Device]) -> Vec<Raw> {
    let first_times =
        devices.iter().enumerate().filter(|(at, device)| !devices[..*at].contains(device));
    first_times.map(|(_, device)| device.as_raw()).collect()
}

/// Intel's runtime crashes on a device that is not the context's.
#[inline]
pub(crate) fn ensure_members(context: &Context, devices: &[Device]) -> Result<()> {
    let members = context.devices()?;
    for device in devices.iter().filter(|device| !members.contains(device)) {
        let for_root =
            Fault::SubDeviceListedAsRoot.affects(context)? && members.contains(&root(device)?);
        ensure!(for_root, InvalidInput, "the device {} is not in {context:?}", device.label());
    }
    Ok(())
}

#[inline]
fn root(device: &Device) -> Result<Device> {
    device.capability::<device::ParentDevice>()?.map_or_else(|| device.try_clone(), |up| root(&up))
}
