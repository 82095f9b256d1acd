#!/usr/bin/env bash
# PNG, RAW, EXR and splat images, made by GDAL, OpenEXR and printf.
# shellcheck source=tests/support.sh
source "$(dirname "$0")/support.sh"

for ending in png tif; do
    image "five.$ending" UInt16 3 2 "0 1 255 256 65535 7"
    says "3x2" import "five.$ending" --height-range 0,65535
    heights_are '[0, 1, 255, 256, 65535, 7]' 0
done
says "--height-range 0,1 (an eighth" import five.png --spacing 4,2
info_is '.spacing == [4, 2] and .height_max == 1'
says "3x2" import five.png --width 100
info_is '.spacing == [50, 50]'
refuses 1 "not the 2x3" import five.png --size 2x3
head -c 60 five.png >cut.png
refuses 1 "not a whole, valid PNG" import cut.png
cp five.png "PNG named.DAT"
says "3x2" import "PNG named.DAT"
: >empty.png
refuses 1 "empty" import empty.png
image one.png Byte 1 1 "5"
refuses 1 "at least 2x2" import one.png
for size in "512 512" "100 37"; do
    read -r columns rows <<<"$size"
    gdal_translate -q -outsize "$columns" "$rows" five.png big.png
    says "${columns}x$rows" import big.png
done

image grey.png Byte 2 2 "0 51 102 255" "0 51 102 255" "0 51 102 255"
says "2x2" import grey.png --height-range -10,40
heights_are '[-10, 0, 10, 40]'
image colour.png Byte 2 2 "1 1 1 1" "134 135 154 200" "160 0 40 9"
refuses 1 "give --encoding terrain-rgb" import colour.png
says "2x2" import colour.png --encoding terrain-rgb
heights_are '[0, 9.6, 500, 1674.5]'
says "1 samples are voids" import colour.png --encoding terrain-rgb --void 9.6
says "2x2" import colour.png --encoding red --height-range 0,255
heights_are '[1, 1, 1, 1]'
image terrarium.png Byte 3 2 "128 127 0 129 128 128" "0 255 0 1 9 9" "0 128 0 0 1 0"
says "1 samples are voids" import terrarium.png --encoding terrarium
heights_are '[0, -0.5, null, 257, 9.00390625, null]' 0.003
refuses 1 "8-bit colour" import five.png --encoding terrarium

printf '\1\2\1\2\1\2\1\2' >same.R16
says "2x2" import same.R16 --height-range 0,65535
heights_are '[513, 513, 513, 513]' 0
says "2x2" import same.R16 --height-range 0,65535 --byte-order big
heights_are '[258, 258, 258, 258]' 0
printf '\1\2\1\5\1\11\1\3\1\4\1\7' >big.raw
refuses 1 "12 bytes is not a square of 16-bit samples; give --size WxH" import big.raw
refuses 1 "take 16 bytes" import big.raw --size 4x2
refuses 1 "--byte-order big" import big.raw --size 3x2
says "3x2" import big.raw --size 3x2 --byte-order little --height-range 0,65535
heights_are '[513, 1281, 2305, 769, 1025, 1793]' 0

# Floats 0, 0.25, 0.5 and 1; then big-endian 10, 20, 30 and 40.
printf '\0\0\0\0\0\0\x80\x3e\0\0\0\x3f\0\0\x80\x3f' >unit.r32
refuses 1 "give --height-range" import unit.r32
says "rounded" import unit.r32 --height-range 100,500
heights_are '[100, 200, 300, 500]' 0.0031
printf '\x41\x20\0\0\x41\xa0\0\0\x41\xf0\0\0\x42\x20\0\0' >metres.r32
refuses 1 "--byte-order big" import metres.r32
says "2x2" import metres.r32 --byte-order big
heights_are '[10, 20, 30, 40]' 0
says "2x2" import metres.r32 --byte-order big --height-range 5,7
heights_are '[25, 45, 65, 85]' 0

# EXR in each layout and compression that OpenEXR's own tools write.
holm generate island.holm --size 150 >/dev/null
holm export island.holm island.exr >/dev/null
import island.exr --height-range 0,99 >/dev/null
expected=$(hash_of out.holm)
for compression in none rle zip piz; do
    exrmaketiled -m -t 64 32 -z "$compression" island.exr tiled.exr
    says "150x150" import tiled.exr --height-range 0,99
    [[ $(hash_of out.holm) == "$expected" ]] || fail "$compression gave other heights"
done
for compression in pxr24 b44 b44a; do
    exrmaketiled -z "$compression" island.exr lossy.exr
    exrmaketiled -z none lossy.exr unpacked.exr
    holm import unpacked.exr unpacked.holm --height-range 0,99 >/dev/null
    says "150x150" import lossy.exr --height-range 0,99
    [[ $(hash_of out.holm) == "$(hash_of unpacked.holm)" ]] || fail "$compression gave other heights"
done
exrmaketiled -z dwaa island.exr lossy.exr
import lossy.exr --height-range 0,99 >/dev/null 2>stderr.txt || grep -q "ZIP or PIZ" stderr.txt || fail "$(<stderr.txt)"
head -c 3000 island.exr >cut.exr
refuses 1 "not a whole, valid EXR" import cut.exr --height-range 0,99

materials_are() {
    holm query out.holm height <<<$'0.5 0.5\n1.5 0.5' | holds "map(.material) == $1"
    info_is ".layers | length == $2"
}
image opaque.png Byte 2 1 "255 0" "0 10" "0 40" "255 255"
says "3 layers" import five.png --weights opaque.png
materials_are '[0, 2]' 3
holm query out.holm height --colour <<<'0.5 0.5' | holds '.[0].colour == "6fae4f"'
image alpha.png Byte 4 2 "0 0 9 9 0 0 9 9" "0 0 0 0 0 0 0 0" "0 0 0 0 0 0 0 0" "99 99 0 0 99 99 0 0"
says "4 layers" import five.png --weights alpha.png
materials_are '[3, 0]' 4
image mask.png UInt16 3 2 "0 20000 65535 0 20000 65535"
says "2 layers" import five.png --weights mask.png
materials_are '[0, 1]' 2
says "5 layers" import five.png --weights alpha.png --weights mask.png
materials_are '[3, 4]' 5
image unpainted.png Byte 2 1 "0 0" "0 0" "0 0" "255 255"
says "opaque.png starts at material 4" import five.png --weights unpainted.png --weights opaque.png
materials_are '[4, 6]' 7
refuses 1 "20 layers" import five.png --weights={alpha,alpha,alpha,alpha,alpha}.png
refuses 1 "cut.png: not a whole" import five.png --weights cut.png
