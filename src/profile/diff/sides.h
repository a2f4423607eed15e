#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/source_files.h"
#include "profile/diff/statistics.h"
#include "profile/filter.h"

/// From the files of the old and the new side to runs that can be compared.
namespace spent::profile::diff {

template <class T>
using OldAndNew = std::array<T, 2>;
constexpr std::size_t kOld = 0;
constexpr std::size_t kNew = 1;

/// One file or recording.
struct Repeat {
  std::string name;
  std::shared_ptr<const Runs> runs;
  SourceFinder saved_sources;     ///< Finds only sources that are known to be as they were for this run.
  std::optional<double> made_at;  ///< Seconds since 1970.
  // Only a recording has the rest.
  std::optional<double> wall_seconds;
  std::optional<double> cpu_seconds;
  std::string failure;  ///< "failed with exit status 1"; empty if it ended well.
};
/// Neither side is empty.
using Repeats = OldAndNew<std::vector<Repeat>>;

struct Request {
  std::string run;
  std::string metric;
  Filter filter;
  bool normalise = false;

  /// Hiding and collapsing move cost, and drop none.
  bool keeps_every_stack() const {
    Filter others = filter;
    others.hide.clear();
    others.hide_internals = others.collapse_recursion = false;
    return others.empty();
  }
};

struct Run {
  std::shared_ptr<const Profile> whole;
  const Metric* whole_metric = nullptr;
  std::shared_ptr<const Profile> profile;  ///< Filtered.
  const Metric* metric = nullptr;
  double scale = 1;  ///< From the metric's unit to that of the comparison.
  SourceFinder saved_sources;
};

struct Sides {
  OldAndNew<std::vector<Run>> runs;
  std::string metric;
  std::string heading;  ///< What people call the metric.
  std::string unit;
  Noise noise;       ///< Its rounding is that of a row: a whole profile's total is exact.
  std::string note;  ///< Which dataset was taken, if the user did not say.
  std::vector<Warning> warnings;

  /// Peaks do not.
  bool adds_up() const { return runs[kOld].front().metric->adding != Adding::peak; }
  /// The number of runs on the side that has more.
  std::size_t pairs() const { return std::max(runs[kOld].size(), runs[kNew].size()); }
};

/// Takes the same run and metric from every file. Throws Error, with the choices, if there is none.
Sides choose_sides(const Repeats& repeats, const Request& request);

}  // namespace spent::profile::diff
