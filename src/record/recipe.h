#pragma once

#include <memory>
#include <string>

#include "record/folder.h"
#include "record/process.h"

namespace spent::record {

struct Request {
  Words command;
  std::size_t program = 0;  ///< Which of its words is the program to profile.
  bool heap = false;
};

/// How to run a command under one profiler. The constructor checks the request and changes nothing.
class Recipe {
 public:
  virtual ~Recipe() = default;

  /// Returns the command with the profiler's flags, and lists in the manifest what it will write.
  virtual Words prepare(Folder& folder) = 0;
  /// The process exists, and is about to run the command.
  virtual void attach(pid_t /*process*/) {}
  /// The command has ended, in whatever way: brings what was recorded into the folder.
  virtual void collect(Folder& /*folder*/) {}
  /// Why a run may have left no profile, and what to do about it.
  virtual std::string advice() const = 0;
};

// Each *_suits says whether the profiler is the command's own.
bool r_suits(const Request& request);
bool ghc_suits(const Request& request);
bool node_suits(const Request& request);

std::unique_ptr<Recipe> r_recipe(const Request& request);
std::unique_ptr<Recipe> ghc_recipe(const Request& request);
std::unique_ptr<Recipe> node_recipe(const Request& request);
std::unique_ptr<Recipe> perf_recipe(const Request& request);

}  // namespace spent::record
