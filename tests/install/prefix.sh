#!/usr/bin/env bash
# Installs Loam, moves the prefix, and uses what is in it. Usage: prefix.sh BUILD_FOLDER
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

quietly cmake --install "$build" --prefix "$work/first"
prefix=$work/moved
mv first "$prefix"
loam=$prefix/bin/loam
libraries=$(dirname "$(find "$prefix" -name libloam.a)")

if grep -rlF -e "$checkout/" -e "$build/" -e "$work/first" "$prefix"; then
    grep -q '^CMAKE_BUILD_TYPE:STRING=.*Deb' "$build/CMakeCache.txt" || fail "those files name the checkout or the prefix"
fi
if ldd "$loam" | grep -E 'SDL|GL|X11|loam'; then
    fail "loam needs those to start"
fi
ask_program "$loam"
quietly "$loam" render asked.loam asked.png --resolution 32x18 --samples 1 --view grey
[[ $(head -c 4 asked.png) == *PNG ]] || fail "loam render wrote no picture"
[[ $("$loam" edit --help) == "Usage: loam edit"* ]] || fail "loam edit was not found"

version=$("$loam" --version | cut -d ' ' -f 2)
for library in libloam libloam_formats libloam_render libloam_bullet; do
    [[ $(readlink -f "$libraries/$library.so") == */$library.so.$version ]] || fail "$library.so is not of $version"
    [[ $(readelf -d "$libraries/$library.so") == *"soname: [$library.so.${version%%.*}]"* ]] || fail "$library's soname"
done
if readelf -d "$libraries/libloam.so" | grep NEEDED | grep -vE '\[(lib(c|m|pthread|zstd|cjson)\.so|ld-linux)'; then
    fail "the core needs those"
fi

for kind in shared static; do
    with_cmake "$prefix" $kind
    with_pkg_config "$prefix" $kind
done

# refused WORDS CMAKE_OPTION...
refused() {
    if configure_game cmake-shared -DWANTED=1 "${@:2}" >refusal 2>&1 || ! tr -s ' \n' ' ' <refusal | grep -qF "$1"; then
        cat refusal
        fail "CMake should have said: $1"
    fi
}
refused "no component 'sound'" -DCOMPONENTS=sound
refused 'requested version "3"' -DCOMPONENTS= -DWANTED=3
PKG_CONFIG_LIBDIR=$work refused "in it: libzstd, libcjson" -DCOMPONENTS=static

# With only archives to find, the flags of `pkg-config --static` must be enough.
rm "$libraries"/libloam*.so*
for library in formats render bullet; do
    read -r -a flags <<<"$(PKG_CONFIG_PATH=$libraries/pkgconfig pkg-config --static --cflags --libs "loam-$library")"
    quietly cc "game/with_$library.c" -o archived "${flags[@]}"
    check_game ./archived static
done
echo "The installed copy works."
