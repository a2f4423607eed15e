#!/usr/bin/env bash
# On an emulated Opteron of 2003, which has SSE2 and nothing later, the binary gives the same answers.
set -euo pipefail

same() {
  local here there
  here=$(spent "$@" --format json)
  there=$(qemu-x86_64 -cpu Opteron_G1 "$(command -v spent)" "$@" --format json)
  [[ $here == "$there" ]] || { echo "spent $* differs" >&2 && exit 1; }
}

for profile in examples/r/model.out examples/haskell/wordfreq.prof examples/futhark/signal.json \
  tests/data/ghc/wordfreq/json.prof tests/data/interchange/shapes.callgrind; do
  same top "$profile" -n 0
done
same jobs examples/cluster/torque.log --list
same jobs examples/cluster/march.sacct --list
