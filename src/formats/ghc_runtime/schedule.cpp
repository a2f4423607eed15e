#include "formats/ghc_runtime/schedule.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/units.h"
#include "profile/held/culprit.h"
#include "profile/timeline.h"

namespace spent::formats::eventlog {
namespace {

enum ScheduleType : std::uint16_t {
  kThreadRuns = 1,
  kThreadStops = 2,
  kCollectionStarts = 9,
  kCollectionEnds = 10,
  kBlock = 18,
  kSparkCounts = 34,
  kThreadLabel = 44,
  kAllocated = 49,
  kHeapSize = 50,
  kLiveBytes = 51,
  kCollectionFigures = 53,
};

std::uint64_t bytes_of_heap(Fields& fields) {
  fields.bytes(4);  // The set of capabilities.
  return fields.number<std::uint64_t>();
}

}  // namespace

profile::Track capability_track(std::uint32_t capability) {
  return {.name = fmt::format("capability {}", capability), .thread = capability};
}

void Schedule::read(Event& event) {
  Fields& fields = event.fields;
  const std::uint64_t time = event.nanoseconds;
  if (event.type == kBlock) {
    fields.bytes(12);  // Its size and its end.
    number_ = fields.number<std::uint16_t>();
    current_ = &capabilities_[number_];
    return;
  }
  current_->last_event = std::max(current_->last_event, time);
  switch (event.type) {
    case kThreadRuns:
      return open(fields.number<std::uint32_t>(), time);
    case kCollectionStarts:
      return open(kCollector, time);
    case kThreadStops:
    case kCollectionEnds:
      return close(*current_, time);
    case kThreadLabel:
      if (auto& label = labels_[fields.number<std::uint32_t>()]; time >= label.first)
        label = {time, std::string(fields.text())};
      return;
    case kAllocated:
      current_->allocated = static_cast<double>(bytes_of_heap(fields));
      return;
    case kHeapSize:
      return heap_sizes_.push_back({time, bytes_of_heap(fields)});
    case kLiveBytes:
      return live_bytes_.push_back({time, bytes_of_heap(fields)});
    case kSparkCounts:
      for (double& count : current_->sparks) count = static_cast<double>(fields.number<std::uint64_t>());
      return;
    case kCollectionFigures:
      return read_collection(fields);
    default:
      return;
  }
}

void Schedule::open(std::uint32_t thread, std::uint64_t time) {
  close(*current_, time);
  // A runtime without threads may write its one capability's events in the block of none.
  current_->open = {time, time, thread, number_ == kNoCapability ? std::uint16_t{0} : number_};
}

void Schedule::close(Capability& capability, std::uint64_t time) {
  if (const std::optional<Span>& open = capability.open; open && time > open->start) {
    spans_.push_back({open->start, time, open->thread, open->capability});
    capability.has_spans = true;
  }
  capability.open.reset();
}

void Schedule::finish() {
  for (auto& [number, capability] : capabilities_) close(capability, capability.last_event);
}

void Schedule::read_collection(Fields& fields) {
  fields.bytes(4);
  ++collections_;
  if (fields.number<std::uint16_t>() > 0) ++major_collections_;
  copied_ += static_cast<double>(fields.number<std::uint64_t>());
  fields.bytes(16);                                // Slop and fragmentation.
  if (fields.number<std::uint32_t>() < 2) return;  // The threads that collected.
  fields.bytes(8);                                 // The most that one of them copied.
  copied_in_parallel_ += static_cast<double>(fields.number<std::uint64_t>());
  if (!fields.empty())  // From GHC 8.4.
    copied_in_balance_ = copied_in_balance_.value_or(0) + static_cast<double>(fields.number<std::uint64_t>());
}

Schedule::Sparks Schedule::sparks() const {
  Sparks sum{};
  for (const auto& [number, capability] : capabilities_)
    std::ranges::transform(sum, capability.sparks, sum.begin(), std::plus());
  return sum;
}

void Schedule::add_spans(profile::Profile& profile) {
  profile.add_metric("time", unit::kMicroseconds, profile::Role::time);
  std::vector<profile::TrackId> tracks;  // By capability.
  if (capabilities_[kNoCapability].has_spans) capabilities_[0].has_spans = true;
  for (const auto& [number, capability] : capabilities_) {
    if (capability.has_spans && number != kNoCapability)
      item_at(tracks, number) = profile.add_track(capability_track(number));
  }
  profile.timeline.nodes.reserve(spans_.size());
  profile.timeline.tracks.reserve(spans_.size());

  const auto node_named = [&](std::string_view name, profile::Kind kind = profile::Kind::ordinary) {
    const profile::FunctionId function = profile.symbols.add_function({.name = name, .kind = kind});
    return profile.tree.child(profile::kRoot, profile.symbols.add_frame({function}));
  };
  absl::flat_hash_map<std::uint32_t, profile::NodeId> nodes;
  double collecting = 0;
  for (; !spans_.empty(); spans_.pop_front()) {
    const Span& span = spans_.front();
    profile::NodeId& node = nodes[span.thread];
    if (!node.valid()) {
      const std::string& label = labels_[span.thread].second;
      node = span.thread == kCollector ? node_named("GC", profile::Kind::gc)
                                       : node_named(label.empty() ? "mutator" : label);
    }
    const double length = microseconds(span.end - span.start);
    profile.add_sample(node, {length});
    profile.timeline.starts.push_back(microseconds(span.start));
    profile.timeline.tracks.push_back(tracks[span.capability]);
    if (span.thread == kCollector) collecting += length;
  }
  sort_by_start(profile);  // Each capability writes its own blocks.
  profile.timeline.axis_note = "A thread in a safe foreign call is not running, so its time is left out.";
  add_findings(profile, collecting, profile.metrics.front().net());
}

void Schedule::add_findings(profile::Profile& profile, double collecting, double all) const {
  constexpr double kNotableCollecting = 0.2;
  constexpr double kFairBalance = 0.5;
  constexpr double kManySparks = 100;
  const double balance = share(copied_in_balance_.value_or(0), copied_in_parallel_);
  if (copied_in_balance_ && balance < kFairBalance && collecting >= kNotableCollecting * all) {
    profile.findings_of_reader.push_back(
        {.rule = "parallel-gc",
         .text =
             fmt::format("The collector runs in parallel, but shares only {} of its copying evenly, so "
                         "capabilities wait for each other in it. Try +RTS -qg, or fewer collections with "
                         "+RTS -A64m.",
                         profile::whole_percent(balance)),
         .name = "GC"});
  }
  const Sparks counts = sparks();
  const double made = counts[created] + counts[dud] + counts[overflowed];
  if (made < kManySparks || counts[converted] >= made / 2) return;
  const std::array<std::pair<double, std::string_view>, 4> losses{
      {{counts[fizzled], "fizzled, since their value was needed first: spark earlier, or larger pieces"},
       {counts[collected], "were collected unrun: keep and use the very value that was sparked"},
       {counts[overflowed], "overflowed the pool: spark fewer, larger pieces"},
       {counts[dud], "were evaluated already: spark before forcing"}}};
  std::string text =
      fmt::format("Only {} of {} ran in parallel.", format_count(counts[converted]), count_of(made, "spark"));
  for (const auto& [count, cause] : losses) {
    if (count >= made / 5) text += fmt::format(" {} {}.", format_count(count), cause);
  }
  profile.findings_of_reader.push_back({"sparks", std::move(text)});
}

void Schedule::add_figures(profile::Profile& profile) {
  const auto add_counter = [&](Readings& readings, const char* name, profile::Level level, const char* key) {
    if (readings.empty()) return;
    std::ranges::sort(readings);
    profile::Counter counter{.name = name, .unit = std::string(unit::kBytes), .level = level};
    for (const auto& [time, bytes] : readings) {
      counter.times.push_back(microseconds(time));
      counter.values.push_back(static_cast<double>(bytes));
    }
    profile.info.emplace_back(key, std::ranges::max(counter.values));
    profile.timeline.counters.push_back(std::move(counter));
  };
  add_counter(heap_sizes_, "heap size", profile::Level::memory, "max_heap_bytes");
  add_counter(live_bytes_, "live heap", profile::Level::other, "max_live_bytes");

  double allocated = 0;
  for (const auto& [number, capability] : capabilities_) allocated += capability.allocated;
  if (allocated > 0) profile.info.emplace_back("allocated_bytes", allocated);
  if (collections_ > 0) {
    profile.info.emplace_back("collections", collections_);
    profile.info.emplace_back("major_collections", major_collections_);
    profile.info.emplace_back("copied_bytes", copied_);
  }
  const Sparks counts = sparks();
  if (counts == Sparks{}) return;
  constexpr std::array kNames{"created", "dud", "overflowed", "converted", "collected", "fizzled"};
  for (std::size_t kind = 0; kind < counts.size(); ++kind)
    profile.info.emplace_back(fmt::format("sparks_{}", kNames[kind]), counts[kind]);
}

}  // namespace spent::formats::eventlog
