#include "profile/held/culprit.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/units.h"
#include "profile/own_lines.h"

namespace spent::profile {
namespace {

std::vector<Row> rows_of(const Profile& profile, const Metric& metric, bool lines) {
  return lines ? own_lines(profile, metric) : top_rows(profile, metric, Grouping::function, Order::self);
}

}  // namespace

double Culprit::cost(const Profile& profile, const Metric& metric) const {
  const std::vector<Row> rows = rows_of(profile, metric, is_line);
  const auto found = std::ranges::find(rows, row.group, &Row::group);
  return found == rows.end() ? 0 : found->self;
}

Finding Culprit::finding(const Profile& profile, std::string rule, std::string text) const {
  return {std::move(rule), std::move(text), std::string(profile.symbols[row.file]), row.line,
          std::string(row.name)};
}

std::optional<Culprit> culprit_of(const Profile& profile, const Metric& metric) {
  const std::vector<Row> lines = rows_of(profile, metric, true);
  const std::vector<Row> functions = rows_of(profile, metric, false);
  double on_lines = 0;
  for (const Row& line : lines) on_lines += line.self;
  // A function is the answer only if it has more than the line, even without all that any line has.
  const auto elsewhere = std::ranges::find_if(functions, [&](const Row& function) {
    return lines.empty() || function.self > std::max(lines.front().self, on_lines) ||
           (function.self > lines.front().self &&
            profile.symbols[function.function].kind == Kind::unprofiled);
  });
  const bool is_line = elsewhere == functions.end();
  if (is_line && lines.empty()) return std::nullopt;
  const Row& row = is_line ? lines.front() : *elsewhere;
  if (row.self <= 0) return std::nullopt;
  const std::string name =
      is_line ? fmt::format("{}:{}", base_name(profile.symbols[row.file]), row.line) : label(profile, row);
  return Culprit{row, elide_middle(name, 80), is_line};
}

std::string whole_percent(double fraction) { return fmt::format("{:.0f}%", 100 * fraction); }

std::string part_of_core_time(double part, double whole, std::string_view adjective) {
  constexpr double kHour = 3600e6;
  const double size = whole >= kHour ? kHour : 1e6;
  return fmt::format("{} of the {} {} {}", format_quantity(part / size, unit::kHours),
                     format_quantity(whole / size, unit::kHours), adjective,
                     whole >= kHour ? "core-hours" : "core-seconds");
}

}  // namespace spent::profile
