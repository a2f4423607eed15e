#include "profile/bands.h"

#include <algorithm>

#include "base/threads.h"

namespace spent::profile {

HeapPeaks heap_peaks(const Profile& profile, std::size_t first, std::size_t end) {
  const Censuses& censuses = profile.censuses;
  HeapPeaks peaks{std::vector<double>(profile.tree.size())};
  std::size_t reading = first == 0 ? 0 : censuses.ends[first - 1];
  for (std::size_t census = first; census < end; ++census) {
    double sum = 0;
    for (const std::size_t last = censuses.ends[census]; reading < last; ++reading) {
      const double bytes = censuses.bytes[reading];
      double& band = peaks.of_node[censuses.bands[reading]];
      band = std::max(band, bytes);
      sum += bytes;
    }
    peaks.whole = std::max(peaks.whole, sum);
  }
  return peaks;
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

std::vector<std::vector<double>> band_outlines(const Profile& profile, std::size_t width, unsigned threads) {
  const std::size_t count = profile.censuses.ends.size();
  width = std::min(width, count);
  std::vector outlines(profile.symbols.functions().size(), std::vector<double>(width));
  in_parallel(width, threads_worth(profile.censuses.bands.size(), threads), [&](std::size_t column) {
    const HeapPeaks peaks = heap_peaks(profile, column * count / width, (column + 1) * count / width);
    for (NodeId node(1); node < peaks.of_node.size(); node = NodeId(node + 1)) {
      if (peaks.of_node[node] == 0) continue;
      double& peak = outlines[profile.symbols[profile.tree.frame(node)].function][column];
      peak = std::max(peak, peaks.of_node[node]);
    }
  });
  return outlines;
}

Censuses moved_bands(Censuses censuses, std::vector<NodeId> destinations) {
  std::ranges::replace(destinations, kRoot, NodeId());
  std::size_t reading = 0;
  std::size_t count = 0;
  for (std::uint32_t& end : censuses.ends) {
    for (const std::size_t last = end; reading < last; ++reading) {
      const NodeId band = censuses.bands[count] = destinations[censuses.bands[reading]];
      censuses.bytes[count] = censuses.bytes[reading];
      count += band.valid() ? 1 : 0;
    }
    end = static_cast<std::uint32_t>(count);
  }
  fit(censuses.bands, count);
  fit(censuses.bytes, count);
  return censuses;
}

}  // namespace spent::profile
