#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace spent {

/// How compressed data ended.
enum class Ending : std::uint8_t { whole, cut_short, other_bytes_follow };

/// A stream of bytes: a file, or a decoder over another source.
class ByteSource {
 public:
  virtual ~ByteSource() = default;
  /// Reads what is at hand, at most `size` bytes; it blocks only until there is one. 0 means the end.
  virtual std::size_t read(char* into, std::size_t size) = 0;
  /// Known once read() has returned 0.
  virtual Ending ending() const { return Ending::whole; }
};

}  // namespace spent
