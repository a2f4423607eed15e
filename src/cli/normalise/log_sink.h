#pragma once

#include <string>
#include <string_view>

namespace spent::cli::normalise {

/// Where lines go the moment they are made. Unlike Output, it buffers nothing and writes a file in place,
/// since others read it while the stream lasts.
class LogSink {
 public:
  enum class Mode { replace, append };

  /// Drops what it is given.
  LogSink() = default;
  LogSink(const LogSink&) = delete;
  LogSink& operator=(const LogSink&) = delete;
  ~LogSink();

  /// Standard output or standard error.
  void use(int descriptor);
  void open(const std::string& path, Mode mode);
  /// Lets go of a file that was moved away, and appends to the one that now has its name.
  void reopen();
  /// Throws Error if not all of it was written; a file is then cut back to its last whole line.
  void write(std::string_view lines);
  void close();

 private:
  void end_last_line();
  [[noreturn]] void fail_after(std::string_view written) const;

  int descriptor_ = -1;
  std::string name_;
  bool owned_ = false;
};

}  // namespace spent::cli::normalise
