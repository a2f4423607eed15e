#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace spent {

/// A stream of bytes: a file, or a decoder over another source.
class ByteSource {
 public:
  virtual ~ByteSource() = default;
  /// Reads what is at hand, at most `size` bytes; it blocks only until there is one. 0 means the end.
  virtual std::size_t read(char* into, std::size_t size) = 0;
  /// After the end: whether it came too early, as in a cut gzip stream.
  virtual bool cut_short() const { return false; }
};

}  // namespace spent
