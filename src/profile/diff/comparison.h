#pragma once

#include <optional>
#include <string>
#include <vector>

#include "profile/diff/datasets.h"
#include "profile/diff/sides.h"

namespace spent::profile::diff {

/// What tells change from noise: the best that the inputs offer.
enum class Method : std::uint8_t { repeats, samples, run_times, allowance, counted, none };

/// The metric of a benchmark that recorded no events.
constexpr std::string_view kRunTime = "run_time";

/// The wall time or the CPU time of whole recorded runs, in seconds. It includes what no profiler saw.
struct Clock {
  Role role = Role::wall_time;
  Change change;
  std::optional<double> margin;
};

struct FailedRun {
  std::string name;
  std::string how;  ///< "failed with exit status 1"
};

/// The sides as wholes. changes.h looks inside them.
struct Comparison {
  Request request;
  Sides sides;
  Method method = Method::none;
  Change total;
  std::optional<double> margin;
  std::vector<Clock> clocks;      ///< Only if all the runs are recordings and are compared whole.
  std::vector<FailedRun> failed;  ///< Of the new side.
  std::vector<Dataset> datasets;
  bool total_follows_dataset = false;  ///< Its verdict is that of the chosen dataset's run times.

  /// Run times say nothing of a part of the program, of a share or of another quantity.
  bool is_about_run_time() const;
};
Comparison compare_sides(Repeats repeats, const Request& request);

}  // namespace spent::profile::diff
