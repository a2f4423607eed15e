#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/scan.h"
#include "base/units.h"
#include "formats/interchange/limits.h"
#include "formats/interchange/pstats/marshal.h"
#include "formats/interchange/pstats/pstats.h"
#include "formats/interchange/whole_json.h"
#include "profile/call_graph/call_graph.h"

namespace spent::formats::pstats {
namespace {

using profile::CallGraph;
using profile::FunctionId;

constexpr double kMicrosecondsASecond = 1e6;

/// The table is {function: (primitive calls, calls, own time, total time, {caller: figures})}.
/// Each function is one context and one site of the graph, and all three have the same number.
class TableReader {
 public:
  TableReader(std::string_view bytes, Reading& reading)
      : diagnostics_(reading.diagnostics),
        items_(unmarshal(bytes, diagnostics_)),
        profile_(reading.contents.add_run()) {}

  void read() {
    const std::vector<std::uint32_t>& table = item(0, Item::Type::dictionary).parts;
    for (std::size_t at = 0; at < table.size(); at += 2)
      add_entry(function(table[at]), tuple(table[at + 1], 5));

    profile_.add_metric("time", unit::kMicroseconds, profile::Role::wall_time);
    const std::size_t calls =
        profile_.add_metric("calls", unit::kCount, profile::Role::count, profile::Adding::self_only);
    for (CallGraph::Context& context : graph_.contexts)
      context.always_called = calls_from_outside_[context.function] <= 0;
    add_call_graph(graph_, profile_, calls, std::nullopt);

    // Python counts recursion once as it runs, which no sum of the calls can do.
    profile::Stated& stated = profile_.metrics.front().stated;
    if (has_caller_times_) stated.arcs = std::move(arcs_);
    for (FunctionId id(0); id < totals_.size(); id = FunctionId(id + 1)) {
      if (!graph_.calls.empty()) stated.function_totals[id] = totals_[id];
      if (calls_from_outside_[id] <= 0) continue;
      profile_.metrics[calls].add(profile_.tree.child(profile::kRoot, graph_.sites[id].frame),
                                  calls_from_outside_[id]);
    }
    profile_.how_to_get_lines = "cProfile measures whole functions; spent record samples lines.";
  }

 private:
  [[noreturn]] void refuse() const {
    diagnostics_.fail(0, "this is a value from Python's marshal, but not in the shape of cProfile's table");
  }
  const Item& item(std::uint32_t index, Item::Type type) const {
    if (items_[index].type != type) refuse();
    return items_[index];
  }
  const std::vector<std::uint32_t>& tuple(std::uint32_t index, std::size_t size) const {
    if (item(index, Item::Type::tuple).parts.size() != size) refuse();
    return items_[index].parts;
  }
  /// A calibrated profiler can leave a time below zero.
  double amount(std::uint32_t index, double factor = 1) const {
    const double number = item(index, Item::Type::number).number * factor;
    if (!(std::abs(number) <= kLargestValue))
      diagnostics_.fail(0, fmt::format("{} is no time or count", number));
    return std::max(number, 0.0);
  }

  FunctionId function(std::uint32_t index) {
    const std::vector<std::uint32_t>& key = tuple(index, 3);
    const std::string_view file = item(key[0], Item::Type::text).text;
    const std::uint32_t line = as_index(amount(key[1])).value_or(0);
    profile::Function function{.name = item(key[2], Item::Type::text).text};
    if (function.name.empty()) refuse();
    function.library = file == "~" || file.empty();  // Built in.
    if (!function.library)
      std::tie(function.file, function.line) = std::pair(profile_.symbols.add_file(file), line);
    const FunctionId id = profile_.symbols.add_function(function, fmt::format("{}:{}", file, line));
    if (id == graph_.contexts.size()) {
      graph_.contexts.push_back({id});
      graph_.sites.push_back({profile::ContextId(id), profile_.symbols.add_frame({id})});
      for (auto* column : {&graph_.costs.front().self, &totals_, &calls_from_outside_}) column->push_back(0);
    }
    return id;
  }

  void add_entry(FunctionId id, const std::vector<std::uint32_t>& figures) {
    const double calls = amount(figures[1]);
    const double total = amount(figures[3], kMicrosecondsASecond);
    graph_.costs.front().self[id] += amount(figures[2], kMicrosecondsASecond);
    totals_[id] += total;
    calls_from_outside_[id] += calls;
    const std::vector<std::uint32_t>& callers = item(figures[4], Item::Type::dictionary).parts;
    for (std::size_t at = 0; at < callers.size(); at += 2) {
      const FunctionId caller = function(callers[at]);
      // The older module, profile, gives a bare count.
      const bool has_time = items_[callers[at + 1]].type != Item::Type::number;
      has_caller_times_ &= has_time;
      const double count = amount(has_time ? tuple(callers[at + 1], 4)[0] : callers[at + 1]);
      const double time = has_time ? amount(tuple(callers[at + 1], 4)[3], kMicrosecondsASecond)
                                   : total * std::min(1.0, share(count, calls));
      graph_.calls.push_back({profile::SiteId(caller), profile::ContextId(id), count});
      graph_.costs.front().inclusive.push_back(time);
      if (time > 0) arcs_.push_back({caller, id, time});
      calls_from_outside_[id] -= count;
    }
  }

  const Diagnostics& diagnostics_;
  std::vector<Item> items_;
  profile::Profile& profile_;
  CallGraph graph_{.costs = std::vector<CallGraph::Costs>(1)};
  std::vector<double> totals_;
  std::vector<double> calls_from_outside_;  ///< From code that ran before the profiler started.
  std::vector<profile::Arc> arcs_;
  bool has_caller_times_ = true;
};

}  // namespace

/// A dictionary whose first key is a tuple of three.
bool sniff(std::string_view head) {
  return (take_prefix(head, "\xfb") || take_prefix(head, "{")) &&
         (head.starts_with(")\3") || head.starts_with("\xa9\3"));
}

void read(Reading& reading) {
  const std::string bytes = reading.input.read_all();
  TableReader(bytes, reading).read();
}

}  // namespace spent::formats::pstats
