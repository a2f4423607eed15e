#include "profile/caller_chains.h"

#include <absl/hash/hash.h>

#include <algorithm>

namespace spent::profile {

CallerChains::CallerChains(const Profile& profile)
    : starts_(profile.tree.size(), kRoot), lengths_(profile.tree.size()) {
  std::vector<Leap>& steps = levels_.emplace_back(profile.tree.size());
  for (NodeId node(1); node < profile.tree.size(); node = NodeId(node + 1)) {
    const NodeId outer = starts_[node] = starts_[profile.tree.parent(node)];
    const FunctionId called = profile.symbols[profile.tree.frame(node)].function;
    if (!called.valid()) continue;
    starts_[node] = node;
    lengths_[node] = lengths_[outer] + 1;
    steps[node] = {called, outer};
  }
  // A level that few leaps could use would cost more to make than it saves.
  for (std::uint32_t longest = std::ranges::max(lengths_); (longest >>= kLevelBits) >= 8;) add_level();
}

void CallerChains::add_level() {
  std::vector<Leap> leaps(starts_.size());
  for (std::size_t node = 1; node < leaps.size(); ++node) {
    Leap leap{.rest = NodeId(node)};
    for (int part = 0; part < 1 << kLevelBits && leap.rest.valid(); ++part) {
      const Leap& shorter = levels_.back()[leap.rest];
      leap = {absl::HashOf(leap.hash, shorter.hash), shorter.rest};
    }
    leaps[node] = leap;
  }
  levels_.push_back(std::move(leaps));
}

std::uint32_t CallerChains::drop_shared(NodeId& chain, NodeId other) const {
  const std::uint32_t before = length(chain);
  for (auto leaps = levels_.rbegin(); leaps != levels_.rend(); ++leaps) {
    while (true) {
      const Leap& ours = (*leaps)[chain];
      const Leap& theirs = (*leaps)[other];
      if (!ours.rest.valid() || !theirs.rest.valid() || ours.hash != theirs.hash) break;
      chain = ours.rest;
      other = theirs.rest;
    }
  }
  return before - length(chain);
}

}  // namespace spent::profile
