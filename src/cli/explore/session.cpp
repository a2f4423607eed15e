#include "cli/explore/session.h"

#include <filesystem>

#include "base/diagnostics.h"
#include "base/output.h"
#include "cli/shared_options.h"
#include "terminal/tty/tty.h"

namespace spent::cli {

void require_terminal(const std::string& plain_command) {
  if (const std::string lack = terminal::lack_of_terminal(); !lack.empty())
    throw UsageError(
        fmt::format("{}, so there is nothing to explore in; for plain text, use {}", lack, plain_command));
}

void run_in_terminal(terminal::Shell& shell) {
  const std::vector<std::string> commands = shell.run(*terminal::open_terminal());
  Output out = Output::standard_output();
  for (const std::string& command : commands) out.print("{}\n", command);
  out.finish();
}

void require_readable_again(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (std::error_code ignored; path == "-" || std::filesystem::is_other(path, ignored))
      throw Error("This has to read the input again, and that came from a pipe.");
  }
}

std::string input_words(const std::vector<std::string>& paths) {
  std::string words;
  for (const std::string& path : paths) words += " " + input_word(path);
  return words;
}

}  // namespace spent::cli
