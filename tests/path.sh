#!/usr/bin/env bash
# holm path: its answers, its options, and the ground that it loads.
# shellcheck source=tests/support.sh
source "$(dirname "$0")/support.sh"

printf '%s\n' '.~..#...' '....#.#.' 'dd!d#...' >map.cells
import map.cells --spacing 2 >/dev/null
path() { echo "$1" | holm path out.holm "${@:2}"; }

path '1 1 7 1' | holds '. == [{status: "complete", shortfall: null, length: 6, cost: 6,
    points: [[1, 0, 1], [3, -1, 1], [5, 0, 1], [7, 0, 1]]}]'
path $'9,1,1,1\r\n\n1, 1, 15, 3' | holds 'map(.status) == ["none", "partial"] and .[0].points == [] and
    .[1].shortfall == "unreachable" and .[1].points[-1] == [7, 0, 3]'
path '1 1 7 1' --smooth | holds '.[0].points | length == 2'
path '1 1 7 1' --max-length 5 | holds '.[0] | .shortfall == "cut" and .length == 4'
path '1 1 5 5' --goal-distance 2 | holds '.[0].shortfall == "goal_moved"'
path '1 5 7 5' --allow lava | holds '.[0].length == 6'
path '1 5 3 5' --cost dirt=0.5 --cost 0=3 | holds '.[0].cost == 1'
path '1 1 5 1' --avoid water | holds '.[0].length == 8'
path '1 1 5 1' --max-depth 0 | holds '.[0].length == 8'
path '1 1 5 1' --radius 1.5 | holds '.[0].status == "none"'
path '1 1 5 1' --cell-span 2 | holds '.[0].points | map([.[0], .[2]]) == [[2, 2], [6, 2]]'
mv out.holm map.holm
refuses 1 'line 1: expected 4 numbers (x z x z)' holm path map.holm <<<'1 2 3'
refuses 2 'no material "mud"' holm path map.holm --avoid mud
refuses 2 'such as dirt=0.5' holm path map.holm --cost dirt
refuses 2 'a cost is from 1/64 to 64' holm path map.holm --cost dirt=100
refuses 2 'must be 0 or more' holm path map.holm --radius=-1

# Patches are loaded as a path needs them, and one request does not depend on those before it.
holm generate out.holm --size 2049 --preset plains --seed 1 >/dev/null
far=$(path '5 5 2040 2030' --max-slope 0.3 --max-depth 999)
holds '.[0].length > 2800' <<<"$far"
[[ $(path $'2000 9 9 2000\n5 5 2040 2030' --max-slope 0.3 --max-depth 999 | tail -1) == "$far" ]] || fail "paths differ"
mv out.holm plains.holm
refuses 1 'memory' holm path plains.holm --memory-limit 2 <<<'5 5 2040 2030'

holm generate out.holm --endless --seed 1 >/dev/null
path '0 0 -30 -20' --avoid-objects | holds '.[0].points[0][0] == 0.5'
path '0 0 9000 0' --search-radius 100 | holds '.[0] | .status == "partial" and .points[-1][0] < 128'
