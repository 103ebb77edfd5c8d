#!/usr/bin/env bash
# fuzz.sh BUILD [NAME] [SECONDS]: runs one target of tests/fuzz under libFuzzer, or each in turn.
# The corpus is kept in BUILD/corpus for the next run, and any input that fails is saved in BUILD/found.
set -euo pipefail

build=$1
shift
names=$(env -u LOAM_FUZZ "$build/loam-fuzz")
if [[ ! ${1:-0} =~ ^[0-9]+$ ]]; then
    if ! grep -qxF -- "$1" <<<"$names"; then
        echo "run: there is no fuzz target '$1'; there are ${names//$'\n'/, }" >&2
        exit 2
    fi
    names=$1
    shift
fi
seconds=${1:-60}
if [[ ! $seconds =~ ^[1-9][0-9]*$ || $# -gt 1 ]]; then
    echo "run: fuzz takes a target's name, and then a whole number of seconds" >&2
    exit 2
fi

for name in $names; do
    corpus=$build/corpus/$name log=$build/$name.log
    mkdir -p "$corpus" "$build/found"
    if ! LOAM_FUZZ=$name LOAM_FUZZ_SEEDS=$corpus UBSAN_OPTIONS=print_stacktrace=1 "$build/loam-fuzz" "$corpus" \
        -max_total_time="$seconds" -timeout=40 -malloc_limit_mb=600 -artifact_prefix="$build/found/$name-" 2>"$log"; then
        grep -v '^#[0-9]' "$log" | tail -n 60 >&2
        echo "To repeat it: LOAM_FUZZ=$name $build/loam-fuzz FILE" >&2
        exit 1
    fi
    awk -v name="$name" '$2 == "DONE" { print name ": " substr($1, 2) " runs, " $4 " edges covered" }' "$log"
done
