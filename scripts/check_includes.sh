#!/usr/bin/env bash
# Each folder of src/ may use only those before it in this list. Apps, examples and the libraries outside the core
# reach the core through its public headers alone; those libraries may also use src/base.
set -euo pipefail
cd "$(dirname "$0")/.."

core=(base art generate store world layers mesh query collision heightfield voxel kinds scatter view delta save tools)
outer=(formats render physics)
status=0

# forbid FOLDER OTHER...
forbid() {
    local folder=$1 other
    shift
    for other in "$@"; do
        if [[ -d $folder ]] && grep -rnE "#include *[\"<]([^\">]*/src/|(\.\./)*)$other/" "$folder"; then
            echo "$folder may not use src/$other" >&2
            status=1
        fi
    done
}

for i in "${!core[@]}"; do
    forbid "src/${core[i]}" "${core[@]:i+1}" "${outer[@]}"
done
for i in "${!outer[@]}"; do
    forbid "src/${outer[i]}" "${core[@]:1}" "${outer[@]:i+1}"
done
forbid apps "${core[@]}" "${outer[@]}"
forbid examples "${core[@]}" "${outer[@]}"

# A released version, such as src/generate/v1, is reached only through its table of versions.
for folder in src/*/v[0-9]*/; do
    if grep -rnE "#include *\"${folder#src/}" src | grep -v "^$folder"; then
        echo "only $folder may include its own headers" >&2
        status=1
    fi
done

for folder in src/*/; do
    if [[ " ${core[*]} ${outer[*]} " != *" $(basename "$folder") "* ]]; then
        echo "$folder has no place in the order of folders in $0" >&2
        status=1
    fi
done

most_files=25
while read -r count folder; do
    if ((count > most_files)); then
        echo "$folder has $count source files; past $most_files, a folder gets subfolders" >&2
        status=1
    fi
done < <(find src -type f -printf '%h\n' | sort | uniq -c)
exit $status
