#!/usr/bin/env bash
# Holds the layout of every public struct, as on x86-64 Linux, against layouts.txt.
# Usage: layouts.sh BUILD_FOLDER [--write], where --write stores the layouts first, as `./run exports` does.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
require clang
export LC_ALL=C

# Clang indents a struct's own members by three spaces, and those of nested structs by more.
printf '#include "%s"\n' "$checkout"/include/loam/*.h >all.c
clang --target=x86_64-linux-gnu -ffreestanding -fsyntax-only -Xclang -fdump-record-layouts-complete all.c |
    awk -F '|' '
        $2 ~ /^ (struct|union) / { count = split($2, words, " "); name = words[count]; members = "" }
        $2 ~ /^   [^ ]/ { count = split($2, words, " "); members = members " " words[count] "@" ($1 + 0) }
        $2 ~ /sizeof=/ && name ~ /^loam_/ { split($2, words, /[=,]/); print name, words[2] ":" members }' |
    sort >layouts.txt
if [[ ${2:-} == --write ]]; then
    cp layouts.txt "$here"
fi
diff -u "$here/layouts.txt" layouts.txt ||
    fail "a public struct has another layout. If it only grew as docs/architecture.md allows, './run exports' stores it."
echo "$(wc -l <layouts.txt) public structs keep their layouts."
