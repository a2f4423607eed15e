#pragma once

#include <map>
#include <string>
#include <vector>

#include "profile/held/charge.h"
#include "profile/profile.h"

namespace spent::formats::recording {

using Names = std::map<std::string, std::string>;

/// Fills the one profile of an attempt. Its first metric is CPU time; those of the parts follow, by name.
class RunBuilder {
 public:
  /// Where the nodes and metrics of a part are in the run.
  struct Adopted {
    const profile::Profile& part;
    std::vector<profile::NodeId> nodes;
    std::vector<std::pair<const profile::Metric*, std::size_t>> metrics;
  };

  /// `aliases` has the one name for each source that the profilers call by several.
  explicit RunBuilder(Names aliases);

  /// Adds the part's stacks and kinds of metric, and its heap. `modules` has packages by function name.
  Adopted adopt(const profile::Profile& part, const Names& modules);
  /// A stack of one function that stands for CPU time without stacks.
  profile::NodeId stand_in(const std::string& name, profile::Kind kind);

  /// The entries that follow are of this job.
  void start_job(profile::Holding holding);
  profile::Holding& job() { return jobs_.back(); }
  /// `time` is the part of the entry's CPU time that no stack off the timeline has.
  void add_entry(profile::TrackId track, profile::NodeId node, const profile::Occupancy& use, double time);
  void add_sample(profile::TrackId track, const Adopted& from, std::size_t entry,
                  const profile::Occupancy& use);
  /// For a part whose stacks have no times. Returns their CPU time, which is at most `most`.
  double add_untimed(profile::TrackId track, const Adopted& from, double most);

  profile::Profile finish(bool knows_all_work);

  profile::Profile run;

 private:
  Names aliases_;
  std::vector<profile::Holding> jobs_;
  std::size_t parts_ = 0;
};

}  // namespace spent::formats::recording
