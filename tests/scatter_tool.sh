#!/usr/bin/env bash
# holm scatter: areas, rules in JSON, and harvesting in a script.
# shellcheck source=tests/support.sh
source "$(dirname "$0")/support.sh"

# by JSON OPTIONS...: the island's objects under those rules.
by() {
    echo "$1" >rules.json
    holm scatter island.holm --rules rules.json "${@:2}"
}
same() { cmp -s <(sort "$1") <(sort "$2") || fail "$1 and $2 differ"; }

holm generate island.holm --size 1025 --seed 1 >/dev/null
holm scatter island.holm >all.txt
holds '(map(.kind) | unique | contains(["pine", "rock", "fishing"])) and (map(.id) | unique | length) == length
    and all(.id | type == "string") and all(.scale > 0 and .yaw >= 0 and .radius >= 0)' <all.txt
for area in -1e300,-9,300.5,700 300.5,-9,1e300,700 0,700,1024,1024 5000,0,6000,9; do
    holm scatter island.holm --area="$area"
done >parts.txt
same all.txt parts.txt
jq -c 'select(.kind != "fishing") | .point' all.txt >points.txt
# shellcheck disable=SC2016
jq -r '"\(.[0]) \(.[2])"' points.txt | holm query island.holm height | paste -d ' ' points.txt - |
    holds '. as $all | all(range(0; length; 2); $all[.][1] as $y | $all[. + 1].y | near($y; 1e-11))'

# A large area takes little memory, far out too.
holm generate world.holm --endless --preset plains >/dev/null
holm scatter world.holm --area=-1e7,-2500,-9997500,0 --memory-limit 64 |
    holds 'length > 1000 and all(.point[0] >= -1e7 and .point[0] < -9997500 and .point[2] < 0)'
refuses 2 'needs an --area' holm scatter world.holm
refuses 2 'at most 2^32 cells' holm scatter world.holm --area 0,0,1e6,1e6

holm import "$source_folder/examples/showcase.cells" map.holm --spacing 2 >/dev/null
holm scatter map.holm | holds 'length > 10'
grid flat.asc 3 3 1 1 1 1 1 1 1 1 1
holm import flat.asc flat.holm --spacing 200 >/dev/null
holm scatter flat.holm | holds 'length > 100 and all(.point[1] == 1)'

# Rules, and names that stay text.
rules='{"seed": 5, "rules": [{"kinds": ["a\"b", {"name": "12", "weight": 3, "radius": 2}], "density": 0.02,
    "spacing": 2, "biomes": ["meadow"], "materials": ["grass"], "height": {"high": 9}, "scale": {"low": 2, "high": 2}}]}'
by "$rules" >ruled.txt
holds '(map(.kind) | unique) == ["12", "a\"b"] and all(.point[1] <= 9 and .scale == 2) and any(.radius == 4)' <ruled.txt
[[ $(by "$rules" --seed 6) != "$(<ruled.txt)" ]] || fail "--seed changes nothing"
by '{"adds_to_own": true, "rules": [{"kinds": ["gem"], "spacing": 30}]}' >added.txt
grep -q gem added.txt
same all.txt <(grep -v gem added.txt)
by '{"rules": [{"kinds": ["a"], "spacing": 50, "yaw": {"low": 0, "high": 0}}]}' | holds 'length > 9 and all(.yaw == 0)'
holm scatter island.holm --rules "$source_folder/examples/woods.json" | holds '(map(.kind) | unique | length) == 4'
[[ -z $(by '{"rules": []}') ]] || fail "no rules gave objects"

# Kept rules are the default, and a script harvests by them.
by "$rules" --keep kept.holm >/dev/null
same ruled.txt <(holm scatter kept.holm)
head -2 ruled.txt | jq -s '[{op: "harvest", ids: map(.id)}, {op: "restore", ids: [.[1].id]}]' >script.json
holm edit kept.holm script.json -o cut.holm >/dev/null
same <(tail -n +2 ruled.txt) <(holm scatter cut.holm)
refuses 1 'removed object' holm scatter cut.holm --seed 6 --keep out.holm
refuses 1 'own rules have no object' holm edit island.holm script.json -o out.holm
echo '[{"op": "harvest", "ids": [12]}]' >script.json
refuses 1 '16 hexadecimal digits' holm edit kept.holm script.json -o out.holm

refuses 1 'rules.json: rules[0]: it has no use for "densty"' by '{"rules": [{"kinds": ["a"], "densty": 1}]}'
refuses 1 'rules[0]: "biomes": there is no "moon"' by '{"rules": [{"kinds": ["a"], "biomes": ["moon"]}]}'
refuses 1 '"materials" must be a list of names' by '{"rules": [{"kinds": ["a"], "materials": [1]}]}'
refuses 1 'rules[0]: density is -1' by '{"rules": [{"kinds": ["a"], "density": -1}]}'
refuses 1 'needs a kind' by '{"rules": [{"kinds": [], "density": 1}]}'
refuses 1 '"density" must be above 0' by '{"rules": [{"kinds": ["a"], "density": 0, "spacing": 9}]}'
refuses 1 'kinds[0]: "weight" must be above 0' by '{"rules": [{"kinds": [{"name": "a", "weight": 0}], "density": 1}]}'
refuses 1 'scale: it needs "high"' by '{"rules": [{"kinds": ["a"], "density": 1, "scale": {"low": 2}}]}'
refuses 1 'the limit is 32' by "$(jq -n '{rules: [range(33) | {kinds: ["a"], density: 1}]}')"
refuses 1 'the limit is 25' by "$(jq -n '{adds_to_own: true, rules: [range(30) | {kinds: ["a"], density: 1}]}')"
refuses 1 'needs "rules"' by '{}'
refuses 1 'must be an object' by '[]'
refuses 1 'absent.json' holm scatter island.holm --rules absent.json
refuses 2 'X0 below X1' holm scatter island.holm --area 5,5,1,1
refuses 2 'takes no --area' holm scatter island.holm --area 0,0,1,1 --keep out.holm
