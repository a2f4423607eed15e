#include "profile/diff/sequence.h"

#include <algorithm>
#include <vector>

namespace spent::profile::diff {
namespace {

/// Files that were all written within this many seconds were copied, and not made one by one.
constexpr double kCopyingTime = 1;

/// Either side may go first in a pair. Times are coarse, so equal ones are in any order.
bool alternate(const std::vector<double>& one, const std::vector<double>& other) {
  if (one.size() != other.size()) return false;
  for (std::size_t pair = 1; pair < one.size(); ++pair) {
    if (std::max(one[pair - 1], other[pair - 1]) > std::min(one[pair], other[pair])) return false;
  }
  return true;
}

}  // namespace

Sequence put_in_sequence(Repeats& repeats) {
  OldAndNew<std::vector<double>> times;
  for (const std::size_t side : {kOld, kNew}) {
    for (const Repeat& repeat : repeats[side]) {
      if (!repeat.made_at) return Sequence::unknown;
      times[side].push_back(*repeat.made_at);
    }
    std::ranges::sort(times[side]);
  }
  const auto& [old_times, new_times] = times;
  if (old_times.back() <= new_times.front() || new_times.back() <= old_times.front()) {
    const bool took_time = std::ranges::all_of(
        times, [](const std::vector<double>& side) { return side.back() - side.front() >= kCopyingTime; });
    return took_time ? Sequence::in_blocks : Sequence::unknown;
  }
  if (!alternate(old_times, new_times)) return Sequence::unknown;
  for (std::vector<Repeat>& side : repeats) std::ranges::stable_sort(side, {}, &Repeat::made_at);
  return Sequence::in_turn;
}

}  // namespace spent::profile::diff
