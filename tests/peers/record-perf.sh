#!/bin/bash
# Records a real C program with perf, where the kernel allows it.
source tests/peers/recording.bash

if ! perf record -o probe.data true > /dev/null 2>&1; then
  echo "perf cannot record here"
  exit 77
fi
cat > spin.c <<'C'
#include <stdio.h>
void spin(void) {
  for (volatile long i = 0; i < 100000000; i++) {}
}
int main(int argc, char** argv) {
  spin();
  if (argc > 1) for (fclose(fopen("ready", "w"));;) spin();
  return 4;
}
C
cc -g spin.c -o spin
exits 4 spent record -o first -- ./spin
samples=$(perf script -i first/perf.data -F period | wc -l)
holds ".metric.total == $samples and .rows[0].name == \"spin\"" top first --metric samples
rm spin.c
exits 0 spent source first
says out "volatile long i"

stopped INT 130 -o interrupted -- ./spin wait
holds '.rows[0].name == "spin"' top interrupted
echo "record with perf: passed"
