# A thin layer over CMake's presets. Each target installs the Debian and npm packages that it lacks.
SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.NOTPARALLEL:
.PHONY: build build-tests demo test test-sanitize test-threads test-peers test-processors lint format bench clean

BUILD_PACKAGES := g++ cmake ninja-build pkg-config libcli11-dev libfmt-dev libabsl-dev rapidjson-dev zlib1g-dev \
  libzstd-dev liblzma-dev libbz2-dev libre2-dev libyaml-cpp-dev libprotozero-dev libutf8proc-dev \
  libutfcpp-dev libncurses-dev ncurses-bin ncurses-base $(if $(shell command -v npm),,nodejs npm)
TEST_PACKAGES := patch libgtest-dev libgmock-dev librapidcheck-dev python3 git gzip zstd xz-utils bzip2 tzdata graphviz \
  tmux less fonts-dejavu-core $(if $(shell command -v chromium),,chromium)
LINT_PACKAGES := clang-format clang-tidy-19 git flake8 mypy shellcheck
PEER_PACKAGES := python3 r-base-core ghc ghc-prof cabal-install golang-go valgrind graphviz rsyslog rsyslog-czmq \
  linux-perf jq procps libghc-ghc-events-dev slurm-wlm slurmdbd mariadb-server munge libnss-wrapper iproute2 \
  r-cran-knitr r-cran-testthat openmpi-bin libopenmpi-dev make tmux
BENCH_PACKAGES := python3 r-base-core r-cran-profvis mawk jq ghc libghc-ghc-events-dev golang-go valgrind \
  libdevel-nytprof-perl heaptrack zstd tmux fonts-dejavu-core $(if $(shell command -v chromium),,chromium)

JOBS ?= $(shell nproc)
CONFIGURE = cmake --log-level=WARNING -DSPENT_WERROR=$(if $(CI),ON,OFF) --preset
WITH_SPENT = PATH="$(CURDIR)/build/release:$$PATH"
LIST_CPP := git ls-files -z '*.cpp' '*.h' ':!tests/data'
NPM_TOOLS := node_modules/.tools-installed
PEER_TESTS = $(if $(ONLY),$(ONLY:%=tests/peers/%.sh),$(sort $(wildcard tests/peers/*.sh)))

build:
	@scripts/install-packages $(BUILD_PACKAGES)
	@$(CONFIGURE) release -DSPENT_TESTS=OFF >/dev/null
	cmake --build build/release -j $(JOBS)

build-tests: $(NPM_TOOLS)
	@scripts/install-packages $(BUILD_PACKAGES) $(TEST_PACKAGES)
	@$(CONFIGURE) release -DSPENT_TESTS=ON >/dev/null
	cmake --build build/release -j $(JOBS)

$(NPM_TOOLS): package-lock.json
	@scripts/install-packages $(BUILD_PACKAGES)
	npm ci --include=dev --no-audit --no-fund
	@touch $@

demo: build
	@$(WITH_SPENT) scripts/demo

test: build-tests
	ctest --test-dir build/release -j $(JOBS) --output-on-failure
	npm test

test-sanitize:
	@scripts/install-packages $(BUILD_PACKAGES) $(TEST_PACKAGES) clang-19 libclang-rt-19-dev
	@$(CONFIGURE) sanitize -DSPENT_TESTS=ON >/dev/null
	cmake --build build/sanitize -j $(JOBS)
	ctest --test-dir build/sanitize -j $(JOBS) --output-on-failure

test-threads:
	@scripts/install-packages $(BUILD_PACKAGES) python3 clang-19 libclang-rt-19-dev
	@$(CONFIGURE) threads >/dev/null
	cmake --build build/threads -j $(JOBS)
	python3 -B tests/threads/readers.py build/threads/spent

test-peers: build
	@scripts/install-packages $(PEER_PACKAGES)
	@scripts/install-py-spy
	@$(WITH_SPENT) scripts/run-each $(filter-out $(SKIP:%=tests/peers/%.sh),$(PEER_TESTS))

test-processors: build
	@scripts/install-packages g++-aarch64-linux-gnu qemu-user
	@$(WITH_SPENT) scripts/run-each tests/processors/*.sh

lint: $(NPM_TOOLS)
	@scripts/install-packages $(BUILD_PACKAGES) $(TEST_PACKAGES) $(LINT_PACKAGES)
	$(LIST_CPP) | xargs -0 clang-format --dry-run --Werror
	scripts/check-layers
	scripts/lint-scripts
	npm run lint
	@$(CONFIGURE) release -DSPENT_TESTS=ON >/dev/null
	scripts/tidy

format: $(NPM_TOOLS)
	@scripts/install-packages $(LINT_PACKAGES)
	$(LIST_CPP) | xargs -0 clang-format -i
	npm run format

bench: build $(NPM_TOOLS)
	@scripts/install-packages $(BENCH_PACKAGES)
	@scripts/install-py-spy
	@scripts/install-from-conda duckdb duckdb-cli
	$(WITH_SPENT) INPUTS="$(INPUTS)" python3 -B bench/run.py $(ONLY)

clean:
	rm -rf build

-include make/package.mk
