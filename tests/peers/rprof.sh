#!/bin/bash
# Profiles a script with Rprof, and holds spent against summaryRprof. Needs r-base-core.
set -euo pipefail
peers=$PWD/tests/peers
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cat > work.R <<'END'
fib <- function(n) if (n < 2) n else fib(n - 1) + fib(n - 2)
grow <- function(n) {
  out <- c()
  for (i in seq_len(n)) out <- c(out, i)
  out
}
work <- function() {
  fib(26)
  grow(15000)
  sapply(1:20, function(i) sum(sort(runif(50000))))
}
END
Rscript - <<'END'
source("work.R", keep.source = TRUE)
Rprof("work.Rprof", interval = 0.01, line.profiling = TRUE, gc.profiling = TRUE, memory.profiling = TRUE)
invisible(work())
Rprof(NULL)
save_samples <- function(table, file) {
  samples <- round(table[c("self.time", "total.time")] / 0.01)
  write.table(samples, file, sep = "\t", quote = FALSE, col.names = FALSE)
}
save_samples(summaryRprof("work.Rprof")$by.total, "functions.tsv")
save_samples(summaryRprof("work.Rprof", lines = "show")$by.line, "lines.tsv")
END
python3 -B "$peers/rprof.py"
