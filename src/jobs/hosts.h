#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// Where a job ran is kept as Slurm's host list, `n[01-04,07],gpu1`, in which an item may end in `*CORES`
/// if the scheduler says how many it held there.
namespace spent::jobs {

/// Far above any real machine; a list that names more is taken as damaged.
constexpr std::size_t kMostHosts = 200'000;

struct HostShare {
  std::string host;
  double share = 0;  ///< Of the job's cores; even, where the list does not say.
};

/// Empty if the list is empty, malformed or too long.
std::vector<HostShare> expand_hosts(std::string_view list);

}  // namespace spent::jobs
