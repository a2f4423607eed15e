#include "profile/callers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/remedy.h"
#include "base/scan.h"
#include "base/text.h"
#include "profile/aggregate.h"

namespace spent::profile {
namespace {

/// The cost that flows through calls, by what is at their other end.
class CallTally {
 public:
  CallTally(std::size_t others, const Metric& metric)
      : entries_(others), nested_calls_count_(metric.adding != Adding::sum) {}

  void add(std::size_t other, double value) {
    entries_[other].seen = true;
    entries_[other].value += value;
  }
  /// The calls must come in the order of their places, from `first` up to `end` with all below them.
  void add(std::size_t other, std::size_t first, std::size_t end, double total, double self) {
    Entry& entry = entries_[other];
    add(other, first >= entry.covered || nested_calls_count_ ? total : 0);
    entry.covered = std::max(entry.covered, end);
    entry.self += self;
  }
  double value(std::size_t other) const { return entries_[other].value; }

  std::vector<Call> largest_first() const {
    std::vector<Call> calls;
    for (FunctionId other(0); other < entries_.size(); other = FunctionId(other + 1)) {
      if (entries_[other].seen) calls.push_back({other, entries_[other].value, entries_[other].self});
    }
    std::ranges::stable_sort(calls, {}, [](const Call& call) { return -std::abs(call.value); });
    return calls;
  }

 private:
  struct Entry {
    double value = 0;
    double self = 0;
    std::size_t covered = 0;
    bool seen = false;
  };

  std::vector<Entry> entries_;
  bool nested_calls_count_;
};

constexpr std::uint32_t kSeenThrough = Groups::kNone - 1;

/// Goes through the nodes depth first. Each has the mark of its frame, or if that is kSeenThrough, its
/// parent's; the root has Groups::kNone. Calls visit(node, its parent's mark, place, end of its places).
void pass_marks_down(const Sums& sums, const std::vector<std::uint32_t>& of_frame, auto visit) {
  const StackTree& tree = sums.profile().tree;
  const Nesting& nesting = sums.nesting();
  std::vector<std::uint32_t> marks(tree.size(), Groups::kNone);
  for (std::size_t place = 1; place < marks.size(); ++place) {
    const NodeId node = nesting.node_at(place);
    const std::uint32_t above = marks[tree.parent(node)];
    const std::uint32_t own = of_frame[tree.frame(node)];
    marks[node] = own == kSeenThrough ? above : own;
    visit(node, above, place, place + nesting.size_of(node));
  }
}

/// "Module.name", with "@file:line" to tell it from namesakes in that module.
std::string full_name(const Symbols& symbols, const Function& function, bool with_position) {
  std::string name = function.module.empty() ? std::string(function.name)
                                             : fmt::format("{}.{}", function.module, function.name);
  if (with_position && function.file.valid())
    name += fmt::format("@{}:{}", symbols[function.file], function.line);
  return name;
}

/// A heap band is named after the functions of its stack, and has no calls to show.
void prefer_functions_to_bands(const Profile& profile, std::vector<FunctionId>& found) {
  std::vector<bool> is_band(profile.symbols.functions().size());
  for (const NodeId band : profile.censuses.bands) {
    if (const FunctionId id = profile.symbols[profile.tree.frame(band)].function; id.valid())
      is_band[id] = true;
  }
  const auto names_band = [&](FunctionId id) -> bool { return is_band[id]; };
  if (!std::ranges::all_of(found, names_band)) std::erase_if(found, names_band);
}

}  // namespace

Calls calls_of(const Sums& sums, const Metric& metric, FunctionId function) {
  const Profile& profile = sums.profile();
  profile.require_stacks();
  CallTally callers(profile.symbols.functions().size(), metric);
  CallTally callees = callers;
  if (!metric.stated.arcs.empty()) {
    for (const Arc& arc : metric.stated.arcs) {
      if (arc.callee == function) callers.add(arc.caller, arc.value);
      if (arc.caller == function) callees.add(arc.callee, arc.value);
    }
    return {callers.largest_first(), callees.largest_first(), metric.is_estimate(Basis::stated)};
  }

  const std::vector<double>& totals = sums.node_totals(metric);
  std::vector<std::uint32_t> functions = sums.groups(Grouping::function).of_frame;
  std::ranges::replace(functions, Groups::kNone, kSeenThrough);
  pass_marks_down(sums, functions,
                  [&](NodeId node, std::uint32_t caller, std::size_t place, std::size_t end) {
                    const std::uint32_t callee = functions[profile.tree.frame(node)];
                    if (callee == function && caller != Groups::kNone)
                      callers.add(caller, place, end, totals[node], metric.self[node]);
                    if (caller == function && callee != kSeenThrough)
                      callees.add(callee, place, end, totals[node], metric.self[node]);
                  });
  return {callers.largest_first(), callees.largest_first(), metric.is_estimate(Basis::sum_of_nodes)};
}

std::vector<CallSite> call_sites_of(const Sums& sums, const Metric& metric, FunctionId function) {
  if (!metric.stated.arcs.empty()) return {};
  const Symbols& symbols = sums.profile().symbols;
  const Groups& lines = sums.groups(Grouping::line);
  std::vector<std::uint32_t> site_of = lines.of_frame;
  for (FrameId id(0); id < site_of.size(); id = FrameId(id + 1)) {
    const Frame& frame = symbols[id];
    if (!frame.range.valid()) {
      site_of[id] = kSeenThrough;
    } else if (symbols[frame.range].has_columns() &&
               (!frame.function.valid() || symbols[frame.function].kind != Kind::call_site)) {
      site_of[id] = Groups::kNone;  // A range that is a function's whole body is no call site.
    }
  }
  const std::vector<double>& totals = sums.node_totals(metric);
  CallTally tally(lines.keys.size(), metric);
  pass_marks_down(sums, site_of, [&](NodeId node, std::uint32_t site, std::size_t place, std::size_t end) {
    if (symbols[sums.profile().tree.frame(node)].function == function && site != Groups::kNone)
      tally.add(site, place, end, totals[node], 0);
  });
  std::vector<CallSite> sites;
  for (std::size_t line = 0; line < lines.keys.size(); ++line) {
    if (tally.value(line) != 0)
      sites.push_back({lines.keys[line].file, lines.keys[line].line, tally.value(line)});
  }
  std::ranges::stable_sort(sites, {}, [](const CallSite& site) { return -std::abs(site.value); });
  return sites;
}

FunctionId find_function(const Profile& profile, std::string_view text) {
  const Symbols& symbols = profile.symbols;
  const auto matching = [&](const auto& matches) {
    std::vector<FunctionId> found;
    for (FunctionId id(0); id < symbols.functions().size(); id = FunctionId(id + 1)) {
      if (matches(symbols[id])) found.push_back(id);
    }
    return found;
  };
  std::vector<FunctionId> found = matching([&](const Function& function) { return function.name == text; });
  if (found.empty()) {
    found = matching([&](const Function& function) {
      return full_name(symbols, function, false) == text || full_name(symbols, function, true) == text;
    });
  }
  if (found.empty())
    found = matching([&](const Function& function) { return contains(function.name, text); });
  if (found.size() > 1) prefer_functions_to_bands(profile, found);
  if (found.size() == 1) return found.front();
  if (found.empty())
    throw Error(with_remedy("no function is called " + excerpt(text), Remedy::list_functions));

  constexpr std::size_t kListed = 20;
  std::string message = fmt::format("{} functions match {}; name one of them:", found.size(), excerpt(text));
  for (std::size_t index = 0; index < std::min(found.size(), kListed); ++index) {
    const Function& function = symbols[found[index]];
    message += "\n  " +
               visible(full_name(symbols, function,
                                 is_anonymous(function.name) || !symbols.distinction(found[index]).empty()));
  }
  throw Error(found.size() > kListed ? message + "\n  …" : message);
}

}  // namespace spent::profile
