#!/usr/bin/env bash
# Cell maps through the tool: text, legends and Tiled.
# shellcheck source=tests/support.sh
source "$(dirname "$0")/support.sh"

# kinds_are JSON: of out.holm, row by row.
kinds_are() {
    holm info out.holm --json | jq -r '. as $t | range(.rows) as $row | range(.columns) |
        "\($t.origin[0] + (. + 0.5) * $t.spacing[0]) \($t.origin[1] + ($row + 0.5) * $t.spacing[0])"' |
        holm query out.holm height | holds "map(.material_name) == $1"
}

says "32x20 cells" import "$source_folder/examples/showcase.cells"
printf '.~\r\n#s\r\n' >"My Map.CELLS"
import "My Map.CELLS" --spacing 2 >/dev/null
info_is '.style == "cells" and .columns == 2 and .rows == 2 and .spacing == [2, 2] and .height_min == -0.5'
kinds_are '["grass", "water", "wall", "sand"]'
plain=$(hash_of out.holm)
import "My Map.CELLS" --width 4 >/dev/null
[[ $(hash_of out.holm) == "$plain" ]] || fail "--width"
echo '[{"op":"cell","at":[1,1],"kind":"lava","portal":true}, {"op":"paint","at":[3,3],"radius":1,"layer":"snow"}]' >script.json
holm edit out.holm script.json >/dev/null
kinds_are '["lava", "water", "wall", "snow"]'
echo '[{"op":"paint","at":[3,3],"radius":9,"layer":"lava","strength":0}]' >script.json
says "Nothing changed" holm edit out.holm script.json
for encoding in UTF-16 UTF-16LE UTF-16BE; do
    iconv -t $encoding "My Map.CELLS" >wide.cells
    refuses 1 'UTF-16' import wide.cells
done
refuses 2 'cannot be --style smooth' import "My Map.CELLS" --style smooth
refuses 2 'is for smooth terrain' import "My Map.CELLS" --diagonal main
printf '..\n.?\n' >bad.cells
refuses 1 'bad.cells: line 2, column 2: "?"' import bad.cells
refuses 1 'takes only' import "My Map.CELLS" --height-range 0,5

cat >legend.json <<'END'
{"kinds": [{"name": "moor", "colour": "#8D6A93", "variants": ["705070"]},
           {"name": "bog", "colour": "5f4a35", "sunken": true}, {"name": "tor", "colour": "999999", "prop": "mountain"}],
 "symbols": {".": {"kind": "moor", "variant": 1}, "≈": "bog", "?": "tor", " ": null}}
END
printf '.≈\n? \n' >moor.txt
import moor.txt --legend legend.json >/dev/null
kinds_are '["moor", "bog", "tor", null]'
holm query out.holm height --colour <<<$'0.5 0.5\n1.5 0.5' | holds '.[0].colour == "705070" and .[1].y == -0.25'
echo '{"symbols": {"?": "bog"}}' >wrong.json
refuses 1 'wrong.json: symbol "?": there is no kind "bog"' import bad.cells --legend wrong.json
echo '{"kinds": [{"name": "a", "colour": "red"}]}' >wrong.json
refuses 1 'kind 1: "colour" must be' import bad.cells --legend wrong.json

# tiled LAYER: a map with that ground, a portal above it and a hidden layer.
tiled() {
    cat >map.tmj <<END
{"type": "map", "orientation": "orthogonal", "width": 2, "height": 2, "tilewidth": 16, "tileheight": 8,
 "tilesets": [{"firstgid": 1, "source": "outside.tsx"}, {"firstgid": 50, "tiles": [{"id": 2, "type": "wall"}]}],
 "layers": [{"type": "tilelayer", "name": "ground", "width": 2, "height": 2, $1},
  {"type": "group", "layers": [{"type": "tilelayer", "width": 2, "height": 2, "data": [9, 20, 0, 0]}]},
  {"type": "objectgroup", "objects": []},
  {"type": "tilelayer", "visible": false, "width": 2, "height": 2, "data": [7, 7, 7, 7]}]}
END
    import map.tmj "${@:2}"
}
echo '{"tiles": {"1": "grass", "2-4": "water", "9": null, "20": {"portal": true}}}' >tiles.json
tiled '"data": [1, 2147483651, 52, 0]' --legend tiles.json >/dev/null
kinds_are '["grass", "water", "wall", null]'
csv=$(hash_of out.holm)
for compression in "" zlib gzip; do
    data=$(python -c "import base64, gzip, struct, zlib
data = struct.pack('<4I', 1, 2147483651, 52, 0)
print(base64.b64encode(${compression:+$compression.compress}(data)).decode())")
    tiled "\"encoding\": \"base64\", \"compression\": \"$compression\", \"data\": \"$data\"" --legend tiles.json >/dev/null
    [[ $(hash_of out.holm) == "$csv" ]] || fail "base64 and $compression"
done
tiled '"chunks": [{"x": -1, "y": 0, "width": 3, "height": 1, "data": [4, 1, 1]}]' --legend tiles.json >/dev/null
kinds_are '["water", "grass", "grass", null, null, null]'
info_is '.origin == [-1, 0]'
tiled '"chunks": [{"x": -1, "y": -2, "width": 1, "height": 1, "data": [4]}]' --legend tiles.json --width 6 --origin 10,20 >/dev/null
info_is '.origin == [8, 16]'
refuses 1 'layer "ground": column 1, row 0: tile 5 is not in the legend' tiled '"data": [1, 5, 1, 1]' --legend tiles.json
refuses 1 'not 4 tile numbers' tiled '"data": [1, 1]' --legend tiles.json
refuses 1 'Tile Layer Format' tiled '"compression": "zstd", "data": "AAAA"'
refuses 1 'not a map from Tiled' import tiles.json

tiled '"offsetx": 16, "offsety": -8, "data": [1, 2, 52, 1]' --legend tiles.json >/dev/null
info_is '.origin == [0, -1]'
kinds_are '[null, "grass", "water", null, "wall", "grass", null, null, null]'
refuses 1 'offset of 5, 0 pixels is not whole tiles' tiled '"offsetx": 5, "data": [1, 1, 1, 1]' --legend tiles.json
echo '{"tilewidth": 4, "layers": [{"type": "group", "offsetx": 6, "layers":
    [{"type": "tilelayer", "offsetx": 2, "width": 1, "height": 1, "data": [1]}]}]}' >group.tmj
import group.tmj --legend tiles.json >/dev/null
info_is '.origin == [2, 0]'

# ranges KEYS: tiles 1, 2, 3 and 52, through that legend.
ranges() {
    echo "{\"tiles\": {\"9\": null, \"20\": null, $1}}" >ranges.json
    tiled '"data": [1, 2, 3, 52]' --legend ranges.json
}
ranges '"1-60": "grass", "2 - 3": "water", "3": "sand", "1-40": "snow"' >/dev/null
kinds_are '["snow", "water", "sand", "grass"]'
refuses 1 '"1-2" and "2-3" both hold tile 2' ranges '"1-2": "grass", "2-3": "water"'
for key in 3-2 2- -2 1,2 1-2-3 1-99999999999999999999; do
    refuses 1 'a rising range' ranges "\"$key\": \"grass\""
done

# A search of the tileset for each cell would take minutes.
python -c "import json
count = 40000
json.dump({'tilesets': [{'firstgid': 1, 'tiles': [{'id': i, 'class': 'sand'} for i in range(count)]}],
           'layers': [{'type': 'tilelayer', 'width': 512, 'height': 512,
                       'data': [1 + i % count for i in range(512 * 512)]}]}, open('large.tmj', 'w'))"
says "512x512 cells" timeout 30 "$build/holm" import large.tmj out.holm
