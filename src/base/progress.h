#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "base/input.h"

namespace spent {

/// Lets every Progress show, if `descriptor` is a terminal; -1 stops that. Only the program calls this, so
/// the library never prints.
void show_progress_on(int descriptor);
/// Clears the line if one is showing, to make room for a message. Safe in a signal handler.
void wipe_progress();

/// A line that says how far long work has come, such as "fetching: 3 of 30 days (10%)". It appears after half
/// a second, unless the job is in the background, and goes with the object. For one thread at a time.
class Progress {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Progress(std::string action, Clock::time_point started = Clock::now());
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { wipe_progress(); }

  /// The work has this many steps, each a `noun`: "day".
  void expect(std::uint64_t steps, std::string noun);
  /// One more step is done.
  void step();
  /// For Input::open(): counts the bytes of one file after another. It must not outlive this object.
  Input::Progress of_files();

  std::string text() const;

 private:
  void draw_if_due();

  std::string action_;
  Clock::time_point due_;
  std::string noun_;
  std::uint64_t steps_ = 0;
  std::uint64_t steps_done_ = 0;
  std::uint64_t earlier_files_ = 0;
  std::uint64_t bytes_done_ = 0;  ///< Of the present file.
  std::optional<std::uint64_t> bytes_;
};

}  // namespace spent
