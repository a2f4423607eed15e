#include <fmt/core.h>

#include <algorithm>

#include "base/demangle.h"
#include "base/depth.h"
#include "base/lines.h"
#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/interchange/limits.h"
#include "formats/interchange/perf_script/line.h"
#include "formats/interchange/perf_script/perf_script.h"
#include "profile/profile.h"

namespace spent::formats::perf_script {
namespace {

using profile::FrameId;
using profile::NodeId;
using profile::Role;

/// An index into the reader's pool of text, where 0 is the empty text.
using Text = std::uint32_t;

bool is_kernel(std::string_view object) {
  const bool is_bracketed = object.starts_with('[') && object.ends_with(']');
  const bool is_user_memory = contains(object, " ") || object == "[unknown]" || object == "[vdso]" ||
                              object == "[heap]" || object.starts_with("[stack") ||
                              object.starts_with("[anon");
  return (is_bracketed && !is_user_memory) || base_name(object).starts_with("vmlinux") ||
         object.ends_with(".ko") || contains(object, ".ko.");
}

/// The periods of these events are nanoseconds.
bool is_clock(std::string_view event) {
  return event.starts_with("cpu-clock") || event.starts_with("task-clock");
}

struct Call {
  Text symbol = 0;
  Text object = 0;
  Text source = 0;
};

/// Events are numbered in order of appearance, and event n has the metrics 2n (records) and 2n + 1 (periods)
/// until they are named.
class Reader {
 public:
  explicit Reader(Reading& reading) : reading_(reading), lines_(reading.input) { text_.intern(""); }

  void read() {
    for (std::string_view line; lines_.next(line);) read_line(line);
    end_record();
    if (profile_.tracks.empty())
      reading_.diagnostics.fail(0, "there is no whole record of perf script; the file may be truncated");
    name_metrics(profile_);
    if (!recording_.empty()) profile_.info.emplace_back("command", recording_);
    profile_.how_to_get_lines =
        "Compile with -g, and print the recording with perf script -F +srcline --full-source-path.";
    reading_.contents.add_run() = std::move(profile_);
  }

 private:
  struct Record {
    std::uint32_t command = 0;
    std::uint32_t event = 0;
    double thread = 0;
    std::optional<double> seconds;
    double period = 0;
  };

  void read_line(std::string_view line) {
    // The next record ends this one, so blank lines say nothing.
    if (trim(line).empty()) return;
    if (line.starts_with('#') && !record_) return read_comment(line);
    if (const auto header = line.starts_with('\t') ? std::nullopt : parse_record_line(line))
      return begin_record(*header);
    if (const auto frame = record_ ? parse_frame_line(line) : std::nullopt) return add_call(*frame);
    if (!calls_.empty() && line.starts_with("  ")) {
      calls_.back().source = text_.intern(line);
    } else if (lines_.unterminated()) {
      damage("the file is truncated inside this line");
    } else {
      damage("expected a record or a frame of perf script, found " + excerpt(line));
    }
  }

  void read_comment(std::string_view line) {
    if (take_prefix(line, "# cmdline :")) recording_ = to_utf8(trim(line));
  }

  void begin_record(const RecordLine& header) {
    end_record();
    const auto frame = parse_frame_line(header.rest);
    if (lines_.unterminated() && (!frame || frame->object.empty()))
      return damage("the file is truncated inside this record");
    record_ = {command_names_.intern(header.command), events_.intern(header.event), header.thread,
               header.seconds, header.period.value_or(0)};
    if (2 * events_.size() > kMostMetrics) {
      reading_.diagnostics.fail(lines_.number(),
                                fmt::format("over the limit of {} kinds of event", kMostMetrics / 2));
    }
    has_periods_.resize(events_.size());
    if (header.period) has_periods_[record_->event] = true;
    // A tracepoint's text may start like an address, but a frame has an object or follows no tracepoint.
    if (frame && (!frame->object.empty() || header.period)) add_call(*frame);
  }

  void add_call(const FrameLine& frame) {
    if (lines_.unterminated() && frame.object.empty() && !frame.inlined) {
      record_.reset();
      return damage("the file is truncated inside a stack, which was dropped");
    }
    if (calls_.size() == limits::kDepth) reading_.diagnostics.fail(lines_.number(), deep_stack_refusal());
    if (frame.address != address_) same_address_ = calls_.size();
    address_ = frame.address;
    calls_.push_back({text_.intern(frame.symbol), text_.intern(frame.object)});
    if (frame.object.empty()) return;
    // Inlined frames name no object, but share their address with the frame that they are part of.
    for (; same_address_ + 1 < calls_.size(); ++same_address_)
      calls_[same_address_].object = calls_.back().object;
    same_address_ = calls_.size();
  }

  void end_record() {
    if (record_) add_record(*record_);
    record_.reset();
    calls_.clear();
    same_address_ = 0;
  }

  void add_record(const Record& record) {
    profile::Profile& profile = profile_;
    const profile::TrackId track = track_of(record);
    NodeId node = profile::kRoot;
    for (auto call = calls_.rbegin(); call != calls_.rend(); ++call)
      node = profile.tree.child(node, frame_of(*call));

    if (profile.metrics.size() < 2 * events_.size()) profile.metrics.resize(2 * events_.size());
    const double period = is_clock(events_[record.event]) ? record.period / 1e3 : record.period;
    if (record.event > 0) {
      profile.metrics[2 * record.event].add(track, node, 1);
      return profile.metrics[2 * record.event + 1].add(track, node, period);
    }
    profile.add_sample(node, {1, period});
    profile.timeline.tracks.push_back(track);
    if (!record.seconds) return;
    if (!first_seconds_) first_seconds_ = record.seconds;
    profile.timeline.origin = *first_seconds_ * 1e6;
    profile.timeline.starts.push_back(std::max(*record.seconds - *first_seconds_, 0.0) * 1e6);
  }

  profile::TrackId track_of(const Record& record) {
    const auto thread = static_cast<std::int64_t>(record.thread);
    profile::TrackId& track = tracks_[{record.command, thread}];
    if (track.valid()) return track;
    const std::string command = to_utf8(command_names_[record.command]);
    return track = profile_.add_track(
               {.name = fmt::format("{} {}", command, thread), .group = command, .thread = thread});
  }

  FrameId frame_of(const Call& call) {
    const auto [entry, added] = frames_.try_emplace({call.symbol, call.object, call.source});
    if (!added) return entry->second;
    profile::Symbols& symbols = profile_.symbols;
    const SourceLine source = parse_source_line(text_[call.source]);
    const profile::FileId file = source.file.empty() ? profile::FileId() : symbols.add_file(source.file);
    const std::string name = call.symbol == 0 ? "[unknown]" : demangled(text_[call.symbol]);
    const std::string_view object = text_[call.object];
    const auto kind = is_kernel(object) ? profile::Kind::runtime : profile::Kind::ordinary;
    const auto function = symbols.add_function({.name = name, .module = object, .file = file, .kind = kind});
    return entry->second = symbols.add_frame({function, symbols.add_line(file, source.line)});
  }

  /// "samples" and "time" or "period" for the first event; "EVENT" and "EVENT_time" or "EVENT_period" for
  /// others.
  void name_metrics(profile::Profile& profile) const {
    std::vector<profile::Metric> counted = std::exchange(profile.metrics, {});
    counted.resize(2 * events_.size());
    const auto keep = [&](profile::Metric& metric, std::string name, std::string_view unit, Role role) {
      metric.name = std::move(name);
      metric.unit = unit;
      metric.role = role;
      profile.metrics.push_back(std::move(metric));
    };
    for (std::uint32_t event = 0; event < events_.size(); ++event) {
      const std::string name = event == 0 ? "samples" : to_utf8(events_[event]);
      keep(counted[2 * event], name, unit::kCount, event == 0 ? Role::samples : Role::count);
      if (!has_periods_[event]) continue;
      const bool clock = is_clock(events_[event]);
      keep(counted[2 * event + 1], (event == 0 ? "" : name + "_") + (clock ? "time" : "period"),
           clock ? unit::kMicroseconds : unit::kCount, clock ? Role::cpu_time : Role::work);
    }
    profile.default_metric = has_periods_[0] ? 1 : 0;
    profile.info.emplace_back("event", Value::unless_empty(to_utf8(events_[0])));
    if (profile.timeline.starts.size() != profile.timeline.nodes.size()) profile.timeline.starts = {};
  }

  void damage(std::string text) { reading_.diagnostics.damage(lines_.number(), std::move(text)); }

  Reading& reading_;
  LineReader lines_;
  StringPool text_;
  StringPool command_names_;
  StringPool events_;
  std::vector<bool> has_periods_;  ///< For each event.
  profile::Profile profile_;
  absl::flat_hash_map<std::tuple<Text, Text, Text>, FrameId> frames_;
  absl::flat_hash_map<std::pair<std::uint32_t, std::int64_t>, profile::TrackId>
      tracks_;  ///< By command and thread.
  std::string recording_;
  std::optional<double> first_seconds_;

  std::optional<Record> record_;
  std::vector<Call> calls_;  ///< Innermost first.
  std::string address_;
  std::size_t same_address_ = 0;  ///< The first of the calls at address_ that lack an object.
};

std::string_view take_content_line(std::string_view& text) {
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (!line.starts_with('#') && !trim(line).empty()) return line;
  }
  return {};
}

}  // namespace

bool sniff(std::string_view head) {
  const auto record = parse_record_line(take_content_line(head));
  if (!record) return false;
  const std::string_view next = take_content_line(head);
  for (const std::string_view text : {record->rest, next}) {
    const auto frame = parse_frame_line(text);
    if (frame && (!frame->object.empty() || frame->inlined || text.starts_with('\t'))) return true;
  }
  return record->seconds && !record->event.empty() && (next.empty() || parse_record_line(next));
}

void read(Reading& reading) { Reader(reading).read(); }

}  // namespace spent::formats::perf_script
