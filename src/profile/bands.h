#pragma once

#include <vector>

#include "profile/profile.h"

/// Queries of the heap's censuses.
namespace spent::profile {

struct HeapPeaks {
  std::vector<double> of_node;
  double whole = 0;
};
/// Over the censuses from `first` up to `end`.
HeapPeaks heap_peaks(const Profile& profile, std::size_t first, std::size_t end);
/// Over all of them.
HeapPeaks heap_peaks(const Profile& profile, unsigned threads);

/// The bytes of a function's bands in each census; with no function, those of all bands.
std::vector<double> band_series(const Profile& profile, FunctionId function = {});

/// For each function, the peak of its band in each of at most `width` equal runs of censuses.
std::vector<std::vector<double>> band_outlines(const Profile& profile, std::size_t width,
                                               unsigned threads = 1);

/// With each band at its destination, and without those that go to the root or nowhere.
Censuses moved_bands(const Censuses& censuses, std::vector<NodeId> destinations, unsigned threads);

}  // namespace spent::profile
