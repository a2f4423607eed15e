#include <fstream>
#include <iostream>
#include <sstream>

#include "base/diagnostics.h"
#include "base/output.h"
#include "base/scan.h"
#include "base/text.h"
#include "record/recipe.h"

namespace spent::record {
namespace {

/// What R runs in place of the script, which it would read without line numbers. source() would put its
/// frames under every sample, and break `if (sys.nframe() == 0) main()`. So each statement becomes a promise,
/// and the driver appends their names to its own file: R then forces them at top level, with no frame of
/// ours, and prints values, warnings and errors as it always does.
constexpr std::string_view kDriver = R"r(
  options(keep.source = TRUE)
  reader <- file(copy, encoding = encoding)
  text <- readLines(reader, warn = FALSE)
  close(reader)
  if (length(text) > 0) text[1] <- sub("^\xef\xbb\xbf", "", text[1], useBytes = TRUE)
  origin <- srcfilecopy(name, text, isFile = file.exists(name))
  statements <- tryCatch(parse(text = text, srcfile = origin, keep.source = TRUE),
                         error = function(error) stop(conditionMessage(error), call. = FALSE))
  promises <- sprintf(".spent_statement_%d", seq_along(statements))
  for (i in seq_along(statements)) {
    # A promise holds on to its value, which rm() could then not free and a change would have to copy.
    # So it unbinds itself, and an assignment gives it none.
    assigns <- class(statements[[i]])[1] %in% c("<-", "=")
    parts <- c(as.name("{"), bquote(.Internal(remove(.(promises[i]), .AutoloadEnv, FALSE))),
               as.list(statements[i]), if (assigns) quote(invisible()))
    # Only a statement inside braces reports its line.
    block <- structure(as.call(parts), srcref = attr(statements, "srcref")[rep(i, length(parts))],
                       srcfile = origin)
    do.call(delayedAssign, list(promises[i], block, globalenv(), .AutoloadEnv))
  }
  cat(promises, file = driver, sep = "\n", append = TRUE)

  # Scripts find their own path here.
  arguments <- commandArgs()
  at <- grep("^--file=", arguments)[1]
  arguments <- append(arguments[-at], gsub(" ", "~+~", own_words, fixed = TRUE, useBytes = TRUE), at - 1)
  trailing <- commandArgs(trailingOnly = TRUE)
  unlockBinding("commandArgs", baseenv())
  assign("commandArgs", function(trailingOnly = FALSE) if (trailingOnly) trailing else arguments, baseenv())
  lockBinding("commandArgs", baseenv())

  utils::Rprof(output, interval = 0.01, memory.profiling = TRUE, gc.profiling = TRUE, line.profiling = TRUE,
               numfiles = 10000L, bufsize = 1000000L)
)r";

/// A literal that means the same bytes in any locale.
std::string r_string(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    const bool plain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
    literal += plain ? std::string(1, c) : fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
  }
  return literal + '"';
}

class RRecipe final : public Recipe {
 public:
  explicit RRecipe(const Request& request) {
    const Words& words = request.command;
    auto word = words.begin() + request.program + 1;
    options_.assign(words.begin(), word);
    for (; word != words.end() && (word->starts_with("--") || *word == "-e"); ++word) {
      if (*word != "-e") {
        options_.push_back(*word);
        if (std::string_view option = *word; take_prefix(option, "--encoding=")) encoding_ = option;
      } else if (word + 1 != words.end()) {
        text_ += *++word + '\n';
        own_words_.insert(own_words_.end(), {"-e", *word});
      }
    }
    if (own_words_.empty()) {
      if (word == words.end()) throw UsageError("Rscript needs a script or -e EXPRESSION to be recorded");
      read_script(*word++);
    }
    arguments_.assign(word, words.end());
  }

  Words prepare(Folder& folder) override {
    const std::string driver = folder.scratch() / "driver.R";
    folder.manifest.profiles = {"Rprof.out"};
    std::string own_words;
    for (const std::string& word : own_words_) own_words += (own_words.empty() ? "" : ", ") + r_string(word);

    Output out = Output::file(driver);
    out.print("invisible(local(envir = new.env(parent = baseenv()), {{\n  own_words <- c({})\n", own_words);
    const auto define = [&](std::string_view variable, const std::string& text) {
      out.print("  {} <- {}\n", variable, r_string(text));
    };
    define("name", name_);
    define("copy", folder.save_source(name_, text_));
    define("encoding", encoding_);
    define("driver", driver);
    define("output", folder.path() / folder.manifest.profiles.front());
    out.print("{}}}))\n", kDriver);
    out.finish();

    Words command = options_;
    // R's start-up script splits and expands this word, so it must not hold an odd name of a folder above.
    const bool survives = driver.find_first_of("\t\n\\*?[") == std::string::npos;
    command.push_back(survives ? driver : "./" + std::filesystem::proximate(driver).native());
    command.insert(command.end(), arguments_.begin(), arguments_.end());
    return command;
  }

  std::string advice() const override {
    return "R starts to profile once the script has parsed, and writes its samples in blocks, so a run that "
           "is killed early leaves none";
  }

 private:
  void read_script(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    if (path != "-") {
      if (!file) fail_with_errno(path + ": cannot open the script");
      name_ = path;
    }
    std::ostringstream text;
    text << (path == "-" ? std::cin.rdbuf() : file.rdbuf());
    text_ = text.str();
    own_words_ = {"--file=" + path};
  }

  Words options_;    ///< From the first word up to the script.
  Words own_words_;  ///< How R would have been told of the script.
  Words arguments_;
  std::string name_ = "<expr>";
  std::string text_;
  std::string encoding_ = "native.enc";
};

}  // namespace

bool r_suits(const Request& request) {
  return base_name(request.command[request.program]).starts_with("Rscript");
}

std::unique_ptr<Recipe> r_recipe(const Request& request) { return std::make_unique<RRecipe>(request); }

}  // namespace spent::record
