//! OpenCL bindings.
