#!/usr/bin/env bash
# Presses Tab in real shells, with the installed scripts. Usage: completion.sh BUILD_FOLDER
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
require zsh fish

quietly cmake --install "$build" --prefix "$work/prefix"
share=$work/prefix/share
export PATH=$work/prefix/bin:$PATH HOME=$work XDG_CONFIG_HOME=$work XDG_DATA_HOME=$work/prefix
mkdir -p files/island.loam "$XDG_DATA_HOME/fish/generated_completions"
touch files/edits.json
cd files

# What is typed before the Tab, and the last word after it.
cases=(
    "loam gen|generate"
    "loam --vers|--version"
    "loam help imp|import"
    "loam generate new.loam --ero|--erosion"
    "loam generate new.loam --no-ri|--no-rivers"
    "loam generate new.loam --shape moun|mountains"
    "loam generate new.loam --shape=dun|--shape=dunes"
    "loam generate new.loam --kind voxel --shape cav|caves"
    "loam info isl|island.loam"
    "loam query --threads 2 island.loam nor|normal"
    "loam apply island.loam smo|smooth"
    "loam apply island.loam road --ban|--banks"
    "loam apply island.loam --script ed|edits.json"
    "loam apply island.loam --script=ed|--script=edits.json"
    "loam set island.loam name=isle look.snow_h|look.snow_height="
    "loam set island.loam display.detail=ov|display.detail=overview"
    "loam render island.loam a.png --view wire|wireframe"
)
printf '%s\n' "${cases[@]%|*}" >../typed
printf '%s\n' "${cases[@]#*|}" >../expected

compare() {
    awk '{ sub("/$", ""); print $NF }' | diff ../expected - || fail "completion in $1"
}

zsh -f "$here/press_tab.zsh" "bash --norc -i" "source '$share/bash-completion/completions/loam'" <../typed | compare bash
zsh -f "$here/press_tab.zsh" "zsh -f -i" "fpath+=('$share/zsh/site-functions'); autoload compinit; compinit -uD" \
    <../typed | compare zsh
# shellcheck disable=SC2016
fish --no-config -c 'source $argv; while read line; complete --do-complete $line | head -n 1 | cut -f 1; end' \
    "$share/fish/vendor_completions.d/loam.fish" <../typed | compare fish
[[ $(ls) == $'edits.json\nisland.loam' ]] || fail "completing ran a command"
echo "${#cases[@]} lines complete in bash, zsh and fish."
