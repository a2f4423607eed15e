#pragma once

#include <string>
#include <vector>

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

  void declare(Options& options);
  unsigned thread_count() const;
  /// Shows progress on a terminal. Warnings are left for the caller to print.
  std::vector<formats::Contents> load(const std::vector<std::string>& paths) const;
};

/// The positional FILE arguments.
Option files_argument(std::vector<std::string>& paths, std::string help);
/// --format table|json|csv|markdown, and any further choices.
Option format_option(std::string& format, const std::vector<std::string>& more = {});

/// An input as a word of a command to type. Standard input cannot be read again, so it becomes FILE.
std::string input_word(const std::string& path);
/// " OPTION VALUE" for each value that is not empty, for a command to type.
std::string option_words(std::string_view option, const std::vector<std::string>& values);
/// For a source file that was given in place of a profile or a command: what to do with it. Else empty.
std::string advice_for_source(const std::string& path);

/// Throws Error, naming the command that suits the input, unless it holds this model.
void require_model(const formats::Contents& contents, formats::Model model);

}  // namespace spent::cli
