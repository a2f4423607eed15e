#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/byte_source.h"

namespace spent {

/// Whether these first bytes could still grow into the magic number of a compressed stream.
bool may_start_compressed(std::string_view head);
bool is_compressed(std::string_view head);

/// Decodes any number of concatenated streams of gzip, zstd, xz and bzip2. Throws Error on damage, and when
/// what is read from them takes too much memory.
std::unique_ptr<ByteSource> decompress(std::unique_ptr<ByteSource> source, const std::string& name);

/// `level` runs from 1 (quick) to 9 (small).
std::string gzip(std::string_view bytes, int level = 6);

}  // namespace spent
