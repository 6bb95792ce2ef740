//! Version numbers, and the text that drivers wrap them in.

use super::dynamic::{ToValue, Value};
use super::wire::FromWire;
use std::fmt::{self, Display, Formatter};

/// A version of OpenCL, of OpenCL C or of an extension. Its C type is `cl_version`.
///
/// ```
/// use clhpp::Version;
///
/// assert!(Version::new(2, 10, 0) > Version::V2_2);
/// assert_eq!(Version::V3_0.to_string(), "3.0.0");
/// ```
#[doc(alias = "cl_version")]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Version(u32);

const MAX_PART: u32 = (1 << 10) - 1;
const MAX_PATCH: u32 = (1 << 12) - 1;

impl Version {
    /// OpenCL 1.0.
    pub const V1_0: Self = Self::new(1, 0, 0);
    /// OpenCL 1.1.
    pub const V1_1: Self = Self::new(1, 1, 0);
    /// OpenCL 1.2.
    pub const V1_2: Self = Self::new(1, 2, 0);
    /// OpenCL 2.0.
    pub const V2_0: Self = Self::new(2, 0, 0);
    /// OpenCL 2.1.
    pub const V2_1: Self = Self::new(2, 1, 0);
    /// OpenCL 2.2.
    pub const V2_2: Self = Self::new(2, 2, 0);
    /// OpenCL 3.0.
    pub const V3_0: Self = Self::new(3, 0, 0);
    /// OpenCL 3.1.
    pub const V3_1: Self = Self::new(3, 1, 0);

    /// Creates a version, packed as `CL_MAKE_VERSION` does. The three parts saturate at 1023, 1023
    /// and 4095.
    #[doc(alias = "CL_MAKE_VERSION")]
    pub const fn new(major: u32, minor: u32, patch: u32) -> Self {
        const fn at_most(value: u32, limit: u32) -> u32 {
            if value < limit { value } else { limit }
        }
        let (major, minor) = (at_most(major, MAX_PART), at_most(minor, MAX_PART));
        Self(major << 22 | minor << 12 | at_most(patch, MAX_PATCH))
    }

    /// Wraps a packed version.
    pub const fn from_raw(raw: u32) -> Self {
        Self(raw)
    }

    /// Returns the packed version that C uses.
    pub const fn as_raw(self) -> u32 {
        self.0
    }

    /// Returns the major version number.
    pub const fn major(self) -> u32 {
        self.0 >> 22
    }

    /// Returns the minor version number.
    pub const fn minor(self) -> u32 {
        self.0 >> 12 & MAX_PART
    }

    /// Returns the patch number.
    pub const fn patch(self) -> u32 {
        self.0 & MAX_PATCH
    }

    /// Reads `OpenCL MAJOR.MINOR ...` or `OpenCL C MAJOR.MINOR ...`.
    pub(crate) fn parse(text: &[u8]) -> Option<Self> {
        fn number(text: &[u8]) -> Option<(u32, &[u8])> {
            let length = text.iter().take(5).take_while(|byte| byte.is_ascii_digit()).count();
            let (digits, rest) = text.split_at(length);
            let value = digits.iter().fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0'));
            ((1..5).contains(&length) && value <= MAX_PART).then_some((value, rest))
        }
        let text = text.strip_prefix(b"OpenCL ")?.trim_ascii_start();
        let (major, rest) = number(text.strip_prefix(b"C ").unwrap_or(text).trim_ascii_start())?;
        let (minor, _) = number(rest.strip_prefix(b".")?)?;
        Some(Self::new(major, minor, 0))
    }
}

impl Display for Version {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.major(), self.minor(), self.patch())
    }
}

super::declare::number!(Version, u32);

/// A driver's version text, such as `OpenCL 3.0 CUDA`, together with the version number in it.
///
/// ```
/// use clhpp::{Version, VersionString};
///
/// let version = VersionString::from(String::from("OpenCL 1.2 AMD-APP (3513.0)"));
/// assert_eq!(version.number(), Some(Version::V1_2));
/// assert!(!version.at_least(Version::V2_0));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VersionString {
    text: String,
    number: Option<Version>,
}

impl VersionString {
    /// Returns the driver's whole text.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Returns the version number, or `None` if the text does not have the form that the
    /// specification requires.
    pub fn number(&self) -> Option<Version> {
        self.number
    }

    /// Returns whether this is `version` or a later one. Text without a version number counts as
    /// 1.0.
    pub fn at_least(&self, version: Version) -> bool {
        self.number.unwrap_or(Version::V1_0).max(Version::V1_0) >= version
    }
}

impl From<String> for VersionString {
    fn from(text: String) -> Self {
        Self { number: Version::parse(text.as_bytes()), text }
    }
}

impl Display for VersionString {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl ToValue for VersionString {
    #[inline]
    fn to_value(&self) -> Value {
        self.text.to_value()
    }
}

/// An extension, IL, feature or built-in kernel, with its version. Its C type is `cl_name_version`.
///
/// ```
/// use clhpp::{Device, info::device};
///
/// if let Ok(extensions) = Device::get_default()?.get_info::<device::ExtensionsWithVersion>() {
///     for extension in extensions {
///         println!("{} {}", extension.name(), extension.version());
///     }
/// }
/// # Ok::<(), clhpp::Error>(())
/// ```
#[doc(alias = "cl_name_version")]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct NameVersion {
    version: Version,
    // Inline, so that a list of these is one allocation. Zero past the name.
    name: [u8; 64],
}

impl NameVersion {
    /// Returns the name, up to the first byte that is not UTF-8.
    pub fn name(&self) -> &str {
        super::wire::name_bytes(&self.name).utf8_chunks().next().map_or("", |chunk| chunk.valid())
    }

    /// Returns the version.
    pub fn version(&self) -> Version {
        self.version
    }
}

impl FromWire for NameVersion {
    type Wire = [u32; 17];

    fn from_wire(wire: [u32; 17]) -> Self {
        let text = super::wire::name_bytes(bytemuck::cast_slice(&wire[1..]));
        let mut name = [0; 64];
        name[..text.len()].copy_from_slice(text);
        Self { version: Version(wire[0]), name }
    }
}

impl Display for NameVersion {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.name(), self.version)
    }
}

impl fmt::Debug for NameVersion {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl ToValue for NameVersion {
    #[inline]
    fn to_value(&self) -> Value {
        let name = Value::Text(self.name().into());
        Value::Record(vec![("name", name), ("version", self.version.to_value())])
    }
}
