#pragma once

#include <absl/container/flat_hash_map.h>
#include <spent/diagnostics.h>

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/columns.h"
#include "base/value.h"
#include "profile/stack_tree.h"
#include "profile/symbols.h"

namespace spent::profile {

/// A number for each sample. It takes no memory while they are all the same, and then grows block by block,
/// so that it is never copied and has little slack.
class SampleValues {
 public:
  void push_back(double value) {
    if (size_ == 0) {
      first_ = value;
    } else if (!constant() || value != first_) {
      if (constant() || size_ % kBlock == 0) add_blocks();
      blocks_.back().push_back(value);
    }
    ++size_;
  }
  double operator[](std::size_t sample) const {
    return constant() ? first_ : blocks_[sample / kBlock][sample % kBlock];
  }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool constant() const { return blocks_.empty(); }

 private:
  static constexpr std::size_t kBlock = 4096;

  /// Up to the one for the next value.
  void add_blocks();

  std::vector<std::vector<double>> blocks_;
  double first_ = 0;
  std::size_t size_ = 0;
};

enum class Adding : std::uint8_t {
  sum,        ///< Ticks, bytes.
  self_only,  ///< Entries: a caller's total does not include its callees'.
  peak,       ///< Live heap: a group's value is its largest sum within one census.
};

struct Arc {
  FunctionId caller;
  FunctionId callee;
  double value = 0;
};

/// Figures that a file states and its tree cannot give. Queries prefer them; a filter drops them.
struct Stated {
  std::optional<double> total;
  std::vector<double> node_totals;  ///< For every node, or empty.
  absl::flat_hash_map<FrameId, double> frame_selves;
  absl::flat_hash_map<FunctionId, double> function_totals;
  absl::flat_hash_map<RangeId, double> line_totals;
  std::vector<Arc> arcs;
};

/// How far a metric's figures can be trusted.
enum class Accuracy : std::uint8_t {
  exact,
  rounded,         ///< Each stated figure is rounded, so one that adds several is approximate.
  tree_estimated,  ///< The stated figures are exact, and the tree is a guess that fits them.
  estimated,
};

struct Metric {
  std::string name;
  std::string unit;
  Adding adding = Adding::sum;
  Accuracy accuracy = Accuracy::exact;
  std::vector<double> self;  ///< For each node, once the profile is finished.
  SampleValues per_sample;   ///< For each entry of the timeline, or empty.
  Stated stated;

  void add(NodeId node, double value) { item_at(self, node) += value; }
  double total() const;
};

/// The samples or events in order, where the file has an order.
struct Timeline {
  /// Events are measured one by one, so they have a count, a minimum and a maximum; samples are not.
  bool holds_events = false;
  std::vector<NodeId> nodes;
  // Each of the next four is empty or has a value for every entry.
  SampleValues starts;       ///< Microseconds. Without them an entry starts where the one before ends.
  SampleValues lanes;        ///< The thread or capability.
  SampleValues heap_levels;  ///< Bytes in use; NaN where unknown.
  SampleValues detail_indexes;
  std::vector<Value::Object> details;  ///< Such as a kernel's grid; entries share them.
  std::string axis_note;               ///< What the time axis leaves out, if anything.
};

struct Marker {
  double time = 0;  ///< Microseconds.
  std::string text;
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
  Value::Object info;  ///< The header, as JSON shows it.
  Symbols symbols;
  StackTree tree;
  /// The file's own number for each node, or empty. Nodes that have one are shown unmerged.
  std::vector<std::int64_t> node_numbers;
  std::vector<Metric> metrics;
  std::size_t default_metric = 0;
  /// The metric that counts random samples, whose number sets the margin of error.
  std::optional<std::size_t> sample_metric;

  Timeline timeline;
  Censuses censuses;
  std::vector<Marker> markers;
  Benchmark benchmark;

  ColumnUnit column_unit = ColumnUnit::code_points;
  /// Whether the cost of a frame without a range is the self cost of the nearest caller's line.
  bool lines_include_unplaced_callees = false;
  /// How to get source lines into such a profile, for the finding that there are none.
  std::string how_to_get_lines;
  /// How to get unrounded figures, for the finding that rounding lost cost.
  std::string how_to_get_exact;
  /// About this run alone; shown when it is chosen.
  std::vector<std::string> warnings;

  /// Returns the metric's index.
  std::size_t add_metric(std::string metric_name, std::string_view unit, Adding adding = Adding::sum);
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
  /// Adds the metric "time": the given metric, which becomes the sample metric, times the interval.
  /// It becomes the default.
  void add_time_metric(std::size_t samples, double interval_microseconds);
  /// In place of stacks: gives each frame a child of the root, its flat_node(). There must be no node yet.
  void add_flat_nodes();

  /// Sizes the columns, derives each peak metric from the censuses, and checks what queries rely on.
  /// Throws Error if the profile is beyond a limit.
  void finish();

  const Metric* find_metric(std::string_view metric_name) const;
  /// The default metric if the name is empty. Throws UsageError, with the choices, if there is none such.
  const Metric& metric(std::string_view metric_name = {}) const;
  /// "samples, time": for messages.
  std::string metric_names() const;
};

inline NodeId flat_node(FrameId frame) { return NodeId(frame + 1); }

/// All the profiles of one file.
struct Runs {
  std::vector<Profile> profiles;
  /// Threads add up to one program; datasets are alternatives.
  bool add_up = false;
};

}  // namespace spent::profile
