#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "formats/recording/curve.h"
#include "formats/recording/task.h"
#include "profile/held/charge.h"

/// Puts each profiler's samples on its task's clock, and says how much CPU time each stands for.
namespace spent::formats::recording {

/// A process, or one of its threads.
struct Runner {
  std::int64_t process = 0;
  std::int64_t thread = 0;                 ///< 0 for all of them.
  std::optional<std::int64_t> capability;  ///< Of GHC, which moves them between threads.
};

struct PlacedSample {
  Runner runner;
  profile::Occupancy use;
};

/// Finds the processes of a task by their ids, which the kernel may use again.
class Processes {
 public:
  explicit Processes(const Journal& journal);
  /// The last with this id that had started by about this time, or else the first; null if none was seen.
  const SeenProcess* find(std::int64_t id, double time) const;

 private:
  std::map<std::int64_t, std::vector<const SeenProcess*>> by_id_;
};

/// Of the thread, or with thread 0 of the whole process. Empty for a null process.
Curve cpu_curve(const SeenProcess* process, std::int64_t thread);

/// One for each entry of the part's timeline.
std::vector<PlacedSample> place_samples(const profile::Profile& part, const StackFile& file, const Task& task,
                                        const Processes& processes);

}  // namespace spent::formats::recording
