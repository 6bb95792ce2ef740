# Mesa 26's rusticl on llvmpipe, from the backports to Debian 13. It needs a newer C library than the
# host's, so programs run with that system's files as their root.

target=x86_64-unknown-linux-gnu
root=$tools/mesa26

install() {
    need_rust
    unpack mesa26 trixie amd64 -t trixie-backports mesa-opencl-icd clinfo
    ln -sfn usr/lib "$root/lib" && ln -sfn usr/lib64 "$root/lib64" && mkdir -p "$root"/{proc,tmp}
    script "$root/start" <<END
copy=\$(mktemp "$root/tmp/XXXXXX") && cp -p "\$1" "\$copy" && shift
trap 'rm "\$copy"' EXIT
RUSTICL_ENABLE=llvmpipe OCL_ICD_VENDORS=/etc/OpenCL/vendors/rusticl.icd \\
    unshare --map-root-user --pid --fork --root="$root" --mount-proc "/tmp/\${copy##*/}" "\$@"
END
}

enter() {
    for_target RUNNER "$root/start"
}
