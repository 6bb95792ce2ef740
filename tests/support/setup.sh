# Installs what is missing, and chooses a driver. Sourced by examples/run, tests/run and .ci/run.

# need_packages NAME...: installs those Debian or Ubuntu packages that are missing, and says so.
need_packages() {
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query -W -f='${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt-get here. If what follows fails, install your system's form of: ${missing[*]}" >&2
        return 0
    fi
    echo "Installing ${missing[*]}" >&2
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# need_driver: makes sure of a linker, the OpenCL loader and at least one driver.
need_driver() {
    command -v cc >/dev/null || need_packages gcc libc6-dev
    PATH="$PATH:/sbin" ldconfig -p 2>/dev/null | grep 'libOpenCL\.so\.1' >/dev/null || need_packages ocl-icd-libopencl1
    if [ -z "${OCL_ICD_VENDORS:-}" ] && ! compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null; then
        echo "No OpenCL driver is present, so PoCL, a driver for the CPU, will be installed." >&2
        need_packages pocl-opencl-icd
    fi
}
