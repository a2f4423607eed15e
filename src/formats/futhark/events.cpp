#include "formats/futhark/events.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/lines.h"
#include "base/scan.h"
#include "base/units.h"

namespace spent::formats::futhark {
namespace {

using profile::Kind;
using profile::NodeId;
using profile::Range;

enum MetricIndex : std::uint8_t { kTime, kCount, kWall, kThreadTime };

/// Removes the digits at the end, and `before` from before them.
bool take_last_number(std::string_view& text, char before, std::uint32_t& number) {
  std::string_view rest = text;
  const auto value = take_last_integer(rest);
  if (!value || *value > INT32_MAX || !rest.ends_with(before)) return false;
  number = static_cast<std::uint32_t>(*value);
  text = rest.substr(0, rest.size() - 1);
  return true;
}

/// Removes ":LINE:COL-ENDCOL" or ":LINE:COL-ENDLINE:ENDCOL" from the end, since a path may hold anything.
std::optional<Range> take_range(std::string_view& link) {
  Range range;
  const bool one_line = take_last_number(link, '-', range.end_column);
  if (!one_line &&
      !(take_last_number(link, ':', range.end_column) && take_last_number(link, '-', range.end_line))) {
    return std::nullopt;
  }
  if (!take_last_number(link, ':', range.column) || !take_last_number(link, ':', range.line))
    return std::nullopt;
  if (one_line) range.end_line = range.line;
  return range.line == 0 ? std::nullopt : std::optional(range);
}

/// The name without the compiler's counters, which change from build to build.
std::string without_counters(std::string_view name) {
  constexpr std::size_t kLeastDigits =
      3;  // Fewer, as in "stage_1_", are part of the name, except at its end.
  std::string stable(take_until(name, '_'));
  while (!name.empty()) {
    std::string_view part = take_until(name, '_');
    const std::size_t digits = std::min(part.find_first_not_of("0123456789"), part.size());
    const bool counter = digits >= kLeastDigits || (digits == part.size() && name.empty());
    stable.append(counter ? "" : "_").append(part.substr(counter ? digits : 0));
  }
  return stable;
}

/// The provenance's call sites, outermost first, with the event's name below them.
NodeId add_stack(profile::Profile& profile, std::string_view name, std::string_view provenance) {
  profile::Symbols& symbols = profile.symbols;
  NodeId node = profile::kRoot;
  profile::RangeId innermost;
  while (!provenance.empty()) {
    const std::string_view link = provenance.substr(0, provenance.find("->"));
    provenance.remove_prefix(std::min(link.size() + 2, provenance.size()));
    std::string_view path = link;
    std::optional<Range> range = take_range(path);
    if (!range) continue;
    range->file = symbols.add_file(path);
    innermost = symbols.add_range(*range);
    const auto call_site = symbols.add_function(
        {.name = link, .file = range->file, .line = range->line, .kind = Kind::call_site});
    node = profile.tree.child(node, symbols.add_frame({call_site, innermost}));
  }

  const std::string stable_name = without_counters(name);
  profile::Function function{.name = name, .stable_name = stable_name};
  if (const std::size_t dot = name.rfind('.'); dot != std::string_view::npos)
    function.module = name.substr(0, dot);
  if (name.starts_with("copy_") || name.starts_with("map_transpose") ||
      name.starts_with("futhark_mc_copy_")) {
    function.kind = Kind::copy;  // These share a name wherever they are, so they have no one place.
  } else if (innermost.valid()) {
    function.file = symbols[innermost].file;
    function.line = symbols[innermost].line;
  }
  return profile.tree.child(node, symbols.add_frame({symbols.add_function(function), innermost}));
}

/// From lines such as "grid=(576,1,1)", or "grid=576" three times over.
Value::Object launch_details(std::string_view lines) {
  Value::Array grid;
  Value::Array block;
  Value::Array shared;
  double threads = 1;
  while (!lines.empty()) {
    std::string_view values = take_line(lines);
    const std::string_view key = trim(take_until(values, '='));
    Value::Array* into = key == "grid"            ? &grid
                         : key == "block"         ? &block
                         : key == "shared memory" ? &shared
                                                  : nullptr;
    take_prefix(values, "(");
    while (const auto number = into == nullptr ? std::nullopt : take_number(values)) {
      into->emplace_back(*number);
      if (into != &shared) threads *= *number;
      take_prefix(values, ",");
    }
  }
  if (grid.empty()) return {};
  return {{"grid", grid},
          {"block", block},
          {"threads", threads},
          {"shared_memory", shared.empty() ? Value() : shared[0]}};
}

}  // namespace

void EventKind::clear() {
  for (std::string* field : {&name, &provenance, &description, &details}) field->clear();
}

void EventFields::text(const JsonPath& path, std::size_t level, std::string_view text) {
  const std::string_view key = path[level];
  if (is_word(key, "name")) kind.name = text;
  if (is_word(key, "provenance")) kind.provenance = text;
  if (is_word(key, "description")) kind.description = text;
}

void EventFields::number(const JsonPath& path, std::size_t level, double number) {
  if (is_word(path[level], "duration")) duration = number;
  if (is_word(path[level], "details"))
    kind.details.append(path[level + 1]).append("=").append(format_exact(number)).append("\n");
}

void EventFields::clear() {
  kind.clear();
  duration.reset();
}

EventRecorder::EventRecorder(profile::Profile& profile) : profile_(profile) {
  profile.add_metric("time", unit::kMicroseconds, profile::Role::time);
  profile.add_metric("count", unit::kCount, profile::Role::count);
  profile.add_metric("wall", unit::kMicroseconds, profile::Role::wall_time);
  profile.add_metric("thread_time", unit::kMicroseconds, profile::Role::time);
  profile.metrics[kCount].label = "events";
  profile.column_unit = profile::ColumnUnit::bytes;
  profile.timeline.holds_events = true;
  profile.timeline.details.emplace_back();  // For the events that have none.
  profile.timeline.axis_note = "Starts are the durations added up, without host work and idle time.";
  profile.how_to_get_lines = "Futhark records them from version 0.25.32.";
}

EventRecorder::Layer EventRecorder::layer_of(std::string_view name) {
  if (!name.starts_with("futhark_mc_")) return Layer::none;
  if (name.ends_with("_total")) return Layer::loop;
  return contains(name, "_parloop_") ? Layer::chunk : Layer::task;
}

const EventRecorder::Entry& EventRecorder::entry_for(const EventKind& kind) {
  const auto [entry, added] = entries_.try_emplace(kind);
  if (added) {
    std::vector<Value::Object>& details = profile_.timeline.details;
    Value::Object launch = launch_details(kind.details + kind.description);
    const std::size_t index = launch.empty() ? 0 : details.size();
    if (index != 0) details.push_back(std::move(launch));
    entry->second = {add_stack(profile_, kind.name, kind.provenance), layer_of(kind.name),
                     static_cast<double>(index)};
    multicore_ = multicore_ || entry->second.layer != Layer::none;
  }
  return entry->second;
}

void EventRecorder::add(const EventKind& kind, double duration) {
  const Entry& entry = entry_for(kind);
  profile_.add_sample(entry.node, {duration, 1, entry.layer == Layer::task ? duration : 0,
                                   entry.layer == Layer::chunk ? duration : 0});
  profile_.timeline.detail_indexes.push_back(entry.detail_index);
}

void EventRecorder::finish() {
  profile::Timeline& timeline = profile_.timeline;
  if (timeline.details.size() == 1) {
    timeline.details = {};
    timeline.detail_indexes = {};
  }
  if (!multicore_) return profile_.metrics.resize(kWall);
  profile_.default_metric = kWall;
  timeline.axis_note =
      "Starts are the durations added up; a task, its loops and their chunks overlap in truth.";
  const double wall = profile_.metrics[kWall].total();
  if (const auto own = profile_.benchmark.profiled_time; own && wall > *own) {
    profile_.warnings.push_back(fmt::format(
        "the tasks add up to {}, but the run took {}: nested parallel tasks count once for each level",
        format_quantity(wall, unit::kMicroseconds), format_quantity(*own, unit::kMicroseconds)));
  }
}

}  // namespace spent::formats::futhark
