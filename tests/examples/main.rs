//! The examples, run as a user runs them, on whichever driver `OCL_ICD_VENDORS` selects.

mod clinfo;
mod run;
mod vector_add;
