#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "record/session.h"

namespace spent::record {

/// Turns what one R process writes under hooks/start.R into ordinary Rprof files: lines count from the top of
/// their files, each stack ends in the script's statement, and a long job's samples are thinned.
class RprofCopy {
 public:
  /// `interval` is R's own. `samples` counts those of all processes, so that short ones are thinned fairly.
  RprofCopy(Session& session, pid_t process, double interval, std::uint64_t& samples)
      : session_(session), process_(process), interval_(interval), all_samples_(samples) {}

  void add(std::string_view lines);

 private:
  /// Where the first line of a piece of code stands. No file if that is unknown.
  struct Origin {
    std::string file;
    std::uint32_t line = 1;
  };

  void add_mark(std::string_view mark);
  void add_sample(std::string_view sample);
  Origin origin_of(std::string_view name);
  std::string location(const Origin& origin, std::uint32_t line);
  void start_file();
  void write_anchor();
  void flush();

  Session& session_;
  pid_t process_;
  double interval_;
  std::uint64_t& all_samples_;

  std::string folder_;  ///< Where R started.
  Origin statement_;
  std::map<std::uint32_t, std::optional<Origin>> origins_;  ///< By R's number. Nothing: the statement's.
  double time_ = 0;                                         ///< Of the last mark.
  bool is_anchored_ = false;

  // The file that is being written.
  std::string path_;
  int slowdown_ = 0;
  double samples_ = 0;
  std::map<std::string, std::size_t> numbers_;
  std::string text_;
};

}  // namespace spent::record
