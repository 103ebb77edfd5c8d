#!/usr/bin/env bash
# Builds a game that fetches Loam from git, on a system that offers only what the core needs: no C++ compiler, and no
# package but zstd, xxHash and cJSON. Usage: fetch.sh BUILD_FOLDER
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
require git

# A repository of the files as they are now, whatever git knows of the checkout.
unset "${!GIT_@}" CMAKE_C_COMPILER_LAUNCHER
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
mkdir repository packages
cp -r "$checkout"/{CMakeLists.txt,LICENSE,cmake,include,src} repository
quietly git -C repository init --initial-branch release
git -C repository add .
git -C repository -c user.name=Test -c user.email=test@example.invalid commit --quiet --message Release

for package in libzstd libxxhash libcjson; do
    ln -s "$(pkg-config --variable pcfiledir $package)/$package.pc" packages
done
export PKG_CONFIG_LIBDIR=$work/packages PKG_CONFIG_PATH="" CXX=$work/no-such-compiler
ask_program "$build/loam"

quietly configure_game fetched "-DREPOSITORY=file://$work/repository" -DLOAM_AVX2=OFF
quietly cmake --build fetched
check_game fetched/with_loam static

quietly configure_game fetched -DLOAM_SHARED=ON
quietly cmake --build fetched
check_game fetched/with_loam shared
if grep -E 'Building.*/src/' log; then
    fail "those were compiled again for the shared library"
fi

# Only the headers of what the core needs were read.
ninja -C fetched -t deps >headers
if grep -E '/(E?GL(ES[0-9]*)?|SDL2|bullet|c\+\+)/' headers; then
    fail "the core includes those"
fi
quietly cmake --install fetched --prefix "$work/prefix"
[[ ! -e prefix ]] || fail "Loam installs itself with the game, unasked"
echo "The fetched copy works."
