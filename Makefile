# A thin front to CMake. CMakePresets.json has the builds.
PREFIX ?= /usr/local
TESTED := gcc clang sanitize aarch64 wasm
SOURCES = $(shell find include src io gl cli examples tests bench -name '*.[ch]' -o -name '*.cpp')

# $(call build,PRESET,FOLDER)
build = cmake --preset $(1) --log-level=WARNING >/dev/null && cmake --build $(2)

.PHONY: all demo test bench lint format install clean test-packages test-threads $(TESTED:%=test-%)
.NOTPARALLEL:

all:
	@scripts/install-packages build
	$(call build,release,build)

demo: all
	build/example_island build/island.holm
	echo "2048 2048" | build/holm query build/island.holm height
	@if [ -z "$$DISPLAY$$WAYLAND_DISPLAY" ] || ! build/holm view build/island.holm; then \
		build/holm render build/island.holm build/island.png; fi

test: all $(TESTED:%=test-%) test-threads lint

test-packages:
	@scripts/install-packages build test bench
	@scripts/install-test-tools build/tools

$(TESTED:%=test-%): test-%: test-packages
	$(call build,$*,build/$*)
	ctest --test-dir build/$* --output-on-failure --no-tests=error --timeout 900 -j 4

test-threads: test-packages
	$(call build,threads,build/threads) --target test_endless test_history
	ctest --test-dir build/threads --output-on-failure --no-tests=error -j 2 -R '^(endless|history)$$'

lint: test-packages
	@echo clang-format
	@clang-format --dry-run --Werror $(SOURCES)
	cmake --preset clang --log-level=WARNING >/dev/null
	run-clang-tidy -quiet -p build/clang >build/clang/tidy.txt 2>&1 || { grep -A3 -E 'error|warning:' build/clang/tidy.txt; false; }
	shellcheck -x .ci/run scripts/* tests/*.sh

format:
	@clang-format -i $(SOURCES)

bench:
	@scripts/install-packages build bench
	@scripts/install-peers build/peers
	$(call build,bench,build/bench)
	build/bench/holm_bench $(BENCH)

install: all
	cmake --install build --prefix "$(PREFIX)"

clean:
	rm -rf build
