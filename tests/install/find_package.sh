#!/usr/bin/env bash
# The library's example builds against an installed copy, which has been moved since.
source tests/install/support.bash

install_to first
mv first prefix
! grep -r "$checkout" prefix/lib*/cmake || fail "the installed CMake files name the checkout"

mkdir project
doc_block cmake 1 >project/CMakeLists.txt
build_example -DCMAKE_PREFIX_PATH="$scratch/prefix"

for header in prefix/include/spent/*.h; do
  g++ -std=c++20 -fsyntax-only -Iprefix/include -x c++ - <<<"#include <spent/${header##*/}>"
done
