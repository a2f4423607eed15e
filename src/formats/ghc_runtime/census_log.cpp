#include "formats/ghc_runtime/census_log.h"

#include <algorithm>

#include "base/units.h"

namespace spent::formats {

void CensusLog::begin(double microseconds) {
  open_ = {.time = microseconds, .offset = packed_.size()};
  is_open_ = true;
}

void CensusLog::end() {
  if (is_open_ && open_.readings > 0) whole_.push_back(open_);
  is_open_ = false;
}

std::size_t CensusLog::add_to(profile::Profile& profile, const std::vector<profile::NodeId>& node_of_band) {
  std::stable_sort(whole_.begin(), whole_.end(),
                   [](const Census& a, const Census& b) { return a.time < b.time; });
  std::size_t readings = 0;
  for (const Census& census : whole_) readings += census.readings;
  packed_.shrink_to_fit();

  profile::Censuses& censuses = profile.censuses;
  censuses.bands.reserve(readings);
  censuses.bytes.reserve(readings);
  std::vector<std::size_t> end_of_last_reading(profile.tree.size());
  const char* const limit = packed_.data() + packed_.size();
  for (const Census& census : whole_) {
    const std::size_t first = censuses.bands.size();
    const char* cursor = packed_.data() + census.offset;
    for (std::size_t reading = 0; reading < census.readings; ++reading) {
      const profile::NodeId node = node_of_band[protozero::decode_varint(&cursor, limit)];
      const auto bytes = static_cast<double>(protozero::decode_varint(&cursor, limit));
      if (end_of_last_reading[node] > first) {
        censuses.bytes[end_of_last_reading[node] - 1] += bytes;
        continue;
      }
      censuses.bands.push_back(node);
      censuses.bytes.push_back(bytes);
      end_of_last_reading[node] = censuses.bands.size();
    }
    censuses.times.push_back(census.time);
    censuses.ends.push_back(static_cast<std::uint32_t>(censuses.bands.size()));
  }
  const std::size_t heap =
      profile.add_metric("heap_peak", unit::kBytes, profile::Role::live_memory, profile::Adding::peak);
  profile.metrics[heap].label = "peak heap";
  return heap;
}

}  // namespace spent::formats
