#pragma once

#include <string>
#include <vector>

#include "profile/profile.h"

namespace spent::profile {

/// Which group each frame belongs to. Views point into the profile.
struct Groups {
  struct Key {
    std::string_view name;  ///< Of the function, file, module or track; empty for a line.
    std::string_view module;
    FileId file;
    std::uint32_t line = 0;
    FunctionId function;
  };
  static constexpr std::uint32_t kNone = UINT32_MAX;

  Grouping grouping = Grouping::function;
  std::vector<Key> keys;                ///< By function or track, the index is its id.
  std::vector<std::uint32_t> of_frame;  ///< An index into keys, or kNone.
};
Groups group_frames(const Profile& profile, Grouping grouping);

/// Whether the own cost of a frame without a group goes to the group of its nearest caller.
bool callers_inherit(const Profile& profile, const Groups& groups);

/// For each node, the group whose self cost it is, or Groups::kNone.
std::vector<std::uint32_t> owners(const Profile& profile, const Groups& groups);

/// "grow", "model.R:14": a group as people name it.
std::string label(const Profile& profile, const Groups::Key& key);

}  // namespace spent::profile
