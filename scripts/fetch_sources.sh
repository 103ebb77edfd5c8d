#!/usr/bin/env bash
# Unpacks Debian's sources of the core's dependencies into FOLDER/zstd, FOLDER/xxhash and FOLDER/cjson, for builds
# that have no packages to link. It needs no root, and leaves the system's package lists alone.
# Usage: fetch_sources.sh FOLDER
set -euo pipefail

mkdir -p "$1"
cd "$1"
if [[ -d zstd && -d xxhash && -d cjson ]]; then
    exit 0
fi
if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. Unpack the sources of zstd, xxHash and cJSON as $PWD/{zstd,xxhash,cjson}." >&2
    exit 1
fi

work=$(mktemp -d "$PWD/fetching.XXXXXX")
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/lists/partial" "$work/parts"

# The system's own archive, asked for sources where it is usually asked for binaries. Only the release itself is
# asked, and not its updates, so that everyone tests the same code.
# shellcheck disable=SC2016
apt-get indextargets --format '$(ORIGIN) deb-src $(REPO_URI) $(RELEASE) main' 'Identifier: Packages' 'Component: main' |
    sed -nE 's/^(Debian|Ubuntu) (deb-src \S+ [a-z]+ main)$/\2/p' | sort -u >"$work/sources.list"
if [[ ! -s $work/sources.list ]]; then
    echo "apt knows of no Debian or Ubuntu archive. Run apt-get update, and try again." >&2
    exit 1
fi
apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o "Dir::Etc::SourceParts=$work/parts"
    -o "Dir::State::Lists=$work/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=
    -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update
(cd "$work" && "${apt[@]}" source libzstd xxhash cjson >/dev/null)

for package in libzstd xxhash cjson; do
    if [[ ! -d ${package#lib} ]]; then
        mv "$work/$package"-*/ "${package#lib}"
    fi
done
