#!/usr/bin/env bash
# Every unit of the release build compiles for 64-bit Arm, where only the portable paths exist.
# Nothing is linked, since that takes Arm builds of the libraries; their headers are the same everywhere.
set -euo pipefail

compile() {
  aarch64-linux-gnu-g++ -std=c++20 -Wall -Wextra -Werror -Wno-missing-field-initializers -Wno-subobject-linkage \
    -Isrc -Iinclude -idirafter /usr/include -DSPENT_VERSION='""' -fsyntax-only "$1"
}
export -f compile
printf '%s\0' build/release/CMakeFiles/spent{,_commands,_binary}.dir/Unity/unity_src_*.cxx |
  xargs -0 -P "$(nproc)" -I{} bash -c 'compile "$1"' _ {}
