#include "formats/recording/heap.h"

#include "base/scan.h"
#include "profile/symbol_map.h"

namespace spent::formats::recording {
namespace {

using NumberedStacks = absl::flat_hash_map<std::int64_t, profile::FrameId>;

NumberedStacks numbered_stacks(const profile::Profile& profile) {
  NumberedStacks stacks;
  for (profile::NodeId node(1); node < profile.node_numbers.size(); node = profile::NodeId(node + 1)) {
    stacks.emplace(profile.node_numbers[node], profile.tree.frame(node));
  }
  return stacks;
}

/// A band such as "(303)go/main" names no source, but stack 303 of the same run does. Invalid if there is
/// no such stack.
profile::FrameId add_band_with_source(profile::Symbols& symbols, const NumberedStacks& stacks,
                                      profile::Function band) {
  std::string_view name = band.name;
  const auto number = take_prefix(name, "(") ? take_integer(name) : std::nullopt;
  const auto stack = number ? stacks.find(static_cast<std::int64_t>(*number)) : stacks.end();
  if (stack == stacks.end()) return {};
  const profile::RangeId range = symbols[stack->second].range;
  if (!range.valid()) return {};
  band.file = symbols[range].file;
  band.line = symbols[range].line;
  return symbols.add_frame({symbols.add_function(band), range});
}

}  // namespace

void add_heap(profile::Profile& profile, const profile::Profile& heap) {
  const NumberedStacks stacks = numbered_stacks(profile);
  profile::SymbolMap translate(heap.symbols, profile.symbols);
  std::vector<profile::NodeId> nodes{profile::kRoot};
  for (profile::NodeId node(1); node < heap.tree.size(); node = profile::NodeId(node + 1)) {
    const profile::FrameId frame = heap.tree.frame(node);
    const profile::FunctionId band = heap.symbols[frame].function;
    const profile::FrameId sourced =
        band.valid() ? add_band_with_source(profile.symbols, stacks, heap.symbols[band]) : profile::FrameId();
    nodes.push_back(
        profile.tree.append(nodes[heap.tree.parent(node)], sourced.valid() ? sourced : translate(frame)));
  }
  profile.censuses = heap.censuses;
  for (profile::NodeId& band : profile.censuses.bands) band = nodes[band];
  for (const profile::Metric& metric : heap.metrics) {
    if (metric.adding == profile::Adding::peak && profile.find_metric(metric.name) == nullptr)
      profile.metrics.push_back(metric);
  }
  profile.finish();
}

}  // namespace spent::formats::recording
