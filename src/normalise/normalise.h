#pragma once

#include <spent/diagnostics.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "normalise/batch.h"

namespace spent::normalise {

struct Settings {
  Protocol protocol = Protocol::filter;
  std::vector<std::string> inputs;  ///< "-" is standard input.
  std::string output;               ///< Empty or "-" for standard output.
  std::string failed;               ///< Empty for standard error.
  std::string config;               ///< hnormalise's YAML file, or empty.
  unsigned threads = 1;
  /// Neither is called while standard error is the pipe that rsyslog reads replies from.
  std::function<void(const std::vector<Warning>&)> warn;
  std::function<void(std::string_view)> notify;
};

struct Result {
  std::uint64_t messages = 0;
  std::uint64_t failures = 0;
  bool complete = true;  ///< False if a signal left part of a file unread.
};

inline bool is_standard_output(std::string_view path) { return path == "-" || path == "/dev/stdout"; }

/// Converts the inputs until they end or a signal stops it. It takes over the process's SIGTERM, SIGINT and
/// SIGHUP: see normalise/signals.h.
Result run(const Settings& settings);

}  // namespace spent::normalise
