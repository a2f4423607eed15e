#include "profile/timeline.h"

#include <algorithm>
#include <cmath>

#include "base/units.h"

namespace spent::profile {

SampleValues entry_starts(const Profile& profile) {
  const Metric* time = profile.find_metric("time");
  if (!profile.timeline.starts.empty() || time == nullptr || time->unit != unit::kMicroseconds) {
    return profile.timeline.starts;
  }
  SampleValues starts;
  double elapsed = 0;
  for (std::size_t entry = 0; entry < time->per_sample.size(); ++entry) {
    starts.push_back(elapsed);
    elapsed += time->per_sample[entry];
  }
  return starts;
}

std::vector<double> band_series(const Profile& profile, FunctionId function) {
  const Censuses& censuses = profile.censuses;
  std::vector<double> series(censuses.ends.size());
  std::size_t reading = 0;
  for (std::size_t census = 0; census < series.size(); ++census) {
    for (; reading < censuses.ends[census]; ++reading) {
      const Frame& band = profile.symbols[profile.tree.frame(censuses.bands[reading])];
      if (!function.valid() || band.function == function) series[census] += censuses.bytes[reading];
    }
  }
  return series;
}

std::vector<std::vector<double>> band_outlines(const Profile& profile, std::size_t width) {
  const Censuses& censuses = profile.censuses;
  width = std::min(width, censuses.ends.size());
  std::vector outlines(profile.symbols.functions().size(), std::vector<double>(width));
  std::size_t reading = 0;
  for (std::size_t column = 0; column < width; ++column) {
    for (const std::size_t end = censuses.ends[(column + 1) * censuses.ends.size() / width - 1];
         reading < end; ++reading) {
      double& peak = outlines[profile.symbols[profile.tree.frame(censuses.bands[reading])].function][column];
      peak = std::max(peak, censuses.bytes[reading]);
    }
  }
  return outlines;
}

std::optional<double> peak_heap_level(const Timeline& timeline) {
  std::optional<double> peak;
  for (std::size_t entry = 0; entry < timeline.heap_levels.size(); ++entry) {
    if (const double level = timeline.heap_levels[entry]; !std::isnan(level) && level > peak) peak = level;
  }
  return peak;
}

}  // namespace spent::profile
