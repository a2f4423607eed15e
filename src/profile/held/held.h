#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

/// Where the time of the cores that a run held went. docs/held.md defines it. Times are in microseconds.
namespace spent::profile {

enum class Activity : std::uint8_t { working, collecting, spinning, unprofiled, starved, idle };
constexpr std::array<std::string_view, 6> kActivityNames{"working",    "collecting", "spinning",
                                                         "unprofiled", "starved",    "idle"};

/// A short stretch of one job's wall time.
struct Slice {
  double start = 0;
  double length = 0;
  double cores = 0;
  double work = 0;    ///< CPU time, without spinning.
  double queued = 0;  ///< The time that threads were runnable and waited for a core.

  /// How many threads had work, on average.
  double demand() const { return (work + queued) / length; }
};

struct Held {
  double cores = 0;  ///< The most at any one time.
  double wall = 0;
  /// Cores times wall time; for the elements of an array, the sum of those.
  double core_time = 0;
  bool cores_were_stated = false;  ///< Otherwise they are the most that the run kept busy.
  std::size_t jobs = 1;
  std::array<double, kActivityNames.size()> parts{};  ///< They add up to core_time.
  std::vector<Slice> slices;                          ///< Those of each job in turn.
  /// For each node, the wall time for which it was all that had work while other cores were held.
  std::vector<double> alone;

  double& operator[](Activity activity) { return parts[static_cast<std::size_t>(activity)]; }
  double operator[](Activity activity) const { return parts[static_cast<std::size_t>(activity)]; }
};

}  // namespace spent::profile
