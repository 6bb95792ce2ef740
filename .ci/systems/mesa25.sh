# Debian 13's rusticl on llvmpipe. It needs a newer C library than the host's, so programs run with that
# system's files as their root.

target=x86_64-unknown-linux-gnu
root=$tools/$system
release=trixie

install() {
    need_rust
    unpack "$system" trixie amd64 -t "$release" mesa-opencl-icd clinfo
    ln -sfn usr/lib "$root/lib" && ln -sfn usr/lib64 "$root/lib64"
    # The checkout keeps its path inside.
    script "$root/inside" <<END
for folder in /dev /proc /sys /tmp "\$PWD"; do
    mkdir -p "$root\$folder" && mount --rbind "\$folder" "$root\$folder" || exit
done
exec unshare --root="$root" --wd="\$PWD" "\$@"
END
    script "$root/start" <<END
export RUSTICL_ENABLE=llvmpipe OCL_ICD_VENDORS=/etc/OpenCL/vendors/rusticl.icd
exec unshare --map-root-user --mount "$root/inside" "\$@"
END
}

enter() {
    for_target RUNNER "$root/start"
}
