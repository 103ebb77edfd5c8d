#!/usr/bin/env bash
# Builds, serves and tests what runs in a browser: the site in build/web/site, and the npm package in build/web.
# Usage: web.sh build [TARGET...] | serve [PORT] | test [FILE...]
# LOAM_DEPENDENCY_SOURCES may name a folder with the sources of the dependencies, which are otherwise fetched.
set -euo pipefail
cd "$(dirname "$0")/.."

out=$PWD/build/web
sources=${LOAM_DEPENDENCY_SOURCES:-$PWD/build/platforms/sources}

install_tools() {
    if [[ -f web/package-lock.json && web/package-lock.json -nt web/node_modules/.package-lock.json ]]; then
        npm ci --silent --ignore-scripts --prefix web
    fi
}

# compile FOLDER [TARGET...]
compile() {
    local folder=$1
    shift
    # Debian's Emscripten looks for the modules of its optimiser only here.
    export NODE_PATH=/usr/share/nodejs${NODE_PATH:+:$NODE_PATH}
    if [[ ! -f $folder/build.ninja ]]; then
        emcmake cmake -S web -B "$folder" -G Ninja --log-level=WARNING "-DLOAM_DEPENDENCY_SOURCES=$sources" \
            "-DLOAM_WEB_OUTPUT=$out" >/dev/null
    fi
    cmake --build "$folder" --parallel "$(getconf _NPROCESSORS_ONLN)" --target "${@:-all}"
}

build() {
    install_tools
    mkdir -p "$sources" "$out/site"
    flock "$sources" scripts/fetch_sources.sh "$sources" libpng zlib imgui stb tinygltf json meshoptimizer
    compile "$out/wasm" "$@"
}

run_tests() {
    local files=("$@")
    if ((${#files[@]} == 0)); then
        mapfile -t files < <(find web -name node_modules -prune -o -name '*.test.js' -print | sort)
    fi
    node --test --test-concurrency=1 --test-reporter=spec "${files[@]}"
}

case ${1:-} in
build)
    build "${@:2}"
    ;;
serve)
    exec node web/support/serve.js "$out/site" "${@:2}"
    ;;
test)
    run_tests "${@:2}"
    ;;
*)
    echo "web.sh: '${1:-}' is not build, serve or test" >&2
    exit 2
    ;;
esac
