#include "formats/interchange/writing.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/remedy.h"
#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"

namespace spent::formats {
namespace {

using profile::FunctionId;
using profile::NodeId;

/// Applies `qualify` to the names that more than one function has; false if there are none.
template <class Qualify>
bool qualify_shared(std::vector<std::string>& names, Mend mend, Qualify qualify) {
  absl::flat_hash_map<std::string_view, std::size_t> first_with;
  std::vector<bool> shared(names.size());
  for (std::size_t index = 0; index < names.size(); ++index) {
    const auto [first, added] = first_with.try_emplace(names[index], index);
    if (!added) shared[index] = shared[first->second] = true;
  }
  const bool any = first_with.size() < names.size();
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (!shared[index]) continue;
    qualify(names[index], FunctionId(index));
    if (mend) mend(names[index]);
  }
  return any;
}

bool all_whole(const std::vector<double>& values, double factor) {
  return std::all_of(values.begin(), values.end(), [&](double value) {
    return std::abs(value * factor - std::round(value * factor)) <= 1e-11 * std::abs(value * factor);
  });
}

}  // namespace

void remove_line_ends(std::string& name) {
  std::replace_if(
      name.begin(), name.end(), [](char c) { return c == '\n' || c == '\r' || c == '\0'; }, ' ');
  name = trim(name).empty() ? std::string("(unnamed)") : std::string(trim(name));
}

std::vector<std::string> distinct_names(const profile::Symbols& symbols, Mend mend) {
  std::vector<std::string> names;
  for (const profile::Function& function : symbols.functions()) {
    names.emplace_back(function.name.empty() ? "(unnamed)" : function.name);
    if (mend) mend(names.back());
  }
  qualify_shared(names, mend, [&](std::string& name, FunctionId id) {
    const std::string_view module = symbols[id].module;
    if (module.empty()) return;
    const bool is_object = contains(module, "/") || module.starts_with('[');
    name = is_object ? fmt::format("{} ({})", name, base_name(module)) : fmt::format("{}.{}", module, name);
  });
  qualify_shared(names, mend, [&](std::string& name, FunctionId id) {
    const profile::Function& function = symbols[id];
    if (!function.file.valid()) return;
    name += fmt::format(" ({}{})", base_name(symbols[function.file]),
                        function.line ? fmt::format(":{}", function.line) : "");
  });
  const auto number = [](std::string& name, FunctionId id) { name += fmt::format(" #{}", id + 1); };
  while (qualify_shared(names, mend, number)) continue;
  return names;
}

FunctionTree::FunctionTree(const profile::Profile& profile) : nodes(profile.tree.size(), profile::kRoot) {
  for (std::size_t node = 1; node < nodes.size(); ++node) {
    const NodeId parent = nodes[profile.tree.parent(NodeId(node))];
    const FunctionId callee = profile.symbols[profile.tree.frame(NodeId(node))].function;
    nodes[node] = callee.valid() ? tree.child(parent, profile::FrameId(callee)) : parent;
  }
}

std::vector<double> FunctionTree::self_costs(const profile::Metric& metric) const {
  std::vector<double> costs(tree.size());
  for (std::size_t node = 0; node < nodes.size(); ++node) costs[nodes[node]] += metric.self[node];
  return costs;
}

WholeNumbers::WholeNumbers(const profile::Metric& metric) : unit_(metric.unit) {
  constexpr std::array kTimes = {unit::kSeconds, unit::kMilliseconds, unit::kMicroseconds,
                                 unit::kNanoseconds};
  // Beyond this total, rounding loses nothing that matters, and scaling could overflow.
  constexpr double kLargeTotal = 1e12;
  double total = 0;
  for (const double value : metric.self) total += std::abs(value);
  const auto needs_scaling = [&] {
    return total * factor_ < kLargeTotal && !all_whole(metric.self, factor_);
  };

  if (auto time = std::find(kTimes.begin(), kTimes.end(), metric.unit); time != kTimes.end()) {
    for (; time + 1 != kTimes.end() && needs_scaling(); factor_ *= 1000) unit_ = *++time;
  } else if (metric.unit != unit::kBytes) {
    while (factor_ < 1e6 && needs_scaling()) factor_ *= 10;
    if (scaled()) unit_ = fmt::format("{}/{}", metric.unit, format_exact(factor_));
  }
}

std::int64_t WholeNumbers::operator()(double value) const {
  constexpr double kLargest = 9.2e18;
  return std::llround(std::clamp(value * factor_, -kLargest, kLargest));
}

void warn(Exporting& exporting, std::string text) { exporting.warnings.push_back({.text = std::move(text)}); }

void warn_if_sums_mislead(Exporting& exporting, const profile::Metric& metric) {
  const std::string name = visible(metric.name);
  if (metric.adding == profile::Adding::peak) {
    warn(exporting, name +
                        " is written as each band's peak; these fall at different times, so their sum "
                        "exceeds the heap's peak");
  } else if (metric.accuracy == profile::Accuracy::tree_estimated) {
    warn(exporting, "the input has calls but no stacks, so the stacks written for " + name +
                        " are an estimate; self costs are exact");
  } else if (metric.accuracy != profile::Accuracy::exact) {
    warn(exporting,
         name + " is rounded or estimated in the input, so totals that are summed from the export may drift");
  }
}

void warn_if_negative(Exporting& exporting, const profile::Metric& metric) {
  if (std::none_of(metric.self.begin(), metric.self.end(), [](double value) { return value < 0; })) return;
  warn(exporting,
       with_remedy("negative values of " + visible(metric.name) + " were left out", Remedy::export_pprof));
}

void warn_if_scaled(Exporting& exporting, const profile::Metric& metric, const WholeNumbers& whole) {
  if (!whole.scaled()) return;
  warn(exporting,
       fmt::format("{} has fractions, so it is written in {}", visible(metric.name), visible(whole.unit())));
}

}  // namespace spent::formats
