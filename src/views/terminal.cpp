#include "views/terminal.h"

#include <fmt/color.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/environment.h"
#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"

namespace spent::views {
namespace {

fmt::text_style text_style(Style style) {
  switch (style) {
    case Style::plain:
      break;
    case Style::bold:
      return fmt::emphasis::bold;
    case Style::dim:
      return fmt::emphasis::faint;
    case Style::accent:
      return fmt::fg(fmt::terminal_color::cyan);
    case Style::good:
      return fmt::fg(fmt::terminal_color::green);
    case Style::warning:
      return fmt::fg(fmt::terminal_color::yellow);
    case Style::bad:
      return fmt::fg(fmt::terminal_color::red);
  }
  return {};
}

std::size_t in_steps(double fraction, std::size_t steps) {
  return fraction > 0 ? static_cast<std::size_t>(std::lround(std::min(fraction, 1.0) * steps)) : 0;
}

}  // namespace

Terminal Terminal::of(const Output& out) {
  constexpr std::size_t kNarrowest = 20;
  Terminal terminal{.width = kUnlimited, .interactive = isatty(out.descriptor()) == 1};
  terminal.colour = terminal.interactive && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
  if (winsize size{}; terminal.interactive) {
    terminal.width = ioctl(out.descriptor(), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
  }
  if (const auto columns = parse_integer(variable("COLUMNS")); columns > 0U) terminal.width = *columns;
  terminal.width = std::clamp(terminal.width, kNarrowest, kUnlimited);
  return terminal;
}

std::size_t Terminal::prose_width() const { return std::min<std::size_t>(width, 100); }

std::string Terminal::paint(Style style, std::string_view text) const {
  return colour && !text.empty() ? fmt::format(text_style(style), "{}", text) : std::string(text);
}

std::string bar(double fraction, std::size_t width) {
  constexpr std::array<std::string_view, 9> kEighths{" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
  std::size_t eighths = in_steps(fraction, 8 * width);
  std::string text;
  for (std::size_t column = 0; column < width; ++column) {
    const std::size_t here = std::min<std::size_t>(eighths, 8);
    text += kEighths[here];
    eighths -= here;
  }
  return text;
}

std::string sparkline(std::span<const double> values, std::size_t width) {
  constexpr std::array<std::string_view, 8> kHeights{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  width = std::min(width, values.size());
  std::string text;
  const double peak = values.empty() ? 0 : std::ranges::max(values);
  for (std::size_t column = 0; column < width; ++column) {
    const std::size_t first = column * values.size() / width;
    const double here = std::ranges::max(values.subspan(first, (column + 1) * values.size() / width - first));
    text += kHeights[in_steps(share(here, peak), kHeights.size() - 1)];
  }
  return text;
}

void print_heading(Output& out, const Terminal& terminal, std::string_view name, std::string_view format,
                   const std::vector<std::string>& facts) {
  const std::string suffix = fmt::format(" · {}", format);
  const std::size_t room = terminal.width - std::min(display_width(suffix), terminal.width / 2);
  out.print("{}{}\n", terminal.paint(Style::bold, elide_middle(visible(name), room)),
            terminal.paint(Style::dim, suffix));
  std::size_t used = 0;
  for (const std::string& fact : facts) {
    const std::string shown = elide_middle(visible(fact), terminal.width);
    if (used > 0) {
      const bool fits = used + 3 + display_width(shown) <= terminal.prose_width();
      out.write(fits ? terminal.paint(Style::dim, " · ") : "\n");
      used = fits ? used + 3 : 0;
    }
    out.write(shown);
    used += display_width(shown);
  }
  if (used > 0) out.put('\n');
}

void print_findings(Output& out, const Terminal& terminal, const std::vector<Finding>& findings) {
  if (!findings.empty()) out.put('\n');
  for (const Finding& finding : findings) {
    std::string mark = terminal.paint(Style::warning, "▲");
    for (const std::string& line : wrap(visible(finding.text), terminal.prose_width() - 2)) {
      out.print("{} {}\n", std::exchange(mark, " "), elide_middle(line, terminal.width - 2));
    }
  }
}

void print_section(Output& out, const Terminal& terminal, std::string_view title) {
  out.print("\n{}\n", terminal.paint(Style::bold, elide_middle(visible(title), terminal.width)));
}

void print_note(Output& out, const Terminal& terminal, std::string_view text) {
  for (const std::string& line : wrap(visible(text), terminal.prose_width())) {
    out.print("{}\n", terminal.paint(Style::dim, line));
  }
}

void print_next_steps(Output& out, const Terminal& terminal, const std::vector<NextStep>& steps) {
  if (steps.empty()) return;
  print_section(out, terminal, "Next");
  std::size_t commands = 0;
  std::size_t purposes = 0;
  for (const NextStep& step : steps) {
    commands = std::max(commands, display_width(visible(step.command)));
    purposes = std::max(purposes, display_width(visible(step.purpose)));
  }
  // A command is there to be copied, so it is never shortened; the purposes give way.
  const bool explain = commands + purposes + 6 <= terminal.width;
  for (const NextStep& step : steps) {
    const std::string command = visible(step.command);
    out.print("  {}", terminal.paint(Style::accent, command));
    if (explain) {
      out.print("{:{}}{}", "", commands - display_width(command) + 2,
                terminal.paint(Style::dim, "# " + visible(step.purpose)));
    }
    out.put('\n');
  }
}

}  // namespace spent::views
