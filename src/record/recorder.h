#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "record/recipe.h"
#include "record/sources.h"
#include "record/supervisor.h"

/// Runs a command under its profiler, and keeps what that wrote in a folder.
namespace spent::record {

struct Order {
  Words command;
  std::string folder;    ///< Empty: a new one, named for the time.
  std::string profiler;  ///< One of profiler_names(). Empty: the one that suits the command.
  bool heap = false;     ///< Adds a heap profile of a Haskell program.
  std::vector<std::string> source_folders;
};

std::vector<std::string> profiler_names();

class Recorder {
 public:
  /// Throws Error if the command cannot be recorded so; nothing has been started then.
  explicit Recorder(const Order& order);

  Ending run();
  /// After the run: brings the profile and its sources into the folder. Throws Error if there is no profile.
  std::vector<Warning> collect();

  const std::string& name() const { return folder_.name(); }
  formats::Contents read() const;

 private:
  struct Choice {
    std::string_view profiler;
    std::unique_ptr<Recipe> recipe;
  };
  static Choice choose(const Order& order);
  bool has_profile() const;

  Words command_;
  Choice choice_;
  SourceFinder finder_;
  Supervisor supervisor_;  // Before the folder, so that no signal leaves that half made.
  Folder folder_;
  std::filesystem::file_time_type started_;
};

}  // namespace spent::record
