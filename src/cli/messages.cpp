#include "cli/messages.h"

#include <cstdio>

#include "base/diagnostics.h"
#include "base/lines.h"
#include "base/progress.h"
#include "base/text.h"

#include "views/terminal.h"

namespace spent::cli {
namespace {

views::Terminal error_terminal() { return views::Terminal::of(Output::standard_error()); }

/// Through stdio, which does not throw: there is nowhere left to report a failure.
void write_to_error(const std::string& text) {
  wipe_progress();
  std::fputs(text.c_str(), stderr);
}

void print_message(views::Style style, std::string_view label, std::string_view text) {
  std::string message = error_terminal().paint(style, label);
  do {
    message += visible(take_line(text)) + '\n';
  } while (!text.empty());
  write_to_error(message);
}

}  // namespace

void print_error(std::string_view text) { print_message(views::Style::bad, "spent: ", text); }

void print_warnings(const std::vector<Warning>& warnings) {
  for (const Warning& warning : warnings)
    print_message(views::Style::warning, "warning: ", describe(warning));
}

void print_notice(std::string_view text) { write_to_error(visible(text) + '\n'); }

void print_written(std::string_view path) {
  if (path != "-") print_notice(fmt::format("wrote {}", path));
}

}  // namespace spent::cli
