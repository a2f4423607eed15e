#include "formats/ghc_runtime/eventlog.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/name_pool.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/ghc_runtime/census_log.h"
#include "formats/ghc_runtime/event_names.h"
#include "formats/ghc_runtime/event_stream.h"
#include "formats/ghc_runtime/schedule.h"
#include "profile/timeline.h"

namespace spent::formats::eventlog {
namespace {

using profile::NodeId;

/// The events that are read, beside those of the Schedule. Type 31, the environment, is not among them: it
/// holds secrets.
enum Type : std::uint16_t {
  kRuntime = 29,
  kArguments = 30,
  kMarker = 58,
  kHeapProfileBegins = 160,
  kCostCentre = 161,
  kCensusBegins = 162,
  kBandByStack = 163,
  kBandByName = 164,
  kCensusEnds = 165,
  kBiographyCensusBegins = 166,
  kTimeSample = 167,
  kTimeProfileBegins = 168,
  kInfoTable = 169,
};

constexpr std::array<std::string_view, 10> kBreakdowns = {
    "",         "cost centre", "module",       "closure description", "type",
    "retainer", "biography",   "closure type", "info table",          "era"};

constexpr std::size_t kFrameBytes = 4;
/// A stack's depth is written in one byte, and the frames outside it are lost.
constexpr std::size_t kMostFrames = 255;

std::string_view take_stack(Fields& fields) {
  return fields.bytes(kFrameBytes * fields.number<std::uint8_t>());
}

class Reader {
 public:
  explicit Reader(Reading& reading)
      : diagnostics_(reading.diagnostics),
        events_(reading),
        profile_(reading.contents.add_run()),
        names_(profile_) {}

  void read() {
    for (Event event; events_.next(event);) {
      schedule_.read(event);
      read_event(event);
      if (event.fields.overrun()) {
        diagnostics_.damage(0, fmt::format("the event of type {} that ends at byte {} is too short",
                                           event.type, events_.offset()));
      }
    }
    // GHC 8.2 never says that a census ends, so only a cut file leaves one unfinished.
    if (!events_.problem()) censuses_.end();
    schedule_.finish();
    check_for_samples();
    const bool has_time_samples = !profile_.timeline.nodes.empty();
    if (has_time_samples) {
      add_time_samples();
    } else if (!schedule_.empty()) {
      schedule_.add_spans(profile_);
    }
    if (!censuses_.empty()) add_censuses();
    // A heap profile was asked for, and the spans came with it.
    if (!has_time_samples) profile_.default_metric = profile_.metrics.size() - 1;
    schedule_.add_figures(profile_);
    if (names_.undefined_centres() > 0) {
      diagnostics_.warn(0, count_of(names_.undefined_centres(), "cost centre") + " used but never defined");
    }
    if (full_stacks_ > 0) {
      diagnostics_.warn(
          0, fmt::format("GHC cut the deepest stacks at {} frames, in {}, so the totals of the outer "
                         "functions are too low; a .prof file from +RTS -P has whole stacks",
                         kMostFrames, count_of(full_stacks_, "sample")));
    }
    std::stable_sort(profile_.timeline.markers.begin(), profile_.timeline.markers.end(),
                     [](const auto& a, const auto& b) { return a.time < b.time; });
    profile_.how_to_get_lines = "Build with -prof -fprof-auto and run with +RTS -l and -p or -hc.";
  }

 private:
  void read_event(Event& event) {
    Fields& fields = event.fields;
    switch (event.type) {
      case kTimeSample:
        return read_time_sample(event);
      case kBandByStack:
      case kBandByName:
        return read_band(event);
      case kCensusBegins:
        return begin_census(event.nanoseconds);
      case kBiographyCensusBegins:
        // All of them are written at exit, with the time at which they were taken after the era.
        fields.bytes(8);
        return begin_census(fields.number<std::uint64_t>());
      case kCensusEnds:
        return censuses_.end();
      case kCostCentre:
        return names_.define_centre(fields);
      case kInfoTable:
        return names_.define_info_table(fields);
      case kMarker:
        return profile_.timeline.markers.push_back({microseconds(event.nanoseconds), to_utf8(fields.text())});
      case kRuntime:
        return read_words("runtime", fields);
      case kArguments:
        return read_words("command", fields);
      case kHeapProfileBegins:
        return read_breakdown(fields);
      case kTimeProfileBegins:
        tick_ = microseconds(fields.number<std::uint64_t>());
        return;
      default:
        return;
    }
  }

  /// Until add_time_samples(), the timeline holds indexes into time_stacks_ instead of nodes.
  void read_time_sample(Event& event) {
    const auto capability = event.fields.number<std::uint32_t>();
    event.fields.bytes(8);  // The tick's number.
    const std::string_view stack = take_stack(event.fields);
    if (event.fields.overrun()) return;
    if (stack.size() == kFrameBytes * kMostFrames) ++full_stacks_;
    profile::Timeline& timeline = profile_.timeline;
    append_to(timeline.nodes, NodeId(time_stacks_.intern_bytes(stack)));
    timeline.starts.push_back(microseconds(event.nanoseconds));
    timeline.tracks.push_back(track_of(capability));
  }

  profile::TrackId track_of(std::uint32_t capability) {
    profile::TrackId& track = tracks_[capability];
    if (!track.valid()) track = profile_.add_track(capability_track(capability));
    return track;
  }

  void begin_census(std::uint64_t nanoseconds) {
    censuses_.end();
    censuses_.begin(microseconds(nanoseconds));
  }

  void read_band(Event& event) {
    event.fields.bytes(1);  // The heap profile's id; a run has only one.
    const auto bytes = event.fields.number<std::uint64_t>();
    const bool by_stack = event.type == kBandByStack;
    band_key_.assign(1, by_stack ? kStackKey : kNameKey);
    band_key_ += by_stack ? take_stack(event.fields) : event.fields.text();
    if (event.fields.overrun()) return;
    if (!censuses_.is_open()) censuses_.begin(microseconds(event.nanoseconds));
    censuses_.add(bands_.intern(band_key_), bytes);
  }

  void read_words(const char* key, Fields& fields) {
    fields.bytes(4);  // The set of capabilities.
    std::string words(fields.text());
    while (!fields.empty()) words.append(" ").append(fields.text());
    set_info(key, to_utf8(words));
  }

  void read_breakdown(Fields& fields) {
    fields.bytes(9);  // The profile's id and period.
    const auto kind = fields.number<std::uint32_t>();
    if (kind > 0 && kind < kBreakdowns.size()) set_info("heap_breakdown", kBreakdowns[kind]);
  }

  void set_info(const char* key, Value value) {
    if (member(profile_.info, key).is_null()) profile_.info.emplace_back(key, std::move(value));
  }

  void check_for_samples() {
    const std::optional<std::string>& problem = events_.problem();
    if (!profile_.timeline.nodes.empty() || !censuses_.empty() || !schedule_.empty()) {
      if (problem) diagnostics_.damage(0, *problem + "; the whole events before that point were read");
    } else if (problem) {
      diagnostics_.fail(0, *problem + ", before any samples; GHC buffers events, so let the program exit");
    } else {
      diagnostics_.fail(
          0,
          "the eventlog has no threads, collections, or time or heap samples; run with a plain +RTS -l, "
          "and add -hT -i0.01 for the heap");
    }
  }

  void add_time_samples() {
    std::vector<NodeId> nodes(time_stacks_.size());
    for (std::uint32_t stack = 0; stack < nodes.size(); ++stack)
      nodes[stack] = names_.time_stack(time_stacks_[stack]);
    sort_by_start(profile_);  // Each capability writes its own blocks.

    const std::size_t index = profile_.add_metric("ticks", unit::kCount, profile::Role::samples);
    profile::Metric& ticks = profile_.metrics[index];
    for (NodeId& node : profile_.timeline.nodes) {
      node = nodes[node];
      ticks.add(node, 1);
      ticks.per_sample.push_back(1);
    }
    if (tick_ == 0) return;
    profile_.add_time_metric(index, tick_);
    set_info("interval_microseconds", tick_);
  }

  void add_censuses() {
    std::vector<NodeId> nodes(bands_.size());
    for (std::uint32_t band = 0; band < nodes.size(); ++band) {
      const std::string_view key = bands_[band];
      nodes[band] = key[0] == kStackKey ? names_.stack_band(key.substr(1)) : names_.named_band(key.substr(1));
    }
    censuses_.add_to(profile_, nodes);
  }

  static constexpr char kStackKey = 's';
  static constexpr char kNameKey = 'n';

  Diagnostics& diagnostics_;
  EventStream events_;
  profile::Profile& profile_;
  Names names_;
  NamePool time_stacks_;
  double full_stacks_ = 0;
  double tick_ = 0;  ///< Microseconds.
  CensusLog censuses_;
  Schedule schedule_;
  absl::flat_hash_map<std::uint32_t, profile::TrackId> tracks_;  ///< By capability.
  StringPool bands_;  ///< kStackKey and a stack, or kNameKey and a name.
  std::string band_key_;
};

}  // namespace

bool sniff(std::string_view head) { return head.starts_with("hdrb"); }

void read(Reading& reading) { Reader(reading).read(); }

}  // namespace spent::formats::eventlog
