# 32-bit x86 Linux, on Debian's PoCL for i386. The host's kernel runs the programs directly.

target=i686-unknown-linux-gnu
root=$tools/i686

install() {
    need_rust rust-src
    unpack i686 bookworm i386 pocl-opencl-icd ocl-icd-libopencl1
    local libraries=$root/usr/lib/i386-linux-gnu gcc=$root/usr/lib/gcc/i686-linux-gnu/12
    # Given this name, rustc passes a C compiler's arguments.
    script "$root/i686-gcc" <<END
exec cc --sysroot="$root" -B"$gcc" -B"$libraries" -L"$root/lib/i386-linux-gnu" \\
    -Wl,--dynamic-linker="$root/lib/ld-linux.so.2" "\$@"
END
    # PoCL runs `ld` for each kernel.
    script "$root/for-pocl/ld" <<END
exec /usr/bin/ld.bfd --sysroot="$root" -L"$gcc" -L"$libraries" "\$@"
END
    script "$root/start" <<END
export LD_LIBRARY_PATH="$libraries:$root/lib/i386-linux-gnu" OCL_ICD_VENDORS="$root/etc/OpenCL/vendors"
export COMPILER_PATH="$root/for-pocl" POCL_CACHE_DIR="$root/cache"
exec "\$@"
END
}

enter() {
    # conda-forge has no standard library for this target, so Cargo builds one.
    export CARGO_UNSTABLE_BUILD_STD=std,panic_unwind
    for_target LINKER "$root/i686-gcc"
    for_target RUNNER "$root/start"
}
