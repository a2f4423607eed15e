#pragma once

#include <memory>
#include <string>

#include "base/byte_source.h"

namespace spent {

/// Looks at the first bytes and wraps `raw` in whatever undoes its compression, BOM, UTF-16 and lone CRs.
/// It waits for no more bytes than it needs to tell, so a slow stream's first line is not held back.
std::unique_ptr<ByteSource> decode(std::unique_ptr<ByteSource> raw, const std::string& name);

/// A source that decode() leaves alone: a protocol's first message may look like anything.
std::unique_ptr<ByteSource> verbatim(std::unique_ptr<ByteSource> raw);

}  // namespace spent
