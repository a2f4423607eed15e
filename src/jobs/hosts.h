#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/string_pool.h"

/// Where a job ran is kept as Slurm's host list, `n[01-04,07],gpu1`, in which an item may end in `*CORES`
/// if the scheduler says how many it held there.
namespace spent::jobs {

/// Far above any real machine; a list that names more is taken as damaged.
constexpr std::size_t kMostHosts = 200'000;

/// Numbers hosts so that those of a range follow one another, however a list spells them.
class HostNumbers {
 public:
  using Number = std::uint64_t;
  struct Range {
    Number first = 0;
    std::uint32_t count = 1;
    double share = 0;  ///< Of the job's cores, on each host; even, where the list does not say.
  };

  /// In the list's order; empty if it is empty, malformed or too long. Valid until the next call.
  const std::vector<Range>& ranges(std::string_view list);
  std::string name(Number host) const;

  void for_each(std::string_view list, auto visit) {
    for (const Range& range : ranges(list)) {
      for (Number host = range.first; host < range.first + range.count; ++host) visit(host);
    }
  }

 private:
  bool add_item(std::string_view item);
  bool add_numbered(const std::string& stem, std::string_view numbers, std::string_view tail);
  void add_hosts(std::string_view first, std::uint32_t count);

  StringPool patterns_;  ///< A host's name, with line ends for the digits of its last number.
  std::vector<Range> ranges_;
  std::size_t hosts_ = 0;
};

/// Both give nothing if the list is empty, malformed or too long.
std::vector<std::string> expand_hosts(std::string_view list);
std::size_t count_hosts(std::string_view list);

}  // namespace spent::jobs
