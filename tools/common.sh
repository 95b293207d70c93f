# What the scripts in tools/ and .ci/ share. Source it; it changes to the top of the checkout.
# shellcheck shell=bash

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

build_dir=$(realpath -m "${CTISEL_BUILD_DIR:-build}")
jobs=${CTISEL_JOBS:-$(nproc)}
# Unlike -G, this leaves an existing build folder with the generator that it has.
export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}

say() { printf '== %s\n' "$*"; }

# Arguments are PACKAGE=EVIDENCE: a Debian package, and a command or path which shows that it, or
# something as good from elsewhere, is present.
require() {
    local need evidence missing=() as_root=()
    for need; do
        evidence=${need#*=}
        [[ $evidence == /* && -e $evidence ]] || command -v "$evidence" > /dev/null ||
            missing+=("${need%%=*}")
    done
    ((${#missing[@]})) || return 0

    if ! command -v apt-get > /dev/null; then
        say "Not found, by their Debian names: ${missing[*]}. Going on without them."
        return 0
    fi
    say "Installing what is missing: ${missing[*]}"
    if ((EUID != 0)); then
        if ! command -v sudo > /dev/null; then
            echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            exit 1
        fi
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}"
}

# Requires what a build with the examples needs, and the arguments too.
require_for_build() {
    require g++=g++ cmake=cmake ninja-build=ninja libboost-dev=/usr/include/boost/mp11.hpp \
        nlohmann-json3-dev=/usr/include/nlohmann/json.hpp "$@"
}

configure() { cmake -S . -B "$build_dir" --log-level=NOTICE "$@"; }

build() { cmake --build "$build_dir" --parallel "$jobs" "$@"; }

# Makes the WebAssembly workloads in a folder, unless they are up to date. Returns 1 if npm cannot
# supply their packages; any other failure ends the script.
make_workloads() {
    local folder=$1 script=benchmarks/workloads/make.py npm_failed=69 status=0
    [[ $folder/workloads.json -nt $script ]] && return 0
    say "Making the workloads"
    python3 "$script" "$folder" || status=$?
    ((status == 0 || status == npm_failed)) || exit "$status"
    ((status == 0))
}

# shellcheck disable=SC2034 # for the scripts that call make_workloads
workload_needs=(python3=python3 nodejs=node npm=npm wabt=wat2wasm zstd=zstd
    fonts-dejavu-core=/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf)
