grow <- function(n) {
  out <- c()
  for (i in seq_len(n)) out <- c(out, i)
  out
}
x <- grow(12000)
y <- sort(runif(1e6))
