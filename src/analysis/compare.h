#pragma once

#include <string>
#include <vector>

#include "formats/format.h"
#include "profile/diff/comparison.h"

namespace spent::analysis {

/// The files, recordings and folders of the old and the new side. Each input is one run of its side.
using SidePaths = profile::diff::OldAndNew<std::vector<std::string>>;

struct Compared {
  profile::diff::Comparison comparison;
  std::vector<Warning> warnings;
  std::vector<std::string> files_read;
};

/// Neither side may be empty. Throws Error unless all are profiles with a run and a metric in common.
Compared compare_profiles(const SidePaths& paths, const formats::ReadOptions& reading,
                          const profile::diff::Request& request);

}  // namespace spent::analysis
