#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/ghc_runtime/event_stream.h"
#include "profile/profile.h"

namespace spent::formats::eventlog {

profile::Track capability_track(std::uint32_t capability);

/// What any eventlog tells, with no profiling build: when each capability ran which thread or collected, and
/// the figures of +RTS -s.
class Schedule {
 public:
  /// Takes every event of the file, in the file's order.
  void read(Event& event);
  /// Ends what is still open at its capability's last event.
  void finish();

  bool empty() const { return spans_.empty(); }
  /// Adds the metric "time", with a track for each capability, and the findings that rest on it.
  void add_spans(profile::Profile& profile);
  /// Adds the heap's counters, and the totals as `info`.
  void add_figures(profile::Profile& profile);

 private:
  static constexpr std::uint16_t kNoCapability = 0xFFFF;
  /// Threads are numbered from 1.
  static constexpr std::uint32_t kCollector = 0;
  enum Spark : std::uint8_t { created, dud, overflowed, converted, collected, fizzled, kinds };
  using Sparks = std::array<double, Spark::kinds>;

  /// Times are nanoseconds.
  struct Span {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    std::uint32_t thread = kCollector;
    std::uint16_t capability = 0;
  };
  struct Capability {
    std::optional<Span> open;
    bool has_spans = false;
    std::uint64_t last_event = 0;
    // Running totals.
    double allocated = 0;
    Sparks sparks{};
  };
  using Readings = std::vector<std::pair<std::uint64_t, std::uint64_t>>;

  void open(std::uint32_t thread, std::uint64_t time);
  void close(Capability& capability, std::uint64_t time);
  void read_collection(Fields& fields);
  Sparks sparks() const;
  void add_findings(profile::Profile& profile, double collecting, double all) const;

  std::map<std::uint16_t, Capability> capabilities_;
  std::uint16_t number_ = kNoCapability;  ///< That of the block being read.
  Capability* current_ = &capabilities_[number_];
  std::deque<Span> spans_;  ///< There may be millions, so they are freed as the timeline takes them.
  absl::flat_hash_map<std::uint32_t, std::pair<std::uint64_t, std::string>> labels_;  ///< The last in time.
  Readings heap_sizes_;
  Readings live_bytes_;
  double collections_ = 0;
  double major_collections_ = 0;
  double copied_ = 0;
  double copied_in_parallel_ = 0;
  std::optional<double> copied_in_balance_;
};

}  // namespace spent::formats::eventlog
