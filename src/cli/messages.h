#pragma once

#include <spent/diagnostics.h>

#include <chrono>
#include <optional>
#include <string_view>
#include <vector>

/// All that goes to standard error.
namespace spent::cli {

/// The text may have several lines, so a name in it must be visible() already.
void print_error(std::string_view text);
void print_warnings(const std::vector<Warning>& warnings);
/// Always one line.
void print_notice(std::string_view text);
/// Names the file that was written, unless it is "-".
void print_written(std::string_view path);

/// A line that shows how far a long read has come. It appears only on a terminal, and goes with the object.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  /// `done` starts again with each file.
  void update(std::uint64_t done, std::optional<std::uint64_t> size);

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kPause{250};

  Clock::time_point due_ = Clock::now() + kPause;
  std::uint64_t earlier_files_ = 0;
  std::uint64_t done_ = 0;
  bool shown_ = false;
};

}  // namespace spent::cli
