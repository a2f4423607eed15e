#!/bin/bash
# Checks and installs the R package, and profiles blocks with it.
source tests/peers/recording.bash

exits 0 R CMD build "$root/r"
exits 0 R CMD check --no-manual spent_*.tar.gz
says out "Status: OK"

cat > use.R <<'R'
shown <- NULL
options(viewer = function(path) shown <<- path)
answer <- function(report, ...) {
  words <- c(..., attr(report, "rprof"), "--expr", attr(report, "source"))
  system2("spent", shQuote(words), stdout = TRUE)
}
caller <- function() {
  n <- 15000
  report <- spent::profile({
    out <- c()
    for (i in seq_len(n)) out <- c(out,i) # the slow line
  })
  stopifnot(length(out) == n)
  report
}
report <- caller()
stopifnot(identical(shown, c(report)), grepl("<!doctype html>", readLines(report, 1), ignore.case = TRUE))
lines <- read.csv(text = answer(report, "top", "--by", "line", "--format", "csv"))
stopifnot(lines$file[1] == "<expr>", lines$line[1] == 3)
stopifnot(!grepl("caller|spent|Rprof", read.csv(text = answer(report, "top", "-n", 0, "--format", "csv"))$name))
typed <- if (getOption("keep.source")) "c(out,i) # the slow line" else "c(out, i)"
stopifnot(any(grepl(typed, answer(report, "source"), fixed = TRUE)))

options(viewer = NULL, browser = function(url) shown <<- url)
failure <- tryCatch(spent::profile(stop("boom"), output = "it's here.html", open = TRUE), error = conditionMessage)
stopifnot(failure == "boom", file.exists("it's here.html"), basename(shown) == "it's here.html")
told <- capture.output(spent::profile(1, open = FALSE), type = "message")
stopifnot(any(grepl("^<expr>:[0-9]+ .*sqrt", capture.output(spent::profile({
  for (i in 1:3e6) sqrt(i)
}, open = FALSE), type = "message"))))
stopifnot(any(grepl("index.html until R exits", told)))
stopifnot(grepl("does not exist", tryCatch(spent::profile(1, output = "absent/a.html"), error = conditionMessage)))
R
export R_LIBS=$PWD/spent.Rcheck
exits 0 Rscript use.R
exits 0 Rscript -e 'options(keep.source = TRUE); source("use.R")'
echo "the R package: passed"
