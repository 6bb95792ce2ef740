# macOS on Apple's processors. There is no linker or driver for it here, so only `check` works.

target=aarch64-apple-darwin

install() { need_rust rust-src; }

enter() {
    # conda-forge has no standard library for this target and version, so Cargo builds one.
    export CARGO_UNSTABLE_BUILD_STD=std
}
