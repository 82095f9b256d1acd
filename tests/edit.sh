#!/usr/bin/env bash
# holm edit, and its scripts.
# shellcheck source=tests/support.sh
source "$(dirname "$0")/support.sh"

head -c $((33 * 33 * 2)) /dev/zero >flat.r16
holm import flat.r16 flat.holm --height-range 0,65.535 --byte-order little >/dev/null
flat=$(hash_of flat.holm)

edit() {
    printf '%b' "$1" >script.json
    holm edit flat.holm script.json -o out.holm "${@:2}"
}

# heights X,Z...: of out.holm.
heights() { printf '%s\n' "$@" | holm query out.holm height; }

raise='{"op":"raise","at":[16,16],"radius":8,"amount":4}'
says "33x33" edit "[$raise]"
heights 16,16 20,16 24,16 | holds 'map(.y * 1000 | round) == [4000, 2000, 0]'
raised=$(hash_of out.holm)
edit "[$raise,$raise,{\"op\":\"undo\"},{\"op\":\"undo\"},{\"op\":\"redo\"}]" >/dev/null
[[ $(hash_of out.holm) == "$raised" ]] || fail "undo and redo"
edit "\xef\xbb\xbf[\r\n\t$raise\r\n]\r\n\r\n" --delta=hill.delta >/dev/null
[[ $(hash_of out.holm) == "$raised" ]] || fail "a script from Windows"
edit '[{"op":"delta","file":"hill.delta"}]' >/dev/null
[[ $(hash_of out.holm) == "$raised" ]] || fail "the delta"

undo='{"op":"undo"}' redo='{"op":"redo"}' idle=${raise/16,/-99,}
for entries in "$raise,$idle,$undo" "$raise,$idle,$undo,$undo,$redo" "$idle,$raise,$undo,$undo,$redo,$redo"; do
    edit "[$entries]" >/dev/null
    [[ $(hash_of out.holm) == "$raised" ]] || fail "an idle entry has its own undo: $entries"
done
refuses 1 'nothing to redo' edit "[$raise,$undo,$idle,$redo]"
refuses 1 'entry 3 (undo): entry 2 is a delta' edit "[$idle,{\"op\":\"delta\",\"file\":\"hill.delta\"},$undo]"

# stamp MEMBERS: 8 m over the square from 0,0 to 8,8.
stamp() { edit "[{\"op\":\"stamp\",\"at\":[4,4],\"radius\":4,\"shape\":\"square\",\"falloff\":\"none\",\"amount\":8,$1}]"; }
grid_header='NODATA_value -1\n' grid survey.asc 3 2 1000 1500 3000 -1 1000 1000
for type in Int16 Float32; do
    gdal_translate -q -ot $type survey.asc survey.tif
    stamp '"image":"survey.tif"' >/dev/null
    heights 0,0 4,0 8,0 0,8 | holds 'map(.y * 1000 | round) == [0, 2000, 8000, 0]'
done
printf '\0\0\0\100\377\377' >strip.r16
refuses 1 'give "size": [W,H]' stamp '"image":"strip.r16"'
refuses 1 '"size" must be two whole' stamp '"image":"strip.r16","size":[1.5,2]'
stamp '"image":"strip.r16","size":[3,1],"byte_order":"little"' >/dev/null
heights 0,0 4,0 8,0 | holds 'map(.y * 1000 | round) == [0, 2000, 8000]'

mkdir "my edits"
image "my edits/ramp.png" Byte 2 1 "0 255"
cat >"my edits/all.json" <<'END'
[{"op": "stamp", "at": [4, 4], "radius": 4, "shape": "square", "falloff": "none", "image": "ramp.png", "amount": 8},
 {"op": "set", "at": [28, 4], "radius": 3, "core": 0.5, "height": 6, "comment": "a plinth"},
 {"op": "stroke", "edits": [{"op": "press", "at": [16, 4], "seconds": 0.5}, {"op": "press", "at": [16, 4], "seconds": 0.5}]},
 {"op": "road", "points": [[0, 1, 16], [32, 5, 16]], "width": 4, "blend": 0, "layer": "dirt"},
 {"op": "paint", "at": [4.5, 28.5], "radius": 2, "layer": 1},
 {"op": "hole", "at": [28, 28], "radius": 3}, {"op": "fill", "at": [27.5, 27.5], "radius": 0.5},
 {"op": "rerange", "range": [-5, 20]},
 {"op": "river", "points": [[10, 26], [20, 26]], "width": 2, "depth": 1.5},
 {"op": "smooth", "at": [28, 4], "radius": 3, "strength": 0}]
END
says "Nothing changed in 1 of the 10 entries, first in entry 10" holm edit flat.holm "my edits/all.json" --output out.holm
heights 6,4 28,4 16,4 16,17 16,19 4.5,28.5 28.5,28.5 27.5,27.5 15,26 |
    holds 'map(.y | if . then . * 1000 | round else . end) == [6000, 6000, 2400, 3000, 0, 0, null, 0, -1500] and
        .[3].material_name == "dirt" and .[5].material_name == "sand"'
says "clamped to the terrain's range in 1 of the 2 entries, first in entry 2" edit "[$raise,${raise/:4/:400}]"

# Flat zones. The brush works under one, and shows when that is removed.
zone() { echo "{\"op\":\"zone\",\"id\":7,\"height\":3,$1}"; }
circle=$(zone '"at":[16,16],"radius":3') remove='{"op":"remove_zone","id":7}'
edit "[$circle]" >/dev/null
heights 16,16 18,16 21,16 24,16 | holds 'map(.y * 1000 | round) == [3000, 3000, 1500, 0]'
for entries in "$circle,$raise,$remove" "$raise,$circle,$undo" "$raise,$circle,$remove,$undo,$redo"; do
    edit "[$entries]" >/dev/null
    [[ $(hash_of out.holm) == "$raised" ]] || fail "a zone left a trace: $entries"
done
edit "[$(zone '"at":[16,16],"size":[2,12],"forward":[1,0],"blend":0,"allows_growth":true')]" >/dev/null
heights 22,17 23,16 16,18 | holds 'map(.y * 1000 | round) == [3000, 0, 0]'
edit "[$(zone '"at":[-0.5,10],"mask":["####","##..","##.."],"blend":0')]" >/dev/null
heights 3,10 1,13 3,12 0,9 | holds 'map(.y * 1000 | round) == [3000, 3000, 0, 0]'
refuses 1 'entry 1 (zone): it needs just one of' edit "[$(zone '"at":[1,1]')]"
refuses 1 'it needs just one of' edit "[$(zone '"at":[1,1],"radius":1,"size":[1,1]')]"
refuses 1 'no use for "forward"' edit "[$(zone '"at":[1,1],"radius":1,"forward":[1,1]')]"
refuses 1 '"blend" cannot be negative' edit "[$(zone '"at":[1,1],"radius":1,"blend":-1')]"
refuses 1 'row 2 of "mask" has 1 cells' edit "[$(zone '"at":[1,1],"mask":["##","#"]')]"
refuses 1 'row 1 of "mask" must be text' edit "[$(zone '"at":[1,1],"mask":[[1,0]]')]"
refuses 1 '"mask" must have 1 to' edit "[$(zone '"at":[1,1],"mask":[]')]"
refuses 1 'off the terrain' edit "[$(zone '"at":[1e20,1],"mask":["#"]')]"
plain=$(edit '[]' >/dev/null && hash_of out.holm)
for shape in '"to":[9,1]' '"radius":2' '"size":[2,3]' '"mask":["#."]'; do
    obstacle="{\"op\":\"obstacle\",\"id\":7,\"at\":[1,1],$shape}"
    edit "[$obstacle]" >/dev/null
    [[ $(hash_of out.holm) != "$plain" ]] || fail "no obstacle was added: $shape"
    edit "[$obstacle,{\"op\":\"remove_obstacle\",\"id\":7}]" >/dev/null
    [[ $(hash_of out.holm) == "$plain" ]] || fail "an obstacle left a trace: $shape"
done
refuses 1 'entry 2 (zone)' edit "[$circle,$circle]"
refuses 1 'entry 1 (remove_zone): there is no zone 7' edit "[$remove]"
refuses 1 'a stroke holds only' edit "[{\"op\":\"stroke\",\"edits\":[$circle]}]"

refuses 1 'entry 2 (raise): it needs "amount"' edit "[$raise,{\"op\":\"raise\",\"at\":[1,1],\"radius\":2}]"
refuses 1 'entry 1 (raise): it has no use for "faloff"' edit "[${raise/\}/,\"faloff\":\"none\"\}}]"
refuses 1 'entry 1: "op" must be one of' edit '[{"op":"dig"}]'
refuses 1 '"radius" must be a number' edit "[${raise/8/\"8\"}]"
refuses 1 '"radius" must be more than 0' edit "[${raise/8/0}]"
refuses 1 '"at" must be a list of 2' edit "[${raise/16,/16,0,}]"
refuses 1 'entry 1 (stroke): edit 2 (undo): a stroke holds only' edit "[{\"op\":\"stroke\",\"edits\":[$raise,{\"op\":\"undo\"}]}]"
refuses 1 'one of: grass sand' edit '[{"op":"paint","at":[1,1],"radius":2,"layer":"moon"}]'
refuses 1 'entry 1 (undo): there is nothing to undo' edit '[{"op":"undo"}]'
refuses 1 'entry 1 (stamp): gone.png: cannot open' edit '[{"op":"stamp","at":[1,1],"radius":2,"amount":1,"image":"gone.png"}]'
refuses 1 'script.json: line 2, column' edit "[$raise,\n]"
refuses 1 'a list of entries' edit "$raise"
refuses 1 'cannot' edit "[$raise]" --delta missing/hill.delta
refuses 2 'neither a terrain' edit "[$raise]" --delta flat.holm

# With no -o it works in place, and a failure leaves the file.
echo "[$raise, 5]" >script.json
refuses 1 'entry 2: it must be an object' holm edit flat.holm script.json
[[ $(hash_of flat.holm) == "$flat" ]] || fail "a failed script changed the file"
echo "[$raise]" | holm edit flat.holm /dev/stdin >/dev/null
[[ $(hash_of flat.holm) == "$raised" ]] || fail "in place"

grid_header='NODATA_value -1\n' grid steps.asc 3 2 1 2 3 4 -1 6
says "3x2 blocks" holm import steps.asc flat.holm --style blocks
edit '[{"op":"raise","at":[5,15],"radius":6,"amount":1}]' >/dev/null
info_is '.style == "blocks" and .columns == 3 and .rows == 2 and .has_holes'
heights 1,1 19,9 29,19 15,15 9,11 | holds 'map(.y) == [1, 2, 6, null, 5]'
