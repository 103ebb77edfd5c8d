#!/usr/bin/env bash
# Holds what the shared libraries export against the lists in exports/, and against the headers as a compiler reads
# them. Usage: exports.sh BUILD_FOLDER [--write], where --write stores the lists first, as `./run exports` does.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
require gcc nm
export LC_ALL=C

for library in libloam libloam_formats libloam_render libloam_bullet; do
    nm --dynamic --defined-only --format=just-symbols "$build/$library.so" | sort >"$library.txt"
    if [[ ${2:-} == --write ]]; then
        cp "$library.txt" "$here/exports"
    fi
    diff -u "$here/exports/$library.txt" "$library.txt" ||
        fail "$library exports other names than it did. If names were only added, './run exports' stores them."

    # A static link brings in every global name, bar the weak ones of C++'s templates.
    nm --extern-only --defined-only "$build/$library.a" >archived
    if awk 'NF == 3 && $2 !~ /[WVu]/ { print $3 }' archived | grep -vE '^(loam|lm)_'; then
        fail "those names of $library.a could clash with a game's"
    fi
done

printf '#include "%s"\n' "$checkout"/include/loam/*.h >all.c
gcc -fsyntax-only -aux-info prototypes all.c
awk '/include\/loam\/[^\/]+:NC \*\/ extern / && match($0, /[A-Za-z0-9_]+ \([^*]/) { print substr($0, RSTART, RLENGTH - 3) }' \
    prototypes | sort >declared
sort libloam*.txt | diff -u --label declared --label exported declared - || fail "the headers and the libraries differ"
if grep -v '^loam_' declared; then
    fail "those public names lack the prefix"
fi
echo "The libraries export the $(wc -l <declared) functions of the headers."
