#include "views/profile/held_view.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "base/units.h"
#include "profile/held/culprit.h"
#include "profile/held/findings.h"
#include "profile/held/scaling.h"
#include "views/table.h"

namespace spent::views {
namespace {

using profile::Held;
using profile::kActivityNames;

struct Look {
  std::string_view mark;  ///< Differs too, for a screen without colour.
  Style style;
};
constexpr std::array<Look, kActivityNames.size()> kLooks{{{"█", Style::good},
                                                          {"▓", Style::accent},
                                                          {"▚", Style::warning},
                                                          {"▒", Style::plain},
                                                          {"×", Style::bad},
                                                          {"·", Style::dim}}};

double seconds(double microseconds) { return microseconds / 1e6; }

std::string core_time_text(double microseconds, double scale) {
  constexpr double kHour = 3600e6;
  return format_quantity(microseconds / (scale >= kHour ? kHour : 1e6), unit::kHours);
}
std::string_view core_time_unit(double scale) { return scale >= 3600e6 ? "core-hours" : "core-seconds"; }

using Steps = std::array<int, kLooks.size()>;

/// The parts in whole steps that add up to `all`: each step goes to the part that is owed most.
Steps in_steps(const Held& held, double all) {
  Steps steps{};
  auto owed = held.parts;
  for (int step = 0; step < all && held.core_time > 0; ++step) {
    auto* const most = std::ranges::max_element(owed);
    *most -= held.core_time / all;
    ++steps[most - owed.begin()];
  }
  return steps;
}

void print_bar(Output& out, const Terminal& terminal, const Held& held) {
  const auto width = static_cast<double>(std::min<std::size_t>(terminal.prose_width(), 78));
  std::string bar;
  std::string legend;
  std::size_t legend_width = 0;
  const Steps columns = in_steps(held, width);
  const Steps percents = in_steps(held, 100);
  for (std::size_t part = 0; part < kLooks.size(); ++part) {
    std::string marks;
    for (int column = columns[part]; column > 0; --column) marks += kLooks[part].mark;
    bar += terminal.paint(kLooks[part].style, marks);
    if (percents[part] > 0) {
      const std::string words = fmt::format(" {} {}%", kActivityNames[part], percents[part]);
      if (legend_width > 0) {
        const bool fits = legend_width + words.size() + 4 <= terminal.prose_width();
        legend += fits ? "   " : "\n";
        legend_width = fits ? legend_width + 3 : 0;
      }
      legend += terminal.paint(kLooks[part].style, kLooks[part].mark) + words;
      legend_width += words.size() + 1;
    }
  }
  out.print("{}\n{}\n", bar, legend);
}

}  // namespace

Value held_value(const profile::Profile& profile) {
  if (!profile.held) return {};
  const Held& held = *profile.held;
  Value::Object parts;
  for (std::size_t part = 0; part < held.parts.size(); ++part)
    parts.emplace_back(kActivityNames[part], seconds(held.parts[part]));
  Value::Array choices;
  for (const profile::Estimate& estimate : estimates(held)) {
    choices.emplace_back(Value::Object{{"cores", estimate.cores},
                                       {"wall_seconds", seconds(estimate.wall)},
                                       {"core_seconds", seconds(estimate.core_time())},
                                       {"advised", estimate.is_advised}});
  }
  return Value::Object{{"cores", held.cores},
                       {"wall_seconds", seconds(held.wall)},
                       {"core_seconds", seconds(held.core_time)},
                       {"parts", parts},
                       {"cores_stated", held.cores_were_stated},
                       {"verdict", Value::unless_empty(idle_verdict(profile))},
                       {"estimates", choices}};
}

void print_held(Output& out, const Terminal& terminal, const profile::Profile& profile) {
  if (!profile.held) return;
  const Held& held = *profile.held;
  const std::string holder =
      held.jobs > 1 ? fmt::format("{} held", count_of(static_cast<double>(held.jobs), "job"))
                    : fmt::format("{} {} for {}:", held.cores_were_stated ? "Held" : "Kept up to",
                                  count_of(held.cores, "core") + (held.cores_were_stated ? "" : " busy"),
                                  format_quantity(held.wall, unit::kMicroseconds));
  print_section(out, terminal,
                fmt::format("{} {} {}", holder, core_time_text(held.core_time, held.core_time),
                            core_time_unit(held.core_time)));
  print_bar(out, terminal, held);
  for (const std::string& line : wrap(visible(idle_verdict(profile)), terminal.prose_width())) {
    if (!line.empty()) out.print("{}\n", terminal.paint(Style::bold, line));
  }
}

void print_estimates(Output& out, const Terminal& terminal, const profile::Profile& profile) {
  if (!profile.held) return;
  const Held& held = *profile.held;
  const std::vector<profile::Estimate> choices = estimates(held);
  if (choices.empty() || (held.cores == 1 && choices.front().is_advised)) return;
  std::vector<Table::Cells> rows;
  for (const profile::Estimate& choice : choices) {
    std::string remark = choice.cores == held.cores ? "as recorded" : "";
    if (choice.is_advised) remark += remark.empty() ? "ask for this" : ", and a good choice";
    rows.push_back({choice.cores, estimate_mark(true) + format_quantity(choice.wall, unit::kMicroseconds),
                    estimate_mark(true) + core_time_text(choice.core_time(), held.core_time), remark});
  }
  out.put('\n');
  write_table(
      out,
      Table::of({{.heading = "cores", .unit = std::string(unit::kCount)},
                 {.heading = "wall time", .unit = std::string(unit::kCount)},
                 {.heading = std::string(core_time_unit(held.core_time)), .unit = std::string(unit::kCount)},
                 {.heading = " ", .style = Style::accent}},
                std::move(rows)),
      TableFormat::table, terminal);
  print_note(out, terminal,
             "Estimated from the run's phases; one that filled all its cores is taken to fill more.");
}

std::string coverage_note(const Value::Object& recording) {
  constexpr std::size_t kNamed = 3;
  constexpr double kLeastNamed = 0.005;
  const double* profiled = member(recording, "profiled_cpu_seconds").number();
  const Value::Array* programs = member(recording, "unprofiled").array();
  if (profiled == nullptr || programs == nullptr) return "";
  double total = *profiled;
  std::vector<std::string> named;
  for (const Value& program : *programs) {
    const double* cpu = program["cpu_seconds"].number();
    const std::string* name = program["program"].text();
    if (cpu == nullptr || name == nullptr) return "";
    total += *cpu;
    if (*cpu > 0 && *cpu >= kLeastNamed * total)
      named.push_back(fmt::format("{} ({})", *name, format_quantity(*cpu, unit::kSeconds)));
  }
  if (total == 0) return "";
  if (named.size() > kNamed + 1) {
    named[kNamed] = fmt::format("and {} more", named.size() - kNamed);
    named.resize(kNamed + 1);
  }
  return fmt::format("Profilers saw {} of the CPU time.{}", profile::whole_percent(*profiled / total),
                     named.empty() ? "" : " The rest is in " + absl::StrJoin(named, ", ") + ".");
}

}  // namespace spent::views
