#!/usr/bin/env bash
# Every command on a URL, against real nginx on loopback.
# shellcheck source=tests/support.sh
source "$(dirname "$0")/support.sh"
export no_proxy='*'

mkdir site
holm generate site/island.holm --size 2049 >/dev/null
holm export site/island.holm site/hills.png --area 900,900,1200,1100 >/dev/null
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem \
    -subj /CN=test -addext subjectAltName=IP:127.0.0.1 2>/dev/null
read -r plain secure < <(python -c '
import socket
print(*(listener.getsockname()[1] for listener in [socket.create_server(("127.0.0.1", 0)) for _ in "ab"]))')
cat >nginx.conf <<END
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    log_format bytes '{"status":\$status,"bytes":\$body_bytes_sent}';
    access_log access.json bytes;
    $(printf '%s_temp_path temp;' client_body proxy fastcgi uwsgi scgi)
    gzip on;
    gzip_types *;
    server {
        listen 127.0.0.1:$plain;
        listen 127.0.0.1:$secure ssl http2;
        ssl_certificate cert.pem;
        ssl_certificate_key key.pem;
        root site;
        location /whole/ { alias site/; max_ranges 0; }
        location /slow/ { alias site/; limit_rate 20k; }
        location = /latest { return 302 /island.holm; }
        location = /unsafe { return 302 http://127.0.0.1:$plain/island.holm; }
    }
}
END
PATH=$PATH:/usr/sbin:$tools/usr/sbin nginx -p "$PWD/" -c nginx.conf -e error.log &
helpers+=($!)
wait_for test -s nginx.pid
http=http://127.0.0.1:$plain https=https://127.0.0.1:$secure
hash=$(hash_of site/island.holm)

# logged COUNT CONDITION: of the requests since it was last called.
logged() {
    wait_for awk "END { exit NR < $1 }" access.json
    holds "length == $1 and ($2)" <access.json
    : >access.json
}

says "$hash" holm verify "$http/island.holm"
logged 1 ".[0] == {status: 200, bytes: $(stat -c %s site/island.holm)}"
says "$hash" holm info "$http/island.holm"
logged 1 '.[0] == {status: 206, bytes: 16384}'
holm export site/island.holm local.obj --area 1030,1030,1100,1100 >/dev/null
holm export "$http/island.holm" remote.obj --area 1030,1030,1100,1100 >/dev/null
# The header with the recipe, and the patch.
logged 2 "all(.status == 206) and (map(.bytes) | add) < $(stat -c %s site/island.holm) / 20"
cmp local.obj remote.obj

holm generate site/large.holm --size 4097 >/dev/null
for place in '2100 2100' '1400 2700' '10 10' '2048 2048' '2047.5 2303.9' '4096 4096'; do
    says "$(holm query site/large.holm height <<<"$place")" holm query "$http/large.holm" height <<<"$place"
    logged 2 "(map(.bytes) | add) <= $(stat -c %s site/large.holm) / 50"
done
# On a corner, the colour comes from four patches, in two runs.
holm query "$http/large.holm" height --colour <<<'2048 2048' >/dev/null
logged 3 'all(.status == 206)'

line='300 200 300 1700 -20 1500'
for site in "$http/whole" "$https" "$https/whole"; do
    says "$hash" holm verify "$site/island.holm" --ca-file cert.pem
    holm export "$site/island.holm" remote.obj --area 1030,1030,1100,1100 --ca-file cert.pem >/dev/null
    cmp local.obj remote.obj
    says "$(holm query site/island.holm ray <<<"$line")" holm query "$site/island.holm" ray --ca-file cert.pem <<<"$line"
done
says "$(holm query site/island.holm height <<<"1000 900")" holm query "$http/latest" height <<<"1000 900"

holm import site/hills.png local.holm --weights site/hills.png >/dev/null
import "$http/hills.png?v=1" --weights "$http/hills.png" >/dev/null
[[ $(hash_of out.holm) == $(hash_of local.holm) ]] || fail "a downloaded heightmap differs"

# A file is replaced while a query has it open.
cp -p site/island.holm site/moving.holm
coproc holm query "$http/moving.holm" height 2>stderr.txt
echo "1000 900" >&"${COPROC[1]}"
read -r -t 60 _ <&"${COPROC[0]}"
query=$COPROC_PID
mv site/large.holm site/moving.holm
echo "1500 1500" >&"${COPROC[1]}"
! wait "$query" || fail "a replaced file was read"
grep -q "moving.holm: the file has been replaced" stderr.txt || fail "$(<stderr.txt)"

refuses 1 "holm: $http/missing.holm: the server answered 404" holm info "http://me:secret@127.0.0.1:$plain/missing.holm?key=secret"
refuses 1 "$http/missing.png: the server answered 404" import "$http/missing.png"
refuses 1 "not a .holm file" holm verify "$http/hills.png"
refuses 1 "certificate" holm verify "$https/island.holm"
refuses 1 "from HTTPS to HTTP" holm verify "$https/unsafe" --ca-file cert.pem
timeout --signal INT --kill-after 5 0.5 "$build/holm" verify "$http/slow/island.holm" && status=0 || status=$?
[[ $status == 124 ]] || fail "Ctrl-C did not end a slow download"
