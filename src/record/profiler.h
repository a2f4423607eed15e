#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "record/session.h"

namespace spent::record {

/// Gets the stacks of one language's processes into the recording. Whatever it throws costs only the
/// recording.
class Profiler {
 public:
  explicit Profiler(Session& session) : session_(session) {}
  virtual ~Profiler() = default;

  /// Adds to the command's words or environment.
  virtual void prepare(Launch& /*launch*/) {}
  /// The process exists, and is about to run the command.
  virtual void attach(pid_t /*command*/) {}
  /// Called after each look at the usage.
  virtual void look(std::span<const Process* const> /*running*/) {}
  /// The command has ended: whether to give a process that outlives it a moment to write its profile.
  virtual bool awaits(const Process& /*process*/) const { return false; }
  virtual void finish() = 0;

 protected:
  Session& session_;
};

enum class Language : std::uint8_t {
  r,
  python,
  node,
  starter,  ///< A shell or a launcher, whose own stacks tell the user nothing.
  native,
};
Language language_of(std::string_view program);

/// Whether the command is a Haskell program, or runs one through cabal or stack.
bool is_haskell(const Words& command);

std::unique_ptr<Profiler> r_profiler(Session& session);
std::unique_ptr<Profiler> python_profiler(Session& session);
std::unique_ptr<Profiler> node_profiler(Session& session);
/// Null, after a note, if the program cannot take the runtime's flags.
std::unique_ptr<Profiler> ghc_profiler(Session& session, const Words& command, bool heap);
/// With `everything`, it samples interpreters too.
std::unique_ptr<Profiler> perf_profiler(Session& session, bool everything);
/// Reads the use of the job's GPUs, and no stacks.
std::unique_ptr<Profiler> gpu_watcher(Session& session);

}  // namespace spent::record
