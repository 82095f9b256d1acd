#!/usr/bin/env bash
# holm generate: presets, styles, and recipes in JSON.
# shellcheck source=tests/support.sh
source "$(dirname "$0")/support.sh"

# from JSON OPTIONS...: makes out.holm from that recipe.
from() {
    echo "$1" >recipe.json
    holm generate out.holm --size 65 --recipe recipe.json "${@:2}"
}
materials() {
    for x in {0..64}; do echo "$x 32"; done | holm query out.holm height | holds "map(.material_name) | unique | $1"
}

# Each preset differs, and a file that only names it changes nothing.
for preset in island mainland archipelago mountains plains; do
    holm generate "$preset.holm" --size 65 --seed 2 --preset "$preset" >/dev/null
    from "{\"preset\": \"$preset\"}" --seed 2 --preset plains >/dev/null
    [[ $(hash_of out.holm) == $(hash_of "$preset.holm") ]] || fail "$preset differs in JSON"
    hash_of out.holm >>hashes.txt
done
[[ $(sort -u hashes.txt | wc -l) == 5 ]] || fail "two presets are the same"
holm generate out.holm --size 65 --seed 2 >/dev/null
[[ $(hash_of out.holm) == $(hash_of island.holm) ]] || fail "the default is not the island"
materials 'index("sand") and length > 2'

# An island follows the spacing and the origin.
from '{"spacing": 64, "origin_x": -2048, "origin_z": -2048, "water_level": 1000}' >/dev/null
info_is '.spacing == [64, 64] and .origin == [-2048, -2048] and (.height_max | near(1500; 200))'
printf '0 0\n-2048 0\n' | holm query out.holm height | holds '.[0].y > 1000 and .[1].y < 1000'

from '{"level_step": 2}' --style blocks >/dev/null
info_is '.style == "blocks" and .columns == 65 and .height_max > 0 and .height_max / 2 == (.height_max / 2 | round)'

# An endless world is its recipe and its seed.
says "endless, with samples" holm generate out.holm --endless --seed 2
info_is '.endless and .columns == null and .rows == null and .memory < 1e6'
says "samples   endless" holm info out.holm
printf '0 0\n-1e7 1e7\n' | holm query out.holm height | holds 'all(.y) and .[0].y != .[1].y'
(($(stat -c %s out.holm) < 16384)) || fail "an endless world is large"

# A biome starts as the preset's of its name, or else gets a layer of its own.
from '{"layers": [{"name": "ash"}], "biomes": [{"name": "desert", "colour": "d8b070"}, {"name": "sea"},
    {"name": "peak", "ground": "ash", "height": {"low": 3}, "growth": [{"kind": "ore", "density": 0.1}]}]}' >/dev/null
materials '. - ["stone"] == ["ash", "desert", "sand"]'

refuses 1 'recipe.json: ridges: noise: it has no use for "octave"' from '{"ridges": {"noise": {"octave": 3}}}'
refuses 1 'no use for "size"' from '{"size": 3}'
refuses 1 'no preset "moon"' from '{"preset": "moon"}'
refuses 1 '"spacing" must be a number' from '{"spacing": "2"}'
refuses 1 'shore: flatness is 2' from '{"shore": {"flatness": 2}}'
refuses 1 'biomes[0]: "ground": there is no layer "tar"' from '{"biomes": [{"name": "a", "ground": "tar"}]}'
refuses 1 'needs a "colour" or a "ground"' from '{"biomes": [{"name": "a"}]}'
refuses 1 'layers[0]: it needs a "colour"' from '{"layers": [{"name": "tar"}]}'
refuses 1 'biomes[0]: it needs "name"' from '{"biomes": [{}]}'
refuses 1 'the limit is 16' from "$(jq -n '{biomes: [range(17) | {name: tostring}]}')"
refuses 1 'at most 16 layers' from "$(jq -n '{layers: [range(7) | {name: tostring, colour: "101010"}]}')"
refuses 1 'must be an object' from '[]'
refuses 1 'line 2' from '{"spacing": 2'
refuses 1 'absent.json' holm generate out.holm --recipe absent.json
refuses 2 'island|mainland' holm generate out.holm --preset moon
refuses 2 'takes no --size' holm generate out.holm --endless --size 9
refuses 2 'is smooth' holm generate out.holm --endless --style blocks
