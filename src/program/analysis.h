#pragma once

#include <optional>
#include <string>
#include <vector>

#include "program/findings.h"
#include "program/flow.h"

namespace spent::program {

struct StepTime {
  double microseconds = 0;  ///< Of all the kernels with the step's hash.
  std::size_t sharers = 1;  ///< The steps with that hash, between which the log cannot split the time.
};

/// All that the views show of a program.
struct Analysis {
  Analysis(const Program& analysed, const KernelTimes& kernel_times, const std::string& file);

  /// Its own warnings, after those of reading.
  std::vector<Warning> with_warnings(std::vector<Warning> earlier) const;

  const Program& program;
  Flow flow;
  Counts counts;
  std::vector<FlowFinding> findings;
  /// For each step, or empty if there are no kernel times at all.
  std::vector<std::optional<StepTime>> times;
  double kernel_time = 0;
  std::vector<Warning> warnings;  ///< Of kernel time that fits no step.
};

}  // namespace spent::program
