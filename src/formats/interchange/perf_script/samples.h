#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "base/diagnostics.h"
#include "base/name_pool.h"
#include "formats/interchange/perf_script/line.h"
#include "profile/profile.h"

namespace spent::formats::perf_script {

/// An index into the pool of text, where 0 is the empty text.
using Text = std::uint32_t;

/// One frame of a record.
struct Call {
  Text symbol = 0;
  Text object = 0;
  Text source = 0;
  std::uint64_t address = 0;
};

/// A record's first line, kept while its frames are read.
struct Record {
  Text command = 0;
  Text event = 0;
  std::optional<std::int64_t> process;
  std::optional<std::int64_t> thread;
  std::optional<double> seconds;
  std::optional<double> period;
};

/// Makes a profile of whole records.
class Samples {
 public:
  explicit Samples(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  Text intern(std::string_view text) { return text_.intern_bytes(text); }
  /// The calls come innermost first, and go on from the stack `outer`.
  profile::NodeId stack_of(std::span<const Call> calls, profile::NodeId outer = profile::kRoot);
  void add(const Record& record, profile::NodeId stack);
  /// Whether a stack has ended in just this frame.
  bool has_been_outermost(const Call& call) const;
  /// Whether the symbol has been in stacks, and always with a caller.
  bool always_had_a_caller(Text symbol) const;
  /// Throws Error if there was no record.
  profile::Profile finish();

 private:
  /// Until finish() names them, event n has the metrics 2n (records) and 2n + 1 (periods).
  struct Event {
    std::string name;
    bool is_clock = false;  ///< Its periods are nanoseconds.
    bool has_periods = false;
  };
  struct Positions {
    bool inner = false;
    bool outermost = false;
  };
  using FrameKey = std::tuple<Text, Text, Text>;

  std::size_t event_of(Text name);
  profile::TrackId track_of(const Record& record);
  profile::FrameId frame_of(const Call& call);
  void name_metrics();
  void set_clock();

  Diagnostics& diagnostics_;
  profile::Profile profile_;
  NamePool text_;
  std::vector<Event> events_;
  absl::flat_hash_map<Text, std::size_t> event_indexes_;
  absl::flat_hash_map<std::pair<Text, std::int64_t>, profile::TrackId> tracks_;  ///< By command and thread.
  absl::flat_hash_map<FrameKey, profile::FrameId> frames_;
  absl::flat_hash_set<FrameKey> outermost_;
  std::vector<Positions> positions_;  ///< For each text that is a symbol.
  std::optional<double> first_seconds_;
  double earliest_start_ = 0;
};

}  // namespace spent::formats::perf_script
