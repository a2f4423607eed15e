#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/recording/journal.h"
#include "formats/recording/manifest.h"
#include "profile/held/grid.h"

namespace spent::formats::recording {

/// One `spent record` of a recording. Times are in microseconds.
struct Task {
  Task(Manifest from, Journal seen);

  /// A member of the manifest's "run" or "task" that is a sane number.
  std::optional<double> fact(std::string_view key) const;
  double length() const;
  bool is_unfinished() const;
  /// The CPU time of all its processes, on the run's clock. Usage does not say when within a stretch a
  /// process ran, so stretches that overlap become one, or programs that take turns would seem to run at
  /// once.
  std::vector<profile::Stretch> joint_usage() const;

  Manifest manifest;
  Journal journal;
  std::string job;
  std::string host;
  double offset = 0;  ///< Where its time 0 lies on the clock of its run.
};

/// The tasks of one attempt at a job, or at each element of an array.
struct Attempt {
  std::vector<std::vector<Task>> jobs;  ///< The tasks of each, in the order of their starts.
  double length = 0;
};

/// One for each time that the job was started, oldest first. Of an array, the last has each element's last.
/// A process that several tasks saw stays only with the innermost.
std::vector<Attempt> attempts_of(std::vector<Task> tasks);

}  // namespace spent::formats::recording
