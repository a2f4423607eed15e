#pragma once

#include <optional>
#include <vector>

#include "profile/diff/datasets.h"
#include "profile/diff/sides.h"

namespace spent::profile::diff {

/// What tells change from noise: the best that the inputs offer.
enum class Method : std::uint8_t { repeats, samples, run_times, counted, none };

/// The metric of a benchmark that recorded no events.
constexpr std::string_view kRunTime = "run_time";

/// The sides as wholes. changes.h looks inside them.
struct Comparison {
  Request request;
  Sides sides;
  Method method = Method::none;
  Change total;
  std::optional<double> margin;
  std::vector<Dataset> datasets;
  bool total_follows_dataset = false;  ///< Its verdict is that of the chosen dataset's run times.
};
Comparison compare_sides(const Repeats& repeats, const Request& request);

struct Gate {
  double percent = 0;
  bool total = false;                    ///< Whether the total tripped it.
  std::vector<const Dataset*> datasets;  ///< Those that tripped it.

  bool tripped() const { return total || !datasets.empty(); }
};
/// Trips on growth by more than `percent` that is not put down to noise, and on a dataset that newly fails.
Gate check_gate(const Comparison& comparison, double percent);

}  // namespace spent::profile::diff
