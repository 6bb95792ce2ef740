# Fetches tools and drivers into $tools, each once. Nothing here changes the system: apt gets a state
# folder of its own, and packages are only unpacked. Sourced by .ci/run and .ci/on.

tools=${CLHPP_CI_TOOLS:-$HOME/.cache/clhpp-ci}
minimum_rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)

# once_in FOLDER NAME COMMAND...: runs COMMAND unless FOLDER has a note that it succeeded. Other callers
# wait for it. Do not call it in a condition, where `set -e` would be off.
once_in() {
    mkdir -p "$1/done"
    (
        flock 9
        [ ! -e "$1/done/$2" ] || exit 0
        "${@:3}" 9>&-
        touch "$1/done/$2"
    ) 9>"$1/done/$2.lock"
}

once() { once_in "$tools" "$@"; }

# conda NAME ARGUMENT...: installs conda-forge packages in $tools/NAME.
conda() {
    local verb=create
    [ ! -d "$tools/$1/conda-meta" ] || verb=install
    flock "$tools/done/conda.lock" micromamba $verb --quiet --yes -p "$tools/$1" -c conda-forge "${@:2}"
}

# need_rust PACKAGE...: installs the oldest supported Rust in $tools/rust, with further parts of it.
# It builds for every other system too. The system's C compiler serves as its linker.
need_rust() {
    local package
    for package in rust rust-std-x86_64-unknown-linux-gnu "$@"; do
        once "$package-$minimum_rust" conda rust --no-deps "$package=$minimum_rust"
    done
}

# apt_get SUITE ARCHITECTURE ARGUMENT...: runs apt-get as if on an empty Debian system of that kind.
apt_get() {
    local state=$tools/apt/$1-$2
    apt-get -qq -o "Dir::State=$state" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state" \
        -o "Dir::Etc::SourceList=$state/sources.list" -o "Dir::Etc::SourceParts=$state/none" \
        -o "APT::Architecture=$2" -o "APT::Architectures=$2" -o APT::Sandbox::User=root -o Debug::NoLocking=1 \
        -o APT::Update::Error-Mode=any "${@:3}"
}

list_packages() {
    local state=$tools/apt/$1-$2 mirror suite
    mkdir -p "$state"/{lists/partial,none} && : >"$state/status"
    mirror=$(sed -n '/^URIs: /{s///p;q}' /etc/apt/sources.list.d/debian.sources)
    for suite in "$1" "$1-backports"; do
        echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
    done >"$state/sources.list"
    apt_get "$1" "$2" update
}

# unpack NAME SUITE ARCHITECTURE ARGUMENT...: unpacks Debian packages, with all that they depend on,
# into $tools/NAME.
unpack() {
    local root=$tools/$1 archive link
    once "apt-$2-$3" list_packages "$2" "$3"
    mkdir -p "$root/archives/partial"
    apt_get "$2" "$3" -o "Dir::Cache::archives=$root/archives" install -y -d --no-install-recommends "${@:4}"
    for archive in "$root"/archives/*.deb; do dpkg -x "$archive" "$root"; done
    rm -r "$root/archives"
    # Absolute links must stay inside.
    find "$root" -lname '/*' | while read -r link; do ln -sfnr "$root$(readlink "$link")" "$link"; done
}

# script PATH: writes an executable shell script from standard input.
script() {
    mkdir -p "$(dirname "$1")"
    { echo '#!/bin/sh' && cat; } >"$1"
    chmod +x "$1"
}
