#pragma once

#include <map>
#include <set>
#include <string>

#include "formats/recording/files.h"
#include "formats/recording/run_builder.h"
#include "formats/recording/task.h"

namespace spent::formats::recording {

/// What the tasks of a run add up to, beside its profile.
struct Tally {
  std::set<std::string> formats;
  std::map<std::string, double> unprofiled;  ///< Microseconds of CPU time, by program.
};

/// Adds a task's processes as tracks, with the samples that its profilers took and the CPU time that they
/// did not see. `prefix` starts the names of its tracks.
void join_task(const Task& task, const std::string& prefix, Files& files, RunBuilder& builder, Tally& tally);

}  // namespace spent::formats::recording
