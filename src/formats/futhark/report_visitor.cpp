#include "formats/futhark/report_visitor.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/scan.h"
#include "base/text.h"

namespace spent::formats::futhark {

void ReportVisitor::begin_array(const JsonPath& path) {
  if (path.depth() == level_ + 1 && path.key() == "events") has_event_list_ = true;
}

void ReportVisitor::end_object(const JsonPath& path) {
  if (path.depth() != level_ + 2 || !is_word(path[level_], "events")) return;
  if (event_.complete()) {
    recorder_.add(event_.kind, *event_.duration);
  } else {
    diagnostics_.damage(0,
                        fmt::format("the event after number {} lacks a name or a duration, and was dropped",
                                    profile_.timeline.nodes.size()));
  }
  event_.clear();
}

void ReportVisitor::text(const JsonPath& path, std::string_view text) {
  if (in_event(path)) event_.text(path, level_ + 2, text);
}

void ReportVisitor::number(const JsonPath& path, double number) {
  if (in_event(path)) return event_.number(path, level_ + 2, number);
  if (path.depth() == level_ + 2 && path[level_] == "memory") add_peak(path.key(), number);
}

void ReportVisitor::add_peak(std::string_view space, double bytes) {
  auto& peaks = profile_.benchmark.peak_memory;
  const std::string name = to_utf8(space);
  const auto place = std::ranges::find_if(peaks, [&](const auto& peak) { return peak.first >= name; });
  if (place != peaks.end() && place->first == name) {
    place->second = std::max(place->second, bytes);
  } else {
    peaks.emplace(place, name, bytes);
  }
}

void ReportVisitor::finish() {
  recorder_.finish();
  if (!profile_.timeline.nodes.empty() || profile_.benchmark.failure) return;
  profile_.warnings.emplace_back(
      has_event_list_
          ? "the list of events is empty: the c back end records none, so use multicore or a GPU back end"
          : "there are no events: run futhark bench with --profile");
}

void check_end(const JsonEnd& end, bool holds_costs, Diagnostics& diagnostics) {
  if (end.status == JsonEnd::Status::complete) return;
  if (end.status == JsonEnd::Status::invalid) {
    diagnostics.fail(
        end.line, fmt::format("invalid JSON: {}; {}", end.problem,
                              contains(end.problem, "escape")
                                  ? "Futhark does not escape a backslash in a path, so compile with slashes"
                                  : "copy the file again"));
  }
  if (!holds_costs)
    diagnostics.fail(end.line,
                     fmt::format("the file is truncated before any cost ({}); copy it again", end.problem));
  diagnostics.damage(end.line,
                     fmt::format("the file is truncated ({}); the whole events were kept", end.problem));
}

}  // namespace spent::formats::futhark
