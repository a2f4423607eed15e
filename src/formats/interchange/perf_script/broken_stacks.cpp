#include "formats/interchange/perf_script/broken_stacks.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

namespace spent::formats::perf_script {
namespace {

constexpr double kNotableShare = 0.2;
constexpr double kLeastSamples = 5;

/// A stack that reaches one of these is whole, whatever perf makes of the bytes above it.
bool starts_a_thread(std::string_view name) {
  constexpr std::array<std::string_view, 8> kNames{"main",  "MAIN__",  "_start", "start_thread",
                                                   "clone", "__clone", "clone3", "__clone3"};
  return name.starts_with("__libc_start_") || name.starts_with("runtime.goexit") ||
         name.starts_with("runtime.mstart") || name.starts_with("runtime.mcall") ||
         std::ranges::find(kNames, name) != kNames.end();
}

/// What is known of the part of a stack that is outside the kernel.
struct UserStack {
  int frames = 0;
  bool reaches_start = false;
  bool ends_in_junk = false;  ///< Its outermost address is in no object.

  /// A stripped program names no start, but has more frames than a function and one caller.
  bool is_broken() const { return frames > 0 && !reaches_start && (ends_in_junk || frames <= 2); }
};

}  // namespace

void warn_of_broken_stacks(const profile::Profile& profile, Diagnostics& diagnostics) {
  const profile::Symbols& symbols = profile.symbols;
  std::vector<bool> starts;
  for (const profile::Function& function : symbols.functions())
    starts.push_back(starts_a_thread(function.name));

  const profile::Metric& samples = profile.metrics.front();
  std::vector<UserStack> stacks(std::min(profile.tree.size(), samples.self.size()));
  double broken = 0;
  for (profile::NodeId node(1); node < stacks.size(); node = profile::NodeId(node + 1)) {
    UserStack& stack = stacks[node] = stacks[profile.tree.parent(node)];
    const profile::FunctionId id = symbols[profile.tree.frame(node)].function;
    const profile::Function& function = symbols[id];
    if (function.kind != profile::Kind::runtime) {
      if (stack.frames++ == 0) stack.ends_in_junk = function.module == "[unknown]";
      stack.reaches_start |= starts[id];
    }
    if (stack.is_broken()) broken += samples.self[node];
  }
  if (broken < std::max(kLeastSamples, kNotableShare * samples.total())) return;
  diagnostics.warn(0,
                   fmt::format("{:.0f}% of the stacks lack their callers, so totals are too low, though self "
                               "costs are right. Record with perf record --call-graph dwarf, or compile "
                               "with -fno-omit-frame-pointer",
                               100 * broken / samples.total()));
}

}  // namespace spent::formats::perf_script
