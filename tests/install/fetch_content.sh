#!/usr/bin/env bash
# The library's example builds with spent fetched from a local git URL, and gets only the library.
source tests/install/support.bash

# A repository of the files as they are now, committed or not.
mkdir origin project
tar -C "$checkout" --exclude=./build --exclude=./node_modules --exclude=./.git -c . | tar -C origin -x --no-same-owner
git -C origin init -q -b main
git -C origin add .
git -C origin -c user.name=test -c user.email=test@localhost commit -q -m Snapshot
git -C origin clean -q -f -d -X

doc_block cmake 2 | sed "s|file:///path/to/spent|file://$scratch/origin|" >project/CMakeLists.txt
build_example -DCMAKE_UNITY_BUILD=ON

changed=$(git -C origin status --porcelain --ignored; git -C project/build/_deps/spent-src status --porcelain)
[[ -z $changed ]] || fail "the build changed its sources: $changed"
extras=$(find project/build/_deps/spent-build -type f -executable)
[[ -z $extras ]] || fail "the build made more than the library: $extras"
cmake --install project/build --prefix installed
[[ ! -e installed ]] || fail "spent added to the project's install"
