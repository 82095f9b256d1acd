#!/usr/bin/env bash
# Survey files, made by GDAL.
# shellcheck source=tests/support.sh
source "$(dirname "$0")/support.sh"

values="100 200 300 400 500 2868"
as_json="[${values// /,}]"
grid plain.asc 3 2 "$values"
says "3x2" import plain.asc
heights_are "$as_json" 0
info_is '.spacing == [10, 10] and .origin == [0, 0] and .height_step == 1 / 16 and
    .height_offset - 32768 * .height_step < 100 - 300 and .height_offset + 32767 * .height_step > 2868 + 300'
says "3x2" import plain.asc --height-range 0,2768 --spacing 2
heights_are '[0, 100, 200, 300, 400, 2768]'
info_is '.spacing == [2, 2]'

survey() { gdal_translate -q "$@" plain.asc survey.tif; }
spacing_is() { info_is ".spacing | (.[0] | near($1; $3)) and (.[1] | near($2; $3))"; }

# A degree at 60° north is 55,800 m along the parallel and 111,412 m along the meridian.
survey -a_srs EPSG:4326 -a_ullr 10 60.001 10.003 59.999
says "3x2" import survey.tif
spacing_is 55.800 111.412 0.001
says "3x2" import survey.tif --width 55.8
spacing_is 27.9 55.706 0.001
# 8399738 is 60° north. Mercator's 100 m there are 0.000898° east and 0.000449° north.
survey -a_srs EPSG:3857 -a_ullr 0 8399838 300 8399638
says "3x2" import survey.tif
spacing_is 50.126 50.042 0.001
survey -a_srs EPSG:3395 -a_ullr 0 8362799 300 8362599
says "3x2" import survey.tif
spacing_is 50.126 50.126 0.001
survey -a_srs EPSG:4087 -a_ullr 0 6679269 300 6679069
says "3x2" import survey.tif
spacing_is 50.126 100.083 0.001
survey -a_srs EPSG:32610+5715 -a_ullr 300000 5000020 300030 5000000
says "3x2" import survey.tif
spacing_is 10 10 0
heights_are "($as_json | map(-.))" 0
survey -ot UInt16
says "3x2" import survey.tif --height-range 0,6553.5
heights_are "($as_json | map(. / 10))"
refuses 1 "is for RAW files" import survey.tif --byte-order big
survey -a_srs EPSG:2227
says "--height-scale 0.3048" import survey.tif
spacing_is 3.048006 3.048006 1e-6
heights_are "$as_json" 0
says "3x2" import survey.tif --height-scale 0.3048
heights_are "($as_json | map(. * 0.3048))"
survey -a_srs EPSG:2227+6360
says "3x2" import survey.tif
heights_are "($as_json | map(. * 1200 / 3937))"
survey -ot UInt16 -a_scale -0.1 -a_offset 7
says "3x2" import survey.tif
heights_are "($as_json | map(. * -0.1 + 7))"
survey -a_ullr 0 0 30 20
says "3x2" import survey.tif
heights_are '[400, 500, 2868, 100, 200, 300]' 0

sed 's/yllcorner 0/yllcorner 59.999/; s/cellsize 10/cellsize 0.001/' plain.asc >degrees.asc
refuses 1 "give --spacing 55.8000,111.4123" import degrees.asc
says "3x2" import degrees.asc --spacing 0.001
sed 's/llcorner 0/llcorner 48/; s/cellsize 10/cellsize 0.25/' plain.asc >coarse.asc
refuses 1 "looks like degrees" import coarse.asc
sed 's/cellsize 10/cellsize 0.25/' plain.asc >local.asc
says "0.25 by 0.25 m" import local.asc
gdalsrsinfo -o wkt_esri --single-line EPSG:4326 >degrees.prj
says "3x2" import degrees.asc
spacing_is 55.800 111.412 0.001

grid widest.asc 2 2 -30000 35535 0 1
says "2x2" import widest.asc
heights_are '[-30000, 35535, 0, 1]' 0
grid wider.asc 2 2 -30000 99999 0 1
says "rounded to the step, by at most" import wider.asc
heights_are '[-30000, 99999, 0, 1]' 1
grid floats.asc 2 2 10.25 11.1 12.7 75.5
says "rounded" import floats.asc
heights_are '[10.25, 11.1, 12.7, 75.5]' 0.0005

grid_header='NODATA_value -9999\n' grid void.asc 4 2 -9999 10 20 30 0 10 20 30
says "1 samples are voids" import void.asc
heights_are '[null, 10, 20, 30, null, 10, 20, 30]' 0
info_is '.has_holes and .height_min == 0'
says "filled" import void.asc --fill-voids
heights_are '[5, 10, 20, 30, 0, 10, 20, 30]' 0
grid unmarked.asc 4 2 -9999 10 20 30 0 10 20 30
refuses 1 "add --void -9999" import unmarked.asc
says "1 samples are voids" import unmarked.asc --void -9999
says "-9999 to 30" import unmarked.asc --void none
says "-9999 to 30" import void.asc --void none
grid_header='NODATA_value 7\n' grid marks.asc 4 2 -32768 -9999 -4000 9000 7 10 20 30
refuses 1 "add --void -32768" import marks.asc
grid marks.asc 4 2 -32768 -9999 400 9000 7 10 20 30
refuses 1 "add --void -9999" import marks.asc --void -32768
says "2 samples are voids" import marks.asc --void -32768 --void=-9999
gdal_translate -q -mask mask,1 -a_nodata none void.asc masked.tif
[[ -e masked.tif.msk ]] || fail "GDAL wrote no mask file"
says "1 samples are voids" import masked.tif
grid_header='NODATA_value 0\n' grid nothing.asc 2 2 0 0 0 0
refuses 1 "every sample is a void" import nothing.asc

gdal_translate -q -ot Int16 -outsize 1201 1201 -r bilinear -a_srs EPSG:4326 \
    -a_ullr 0.999583333333 43.000416666667 2.000416666667 41.999583333333 plain.asc N42E001.hgt
says "1201x1201" import N42E001.hgt
spacing_is 68.4992 92.5692 0.0001
expected=$(hash_of out.holm)
mkdir tiles
cp N42E001.hgt tiles
echo "about this tile" >tiles/readme.txt
zip -q N42E001.SRTMGL3.hgt.zip N42E001.hgt
zip -qr "my download (1).ZIP" tiles
for zipped in N42E001.SRTMGL3.hgt.zip "my download (1).ZIP"; do
    says "1201x1201" import "$zipped"
    [[ $(hash_of out.holm) == "$expected" ]] || fail "$zipped gave other heights"
done
gdal_translate -q -a_ullr 0 0 1201 1201 -a_srs EPSG:32631 N42E001.hgt south_up.tif
says "1201x1201" import south_up.tif
holm query out.holm height <<<$'0 0\n1200 1200' | holds 'map(.y) == [400, 300]'
zip -q two.zip N42E001.hgt plain.asc
refuses 1 "several heightmaps" import two.zip

gdal_translate -q N42E001.hgt whole.tif
head -c 500000 whole.tif >cut.tif
refuses 1 "cut.tif: GDAL cannot read it" import cut.tif
head -c 500000 N42E001.hgt >N43E001.hgt
refuses 1 "2,884,802" import N43E001.hgt
head -n 6 plain.asc >cut.asc
refuses 1 "cut.asc" import cut.asc
gdal_create -q -outsize 70000 70000 -co SPARSE_OK=YES -co TILED=YES huge.tif
refuses 1 "past the limit of 65537" import huge.tif
gdal_create -q -outsize 60000 60000 -ot Int16 -co SPARSE_OK=YES -co TILED=YES huge.tif
refuses 1 "memory limit" import huge.tif --memory-limit 16

# A format that can point at other files is not read, whatever its name.
gdal_translate -q -of VRT plain.asc pointer.tif
refuses 1 "not a format that Holm reads" import pointer.tif
refuses 1 "cannot open" import "/vsizip/$PWD/two.zip/plain.asc"
