#!/usr/bin/env bash
# The tool on terrain that does not fit in memory, and on endless terrain. A small memory limit
# stands in for a large terrain, and must change no byte of any result.
# shellcheck source=tests/support.sh
source "$(dirname "$0")/support.sh"

limit=(--memory-limit 12 --threads 2)

# same OUT COMMAND...: it writes the same OUT within the limit.
same() {
    holm "${@:2}" >/dev/null
    mv "$1" "whole-$1"
    holm "${@:2}" "${limit[@]}" >/dev/null
    cmp "$1" "whole-$1" || fail "${*:2} differs within the limit"
}

# requests COUNT NUMBERS LOW HIGH: heights, or lines of all lengths, some on the borders of patches.
requests() {
    awk -v count="$1" -v numbers="$2" -v low="$3" -v high="$4" '
        function place(at) { at = low + rand() * (high - low); return rand() < 0.2 ? int(at / 256) * 256 : at }
        BEGIN {
            for (srand(1); count--; ) {
                x = place(); z = place(); share = rand() ^ 3
                if (numbers == 2) printf "%.3f %.3f\n", x, z
                else printf "%.3f %.3f %.3f %.3f %.3f %.3f\n", x, rand() * 300 - 40, z,
                    x + (place() - x) * share, rand() * 200 - 40, z + (place() - z) * share
            }
        }'
}

same island.holm generate island.holm --size 2049 --seed 3
holm info island.holm --json | holds '.[0] | .memory > 12 * 1048576 and .endless == false'
same blocks.holm generate blocks.holm --size 1800 --style blocks
says "$(hash_of island.holm)" holm verify island.holm "${limit[@]}"
cp island.holm damaged.holm
printf 'changed' | dd of=damaged.holm bs=1 seek=$(($(stat -c %s island.holm) - 20)) conv=notrunc status=none
refuses 1 "checksum is wrong" holm verify damaged.holm "${limit[@]}"

# A query reads only what it needs, and never answers without it.
says '"y":' holm query damaged.holm height <<<'1000 1000'
refuses 1 "damaged.holm: the patch at column 1792, row 1792 is damaged" holm query damaged.holm height <<<$'9 9\n2000 2000\n9 9'
holds 'length == 1' <stdout.txt
says '"clear":true' holm query damaged.holm sight <<<'2000 900 2000 0 900 0'

# The first requests load every patch, so that the rest are put to the whole terrain.
for x in {100..2000..256}; do for z in {100..2000..256}; do echo "$x 999 $z $x -999 $z"; done; done >everywhere.txt
requests 200 6 -100 2100 >lines.txt
echo '-1e18 20 1000 1e18 20 1000' >>lines.txt
for file in island.holm blocks.holm; do
    for query in ray sight 'sweep --radius=3'; do
        read -ra words <<<"$query"
        cat everywhere.txt lines.txt | holm query "$file" "${words[@]}" | tail -n +65 >expected.txt
        holm query "$file" "${words[@]}" "${limit[@]}" <lines.txt | cmp - expected.txt || fail "$query on $file"
    done
    requests 500 2 -100 2100 >points.txt
    holm query "$file" height <points.txt >expected.txt
    holm query "$file" height "${limit[@]}" <points.txt | cmp - expected.txt
done
refuses 1 "--memory-limit" holm query island.holm sweep --radius 900 "${limit[@]}" <<<'1000 0 1000 1001 0 1000'

cat >script.json <<'END'
[{"op": "road", "points": [[100, 100], [1000, 600], [1900, 700]], "width": 8},
 {"op": "hole", "at": [1024, 1024], "radius": 40},
 {"op": "zone", "id": 1, "at": [1536, 512], "radius": 30, "height": 25},
 {"op": "raise", "at": [256, 1792], "radius": 90, "amount": 9}, {"op": "undo"}]
END
same edited.holm edit island.holm script.json -o edited.holm --delta edits.delta
echo '[{"op": "delta", "file": "edits.delta"}]' >delta.json
same out.holm edit island.holm delta.json -o out.holm
cmp out.holm edited.holm

same out.r32 export edited.holm out.r32
same out.r16 export blocks.holm out.r16 --area 3,255,1790,1281
same out.stl export edited.holm out.stl --max-error 2
same out.holm import out.r32 out.holm --height-range -100,400 --paint
info_is .has_holes
holm export island.holm mask.png --area 900,900,1100,1100 >/dev/null
same out.holm import out.r32 out.holm --height-range -100,400 --fill-voids --weights mask.png

refuses 1 "cannot make a temporary file" holm generate missing/out.holm --size 2049 "${limit[@]}"
[[ -z $(find . -name '.holm-*') ]] || fail "a temporary file was left"

# Endless terrain, 10,000 km out.
holm generate endless.holm --endless --seed 3 >/dev/null
cat >script.json <<'END'
[{"op": "zone", "id": 1, "at": [-10000000, 256], "size": [20, 40], "height": 25},
 {"op": "hole", "at": [-10000100, 300], "radius": 3}]
END
says "endless" holm edit endless.holm script.json -o edited.holm
says "$(hash_of edited.holm)" holm verify edited.holm
printf '%s\n' -10000000,256 -10000100,300 5e8,-5e8 | holm query edited.holm height |
    holds '(.[0].y | near(25; 0.05)) and .[1].y == null and .[2].y'
holm query edited.holm sweep --radius 2 <<<'-10000000 127 256 -10000000 -73 256' | holds '.[0].fraction | near(0.5; 1e-3)'
holm query edited.holm ray <<<'-10006000 700 256 -9994000 -650 256' | holds '.[0].hit'
# Many requests in one place get it loaded, which changes no answer.
requests 9000 2 -200 200 >points.txt
tail -n 99 points.txt | holm query edited.holm height >expected.txt
holm query edited.holm height <points.txt | tail -n 99 | cmp - expected.txt
refuses 1 "65536 cells at most" holm query edited.holm sight <<<'0 900 0 1e6 900 0'
refuses 2 "needs --area" holm export edited.holm out.png
refuses 2 "needs --area" holm export edited.holm out.png --area 0,0,70000,1
area=-10000130,200,-9999800,530
says "331x331" holm export edited.holm out.tif --area "$area"
import out.tif --origin -10000130,200 >/dev/null
printf '%s\n' -10000000,256 -10000130,200 -9999800,530 -9999999,512 >points.txt
cat <(holm query edited.holm height <points.txt) <(holm query out.holm height <points.txt) |
    holds 'map(.y * 100 | round) | .[:4] == .[4:]'
says "$((330 * 330 * 2 - 32 * 2)) triangles" holm export edited.holm out.glb --area "$area"
says "normals" holm export edited.holm out.dds --area "$area"
