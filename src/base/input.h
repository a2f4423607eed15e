#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/byte_source.h"

namespace spent {

/// One input, as readers see it: decompressed, without a BOM, UTF-16 turned into UTF-8 and lone CRs into
/// LFs. It is always streamed, never mapped, so a file that shrinks cannot crash the program. Other bytes
/// that are not UTF-8 pass through, for to_utf8() to mend when a name is stored.
class Input {
 public:
  /// Told the bytes consumed so far and the file's size, if it has one.
  using Progress = std::function<void(std::uint64_t done, std::optional<std::uint64_t> size)>;

  /// "-" is standard input. Nothing is read until the first call below.
  static Input open(const std::string& path, Progress progress = {});
  /// `bytes` must outlive the Input.
  static Input from_bytes(std::string_view bytes, std::string name);
  Input(std::unique_ptr<ByteSource> raw, std::string name);

  const std::string& name() const { return name_; }
  /// The number of the line at which reading starts: 1, unless skip() passed some.
  std::uint64_t first_line() const { return first_line_; }

  /// The next `size` bytes, fewer only at the end, without consuming them. Valid until the next call.
  std::string_view peek(std::size_t size);
  /// Drops bytes that peek() returned.
  void skip(std::size_t size);
  /// As ByteSource::read.
  std::size_t read(char* into, std::size_t size);
  /// Reads `size` bytes, fewer only at the end.
  std::size_t fill(char* into, std::size_t size);
  /// All that is left, up to limits::kWholeFileBytes. Only for formats that cannot be streamed.
  std::string read_all();
  /// For a format that needs two passes: called before the first read(), it lets rewind() return there once.
  /// A file is read again; of a pipe a compressed copy is kept.
  void mark();
  void rewind();
  /// After the end: whether a compressed stream stopped early.
  bool cut_short() const { return source_->ending() == Ending::cut_short; }
  /// After the end: what to warn of if compressed data was cut or followed by something else; or empty.
  std::string_view fault_at_end() const;

 private:
  /// Gives a new source at the start of the same bytes.
  using Opener = std::function<std::unique_ptr<ByteSource>()>;

  Input(Opener opener, std::string name);
  ByteSource& decoded();

  Opener opener_;  ///< Empty for a pipe.
  std::unique_ptr<ByteSource> source_;
  bool decoding_ = false;
  std::string name_;
  std::string peeked_;
  std::size_t peeked_start_ = 0;
  std::size_t skipped_ = 0;
  std::uint64_t first_line_ = 1;
};

}  // namespace spent
