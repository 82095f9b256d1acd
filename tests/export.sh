#!/usr/bin/env bash
# Exports, read back by Holm with the options it prints, and by GDAL.
# shellcheck source=tests/support.sh
source "$(dirname "$0")/support.sh"

# Exports source.holm in every format, and imports each again as the tool says to.
round_trip() {
    local ending options
    for ending in "$@"; do
        read -ra options < <(holm export source.holm "map.$ending" | sed -n 's/.*import with: //p')
        import "map.$ending" "${options[@]}" >/dev/null
        [[ $(hash_of out.holm) == "$(hash_of source.holm)" ]] || fail "$ending did not read back exactly"
    done
}

# A heightmap has no layers or recipe, so the source is the island's heights alone.
holm generate island.holm --size 300 >/dev/null
read -ra options < <(holm export island.holm island.r16 | sed -n 's/.*import with: //p')
holm import island.r16 source.holm "${options[@]}" >/dev/null
round_trip png r16 raw r32 exr tif
grid floats.asc 3 2 1680.77 1725.43 1700.1 1690 1699.99 1711
holm import floats.asc source.holm --origin 1e7,-0.1 --spacing 0.1,68.49917 --diagonal alternating >/dev/null
round_trip PNG r16 r32 exr tiff
grid whole.asc 3 2 100 200 300 400 500 2868
holm import whole.asc source.holm --height-scale 0.3048 >/dev/null
round_trip png r32 tif

printf '\0\0\1\0\xff\0\0\1\xff\xff\7\0' >five.r16
holm import five.r16 source.holm --size 3x2 --byte-order little --spacing 2,3 --height-range -256,255.9921875 >/dev/null
says "Unreal: Scale X 200, Y 300, Z 100; Location Z 0" holm export source.holm map.r16
says "Unity:  Terrain Width 4, Length 3, Height 511.9921875; Position Y -256" holm export source.holm map.png
cmp five.r16 map.r16
gdal_translate -q -of ENVI map.png from_png.bin
cmp five.r16 from_png.bin

grid_header='NODATA_value -9999\n' grid void.asc 4 3 -9999 -9999 2 3 4 5 6 7 8 9 10 11
holm import void.asc source.holm --origin 100,200 >/dev/null
says "2 cells of holes are written as ground: this format has no voids" holm export source.holm map.png
round_trip r32 exr tif
heights_are '[null, null, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]' 0
[[ $(gdallocationinfo -valonly -geoloc map.tif 130 -210) == 7 ]] || fail "GDAL reads another height"
[[ $(gdallocationinfo -valonly map.tif 0 0) == nan ]] || fail "GDAL reads no void"

# A pixel is a block, and a void is its hole.
holm import void.asc source.holm --style blocks --origin 100,200 >/dev/null
says "2 cells of holes are written as ground: this format has no voids" holm export source.holm map.png
round_trip r32 exr tiff
info_is '.columns == 4 and .rows == 3'
[[ $(gdallocationinfo -valonly -geoloc map.tiff 139 -219) == 7 ]] || fail "GDAL reads another block"
holm import whole.asc source.holm --style blocks >/dev/null
round_trip png r16 r32 exr tiff
says "2x1 samples" holm export source.holm map.png --area 15,12,30,20

# An edited export is read for what it holds, not with the scale that it still carries.
gdal_translate -q -scale 0 1000 2 3 map.tif edited.tif
says "4x3" import edited.tif
heights_are '[null, null, 2.002, 2.003, 2.004, 2.005, 2.006, 2.007, 2.008, 2.009, 2.01, 2.011]' 1e-6

# A cell map gives its quarter-cell samples, and they read back as the same ground and holes.
holm import "$source_folder/examples/showcase.cells" cells.holm --spacing 3 --origin 100,-50 >/dev/null
echo '[{"op": "hole", "at": [137.5, -6.5], "radius": 1}]' >hole.json
holm edit cells.holm hole.json -o source.holm >/dev/null
says "1 cells of holes are written as ground" holm export source.holm map.png
jq -nr 'range(131; 160; 1.37) as $x | range(-19; 1; 0.91) | "\($x) \(.)"' >places.txt
for ending in png r16 r32 exr tif; do
    read -ra options < <(holm export source.holm "cells.$ending" --area 130,-20,160,1 | sed -n 's/.*import with: //p')
    says "41x29 samples" import "cells.$ending" "${options[@]}"
    [[ $ending == png || $ending == r16 ]] && original=cells.holm || original=source.holm
    paste <(holm query "$original" height <places.txt) <(holm query out.holm height <places.txt) |
        holds 'map(.y) | [_nwise(2)] | length > 400 and all(.[0] == .[1] or (.[0] - .[1] | fabs) < 1e-9)'
done

refuses 2 "one of .png" holm export source.holm map.jpg
refuses 1 "cannot create" holm export source.holm missing/map.png

# A full disk leaves the old file as it was.
holm generate source.holm --size 300 >/dev/null
with_little_room() (
    trap '' XFSZ
    ulimit -f 20
    "$@"
)
for ending in png r16 r32 exr tif; do
    echo old >"map.$ending"
    refuses 1 "cannot write" with_little_room holm export source.holm "map.$ending"
    [[ $(<"map.$ending") == old && -z $(find . -name '.holm-*') ]] || fail "$ending was not left alone"
done

# So does being stopped.
holm generate source.holm --size 3000 >/dev/null
"$build/holm" export source.holm map.png &
while [[ -z $(find . -name '.holm-*') ]] && kill -0 $!; do sleep 0.01; done
kill -TERM $!
! wait $! 2>/dev/null || fail "the export was not stopped"
[[ $(<map.png) == old && -z $(find . -name '.holm-*') ]] || fail "a stopped export left something"
