#include "views/profile/events_table.h"

#include <absl/strings/str_join.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "base/units.h"
#include "profile/timeline.h"
#include "profile/tracks.h"
#include "views/profile/columns.h"

namespace spent::views {
namespace {

using profile::NodeId;

/// The functions on a stack, innermost first.
std::vector<std::string_view> names_from(const profile::Profile& profile, NodeId node, std::size_t most) {
  std::vector<std::string_view> names;
  names.reserve(std::min<std::size_t>(most, 32));
  for (; node != profile::kRoot && names.size() < most; node = profile.tree.parent(node)) {
    const profile::FunctionId function = profile.symbols[profile.tree.frame(node)].function;
    if (function.valid()) names.emplace_back(profile.symbols[function].name);
  }
  return names;
}

/// "grid 576×1×1, threads 9216"
Value details_text(const Value::Object& details) {
  std::vector<std::string> parts;
  for (const auto& [key, value] : details) {
    std::vector<std::string> pieces;
    for (const Value& piece : value.array() == nullptr ? Value::Array{value} : *value.array()) {
      if (piece.number() != nullptr) pieces.push_back(format_exact(*piece.number()));
      if (piece.text() != nullptr) pieces.push_back(*piece.text());
    }
    if (!pieces.empty()) parts.push_back(key + " " + absl::StrJoin(pieces, "×"));
  }
  return Value::unless_empty(absl::StrJoin(parts, ", "));
}

void add_stack_columns(TableBuilder& table, const profile::Profile& profile) {
  const std::vector<NodeId>& nodes = profile.timeline.nodes;
  table.add({.key = "name", .heading = profile.timeline.holds_events ? "event" : "function"},
            [&](std::size_t row) {
              const std::vector<std::string_view> names = names_from(profile, nodes[row], 1);
              return names.empty() ? Value() : Value(names.front());
            });
  const auto lines = std::make_shared<profile::Groups>(group_frames(profile, profile::Grouping::line));
  const auto owner = std::make_shared<std::vector<std::uint32_t>>(owners(profile, *lines));
  const auto line_of = [&nodes, lines, owner](std::size_t row) {
    const std::uint32_t line = (*owner)[nodes[row]];
    return line == profile::Groups::kNone ? profile::Groups::Key() : lines->keys[line];
  };
  table.add({.key = "file"},
            [&, line_of](std::size_t row) { return file_value(profile.symbols, line_of(row).file); });
  table.add({.key = "line"}, [line_of](std::size_t row) { return Value::unless_zero(line_of(row).line); });
  table.add({.key = "stack"}, [&](std::size_t row) {
    const std::vector<std::string_view> names = names_from(profile, nodes[row], SIZE_MAX);
    return Value::Array(names.rbegin(), names.rend());
  });
  table.add({.heading = "at", .drop_order = 1, .style = Style::dim}, [&, line_of](std::size_t row) {
    return shown_place(profile, line_of(row).file, line_of(row).line);
  });
  table.add({.heading = "from", .drop_order = 4, .style = Style::dim}, [&](std::size_t row) {
    constexpr std::size_t kShownFrames = 6;
    const std::vector<std::string_view> names = names_from(profile, nodes[row], kShownFrames);
    return names.size() < 2 ? Value()
                            : Value(fmt::to_string(fmt::join(names.begin() + 1, names.end(), " ← ")));
  });
}

}  // namespace

Table events_table(const profile::Profile& profile, const profile::Metric& metric, std::size_t limit) {
  const profile::Timeline& timeline = profile.timeline;
  const auto at = [](const profile::SampleValues& values, std::size_t row) {
    return values.empty() || std::isnan(values[row]) ? Value() : Value(values[row]);
  };
  TableBuilder table(limit == 0 ? timeline.nodes.size() : std::min(limit, timeline.nodes.size()));
  table.add({.key = "index", .heading = "#", .unit = std::string(unit::kPlain), .style = Style::dim},
            [](std::size_t row) { return row + 1; });
  table.add({.key = "start", .heading = "start", .unit = std::string(unit::kMicroseconds), .drop_order = 2},
            [at, starts = entry_starts(profile)](std::size_t row) { return at(starts, row); });
  table.add({.key = "value", .heading = metric.heading(), .unit = metric.unit},
            [&, at](std::size_t row) { return at(metric.per_sample, row); });
  table.add({.key = "lane"}, [&, lanes = lane_numbers(profile)](std::size_t row) {
    return lanes.empty() ? Value() : Value(lanes[timeline.track(row)]);
  });
  const auto track = [&](std::size_t row) {
    return profile.tracks.empty() ? Value() : Value(profile.tracks[timeline.track(row)].name);
  };
  if (profile.tracks.size() > 1) table.add({.heading = "track", .drop_order = 2}, track);
  table.add({.key = "heap", .heading = "heap", .unit = std::string(unit::kBytes), .drop_order = 2},
            [&, at](std::size_t row) { return at(timeline.heap_levels, row); });
  add_stack_columns(table, profile);
  const auto details = [&](std::size_t row) {
    return timeline.detail_indexes.empty()
               ? Value::Object()
               : timeline.details[static_cast<std::size_t>(timeline.detail_indexes[row])];
  };
  table.add({.key = "details"},
            [details](std::size_t row) { return details(row).empty() ? Value() : Value(details(row)); });
  table.add({.heading = "details", .drop_order = 3, .style = Style::dim},
            [details](std::size_t row) { return details_text(details(row)); });
  table.add({.key = "track"}, track);
  return std::move(table).build();
}

}  // namespace spent::views
