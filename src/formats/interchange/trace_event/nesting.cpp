#include "formats/interchange/trace_event/nesting.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <limits>

#include "base/depth.h"
#include "base/rising_order.h"

namespace spent::formats::trace_event {
namespace {

/// Clocks that are rounded make a call outlast its caller by this much.
constexpr Nanoseconds kRounding = 1000;

class Nester {
 public:
  Nester(Nanoseconds origin, profile::StackTree& tree, std::size_t calls, const Diagnostics& diagnostics)
      : origin_(origin), builder_(tree), moves_left_(10 * calls + 100'000), diagnostics_(diagnostics) {}

  void add(const Call& call, Oddities& oddities) {
    close_until(call.start);
    if (!open_.empty() && call.end - open_.back().first_end > kRounding) ++oddities.outlasting;
    enter(call, call.start);
    nested_.calls.push_back(builder_.stack());
  }

  Nested finish() {
    close_until(std::numeric_limits<Nanoseconds>::max());
    nested_.spans = builder_.take_spans();
    return std::move(nested_);
  }

 private:
  struct Open {
    const Call* call = nullptr;
    Nanoseconds first_end = 0;  ///< Of this call and those that it lies in.
  };

  void enter(const Call& call, Nanoseconds time) {
    note(builder_.enter(call.frame, static_cast<double>(time - origin_)));
    open_.push_back({&call, open_.empty() ? call.end : std::min(call.end, open_.back().first_end)});
  }

  void note(profile::SpanBuilder::Fault fault) {
    if (fault != profile::SpanBuilder::Fault::none) diagnostics_.fail(0, deep_stack_refusal());
    if (!open_.empty()) nested_.details.resize(builder_.spans().size(), open_.back().call->detail);
  }

  /// A call that outlasts the one that it lies in carries on without it.
  void close_until(Nanoseconds time) {
    while (!open_.empty() && open_.back().first_end <= time) {
      const Nanoseconds end = open_.back().first_end;
      std::vector<const Call*> going_on;
      for (; !open_.empty() && open_.back().first_end == end; open_.pop_back()) {
        note(builder_.leave(open_.back().call->frame, static_cast<double>(end - origin_)));
        if (open_.back().call->end > end) going_on.push_back(open_.back().call);
      }
      if (going_on.size() > moves_left_) {
        diagnostics_.fail(0,
                          "the spans of one thread overlap too much to be calls; give work that runs side by "
                          "side a tid each");
      }
      moves_left_ -= going_on.size();
      for (auto call = going_on.rbegin(); call != going_on.rend(); ++call) enter(**call, end);
    }
  }

  Nanoseconds origin_;
  profile::SpanBuilder builder_;
  std::size_t moves_left_;
  const Diagnostics& diagnostics_;
  std::vector<Open> open_;
  Nested nested_;
};

}  // namespace

void pair_edges(std::vector<Edge> edges, Nanoseconds last, std::vector<Call>& calls, Oddities& oddities) {
  std::ranges::stable_sort(edges, {}, &Edge::time);
  // The calls begun, by name and all together. Those that have ended are passed over when they come up.
  absl::flat_hash_map<std::uint32_t, std::vector<std::uint32_t>> begun;
  std::vector<bool> is_open(calls.size());
  for (const Edge& edge : edges) {
    if (edge.call != Edge::kNoCall) {
      begun[edge.name].push_back(edge.call);
      begun[Edge::kNoName].push_back(edge.call);
      is_open[edge.call] = true;
      calls[edge.call].end = last;
      continue;
    }
    std::vector<std::uint32_t>& candidates = begun[edge.name];
    while (!candidates.empty() && !is_open[candidates.back()]) candidates.pop_back();
    if (candidates.empty()) {
      ++oddities.never_begun;
      continue;
    }
    is_open[candidates.back()] = false;
    calls[candidates.back()].end = edge.time;
  }
  oddities.never_ended += static_cast<double>(std::count(is_open.begin(), is_open.end(), true));
}

Nested nest(std::vector<Call> calls, Nanoseconds origin, profile::StackTree& tree, Oddities& oddities,
            const Diagnostics& diagnostics) {
  const auto outer_first = [&](std::size_t call) { return std::pair(calls[call].start, -calls[call].end); };
  Nester nester(origin, tree, calls.size(), diagnostics);
  for (const std::size_t call : rising_order(calls.size(), outer_first)) nester.add(calls[call], oddities);
  return nester.finish();
}

}  // namespace spent::formats::trace_event
