//! Says how to act on the front end's help, in the syntax of `kernels!`.

use clhpp_front::{Diagnostic, Help};

/// The diagnostic, and on further lines the way out.
pub fn explain(diagnostic: &Diagnostic) -> String {
    // One that has no file is about the settings.
    let place: &str = if diagnostic.file.is_empty() { "kernels!: " } else { "" };
    match &diagnostic.help {
        Some(help) => format!("{place}{diagnostic}\n{}", advice(help)),
        None => format!("{place}{diagnostic}"),
    }
}

pub fn advice(help: &Help) -> String {
    let declare = |kernel: &str| {
        format!(
            "declare its signature by hand, in braces after the source:\n    \
             declare \"kernel void {kernel}(...)\";\nor leave it without a launcher:\n    skip {kernel};"
        )
    };
    match help {
        Help::Define { name, kernel } => format!(
            "if the host picks it, list the choices after the module's name:\n    <{name}: [f32, f64]>\n\
             or add one of these, in braces after the source:\n    define {name} = \"float\";\n    \
             type {name} = YourStruct;\n    skip {kernel};"
        ),
        Help::Decide { kernel } => format!(
            "settle the condition with `undef NAME;` or `define NAME;`, or else\n{}",
            declare(kernel)
        ),
        Help::Declare { kernel } => declare(kernel),
        Help::DeclareType(name) => format!(
            "declare it by hand, in braces after the source:\n    declare \"typedef struct {{ ... }} {name};\";"
        ),
        Help::Include => {
            "to search another directory, add `include \"directory\";` to `kernels!`".to_owned()
        }
        Help::Unchecked { kernel, branch: Some(name) } => format!(
            "add `undef {name};` to `kernels!` to leave this branch out, or `unchecked {kernel};` for an \
             `unsafe` launcher"
        ),
        Help::Unchecked { kernel, branch: None } => format!(
            "add `unchecked {kernel};` to `kernels!` for an `unsafe` launcher, or `skip {kernel};` for none"
        ),
    }
}
