//! The extension functions, a file for each family.
