.PHONY: install package test-install fuzz

PREFIX ?= /usr/local
PACKAGING_PACKAGES := dpkg-dev file
INSTALL_TEST_PACKAGES := git man-db zsh python3 tmux

# Some shells leave the ~ of PREFIX=~/.local as it is.
install: build
	DESTDIR="$(DESTDIR)" cmake --install build/release --prefix "$(PREFIX:~/%=$(HOME)/%)" --strip

package: build
	@scripts/install-packages $(PACKAGING_PACKAGES)
	cmake --build build/release --target spent_static
	rm -rf build/release/packages
	cpack --config build/release/CPackConfig.cmake

test-install: package
	@scripts/install-packages $(INSTALL_TEST_PACKAGES)
	@scripts/run-each tests/install/*.sh

FUZZ_SECONDS ?= 300
FUZZ_JOBS ?= 2
FUZZ_PACKAGES := clang-19 libclang-rt-19-dev llvm-19 gzip zstd xz-utils bzip2

fuzz:
	@scripts/install-packages $(BUILD_PACKAGES) $(FUZZ_PACKAGES)
	@$(CONFIGURE) fuzz >/dev/null
	cmake --build build/fuzz --target spent_fuzz -j $(JOBS)
	fuzz/run $(FUZZ_SECONDS) $(FUZZ_JOBS) $(ONLY)
