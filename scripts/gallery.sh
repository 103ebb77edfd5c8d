#!/usr/bin/env bash
# Draws the fixed views into a folder. Usage: gallery.sh BUILD_FOLDER OUTPUT_FOLDER [VIEW...]
#
# RESOLUTION sets the pictures' size, and SURVEY names the elevation file for the view "survey".
# The view "bench" times frames instead.
set -euo pipefail

build=$1
folder=$2
shift 2
views=("$@")
if ((${#views[@]} == 0)); then
    views=(valley range island dunes road lake cave arch survey)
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

# above X Z METRES: prints the point that is METRES above the ground at X, Z.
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
    adjust light.sun_azimuth=235 light.sun_height=31
    eye=$(above 20 930 1.7)
    look=130,120,0
}

valley() {
    enter_valley
    draw valley --eye "$eye" --look "$look" --time 300
}

range() {
    generate range --shape mountains --endless --cell 4 --height 1500 --feature-size 4500 --seed 4
    adjust look.snow_height=660 light.sun_azimuth=158 light.sun_height=18 display.detail=overview
    draw range --eye 3200,900,-1500 --look -300,720,-900 --fov 42
}

island() {
    generate island
    adjust light.sun_azimuth=215 light.sun_height=27 display.detail=overview
    draw island --eye 345,16,960 --look -10,55,0 --fov 45
}

dunes() {
    generate dunes --shape dunes --endless --height 150
    adjust light.sun_azimuth=322 light.sun_height=4.5 light.exposure=0.85 display.detail=overview
    draw dunes --eye "$(above -378 272 5)" --look -500,70,-200
}

# A cart track: gravel on a bed of dirt, with grass down its middle.
road() {
    generate road --shape hills --seed 3 --size 3072 --cell 0.75 --height 150
    local width banks layer
    while read -r width banks layer; do
        loam apply "$world" road --width "$width" --banks "$banks" --layer "$layer" \
            --points '1300,180 1224,184 1150,140 1064,124 944,164 824,64 744,-56 644,4 544,-56 480,-150' >/dev/null
    done <<<$'5 9 dirt\n3.8 0.5 gravel\n0.5 0.4 dry-grass'
    adjust light.sun_azimuth=200 light.sun_height=31 display.detail=overview scatter.conifers.cover=0.08
    draw road --eye "$(above 644 4 4)" --look 900,15,-130
}

enter_lake() {
    generate lake --shape mountains --size 4096 --height 520 --seed 2
    adjust light.sun_azimuth=208 light.sun_height=30 display.detail=overview
    eye=$(above -452 -608 19)
    look=-850,10,-940
}

lake() {
    enter_lake
    draw lake --eye "$eye" --look "$look" --time 400
}

# A winding tunnel through a ridge.
cave() {
    generate cave --shape hills --size 512 --height 70 --seed 3
    LC_ALL=C awk 'BEGIN {
        for (z = -16; z < 60; z++) {
            printf "%s{\"tool\": \"excavate\", \"brush\": [%f, %f, %d, %f]}", (z == -16 ? "[" : ","),
                -50 + 3 * sin(z / 14) + 1.2 * sin(z * 2.3), 32.5 + 0.7 * sin(z * 1.3), z, 3.8 + 0.6 * sin(z / 3.1)
        }
        print "]"
    }' | loam apply "$world" --script - >/dev/null
    adjust scatter.conifers.cover=0.15 scatter.broadleaves.cover=0.1 light.sun_azimuth=215 light.sun_height=24
    draw cave --eye -49,32.5,69 --look -51,33.5,50 --fov 60
}

arch() {
    generate arch --kind voxel --shape arches --size 512x128x512 --cell 0.5
    adjust water.sea=horizon look.sea_level=-60 look.sand_height=48 look.dry_grass=1 display.detail=overview \
        materials.rock.tint=1.5,0.95,0.62 materials.sand.tint=1.1,0.8,0.58 light.sun_azimuth=240 light.sun_height=16
    draw arch --eye -38,-13,68 --look 0,-1,0
}

survey() {
    local file=${SURVEY:-${LOAM_TEST_DATA:-}/heightmaps/big_tujunga.tif}
    if [[ ! -e $file ]]; then
        echo "The survey is left out: set SURVEY to an elevation file." >&2
        return
    fi
    world=$folder/survey.loam
    loam import "$file" "$world" --force >/dev/null
    adjust light.sun_azimuth=200 light.sun_height=20 look.dry_grass=0.6 scatter.mode=on display.detail=overview
    draw survey --eye "$(above -5000 3000 480)" --look 5000,500,-3000
}

# measure TITLE passes|frame|flight EYE LOOK
measure() {
    local numbers
    IFS=, read -ra numbers <<<"$3,$4"
    echo "== $1"
    "$build/loam-render-bench" "$2" "$world" "${numbers[@]}"
}

bench() {
    enter_valley
    measure "The valley" passes "$eye" "$look"
    measure "Inside its forest" frame "$(above 40 780 1.7)" "$look"
    measure "Over the valley" flight 20,300,1200 130,100,0
    enter_lake
    measure "The lake" frame "$eye" "$look"
    generate hills --shape hills --endless
    measure "Over endless hills" flight 0,200,0 0,50,-1000
}

for view in "${views[@]}"; do
    case $view in
    valley | range | island | dunes | road | lake | cave | arch | survey | bench) "$view" ;;
    *)
        echo "gallery: '$view' is no view; they are valley, range, island, dunes, road, lake, cave, arch and survey" >&2
        exit 2
        ;;
    esac
done
