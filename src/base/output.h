#pragma once

#include <fmt/core.h>
#include <spent/diagnostics.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/replacing.h"

namespace spent {

class Pager;

/// Whoever read the output has gone, which is no reason to complain.
class ClosedPipe : public Error {
 public:
  using Error::Error;
};

/// Where an answer goes. Writes are buffered, and a failed one throws Error.
class Output {
 public:
  /// Keeps everything, for text().
  Output();
  /// For an answer that people read. On a terminal it is held back until it is finished or has filled the
  /// screen, and then goes through the user's pager.
  static Output standard_output();
  static Output standard_error();
  /// Written beside `path` and renamed into place by finish(), so a failure or a signal leaves nothing.
  /// For a path that spent has made up itself.
  static Output file(const std::string& path);
  /// The same for a path that a user gave, which may be neither one of `inputs` nor a file of another kind.
  /// "-" is standard output, without a pager.
  static Output file(const std::string& path, const OutputKind& kind, const std::vector<std::string>& inputs);

  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  void write(std::string_view text) {
    buffer_.append(text);
    if (buffer_.size() >= kFlushBytes) flush();
  }
  void put(char c) {
    buffer_.push_back(c);
    if (buffer_.size() >= kFlushBytes) flush();
  }
  template <class... Args>
  void print(fmt::format_string<Args...> format, Args&&... args) {
    write(fmt::vformat(format, fmt::make_format_args(args...)));
  }

  void flush();
  /// Must be called for the output to count.
  void finish();

  const std::string& text() const { return buffer_; }
  /// -1 for an output in memory.
  int descriptor() const { return descriptor_; }

 private:
  static constexpr std::size_t kFlushBytes = 64 << 10;

  Output(int descriptor, std::string name, std::string temporary, bool owned, bool paged = false);

  void write_buffer();

  std::string buffer_;
  int descriptor_ = -1;
  std::unique_ptr<Pager> pager_;
  int pager_input_ = -1;  ///< Once the pager has been started.
  std::string name_;
  std::string temporary_;
  bool owned_ = false;
};

/// Removes the file that an unfinished Output is writing. Safe in a signal handler.
void remove_unfinished_output();

}  // namespace spent
