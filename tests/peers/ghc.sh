#!/bin/bash
# Compiles and profiles a program, and holds spent against the totals that GHC and ghc-events state.
# Needs ghc, ghc-prof and libghc-ghc-events-dev.
set -euo pipefail
peers=$PWD/tests/peers
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp examples/leak/Leak.hs "$scratch"
cd "$scratch"

ghc -v0 -O0 -prof -fprof-auto -eventlog -rtsopts Leak.hs -o leak
./leak +RTS -P -l-au -potext -oltime.eventlog > /dev/null
./leak +RTS -pj -pojson > /dev/null
./leak +RTS -hy -i0.05 -l-au -olheap.eventlog > /dev/null
python3 -B "$peers/ghc.py"
