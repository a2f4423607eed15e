#include <algorithm>
#include <map>

#include "base/scan.h"
#include "base/units.h"
#include "formats/interchange/callgrind/callgrind.h"
#include "formats/interchange/writing.h"
#include "profile/nesting.h"

namespace spent::formats::callgrind {
namespace {

using profile::FileId;
using profile::FunctionId;
using profile::NodeId;

/// One line of the output: a function's own cost at a place, or that of its calls from there.
struct Entry {
  FunctionId function;  ///< None is written as kNoFunction.
  FileId file;
  std::uint32_t line = 0;
  FunctionId callee;

  bool operator<(const Entry& other) const {
    return std::tie(function, file, line, callee) <
           std::tie(other.function, other.file, other.line, other.callee);
  }
};

/// Writes "(7) name" the first time and "(7)" after that.
class ShortNames {
 public:
  std::string operator()(std::string_view name) {
    const std::size_t known = names_.size();
    const std::uint32_t id = names_.intern(name);
    if (id < known) return fmt::format("({})", id + 1);
    std::string text(name.empty() ? "???" : name);
    remove_line_ends(text);
    return fmt::format("({}) {}", id + 1, text);
  }

 private:
  StringPool names_;
};

class Writer {
 public:
  explicit Writer(Exporting& exporting)
      : exporting_(exporting),
        symbols_(exporting.profile.symbols),
        tree_(exporting.profile.tree),
        out_(exporting.out),
        names_(distinct_names(symbols_, remove_line_ends)) {}

  void write() {
    std::vector<const profile::Metric*> metrics{&exporting_.metric};
    for (const profile::Metric& metric : exporting_.profile.metrics) {
      if (&metric != metrics[0]) metrics.push_back(&metric);
    }
    find_entries();
    for (const profile::Metric* metric : metrics) add_event(*metric);

    std::string title(exporting_.title);
    remove_line_ends(title);
    out_.print("# callgrind format\nversion: 1\ncreator: spent\ncmd: {}\npositions: line\nevents:", title);
    for (std::uint32_t event = 0; event < event_names_.size(); ++event)
      out_.print(" {}", event_names_[event]);
    out_.put('\n');
    for (const auto& [entry, index] : entries_) write_entry(entry, index);
    out_.write("\ntotals:");
    for (const double total : totals_) out_.print(" {}", format_exact(total));
    out_.put('\n');
  }

 private:
  static constexpr std::size_t kNoEntry = SIZE_MAX;

  std::size_t index_of(const Entry& entry) {
    return entries_.try_emplace(entry, entries_.size()).first->second;
  }

  /// A call counts once for each stack, and a function's call to itself not at all: readers add up the
  /// calls to a function to find its total.
  void find_entries() {
    std::vector<Entry> places(tree_.size());
    own_entries_.assign(tree_.size(), index_of({}));
    call_entries_.assign(tree_.size(), kNoEntry);
    absl::flat_hash_map<std::pair<FunctionId, FunctionId>, std::size_t> open_calls;
    const auto enter = [&](NodeId node) {
      const profile::Frame& frame = symbols_[tree_.frame(node)];
      const Entry& caller = places[tree_.parent(node)];
      const FunctionId function = frame.function.valid() ? frame.function : caller.function;
      const profile::Range range =
          frame.range.valid() ? symbols_[frame.range] : profile::Range{describe(function).file};
      places[node] = {function, range.file, range.line};
      own_entries_[node] = index_of(places[node]);
      const bool is_first = open_calls[{caller.function, function}]++ == 0;
      if (is_first && function != caller.function && tree_.parent(node) != profile::kRoot) {
        call_entries_[node] = index_of({caller.function, caller.file, caller.line, function});
      }
    };
    profile::walk(tree_.parents(), enter, [&](NodeId node) {
      --open_calls[{places[tree_.parent(node)].function, places[node].function}];
    });
  }

  void add_event(const profile::Metric& metric) {
    const WholeNumbers whole(metric);
    warn_if_negative(exporting_, metric);
    warn_if_scaled(exporting_, metric, whole);
    std::vector<double>& costs = costs_.emplace_back(entries_.size());
    std::vector<double> below(tree_.size());
    for (std::size_t node = tree_.size(); node-- > 0;) {
      const auto self = static_cast<double>(std::max<std::int64_t>(whole(metric.self[node]), 0));
      costs[own_entries_[node]] += self;
      below[node] += self;
      if (node != profile::kRoot) below[tree_.parent(NodeId(node))] += below[node];
      if (call_entries_[node] != kNoEntry && metric.adding != profile::Adding::self_only)
        costs[call_entries_[node]] += below[node];
    }
    totals_.push_back(below[profile::kRoot]);

    std::string name = metric.name;
    const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
    std::replace_if(
        name.begin(), name.end(), [&](char c) { return !is_letter(c) && !is_digit(c); }, '_');
    if (name.empty() || !is_letter(name[0])) name.insert(0, "e");
    while (event_names_.intern(name) + 1 != totals_.size()) name += '_';
  }

  void write_entry(const Entry& entry, std::size_t index) {
    if (std::all_of(costs_.begin(), costs_.end(), [&](const auto& costs) { return costs[index] == 0; }))
      return;
    if (function_ != entry.function) {
      const profile::Function function = describe(entry.function);
      out_.print("\nob={}\nfl={}\nfn={}\n", objects_(function.module), files_(symbols_[function.file]),
                 functions_(function.name));
      function_ = entry.function;
      file_ = function.file;
    }
    if (std::exchange(file_, entry.file) != entry.file) out_.print("fi={}\n", files_(symbols_[entry.file]));
    if (entry.callee.valid()) {
      const profile::Function callee = describe(entry.callee);
      // Stacks do not count calls, but callgrind_annotate takes the cost after "calls=0" for self cost.
      out_.print("cob={}\ncfi={}\ncfn={}\ncalls=1 {}\n", objects_(callee.module),
                 files_(symbols_[callee.file]), functions_(callee.name), callee.line);
    }
    out_.print("{}", entry.line);
    for (const std::vector<double>& costs : costs_) out_.print(" {}", format_exact(costs[index]));
    out_.put('\n');
  }

  profile::Function describe(FunctionId id) const {
    if (!id.valid()) return {.name = kNoFunction};
    profile::Function function = symbols_[id];
    function.name = names_[id];
    return function;
  }

  Exporting& exporting_;
  const profile::Symbols& symbols_;
  const profile::StackTree& tree_;
  Output& out_;
  const std::vector<std::string> names_;

  std::map<Entry, std::size_t> entries_;
  std::vector<std::size_t> own_entries_;    ///< For each node.
  std::vector<std::size_t> call_entries_;   ///< For each node, that of the call to it, or kNoEntry.
  std::vector<std::vector<double>> costs_;  ///< For each event and entry.
  std::vector<double> totals_;              ///< For each event.
  StringPool event_names_;

  ShortNames objects_;
  ShortNames files_;
  ShortNames functions_;
  std::optional<FunctionId> function_;  ///< The one being written.
  FileId file_;
};

}  // namespace

void write(Exporting& exporting) {
  warn_if_sums_mislead(exporting, exporting.metric);
  Writer(exporting).write();
}

}  // namespace spent::formats::callgrind
