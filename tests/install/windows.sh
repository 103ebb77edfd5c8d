#!/usr/bin/env bash
# Installs the core that MinGW built, and runs a game in Wine with its DLL and with its static library.
# Usage: windows.sh BUILD_FOLDER
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

quietly cmake --install "$build" --prefix "$work/prefix"
x86_64-w64-mingw32-objdump -p prefix/bin/libloam.dll >described
sed -n '/Ordinal\/Name Pointer/,/^$/s/^\t\[.*\] //p' described | LC_ALL=C sort | diff "$here/exports/libloam.txt" - ||
    fail "the DLL exports other names than the shared library"
if grep 'DLL Name' described | grep -viE 'kernel32|msvcrt|api-ms-win-crt'; then
    fail "the DLL needs those"
fi

for kind in shared static; do
    quietly configure_game $kind --toolchain "$checkout/cmake/mingw.cmake" "-DCMAKE_PREFIX_PATH=$work/prefix" \
        "-DCOMPONENTS=${kind#shared}"
    quietly cmake --build $kind
done
if wine shared/with_loam.exe; then
    fail "the game that should need the DLL runs without it"
fi
cp prefix/bin/libloam.dll shared
printed=$(wine shared/with_loam.exe)
[[ $printed == "loam "*.*" "*.* && $printed == "$(wine static/with_loam.exe)" ]] || fail "the two games disagree"
[[ $(x86_64-w64-mingw32-objdump -p static/with_loam.exe) != *"Export Tables"* ]] || fail "the game exports Loam's names"
echo "Both games print: $printed"
