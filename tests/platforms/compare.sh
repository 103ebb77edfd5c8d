#!/usr/bin/env bash
# Builds the core for one platform, runs hashes.c there, and compares what it prints with hashes.txt.
# Usage: compare.sh PLATFORM WORK_FOLDER NATIVE_PROGRAM
# LOAM_DEPENDENCY_SOURCES may name a folder with zstd/, xxhash/ and cjson/, which are otherwise fetched.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
platform=$1 folder=$2/$1 native=$3
sources=${LOAM_DEPENDENCY_SOURCES:-$2/sources}
mkdir -p "$folder"

require() {
    local program
    for program in "$@"; do
        if ! command -v "$program" >/dev/null; then
            echo "Skipped: $program is not installed."
            exit 77
        fi
    done
}

fetch() {
    mkdir -p "$sources"
    flock "$sources" "$here/../../scripts/fetch_sources.sh" "$sources"
}

# build OPTIMISATION CMAKE_COMMAND...
# Dependencies are compiled with none, which saves minutes and changes no result.
build() {
    local level=$1
    shift
    "$@" -S "$here" -B "$folder" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=None \
        "-DOPTIMISATION=$level" >/dev/null
    cmake --build "$folder" | sed '/^\[/d'
}

# compare THREADS COMMAND...
compare() {
    local threads=$1
    shift
    rm -rf "$folder/world.loam"
    (cd "$folder" && "$@" "$threads" world.loam) | diff --strip-trailing-cr "$here/hashes.txt" -
    echo "The hashes match on $platform, threads: $threads."
}

case $platform in
threads)
    for threads in 1 2 7; do
        compare $threads "$native"
    done
    ;;
sse2)
    # The very program that uses AVX2 here, on a processor without it.
    require qemu-x86_64
    compare 2 qemu-x86_64 -cpu qemu64 "$native"
    ;;
gcc-O0)
    require gcc
    build -O0 cmake -DCMAKE_C_COMPILER=gcc -DLOAM_AVX2=OFF
    compare 2 ./hashes
    ;;
clang)
    require clang
    build -O3 cmake -DCMAKE_C_COMPILER=clang
    compare 7 ./hashes
    ;;
aarch64)
    require aarch64-linux-gnu-gcc qemu-aarch64
    fetch
    build -O2 cmake -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
        -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_EXE_LINKER_FLAGS=-static "-DLOAM_DEPENDENCY_SOURCES=$sources"
    compare 2 qemu-aarch64 ./hashes
    ;;
wasm)
    require emcmake node
    fetch
    export NODE_PATH=/usr/share/nodejs${NODE_PATH:+:$NODE_PATH}
    build -O2 emcmake cmake "-DLOAM_DEPENDENCY_SOURCES=$sources"
    # It has no threads, and must carry on without those that it asks for.
    compare 2 node hashes.js
    ;;
wine)
    # scripts/windows.sh has built the program.
    for threads in 1 7; do
        compare $threads wine "$native"
    done
    ;;
*)
    echo "compare.sh: '$platform' is no platform" >&2
    exit 2
    ;;
esac
