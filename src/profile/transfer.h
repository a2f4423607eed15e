#pragma once

#include <vector>

#include "profile/profile.h"

/// Moving cost from one profile into another, which is what filtering and merging share.
namespace spent::profile {

/// The header and the metrics' descriptions, with no stacks and no cost.
Profile empty_like(const Profile& profile);

/// Gives the ids in `to` of things in `from`, adding them as they are asked for.
class SymbolMap {
 public:
  SymbolMap(const Symbols& from, Symbols& to) : from_(from), to_(to), frames_(from.frames().size()) {}

  FileId operator()(FileId file);
  FunctionId operator()(FunctionId function);
  RangeId operator()(RangeId range);
  FrameId operator()(FrameId frame);

 private:
  const Symbols& from_;
  Symbols& to_;
  std::vector<FrameId> frames_;
};

/// Adds each node's own cost, and its timeline entries, to its destination; an invalid one drops them.
/// Metrics are matched by name. Starts and lanes are left to the caller.
void transfer_costs(const Profile& from, const std::vector<NodeId>& destinations, Profile& to);

}  // namespace spent::profile
