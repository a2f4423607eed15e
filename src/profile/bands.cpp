#include "profile/bands.h"

#include <algorithm>
#include <mutex>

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

HeapPeaks heap_peaks(const Profile& profile, unsigned threads) {
  HeapPeaks all{std::vector<double>(profile.tree.size())};
  std::mutex adding;
  in_parts(profile.censuses.ends.size(), threads_worth(profile.censuses.bands.size(), threads),
           [&](std::size_t first, std::size_t end) {
             const HeapPeaks part = heap_peaks(profile, first, end);
             const std::lock_guard alone(adding);
             for (std::size_t node = 0; node < all.of_node.size(); ++node)
               all.of_node[node] = std::max(all.of_node[node], part.of_node[node]);
             all.whole = std::max(all.whole, part.whole);
           });
  return all;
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

Censuses moved_bands(const Censuses& censuses, std::vector<NodeId> destinations, unsigned threads) {
  std::ranges::replace(destinations, kRoot, NodeId());
  Censuses kept{censuses.times, censuses.ends};
  // Each reading is written where the next kept one belongs, which needs no branch.
  const auto move = [&](auto& column, auto item, auto census_ended) {
    column.resize(censuses.bands.size());
    std::size_t reading = 0;
    std::size_t count = 0;
    for (std::size_t census = 0; census < censuses.ends.size(); ++census) {
      for (const std::size_t end = censuses.ends[census]; reading < end; ++reading) {
        const NodeId band = destinations[censuses.bands[reading]];
        column[count] = item(reading, band);
        count += band.valid() ? 1 : 0;
      }
      census_ended(census, static_cast<std::uint32_t>(count));
    }
    column.resize(count);
    if (count < column.capacity() / 2) column.shrink_to_fit();
  };
  const auto bytes = [&](std::size_t reading, NodeId /*band*/) { return censuses.bytes[reading]; };
  const auto bands = [](std::size_t /*reading*/, NodeId band) { return band; };
  const auto note_end = [&](std::size_t census, std::uint32_t end) { kept.ends[census] = end; };
  side_by_side(threads_worth(censuses.bands.size(), threads),
               {[&] { move(kept.bytes, bytes, [](auto... /*unused*/) {}); },
                [&] { move(kept.bands, bands, note_end); }});
  return kept;
}

}  // namespace spent::profile
