#pragma once

#include <absl/container/flat_hash_map.h>

#include <string_view>

#include "profile/diff/sides.h"

namespace spent::profile::diff {

/// The modules of both sides, without their folders. Views point into the profiles.
class ModuleNames {
 public:
  explicit ModuleNames(const Sides& sides);

  /// One name for a module on both sides, although a binary was renamed or a library has a new version.
  std::string_view shared_name(std::string_view module) const;

 private:
  absl::flat_hash_map<std::string_view, std::string_view> old_names_;  ///< By new name.
};

}  // namespace spent::profile::diff
