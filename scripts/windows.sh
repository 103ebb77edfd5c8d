#!/usr/bin/env bash
# Builds the core with MinGW into build/windows, and runs its tests in Wine. Usage: windows.sh [AREA]
set -euo pipefail
cd "$(dirname "$0")/.."

folder=$PWD/build/windows
sources=$PWD/build/platforms/sources
cross=(cmake -G Ninja --log-level=WARNING --toolchain "$PWD/cmake/mingw.cmake")
scripts/fetch_sources.sh "$sources" cmocka

if [[ ! -d $folder/cmocka/lib ]]; then
    "${cross[@]}" -S "$sources/cmocka" -B "$folder/cmocka/build" -Wno-dev -DCMAKE_INSTALL_PREFIX="$folder/cmocka" \
        -DWITH_EXAMPLES=OFF >/dev/null
    cmake --build "$folder/cmocka/build" --target install >/dev/null
fi

PKG_CONFIG_LIBDIR=$folder/cmocka/lib/pkgconfig PKG_CONFIG_PATH="" "${cross[@]}" -S . -B "$folder" -DLOAM_TESTS=ON \
    -DLOAM_FORMATS=OFF -DLOAM_RENDER=OFF -DLOAM_BULLET=OFF -DLOAM_DEPENDENCY_SOURCES="$sources" >/dev/null
cmake --build "$folder"

# Use a private Wine prefix that does not offer to download Mono or Gecko, and keep its server up between tests.
export WINEPREFIX=$folder/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe=" LC_ALL=C.UTF-8
export WINEPATH=$folder/cmocka/bin
unset DISPLAY WAYLAND_DISPLAY
mkdir -p "$WINEPREFIX"
wineserver --persistent
trap 'wineserver --kill' EXIT
wineboot >"$folder/wineboot.log" 2>&1

ctest --test-dir "$folder" --output-on-failure --no-tests=error --parallel "$(getconf _NPROCESSORS_ONLN)" -R "^${1:-}"
