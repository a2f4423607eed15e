#pragma once

#include <string>
#include <vector>

#include "analysis/inputs.h"
#include "base/progress.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "formats/format.h"
#include "views/table.h"

namespace spent::cli {

/// --input-format, --strict and --threads, and reading with them.
struct InputOptions {
  std::string format;
  bool strict = false;
  std::size_t threads = 0;
  std::string time_zone;  ///< Declared by the commands that need it.
  formats::Needs needs;
  std::function<jobs::Site()> site;  ///< Without it, the site file that is found.

  void declare(Options& options);
  unsigned thread_count() const;
  /// Lets `load` read the paths, with progress on a terminal. Warnings are left for the caller to print.
  template <class Load>
  auto read(const std::vector<std::string>& paths, const Load& load) const {
    Progress progress("reading");
    try {
      return load(paths, reading(progress));
    } catch (const Error& error) {
      advise_if_source(paths, error);
      throw;
    }
  }
  std::vector<formats::Contents> load(const std::vector<std::string>& paths) const;

 private:
  formats::ReadOptions reading(Progress& progress) const;
  static void advise_if_source(const std::vector<std::string>& paths, const Error& error);
};

/// The positional FILE arguments.
Option files_argument(std::vector<std::string>& paths, std::string help);
/// --format table|json|csv|markdown, and any further choices.
Option format_option(std::string& format, const std::vector<std::string>& more = {});

/// An input as a word of a command to type. Standard input cannot be read again, so it becomes FILE,
/// and no name stands for several files.
std::string input_word(const std::string& path);
/// " OPTION VALUE" for each value that is not empty, for a command to type.
std::string option_words(std::string_view option, const std::vector<std::string>& values);
/// For a source file that was given in place of a profile or a command: what to do with it. Else empty.
std::string advice_for_source(const std::string& path);

/// Throws UsageError, naming the option, unless its value is a regular expression.
void check_pattern(const std::string& expression, std::string_view option);

}  // namespace spent::cli
