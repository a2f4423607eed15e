# Sourced by each test, from the repository's root. Leaves it in an empty folder outside the checkout.
set -euo pipefail

checkout=$PWD
build=$checkout/build/release
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "$*" >&2
  exit 1
}

# expect TEXT COMMAND…: the command succeeds and prints the text.
expect() {
  local wanted=$1 output
  shift
  output=$("$@") || fail "failed: $*"
  [[ $output == *"$wanted"* ]] || fail "$*: expected '$wanted' in: $output"
}

install_to() { cmake --install "$build" --prefix "$1" >/dev/null; }

# main_job COMMAND…: gives spent one input of each kind, in the current folder.
main_job() {
  cp -r "$checkout"/examples/{r,cluster,accelerate} .
  gzip -k r/model.out
  # The profile's own count: a sample is a line with a stack.
  local samples
  samples=$(grep -c '"' r/model.out)
  expect "\"name\":\"samples\",\"unit\":\"count\",\"total\":$samples" "$@" r/model.out.gz --format json
  expect make.unique "$@" top r/model.out --focus 'make\.uni' --threads 2
  expect '"jobs":870,' "$@" jobs cluster/march.sacct --timezone UTC --format json
  expect 'cost 5,117.30 EUR' "$@" statements cluster/march.sacct --site cluster/site.yaml --month 2026-03 --timezone UTC
  expect '2,112.47 EUR' cat statements/physics-2026-03.html
  # With no Slurm, they must say so.
  for words in jobs 41207 'fetch dumps'; do
    [[ $(env -u SLURM_CONF "$@" $words 2>&1) == *'run this on a login node'* ]] || fail "spent $words"
  done
  [[ $("$@" explore r/model.out 2>&1 </dev/null) == *terminal* ]] || fail "spent explore"
  expect '"awhile":1' "$@" program accelerate/relax.acc --format json
  "$@" report r/model.out cluster/march.sacct -o page.html
  expect 'Content-Security-Policy' head -n 6 page.html
}

# build_example CMAKE_OPTION…: builds the project that docs/library.md shows, and runs it.
build_example() {
  doc_block cpp 1 >project/hottest.cpp
  cmake -S project -B project/build -G Ninja --log-level=WARNING "$@"
  cmake --build project/build -j "$(nproc)"
  local examples=$checkout/examples
  expect "$(doc_block text 1)" project/build/hottest "$examples/r/model.out"
  expect '870 jobs' project/build/hottest "$examples/cluster/march.sacct"
  expect ' nodes' project/build/hottest "$examples/accelerate/relax.acc"
  expect 'Content-Security-Policy' head -n 6 report.html
}

# doc_block LANGUAGE N: the Nth block of that language in docs/library.md.
doc_block() {
  awk -v fence='```'"$1" -v wanted="$2" \
    '/^```/ { inside = $0 == fence && ++seen == wanted; next } inside' "$checkout/docs/library.md" | grep ''
}
