#!/usr/bin/env bash
# Unpacks Debian's sources of dependencies into FOLDER/NAME, for builds that have no packages to link: always those of
# the core, and any others that are named. It needs no root, and leaves the system's package lists alone.
# Usage: fetch_sources.sh FOLDER [NAME...]
set -euo pipefail

declare -A packages=([zstd]=libzstd [libpng]=libpng1.6 [stb]=libstb [json]=nlohmann-json3)

mkdir -p "$1"
cd "$1"
missing=()
for name in zstd xxhash cjson "${@:2}"; do
    [[ -d $name ]] || missing+=("$name")
done
if ((${#missing[@]} == 0)); then
    exit 0
fi
if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. Unpack the sources of these in $PWD, under these names: ${missing[*]}" >&2
    exit 1
fi

work=$(mktemp -d "$PWD/fetching.XXXXXX")
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/lists/partial" "$work/parts"

# Point apt at the source packages of the system's own archive. Use only the release itself, and not its updates,
# so that everyone tests the same code.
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

for name in "${missing[@]}"; do
    package=${packages[$name]:-$name}
    (cd "$work" && "${apt[@]}" source "$package" >/dev/null)
    mv "$work/$package"-*/ "$name"
done
