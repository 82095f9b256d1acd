#!/usr/bin/env bash
# The calls, requests and answers of the tool.
# shellcheck source=tests/support.sh
source "$(dirname "$0")/support.sh"

refuses 2 "usage: holm" holm
refuses 2 'no command "imprt"' holm imprt
refuses 2 "needs IN OUT.holm" holm import in.png
refuses 2 "has no option --spaceing" import in.png --spaceing=2
refuses 2 "needs a value" import in.png --spacing
refuses 2 'takes M[,MZ], not "2m"' import in.png --spacing 2m
refuses 2 "more than 0" import in.png --spacing 0
refuses 2 "not both" import in.png --spacing 1 --width 9
refuses 2 "LO below HI" import in.png --height-range 5,5
refuses 2 "main|anti|alternating" import in.png --diagonal other
refuses 2 "must end in .holm" holm import in.png photo.png
refuses 2 "from 2 to 65537" holm generate out.holm --size 70000
refuses 1 "memory limit" holm generate out.holm --size 65537 --memory-limit 4
refuses 1 "in.png: cannot open" import in.png
says "--height-range LO,HI" holm import --help

says "300x300" holm generate "île 1.holm" --size 300 --seed=5
says "300x300" holm generate --threads 1 --seed 5 --size=300 again.holm
cmp "île 1.holm" again.holm
says "ok" holm verify again.holm
head -c 5000 again.holm >cut.holm
refuses 1 "cut.holm: the file is cut short" holm verify cut.holm
printf 'changed' | dd of=again.holm bs=1 seek=9000 conv=notrunc status=none
refuses 1 "checksum is wrong" holm verify again.holm

grid slope.asc 3 2 0 10 20 0 10 20
says "3x2" import slope.asc --origin -10000000,0.1 --diagonal anti --water-level 2.5 --style smooth
info_is '.style == "smooth" and .columns == 3 and .rows == 2 and .spacing == [10, 10] and
    .origin == [-10000000, 0.1] and .height_min == 0 and .height_max == 20 and
    .diagonal == "anti" and .water_level == 2.5 and (.hash | test("^[0-9a-f]{16}$"))'
mv out.holm far.holm
holm query far.holm height <<<$'-9999994.999999 5\n0 0' | holds '(.[0] | (.y | near(5.000001; 1e-8)) and
    (.normal[0] | near(-0.70710678; 1e-8)) and .material == 0 and .material_name == "grass") and .[1].y == null'
rays=$'-9999995,9,5, -9999995,-1,5\n-9999995 -1 5 -9999995 9 5\n-9999995 30 5 -9999985 30 5'
holm query far.holm ray <<<"$rays" | holds 'map(.hit) == [true, true, false] and
    (.[0] | (.fraction | near(0.4; 1e-12)) and .point == [-9999995, 5, 5] and .underside == false) and .[1].underside'
holm query far.holm sight <<<"$rays" | holds 'map(.clear) == [false, false, true]'
refuses 2 'no query "depth"' holm query far.holm depth

# Requests as people save them.
says "3x2" holm import slope.asc near.holm
for requests in '1 2\n3 4' '\xef\xbb\xbf1,2\r\n3,\t4\r\n\r\n' '\r 1e0 , 2\r+3. 4,\r'; do
    printf '%b' "$requests" | holm query near.holm height | holds 'map(.y) == [1, 3]'
done
refuses 1 'line 3: expected 2 numbers (x z)' holm query near.holm height <<<$'1 2\r\n\r\n1,5 2,5'
holds 'length == 1' <stdout.txt
refuses 1 "line 1" holm query near.holm height <<<'nan 1'
refuses 1 "line 1" holm query near.holm height <<<'1-2'
refuses 1 "line 1" holm query near.holm height <<<'#N/A,2'
refuses 1 "UTF-16" holm query near.holm height < <(iconv -t UTF-16 <<<'1 2')
refuses 1 "longer than" holm query near.holm height < <(head -c 70000 /dev/zero | tr '\0' 1)
seq 0 0.001 20 | sed 's/$/ 5/' | holm query near.holm height |
    holds "length == 20001 and (to_entries | all(.key as \$i | .value.y | near(\$i / 1000; 1e-9)))"

# An answer comes before the next request is sent.
coproc holm query near.holm height
echo "7 7" >&"${COPROC[1]}"
read -r -t 60 answer <&"${COPROC[0]}"
holds '.[0].y == 7' <<<"$answer"
requests=${COPROC[1]}
exec {requests}>&-
wait

# Only a file that needs GDAL pays for loading it.
LD_DEBUG=files holm info near.holm >/dev/null 2>loaded.txt
! grep -q libgdal loaded.txt || fail "info loaded GDAL"
LD_DEBUG=files import slope.asc >/dev/null 2>loaded.txt
grep -q libgdal loaded.txt || fail "the check for GDAL cannot see it"

# A slope of 3 in 4: a sphere of radius 2 rests 2.5 above it.
grid slope.asc 3 2 0 7.5 15 0 7.5 15
import slope.asc >/dev/null
printf '8 18.5 5 8 -1.5 5\n8 30 5 9 29 5\n8 1 5 8 9 5\n' | holm query out.holm sweep --radius 2 |
    holds '(.[0] | (.fraction | near(0.5; 1e-4)) and (.point[0] | near(9.2; 1e-3)) and .depth == 0) and
        .[1].hit == false and (.[2] | .fraction == 0 and (.depth | near(6; 1e-3)) and (.normal[1] | near(0.8; 1e-4)))'
refuses 2 "needs --radius" holm query out.holm sweep </dev/null
