# What the tests of `spent record` share. They run in a scratch folder with an awkward name.
set -euo pipefail
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/my runs"
cd "$scratch/my runs"
export XDG_CACHE_HOME="$scratch/my cache"

fail() {
  echo "failed: $*" >&2
  exit 1
}

# holds FILTER ARGUMENTS…: the JSON answer of `spent ARGUMENTS` passes the jq filter.
holds() {
  spent "${@:2}" --format json 2> /dev/null | jq -e "$1" > /dev/null || fail "$1 of spent ${*:2}: $(COLUMNS=110 spent "${@:2}" 2>&1 | head -20)"
}

# exits STATUS COMMAND…: its output is left in the files out and err.
exits() {
  local status=0
  "${@:2}" > out 2> err || status=$?
  [ "$status" = "$1" ] || fail "${*:2} exited with $status, not $1: $(cat err)"
}

says() { grep -qF -- "$2" "$1" || fail "$1 lacks '$2': $(cat "$1")"; }

# stopped SIGNAL STATUS ARGUMENTS…: signals `spent record ARGUMENTS` once the command has made the file ready.
stopped() {
  local status=0
  rm -f ready
  # A background job starts with SIGINT ignored, and so may this whole test.
  env --default-signal spent record "${@:3}" > out 2> err &
  timeout 60 bash -c 'until [ -e ready ]; do sleep 0.05; done' || fail "${*:3} never got ready: $(cat err)"
  kill "-$1" $!
  if ! timeout 60 tail --pid=$! --sleep-interval=0.05 --follow /dev/null; then
    kill $!
    fail "${*:3} went on after SIG$1"
  fi
  wait $! 2> /dev/null || status=$?
  [ "$status" = "$2" ] || fail "after SIG$1 the status is $status, not $2: $(cat err)"
}

# takes FUNCTION SECONDS RECORDING [OPTIONS…]: with its callees, it has that much CPU time, within a quarter.
takes() {
  holds "[.rows[] | select(.name == \"$1\").total] | add / 1e6 / $2 | . > 0.75 and . < 1.25" top -n 0 "${@:3}"
}

# idles_at FILE LINE RECORDING: at least 80% of the idle time is due to that line and what it calls.
idles_at() {
  holds ".metric.total as \$all | any(.rows[]; (.file | endswith(\"$1\")) and .line == $2 and .total >= 0.8 * \$all)" \
    top "$3" --by line --metric idle -n 0
}
