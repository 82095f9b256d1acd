#!/usr/bin/env bash
# holm render with no display, and holm view in a real window, worked by mouse and keys.
# shellcheck source=tests/support.sh
source "$(dirname "$0")/support.sh"
unset DISPLAY WAYLAND_DISPLAY

# pixel FILE X Y
pixel() { gdallocationinfo -valonly "$@" | jq -sc .; }

holm generate island.holm --size 257 >/dev/null
# A driver with only 3.3 is stricter.
MESA_GL_VERSION_OVERRIDE=3.3 MESA_EXTENSION_OVERRIDE=-GL_ARB_ES2_compatibility \
    says "160x90 pixels" holm render island.holm view.png --size 160x90
{ pixel view.png 80 2 && pixel view.png 2 88; } | holds '.[0][2] > 180 and .[1][2] > 2 * .[1][0]' # sky and sea

# A map has row 0 at the top, and its corner is a hole.
grid_header='NODATA_value -1\n' grid flat.asc 5 3 1 1 1 1 -1 1 1 1 1 1 1 1 1 1 1
import flat.asc >/dev/null
image red.png Byte 1 1 200 10 20
says "1024x512 pixels" holm render out.holm map.png --map --show colours
{ pixel map.png 766 10 && pixel map.png 769 257 && pixel map.png 769 254; } |
    holds '.[0] == [111, 174, 79] and .[1] == .[0] and .[2] != .[0]'
holm render out.holm map.png --map --size 8x4 --show colours --texture grass=red.png >/dev/null
pixel map.png 1 1 | holds '.[0] == [200, 10, 20]'

# Blocks have a square for each pixel, and another terrain shows only through their holes.
holm import flat.asc blocks.holm --style blocks >/dev/null
image blue.png Byte 1 1 0 0 1
grid board.asc 6 4 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1
holm import board.asc board.holm --weights blue.png >/dev/null
says "1024x614 pixels" holm render blocks.holm map.png --map --show colours --with board.holm
{ pixel map.png 805 100 && pixel map.png 900 220 && pixel map.png 900 100; } |
    holds '.[0] == [111, 174, 79] and .[1] == .[0] and .[2] == [77, 143, 214]'
refuses 1 "missing.holm" holm render blocks.holm out.png --with missing.holm

# A cell map keeps its kinds' colours, and water hides the legs that dry ground shows.
printf '.~~~.\n.~~~V\n.~~~.\n' >pond.cells
holm import pond.cells pond.holm >/dev/null
says "1024x614 pixels" holm render pond.holm map.png --map --show colours
{ pixel map.png 100 300 && pixel map.png 500 300 && pixel map.png 921 307; } |
    holds '.[0] == [111, 174, 79] and .[1] == [77, 143, 214] and .[2][0] > 3 * .[2][1]'
# count_in_figure X CONDITION: how many pixels of the figure at X meet a condition on r, g and b.
count_in_figure() {
    holm render pond.holm figure.png --size 160x120 --show colours --figure "$1,1.5" \
        --camera "$1,1,4" --target "$1,0,1.5" >/dev/null
    python -c "from PIL import Image; print(sum($2 for r, g, b in Image.open('figure.png').getdata()))"
}
trousers='r < 56 and g < 68 and 90 < b < 110' shirt='r > 190 and 60 < g < 75 and b > 50'
{ count_in_figure 0.5 "$trousers" && count_in_figure 2.5 "$trousers" && count_in_figure 2.5 "$shirt"; } |
    holds '.[0] > 50 and .[1] == 0 and .[2] > 50'
refuses 2 "no ground under it" holm render pond.holm out.png --figure 9,9
refuses 2 "is for layers" holm render pond.holm out.png --texture grass=red.png

# Objects are drawn unless they are left out, and a path on request.
echo '{"rules": [{"kinds": ["rock"], "spacing": 0.3, "scale": {"low": 0.5, "high": 0.5}}]}' >rocks.json
holm render pond.holm map.png --map --size 50x30 --no-shadows --rules rocks.json >/dev/null
says "path: complete, 4.0 m" holm render pond.holm bare.png --map --size 50x30 --no-shadows --no-objects --path 0.5,0.5,4.5,0.5
{ pixel map.png 4 20 && pixel bare.png 4 20 && pixel bare.png 20 5; } |
    holds '.[0][1] < 1.2 * .[0][2] and .[1][1] > 1.5 * .[1][2] and .[2][0] > 2 * .[2][2]'
says "path: none" holm render pond.holm bare.png --size 8x8 --path 4.5,1.5,0.5,0.5
refuses 1 "absent.json" holm render pond.holm out.png --rules absent.json

# A streamed picture loads what it shows, and is that of the whole file.
holm generate wide.holm --size 1537 >/dev/null
closely=(--size 96x54 --show colours --camera "700,330,760" --target "700,0,700")
holm render wide.holm whole.png "${closely[@]}" >/dev/null
holm render wide.holm part.png "${closely[@]}" --radius 5000 | awk 'END {print $1}' | holds '.[0] | . > 0 and . < 18'
cmp whole.png part.png

# An endless world has land in front, and fog where the sea would show past its end.
holm generate endless.holm --endless --seed 1 >/dev/null
says "patches loaded" holm render endless.holm view.png --size 160x90 --radius 600 --target 1e7,20,-1e7
{ pixel view.png 80 88 && pixel view.png 80 28; } | holds '.[0][2] < 150 and .[1][0] > 160 and .[1][2] > 200'
says "64x64 pixels" holm render endless.holm map.png --size 64x64 --map --area -300,-300,-100,-100 --no-shadows
pixel map.png 0 0 | holds '.[0][1] > .[0][2]'
refuses 2 "at most 16384" holm render endless.holm out.png --radius 20000
refuses 1 "smaller --radius" holm render endless.holm out.png --memory-limit 32
refuses 2 "lost in fog" holm render endless.holm out.png --area 0,0,9000,9000
refuses 2 "takes a bounded" holm render island.holm out.png --with endless.holm

refuses 2 "must end in .png" holm render island.holm out.holm
refuses 2 "the same point" holm render island.holm out.png --camera 1,2,3 --target 1,2,3
refuses 2 "off the terrain" holm render island.holm out.png --area 900,900,999,999
refuses 1 "lists the layers" holm render island.holm out.png --texture moon=red.png
refuses 1 "holm render writes a picture" holm view island.holm
refuses 2 "is for heightmaps" holm view island.holm --spacing 2

# By default it restarts when a window closes, and would refuse the next meanwhile.
Xvfb -displayfd 3 -noreset -nolisten tcp -screen 0 320x200x24 3>display.txt 2>/dev/null &
helpers+=($!)
wait_for test -s display.txt
DISPLAY=:$(<display.txt)
export DISPLAY
holm export island.holm hills.r16 >/dev/null
options=(--spacing 2 --height-range "0,60")
import hills.r16 "${options[@]}" >/dev/null
"$build/holm" view hills.r16 "${options[@]}" --window 320x200 --no-shadows >/dev/null &
viewer=$!
helpers+=($!)

title() { xdotool search --name '^Holm' getwindowname; }
shows() { [[ $(title) == *$1* ]]; }
differs() { shows "," && [[ $(title) != "$1" ]]; }

# act XDOTOOL...: the point under the cursor moves, and is on the ground.
act() {
    local before x y z
    before=$(title)
    xdotool "$@"
    wait_for differs "$before"
    IFS=', ' read -r x y z _ < <(title | cut -d '|' -f 4)
    holm query out.holm height <<<"$x $z" | holds ".[0].y | near($y; 0.05)"
}

wait_for shows orbit
act search --name '^Holm' windowfocus mousemove 150 110
act click 4
act mousedown 1 mousemove 170 112 mouseup 1
xdotool key f key g key l
wait_for shows fly
act key e
xdotool key g key l key v
wait_for shows walk
act mousemove 160 190
act key s
xdotool key Escape
wait "$viewer"

# It flies on past all that it began with, in memory for less, and then walks there.
cp endless.holm out.holm
"$build/holm" view out.holm --radius 300 --memory-limit 32 --camera 1e7,400,-1e7 --target 1e7,0,-10000150 \
    --window 320x200 --no-shadows --no-water >/dev/null &
viewer=$!
helpers+=($!)
is_past() { title | awk -F '|' -v z="$1" '{exit !(split($4, at, ",") == 3 && at[3] + 0 < z)}'; }
is_loaded() { shows "triangles |"; }
wait_for shows fly
xdotool search --name '^Holm' windowfocus mousemove 160 190 key f
wait_for shows orbit
xdotool keydown w
wait_for is_past -10002500
xdotool keyup w
wait_for is_loaded
act mousemove 150 180
xdotool key v
wait_for shows walk
act key w
xdotool key Escape
wait "$viewer"

"$build/holm" view pond.cells --figure 0.5,1.5 --window 320x200 --no-shadows >/dev/null &
viewer=$!
helpers+=($!)
wait_for shows "on cell 0 1"
xdotool search --name '^Holm' windowfocus mousemove 160 122
wait_for shows water
xdotool click 1
wait_for shows "wading in cell 2 1"
# The volcano stops it, and the camera keeps it in the middle.
xdotool keydown d
wait_for shows "wading in cell 3 1"
wait_for shows "| 3."
xdotool keyup d keydown a
wait_for shows "on cell 0"
xdotool keyup a key Escape
wait "$viewer"
