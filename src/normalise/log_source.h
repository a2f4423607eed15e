#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "base/byte_source.h"

namespace spent::normalise {

/// A signal stopped the reading of a regular file. The rest is still there, so nothing is lost.
struct Interrupted {};

/// A file or stream that a signal can stop. What a pipe holds by then would be lost with the process, so
/// that is still read, to the end of its last line.
class LogSource final : public ByteSource {
 public:
  /// "-" is standard input. `on_wake` runs before each wait, and may throw to end the reading.
  LogSource(const std::string& path, std::function<void()> on_wake);
  LogSource(const LogSource&) = delete;
  LogSource& operator=(const LogSource&) = delete;
  ~LogSource() override;

  const std::string& name() const { return name_; }
  std::size_t read(char* into, std::size_t size) override;

 private:
  using Clock = std::chrono::steady_clock;

  std::size_t read_ready(char* into, std::size_t size);
  std::size_t read_after_stop(char* into, std::size_t size);

  std::string name_;
  std::function<void()> on_wake_;
  int descriptor_;
  bool regular_ = false;
  bool ended_ = false;
  bool inside_line_ = false;
  std::optional<Clock::time_point> deadline_;  ///< Set at the stop, as is owed_.
  std::size_t owed_ = 0;
};

}  // namespace spent::normalise
