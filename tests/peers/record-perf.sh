#!/bin/bash
# Records real C, OpenMP and MPI programs with perf, where the kernel allows it.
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
samples=$(grep -c cpu-clock first/perf.txt)
holds ".metric.total == $samples and .rows[0].name == \"spin\"" top first --metric samples
rm spin.c
exits 0 spent source first
says out "volatile long i"

stopped INT 130 -o interrupted -- ./spin wait
holds '.rows[0].name == "spin"' top interrupted

cat > burn.h <<'C'
#include <time.h>
static inline __attribute__((always_inline)) void burn(double seconds) {
  struct timespec from, now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &from);
  do {
    for (volatile int i = 0; i < 500000; i++) {}
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  } while (now.tv_sec - from.tv_sec + (now.tv_nsec - from.tv_nsec) / 1e9 < seconds);
}
__attribute__((noinline)) void prepare(double seconds) { burn(seconds); }
__attribute__((noinline)) void solve(double seconds) { burn(seconds * 1.0001); }
C
cat > threads.c <<'C'
#include "burn.h"
int main(void) {
  prepare(1.5);
#pragma omp parallel for
  for (int part = 0; part < 2; part++) solve(1);
}
C
cc -O2 -g -fopenmp threads.c -o threads
exits 0 env OMP_NUM_THREADS=2 spent record -o two --cores 2 -- ./threads
takes prepare 1.5 two
takes solve 2 two
takes solve 1 two --track " thread "
idles_at threads.c 3 two
exits 0 env OMP_NUM_THREADS=1 spent record -o one --cores 1 --interval 20ms -- ./threads
holds '.metric.total | . > 150 and . < 200' top one --metric samples
# Each real run is set against the estimate that the two-core run gives for it.
for run in one two; do
  held=$(spent $run --format json | jq -c '.held | {cores, wall: (.wall_seconds - .parts.starved / .cores)}')
  holds "$held as \$real | .held.estimates[] | select(.cores == \$real.cores).wall_seconds / \$real.wall |
         . > 0.85 and . < 1.15" two
done

cat > ranks.c <<'C'
#include <mpi.h>
#include "burn.h"
int main(int argc, char** argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  solve(rank == 0 ? 2 : 0.5);
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Finalize();
}
C
mpicc -O2 -g ranks.c -o ranks
launch=(mpirun --allow-run-as-root --oversubscribe --mca btl "self,vader" --mca oob_tcp_if_include lo -n 2)
exits 0 "${launch[@]}" spent record -o inside -- ./ranks
takes solve 2 inside --track "rank 0"
takes solve 0.5 inside --track "rank 1"
holds '.held.parts.spinning > 0.7 and any(.findings[]; .rule == "uneven" and (.text | test("rank 0 did")))' inside
exits 0 spent record -o outside -- "${launch[@]}" ./ranks
takes solve 2.5 outside
echo "record with perf: passed"
