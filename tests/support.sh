# shellcheck shell=bash
# What the test scripts share. Each is given the build folder, and runs in a scratch folder.
set -euo pipefail
build=$(realpath "$1")
# shellcheck disable=SC2034
source_folder=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
scratch=$(mktemp -d)
# shellcheck disable=SC2034
tools=$source_folder/build/tools # see scripts/install-test-tools
helpers=()                       # processes to end with the test
trap 'kill "${helpers[@]}" 2>/dev/null || true; wait; rm -rf "$scratch"' EXIT
cd "$scratch"

holm() { "$build/holm" "$@"; }

# The system's own, which has its packages.
python() { PATH=/usr/bin:$PATH python3 "$@"; }

fail() {
    echo "${BASH_SOURCE[-1]##*/}:${BASH_LINENO[-2]}: $*" >&2
    exit 1
}

# wait_for COMMAND...: until it succeeds.
wait_for() {
    for _ in {1..600}; do
        "$@" 2>/dev/null && return
        sleep 0.1
    done
    fail "gave up waiting for $*"
}

# says WORDS COMMAND...: it succeeds, and prints those words.
says() {
    local printed
    printed=$("${@:2}") || fail "${*:2} failed"
    [[ $printed == *"$1"* ]] || fail "expected \"$1\" in: $printed"
}

# refuses STATUS WORDS COMMAND...: it exits with that status and message, and writes no out.holm.
refuses() {
    local status=0
    rm -f out.holm
    "${@:3}" >stdout.txt 2>stderr.txt || status=$?
    [[ $status == "$1" ]] || fail "${*:3} exited with $status: $(<stderr.txt)"
    grep -qaF -- "$2" stderr.txt || fail "expected \"$2\" in: $(<stderr.txt)"
    [[ ! -e out.holm ]] || fail "${*:3} wrote a file"
}

# holds CONDITION: a jq condition holds of the list of JSON values on standard input.
holds() {
    local json
    json=$(cat)
    jq -se "def near(\$x; \$by): (. - \$x | fabs) <= \$by; $1" <<<"$json" >/dev/null || fail "not ($1): $json"
}

# These three are of out.holm.
import() { holm import "$1" out.holm "${@:2}"; }
info_is() { holm info out.holm --json | holds ".[0] | $1"; }

# heights_are JSON [TOLERANCE]: the heights at all samples, row by row.
heights_are() {
    holm info out.holm --json |
        jq -r '. as $t | range(.rows) as $row | range(.columns) |
            "\($t.origin[0] + . * $t.spacing[0]) \($t.origin[1] + $row * $t.spacing[1])"' |
        holm query out.holm height |
        holds "[map(.y), $1] | (.[0] | length) == (.[1] | length) and (transpose |
            all(.[1] as \$y | .[0] | . == \$y or (. != null and \$y != null and near(\$y; ${2:-1e-9}))))"
}

hash_of() { holm info "$1" --json | jq -r .hash; }

# grid FILE COLUMNS ROWS VALUES...: an ESRI grid of 10 m cells. $grid_header adds to its header.
grid() {
    printf 'ncols %s\nnrows %s\nxllcorner 0\nyllcorner 0\ncellsize 10\n%b' "$2" "$3" "${grid_header:-}" >"$1"
    echo "${@:4}" | xargs -n "$2" >>"$1"
}

# image FILE TYPE COLUMNS ROWS BAND...: a PNG or a TIFF with no place on the map, made by GDAL.
image() {
    local band bands=()
    for band in "${@:5}"; do
        bands+=("band${#bands[@]}.asc")
        grid "${bands[-1]}" "$3" "$4" "$band"
    done
    gdalbuildvrt -q -overwrite -separate bands.vrt "${bands[@]}"
    GDAL_PAM_ENABLED=NO gdal_translate -q -ot "$2" bands.vrt placed.tif
    GDAL_PAM_ENABLED=NO gdal_translate -q -co PROFILE=BASELINE placed.tif "$1" 2>/dev/null
}
