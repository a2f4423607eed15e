#!/bin/bash
# Has `go tool pprof` and callgrind_annotate read what spent exports. Needs golang-go and valgrind.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
python3 -B tests/peers/exports.py "$scratch"
