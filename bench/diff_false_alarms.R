# The program that diff_false_alarms.py repeats: arithmetic, sorting and allocation for about a second.
# Usage: Rscript diff_false_alarms.R ROUNDS
arguments <- commandArgs(trailingOnly = TRUE)

walk <- function(steps) {
  position <- 0
  for (step in steps) position <- 0.99 * position + step
  position
}
resample <- function(values) median(sample(values, replace = TRUE))
name_all <- function(values) paste0("id", round(values * 100))

set.seed(1)
values <- rnorm(100000)
for (round in seq_len(as.integer(arguments[1]))) {
  walk(values)
  resample(values)
  name_all(values[1:10000])
}
