# Simulates a drug trial, then bootstraps the effect on all cores.
library(parallel)
set.seed(1)

enrol <- function(count) {
  dose <- runif(count, 0, 10)
  response <- 0.3 * dose + rnorm(count)
  data.frame(dose, response)
}

bootstrap <- function(patients) {
  rows <- sample(nrow(patients), replace = TRUE)
  cov(patients$dose[rows], patients$response[rows]) / var(patients$dose[rows])
}

patients <- enrol(20000)
effects <- mclapply(1:3000, function(round) bootstrap(patients), mc.cores = 2)
print(quantile(unlist(effects), c(0.025, 0.975)))
