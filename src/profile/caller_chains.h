#pragma once

#include <cstdint>
#include <vector>

#include "profile/profile.h"

namespace spent::profile {

/// Each stack as a chain of functions, from the innermost out. A chain is known by its first node; kRoot is
/// the empty one. A deep recursion has many long chains that are alike, so two are compared by the hashes
/// of 32, 1024, ... functions at a time.
class CallerChains {
 public:
  explicit CallerChains(const Profile& profile);

  /// The node itself, or else its nearest caller that has a function.
  NodeId chain_of(NodeId node) const { return starts_[node]; }
  std::uint32_t length(NodeId chain) const { return lengths_[chain]; }
  FunctionId function(NodeId chain) const { return FunctionId(levels_[0][chain].hash); }
  /// Without its first function.
  NodeId rest(NodeId chain) const { return levels_[0][chain].rest; }
  /// Takes off `chain` the functions that `other` starts with too, and returns their number.
  std::uint32_t drop_shared(NodeId& chain, NodeId other) const;

 private:
  static constexpr int kLevelBits = 5;

  struct Leap {
    std::uint64_t hash = 0;  ///< Of the functions passed; of a single one, its id.
    NodeId rest;             ///< Invalid if the chain is too short.
  };

  void add_level();

  std::vector<NodeId> starts_;
  std::vector<std::uint32_t> lengths_;
  std::vector<std::vector<Leap>> levels_;  ///< Level n leaps over 32^n functions, from each node.
};

}  // namespace spent::profile
