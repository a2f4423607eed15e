#include "formats/interchange/perf_script/samples.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/columns.h"
#include "base/demangle.h"
#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/interchange/limits.h"
#include "profile/timeline.h"

namespace spent::formats::perf_script {
namespace {

using profile::Role;

bool is_kernel(std::string_view object) {
  const bool is_bracketed = object.starts_with('[') && object.ends_with(']');
  const bool is_user_memory = contains(object, " ") || object == "[unknown]" || object == "[vdso]" ||
                              object == "[heap]" || object.starts_with("[stack") ||
                              object.starts_with("[anon");
  return (is_bracketed && !is_user_memory) || base_name(object).starts_with("vmlinux") ||
         object.ends_with(".ko") || contains(object, ".ko.");
}

/// A processor with several kinds of core counts one event under a name for each: "cpu_core/cycles/P" and
/// "cpu_atom/cycles/P" are both "cycles:P".
std::string name_on_any_core(std::string_view event) {
  std::string_view rest = event;
  const std::string_view unit = take_until(rest, '/');
  const bool of_cores = unit.starts_with("cpu_") || unit.starts_with("armv") || unit.starts_with("apple_");
  if (!of_cores || !contains(rest, "/")) return to_utf8(event);
  const std::string_view name = take_until(rest, '/');
  take_prefix(rest, ":");
  return to_utf8(rest.empty() ? std::string(name) : fmt::format("{}:{}", name, rest));
}

}  // namespace

void Samples::add(const Record& record, profile::NodeId stack) {
  const std::size_t event = event_of(record.event);
  const profile::TrackId track = track_of(record);
  events_[event].has_periods |= record.period.has_value();
  const double period = record.period.value_or(0) / (events_[event].is_clock ? 1e3 : 1);
  if (event > 0) {
    profile_.metrics[2 * event].add(track, stack, 1);
    return profile_.metrics[2 * event + 1].add(track, stack, period);
  }
  profile_.add_sample(stack, {1, period});
  profile_.timeline.tracks.push_back(track);
  if (!record.seconds) return;
  if (!first_seconds_) first_seconds_ = record.seconds;
  const double start = (*record.seconds - *first_seconds_) * 1e6;
  earliest_start_ = std::min(earliest_start_, start);
  profile_.timeline.starts.push_back(start);
}

bool Samples::has_been_outermost(const Call& call) const {
  return outermost_.contains({call.symbol, call.object, call.source});
}

bool Samples::always_had_a_caller(Text symbol) const {
  return symbol < positions_.size() && positions_[symbol].inner && !positions_[symbol].outermost;
}

profile::Profile Samples::finish() {
  if (events_.empty())
    diagnostics_.fail(0, "there is no whole record of perf script; the file may be truncated");
  name_metrics();
  set_clock();
  const auto has_symbol = [](const auto& frame) { return std::get<0>(frame.first) != 0; };
  if (std::ranges::none_of(frames_, has_symbol))
    diagnostics_.warn(
        0, "no record names a function; print the recording with the fields ip and sym (perf script -F)");
  profile_.how_to_get_lines =
      "Compile with -g, and print the recording with perf script -F +srcline --full-source-path.";
  return std::move(profile_);
}

std::size_t Samples::event_of(Text name) {
  const auto [entry, added] = event_indexes_.try_emplace(name);
  if (!added) return entry->second;
  const std::string shared = name_on_any_core(text_[name]);
  entry->second =
      static_cast<std::size_t>(std::ranges::find(events_, shared, &Event::name) - events_.begin());
  if (entry->second < events_.size()) return entry->second;
  if (2 * events_.size() >= kMostMetrics)
    diagnostics_.fail(0, fmt::format("over the limit of {} kinds of event", kMostMetrics / 2));
  events_.push_back({shared, shared.starts_with("cpu-clock") || shared.starts_with("task-clock")});
  profile_.metrics.resize(2 * events_.size());
  return entry->second;
}

profile::TrackId Samples::track_of(const Record& record) {
  profile::TrackId& track = tracks_[{record.command, record.thread.value_or(-1)}];
  if (track.valid()) return track;
  const std::string command = to_utf8(text_[record.command]);
  std::string name = command.empty() ? "thread" : command;
  if (record.thread) name += fmt::format(" {}", *record.thread);
  track = profile_.add_track(
      {.name = name, .group = command, .process = record.process, .thread = record.thread});
  return track;
}

profile::FrameId Samples::frame_of(const Call& call) {
  const auto [entry, added] = frames_.try_emplace({call.symbol, call.object, call.source});
  if (!added) return entry->second;
  profile::Symbols& symbols = profile_.symbols;
  const SourceLine source = parse_source_line(text_[call.source]);
  const profile::FileId file = source.file.empty() ? profile::FileId() : symbols.add_file(source.file);
  const std::string name = call.symbol == 0 ? "[unknown]" : demangled(text_[call.symbol]);
  const std::string_view object = text_[call.object];
  const auto kind = is_kernel(object) ? profile::Kind::runtime : profile::Kind::ordinary;
  const auto function = symbols.add_function({.name = name, .module = object, .file = file, .kind = kind});
  entry->second = symbols.add_frame({function, symbols.add_line(file, source.line)});
  return entry->second;
}

profile::NodeId Samples::stack_of(std::span<const Call> calls, profile::NodeId outer) {
  profile::NodeId node = outer;
  for (auto call = calls.rbegin(); call != calls.rend(); ++call) {
    Positions& positions = item_at(positions_, call->symbol);
    (node == profile::kRoot ? positions.outermost : positions.inner) = true;
    node = profile_.tree.child(node, frame_of(*call));
  }
  if (!calls.empty() && outer == profile::kRoot)
    outermost_.insert({calls.back().symbol, calls.back().object, calls.back().source});
  return node;
}

/// "samples" and "time" or "period" for the first event; "EVENT" and "EVENT_time" or "EVENT_period" for
/// others.
void Samples::name_metrics() {
  std::vector<profile::Metric> counted = std::exchange(profile_.metrics, {});
  const auto keep = [&](profile::Metric& metric, std::string name, std::string_view unit, Role role) {
    metric.name = std::move(name);
    metric.unit = unit;
    metric.role = role;
    profile_.metrics.push_back(std::move(metric));
  };
  for (std::size_t index = 0; index < events_.size(); ++index) {
    const Event& event = events_[index];
    const std::string name = index == 0 ? "samples" : event.name.empty() ? "unnamed" : event.name;
    keep(counted[2 * index], name, unit::kCount, index == 0 ? Role::samples : Role::count);
    if (!event.has_periods) continue;
    const std::string prefix = index == 0 ? "" : name + "_";
    if (event.is_clock) {
      keep(counted[2 * index + 1], prefix + "time", unit::kMicroseconds, Role::cpu_time);
    } else {
      keep(counted[2 * index + 1], prefix + "period", unit::kCount, Role::work);
    }
  }
  profile_.default_metric = events_.front().has_periods ? 1 : 0;
  profile_.info.emplace_back("event", Value::unless_empty(events_.front().name));
}

/// Recordings that were joined into one file may come in any order.
void Samples::set_clock() {
  profile::Timeline& timeline = profile_.timeline;
  if (!first_seconds_ || timeline.starts.size() != timeline.nodes.size()) {
    timeline.starts = {};
    return;
  }
  timeline.origin = *first_seconds_ * 1e6 + earliest_start_;
  if (earliest_start_ < 0) {
    const profile::SampleValues starts = std::exchange(timeline.starts, {});
    for (std::size_t entry = 0; entry < starts.size(); ++entry)
      timeline.starts.push_back(starts[entry] - earliest_start_);
  }
  sort_by_start(profile_);
}

}  // namespace spent::formats::perf_script
