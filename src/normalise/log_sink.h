#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>

#include "base/replacing.h"

namespace spent::normalise {

/// Of standard output or standard error, if `path` names one.
std::optional<int> standard_descriptor(std::string_view path);

/// Where lines go the moment they are made. Unlike Output, it buffers nothing and writes a file in place,
/// since others read it while the stream lasts.
class LogSink {
 public:
  enum class Mode { replace, append };

  /// Drops what it is given, until use() or open(). Only a file of this `kind` is ever cut back.
  explicit LogSink(OutputKind kind = {}) : kind_(std::move(kind)) {}
  LogSink(const LogSink&) = delete;
  LogSink& operator=(const LogSink&) = delete;
  ~LogSink();

  /// Standard output or standard error.
  void use(int descriptor);
  void open(const std::string& path, Mode mode);
  /// Lets go of a file that was moved away, and appends to the one that now has its name.
  void reopen();
  /// Throws Error if not all of it was written; a file is then cut back to its last whole line.
  /// On a terminal, control characters are spelt out.
  void write(std::string_view lines);
  void close();

 private:
  void write_all(std::string_view lines);
  void drop_unfinished_line();
  [[noreturn]] void fail_after(std::string_view written) const;

  OutputKind kind_;
  int descriptor_ = -1;
  std::string name_;
  bool owned_ = false;
  bool terminal_ = false;
  bool shared_ = false;  ///< Other copies of spent may append to the file.
  off_t known_end_ = 0;  ///< Where this process last left the file.
};

}  // namespace spent::normalise
