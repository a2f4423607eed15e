#pragma once

#include <spent/diagnostics.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/output.h"

namespace spent::views {

enum class Style : std::uint8_t { plain, bold, dim, accent, good, warning, bad };

/// What the reader's screen can show.
struct Terminal {
  std::size_t width = 100;
  bool colour = false;
  bool interactive = false;

  /// COLUMNS overrides the width. With neither that nor a terminal, names are never shortened.
  static Terminal of(const Output& out);
  static constexpr std::size_t kUnlimited = 1 << 20;

  /// The width for running text and bars, which stays readable on a very wide screen.
  std::size_t prose_width() const;
  /// `text` must already be visible(): this adds colour and nothing else.
  std::string paint(Style style, std::string_view text) const;
};

/// A bar of exactly `width` columns, filled in eighths.
std::string bar(double fraction, std::size_t width);
/// The values, from 0 to their peak, in at most `width` columns; each column shows the peak of its stretch.
std::string sparkline(std::span<const double> values, std::size_t width);

// The parts that every summary is made of. Each makes its text visible.
/// "name · format", then the facts joined by " · " and wrapped.
void print_heading(Output& out, const Terminal& terminal, std::string_view name, std::string_view format,
                   const std::vector<std::string>& facts);
void print_findings(Output& out, const Terminal& terminal, const std::vector<Finding>& findings);
/// A blank line and a bold title.
void print_section(Output& out, const Terminal& terminal, std::string_view title);
/// Dim, wrapped text, such as a table's footnote.
void print_note(Output& out, const Terminal& terminal, std::string_view text);
struct NextStep {
  std::string command;
  std::string purpose;
};
void print_next_steps(Output& out, const Terminal& terminal, const std::vector<NextStep>& steps);

}  // namespace spent::views
