# The block in braces: as it was typed if R kept that, and otherwise as R prints it.
block_text <- function(code) {
  if (!is.call(code) || !identical(code[[1]], as.name("{"))) code <- call("{", code)
  typed <- typed_text(code)
  if (!is.null(typed)) return(typed)
  printed <- deparse(code, width.cutoff = 100L)
  if (is_text_of(printed, code)) printed else exact_text(code)
}

exact_text <- function(code) {
  deparse(code, width.cutoff = 100L, control = c("keepInteger", "keepNA", "niceNames", "digits17"))
}

# It is the text that runs, so it must be the same code to the last digit.
is_text_of <- function(text, code) {
  parsed <- tryCatch(parse(text = text, keep.source = FALSE), error = function(e) NULL)
  length(parsed) == 1 && identical(exact_text(parsed[[1]]), exact_text(code))
}

typed_text <- function(block) {
  whole <- attr(block, "wholeSrcref")
  if (is.null(whole)) return(NULL)
  # The whole reference runs from the top of the file to the closing brace.
  starts <- c(1L, 2L, 5L, 7L)
  whole[starts] <- attr(block, "srcref")[[1]][starts]
  text <- as.character(whole)
  if (is_text_of(text, block)) text
}

# The name is the one whose text `spent --expr` supplies.
parse_block <- function(text) {
  parse(text = text, srcfile = srcfilecopy("<expr>", text), keep.source = TRUE)[[1]]
}

.spent_sample <- function(block, samples, interval) {
  on.exit(utils::Rprof(NULL))
  utils::Rprof(samples, interval = interval, memory.profiling = TRUE, gc.profiling = TRUE,
               line.profiling = TRUE, numfiles = 10000L, bufsize = 1000000L)
  block
}

# Stacks run from the inside out, so ours and our callers' are the rest of the line.
drop_outer_frames <- function(samples) {
  lines <- readLines(samples, warn = FALSE)
  lines <- sub("(\"utils::Rprof\" ([0-9]+#[0-9]+ )?)?\"\\.spent_sample\" .*$", "", lines, useBytes = TRUE)
  writeLines(lines[nzchar(lines)], samples, useBytes = TRUE)
}
