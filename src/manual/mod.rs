//! The manual, with one module for each page. Start with the [guide].
//!
//! These modules exist only in the documentation. The same pages are in the package's `docs` folder.

/// Markdown uses the first definition of a link, so those of `links.md` override the page's own,
/// which name files. Doctests leave them out, to keep their line numbers.
macro_rules! pages {
    ($($page:ident = $file:literal, $summary:literal;)*) => {$(
        #[cfg_attr(not(doctest), doc = concat!($summary, "\n\n", include_str!("links.md"), "\n"))]
        #[doc = include_str!(concat!("../../docs/", $file))]
        pub mod $page {}
    )*};
}

pages! {
    guide = "guide.md", "A first program, from choosing a device to reading the result.";
    kernels = "kernels.md", "How `kernels!` generates typed launchers from OpenCL C.";
    safe_launches = "safe-launches.md", "What a `safe mod` guarantees, and how it reports a fault.";
    debugging = "debugging.md", "How to find what is wrong with a kernel.";
    jit = "jit.md", "Safe launches of defines and source that are chosen at run time.";
    memory = "memory.md", "Buffers, images, transfers, SVM, and what safe code can rely on.";
    queries = "queries.md", "How to query platforms, devices and other objects.";
    errors = "errors.md", "What errors report, and how to use exceptions instead.";
    engines = "engines.md", "Device choice, the program cache, pinned memory, pools and traces.";
    extensions = "extensions.md", "The extensions that are wrapped, and how to use the others.";
    testing = "testing.md", "How to test your code against devices that you do not have.";
    drivers = "drivers.md", "The drivers that are tested, and their known faults.";
    performance = "performance.md", "What the crate costs, compared with C and other bindings.";
    porting = "porting.md", "The Rust form of each class and method of `opencl.hpp`.";
    architecture = "architecture.md", "How the crate is organised, for contributors.";
}

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
mod readme {}
