# Profiles an R process for `spent record`. R reads it as it starts, since R_TESTS names it: unlike a
# profile file, that works under --vanilla and leaves the user's own alone. R still reads and runs the script
# by itself. Lines that start with "#spent" tell the recorder which statement runs, and when.
if (file.access(Sys.getenv("SPENT_SPOOL"), 2) == 0) local(envir = new.env(parent = baseenv()), {
  spool <- Sys.getenv("SPENT_SPOOL")
  interval <- as.numeric(Sys.getenv("SPENT_R_MICROSECONDS")) / 1e6
  home <- getwd()
  rprof <- utils::Rprof
  lent <- FALSE     # R has one profiler, and the script may want it.
  since <- NULL     # The CPU time at which sampling started, while it is on.
  script <- NULL
  statements <- expression()
  current <- 1L
  is_named <- FALSE
  packages <- character()
  globals <- character()
  knitted <- 0L

  # Nothing here may stop the script, and the recorder drops the samples that have this name.
  .spent_hook <- function(work) {
    jit <- .Internal(enableJIT(0L))
    on.exit(.Internal(enableJIT(jit)))
    tryCatch(work, error = function(error) NULL, warning = function(warning) NULL)
  }
  cpu <- function() sum(proc.time()[1:2])
  samples_file <- function() file.path(spool, paste0("R-", Sys.getpid()))
  mark <- function(kind, text = "") {
    cat(sprintf("#spent %s %.0f ", kind, 1e6 * unclass(Sys.time())), gsub("\n", "?", text, useBytes = TRUE), "\n",
        sep = "", file = samples_file(), append = TRUE)
  }
  replace_function <- function(space, name, edit) {
    changed <- space[[name]]
    body(changed) <- edit(body(changed))
    locked <- bindingIsLocked(name, space)
    unlockBinding(name, space)
    space[[name]] <- changed
    if (locked) lockBinding(name, space)
  }
  before <- function(space, name, action) {
    replace_function(space, name, function(body) call("{", as.call(list(action)), body))
  }
  after <- function(space, name, action) {
    replace_function(space, name, function(body) call("{", call("on.exit", as.call(list(action))), body))
  }

  # Sampling

  # Stopping is the only way to make R write what it has.
  pause <- function() {
    if (is.null(since)) return()
    rprof(NULL)
    since <<- NULL
    mark("pause")
  }
  resume <- function() {
    mark("statement", if (current <= length(statements)) place(script, first_line(current)) else "")
    if (lent || !is.null(since)) return()
    rprof(samples_file(), append = TRUE, interval = interval, memory.profiling = TRUE, gc.profiling = TRUE,
          line.profiling = TRUE, numfiles = 10000L, bufsize = 1000000L)
    since <<- cpu()
  }
  settle <- function() {
    pause()
    list_functions()
  }

  # Rprof does not say which package a function is from.
  list_functions <- function() {
    for (package in setdiff(loadedNamespaces(), packages)) {
      packages <<- c(packages, package)
      file <- file.path(spool, paste0("package-", package))
      if (file.exists(file)) next
      names <- names(asNamespace(package))
      writeLines(paste0(ifelse(names %in% getNamespaceExports(package), "+", "-"), names), file, useBytes = TRUE)
    }
    added <- setdiff(names(globalenv()), globals)
    globals <<- c(globals, added)
    if (length(added) > 0) cat(paste0("+", added, "\n"), sep = "", file = file.path(spool, "package-"), append = TRUE)
  }

  # The script's lines

  # A file name that tells the recorder on which line of the file the code's first line stands.
  place <- function(file, line) paste0(file, "@@", line)
  first_line <- function(statement) attr(statements, "srcref")[[statement]][1]
  absolute <- function(file) if (startsWith(file, "/")) file else file.path(getwd(), file)

  read_script <- function() {
    words <- commandArgs()
    words <- gsub("~+~", " ", words[cumsum(words == "--args") == 0], fixed = TRUE, useBytes = TRUE)
    following <- function(option) words[which(words == option) + 1]
    code <- gsub("~n~", "\n", following("-e"), fixed = TRUE, useBytes = TRUE)
    file <- c(sub("^--file=", "", words[startsWith(words, "--file=")], useBytes = TRUE), following("-f"), "-")[1]
    if (length(code) > 0) {
      if (any(grepl("RSOCK", code, useBytes = TRUE))) return()  # A cluster's worker.
      file <- paste0(samples_file(), ".expr")
      writeLines(code, file, useBytes = TRUE)
    }
    if (file == "-") file <- Sys.readlink("/proc/self/fd/0")
    if (!isTRUE(file.size(file) > 0)) return()  # A pipe can be read only once.
    script <<- absolute(file)
    text <- readLines(file, warn = FALSE)
    text[1] <- sub("^\xef\xbb\xbf", "", text[1], useBytes = TRUE)
    statements <<- statements_in(text)
  }

  # A script may hold text that R never parses, such as the data of scan(), which ends at an empty line.
  statements_in <- function(text) {
    for (attempt in 1:20) {
      parsed <- tryCatch(suppressWarnings(parse(text = text, keep.source = TRUE)), error = conditionMessage)
      if (is.expression(parsed)) return(parsed)
      from <- min(as.integer(sub("^<text>:([0-9]+):.*", "\\1", parsed, useBytes = TRUE)), length(text))
      text[seq_along(text) >= from & cumsum(seq_along(text) >= from & text == "") == 0] <- ""
    }
    expression()
  }

  # R gives each statement that it reads a source file of its own, with no name and with lines from 1.
  name_source <- function(code) {
    pending <- list(code)
    while (!is_named && length(pending) > 0 && current <= length(statements)) {
      code <- pending[[1]]
      parts <- as.list(code)
      is_function <- identical(parts[[1]], as.name("function")) && length(parts) > 3
      origin <- attr(if (is_function) parts[[4]] else code, "srcfile")
      if (is.environment(origin) && identical(origin$filename, "")) {
        origin$filename <- place(script, first_line(current))
        is_named <<- TRUE
      }
      pending <- c(pending[-1], parts[vapply(parts, is.call, NA)])
    }
  }

  # After an error that the script survives, or data that looks like code, the count of statements is off.
  find_statement <- function(code) {
    opening <- function(code) deparse(code, nlines = 1L, control = NULL)
    for (index in current + 0:200) {
      if (index > length(statements)) break
      if (identical(opening(statements[[index]]), opening(code))) return(current <<- index)
    }
  }

  end_statement <- function(code) {
    # A new start resets the timer, so statements that are too short for a sample must leave it running.
    if (!is.null(since) && cpu() - since >= interval) settle()
    find_statement(code)
    if (is.call(code)) name_source(code)
    current <<- current + 1L
    is_named <<- FALSE
    resume()
  }

  # Other sources

  # knitr parses each chunk apart, as "<text>".
  place_of_chunk <- function(lines) {
    document <- if (isNamespaceLoaded("knitr")) knitr::current_input(dir = TRUE)
    if (is.null(document) || length(lines) == 0) return()
    text <- trimws(readLines(document, warn = FALSE))
    lines <- trimws(lines)
    starts <- Filter(function(at) identical(text[at + seq_along(lines) - 1], lines), which(text == lines[1]))
    if (length(starts) == 0) return()
    knitted <<- c(starts[starts > knitted], starts)[1]
    place(document, knitted)
  }

  # Only a statement inside braces reports its line.
  in_braces <- function(parsed) {
    origin <- attr(parsed, "srcfile")
    name <- if (identical(origin$filename, "<text>")) place_of_chunk(origin$lines)
    if (is.null(name)) return(parsed)
    origin$filename <- name
    for (index in which(vapply(parsed, is.call, NA))) {
      parsed[[index]] <- structure(call("{", parsed[[index]]), srcref = attr(parsed, "srcref")[c(index, index)],
                                   srcfile = origin)
    }
    parsed
  }

  follow_chunks <- function(...) {
    adjust <- function(parsed, caller) {
      if (!identical(environmentName(topenv(caller)), "evaluate")) return(parsed)
      adjusted <- .spent_hook(in_braces(parsed))
      if (is.null(adjusted)) parsed else adjusted
    }
    replace_function(baseenv(), "parse", function(body) bquote({
      parsed <- .(body)
      .(adjust)(parsed, parent.frame())
    }))
  }

  # R keeps a file's name as it was given, which says nothing once the folder has changed.
  findable <- function(name) {
    moved <- .spent_hook(getwd() != home && file.exists(name))
    if (isTRUE(moved)) absolute(name) else name
  }

  # Workers

  follow_workers <- function(...) {
    space <- asNamespace("parallel")
    # A forked process has no timer, and would write its copy of its parent's samples.
    after(space, "mcfork", function() .spent_hook({
      if (!file.exists(samples_file())) mark("start", home)
      resume()
    }))
    before(space, "mcfork", function() .spent_hook(settle()))
    # A worker may be killed as soon as it has answered.
    flush <- function() .spent_hook({
      settle()
      resume()
    })
    replace_function(space, "sendMaster", function(body) call("{", quote(what), as.call(list(flush)), body))
    before(space, "mcexit", function() .spent_hook(settle()))
    # A function that goes to another process takes its source file along.
    before(space, "postNode", function() .spent_hook(name_source(sys.call(1))))
  }

  begin <- function() {
    options(keep.source = TRUE)
    mark("start", home)
    .spent_hook(read_script())
    addTaskCallback(function(code, ...) {
      .spent_hook(end_statement(code))
      TRUE
    }, name = "profile")
    reg.finalizer(.BaseNamespaceEnv, function(space) .spent_hook(settle()), onexit = TRUE)
    resume()
  }

  .spent_hook({
    replace_function(baseenv(), "srcfilecopy", function(body) bquote({
      filename <- .(findable)(filename)
      .(body)
    }))
    lend <- function(filename) .spent_hook({
      pause()
      lent <<- length(filename) > 0 && nzchar(filename)
    })
    replace_function(asNamespace("utils"), "Rprof", function(body) bquote({
      .(lend)(filename)
      on.exit(.(function() .spent_hook(resume()))())
      .(body)
    }))
    setHook(packageEvent("parallel", "onLoad"), function(...) .spent_hook(follow_workers()))
    setHook(packageEvent("evaluate", "onLoad"), function(...) .spent_hook(follow_chunks()))
    after(baseenv(), ".First.sys", function() .spent_hook(begin()))  # The last step of R's start.
  })
})
if (nzchar(Sys.getenv("SPENT_R_TESTS"))) source(Sys.getenv("SPENT_R_TESTS"))
