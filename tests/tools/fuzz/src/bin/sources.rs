//! Any options and source, given to `SafeProgram::build`. It needs a driver.
//!
//! The first line holds the options. An error of the driver's is a failure too, since the driver gets
//! only text that the front end has accepted.

#![no_main]

use clhpp::{Context, ErrorKind, SafeProgram};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let (options, source) = text.split_once('\n').unwrap_or(("", &text));
    match SafeProgram::build(Context::get_default().unwrap(), source, options) {
        Ok(program) => assert!(program.kernel_names().all(|name| program.text().contains(name))),
        // A branch that is wrong on this driver alone is printed as an `#error` in quotation marks. The
        // driver may also not know an option.
        Err(error) if error.to_string().contains(": \"") || options.contains("-cl-") => {}
        Err(error) => assert_eq!(error.kind(), ErrorKind::InvalidInput, "{error}"),
    }
});
