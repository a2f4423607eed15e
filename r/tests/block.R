# What needs no binary. tests/peers/r-package.sh in spent's repository tests the rest.
block_of <- function(text, keep) parse(text = text, keep.source = keep)[[1]][[2]]
typed <- c("f({ # slow", "  x<-1", "})")

stopifnot(
  identical(spent:::block_text(block_of(typed, TRUE)), c("{ # slow", "  x<-1", "}")),
  identical(spent:::block_text(block_of(typed, FALSE)), c("{", "    x <- 1", "}")),
  identical(spent:::block_text(quote(g(2L))), c("{", "    g(2L)", "}")),
  identical(eval(spent:::parse_block(spent:::block_text(quote(0.12345678901234567)))), 0.12345678901234567)
)

changed <- block_of(typed, TRUE)
changed[[2]] <- quote(y)
stopifnot(identical(spent:::block_text(changed), c("{", "    y", "}")))

samples <- tempfile()
writeLines(c("sample.interval=10000", "\"g\" 1#2 \".spent_sample\" \"spent::profile\" 2#9 \"caller\" "), samples)
spent:::drop_outer_frames(samples)
stopifnot(identical(readLines(samples), c("sample.interval=10000", "\"g\" 1#2 ")))

options(spent.binary = "no-such-program")
ran <- FALSE
refusal <- tryCatch(spent::profile(ran <- TRUE), error = conditionMessage)
stopifnot(grepl("spent.binary", refusal, fixed = TRUE), !ran)
