# shellcheck shell=bash disable=SC2034
# The system packages behind each command of ./run, by their Debian names, and how they are installed.

BUILD_PACKAGES=(gcc g++ libc6-dev cmake ninja-build pkg-config libzstd-dev libxxhash-dev libcjson-dev
    libpng-dev libtiff-dev libopenexr-dev
    libegl-dev libgles-dev libstb-dev libtinygltf-dev libmeshoptimizer-dev
    libbullet-dev libsdl2-dev libimgui-dev fonts-roboto-unhinted)
DRAW_PACKAGES=(libegl-mesa0 libgl1-mesa-dri)
TEST_PACKAGES=(libcmocka-dev git python3 gdal-bin locales xvfb xauth xdotool)
DEB_PACKAGES=(dpkg-dev file)
INSTALL_TEST_PACKAGES=(clang groff-base zsh fish)
PLATFORM_PACKAGES=(clang emscripten nodejs dpkg-dev gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user)
WINDOWS_PACKAGES=(cmake ninja-build pkg-config dpkg-dev gcc-mingw-w64-x86-64-win32 wine wine64)
FUZZ_PACKAGES=(clang libclang-rt-dev)
WEB_PACKAGES=(cmake ninja-build emscripten nodejs dpkg-dev fonts-roboto-unhinted)
BROWSER_PACKAGES=(chromium)
MPI_PACKAGES=(libopenmpi-dev openmpi-bin)
LINT_PACKAGES=(git clang-format clang-tidy shellcheck flake8 mypy)
BENCH_PACKAGES=(libembree-dev)
PEER_PACKAGES=(python3-vtk9)

# need PACKAGE...: installs those that are missing.
need() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu. Going on as if you had your system's versions of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        if [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | sed -n 1p) != installed ]]; then
            missing+=("$package")
        fi
    done
    if ((${#missing[@]} == 0)); then
        return
    fi
    if ((EUID != 0)); then
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    # Commands that run side by side take turns, since "apt-get update" does not wait for its lock.
    flock "${BASH_SOURCE[0]}" "${as_root[@]}" apt-get -qq update >&2
    flock "${BASH_SOURCE[0]}" "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq -o DPkg::Lock::Timeout=600 install --no-install-recommends "${missing[@]}" >/dev/null
}

# need_from_npm PACKAGE VERSION: installs a tool that Debian lacks into build/npm.
need_from_npm() {
    [[ -d build/npm/node_modules/$1 ]] || npm install --silent --ignore-scripts --prefix build/npm "$1@$2" >&2
}

# Installs what web/package-lock.json lists into web/node_modules, unless that is up to date.
need_web_tools() {
    command -v npm >/dev/null || need npm
    if [[ ! web/node_modules/.package-lock.json -nt web/package-lock.json ]]; then
        npm ci --silent --ignore-scripts --prefix web >&2
    fi
}
