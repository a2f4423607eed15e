#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "record/profiler.h"
#include "record/supervisor.h"

/// Runs a command, and keeps the usage and the stacks of every process under it in a folder.
namespace spent::record {

struct Order {
  Words command;
  std::string folder;    ///< Empty: a new one, named for the time or the job.
  std::string profiler;  ///< One of profiler_names(). Empty: for each process, that of its language.
  bool heap = false;     ///< Adds a heap profile of a Haskell program.
  std::vector<std::string> source_folders;
  std::optional<double> interval;  ///< Microseconds between samples.
  std::optional<std::int64_t> cores;
};

std::vector<std::string> profiler_names();

class Recorder {
 public:
  /// Throws Error if the order is wrong or the folder is another's; nothing has been started then.
  explicit Recorder(Order order);

  /// Runs the command whatever becomes of the recording.
  Ending run();
  /// After the run: brings the last stacks and the sources into the folder. Throws Error if the recording
  /// failed.
  void collect();

  const Folder& folder() const { return *folder_; }
  const Allocation& allocation() const { return allocation_; }
  const std::vector<Warning>& warnings() const { return sources_.warnings; }

 private:
  void choose_profilers();
  void describe();
  double look();
  void await_stragglers();
  /// False, with the cause in `failure_`, once anything has gone wrong.
  bool attempt(const std::function<void()>& work);

  Order order_;
  Allocation allocation_ = current_allocation();
  SourceKeeper sources_;
  Supervisor supervisor_;  // Before the folder, so that no signal leaves that half made.
  std::optional<Folder> folder_;
  std::optional<Session> session_;
  std::vector<std::unique_ptr<Profiler>> profilers_;
  std::string failure_;
  double written_at_ = 0;
  double flushed_at_ = 0;
  std::size_t sources_saved_ = 0;
  double looking_cpu_ = 0;
};

}  // namespace spent::record
