#!/usr/bin/env bash
# The installed man page says all that the programs' help does. Usage: manual.sh BUILD_FOLDER
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
require groff

quietly cmake --install "$build" --prefix "$work"
groff -man -ww -Tascii -P-cbou -rLL=2000n share/man/man1/loam.1 >page 2>warnings
[[ ! -s warnings ]] || fail "$(cat warnings)"
page=$(tr -s ' \n' ' ' <page)

# Only the spacing may differ.
holds() {
    local line
    while read -r line; do
        [[ $page == *"${line#Usage: }"* ]] || fail "the man page lacks '$line'"
    done < <(grep -v '^For every command' | tr -s ' ')
}

mapfile -t commands < <(bin/loam --help | awk '/^  [a-z]+  / { print $1 }')
((${#commands[@]} >= 11)) || fail "loam --help lists only: ${commands[*]}"
for command in "${commands[@]}"; do
    bin/loam "$command" --help | holds
done
bin/loam generate --kind voxel --help | holds
bin/loam tools | sed -E 's/^([a-z]+):/\1/' | holds
bin/loam --version | holds
echo "The man page holds the help of ${#commands[@]} commands."
