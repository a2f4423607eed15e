#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "base/json_reader.h"
#include "base/name_pool.h"
#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/interchange/cpuprofile/cpuprofile.h"
#include "formats/interchange/trace_event/async_spans.h"
#include "formats/interchange/trace_event/levels.h"
#include "formats/interchange/trace_event/nesting.h"
#include "formats/interchange/trace_event/trace_event.h"
#include "formats/interchange/writing.h"
#include "profile/symbol_map.h"
#include "profile/timeline.h"

namespace spent::formats::trace_event {
namespace {

using profile::Kind;
using profile::NodeId;
using profile::TrackId;

/// A process, and a thread or a profile in it.
using Place = std::pair<std::string, std::string>;

Kind kind_of(const Event& event) {
  if (event.category == "gpu_memcpy") return Kind::copy;
  if (event.category == "cuda_sync") return Kind::idle;
  if (event.name == "MinorGC" || event.name == "MajorGC" || event.name.starts_with("V8.GC")) return Kind::gc;
  return kind_by_name(event.name);
}

bool is_gpu_work(const Event& event) {
  return is_word(event.category, "kernel") || is_word(event.category, "gpu_memcpy") ||
         is_word(event.category, "gpu_memset");
}

/// clang and PyTorch add spans that only sum up the others.
bool is_summary(const Event& event) {
  return (is_word(event.category, "Trace") && event.process == "Spans") ||
         (event.name.starts_with("Total ") && !event.argument("avg ms").empty());
}

class TraceReader {
 public:
  explicit TraceReader(Reading& reading)
      : reading_(reading), diagnostics_(reading.diagnostics), profile_(reading.contents.add_run()) {}

  void read() {
    read_events(reading_, [this](Event& event) { add(event); });
    if (untimed_ > 0) {
      diagnostics_.damage(
          0, fmt::format("skipped {} without a valid \"ts\" or \"dur\"", count_of(untimed_, "event")));
    }
    if (std::ranges::any_of(threads_, [](const Thread& thread) { return !thread.calls.empty(); }))
      add_spans();
    add_samples();
    add_async_spans();
    if (profile_.metrics.empty()) {
      const std::string cause =
          diagnostics_.damaged() > 0 ? diagnostics_.warnings().front().text + ", and " : "";
      diagnostics_.fail(0, cause + "the trace has no spans (events of phase X, or B and E) and no samples");
    }
    levels_.add_to(profile_, origin_);
    std::ranges::stable_sort(instants_, {}, &Instant::time);
    for (const Instant& instant : instants_) {
      profile_.timeline.markers.push_back({microseconds(instant.time - origin_),
                                           to_utf8(names_[instant.name]), threads_[instant.thread].track});
    }
    sort_by_start(profile_);
  }

 private:
  struct Thread {
    Place place;
    std::string name;
    std::vector<Call> calls;
    std::vector<Edge> edges;
    Nanoseconds last = INT64_MIN;
    bool is_on_gpu = false;
    TrackId track;
  };
  struct Instant {
    Nanoseconds time = 0;
    std::uint32_t name = 0;
    std::size_t thread = 0;
  };
  struct Sampled {
    cpuprofile::Document document;
    std::optional<std::size_t> thread;
  };

  std::size_t thread_of(const Event& event) {
    // Neighbours are mostly of one thread.
    if (latest_ < threads_.size() && threads_[latest_].place.first == event.process &&
        threads_[latest_].place.second == event.thread)
      return latest_;
    const auto [entry, added] = thread_indexes_.try_emplace({event.process, event.thread}, threads_.size());
    if (added) threads_.push_back({entry->first});
    return latest_ = entry->second;
  }

  void add(Event& event) {
    const char phase = event.phase.size() == 1 ? event.phase.front() : ' ';
    if (phase == 'M' && event.name == "process_name") process_names_[event.process] = event.argument("name");
    if (phase == 'M' && event.name == "thread_name")
      threads_[thread_of(event)].name = trim(event.argument("name"));
    if (phase == 'P') return add_piece(event);
    if (!contains("XBECiIRbeSF", {&phase, 1}) || (phase == 'X' && is_summary(event))) return;
    const Nanoseconds length = phase == 'X' ? event.duration.value_or(event.cpu_duration.value_or(0)) : 0;
    if (!event.time || length < 0) {
      ++untimed_;
      return;
    }
    if (phase == 'b' || phase == 'S') return async_.begin(event, frame_of(event), thread_of(event));
    if (phase == 'e' || phase == 'F') return async_.end(event);
    const Nanoseconds time = *event.time;
    origin_ = std::min(origin_, time);
    Thread& thread = threads_[thread_of(event)];
    thread.last = std::max(thread.last, time + length);
    if (phase == 'B' || phase == 'E') {
      thread.edges.push_back(
          {time, event.name.empty() ? Edge::kNoName : names_.intern(event.name),
           phase == 'B' ? static_cast<std::uint32_t>(thread.calls.size()) : Edge::kNoCall});
    }
    if (phase == 'B' || phase == 'X') {
      thread.calls.push_back(
          {time, time + length, frame_of(event), details_.intern_bytes(event.argument("detail"))});
      if (!is_gpu_work(event)) return;
      thread.is_on_gpu = true;
      levels_.add_gpu_work(event.process, time, time + length);
    } else if (phase == 'C') {
      levels_.add_counter(event);
    } else if (event.name == "[memory]") {
      levels_.add_memory(event);
    } else if (phase != 'E') {
      instants_.push_back({time, names_.intern(event.name), latest_});
    }
  }

  profile::FrameId frame_of(const Event& event) {
    const std::string_view location = event.argument("location");  // CMake's FILE:LINE.
    key_.assign(event.name).append(1, '\0').append(event.category).append(1, '\0').append(location);
    const std::uint32_t number = frame_keys_.intern(key_);
    if (number < frames_.size()) return frames_[number];

    profile::Symbols& symbols = profile_.symbols;
    profile::Frame frame{
        symbols.add_function({.name = event.name.empty() ? "(unnamed)" : std::string_view(event.name),
                              .module = event.category,
                              .kind = kind_of(event)})};
    if (const std::size_t colon = location.rfind(':'); colon != std::string_view::npos && colon > 0) {
      if (const auto line = parse_integer<std::uint32_t>(location.substr(colon + 1)))
        frame.range = symbols.add_line(symbols.add_file(location.substr(0, colon)), *line);
    }
    return frames_.emplace_back(symbols.add_frame(frame));
  }

  void add_piece(Event& event) {
    Sampled& sampled = sampled_[{event.process, event.id}];
    cpuprofile::Document& whole = sampled.document;
    // The pieces that follow are written by another thread.
    if (event.name == "Profile" || !sampled.thread) sampled.thread = thread_of(event);
    if (event.samples.start) whole.start = event.samples.start;
    std::ranges::move(event.samples.nodes, std::back_inserter(whole.nodes));
    std::ranges::copy(event.samples.samples, std::back_inserter(whole.samples));
    whole.duration =
        std::accumulate(event.samples.times.begin(), event.samples.times.end(), whole.duration.value_or(0));
  }

  TrackId track_of(Thread& thread) {
    if (thread.track.valid()) return thread.track;
    const auto& [process, number] = thread.place;
    std::string name = thread.name.empty() ? "thread " + number : thread.name;
    const std::string& program = process_names_[process];
    if (has_several_processes_ && thread.is_on_gpu)
      name = fmt::format("GPU {} {}", process, name);
    else if (has_several_processes_)
      name = fmt::format("{} of {} {}", name, program.empty() ? "process" : program, process);
    return thread.track = profile_.add_track({.name = to_utf8(name),
                                              .process = parse_integer<std::int64_t>(process),
                                              .thread = parse_integer<std::int64_t>(number)});
  }

  void add_spans() {
    profile_.add_metric("time", unit::kMicroseconds, profile::Role::time);
    const std::size_t calls =
        profile_.add_metric("calls", unit::kCount, profile::Role::count, profile::Adding::self_only);
    profile::Timeline& timeline = profile_.timeline;
    timeline.origin = microseconds(origin_);
    if (details_.size() > 1) {
      timeline.details.emplace_back();
      for (std::uint32_t detail = 1; detail < details_.size(); ++detail)
        timeline.details.push_back({{"detail", to_utf8(details_[detail])}});
    }
    const auto first = std::ranges::find_if(threads_, [](const Thread& each) { return !each.calls.empty(); });
    has_several_processes_ = std::ranges::any_of(threads_, [&](const Thread& each) {
      return !each.calls.empty() && each.place.first != first->place.first;
    });

    Oddities oddities;
    for (Thread& thread : threads_) {
      pair_edges(std::move(thread.edges), thread.last, thread.calls, oddities);
      if (thread.calls.empty()) continue;
      const TrackId track = track_of(thread);
      const Nested nested = nest(std::move(thread.calls), origin_, profile_.tree, oddities, diagnostics_);
      for (std::size_t index = 0; index < nested.spans.size(); ++index) {
        const profile::Span& span = nested.spans[index];
        profile_.add_sample(span.stack, {span.length / 1e3});
        timeline.starts.push_back(span.start / 1e3);
        timeline.tracks.push_back(track);
        if (!timeline.details.empty()) timeline.detail_indexes.push_back(nested.details[index]);
      }
      std::map<NodeId, double> counts;
      for (const NodeId node : nested.calls) ++counts[node];
      for (const auto& [node, count] : counts) profile_.metrics[calls].add(track, node, count);
    }
    warn_of(oddities);
  }

  void add_async_spans() {
    profile::Metric time{.name = "async_time", .unit = std::string(unit::kMicroseconds)};
    std::size_t unfinished = 0;
    for (const AsyncSpans::Series& series : async_.finish()) {
      unfinished += series.open;
      if (series.length == 0) continue;
      time.add(track_of(threads_[series.thread]), profile_.tree.child(profile::kRoot, series.frame),
               microseconds(series.length));
    }
    if (!time.self.empty()) profile_.metrics.push_back(std::move(time));
    if (unfinished > 0) profile_.info.emplace_back("unfinished_async_spans", unfinished);
  }

  void warn_of(const Oddities& oddities) {
    if (oddities.never_begun > 0)
      diagnostics_.warn(
          0, fmt::format("skipped the end of {} that never began", count_of(oddities.never_begun, "span")));
    if (oddities.never_ended > 0) {
      diagnostics_.warn(0,
                        fmt::format("{} never ended, and each is taken to last until its thread's last event",
                                    count_of(oddities.never_ended, "span")));
    }
    if (oddities.outlasting > 0) {
      diagnostics_.warn(
          0, fmt::format("{} outlasted the span around it, and each is its callee only until that ends",
                         count_of(oddities.outlasting, "span")));
    }
  }

  /// Node runs two profilers on a thread at once. The first to start counts.
  void add_samples() {
    std::vector<Sampled*> profiles;
    for (auto& [place, sampled] : sampled_) {
      if (!sampled.document.samples.empty()) profiles.push_back(&sampled);
    }
    if (profiles.empty()) return;
    std::ranges::stable_sort(profiles, {},
                             [](const Sampled* each) { return each->document.start.value_or(0); });
    const std::size_t metric = profile_.add_metric("samples", unit::kCount, profile::Role::samples);
    std::map<std::size_t, double> sampled_until;
    for (Sampled* sampled : profiles) {
      const double start = sampled->document.start.value_or(0);
      double& until = sampled_until.try_emplace(*sampled->thread, start).first->second;
      if (start < until) continue;
      until = start + *sampled->document.duration;
      profile::Profile part;
      cpuprofile::build(std::move(sampled->document), diagnostics_, part);
      add_stacks(part, track_of(threads_[*sampled->thread]), profile_.metrics[metric]);
    }
  }

  void add_stacks(const profile::Profile& part, TrackId track, profile::Metric& metric) {
    profile::SymbolMap translate(part.symbols, profile_.symbols);
    const std::vector<double>& samples = part.metrics.front().self;
    std::vector<NodeId> nodes(part.tree.size(), profile::kRoot);
    for (NodeId node(1); node < nodes.size(); node = NodeId(node + 1))
      nodes[node] = profile_.tree.child(nodes[part.tree.parent(node)], translate(part.tree.frame(node)));
    for (std::size_t node = 0; node < samples.size(); ++node) {
      if (samples[node] > 0) metric.add(track, nodes[node], samples[node]);
    }
  }

  Reading& reading_;
  Diagnostics& diagnostics_;
  profile::Profile& profile_;
  std::vector<Thread> threads_;
  absl::flat_hash_map<Place, std::size_t> thread_indexes_;
  std::size_t latest_ = 0;
  std::map<std::string, std::string> process_names_;
  bool has_several_processes_ = false;
  StringPool names_;
  NamePool details_;
  StringPool frame_keys_;
  std::vector<profile::FrameId> frames_;  ///< For each of the keys.
  std::string key_;
  std::vector<Instant> instants_;
  Levels levels_;
  AsyncSpans async_;
  std::map<Place, Sampled> sampled_;
  Nanoseconds origin_ = INT64_MAX;
  double untimed_ = 0;
};

}  // namespace

bool sniff(std::string_view head) {
  head = trim_left(head);
  if (take_prefix(head, "[")) return has_json_key(head, "ph");
  // The events may come after more than is in sight.
  constexpr std::array kKeys{"traceEvents", "displayTimeUnit", "deviceProperties", "systemTraceEvents",
                             "stackFrames"};
  return std::ranges::any_of(kKeys, [&](const char* key) { return has_json_key(head, key); });
}

void read(Reading& reading) { TraceReader(reading).read(); }

}  // namespace spent::formats::trace_event
