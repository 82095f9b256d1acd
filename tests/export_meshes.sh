#!/usr/bin/env bash
# Meshes and textures from the tool, in other people's readers.
# shellcheck source=tests/support.sh
source "$(dirname "$0")/support.sh"

holm generate island.holm --size 600 >/dev/null
echo '{"biomes": []}' >bare.json
holm generate tiny.holm --size 2 --recipe bare.json >/dev/null
grid_header='NODATA_value -1\n' grid holed.asc 4 3 5 6 7 8 9 10 11 -1 3 2 1 0
holm import holed.asc far.holm --origin 1e7,-1e7 --diagonal anti >/dev/null

says "717602 triangles, 360000 vertices, at most 0 m" holm export island.holm all.glb
holm export island.holm coarse.glb --max-error 8 | grep -oE ' [0-9.]+' | holds '.[0] < 200000 and .[2] <= 8'
says "20000 triangles" holm export island.holm part.glb --area 200,200,300,300
says "2 triangles" holm export tiny.holm tiny.glb
says "relative to 10000000,0,-10000000" holm export far.holm far.glb
says "1176 triangles" holm patch flat.glb --level 5
holm export island.holm part.png --area 200,200,300,270 >/dev/null
holm import part.png blocks.holm --style blocks --height-range 0,600 >/dev/null
holm import holed.asc far_blocks.holm --style blocks --origin 1e7,-1e7 >/dev/null
says "at most 0.05 m" holm export blocks.holm blocks.glb
says "at most 0 m" holm export far_blocks.holm far_blocks.glb --max-error 1
holm import "$source_folder/examples/showcase.cells" cells.holm --origin 1e7,0 >/dev/null
says "at most 0 m" holm export cells.holm cells.glb
says "at most 0 m" holm export cells.holm merged_cells.glb --max-error 0
says "288 triangles, 169 vertices" holm export cells.holm lake.glb --area 10000011,13,10000015,17
says "$(holm export cells.holm cells.obj | cut -d ' ' -f 2,3)" holm export cells.holm cells.stl
NODE_PATH=$tools/node_modules node -e '
    for (const path of process.argv.slice(1))
        require("gltf-validator").validateBytes(require("fs").readFileSync(path))
            .then(report => console.log(JSON.stringify(report.issues)))' ./*.glb |
    holds 'length == 11 and all(.numErrors + .numWarnings == 0)'

refuses 2 "--max-error is for meshes" holm export island.holm out.png --max-error 1
refuses 2 "the terrain covers 0,0,599,599" holm export island.holm out.glb --area 700,0,800,9
refuses 2 "no normal or weight maps" holm export cells.holm out.dds
refuses 2 "levels 0 to 2" holm patch out.obj --patch-size 32 --level 3

holm export island.holm part.tif --area 250,300,290.5,310 >/dev/null
import part.tif --origin 250,300 >/dev/null
info_is '.columns == 42 and .rows == 11'
for file in island.holm out.holm; do holm query "$file" height <<<"271.3 305.1"; done | holds '.[0].y == .[1].y'

says "maps_weights1.dds: water in red, stone in green" holm export island.holm maps.dds
says "one_weights0.dds: grass in red" holm export tiny.holm one.dds
holm export blocks.holm blocks.dds >/dev/null
python -c '
from PIL import Image
maps = [Image.open(f"maps{end}.dds") for end in ("", *(f"_weights{pair}" for pair in range(5)))]
assert [image.size for image in maps] == [(600, 600)] * 6
assert Image.open("one_weights0.dds").getextrema()[0] == (255, 255)
assert Image.open("one_weights3.dds").getextrema()[:2] == ((0, 0), (0, 0))
assert Image.open("blocks.dds").getextrema()[:2] == ((128, 128), (128, 128))
for x in range(5, 599, 13):
    for z in range(5, 599, 13):
        print([x, z, *(value for image in maps for value in image.getpixel((x, z))[:2])])' >texels.json
jq -r '"\(.[0] + 0.5) \(.[1] + 0.5)"' texels.json | holm query island.holm height | paste -d '\n' texels.json - |
    jq -s '[_nwise(2) | .[0] as $texel | .[1] | {
        x: (($texel[2] - 128) / 127 - .normal[0] | fabs), z: (($texel[3] - 128) / 127 - .normal[2] | fabs),
        right: ($texel[4:][{grass: 0, sand: 1, stone: 3, snow: 5, forest: 7, moss: 8, heather: 9}[.material_name]] >= ($texel[4:] | max) - 40)}] |
        {x: (map(.x) | add / length), z: (map(.z) | add / length), right: all(.right)}' |
    holds '.[0] | .x < 0.03 and .z < 0.03 and .right'
