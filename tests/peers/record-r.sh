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
says err "Error: unfinished.R:2:0: unexpected end of input"

exits 3 spent record -o inline -- Rscript -e 'x <- sort(runif(2e6))' -e 'quit(status = as.integer(commandArgs(TRUE)))' 3
exits 0 spent source inline
says out "sort(runif(2e6))"

mkdir $'odd\nname'
echo 'quit(status = 4)' > $'odd\nname/caf\xe9.R'
exits 4 env -C $'odd\nname' LC_ALL=C.UTF-8 spent record -o $'caf\xe9' -- Rscript $'caf\xe9.R'

printf '#!/usr/bin/env Rscript\nwhile (file.size("killed/Rprof.out") == 0) sort(runif(1e5))\n' > endless
printf 'file.create("ready")\nrepeat {}\n' >> endless
chmod +x endless
stopped TERM 143 -o killed -- ./endless
holds 'any(.rows[]; .file == "./endless" and .line == 2)' top killed --by line
echo "record with R: passed"
