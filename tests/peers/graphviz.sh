#!/bin/bash
# Graphviz lays out every kind of DOT output without a complaint, and sees the nodes and labels meant.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

fail() {
  echo "graphviz: $*" >&2
  exit 1
}

# Lays out the graphs on standard input, in the given format.
lay_out() {
  dot "-T$1" 2>"$scratch/complaints" || fail "refused: $(cat "$scratch/complaints")"
  [ ! -s "$scratch/complaints" ] || fail "$(cat "$scratch/complaints")"
}

programs=(tests/data/accelerate/*.acc)
for view in --graph "--format dot"; do
  # shellcheck disable=SC2086
  laid_out=$(for program in "${programs[@]}"; do spent program "$program" $view; done | lay_out plain | grep -c '^graph ')
  [ "$laid_out" = "${#programs[@]}" ] || fail "$view: $laid_out graphs of ${#programs[@]}"
done
spent program examples/accelerate/segmented.acc examples/accelerate/segmented.log --graph | lay_out svg >"$scratch/svg"
grep -q 'shared by 2 operations' "$scratch/svg" || fail "no shared time"

# A parameter, unit, the loop, two operations in its test and two in its step, and the result.
nodes=$(spent program tests/data/accelerate/relax.acc --graph | lay_out plain | grep -c '^node ')
[ "$nodes" = 8 ] || fail "relax.acc has $nodes nodes, not 8"

cat >"$scratch/awkward.acc" <<'END'
\a0 -> aforeign {x|\N}<b>&lt;\ (atrace "say \"hi\" \\" a0 a0)
END
for view in --graph "--format dot"; do
  # shellcheck disable=SC2086
  spent program "$scratch/awkward.acc" $view | lay_out svg >"$scratch/svg"
  grep -qF '{x|\N}&lt;b&gt;&amp;lt;\<' "$scratch/svg" || fail "$view: the foreign name changed"
  grep -qF '&quot;say \&quot;hi\&quot; \\&quot;' "$scratch/svg" || fail "$view: the message changed"
done

# Only parsed: laying out thousands of nodes takes Graphviz minutes.
{
  printf '\\a0 -> '
  printf 'if (a0 ! ()) then a0 else %.0s' $(seq 3000)
  echo a0
} >"$scratch/deep.acc"
nodes=$(spent program "$scratch/deep.acc" --graph | gc -n | awk '{print $1}')
[ "$nodes" = 3002 ] || fail "nested conditionals gave $nodes nodes, not 3002"
