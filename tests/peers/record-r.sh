#!/bin/bash
# Records real R scripts: they must behave as under Rscript alone, and get lines with no frame of ours.
source tests/peers/recording.bash

cat > "my script.R" <<'R'
source("größe.R")
commandArgs()
commandArgs(trailingOnly = TRUE)
if (sys.nframe() == 0) cat("top level\n")
invisible(1)
NULL
ls(all.names = TRUE)
search()
readLines("stdin")
big <- numeric(2e7)
held <- gc()["Vcells", "max used"]
big[1] <- 1
cat("copied:", gc()["Vcells", "max used"] > held + 1e7, "\n")
invisible(big)
rm(big)
cat("freed:", gc()["Vcells", "used"] < 1e7, "\n")
warning("careful")
x <- grow(15000)
end <- proc.time()[[1]] + 0.2; while (proc.time()[[1]] < end) for (i in 1:1e5) y <- i * 2
fail <- function() stop("boom")
(function() fail())()
R
cat > größe.R <<'R'
grow <- function(n) {
  out <- c()
  for (i in seq_len(n)) out <- c(out, i)
}
R
exits 1 Rscript --vanilla "my script.R" "a b" '$x' --file=y <<< input
mv out plain.out && mv err plain.err
exits 1 spent record -o first -- Rscript --vanilla "my script.R" "a b" '$x' --file=y <<< input
diff plain.out out
diff plain.err <(head -n "$(wc -l < plain.err)" err)
holds 'any(.rows[]; .file == "größe.R" and .line == 3 and .self > 1e7)' top first --by line --metric alloc
holds 'any(.rows[]; .file == "my script.R" and .line == 19 and .self > 0)' top first --by line
holds '[.nodes[] | select(.name == "grow") | .parent] as $parents | ($parents | length > 0) and
       all(.nodes[$parents[] | values]; .parent == null and (.name | test("eval|source|spent") | not))' tree first
samples=$(Rscript -e 'cat(round(summaryRprof("first/Rprof.out", lines = "show")$by.line["größe.R#3", "self.time"] * 100))')
holds "any(.rows[]; .line == 3 and .self == $samples)" top first --by line --metric samples
echo "# edited" > größe.R
exits 0 spent source first
says out "out <- c(out, i)"

echo 'x <- (1' > unfinished.R
exits 1 spent record -o unparsed -- Rscript unfinished.R
says err "unexpected end of input"

exits 3 spent record -o inline -- Rscript -e 'x <- sort(runif(2e6))' -e 'quit(status = as.integer(commandArgs(TRUE)))' 3
exits 0 spent source inline
says out "sort(runif(2e6))"

mkdir $'odd\nname'
echo 'quit(status = 4)' > $'odd\nname/caf\xe9.R'
exits 4 env -C $'odd\nname' LC_ALL=C.UTF-8 spent record -o $'caf\xe9' -- Rscript $'caf\xe9.R'

printf '#!/usr/bin/env Rscript\nwhile (!file.exists("killed/Rprof.out")) sort(runif(1e5))\n' > endless
printf 'file.create("ready")\nrepeat {}\n' >> endless
chmod +x endless
stopped TERM 143 -o killed -- ./endless
holds 'any(.rows[]; .file == "endless" and .line == 2)' top killed --by line

cat > burn.R <<'R'
burn <- function(seconds) {
  end <- sum(proc.time()[1:2]) + seconds
  while (sum(proc.time()[1:2]) < end) for (i in 1:2e4) sqrt(i)
}
prepare <- function(seconds) burn(seconds)
simulate <- function(seconds) burn(seconds)
R
cat > fork.R <<'R'
source("burn.R")
prepare(8)
invisible(parallel::mclapply(c(1, 1), function(seconds) simulate(seconds), mc.cores = 2))
R
exits 0 spent record -o fork --cores 2 -- Rscript fork.R
takes simulate 2 fork
idles_at fork.R 2 fork
holds 'any(.rows[]; .name == "parallel")' top fork --by module

cat > cluster.R <<'R'
workers <- parallel::makeCluster(2, master = "127.0.0.1")
invisible(parallel::parLapply(workers, c(0.5, 0.5), function(seconds) { source("burn.R"); simulate(seconds) }))
parallel::stopCluster(workers)
R
printf 'source("burn.R")\nprepare(0.4)\ncat(from_profile, "\\n")\n' > batch.R
echo 'from_profile <- "mine"' > .Rprofile
printf -- '```{r}\nsource("burn.R")\n```\n\n```{r}\nburn(0.6)\n```\n' > paper.Rmd
printf 'source("burn.R")\ntest_that("it works", {\n  expect_null(burn(0.6))\n})\n' > test-it.R
printf 'all:\n\tR CMD BATCH --no-save batch.R\n\tR --no-save -q -f batch.R\n' > Makefile
cat > job.sh <<'S'
make && Rscript cluster.R && Rscript -e 'knitr::knit("paper.Rmd")' && Rscript -e 'testthat::test_file("test-it.R")'
S
exits 0 spent record -o job -- bash job.sh
says batch.Rout mine
takes prepare 0.8 job
takes simulate 1 job
holds 'any(.rows[]; .file == "paper.Rmd" and .line == 6 and .total > 4e5)' top job --by line -n 0
holds 'any(.rows[]; .file == "test-it.R" and .line == 3 and .total > 4e5)' top job --by line -n 0
echo "record with R: passed"
