profile <- function(expr, interval = 0.01, output = NULL,
                    open = interactive() || !is.null(getOption("viewer")), summary = TRUE) {
  if (missing(expr)) stop("give the code to profile, as in spent::profile({ ... })")
  if (!is.numeric(interval) || length(interval) != 1 || !is.finite(interval) || interval <= 0) {
    stop("`interval` must be a positive number of seconds")
  }
  if (!is.null(output) && !dir.exists(dirname(output))) stop("the folder of `output` does not exist: ", dirname(output))
  binary <- find_binary()

  # RStudio's viewer shows only files under the session's temporary folder.
  folder <- tempfile("spent-")
  dir.create(folder)
  samples <- file.path(folder, "Rprof.out")
  source <- file.path(folder, "block.R")
  report <- if (is.null(output)) file.path(folder, "index.html") else absolute(output)
  start <- getwd()

  text <- block_text(substitute(expr))
  writeLines(enc2utf8(text), source, useBytes = TRUE)
  # As a promise, the block runs where it was written, with no frame of eval().
  held <- new.env()
  do.call(delayedAssign, list("block", parse_block(text), parent.frame(), held))

  before <- options(keep.source = TRUE)
  # On exit, so that a block that fails or is interrupted gets its report too.
  on.exit({
    options(before)
    drop_outer_frames(samples)
    run(binary, c("report", samples, "--expr", source, "--source", start, "-o", report))
    if (summary) print_summary(binary, c(samples, "--expr", source, "--source", start))
    if (open) {
      show_report(report)
    } else if (is.null(output)) {
      message("The report is ", report, " until R exits; output = \"report.html\" keeps it.")
    }
  })
  .spent_sample(held$block, samples, interval)
  invisible(structure(report, rprof = samples, source = source))
}

find_binary <- function() {
  binary <- Sys.which(path.expand(getOption("spent.binary", "spent")))
  if (!nzchar(binary)) {
    stop("the program spent was not found; put it on the PATH, or set options(spent.binary = \"/path/to/spent\")",
         call. = FALSE)
  }
  absolute(binary)
}

# The block may change the working directory.
absolute <- function(path) {
  file.path(normalizePath(dirname(path), mustWork = TRUE), basename(path))
}

run <- function(binary, arguments) {
  said <- suppressWarnings(system2(binary, shQuote(arguments), stdout = TRUE, stderr = TRUE))
  if (!is.null(attr(said, "status"))) stop(paste(said, collapse = "\n"), call. = FALSE)
  for (line in grep("^warning: ", said, value = TRUE)) message(line)
}

# Without the commands that it ends with, which would name temporary files.
print_summary <- function(binary, arguments) {
  lines <- suppressWarnings(system2(binary, shQuote(arguments), stdout = TRUE, stderr = FALSE,
                                    env = paste0("COLUMNS=", getOption("width"))))
  Encoding(lines) <- "UTF-8"
  message(paste(lines[cumsum(lines == "Next") == 0], collapse = "\n"))
}

show_report <- function(report) {
  viewer <- getOption("viewer")
  in_viewer <- is.function(viewer) && startsWith(normalizePath(report), normalizePath(tempdir()))
  if (in_viewer) viewer(report) else utils::browseURL(report)
}
