#include "cli/messages.h"

#include <cstdio>

#include "base/diagnostics.h"
#include "base/lines.h"
#include "base/text.h"
#include "base/units.h"
#include "views/terminal.h"

namespace spent::cli {
namespace {

views::Terminal error_terminal() { return views::Terminal::of(Output::standard_error()); }

/// Through stdio, which does not throw: there is nowhere left to report a failure.
void write_to_error(const std::string& text) { std::fputs(text.c_str(), stderr); }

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

ProgressLine::~ProgressLine() {
  if (shown_) write_to_error("\r\x1b[K");
}

void ProgressLine::update(std::uint64_t done, std::optional<std::uint64_t> size) {
  if (done < done_) earlier_files_ += done_;
  done_ = done;
  if (Clock::now() < due_) return;
  due_ = Clock::now() + kPause;
  if (!error_terminal().interactive) return;
  shown_ = true;
  const auto read = static_cast<double>(earlier_files_ + done);
  const std::string bar = size && earlier_files_ == 0 ? views::bar(share(read, *size), 20) + "▏" : "";
  write_to_error(fmt::format("\r{}read {}\x1b[K", bar, format_quantity(read, unit::kBytes)));
}

}  // namespace spent::cli
