#!/usr/bin/env bash
# Draws the fixed views into a folder. Usage: gallery.sh BUILD_FOLDER OUTPUT_FOLDER [VIEW...]
#
# RESOLUTION sets their size, and SURVEY the elevation file for the last. The view "bench" times the valley instead.
set -euo pipefail

build=$1
folder=$2
shift 2
views=("$@")
if ((${#views[@]} == 0)); then
    views=(valley range island dunes road lake survey)
fi
mkdir -p "$folder"

loam() {
    "$build/loam" "$@" --quiet
}

# generate NAME FLAG...
generate() {
    world=$folder/$1.loam
    loam generate "$world" --force "${@:2}" >/dev/null
}

adjust() {
    loam set "$world" "$@" >/dev/null
}

# above X Z METRES prints that point over the ground.
above() {
    echo "$1 $2" | loam query "$world" height | LC_ALL=C awk -v x="$1" -v z="$2" -v up="$3" '{ print x "," $1 + up "," z }'
}

# draw NAME FLAG...
draw() {
    loam render "$world" "$folder/$1.png" --resolution "${RESOLUTION:-1280x720}" "${@:2}"
    echo "$folder/$1.png"
}

enter_valley() {
    generate valley --shape mountains --size 4096 --height 520 --seed 2
    adjust light.sun_azimuth=215 light.sun_height=39
    eye=$(above 20 930 1.7)
    look=130,120,0
}

valley() {
    enter_valley
    draw valley --eye "$eye" --look "$look"
}

bench() {
    enter_valley
    local numbers
    IFS=, read -ra numbers <<<"$eye,$look"
    "$build/loam-render-bench" "$world" "${numbers[@]}"
}

range() {
    generate range --shape mountains --endless --cell 4 --height 1500 --feature-size 4500 --seed 4
    adjust look.snow_height=620 light.sun_azimuth=100 light.sun_height=19 light.haze=0.7 display.detail=overview
    draw range --eye 300,1900,900 --look 1300,900,-4000
}

island() {
    generate island
    adjust light.sun_azimuth=235 light.sun_height=27 display.detail=overview
    draw island --eye 250,22,1150 --look 0,70,0 --fov 36
}

dunes() {
    generate dunes --shape dunes --endless --height 110
    adjust look.sand_height=1000 water.sea=none look.rock_slope=1 materials.sand.tint=1.25,0.98,0.72 \
        light.sun_azimuth=60 light.sun_height=11 light.haze=0.6 light.clouds=0.15 display.detail=overview
    draw dunes --eye "$(above 0 0 120)" --look -250,20,-900
}

road() {
    generate road --shape hills --seed 3
    loam apply "$world" road --width 6 --banks 10 --layer gravel \
        --points '-330,560 -400,470 -380,370 -470,280 -500,170 -600,90 -640,-40 -760,-120' >/dev/null
    adjust light.sun_azimuth=80 light.sun_height=24 display.detail=overview
    draw road --eye "$(above -320 570 48)" --look "$(above -520 180 20)"
}

lake() {
    generate lake --shape mountains --size 4096 --height 520 --seed 2
    adjust light.sun_azimuth=215 light.sun_height=34 display.detail=overview
    draw lake --eye "$(above -425 -585 38)" --look -850,20,-900
}

survey() {
    local file=${SURVEY:-../shared/data/heightmaps/big_tujunga.tif}
    if [[ ! -e $file ]]; then
        echo "The survey is left out: set SURVEY to an elevation file." >&2
        return
    fi
    world=$folder/survey.loam
    loam import "$file" "$world" --force >/dev/null
    adjust light.sun_height=22 look.dry_grass=0.45 look.snow_height=2050
    draw survey
}

for view in "${views[@]}"; do
    case $view in
    valley | range | island | dunes | road | lake | survey | bench) "$view" ;;
    *)
        echo "gallery: '$view' is no view; they are valley, range, island, dunes, road, lake and survey" >&2
        exit 2
        ;;
    esac
done
