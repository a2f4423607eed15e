#!/bin/bash
# Prints real recordings with many of perf script's options, and holds each to perf report.
# shellcheck source=tests/peers/recording.bash
source tests/peers/recording.bash

if ! perf record -o probe.data true > /dev/null 2>&1; then
  echo "perf cannot record here"
  exit 77
fi
cat > mill.c <<'C'
void add(void) {
  for (volatile long i = 0; i < 100000000; i++) {}
}
int main(void) { add(); }
C
cc -g mill.c -o mill

for stacks in '' -g; do
  perf record -q -e cpu-clock:u -F 499 --sample-cpu --switch-events $stacks -o perf.data ./mill
  samples=$(perf report -i perf.data --stdio -n --no-children -g none --sort sym 2> /dev/null | awk '!/^#/ && $4 == "add" {print $2}')
  for option in --header --ns --show-{task,switch,mmap,round}-events --fields=ip,sym \
    --fields={comm,tid,period,time,event,cpu,'comm,tid,period,event'},ip,sym \
    --fields=+{pid,misc,srcline,srccode,insn}; do
    perf script -i perf.data "$option" > printed 2> /dev/null
    spent top printed --metric samples --strict --format json |
      jq -e ".rows[0] | .name == \"add\" and .self == $samples" > /dev/null || fail "perf script $option, $stacks"
  done
done
echo "perf script's fields: passed"
