#pragma once

#include <vector>

#include "profile/profile.h"

namespace spent::profile {

/// Builds the tree and the symbols of `result` from the stacks that are `kept`, without the frames that are
/// `hidden`. Returns where each node's own cost goes; invalid if it is not kept.
std::vector<NodeId> copy_stacks(const Profile& profile, const Marks& kept, const Marks& hidden,
                                bool collapse_recursion, Profile& result);

}  // namespace spent::profile
