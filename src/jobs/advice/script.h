#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/advice/advice.h"

namespace spent::jobs {

/// A Slurm job's script, as lines that advice can change. Only its #SBATCH lines are ever touched.
class Script {
 public:
  explicit Script(std::string_view text);

  /// The value of --job-name; empty if it has none.
  std::string job_name() const;
  /// Changes each option where it stands, adds those that are missing, and takes out those that they replace.
  /// `component` counts the parts of a heterogeneous job from 0.
  void apply(const std::vector<Directive>& directives, std::size_t component = 0);

  /// What was changed, as a unified diff; empty if nothing was.
  std::string diff(std::string_view file_name) const;

 private:
  struct Line {
    std::string before;  ///< With its line end. Empty for one that was added,
    std::string after;   ///< and this for one that was removed.
  };

  std::vector<Line> lines_;
};

}  // namespace spent::jobs
