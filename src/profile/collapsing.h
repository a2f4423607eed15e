#pragma once

#include <vector>

#include "profile/profile.h"

namespace spent::profile {

/// Each node's parent, once every call of a function that is already open has gone back to the caller of
/// that frame. Hidden frames open nothing.
std::vector<NodeId> parents_without_recursion(const Profile& profile, const Marks& hidden, unsigned threads);

}  // namespace spent::profile
