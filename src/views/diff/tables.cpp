#include "views/diff/tables.h"

#include <algorithm>
#include <array>

#include "base/units.h"

namespace spent::views::diff {
namespace {

/// `names` come first for programs; people read the figures first, which line up whatever the names.
std::vector<Column> with_change_columns(std::vector<Column> names, const std::vector<Column>& labels,
                                        const std::string& unit) {
  const std::string plain(unit::kPlain);
  names.insert(names.end(), {{"old", "", unit},
                             {"new", "", unit},
                             {"change", "", unit},
                             {"relative", "", plain},
                             {"significant"},
                             {"p_value", "", plain},
                             {"status"},
                             {"", "old", unit},
                             {"", "new", unit},
                             {.heading = "change", .unit = unit, .style = Style::bold},
                             {.heading = "relative", .unit = plain, .drop_order = 1},
                             {"", "verdict"}});
  names.insert(names.end(), labels.begin(), labels.end());
  return names;
}

/// Never by colour alone, so that it survives a pipe.
std::string row_verdict(const Change& change, std::string_view status) {
  const bool rose = change.difference() > 0;
  if (change.difference() == 0) return "= same";
  const std::string_view mark = !change.significant ? "?" : !*change.significant ? "~" : rose ? "▲" : "▼";
  const std::string_view word = status != "both" ? status : mark == "~" ? "noise" : rose ? "more" : "less";
  return fmt::format("{} {}", mark, word);
}

Table::Cells change_cells(const Change& change, std::string_view status, std::string_view unit,
                          bool estimated) {
  return {change.before,
          change.after,
          change.difference(),
          change.relative(),
          change.significant,
          change.p_value,
          status,
          change.before,
          change.after,
          estimate_mark(estimated) + signed_quantity(change.difference(), unit),
          relative_text(change),
          row_verdict(change, status)};
}

Table::Cells untimed_cells(const Dataset& dataset) {
  const auto mean = [&](std::size_t side, double value) {
    return dataset.outcomes[side] == Outcome::timed ? Value(value) : Value();
  };
  const Value before = mean(kOld, dataset.change.before);
  const Value after = mean(kNew, dataset.change.after);
  const std::string_view status = dataset_status(dataset);
  return {before, after,  {},    {}, {}, {},
          status, before, after, {}, {}, fmt::format("{} {}", dataset.newly_failing() ? "▲" : "·", status)};
}

Table::Cells joined(Table::Cells names, const Table::Cells& figures, const Table::Cells& labels) {
  names.insert(names.end(), figures.begin(), figures.end());
  names.insert(names.end(), labels.begin(), labels.end());
  return names;
}

Value margin_text(std::optional<double> margin, std::string_view unit) {
  return margin ? Value("±" + format_quantity(*margin, unit)) : Value();
}

Value gate_value(const std::optional<Gate>& gate) {
  if (!gate) return {};
  Value::Array datasets;
  for (const Dataset* dataset : gate->datasets) datasets.emplace_back(dataset->name);
  Value::Array causes;
  if (gate->total) causes.emplace_back("total");
  for (const Clock* clock : gate->clocks) causes.emplace_back(profile::role_name(clock->role));
  if (!datasets.empty()) causes.emplace_back("datasets");
  if (gate->failed_run) causes.emplace_back("failed_runs");
  if (gate->untested != Untested::no) causes.emplace_back("nothing_compared");
  return Value::Object{
      {"percent", gate->percent}, {"tripped", gate->tripped()}, {"causes", causes}, {"datasets", datasets}};
}

Value change_value(const Change& change, std::optional<double> margin) {
  return Value::Object{{"old", change.before},
                       {"new", change.after},
                       {"change", change.difference()},
                       {"relative", change.relative()},
                       {"significant", change.significant},
                       {"p_value", change.p_value},
                       {"margin", margin}};
}

}  // namespace

Table changes_table(const Changes& changes, profile::Grouping grouping, profile::Order order,
                    const std::string& unit, std::size_t size) {
  constexpr std::array kHeadings{"function", "line", "file", "module"};
  const bool functions = grouping == profile::Grouping::function;
  const auto row = [&changes, &unit, order, functions](std::size_t index) {
    const ChangedRow& changed = changes.rows[index];
    const Subject& subject = changes.subjects[changed.number];
    const Value module = Value::unless_empty(subject.module);
    const Value old_name = Value::unless_empty(subject.old_label);
    return joined({subject.label, module, Value::unless_empty(subject.file), Value::unless_zero(subject.line),
                   old_name, changed.estimated},
                  change_cells(changed.by(order), presence_name(changed.presence), unit, changed.estimated),
                  {subject.label, functions ? module : Value(), old_name});
  };
  return {with_change_columns({{"name"},
                               {"module"},
                               {"file"},
                               {"line", "", std::string(unit::kPlain)},
                               {"old_name"},
                               {"estimated"}},
                              {{"", kHeadings[static_cast<std::size_t>(grouping)]},
                               {.heading = "module", .drop_order = 2, .style = Style::dim},
                               {.heading = "was", .drop_order = 3, .style = Style::dim}},
                              unit),
          size, row};
}

Table datasets_table(const std::vector<Dataset>& datasets) {
  const std::string time(unit::kMicroseconds);
  const std::string count(unit::kCount);
  const auto row = [&datasets](std::size_t index) {
    const Dataset& dataset = datasets[index];
    const auto [old_runs, new_runs] = dataset.timed_runs;
    return joined({dataset.name, old_runs, new_runs, dataset.margin},
                  dataset.timed() ? change_cells(dataset.change, "both", unit::kMicroseconds, false)
                                  : untimed_cells(dataset),
                  {margin_text(dataset.margin, unit::kMicroseconds), dataset.name});
  };
  return {
      with_change_columns(
          {{"name"}, {"old_runs", "", count}, {"new_runs", "", count}, {"margin", "", time}},
          {{.heading = "noise", .unit = time, .drop_order = 2, .style = Style::dim}, {"", "dataset"}}, time),
      datasets.size(), row};
}

Table clocks_table(const std::vector<Clock>& clocks) {
  const std::string time(unit::kSeconds);
  const auto row = [&clocks](std::size_t index) {
    const Clock& clock = clocks[index];
    return joined({}, change_cells(clock.change, "both", unit::kSeconds, false),
                  {margin_text(clock.margin, unit::kSeconds), clock_name(clock)});
  };
  return {with_change_columns(
              {}, {{.heading = "noise", .unit = time, .drop_order = 2, .style = Style::dim}, {"", "clock"}},
              time),
          clocks.size(), row};
}

void write_outline(JsonWriter& json, const Outline& outline) {
  constexpr std::array kMethods{"repeats", "samples", "run_times", "allowance", "counted", "none"};
  const Comparison& comparison = outline.comparison;
  const Sides& sides = comparison.sides;
  const Change& total = comparison.total;
  json.member("metric", Value::Object{{"name", sides.metric}, {"unit", sides.unit}, {"total", total.after}});
  json.member("runs", Value::Object{{"old", sides.runs[kOld].size()}, {"new", sides.runs[kNew].size()}});
  json.member("method", kMethods[static_cast<std::size_t>(comparison.method)]);
  json.member("paired", sides.noise.sequence == Sequence::in_turn);
  json.member("total", change_value(total, comparison.margin));
  for (const profile::Role role : {profile::Role::wall_time, profile::Role::cpu_time}) {
    const auto clock = std::ranges::find(comparison.clocks, role, &Clock::role);
    json.member(profile::role_name(role),
                clock == comparison.clocks.end() ? Value() : change_value(clock->change, clock->margin));
  }
  Value::Array failed;
  for (const FailedRun& run : comparison.failed) failed.emplace_back(run.name);
  json.member("failed_runs", failed);
  json.member("gate", gate_value(outline.gate)).key("datasets");
  write_rows(json, datasets_table(comparison.datasets));
}

}  // namespace spent::views::diff
