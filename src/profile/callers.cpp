#include "profile/callers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/remedy.h"
#include "base/scan.h"
#include "base/text.h"
#include "profile/aggregate.h"

namespace spent::profile {
namespace {

/// The calls on one side of a function, by the function at their other end.
class CallTally {
 public:
  void add(FunctionId other, double value) { entries_[other].value += value; }
  void enter(FunctionId other, double total, double self, bool nested_calls_count) {
    Entry& entry = entries_[other];
    if (entry.open++ == 0 || nested_calls_count) entry.value += total;
    entry.self += self;
  }
  void leave(FunctionId other) { --entries_[other].open; }

  std::vector<Call> largest_first() const {
    std::vector<Call> calls;
    calls.reserve(entries_.size());
    for (const auto& [other, entry] : entries_) calls.push_back({FunctionId(other), entry.value, entry.self});
    std::ranges::stable_sort(calls, {}, [](const Call& call) { return -std::abs(call.value); });
    return calls;
  }

 private:
  struct Entry {
    double value = 0;
    double self = 0;
    std::uint32_t open = 0;
  };
  std::map<std::size_t, Entry> entries_;
};

/// Walks the function's nodes, with their ancestors and what they call directly.
void walk_around(const Profile& profile, FunctionId function, auto enter, auto leave) {
  constexpr std::uint8_t kWanted = 1;
  constexpr std::uint8_t kInside = 2;  ///< The function is the innermost on its stack.
  constexpr std::uint8_t kUnnamed = 4;
  Marks frames;
  for (const Frame& frame : profile.symbols.frames())
    frames.push_back(frame.function == function ? kWanted | kInside : frame.function.valid() ? 0 : kUnnamed);
  const StackTree& tree = profile.tree;
  Marks nodes(tree.size());
  for (NodeId node(1); node < tree.size(); node = NodeId(node + 1)) {
    nodes[node] = frames[tree.frame(node)];
    if ((nodes[tree.parent(node)] & kInside) != 0)
      nodes[node] |= (nodes[node] & kUnnamed) != 0 ? kWanted | kInside : kWanted;
  }
  for (NodeId node(tree.size() - 1); node != kRoot; node = NodeId(node - 1)) {
    if ((nodes[node] & kWanted) != 0) nodes[tree.parent(node)] |= kWanted;
  }
  walk_part(
      tree.parents(), [&](std::size_t node) { return (nodes[node] & kWanted) != 0; }, enter, leave);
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

Calls calls_of(const Profile& profile, const Metric& metric, FunctionId function) {
  profile.require_stacks();
  CallTally callers;
  CallTally callees;
  if (!metric.stated.arcs.empty()) {
    for (const Arc& arc : metric.stated.arcs) {
      if (arc.callee == function) callers.add(arc.caller, arc.value);
      if (arc.caller == function) callees.add(arc.callee, arc.value);
    }
    return {callers.largest_first(), callees.largest_first(), metric.is_estimate(Basis::stated)};
  }

  const std::vector<double> totals = node_totals(profile, metric);
  std::vector<FunctionId> path;
  const auto function_at = [&](NodeId node) { return profile.symbols[profile.tree.frame(node)].function; };
  const bool nested = metric.adding != Adding::sum;
  walk_around(
      profile, function,
      [&](NodeId node) {
        const FunctionId callee = function_at(node);
        if (!callee.valid()) return;
        if (!path.empty()) {
          if (callee == function) callers.enter(path.back(), totals[node], metric.self[node], nested);
          if (path.back() == function) callees.enter(callee, totals[node], metric.self[node], nested);
        }
        path.push_back(callee);
      },
      [&](NodeId node) {
        const FunctionId callee = function_at(node);
        if (!callee.valid()) return;
        path.pop_back();
        if (path.empty()) return;
        if (callee == function) callers.leave(path.back());
        if (path.back() == function) callees.leave(callee);
      });
  return {callers.largest_first(), callees.largest_first(), metric.is_estimate(Basis::sum_of_nodes)};
}

std::vector<CallSite> call_sites_of(const Profile& profile, const Metric& metric, FunctionId function) {
  if (!metric.stated.arcs.empty()) return {};
  const Symbols& symbols = profile.symbols;
  const Groups lines = group_frames(profile, Grouping::line);
  const std::vector<double> totals = node_totals(profile, metric);
  std::vector<double> values(lines.keys.size());
  std::vector<std::uint32_t> open(lines.keys.size());
  // For each open frame that has a range, its line. A range that is a function's whole body is no call site.
  std::vector<std::uint32_t> path{Groups::kNone};
  const auto site_of = [&](const Frame& frame) {
    return frame.function == function ? path.back() : Groups::kNone;
  };
  walk_around(
      profile, function,
      [&](NodeId node) {
        const Frame& frame = symbols[profile.tree.frame(node)];
        const std::uint32_t site = site_of(frame);
        if (site != Groups::kNone && (open[site]++ == 0 || metric.adding != Adding::sum))
          values[site] += totals[node];
        if (!frame.range.valid()) return;
        const bool is_site = !symbols[frame.range].has_columns() ||
                             (frame.function.valid() && symbols[frame.function].kind == Kind::call_site);
        path.push_back(is_site ? lines.of_frame[profile.tree.frame(node)] : Groups::kNone);
      },
      [&](NodeId node) {
        const Frame& frame = symbols[profile.tree.frame(node)];
        if (frame.range.valid()) path.pop_back();
        if (const std::uint32_t site = site_of(frame); site != Groups::kNone) --open[site];
      });
  std::vector<CallSite> sites;
  for (std::size_t line = 0; line < values.size(); ++line) {
    if (values[line] != 0) sites.push_back({lines.keys[line].file, lines.keys[line].line, values[line]});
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
