#!/usr/bin/env bash
# The installed libraries, used from outside as a game would.
# shellcheck source=tests/support.sh
source "$(dirname "$0")/support.sh"

cmake --install "$build" --prefix "$PWD/first" >/dev/null
mv first moved
export PKG_CONFIG_PATH
PKG_CONFIG_PATH=$(dirname "$(find "$PWD/moved" -name holm.pc)")
libraries=$(pkg-config --variable=libdir holm)

for library in "$libraries"/libholm{,_io,_gl}.{a,so}; do
    [[ $library == *.so ]] && table=--dynamic || table=--extern-only
    symbols=$(nm --defined-only --format=just-symbols "$table" "$library")
    [[ $symbols == *holm_* ]] || fail "$library has no symbols"
    ! grep -vE '^(holm_|$|.*\.o:$)' <<<"$symbols" || fail "$library exports more than holm_*"
done
nm --dynamic --defined-only --format=just-symbols "$libraries"/libholm{,_io,_gl}.so | grep ^holm_ | sort >exported.txt
grep -ohP 'HOLM_API [^(]*\b\Kholm_\w+(?=\()' moved/include/holm/*.h | sort >declared.txt
diff exported.txt declared.txt || fail "the shared libraries export something other than the headers declare"
# Constant tables of pointers lie in .data.rel.ro, which the loader makes read-only.
! nm --format=sysv "$libraries/libholm.a" | grep -vF '|.data.rel.ro' |
    grep -E '\| +[bBdD] +\||^(abort|exit|printf|puts|stderr) .*UND' ||
    fail "the core has global state, or prints or exits"

for header in moved/include/holm/*.h; do
    cc -std=c17 -Wall -Wextra -Wpedantic -Werror -Imoved/include -fsyntax-only -xc "$header"
    c++ -std=c++11 -Wall -Wextra -Wpedantic -Werror -Imoved/include -fsyntax-only -xc++ "$header"
done

moved/bin/holm generate island.holm --size 257 >/dev/null
expected=$(moved/bin/holm query island.holm height <<<"120.5 88" | jq .y | xargs printf 'the ground is at %.2f m')

# shellcheck disable=SC2016
sed -n '/^```c$/,/^```$/{/^```/d;p}' "$source_folder/README.md" >hello.c
cmp hello.c "$source_folder/examples/hello.c"
read -ra flags < <(pkg-config --cflags --libs holm)
cc hello.c "${flags[@]}" -o hello
LD_LIBRARY_PATH=$libraries says "$expected" ./hello

cat >import.cpp <<'END'
#include <holm/gl.h>
#include <holm/io.h>
int main() {
    holm_gl_destroy(nullptr);
    return holm_import("missing.png", nullptr, nullptr, nullptr) != nullptr;
}
END
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.21)
project(game C CXX)
find_package(holm 0.1 REQUIRED)
foreach(form "" _shared)
    add_executable(hello${form} hello.c)
    target_link_libraries(hello${form} holm::holm${form})
    add_executable(import${form} import.cpp)
    target_link_libraries(import${form} holm::holm_io${form} holm::holm_gl${form})
endforeach()
END
cmake -B game -DCMAKE_PREFIX_PATH="$PWD/moved" >/dev/null
cmake --build game >/dev/null
for form in "" _shared; do
    says "$expected" "game/hello$form"
    "game/import$form"
done

says "lines of sight" "$build/example_island" demo.holm
