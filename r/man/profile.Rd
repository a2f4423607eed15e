\name{profile}
\alias{profile}
\title{Profile a Block of Code and Open the Report}
\description{
Runs the block under \code{\link[utils]{Rprof}} with line, memory and garbage collection profiling, has the
program \command{spent} write an HTML report with the block's text as its source, prints its summary, and
opens it.
}
\usage{
profile(expr, interval = 0.01, output = NULL,
        open = interactive() || !is.null(getOption("viewer")), summary = TRUE)
}
\arguments{
  \item{expr}{The code, usually in braces. It runs in the calling environment, so its assignments stay.}
  \item{interval}{Seconds of CPU time between samples.}
  \item{output}{Where to write the report. By default it goes in the session's temporary folder.}
  \item{open}{Whether to show the report: in RStudio's viewer if there is one and the report is in the
    temporary folder, and otherwise in the browser.}
  \item{summary}{Whether to print the findings and the costliest functions and lines, as a message.}
}
\details{
The program is looked for on the \env{PATH}, unless the option \code{spent.binary} gives its path.

Files that the block reads with \code{\link{source}} get line numbers too. Functions that were defined
earlier have them only if they came from a file and the option \code{keep.source} was set, as it is at the
console.

A block that fails or is interrupted still gets its report.
}
\value{
Invisibly, the path of the report. Its attributes \code{rprof} and \code{source} are the paths of the
profile and of the block's text, which last as long as the session.
}
\examples{
if (nzchar(Sys.which("spent"))) {
  spent::profile({
    out <- c()
    for (i in 1:10000) out <- c(out, i)
  })
}
}
