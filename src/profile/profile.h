#pragma once

#include <spent/diagnostics.h>

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/columns.h"
#include "base/value.h"
#include "profile/held/held.h"
#include "profile/metric.h"
#include "profile/stack_tree.h"
#include "profile/symbols.h"

namespace spent::profile {

/// What a row of a table is.
enum class Grouping : std::uint8_t { function, line, file, module, track };

struct Marker {
  double time = 0;  ///< Microseconds.
  std::string text;
  TrackId track;  ///< Invalid if it is of the whole run.
};

/// What a counter measures.
enum class Level : std::uint8_t {
  other,
  busy_cores,
  held_cores,
  queued_threads,  ///< Runnable, but waiting for a core.
  memory,
  reading,
  writing,
  gpu_use,
  gpu_memory,
};
std::string_view level_name(Level level);

/// A level that was read from time to time, such as resident memory or busy cores. Each value holds until the
/// next, and NaN is unknown.
struct Counter {
  std::string name;
  std::string unit;
  TrackId track;              ///< Invalid if it is of the whole run.
  std::vector<double> times;  ///< Microseconds, rising.
  std::vector<double> values;
  Level level = Level::other;
  std::optional<double> limit;
};

/// The samples or spans in order, where the file has an order. An entry lasts for its duration_metric().
struct Timeline {
  /// Events are measured one by one, so they have a count, a minimum and a maximum; samples are not.
  bool holds_events = false;
  /// Microseconds: where time 0 lies on the host's monotonic clock, if the file says.
  std::optional<double> origin;
  std::vector<NodeId> nodes;
  // Each of the next four is empty or has a value for every entry.
  std::vector<TrackId> tracks;  ///< Needed if the run has several.
  /// Microseconds. Without them an entry starts where the one before it in its track ends.
  SampleValues starts;
  SampleValues heap_levels;  ///< Bytes in use; NaN where unknown.
  SampleValues detail_indexes;
  std::vector<Value::Object> details;  ///< Such as a kernel's grid; entries share them.
  std::vector<Counter> counters;
  std::vector<Marker> markers;
  std::string axis_note;  ///< What the time axis leaves out, if anything.

  TrackId track(std::size_t entry) const { return tracks.empty() ? TrackId(0) : tracks[entry]; }
};

/// Live bytes over time. Each band is a child of the root; one that a census omits is 0 there.
struct Censuses {
  std::vector<double> times;        ///< Microseconds.
  std::vector<std::uint32_t> ends;  ///< Census i has the readings from ends[i - 1], or 0, up to ends[i].
  std::vector<NodeId> bands;        ///< For each reading.
  std::vector<double> bytes;        ///< For each reading.
};

/// What a benchmark harness says of a run.
struct Benchmark {
  std::vector<double> run_times;        ///< Microseconds, one for each timed run.
  std::optional<double> profiled_time;  ///< Microseconds: the wall time of the run that gave the events.
  std::vector<std::pair<std::string, double>> peak_memory;  ///< Bytes in each memory space.
  std::string log;
  std::optional<std::string> failure;
};

/// In source columns a tab always moves to the next multiple of 8, plus 1.
enum class ColumnUnit : std::uint8_t { code_points, bytes };

/// One run of one program. A reader fills it; the loader then calls finish().
struct Profile {
  std::string name;
  std::string other_name;  ///< Another way to write the name, by which the run can be chosen too.
  Value::Object info;      ///< The header, as JSON shows it.
  Symbols symbols;
  StackTree tree;
  /// The file's own number for each node, or empty. Nodes that have one are shown unmerged.
  std::vector<std::int64_t> node_numbers;
  std::vector<Metric> metrics;
  std::size_t default_metric = 0;
  std::vector<Track> tracks;  ///< Empty if the file does not tell any apart.
  /// Set by keep_only_table(). The tree is then empty, and any query but that table throws.
  std::optional<Grouping> only_table;

  Timeline timeline;
  Censuses censuses;
  Benchmark benchmark;
  std::optional<Held> held;  ///< Of a whole recording: a filter or a merge drops it.

  ColumnUnit column_unit = ColumnUnit::code_points;
  /// Whether the cost of a frame without a range is the self cost of the nearest caller's line.
  bool lines_include_unplaced_callees = false;
  /// How to get source lines into such a profile, for the finding that there are none.
  std::string how_to_get_lines;
  /// How to get unrounded figures, for the finding that rounding lost cost.
  std::string how_to_get_exact;
  /// What only its format can tell. They are of the whole run, so a filter or a merge drops them.
  std::vector<Finding> findings_of_reader;
  /// About this run alone; shown when it is chosen.
  std::vector<std::string> warnings;

  /// Returns the metric's index.
  std::size_t add_metric(std::string metric_name, std::string_view unit, Role role,
                         Adding adding = Adding::sum);
  /// The default stays, if it is not removed.
  void remove_metrics(bool (*unwanted)(const Metric& metric));
  TrackId add_track(Track track);
  /// Appends to the timeline, and adds one value each to the first values.size() metrics.
  void add_sample(NodeId node, std::span<const double> values) {
    append_to(timeline.nodes, node);
    for (std::size_t index = 0; index < values.size(); ++index) {
      if (values[index] != 0) metrics[index].add(node, values[index]);
      metrics[index].per_sample.push_back(values[index]);
    }
  }
  void add_sample(NodeId node, std::initializer_list<double> values) {
    add_sample(node, std::span(values.begin(), values.size()));
  }
  /// Adds the metric "time": the given count of samples times the interval. It becomes the default.
  void add_time_metric(std::size_t samples, double interval_microseconds);
  /// For a reader that has all its frames and metrics, and will fill each metric's `table` and no stacks.
  void keep_only_table(Grouping grouping);
  /// Throws std::logic_error if only a table was kept.
  void require_stacks() const;

  /// Sizes the columns, derives each peak metric from the censuses, tells the libraries' code from the
  /// user's, names the run after its tracks' group if they share one, and checks what queries rely on.
  /// Throws Error if the profile is beyond a limit.
  void finish(unsigned threads = 1);

  /// Its nodes, entries and readings together, by which the work of going through it grows.
  std::size_t size() const { return tree.size() + timeline.nodes.size() + censuses.bands.size(); }

  const Metric* find_metric(std::string_view metric_name) const;
  /// The default metric if the name is empty. Throws UsageError, with the choices, if there is none such.
  const Metric& metric(std::string_view metric_name = {}) const;
  /// The default metric if it has this role, or else the first that does; null if none. Never a percentage.
  const Metric* metric_with(Role role) const;
  /// The metric that says how long each entry of the timeline lasted; null if none does.
  const Metric* duration_metric() const;
  /// "samples, time": for messages.
  std::string metric_names() const;
};

/// The alternatives in one file, such as datasets, or CPU time and wall time. They never add up.
struct Runs {
  std::vector<Profile> profiles;
  /// Where they are different measures of one execution, which cannot be weighed: the one to show first.
  std::optional<std::size_t> preferred;
};

/// Makes the first run that has any cost the preferred one.
void prefer_first_with_cost(Runs& runs);

}  // namespace spent::profile
