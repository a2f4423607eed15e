#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "base/threads.h"

namespace spent {

/// The places below `count` that are wanted, rising. It has no branch on them, which would often be
/// mispredicted.
template <class Wanted>
std::vector<std::uint32_t> places_where(std::size_t count, unsigned threads, Wanted wanted) {
  std::vector<std::uint32_t> places(count);
  std::vector<std::span<std::uint32_t>> parts(threads_worth(count, threads));
  in_parallel(parts.size(), threads, [&](std::size_t part) {
    const std::size_t first = count * part / parts.size();
    std::uint32_t* next = places.data() + first;
    const Wanted is_wanted = wanted;
    for (std::size_t place = first, end = count * (part + 1) / parts.size(); place < end; ++place) {
      *next = static_cast<std::uint32_t>(place);
      next += is_wanted(place) ? 1 : 0;
    }
    parts[part] = {places.data() + first, next};
  });
  std::uint32_t* end = places.data();
  for (const std::span<std::uint32_t> part : parts)
    end = end == part.data() ? end + part.size() : std::ranges::copy(part, end).out;
  places.resize(end - places.data());
  return places;
}

}  // namespace spent
