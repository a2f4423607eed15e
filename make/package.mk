.PHONY: install package test-install

PREFIX ?= /usr/local
PACKAGING_PACKAGES := dpkg-dev file
INSTALL_TEST_PACKAGES := git man-db zsh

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
