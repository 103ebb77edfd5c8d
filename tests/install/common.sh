# shellcheck shell=bash disable=SC2034
# What the tests of this folder share. Each takes the build folder, and works in a temporary one.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
checkout=$(cd "$here/../.." && pwd)
build=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
    echo "Failed: $*" >&2
    exit 1
}

require() {
    local program
    for program in "$@"; do
        if ! command -v "$program" >/dev/null; then
            echo "Skipped: $program is not installed."
            exit 77
        fi
    done
}

# quietly COMMAND...: shows what it prints only where it fails.
quietly() {
    "$@" >"$work/log" 2>&1 || {
        cat "$work/log" >&2
        fail "$*"
    }
}

# Sets `expected` to what the programs of game/ should print, by asking the command line.
ask_program() {
    quietly "$1" generate asked.loam --seed 7 --size 64
    expected=$("$1" --version)$(echo 3 -5 | "$1" query asked.loam height | LC_ALL=C awk '{ printf " %.6f", $1 }')
}

# check_game PROGRAM shared|static
check_game() {
    local printed kind=static
    printed=$("$1") || fail "$1 did not run"
    [[ $printed == "$expected" ]] || fail "$1 printed '$printed', and not '$expected'"
    if [[ $(readelf -d "$1") == *"[libloam"* ]]; then
        kind=shared
    fi
    [[ $kind == "$2" ]] || fail "$1 is linked $kind"
}

# configure_game FOLDER CMAKE_OPTION...
configure_game() {
    [[ -d game ]] || cp -r "$here/game" game
    cmake -S game -B "$1" -G Ninja "${@:2}"
}

# with_cmake PREFIX shared|static
with_cmake() {
    local components="formats;render;bullet" program
    [[ $2 == shared ]] || components+=";static"
    quietly configure_game "cmake-$2" "-DCMAKE_PREFIX_PATH=$1" "-DCOMPONENTS=$components" -DWANTED=1
    grep -q "^loam_DIR:PATH=$1/" "cmake-$2/CMakeCache.txt" || fail "CMake found another Loam than $1"
    quietly cmake --build "cmake-$2"
    for program in "cmake-$2"/with_*; do
        check_game "$program" "$2"
    done
}

# with_pkg_config PREFIX shared|static
with_pkg_config() {
    local library package flags
    local -x PKG_CONFIG_PATH
    PKG_CONFIG_PATH=$(dirname "$(find "$1" -name loam.pc)")
    for library in loam formats render bullet; do
        package=loam-$library-$2
        package=${package/loam-loam/loam}
        read -r -a flags <<<"$(pkg-config --cflags --libs "${package%-shared}")"
        quietly cc -std=c99 "$here/game/with_$library.c" -o "$package" "${flags[@]}" "-Wl,-rpath,$PKG_CONFIG_PATH/.."
        check_game "./$package" "$2"
    done
}
