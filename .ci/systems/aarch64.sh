# 64-bit Arm Linux under qemu, on Debian's PoCL for arm64.
#
# The kernel is not told about qemu, so a program here cannot start another Arm program by itself.
# CLHPP_TEST_RUNNER tells the tests how to.

target=aarch64-unknown-linux-gnu
root=$tools/aarch64

install() {
    need_rust "rust-std-$target"
    unpack aarch64 bookworm arm64 pocl-opencl-icd ocl-icd-libopencl1
    unpack qemu bookworm amd64 qemu-user-static
    local libraries=$root/usr/lib/aarch64-linux-gnu gcc=$root/usr/lib/gcc/aarch64-linux-gnu/12
    # PoCL runs `ld` for each kernel.
    script "$root/for-pocl/ld" <<END
exec "$tools/rust/lib/rustlib/x86_64-unknown-linux-gnu/bin/rust-lld" -flavor gnu --sysroot="$root" \\
    -L"$gcc" -L"$libraries" -L"$root/lib/aarch64-linux-gnu" "\$@"
END
    # Given this name, rustc passes a linker's arguments rather than a C compiler's.
    script "$root/ld.lld" <<END
case " \$* " in *" -shared "*) exec "$root/for-pocl/ld" "\$@" ;; esac
exec "$root/for-pocl/ld" --dynamic-linker=/lib/ld-linux-aarch64.so.1 \\
    "$libraries/Scrt1.o" "$libraries/crti.o" "$gcc/crtbeginS.o" "\$@" "$gcc/crtendS.o" "$libraries/crtn.o"
END
    script "$root/start" <<END
exec "$tools/qemu/usr/bin/qemu-aarch64-static" -cpu cortex-a72 -L "$root" \\
    -E LD_LIBRARY_PATH="$libraries:$libraries/pocl" -E COMPILER_PATH="$root/for-pocl" "\$@"
END
}

enter() {
    export OCL_ICD_VENDORS=$root/etc/OpenCL/vendors POCL_CACHE_DIR=$root/cache CLHPP_TEST_RUNNER=$root/start
    for_target LINKER "$root/ld.lld"
    for_target RUNNER "$root/start"
}
