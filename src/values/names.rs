//! Lists of names that a driver sends as one text.

use super::dynamic::{ToValue, Value};
use std::fmt::{self, Display, Formatter};

/// A list of names that the driver separates by spaces or semicolons, such as extensions, kernels
/// or IL versions.
///
/// ```
/// let names = clhpp::NameList::from(String::from("cl_khr_fp64  cl_khr_icd;"));
/// assert!(names.contains("cl_khr_icd"));
/// assert!(!names.contains("cl_khr_fp"));
/// assert_eq!(names.iter().count(), 2);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct NameList(String);

impl NameList {
    /// Returns the names in the driver's order.
    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.split(|c: char| c == ';' || c.is_ascii_whitespace()).filter(|name| !name.is_empty())
    }

    /// Returns whether `name` is in the list. The whole name must match.
    pub fn contains(&self, name: &str) -> bool {
        self.iter().any(|listed| listed == name)
    }

    /// Returns the list as the driver's text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<String> for NameList {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl Display for NameList {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl ToValue for NameList {
    fn to_value(&self) -> Value {
        self.0.to_value()
    }
}
