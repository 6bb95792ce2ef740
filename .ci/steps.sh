# The steps of .ci/run. Each asks for what it needs, so any of them can run alone or beside the others.

# Long steps come first, so that the cores are busy to the end.
drivers='pocl7 pocl6 pocl5 pocl mesa25 rusticl intel fake'
declare -A groups=(
    [all]="install valgrind i686 lint pocl7 pocl6 pocl5 pocl windows mesa25 rusticl no_exceptions intel fake suites oldest features cost api users macos oclgrind proofs licences coverage"
    [tests]="$drivers suites coverage"
    [memory]='valgrind oclgrind'
    [targets]='windows i686 macos'
    [optional]='aarch64 mesa26 oldest_tests'
)

export CLHPP_CACHE_DIR=$logs/cache
# Both only cost time here. For line numbers in backtraces, set the second to line-tables-only.
export CARGO_INCREMENTAL=${CARGO_INCREMENTAL:-0} CARGO_PROFILE_DEV_DEBUG=${CARGO_PROFILE_DEV_DEBUG:-false}
pocl=/etc/OpenCL/vendors/pocl.icd
# These have lock files and profiles of their own.
other_workspaces=(tests/tools/bench tests/tools/fuzz tests/tools/public-api)
# These start the host's tools, whichever driver is selected.
oclgrind_tests=clean_under_oclgrind
host_tests=(--skip $oclgrind_tests --skip debians_clinfo)
# These test the prover on hundreds of kernels, so the other drivers and systems leave them out.
prover_tests=(--skip kernels_that_only_look_safe --skip usual_shapes_run)
# No driver that CI has can run these. docs/drivers.md says where they ran.
gpu_tests=(ext::vulkan::a_buffer_goes_from_vulkan_to_opencl_and_back)

# What steps need

features() { sed -n '/^\[features\]/,/^\[dep/s/^\([a-z0-9-]*\) = .*/\1/p' Cargo.toml; }

need_debian() {
    once_in "$logs" debian need_packages ocl-icd-libopencl1 pocl-opencl-icd mesa-opencl-icd oclgrind clinfo \
        valgrind iproute2 g++ libclblast-dev ocl-icd-opencl-dev opencl-clhpp-headers
}

# need_conda NAME: a driver from conda-forge, in $tools/NAME.
need_conda() {
    local -A packages=([intel]=intel-opencl-rt [pocl5]=pocl-cpu=5.0 [pocl7]=pocl-cpu=7.1
        [remote]='pocl-cpu=6.0 pocl-remote=6.0')
    once "$1" conda "$1" ${packages[$1]}
}

build() {
    cargo build --locked --workspace --all-features --tests --bins --examples --message-format=json-render-diagnostics |
        sed -n 's/.*"test":true},"features".*"executable":"\([^"]*\)".*/\1/p' >"$logs/test-programs"
    cargo build -p call-log
    # A later build may replace these.
    mkdir "$logs/bin" && cp -rl target/debug/{libcall_log.so,call-report,random-kernels,try-cases,examples} "$logs/bin"
}

# Steps start the test programs themselves, since Cargo would wait for any other step that builds.
need_build() {
    once_in "$logs" build build
    need_debian
    export CARGO_MANIFEST_DIR=$PWD CLHPP_TEST_EXAMPLES=$logs/bin/examples
}

program() { grep "/deps/$1-" "$logs/test-programs"; }

# suite NAME ARGUMENT...: runs a test program. With `counted`, call-log notes the functions that it calls.
suite() { "$(program "$1")" "${@:2}"; }
counted() { env CLHPP_CALL_LOG="$logs/calls" LD_PRELOAD="$logs/bin/libcall_log.so" "$(program "$1")" "${@:2}"; }

# on_driver NAME ICD COMMAND...: runs COMMAND on one driver, and notes which tests ran and which skipped.
on_driver() {
    local log=$logs/drivers/$1 status=0
    mkdir -p "$logs/drivers" && touch "$log.skips"
    CLHPP_TEST_DRIVER=$1 OCL_ICD_VENDORS=$2 RUSTICL_ENABLE=llvmpipe CLHPP_TEST_SKIPS=$log.skips \
        "${@:3}" | tee -a "$log.out" || status=$?
    # A skip reads "SKIPPED test: reason", and the test then passes.
    sed 's/^SKIPPED //; s/: .*//' "$log.skips" | sort -u >"$log.skipped"
    sed -n 's/^test \([^ ]*\) .*ok$/\1/p' "$log.out" | sort -u | comm -23 - "$log.skipped" >"$log.ran"
    echo "So far on $1, $(wc -l <"$log.ran") tests ran and $(wc -l <"$log.skipped") skipped."
    return $status
}

# on_system NAME FEATURES: runs the real-driver suite and its examples on a system of .ci/systems.
on_system() {
    need_debian
    .ci/on "$1" build --locked "$2" --examples --test drivers
    .ci/on "$1" test "$2" --test drivers -- "${host_tests[@]}" "${prover_tests[@]}"
}

# Fetches ahead of the steps, in the order in which they ask.
step_install() {
    need_debian
    .ci/on i686
    .ci/on windows
    for driver in pocl7 remote pocl5 intel; do need_conda $driver; done
    .ci/on mesa25
}

# The source

step_lint() {
    cargo fmt --all --check
    export CARGO_TARGET_DIR=$PWD/target/lint
    cargo clippy --locked --workspace --all-targets --all-features -- -D warnings
    RUSTDOCFLAGS='-D warnings' cargo doc --workspace --no-deps --all-features
    need_debian
    for folder in "${other_workspaces[@]}"; do
        # libFuzzer's C++ is not built for a check.
        (cd "$folder" && cargo fmt --check &&
            CUSTOM_LIBFUZZER_PATH=/unused/libfuzzer.a cargo clippy --locked --all-targets -- -D warnings)
    done
}

step_features() {
    export CARGO_TARGET_DIR=$PWD/target/lint
    for feature in '' $(features); do
        echo "Alone: ${feature:-no feature}"
        cargo clippy --quiet --no-default-features --features "$feature" -- -D warnings
    done
    crates=$(cargo tree --no-default-features -e no-dev --prefix none --no-dedupe | sort -u | wc -l)
    echo "Crates without default features: $crates"
    [ "$crates" -le 10 ]
}

# Every feature, test and example must compile on the oldest supported Rust.
step_oldest() {
    need_rust
    PATH=$tools/rust/bin:$PATH CARGO_TARGET_DIR=$PWD/target/oldest \
        cargo check --locked --workspace --all-features --all-targets
}

step_api() {
    cargo run --quiet --manifest-path tests/tools/public-api/Cargo.toml >"$logs/api.txt"
    diff -u tests/public-api/api.txt "$logs/api.txt" || { echo "api.txt is out of date. See CONTRIBUTING.md." && false; }
}

# Every licence that a dependency names, on any system, must be one of these permissive ones.
step_licences() {
    local allowed='0BSD|Apache-2\.0|BSD-2-Clause|BSD-3-Clause|ISC|LLVM-exception|MIT|Unicode-3\.0|Unlicense|Zlib'
    cargo tree --locked --workspace --all-features --target all --prefix none --no-dedupe --format '{l}|{p}' |
        sed '/^$/d' | sort -u >"$logs/licences"
    echo "$(wc -l <"$logs/licences") crates"
    # Where MIT is one of the choices, the others do not matter.
    ! grep -vE '^MIT( OR [^ ]+)+\|' "$logs/licences" |
        grep -vE "^\(?($allowed)(\)?( OR | AND | WITH |/)\(?($allowed))*\)?\|"
}

# The suites

step_pocl() {
    need_build
    for driver in intel pocl7 remote; do need_conda $driver; done
    mkdir "$logs/two" && cp "$tools"/{intel,pocl7}/etc/OpenCL/vendors/*.icd "$logs/two"
    # These load other drivers, whose calls must not count as this one's.
    CLHPP_TEST_TWO_DRIVERS=$logs/two CLHPP_TEST_POCL_REMOTE=$tools/remote \
        on_driver pocl-3.1 $pocl suite drivers another_platform examples::remote
    on_driver pocl-3.1 $pocl counted drivers --skip another_platform --skip examples::remote --skip $oclgrind_tests
}

# whole_suite NAME ICD
whole_suite() {
    need_build
    on_driver "$1" "$2" counted drivers --skip $oclgrind_tests
    on_driver "$1" "$2" suite random_programs
}

# older_pocl NAME ICD: PoCL compiles slowly, so the versions between two others leave out what only
# tests the macros and the tools.
older_pocl() {
    need_build
    on_driver "$1" "$2" suite drivers "${host_tests[@]}" "${prover_tests[@]}" \
        --skip kernels:: --skip examples:: --skip handle::clblast \
        --skip usual_shapes --skip only_look_safe
    on_driver "$1" "$2" suite random_programs match_the_model
}

# on_mesa SYSTEM
on_mesa() {
    need_build
    .ci/on "$1"
    on_driver "$1" '' "$tools/$1/start" "$(program drivers)" "${host_tests[@]}" "${prover_tests[@]}"
    on_driver "$1" '' "$tools/$1/start" "$(program random_programs)" match_the_model loops_do_not_grow
}

step_pocl7() { need_conda pocl7; whole_suite pocl-7.1 "$tools/pocl7/etc/OpenCL/vendors"; }
step_pocl6() { need_conda remote; older_pocl pocl-6.0 "$tools/remote/etc/OpenCL/vendors"; }
step_pocl5() { need_conda pocl5; older_pocl pocl-5.0 "$tools/pocl5/etc/OpenCL/vendors"; }
step_mesa25() { on_mesa mesa25; }
step_intel() { need_conda intel; whole_suite intel "$tools/intel/etc/OpenCL/vendors"; }
step_rusticl() { whole_suite rusticl /etc/OpenCL/vendors/rusticl.icd; }

step_fake() {
    need_build
    local driver=$PWD/target/debug/deps/libfake_driver.so
    on_driver fake $pocl suite fake
    # A preloaded library would change the tests of loading, and the slow ones add no function.
    on_driver fake $pocl counted fake command:: handle:: info:: object:: loader::callbacks loader::old_drivers \
        unloads_the_compiler --skip at_random --skip random_ --skip failures::
    # No real driver in CI has what these need.
    on_driver fake "$driver" suite drivers semaphore:: nvidia_attributes pci_address by_affinity
}

# The compile-time suite, the tests of the tools and of the support, and the doctests.
step_suites() {
    need_build
    local other status=0
    for other in $(grep -vE '/deps/(drivers|fake)-' "$logs/test-programs"); do
        on_driver others $pocl "$other" || status=1
    done
    OCL_ICD_VENDORS=$pocl tests/run --doc
    return $status
}

# Fails if a core function or query was never called, or if a test skipped on every driver.
step_coverage() {
    "$logs/bin/call-report" "$logs/calls"
    unrun=$(sort -u "$logs"/drivers/*.skipped | comm -23 - <(printf '%s\n' "${gpu_tests[@]}" | sort -u - "$logs"/drivers/*.ran))
    [ -z "$unrun" ] || { printf 'No driver ran these tests:\n%s\n' "$unrun" && false; }
}

# The default features, as most programs have them.
step_no_exceptions() {
    need_debian
    cargo test --test fake
}

step_valgrind() {
    need_build
    CLHPP_TEST_VALGRIND=1 suite fake
}

step_oclgrind() {
    need_build
    OCL_ICD_VENDORS=$pocl suite drivers $oclgrind_tests
}

# Runs the listed kernels and random ones under Oclgrind, which sees every access. The random ones must
# then give the same results on each driver, and must notice the loss of a defence.
step_proofs() {
    need_build
    for driver in intel pocl5 pocl7; do need_conda $driver; done
    oclgrind --num-threads 1 --log "$logs/proofs.txt" "$logs/bin/try-cases" \
        tests/support/kernels/safe/{holes,idioms,shapes,traps}.cl
    local random=$logs/bin/random-kernels expected=$logs/random-kernels.txt
    # PoCL 5 gets 1000025 wrong in one build of three, unless its counters are hidden.
    local branching=1000014..1000026
    for seeds in 0..48 $branching; do "$random" $seeds --oclgrind; done >"$expected"
    # With this width Intel's runtime vectorises narrow groups too, and does the same on every CPU.
    export CL_CONFIG_CPU_VECTORIZER_MODE=4 RUSTICL_ENABLE=llvmpipe
    for icd in $pocl "$tools"/{pocl5,pocl7,intel}/etc/OpenCL/vendors /etc/OpenCL/vendors/rusticl.icd; do
        for seeds in 0..12 $branching; do OCL_ICD_VENDORS=$icd "$random" $seeds --expect "$expected" >/dev/null; done
    done
    OCL_ICD_VENDORS=$tools/intel/etc/OpenCL/vendors "$logs/bin/try-cases" tests/support/kernels/safe/holes.cl
    .ci/on mesa25
    "$tools/mesa25/start" "$random" 0..12 --expect "$expected" >/dev/null
    for defence in bounds record; do
        OCL_ICD_VENDORS=$pocl "$random" 0..6 --expect "$expected" --without $defence >/dev/null 2>"$logs/without.txt" || true
        grep '^[1-6] of 6 kernels failed' "$logs/without.txt"
    done
}

# What users do

step_users() {
    need_debian
    OCL_ICD_VENDORS=$pocl examples/run vector_add
    OCL_ICD_VENDORS=$pocl tests/tools/install
}

step_cost() {
    need_debian
    cargo run --quiet --release --manifest-path tests/tools/bench/Cargo.toml -- instructions
}

# Other systems. All are built by the oldest supported Rust, which checks that too.

# Windows leaves `exceptions` out, so that one real driver runs without it.
step_windows() { on_system windows "--features=$(features | grep -vx exceptions | paste -sd,)"; }
step_i686() { on_system i686 --all-features; }
step_macos() { .ci/on macos check --all-features; }

# Steps that run only when they are named

step_aarch64() {
    for example in clinfo vector_add; do .ci/on aarch64 run --locked --example $example; done
}

step_mesa26() { on_mesa mesa26; }

# Plain `cargo test` on the oldest supported Rust.
step_oldest_tests() {
    need_debian
    need_rust
    PATH=$tools/rust/bin:$PATH OCL_ICD_VENDORS=$pocl CARGO_TARGET_DIR=$PWD/target/oldest cargo test --no-fail-fast
}
